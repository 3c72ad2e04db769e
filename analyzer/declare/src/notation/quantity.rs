//! Types: a scale, a unit in braces and a meaning, as in `D18{USD/token} price`, or a formula.

use num_traits::{One, ToPrimitive};
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Exponent, Meaning};

use super::{
    cursor::{Cursor, Parsed},
    formula::formula,
};
use crate::{Builtin, Formula, Quantity, Scale, Type, nearest::suggestion};

type Unit = Vec<(Formula, Exponent)>;

pub(crate) const MAKER_SCALES: [(&str, i64); 3] = [("[wad]", 18), ("[ray]", 27), ("[rad]", 45)];

/// The type of a variable. No formula can stand here, so a lone word is a scale or a financial type.
pub(super) fn stated(cursor: &mut Cursor) -> Parsed<Quantity> {
    let mut after = *cursor;
    if let Some(name) = after.name().filter(|_| !after.at("{") && !after.at("?") && !after.at("*")) {
        let scale = scale_called(name).inspect(|_| *cursor = after).unwrap_or_default();
        return Ok(Quantity { unit: None, scale, meaning: meaning(cursor)? });
    }
    let start = *cursor;
    match ty(cursor)? {
        Type::Quantity(quantity) => Ok(quantity),
        _ => Err(start.expected("a type such as `{asset}` or `D18{USD/asset}`")),
    }
}

pub(super) fn ty(cursor: &mut Cursor) -> Parsed<Type> {
    if let Some(&(_, digits)) = MAKER_SCALES.iter().find(|scale| cursor.eat(scale.0)) {
        let scale = Scale::Whole(Formula::power(10, Formula::integer(digits)));
        return Ok(Type::Quantity(Quantity { unit: None, scale, meaning: meaning(cursor)? }));
    }
    if cursor.at("{") {
        let mut bare = quantity(cursor, Scale::Raw(Formula::integer(1)))?;
        if bare.unit.is_none() {
            bare.scale = Scale::Unknown;
        }
        return Ok(Type::Quantity(bare));
    }
    if let Some(scale) = named_scale(cursor)? {
        return quantity(cursor, scale).map(Type::Quantity);
    }
    match formula(cursor)? {
        factor if cursor.eat("*") => quantity(cursor, Scale::Raw(factor)).map(Type::Quantity),
        Formula::Name(name) if name == "_" => Ok(Type::Unknown),
        formula => Ok(Type::Formula(formula)),
    }
}

/// A name is a scale only before a brace, so a parameter may still be called `D` or `Q96`.
fn named_scale(cursor: &mut Cursor) -> Parsed<Option<Scale>> {
    if cursor.eat("D?") {
        return Ok(Some(Scale::Unknown));
    }
    let mut after = *cursor;
    let Some(name) = after.name().filter(|_| after.at("{")) else { return Ok(None) };
    let scale = if name == "D" {
        after.expect("{")?;
        let digits = formula(&mut after)?;
        after.expect("}")?;
        Scale::Whole(Formula::power(10, digits))
    } else {
        let error = || cursor.error(format!("`{name}` is not a scale such as `D18`, `Q96`, `BPS` or `PPM`"));
        scale_called(name).ok_or_else(error)?
    };
    *cursor = after;
    Ok(Some(scale))
}

pub(crate) fn scale_called(name: &str) -> Option<Scale> {
    let power = |base, digits: u16| Formula::power(base, Formula::integer(digits.into()));
    Some(match (name, name.split_at_checked(1).map(|(letter, digits)| (letter, digits.parse()))?) {
        ("BPS", _) => Scale::Whole(power(10, 4)),
        ("PPM", _) => Scale::Whole(power(10, 6)),
        (_, ("D", Ok(digits))) => Scale::Whole(power(10, digits)),
        (_, ("Q", Ok(bits))) => Scale::Raw(power(2, bits)),
        _ => return None,
    })
}

fn quantity(cursor: &mut Cursor, scale: Scale) -> Parsed<Quantity> {
    cursor.expect("{")?;
    let unit = if cursor.eat("?") { None } else { Some(unit(cursor)?) };
    cursor.expect("}")?;
    Ok(Quantity { unit, scale, meaning: meaning(cursor)? })
}

fn unit(cursor: &mut Cursor) -> Parsed<Unit> {
    let start = *cursor;
    let mut unit = Unit::new();
    if !cursor.eat("%") {
        multiply(&mut unit, formula(cursor)?, Exponent::ONE)
            .ok_or_else(|| start.error("a unit is made of names, `1`, `*`, `/`, whole powers and `sqrt`"))?;
    }
    unit.retain(|factor| !factor.1.is_zero());
    Ok(unit)
}

/// Multiplies `unit` by `formula ** exponent`, or fails if that is no unit.
fn multiply(unit: &mut Unit, formula: Formula, exponent: Exponent) -> Option<()> {
    match formula {
        _ if exponent.overflowed() => return None,
        Formula::Number(number) if number.is_one() => {}
        Formula::Binary(left, operator @ (BinaryOp::Mul | BinaryOp::Div), right) => {
            multiply(unit, *left, exponent)?;
            multiply(unit, *right, if operator == BinaryOp::Div { -exponent } else { exponent })?;
        }
        Formula::Binary(base, BinaryOp::Pow, power) => {
            let Formula::Number(power) = *power else { return None };
            multiply(unit, *base, exponent * Exponent::whole(power.to_i16()?.into()))?;
        }
        Formula::Builtin(Builtin::Sqrt, mut radicand) => {
            multiply(unit, radicand.pop()?, exponent * Exponent::HALF)?;
        }
        Formula::Number(_) | Formula::Binary(..) => return None,
        factor => match unit.iter_mut().find(|known| known.0 == factor) {
            Some(known) => known.1 = known.1 + exponent,
            None => unit.push((factor, exponent)),
        },
    }
    Some(())
}

fn meaning(cursor: &mut Cursor) -> Parsed<Option<Meaning>> {
    let start = *cursor;
    let Some(word) = cursor.name() else { return Ok(None) };
    match Meaning::ALL.into_iter().find(|meaning| meaning.keyword() == word) {
        None => {
            let hint = match word {
                "duration" | "timestamp" | "time" | "instant" => "; any time is `{seconds}` alone".to_owned(),
                _ => suggestion(word, Meaning::ALL.map(Meaning::keyword)),
            };
            Err(start.error(format!("`{word}` is not a financial type{hint}")))
        }
        found => Ok(found),
    }
}
