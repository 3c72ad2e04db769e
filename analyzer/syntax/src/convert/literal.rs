//! Reads the values of literals from their text.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Num;
use solar_parse::lexer::token::RawTokenKind;
use solar_parse::{Cursor, ast as solar};

use super::Converter;
use crate::ast::ExprKind;

/// solc computes with at most 4096 bits, which is this many decimal digits.
const MAX_DIGITS: usize = 1234;

impl Converter<'_> {
    pub(super) fn literal(&self, literal: &solar::Lit, has_unit: bool) -> ExprKind {
        let source = self.source(literal.span);
        match literal.kind {
            solar::LitKind::Bool(value) => ExprKind::Bool(value),
            solar::LitKind::Str(..) => ExprKind::Text(text(source).as_str().into()),
            _ if has_unit => {
                let digits = &source[..Cursor::new(source).slop().len as usize];
                number(digits, source.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(""))
            }
            _ => number(source, ""),
        }
    }
}

/// What stands between the quotes of one or more adjacent strings. Escapes stay as written.
pub(super) fn text(source: &str) -> String {
    let mut content = String::new();
    let mut rest = source;
    for token in Cursor::new(source) {
        let piece;
        (piece, rest) = rest.split_at(token.len as usize);
        if let RawTokenKind::Literal { .. } = token.kind {
            let quoted = piece.trim_start_matches(char::is_alphabetic);
            content.push_str(&quoted[1..quoted.len() - 1]);
        }
    }
    content
}

fn number(digits: &str, unit: &str) -> ExprKind {
    let (factor, is_time): (u64, bool) = match unit {
        "gwei" => (10_u64.pow(9), false),
        "szabo" => (10_u64.pow(12), false),
        "finney" => (10_u64.pow(15), false),
        "ether" => (10_u64.pow(18), false),
        "seconds" => (1, true),
        "minutes" => (60, true),
        "hours" => (3600, true),
        "days" => (86_400, true),
        "weeks" => (7 * 86_400, true),
        "years" => (365 * 86_400, true),
        _ => (1, false),
    };
    let Some(value) = exact_value(digits) else { return ExprKind::Opaque };
    let value = if factor == 1 { value } else { value * BigInt::from(factor) };
    ExprKind::Number { value: value.into(), is_time }
}

/// Absent for a number too large to be worth computing.
fn exact_value(digits: &str) -> Option<BigRational> {
    if let Ok(small) = digits.parse::<u64>() {
        return Some(BigRational::from_integer(small.into()));
    }
    let digits = digits.replace('_', "");
    if digits.len() > MAX_DIGITS {
        return None;
    }
    if let Some(hex) = digits.strip_prefix("0x") {
        return BigInt::from_str_radix(hex, 16).ok().map(BigRational::from_integer);
    }
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa: BigInt = [whole, fraction].concat().parse().ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - fraction.len() as i32;
    if exponent.unsigned_abs() as usize > MAX_DIGITS {
        return None;
    }
    let power = BigInt::from(10).pow(exponent.unsigned_abs());
    Some(if exponent < 0 { BigRational::new(mantissa, power) } else { (mantissa * power).into() })
}
