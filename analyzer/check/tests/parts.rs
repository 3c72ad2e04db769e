//! A project that is split into parts gives what it gives as a whole.

use sctype_check::{Detail, Sizes, check_in_parts};
use sctype_declare::Declarations;
use sctype_findings::{Outcome, Place};
use sctype_ir::Program;
use sctype_syntax::Sources;

const FINEST: Sizes = Sizes { whole_values: 0, part_equations: 1 };
const WHOLE: Sizes = Sizes { whole_values: usize::MAX, part_equations: 1 };

/// Correct contracts that share nothing, so that no other holds most of the code.
fn bystanders() -> String {
    let contract = |number| {
        format!(
            "contract Bystander{number} {{
                 uint start = block.timestamp;
                 function age() external view returns (uint) {{ return block.timestamp - start; }}
             }}\n"
        )
    };
    (0..40).map(contract).collect()
}

fn outcome(sources: &Sources, detail: &Detail, sizes: Sizes) -> Outcome {
    let declare = |sources: &Sources| Declarations::from_texts(&[], sources);
    let redeclare = |edited: &Sources| Some(declare(edited));
    check_in_parts(&Program::build(sources), &declare(sources), detail, Some(&redeclare), sizes)
}

/// The outcome in parts, once it is known to have one finding, on the marked line, and to be that of the whole.
#[track_caller]
fn split_alike(text: &str, detail: &Detail) -> Outcome {
    let sources = Sources::from_texts(&[("Main.sol", text), ("Others.sol", &bystanders())]);
    assert_eq!(sources.problems, []);
    let [whole, split] = [WHOLE, FINEST].map(|sizes| outcome(&sources, detail, sizes));
    assert_eq!(format!("{split:#?}"), format!("{whole:#?}"));
    let lines = split.findings.iter().map(|finding| match finding.place {
        Place::Source(file, span) => Some(sources.file(file).position(span.start).0 as usize - 1),
        Place::Line { .. } => None,
    });
    assert_eq!(Vec::from_iter(lines), [text.lines().position(|line| line.ends_with("// wrong"))]);
    split
}

const CALLER_AND_CALLEE: &str = "
    interface IClock { function start() external view returns (uint); }
    contract Auction {
        IClock clock;
        function age() external view returns (uint) { return block.number - clock.start(); } // wrong
    }
    contract Zenith is IClock {
        uint public start = block.timestamp;
        function isOpen() external view returns (bool) { return start < block.timestamp; }
    }";

#[test]
fn a_contract_stays_with_one_that_it_calls() {
    assert!(split_alike(CALLER_AND_CALLEE, &Detail::None).findings[0].repair.is_some());
}

#[test]
fn types_are_those_of_the_whole() {
    assert!(!split_alike(CALLER_AND_CALLEE, &Detail::Types).typing.mentions.is_empty());
}

#[test]
fn facets_stay_with_the_storage_that_they_share() {
    let text = "
        library Shared {
            struct Layout { uint start; }
            function layout() internal pure returns (Layout storage s) { assembly { s.slot := 1 } }
        }
        contract Auction {
            function age() external view returns (uint) { return block.number - Shared.layout().start; } // wrong
        }
        contract Zenith {
            function open() external { Shared.layout().start = block.timestamp; }
            function isOpen() external view returns (bool) { return Shared.layout().start < block.timestamp; }
        }";
    split_alike(text, &Detail::None);
}

#[test]
fn callers_of_one_fixed_address_stay_together() {
    let text = "
        interface IClock { function start() external view returns (uint); }
        IClock constant CLOCK = IClock(0x1111111111111111111111111111111111111111);
        contract Auction {
            function age() external view returns (uint) { return block.number - CLOCK.start(); } // wrong
        }
        contract Zenith {
            function age() external view returns (uint) { return block.timestamp - CLOCK.start(); }
            function isOpen() external view returns (bool) { return CLOCK.start() < block.timestamp; }
        }";
    split_alike(text, &Detail::None);
}

#[test]
fn a_fault_that_two_parts_reach_is_reported_once() {
    let text = "
        library Clock {
            function after_(uint delay) internal view returns (uint) {
                return block.number + block.timestamp + delay; // wrong
            }
        }
        contract Auction { uint end; function open(uint delay) external { end = Clock.after_(delay); } }
        contract Zenith { uint end; function open(uint delay) external { end = Clock.after_(delay); } }";
    split_alike(text, &Detail::None);
}

#[test]
fn a_function_that_nothing_calls_is_checked() {
    let text = "
        function age() view returns (uint) {
            return block.number - block.timestamp; // wrong
        }";
    split_alike(text, &Detail::None);
}

/// Only a build with debug assertions knows the name. This also shows that the project is split at all.
#[cfg(debug_assertions)]
#[test]
fn an_internal_failure_costs_one_part() {
    let failing =
        "contract Broken { uint end; function sctype_fails_a_part() external { end = block.number; } }";
    let files = [("Broken.sol", failing), ("Main.sol", CALLER_AND_CALLEE), ("Others.sol", &bystanders())];
    let sources = Sources::from_texts(&files);
    let [whole, split] = [WHOLE, FINEST].map(|sizes| outcome(&sources, &Detail::None, sizes));
    assert_eq!((whole.findings.len(), split.findings.len()), (0, 1));
    assert!(!whole.skipped.is_empty() && !split.skipped.is_empty());
}
