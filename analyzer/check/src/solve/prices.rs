//! Finds tables of prices, such as `prices[token]`, whose currency the code never names.
//!
//! No location of such a table has a known type, so none can vote for a template. But
//! `amount * prices[a] / prices[b]` shows that each is in one unknown unit per its own key.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Exponent, Form, Solver};

use super::{Context, Row, System, templates::Cell};
use crate::constraints::*;

/// What is added to or taken from is an amount, and no price.
pub(super) fn summed_families(constraints: &Constraints) -> FxHashSet<FamilyId> {
    let is_sum = |constraint: &&Constraint| {
        matches!(constraints.sites[constraint.site].kind, SiteKind::Operator(BinaryOp::Add | BinaryOp::Sub))
    };
    let sides = constraints.list.iter().filter(is_sum).flat_map(|sum| [&sum.left, &sum.right]);
    sides.filter_map(|side| constraints.family(side)).collect()
}

/// Rows which say that all locations have the same currency, if some use shows that two do.
pub(super) fn rows(cells: &[Cell], system: &System, solver: &mut Solver, context: &mut Context) -> Vec<Row> {
    // The last key is the owner. A table may also hold tokens per currency, but less often.
    let readings = (0..cells[0].keys.len() - 1).flat_map(|key| [(key, -Exponent::ONE), (key, Exponent::ONE)]);
    let elected = readings.filter_map(|(key, sign)| {
        let currencies: Vec<_> = cells.iter().map(|cell| currency(cell, key, sign, context)).collect();
        let (votes, reason) = agreements(cells, &currencies, key, solver)?;
        Some((votes, reason, key, currencies))
    });
    let Some((_, reason, key, currencies)) = elected.max_by_key(|reading| reading.0) else {
        return Vec::new();
    };
    let (constraint, mut firsts) = (system.rows[reason as usize].constraint, FxHashMap::default());
    let rows = cells.iter().zip(&currencies).map(|(cell, currency)| {
        // The other keys may choose the currency, as in `rates[quote][base]`.
        let mut others = cell.keys.clone();
        others.remove(key);
        Row::template(constraint, currency - *firsts.entry(others).or_insert(currency))
    });
    rows.collect()
}

/// What is left of a location's unit without the token at one of its keys.
fn currency(cell: &Cell, key: usize, sign: Exponent, context: &mut Context) -> Form {
    let token = context.constraints.symbols.atom(Atom::Token(context.identity.pegged(cell.keys[key])));
    &Form::of(cell.variable) + &Form::term(token, sign)
}

/// How many locations have the currency of one with another key, and a row that shows it.
fn agreements(cells: &[Cell], currencies: &[Form], key: usize, solver: &mut Solver) -> Option<(usize, u32)> {
    let mut firsts = FxHashMap::default();
    let mut pairs = (0..cells.len()).filter_map(|index| {
        let first = *firsts.entry(solver.reduce(&currencies[index]).form).or_insert(index);
        (cells[first].keys[key] != cells[index].keys[key]).then_some((first, index))
    });
    let (a, b) = pairs.next()?;
    let votes = 1 + pairs.count();
    let proof = solver.reduce(&(&currencies[a] - &currencies[b]));
    Some((votes, solver.explain(&proof).into_iter().map(|step| step.0).max()?))
}
