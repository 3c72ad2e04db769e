//! Writes types back in the notation.

use std::fmt::{self, Display, Formatter};

use num_traits::One;
use sctype_syntax::ast::BinaryOp;
use sctype_units::Exponent;

use super::formula::{BUILTINS, OPERATORS};
use crate::{Formula, Quantity, Scale};

impl Display for Quantity {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.scale {
            Scale::Unknown if self.unit.is_none() => {}
            Scale::Raw(Formula::Number(factor)) if factor.is_one() && self.unit.is_some() => {}
            Scale::Raw(factor) => write!(out, "{factor}*")?,
            Scale::Whole(factor) => match digits(factor) {
                Some(digits) if digits.parse::<u16>().is_ok() => write!(out, "D{digits}")?,
                Some(digits) => write!(out, "D{{{digits}}}")?,
                None => write!(out, "D?")?,
            },
            Scale::Unknown | Scale::Varying => write!(out, "D?")?,
        }
        let mut unit = if self.unit.is_some() { "1" } else { "?" }.to_owned();
        for (factor, exponent) in self.unit.iter().flatten() {
            let power = match exponent.abs() {
                Exponent::ONE => factor.to_string(),
                Exponent::HALF => format!("sqrt({factor})"),
                power => format!("{factor}**{power}"),
            };
            unit += &format!("{}{power}", if exponent.is_negative() { "/" } else { "*" });
        }
        write!(out, "{{{}}}", unit.trim_start_matches("1*"))?;
        self.meaning.iter().try_for_each(|meaning| write!(out, " {}", meaning.keyword()))
    }
}

/// The exponent, if this is a power of ten.
pub(crate) fn digits(factor: &Formula) -> Option<String> {
    match factor {
        Formula::Binary(base, BinaryOp::Pow, exponent) if **base == Formula::integer(10) => {
            Some(exponent.to_string())
        }
        Formula::Number(number) => {
            let text = number.to_string();
            (text.trim_end_matches('0') == "1").then(|| (text.len() - 1).to_string())
        }
        _ => None,
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let list = |items: &[Self]| Vec::from_iter(items.iter().map(Self::to_string)).join(", ");
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Name(name) | Self::Label(name) | Self::Unit(name) => write!(out, "{name}"),
            Self::Argument(position) => write!(out, "argument{position}"),
            Self::Member(owner, name, arguments) => write!(out, "{owner}.{name}({})", list(arguments)),
            Self::Index(array, index) => write!(out, "{array}[{index}]"),
            Self::Binary(left, operator, right) => {
                let token = OPERATORS.iter().find(|known| known.1 == *operator).ok_or(fmt::Error)?.0;
                write!(out, "({left} {token} {right})")
            }
            Self::Builtin(builtin, operands) => {
                let name = BUILTINS.iter().find(|known| known.1 == *builtin).ok_or(fmt::Error)?.0;
                write!(out, "{name}({})", list(operands))
            }
        }
    }
}
