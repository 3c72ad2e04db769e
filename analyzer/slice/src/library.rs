//! Functions of OpenZeppelin and Solmate, for when their source is absent or beyond evaluation.
//!
//! The built-in models cannot serve: they give a result's type, and say nothing of rounding.

use sctype_syntax::ast::{BinaryOp, Name};

use crate::{
    Stop, Word,
    arithmetic::{apply, fits, integer_type, rounds},
};

/// The result, and whether it was rounded. `libraries` are those that the function may belong to.
pub fn call(libraries: &[Name], name: &str, arguments: &[Word]) -> Result<(Word, bool), Stop> {
    let is_in =
        |wanted: &str| libraries.iter().any(|library| library.trim_end_matches("Upgradeable") == wanted);
    let (safe, math, solmate) = (is_in("SafeMath"), is_in("Math"), is_in("FixedPointMathLib"));
    let wad = Word::from(10u64.pow(18));
    let result = match (name, arguments) {
        ("add", &[a, b]) if safe => operator(BinaryOp::Add, a, b),
        ("sub", &[a, b]) if safe => operator(BinaryOp::Sub, a, b),
        ("mul", &[a, b]) if safe => operator(BinaryOp::Mul, a, b),
        ("div", &[a, b]) if safe => operator(BinaryOp::Div, a, b),
        ("min", &[a, b]) if math => Some((a.min(b), false)),
        ("max", &[a, b]) if math => Some((a.max(b), false)),
        ("mulDiv", &[a, b, c]) if math || is_in("FullMath") => down(a, b, c),
        ("mulDivDown", &[a, b, c]) if solmate => down(a, b, c),
        ("mulWadDown", &[a, b]) if solmate => down(a, b, wad),
        ("divWadDown", &[a, b]) if solmate => down(a, wad, b),
        ("mulDivUp", &[a, b, c]) if solmate => up(a, b, c),
        ("mulWadUp", &[a, b]) if solmate => up(a, b, wad),
        ("divWadUp", &[a, b]) if solmate => up(a, wad, b),
        (_, &[a]) if is_in("SafeCast") => {
            let ty = name.strip_prefix("to").and_then(|ty| integer_type(&ty.to_lowercase()));
            fits(a, &ty.ok_or(Stop::Unknown)?).then_some((a, false))
        }
        _ => return Err(Stop::Unknown),
    };
    result.ok_or(Stop::Fails)
}

fn operator(op: BinaryOp, a: Word, b: Word) -> Option<(Word, bool)> {
    Some((apply(op, a, b)?, rounds(op, a, b)))
}

fn down(a: Word, b: Word, divisor: Word) -> Option<(Word, bool)> {
    operator(BinaryOp::Div, a.checked_mul(b)?, divisor)
}

fn up(a: Word, b: Word, divisor: Word) -> Option<(Word, bool)> {
    let (floor, is_rounded) = down(a, b, divisor)?;
    Some((floor.checked_add(Word::from(u8::from(is_rounded)))?, is_rounded))
}
