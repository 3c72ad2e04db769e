//! Formulas, with Solidity's operators and precedence.

use num_bigint::BigInt;
use num_rational::BigRational;
use sctype_syntax::ast::BinaryOp;

use super::cursor::{Cursor, Parsed};
use crate::{Builtin, Formula};

const POWER: u8 = 4;

/// Each with its precedence. A token comes before any that is a prefix of it.
pub(super) const OPERATORS: [(&str, BinaryOp, u8); 12] = [
    ("**", BinaryOp::Pow, POWER),
    ("*", BinaryOp::Mul, 3),
    ("/", BinaryOp::Div, 3),
    ("%", BinaryOp::Rem, 3),
    ("+", BinaryOp::Add, 2),
    ("-", BinaryOp::Sub, 2),
    ("<=", BinaryOp::Le, 1),
    (">=", BinaryOp::Ge, 1),
    ("<", BinaryOp::Lt, 1),
    (">", BinaryOp::Gt, 1),
    ("==", BinaryOp::Eq, 1),
    ("!=", BinaryOp::Ne, 1),
];

pub(super) const BUILTINS: [(&str, Builtin); 11] = [
    ("decimals", Builtin::Decimals),
    ("sqrt", Builtin::Sqrt),
    ("same", Builtin::Same),
    ("first", Builtin::First),
    ("last", Builtin::Last),
    ("quote", Builtin::Quote),
    ("whole", Builtin::Whole),
    ("shares", Builtin::Shares),
    ("choose", Builtin::Choose),
    ("abs", Builtin::Abs),
    ("inferred", Builtin::Inferred),
];

impl Formula {
    pub(crate) fn integer(value: i64) -> Self {
        Self::Number(BigRational::from_integer(value.into()))
    }

    pub(crate) fn power(base: i64, exponent: Self) -> Self {
        Self::binary(Self::integer(base), BinaryOp::Pow, exponent)
    }

    /// Visits every part, the whole first.
    pub(crate) fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::Member(owner, _, arguments) => {
                owner.walk(visit);
                arguments.iter_mut().for_each(|argument| argument.walk(visit));
            }
            Self::Index(left, right) | Self::Binary(left, _, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Builtin(_, operands) => operands.iter_mut().for_each(|operand| operand.walk(visit)),
            Self::Number(_) | Self::Name(_) | Self::Label(_) | Self::Unit(_) | Self::Argument(_) => {}
        }
    }

    pub(crate) fn binary(left: Self, operator: BinaryOp, right: Self) -> Self {
        Self::Binary(Box::new(left), operator, Box::new(right))
    }
}

pub(super) fn formula(cursor: &mut Cursor) -> Parsed<Formula> {
    operation(cursor, 0)
}

fn operation(cursor: &mut Cursor, least_precedence: u8) -> Parsed<Formula> {
    let mut left = operand(cursor)?;
    while let Some(&(token, operator, precedence)) = OPERATORS.iter().find(|entry| cursor.at(entry.0)) {
        let mut after = *cursor;
        after.eat(token);
        // In `1e18*{a/b}` the star belongs to the quantity.
        if precedence < least_precedence || after.at("{") {
            break;
        }
        *cursor = after;
        let right = operation(cursor, if precedence == POWER { POWER } else { precedence + 1 })?;
        left = Formula::binary(left, operator, right);
    }
    Ok(left)
}

fn operand(cursor: &mut Cursor) -> Parsed<Formula> {
    if cursor.eat("-") {
        return Ok(match operand(cursor)? {
            Formula::Number(value) => Formula::Number(-value),
            other => Formula::binary(Formula::integer(0), BinaryOp::Sub, other),
        });
    }
    let mut value = primary(cursor)?;
    loop {
        if cursor.eat("[") {
            value = Formula::Index(Box::new(value), Box::new(formula(cursor)?));
            cursor.expect("]")?;
        } else if cursor.eat(".") {
            let member = cursor.name().ok_or_else(|| cursor.expected("a member's name"))?;
            let arguments = if cursor.eat("(") { cursor.list(formula)? } else { Vec::new() };
            value = Formula::Member(Box::new(value), member.into(), arguments);
        } else {
            return Ok(value);
        }
    }
}

fn primary(cursor: &mut Cursor) -> Parsed<Formula> {
    if cursor.eat("(") {
        let inner = formula(cursor)?;
        cursor.expect(")")?;
        return Ok(inner);
    }
    let start = *cursor;
    let Some(name) = cursor.name() else { return number(cursor) };
    if !cursor.eat("(") {
        return Ok(Formula::Name(name.into()));
    }
    let arguments = cursor.list(formula)?;
    // With no arguments, `decimals()` and `shares()` are ordinary getters.
    match builtin(name).filter(|_| !arguments.is_empty()) {
        None => Ok(Formula::Member(Box::new(Formula::Name("this".into())), name.into(), arguments)),
        Some(Builtin::Choose) if arguments.len() != 3 => Err(start.error("`choose` takes three arguments")),
        Some(builtin)
            if arguments.len() == 1
                || matches!(builtin, Builtin::Same | Builtin::Shares | Builtin::Choose) =>
        {
            Ok(Formula::Builtin(builtin, arguments))
        }
        Some(_) => Err(start.error(format!("`{name}` takes one argument"))),
    }
}

fn number(cursor: &mut Cursor) -> Parsed<Formula> {
    let start = *cursor;
    let text =
        cursor.take(|c| c.is_ascii_alphanumeric()).ok_or_else(|| cursor.expected("a name or a number"))?;
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (Ok(digits), Ok(exponent)) = (digits.parse::<BigInt>(), exponent.parse::<u8>()) else {
        return Err(start.error(format!("`{text}` is not a number such as `997` or `1e18`")));
    };
    Ok(Formula::Number(BigRational::from_integer(digits * BigInt::from(10).pow(exponent.into()))))
}

fn builtin(name: &str) -> Option<Builtin> {
    BUILTINS.iter().find(|known| known.0 == name).map(|known| known.1)
}
