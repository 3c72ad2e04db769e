//! Which constraints a view sees, and in which stage.

use rustc_hash::FxHashMap;
use sctype_syntax::ast::BinaryOp;
use sctype_units::Form;

use super::{System, View};
use crate::constraints::*;

#[derive(Clone)]
pub struct Row {
    /// The constraint that it states or, for a template, one that supports it.
    pub constraint: u32,
    /// Its left side less its right, or the reverse if its group has them the other way round.
    pub form: Form,
    /// The site that answers for it. A template has none.
    pub group: Option<SiteId>,
    pub basis: Basis,
    pub influence: Influence,
    /// What it adds to the length of a derivation.
    pub cost: u8,
}

impl Row {
    pub fn template(constraint: u32, form: Form) -> Self {
        Self { constraint, form, group: None, basis: Basis::Suggested, influence: Influence::None, cost: 0 }
    }
}

/// Expectations follow the code, so that a conflict within the code never rests on one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Code,
    Expectations,
}

/// For each constraint, the site that answers for it. `require(a >= b)` and `a - b` make one claim,
/// and so does a formula that one function repeats.
pub struct Groups(Vec<(SiteId, bool)>);

impl Groups {
    pub fn new(constraints: &Constraints) -> Self {
        let entries = constraints.list.chunk_by(|a, b| a.entry == b.entry).flat_map(|of_entry| {
            let (mut first, mut formulas) = (FxHashMap::default(), FxHashMap::default());
            of_entry.iter().map(move |it| match constraints.sites[it.site].kind {
                SiteKind::Operator(_) if it.basis == Basis::Code => {
                    let leader: &Constraint = first.entry(it.ordered_sides()).or_insert(it);
                    (leader.site, leader.left != it.left)
                }
                _ if it.basis == Basis::Code && it.multiplies() => {
                    let function = constraints.sites[it.site].function;
                    (*formulas.entry((function, &it.right)).or_insert(it.site), false)
                }
                _ => (it.site, false),
            })
        });
        Self(entries.collect())
    }

    pub fn site(&self, constraint: u32) -> SiteId {
        self.0[constraint as usize].0
    }

    pub fn is_reversed(&self, constraint: u32) -> bool {
        self.0[constraint as usize].1
    }
}

/// What a constraint rests on in a view, if the view sees it. Some expectations depend on `dimensions`.
pub(super) fn basis_in(
    view: View,
    constraints: &Constraints,
    constraint: &Constraint,
    dimensions: Option<&mut System>,
) -> Option<Basis> {
    let kind = constraints.sites[constraint.site].kind;
    let is_seen = match constraint.expectation() {
        Some(expectation) => applies(view, expectation, constraints, constraint, dimensions),
        None => view.sees(constraint.facets) && (kind != SiteKind::Key || view == View::Dimension),
    };
    // While a pool is empty, shares are minted at an arbitrary rate. They are still an amount.
    let is_arbitrary = constraint.is_first_deposit
        && constraint.basis == Basis::Code
        && !(view == View::Dimension && constraint.is_parameter);
    match is_arbitrary {
        true => (is_seen && (view.is_coarse() || !view.is_unit())).then_some(Basis::Default),
        false => is_seen.then_some(constraint.basis),
    }
}

fn applies(
    view: View,
    expectation: Expectation,
    constraints: &Constraints,
    constraint: &Constraint,
    dimensions: Option<&mut System>,
) -> bool {
    use Expectation::*;
    let is_of_view = match (expectation, view) {
        _ if constraint.facets == Facets::Neither => false,
        (NamedDimension, _) => return view == View::Dimension && constraint.facets.has_unit(),
        (NamedUnit, View::Nouns(axis)) => {
            let is_on_axis =
                |it| matches!(constraints.symbols.as_atom(it), Some(Atom::Noun(noun)) if noun.axis() == axis);
            return constraint.left.symbols().any(is_on_axis);
        }
        (PlausibleUnit, _) => {
            return matches!(view, View::Dimension | View::Token) && constraint.facets.has_unit();
        }
        (PairedToken, _) => return view == View::Token,
        (NamedRate | AppliedRate | ProRata | Proportion, _) => view == View::Rates,
        (Rescaling, _) => return view == View::Scale,
        (PureFraction, _) => view == View::Token || view.is_relative(),
        (Complement | Denominator | NamedScale, _) => !view.is_unit(),
        (NamedUnit, _) => false,
        _ => view == View::Scale,
    };
    let Some(dimensions) = dimensions.filter(|_| is_of_view) else { return false };
    // `1e18 - x` has the literal on the left, and `x + 1e18` on the right.
    let subject = if constraint.right.has_variables() || expectation != Complement {
        &constraint.right
    } else {
        &constraint.left
    };
    let dimension = dimensions.resolve(subject);
    let has = |symbol| !dimension.coefficient(symbol).is_zero();
    let has_time = has(Symbols::SECONDS) || has(Symbols::BLOCKS);
    let may_be_pure = !has_time && !has(Symbols::AMOUNT) && !has(Symbols::DIGITS);
    let is_pure = may_be_pure && !dimension.has_variables();
    match expectation {
        Complement => {
            let is_taken_from_one = constraints.sites[constraint.site].kind
                == SiteKind::Operator(BinaryOp::Sub)
                && std::ptr::eq(subject, &constraint.right);
            is_pure || may_be_pure && is_taken_from_one
        }
        // An amount `inBps` has been multiplied, and keeps its own decimals too.
        NamedScale if constraint.left == Symbols::power_of_ten(4) => !has(Symbols::AMOUNT),
        Denominator | PureFraction | PriceScale | NamedRate | AppliedRate => may_be_pure,
        RatioSize => is_pure,
        // A fee that is an amount has an amount's decimals.
        FractionScale => may_be_pure,
        AmountSize | AmountScale => dimension == Form::of(Symbols::AMOUNT),
        // A rate for each second is so small that a narrow integer holds it at any scale.
        Width => !has_time,
        _ => true,
    }
}
