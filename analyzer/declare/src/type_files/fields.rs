//! The fields of a line: tokens, scales, values and financial types.

use sctype_syntax::ast::Name;
use sctype_units::{Exponent, Meaning};

use crate::notation::is_name_character;
use crate::{Formula, Quantity, Scale, Type, nearest::suggestion};

/// The error is a message for the user.
pub(super) type Read<T> = Result<T, String>;

const MEANINGS: [(i32, &str, Meaning); 17] = [
    (0, "raw balance", Meaning::Raw),
    (1, "net balance", Meaning::Net),
    (2, "accrued balance", Meaning::Accrued),
    (3, "final balance", Meaning::Final),
    (10, "compound fee ratio (t)", Meaning::FeeRate),
    (11, "transaction fee", Meaning::Fee),
    (12, "simple fee ratio", Meaning::FeeFactor),
    (13, "transaction fee (n)", Meaning::MultipliedFee),
    (14, "transaction fee (d)", Meaning::DividedFee),
    (20, "simple interest ratio", Meaning::InterestFactor),
    (21, "compound interest ratio", Meaning::InterestRate),
    (22, "simple interest", Meaning::SimpleInterest),
    (23, "compound interest", Meaning::CompoundInterest),
    (30, "reserve", Meaning::Reserve),
    (40, "price/exchange rate", Meaning::Price),
    (50, "debt", Meaning::Debt),
    (60, "dividend", Meaning::Dividend),
];

/// Added to a key, it marks a ratio as updated, which changes nothing here.
const UPDATED: i32 = 100;

/// Splits at the commas outside brackets and braces, and trims each field.
pub(super) fn split(text: &str) -> Vec<&str> {
    let mut depth = 0_i32;
    let is_separator = |character| {
        match character {
            '[' | '{' => depth += 1,
            ']' | '}' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).collect()
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_character)
}

pub(super) fn identifier(field: &str) -> Read<Name> {
    match field {
        "" => Err("a name is missing".into()),
        _ if is_identifier(field) => Ok(field.into()),
        _ => Err(format!("`{field}` is not a name")),
    }
}

fn unquote(field: &str) -> &str {
    field.trim_matches(['\'', '"'])
}

/// The entries of `a` or `[a, b]`, without any `-1`.
pub(super) fn entries(field: &str) -> impl Iterator<Item = &str> {
    let inner = field.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(field);
    inner.split(',').map(str::trim).filter(|&entry| entry != "-1")
}

/// `global:X` and `X` give `X`. `fn:p` and a number stay as they are until names are resolved.
pub(super) fn token(entry: &str) -> Read<Name> {
    match entry.split_once(':').map(|(owner, name)| (owner.trim(), name.trim())) {
        Some(("global", name)) if is_identifier(name) => Ok(name.into()),
        Some((owner, name)) if is_identifier(owner) && is_identifier(name) => {
            Ok(Name::from(&format!("{owner}:{name}")))
        }
        None if is_identifier(entry) => Ok(entry.into()),
        None if entry.parse::<u32>().is_ok() => Ok(Name::from(&format!("token {entry}"))),
        _ => Err(format!("`{entry}` is not a token; write `global:NAME`, `FUNCTION:PARAMETER` or `-1`")),
    }
}

pub(super) fn named_token(entry: &str) -> Read<Formula> {
    token(entry).map(Formula::Name)
}

/// The address of the token in `field`.
pub(super) fn address(field: &str, decimals: &str) -> Read<Type> {
    let decimals = scale(decimals)?;
    match entries(field).collect::<Vec<_>>()[..] {
        [] => Ok(Type::Token { name: None, decimals }),
        [entry] => Ok(Type::Token { name: Some(token(entry)?), decimals }),
        _ => Err(format!("an address holds one token, not `{field}`")),
    }
}

pub(super) fn scale(field: &str) -> Read<Scale> {
    match unquote(field) {
        "0" | "u" => Ok(Scale::Unknown),
        "*" | "-404" => Ok(Scale::Varying),
        digits => match digits.parse::<i8>() {
            Ok(digits) => Ok(Scale::Whole(Formula::power(10, Formula::integer(digits.into())))),
            Err(_) => Err(format!("`{field}` is not a scale; write a number of decimals, `u` or `*`")),
        },
    }
}

/// A number. Its value counts only when nothing else is known, as for a count of digits.
pub(super) fn number(
    [numerator, denominator]: [&str; 2],
    factor: impl Fn(&str) -> Read<Formula>,
    scale: Scale,
    value: Option<&str>,
) -> Read<Type> {
    let mut unit: Vec<(Formula, Exponent)> = Vec::new();
    for (field, exponent) in [(numerator, Exponent::ONE), (denominator, -Exponent::ONE)] {
        for entry in entries(field) {
            unit.push((factor(entry)?, exponent));
        }
    }
    if !unit.is_empty() || scale != Scale::Unknown {
        return Ok(Type::Quantity(Quantity {
            unit: (!unit.is_empty()).then_some(unit),
            scale,
            meaning: None,
        }));
    }
    // The files write `0` and `-1` for an unknown value too.
    let value = value.and_then(|value| value.parse::<i64>().ok()).filter(|&value| value > 0);
    Ok(value.map_or(Type::Unknown, |value| Type::Formula(Formula::integer(value))))
}

/// The old dialect's name for a receiver, which stands where the value does now.
pub(super) fn label(value: &str) -> Option<Name> {
    (is_identifier(value) && value != "u").then(|| value.into())
}

/// What follows `f:`.
pub(super) fn marker(field: &str) -> Option<&str> {
    field.split_once(':').filter(|parts| parts.0.trim() == "f").map(|parts| parts.1.trim())
}

pub(super) fn meaning(key: &str) -> Read<Option<Meaning>> {
    // 1000 asks for the type that the arguments give, which is what happens anyway.
    if matches!(key, "-1" | "undef" | "1000") {
        return Ok(None);
    }
    let number = key.parse::<i32>().ok();
    let entry = MEANINGS.iter().find(|&&(own, name, meaning)| {
        number == Some(own) || number == Some(own + UPDATED) || key == name || key == meaning.keyword()
    });
    match (entry, number) {
        (Some(entry), _) => Ok(Some(entry.2)),
        (None, Some(_)) => {
            let keys = MEANINGS.map(|entry| entry.0.to_string()).join(", ");
            Err(format!("`{key}` is not a financial type; the keys are {keys}"))
        }
        (None, None) => {
            Err(format!("`{key}` is not a financial type{}", suggestion(key, MEANINGS.map(|entry| entry.1))))
        }
    }
}

/// What one line says of one value.
#[derive(Clone, Default)]
pub(super) struct Facts {
    pub ty: Type,
    pub meaning: Option<Meaning>,
}

impl Facts {
    /// Reads a line of a `_types.txt`, which may end in a financial type. Only a valid one counts,
    /// because `f:p` is also the parameter `p` of a function `f`.
    pub fn of_units(fields: &[&str], read: impl FnOnce(&[&str]) -> Read<Type>) -> Read<Self> {
        let last = fields.last().and_then(|field| meaning(marker(field)?).ok());
        Ok(Self { ty: read(&fields[..fields.len() - usize::from(last.is_some())])?, meaning: last.flatten() })
    }

    /// Reads a line of a `_ftypes.txt`. A lone field needs no `f:`.
    pub fn of_meanings(fields: &[&str]) -> Read<Self> {
        let meaning = match (fields.iter().rev().find_map(|field| marker(field)), fields) {
            (Some(key), _) | (None, &[key]) => meaning(key)?,
            (None, _) => None,
        };
        Ok(Self { ty: Type::Unknown, meaning })
    }

    /// Takes over what a later line knows.
    pub fn update(&mut self, later: Self) {
        if later.ty != Type::Unknown {
            self.ty = later.ty;
        }
        self.meaning = later.meaning.or(self.meaning);
    }

    pub fn into_type(self) -> Type {
        match (self.ty, self.meaning) {
            (Type::Quantity(quantity), meaning) => Type::Quantity(Quantity { meaning, ..quantity }),
            (Type::Unknown | Type::Formula(Formula::Number(_)), meaning @ Some(_)) => {
                Type::Quantity(Quantity { meaning, ..Quantity::default() })
            }
            (Type::Formula(argument), meaning @ Some(_)) => Type::Quantity(Quantity {
                unit: Some(vec![(argument.clone(), Exponent::ONE)]),
                scale: Scale::Whole(argument),
                meaning,
            }),
            (ty, _) => ty,
        }
    }
}
