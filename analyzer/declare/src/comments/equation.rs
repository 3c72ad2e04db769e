//! Equations such as `{UoA} = {tok} * {UoA/tok}`. Only the left side is held against the code, since
//! right sides skip terms, but each should at least agree with itself.

use sctype_syntax::ast::Name;

use super::{
    dialect::Dialect,
    lines::Line,
    tag::{self, Tag},
};
use crate::{Builtin, Formula};

/// The first term of the right side whose unit is not that of the left. Only plain sums of products
/// are read.
pub(super) fn unbalanced_term<'a>(line: &Line<'a>, dialect: Dialect) -> Option<(Tag<'a>, &'a str)> {
    let left = tag::opening(line)?;
    let right = line.text[left.text.len()..].strip_prefix(" = ")?;
    let wanted = product(left.text, dialect)?;
    let terms = right.split(" + ").flat_map(|term| term.split(" - "));
    let units = terms.map(|term| Some((term, product(term, dialect)?))).collect::<Option<Vec<_>>>()?;
    let differs = |unit: &[(Name, f64)]| {
        let net = |name| {
            let power = |unit: &[(Name, f64)]| {
                unit.iter().filter(|own| is_akin(own.0, name)).map(|own| own.1).sum::<f64>()
            };
            power(unit) - power(&wanted)
        };
        unit.iter().chain(&wanted).any(|factor| net(factor.0) != 0.0)
    };
    units.into_iter().find(|term| !term.1.is_empty() && differs(&term.1)).map(|term| (left, term.0))
}

fn product(text: &str, dialect: Dialect) -> Option<Vec<(Name, f64)>> {
    let mut powers = Vec::new();
    for group in text.split(" * ") {
        for (position, factor) in group.split(" / ").enumerate() {
            for (formula, power) in dialect.read(factor, None).ok()?.unit.unwrap_or_default() {
                powers.push((name_in(&formula)?, power.to_f64() * if position == 0 { 1.0 } else { -1.0 }));
            }
        }
    }
    Some(powers)
}

fn name_in(factor: &Formula) -> Option<Name> {
    match factor {
        Formula::Name(name) => Some(name.to_lowercase().into()),
        Formula::Builtin(Builtin::Whole, operands) => name_in(operands.first()?),
        _ => None,
    }
}

/// `tar` is short for `target`, and `tok` may stand for `sellTok`.
fn is_akin(a: Name, b: Name) -> bool {
    a.contains(b.as_str()) || b.contains(a.as_str())
}
