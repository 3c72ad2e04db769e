use sctype_syntax::Sources;
use sctype_testgen::mutate::{Slip, Slip::*, mutants};

/// The mutated bodies of one kind.
fn mutated(kind: Slip, body: &str) -> Vec<String> {
    let before = "uint constant WAD = 10 ** 18; uint constant NEARLY = 0x10000000000000001;
        contract C {
            function mulWad(uint a, uint b) internal {} function divWad(uint a, uint b) internal {}
            function bmul(uint a, uint b) internal returns (uint) { return a * b / WAD; }
            function divUp(uint a, uint b) internal returns (uint) { return (a + b - 1) / b; }
            function mulOnly(uint a) internal {}
            function toShares(uint a) internal {} function toAssets(uint a) internal {}
            function f(uint x, uint amount0, uint amount1, uint prod0, uint prod1) external { ";
    let sources = Sources::from_texts(&[("C.sol", &format!("{before}{body} }} }}"))]);
    assert_eq!(sources.problems, []);
    let of_kind =
        mutants(&sources).into_iter().filter(|it| it.kind == kind && it.start as usize >= before.len());
    of_kind
        .map(|mutant| {
            let (head, tail) = body.split_at(mutant.start as usize - before.len());
            format!("{head}{}{}", mutant.replacement, tail.strip_prefix(&mutant.original).unwrap())
        })
        .collect()
}

#[test]
fn a_scale_is_dropped_wherever_it_is_a_factor() {
    assert_eq!(mutated(DropScale, "x = 1e4 * x / WAD;"), ["x = 1 * x / WAD;", "x = 1e4 * x / 1;"]);
    assert_eq!(mutated(DropScale, "x = WAD.mul(x);"), ["x = uint256(1).mul(x);"]);
    assert_eq!(mutated(DropScale, "uint u = 10 ** x; x /= u;"), ["uint u = 10 ** x; x /= 1;"]);
    assert_eq!(mutated(DropScale, "x = 10 ** x * x;"), ["x = 1 * x;"]);
    assert!(mutated(DropScale, "x = x * 10 * 997 * NEARLY + WAD; assembly { x := mul(x, 1000) }").is_empty());
}

#[test]
fn a_fixed_point_helper_becomes_its_plain_operator() {
    assert_eq!(mutated(DropFixedPoint, "x = bmul(x + 1, x);"), ["x = ((x + 1) * x);"]);
    assert_eq!(mutated(DropFixedPoint, "x = x.rayDiv(\nx);"), ["x = (x / x)\n;"]);
    assert_eq!(mutated(DropFixedPoint, "x = Lib.wmul(x, x);"), ["x = (x * x);"]);
    assert!(mutated(DropFixedPoint, "x = divUp(x, x).mul(x).mulDiv(x, x).wmul(x, Round.UP);").is_empty());
}

#[test]
fn a_mutant_knows_the_lines_of_its_function() {
    let text = "contract C {\n function f(uint x) external {\n x *= 1e18;\n }\n}";
    let mutant = &mutants(&Sources::from_texts(&[("C.sol", text)]))[0];
    assert_eq!((mutant.line, mutant.function_lines), (3, [2, 4]));
}

#[test]
fn a_doubled_scale_keeps_its_precedence_and_its_lines() {
    assert_eq!(mutated(DoubleScale, "mulWad(x, 1 << 96);"), ["mulWad(x, ((1 << 96) * (1 << 96)));"]);
    assert_eq!(mutated(DoubleScale, "x /= 10 ** // n\nx;"), ["x /= ((10**x) * (10**x))\n;"]);
}

#[test]
fn names_are_swapped_only_for_names_that_exist() {
    assert_eq!(mutated(SwapMulDiv, "mulWad(x, x); mulOnly(x); x.mulDiv(x, x);").len(), 1);
    assert_eq!(mutated(SwapMulDiv, "x.rayMul(x);"), ["x.rayDiv(x);"]);
    assert_eq!(mutated(SwapConversion, "this.toShares(x);"), ["this.toAssets(x);"]);
    assert_eq!(mutated(SwapToken, "x = amount0 + prod0;"), ["x = amount1 + prod0;"]);
    assert!(mutated(SwapToken, "uint fee0 = x; uint fee1 = fee0;").is_empty());
}

#[test]
fn only_a_power_of_decimals_is_left_bare() {
    assert_eq!(mutated(BareDecimals, "x = 10 ** t.decimals() * 10 ** x;"), ["x = t.decimals() * 10 ** x;"]);
}
