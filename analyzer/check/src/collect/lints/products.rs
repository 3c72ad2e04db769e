//! Finds an amount that is multiplied by a rate, with nothing to take the rate's scale out again.

use sctype_lexicon::{Quantity, Tag};
use sctype_syntax::ast::BinaryOp;

use super::*;

/// A divisor below this takes a share, and is no scale.
const LEAST_SCALE: i32 = 10;

/// The products of one entry function.
#[derive(Default)]
pub struct Products {
    /// The values that were given the name of a fraction.
    pub fractions: FxHashSet<TermId>,
    /// Each product, and each formula that still has its scale, with the place of the product.
    sites: FxHashMap<TermId, SiteId>,
}

impl Collector<'_, '_> {
    pub(in crate::collect) fn follow_product(
        &mut self,
        op: BinaryOp,
        operands: [&Use; 2],
        result: TermId,
        span: Span,
    ) {
        use BinaryOp::*;
        let [a, b] = operands.map(|it| &it.value);
        let held = [a, b].map(|it| self.product_in(it.term));
        let terms = &self.out.terms;
        let keeps_scale = match op {
            Mul => true,
            Div => terms.as_small_integer(b.term).is_some_and(|it| it < LEAST_SCALE),
            // Two sides that are both scaled up need no division.
            Add | Sub | Lt | Le | Gt | Ge | Eq | Ne => {
                ![a, b].iter().all(|it| matches!(terms[it.term], Term::Binary(Mul | Shl, ..)))
            }
            _ => false,
        };
        let site = match held {
            [None, None] if op == Mul && self.multiplies_by_rate(a, b) => {
                self.site(SiteKind::Operator(op), span, operands.map(|it| Some(it.span)))
            }
            [Some(site), None] | [None, Some(site)] if keeps_scale => site,
            _ => return self.out.divided_products.extend(held.into_iter().flatten()),
        };
        self.entry.products.sites.insert(result, site);
    }

    /// Stops following a value that goes where other code may divide it.
    pub(in crate::collect) fn lose_product(&mut self, term: TermId) {
        let site = self.product_in(term);
        self.out.divided_products.extend(site);
    }

    /// Ends an entry function.
    pub(in crate::collect) fn lint_products(&mut self) {
        let sites = std::mem::take(&mut self.entry.products).sites;
        for site in std::collections::BTreeSet::from_iter(sites.into_values()) {
            self.lint(site, LintKind::BareProduct);
        }
    }

    fn multiplies_by_rate(&mut self, a: &Value, b: &Value) -> bool {
        let is_own = a.is_typed && b.is_typed && self.in_project() && !self.frame.is_arithmetic;
        is_own && [(a, b), (b, a)].into_iter().any(|(x, rate)| self.is_rate(rate) && self.is_amount(x))
    }

    fn is_rate(&mut self, value: &Value) -> bool {
        let is_named = self.entry.products.fractions.contains(&value.term)
            || matches!(self.named_quantity(value), Some(Quantity::Price | Quantity::Fraction));
        is_named && !self.has_tag(value, Tag::Scale)
    }

    fn product_in(&self, term: TermId) -> Option<SiteId> {
        let sites = Some(&self.entry.products.sites).filter(|it| !it.is_empty())?;
        self.out.terms.alternatives(term).iter().find_map(|it| sites.get(it).copied())
    }
}
