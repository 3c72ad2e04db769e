//! The results of a call summary: `[sefa], Type, function, n, result, ..`.

use super::{
    Dialect,
    fields::{self, Facts, Read},
};
use crate::{Formula, Scale, Type};

/// Reads the count and the results that follow it.
pub(super) fn results(fields: &[&str], dialect: Dialect) -> Read<Vec<Facts>> {
    let (count, results) = match fields {
        [] | [""] => return Ok(Vec::new()),
        [count, results @ ..] => (count, results),
    };
    let count: usize = count.parse().map_err(|_| format!("`{count}` is not a number of results"))?;
    let given = results.iter().rposition(|result| !result.is_empty()).map_or(0, |last| last + 1);
    if given > count || results.len() < count && dialect == Dialect::Units {
        return Err(format!("the count of results is {count}, but the line has {}", results.len()));
    }
    results.iter().take(count).map(|field| result(field, dialect)).collect()
}

fn result(field: &str, dialect: Dialect) -> Read<Facts> {
    let inner = field.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).map(str::trim);
    match (inner.unwrap_or(field), dialect) {
        ("", _) => Ok(Facts::default()),
        (parts, Dialect::Meanings) => Facts::of_meanings(&fields::split(parts)),
        (parts, Dialect::Units) => Facts::of_units(&fields::split(parts), tuple),
    }
}

/// A copy (`c`) gives the result's type outright; a transfer (`t`) takes it from the arguments.
fn tuple(parts: &[&str]) -> Read<Type> {
    match *parts {
        [] => Ok(Type::Unknown),
        ["c", token] => fields::address(token, "u"),
        ["c", token, decimals] => fields::address(token, decimals),
        ["c", numerator, denominator, scale, ref rest @ ..] => fields::number(
            [numerator, denominator],
            fields::named_token,
            fields::scale(scale)?,
            rest.first().copied(),
        ),
        ["t", position] => argument(position.trim_matches(['[', ']'])).map(Type::Formula),
        ["t", numerator, denominator, scale, ref rest @ ..] => {
            let scale = match argument(scale) {
                Ok(argument) => Scale::Whole(argument),
                Err(_) => fields::scale(scale)?,
            };
            fields::number([numerator, denominator], argument, scale, rest.first().copied())
        }
        _ => Err(format!(
            "`{{{}}}` is not a result; write `{{c, numerator, denominator, scale, value}}`, the same with `t`, \
             or `{{c, token, decimals}}`",
            parts.join(", ")
        )),
    }
}

fn argument(position: &str) -> Read<Formula> {
    let index = position.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
    index.map(Formula::Argument).ok_or_else(|| format!("`{position}` is not an argument's position, from 1"))
}
