//! Learns from the tests on a path, and decides tests that were already made.

use sctype_syntax::ast::BinaryOp;

use super::*;

impl Collector<'_, '_> {
    /// Every comparison is spelled with `<`, `==` and `!`, so that opposite tests share a term.
    pub(super) fn comparison(&mut self, op: BinaryOp, left: TermId, right: TermId) -> TermId {
        let (op, a, b, negated) = match op {
            BinaryOp::Lt | BinaryOp::Ge => (BinaryOp::Lt, left, right, op == BinaryOp::Ge),
            BinaryOp::Gt | BinaryOp::Le => (BinaryOp::Lt, right, left, op == BinaryOp::Le),
            _ => (BinaryOp::Eq, left.min(right), left.max(right), op == BinaryOp::Ne),
        };
        let test = match (self.out.terms.as_constant(a), self.out.terms.as_constant(b)) {
            (Some(a), Some(b)) => {
                Term::Bool(if op == BinaryOp::Lt { a.value < b.value } else { a.value == b.value })
            }
            _ => Term::Binary(op, a, b),
        };
        let test = self.term(test);
        // `factor != 1` asks the same as `decimals != 18`.
        let tests_factor = a == Terms::ONE && self.may_be_factor(b);
        if tests_factor
            || [a, b].iter().any(|&side| self.counts_digits(side) || self.names_digits(side))
                && (a != Terms::ZERO
                    || !matches!(self.out.terms[b], Term::Decimals(_) | Term::Field(..) | Term::Element(..)))
        {
            self.out.digit_tests.insert(test);
        }
        if negated { self.out.terms.not(test) } else { test }
    }

    fn may_be_factor(&self, term: TermId) -> bool {
        self.origins.contains_key(&term) || matches!(self.out.terms[term], Term::Binary(BinaryOp::Pow, ..))
    }

    pub(super) fn decide(&self, condition: TermId) -> Option<bool> {
        self.out.terms.evaluate(condition, &|test| self.entry.facts.get(&test).copied())
    }

    pub(super) fn assume(&mut self, condition: TermId, holds: bool, is_branch: bool) {
        match self.out.terms[condition] {
            Term::Bool(_) => {}
            Term::Not(inner) => self.assume(inner, !holds, is_branch),
            Term::Binary(op @ (BinaryOp::And | BinaryOp::Or), a, b) if holds == (op == BinaryOp::And) => {
                self.assume(a, holds, is_branch);
                self.assume(b, holds, is_branch);
            }
            _ if self.entry.facts.contains_key(&condition) => {}
            term => {
                if !is_branch && holds {
                    self.learn_required_decimals(term);
                }
                let influence = if is_branch { self.influence(condition, holds) } else { Influence::None };
                self.entry.guard =
                    self.out.guards.push(self.entry.guard, (condition, holds), is_branch, influence);
                if self.is_stable(condition) {
                    self.entry.facts.insert(condition, holds);
                }
            }
        }
    }

    /// A balance or a getter may read differently the second time, but addresses and inputs do not.
    fn is_stable(&self, condition: TermId) -> bool {
        matches!(self.out.terms[condition], Term::Same(..) | Term::Input { .. })
    }

    fn influence(&self, condition: TermId, holds: bool) -> Influence {
        let terms = &self.out.terms;
        match terms[condition] {
            Term::Not(inner) => self.influence(inner, !holds),
            Term::Binary(BinaryOp::And | BinaryOp::Or, a, b) if terms.is_small(condition) => {
                self.influence(a, holds).max(self.influence(b, holds))
            }
            Term::Binary(op, ..) if self.out.digit_tests.contains(&condition) => {
                if op == BinaryOp::Lt && holds { Influence::None } else { Influence::Digits }
            }
            Term::Binary(BinaryOp::Eq, a, b)
                if a != Terms::ZERO && terms.as_constant(a).or(terms.as_constant(b)).is_some() =>
            {
                Influence::Selection
            }
            Term::Binary(..) => Influence::None,
            Term::Same(..) if !holds => Influence::Exclusion,
            _ => Influence::Selection,
        }
    }

    /// The number that is zero if the test has this outcome.
    pub(super) fn tested_for_zero(&self, condition: TermId, holds: bool) -> Option<TermId> {
        match (self.out.terms[condition], holds) {
            (Term::Binary(BinaryOp::Eq, Terms::ZERO, total), true)
            | (Term::Binary(BinaryOp::Lt, Terms::ZERO, total), false)
            | (Term::Binary(BinaryOp::Lt, total, Terms::ONE), true) => Some(total),
            _ => None,
        }
    }

    /// Forgets the tests made since an earlier point of the path.
    pub(super) fn return_to(&mut self, ancestor: GuardId) {
        for test in self.out.guards.since(ancestor, self.entry.guard) {
            self.entry.facts.remove(&test.condition);
        }
        self.entry.guard = ancestor;
    }

    /// Goes on from `ancestor` along a path that was left.
    pub(super) fn resume(&mut self, ancestor: GuardId, guard: GuardId) {
        for test in self.out.guards.since(ancestor, guard) {
            if self.is_stable(test.condition) {
                self.entry.facts.insert(test.condition, test.holds);
            }
        }
        self.entry.guard = guard;
    }
}
