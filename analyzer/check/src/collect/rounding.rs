//! Terms that only round a result or guard it, and so say nothing of types.

use sctype_ir::Constant;
use sctype_syntax::ast::BinaryOp;

use super::{arithmetic::Sum, *};

impl Collector<'_, '_> {
    /// `x + x / 1e10` adds a small part of `x`.
    pub(super) fn is_margin(&self, whole: TermId, part: TermId) -> bool {
        let Term::Binary(BinaryOp::Div, dividend, divisor) = self.out.terms[part] else { return false };
        let is_small = |it: &Constant| it.seconds == 0 && it.value.numer().bits() < 50;
        dividend == whole && self.out.terms.as_constant(divisor).is_some_and(is_small)
    }

    /// `x * y >= x` only asks whether the product overflowed.
    pub(super) fn tests_overflow(&self, product: TermId, bound: TermId) -> bool {
        matches!(self.out.terms[self.unrounded(product)], Term::Binary(BinaryOp::Mul, x, y) if [x, y].contains(&bound))
    }

    /// Beside `x * y`, `y / 2` is half a unit of `x`, which only rounds.
    pub(super) fn is_half_a_factor(&self, product: TermId, half: TermId) -> bool {
        let terms = &self.out.terms;
        match (terms[product], terms[half]) {
            (Term::Binary(BinaryOp::Mul, x, y), Term::Binary(BinaryOp::Div, whole, two)) => {
                x != y
                    && terms.as_small_integer(two) == Some(2)
                    && [x, y].contains(&self.without_constant(whole))
            }
            _ => false,
        }
    }

    /// `x` for `x + 1`, for `x + (up ? 1 : 0)` and for `zero ? 0 : x`.
    pub(super) fn unrounded(&self, term: TermId) -> TermId {
        let terms = &self.out.terms;
        let is_carry = |it| {
            matches!(
                terms[it],
                Term::Choice(_, Terms::ZERO | Terms::ONE, Terms::ZERO | Terms::ONE)
                    | Term::Not(_)
                    | Term::Binary(BinaryOp::Lt, ..)
            )
        };
        match terms[term] {
            _ if !terms.is_small(term) => term,
            Term::Binary(BinaryOp::Add | BinaryOp::Sub, inner, by) if by == Terms::ONE || is_carry(by) => {
                self.unrounded(inner)
            }
            Term::Binary(BinaryOp::Add, by, inner) if by == Terms::ONE || is_carry(by) => {
                self.unrounded(inner)
            }
            Term::Choice(_, Terms::ZERO, inner) | Term::Choice(_, inner, Terms::ZERO) => {
                self.unrounded(inner)
            }
            Term::Choice(_, a, b) if self.unrounded(a) == self.unrounded(b) => self.unrounded(a),
            _ => term,
        }
    }

    /// `x` for `x - 1` and `x / 2`.
    fn without_constant(&self, term: TermId) -> TermId {
        match self.out.terms[term] {
            Term::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Div | BinaryOp::Shr, inner, by)
                if self.out.terms.as_small_integer(by).is_some_and(|by| by <= 2) =>
            {
                inner
            }
            _ => term,
        }
    }

    /// `x * y + (x + y)` allows for an error of one in each factor.
    pub(super) fn is_rounding_allowance(&self, product: TermId, allowance: TermId) -> bool {
        let Term::Binary(BinaryOp::Mul, x, y) = self.out.terms[product] else { return false };
        let sum =
            if let Term::Choice(_, sum, Terms::ZERO) = self.out.terms[allowance] { sum } else { allowance };
        let addends = std::iter::successors(Some((sum, sum)), |&(rest, _)| match self.out.terms[rest] {
            Term::Binary(BinaryOp::Add, rest, last) => Some((rest, last)),
            _ => None,
        });
        [x, y]
            .iter()
            .all(|factor| addends.clone().take(8).any(|(rest, last)| rest == *factor || last == *factor))
            && x != y
    }

    /// Of two addends in a routine for multiplying or dividing, whether the first is the one that is rounded.
    pub(super) fn is_rounded(&self, value: &Value, other: &Value) -> bool {
        let terms = &self.out.terms;
        let is_product = |value: &Value| {
            matches!(terms[value.term], Term::Binary(BinaryOp::Mul, ..))
                || terms.as_constant(value.term).and_then(power_of_ten) > Some(0)
        };
        let is_half = matches!(terms[other.term], Term::Binary(BinaryOp::Div, _, by) if terms.as_small_integer(by) == Some(2));
        value.is_typed
            && (is_half
                || other.term == Terms::ONE
                || is_product(value) && !self.is_parameter(value.term) && !is_product(other))
    }

    /// In `(x + d - 1) / d` and `(x + d / 2) / d`, what is added to `x` only rounds.
    pub(super) fn drop_rounding_term(&mut self, dividend: &mut Value, divisor: TermId) {
        let terms = &self.out.terms;
        // A helper may round up for one sign and down for the other.
        let arms = if let Term::Choice(_, a, b) = terms[dividend.term] { [a, b] } else { [dividend.term; 2] };
        for arm in arms {
            let sums = [arm, self.without_constant(arm)].map(|term| self.entry.sums.get(&term));
            let Some((Sum { operands, .. }, constraint)) =
                sums.into_iter().flatten().find_map(|sum| Some((sum, sum.constraint?)))
            else {
                continue;
            };
            let rounds = |at: usize| {
                let term = operands[at].term;
                [term, self.without_constant(term), self.without_constant(self.without_constant(term))]
                    .contains(&divisor)
            };
            // `(x * y + y) / d` is `(x + 1) * y / d`.
            let steps = |at: usize| match terms[operands[1 - at].term] {
                Term::Binary(BinaryOp::Mul, x, y) => {
                    [x, y].contains(&operands[at].term) && terms.as_constant(divisor).is_none()
                }
                _ => false,
            };
            if let Some(at) = (0..2).find(|&at| rounds(at) || steps(at)) {
                (dividend.term, dividend.form) = (operands[1 - at].term, operands[1 - at].form.clone());
                self.out.list[constraint].facets = Facets::Neither;
            }
        }
    }
}
