//! Calls that nest deeper than they can be followed hide no fault.

use sctype_declare::Declarations;
use sctype_ir::Program;
use sctype_syntax::Sources;

const LEVELS: usize = 48;

/// Levels of `width` functions, each of which calls the whole level below. The last function of one
/// level is faulty. The top is either an entry or a Newton step, which is trusted.
fn tower(width: usize, faulty: usize, top: &str) -> String {
    let calls = |level: usize| (0..width).map(|side| format!("step{level}_{side}(x);")).collect::<String>();
    let function = |level: usize, side: usize| {
        let below = level.checked_sub(1).map(calls).unwrap_or_default();
        let clock = if (level, side) == (faulty, width - 1) { "number" } else { "timestamp" };
        format!(
            "function step{level}_{side}(uint x) internal view returns (uint) {{
                 {below} require(block.timestamp >= block.{clock}); return x;
             }}\n"
        )
    };
    let functions = (0..LEVELS).flat_map(|level| (0..width).map(move |side| (level, side)));
    let functions: String = functions.map(|(level, side)| function(level, side)).collect();
    format!(
        "contract Tower {{
             {functions}
             function top(uint x, uint z) external view returns (uint) {{ {} return {top}; }}
         }}",
        calls(LEVELS - 1)
    )
}

#[test]
fn a_fault_is_found_at_every_depth() {
    for (width, top) in [(1, "x"), (2, "x"), (1, "x / z + z")] {
        for faulty in 0..LEVELS {
            let sources = Sources::from_texts(&[("Tower.sol", &tower(width, faulty, top))]);
            let outcome =
                sctype_check::check(&Program::build(&sources), &Declarations::from_texts(&[], &sources));
            let functions = Vec::from_iter(outcome.findings.into_iter().map(|finding| finding.function));
            assert_eq!(functions, [format!("step{faulty}_{}", width - 1)], "{width} wide, under `{top}`");
        }
    }
}
