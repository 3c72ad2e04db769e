//! Branches whose arms differ in scale on purpose.

use sctype_syntax::ast::BinaryOp;

use super::*;

type Arm = (GuardId, Use);

/// What the tests on the way to an arm say of the counts of digits that they compare.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Digits {
    Untested,
    Equal,
    Unequal,
    /// One is at most the other.
    Ordered,
}

impl Collector<'_, '_> {
    /// In `d == 18 ? x : x * 10 ** (18 - d)`, the test makes the plain arm right, and the other arm gives
    /// the scale for any decimals. If each case has a constant factor of its own, none does.
    pub(super) fn drop_unscaled_arms(&mut self, start: usize, arms: &[Arm]) {
        let depth = arms.iter().map(|arm| self.out.guards[arm.0].depth).min().unwrap_or_default();
        self.note_tests_of_exponents(arms, depth);
        let terms = &self.out.terms;
        let tested = Vec::from_iter(arms.iter().map(|arm| self.tested_digits(arm.0, depth)));
        let is_plain =
            |arm: &Arm| arms.iter().any(|other| self.is_made_from(other.1.value.term, arm.1.value.term));
        let factor = |arm: &Arm| match terms[arm.1.value.term] {
            _ if is_plain(arm) => None,
            Term::Binary(BinaryOp::Mul | BinaryOp::Div, _, factor) => Some(factor),
            Term::Choice(..) => Some(arm.1.value.term),
            _ => None,
        };
        if tested.iter().all(|&it| it == Digits::Untested)
            || arms.iter().all(|arm| factor(arm).is_none() && arm.1.value.is_typed)
        {
            return;
        }
        let has_power = |arm: &Arm| {
            !is_plain(arm)
                && terms
                    .any(arm.1.value.term, &mut |part| matches!(terms[part], Term::Binary(BinaryOp::Pow, ..)))
        };
        let is_general = |&(arm, &digits): &(&Arm, &Digits)| match digits {
            _ if self.is_computed_power(&arm.1.value) => true,
            Digits::Equal => false,
            // Where the decimals are known to differ, no factor can be left out.
            Digits::Unequal if arms.iter().any(has_power) => true,
            _ => factor(arm).is_some_and(|it| terms.as_constant(it).is_none()),
        };
        let general = Vec::from_iter(arms.iter().zip(&tested).filter(is_general).map(|it| it.0.0));
        for constraint in self.out.list[start..].iter_mut().filter(|it| !general.contains(&it.guard)) {
            constraint.facets = Facets::Unit;
        }
    }

    /// A number that an arm raises ten to is a count of digits, whatever it is called.
    fn note_tests_of_exponents(&mut self, arms: &[Arm], depth: u32) {
        let Constraints { terms, guards, digit_tests, .. } = &mut self.out;
        let exponents = arms.iter().filter_map(|arm| match terms[arm.1.value.term] {
            Term::Binary(BinaryOp::Mul | BinaryOp::Div, _, factor) => match terms[factor] {
                Term::Binary(BinaryOp::Pow, base, exponent) if terms.as_small_integer(base) == Some(10) => {
                    Some(exponent)
                }
                _ => None,
            },
            _ => None,
        });
        for exponent in exponents {
            let is_raised =
                |side| terms.as_constant(side).is_none() && terms.any(exponent, &mut |part| part == side);
            let tests = arms
                .iter()
                .flat_map(|arm| guards.tests(arm.0).take_while(|test| test.depth >= depth).take(4));
            digit_tests.extend(tests.map(|test| test.condition).filter(|&test| {
                matches!(terms[test], Term::Binary(BinaryOp::Lt | BinaryOp::Eq, a, b) if is_raised(a) || is_raised(b))
            }));
        }
    }

    /// `a > b ? 10 ** (a - b) : 10 ** (b - a)` will multiply in one case and divide in the other.
    pub(super) fn is_distance(&self, arms: &[Arm]) -> bool {
        let powers = arms.iter().map(|arm| &arm.1.value).filter(|it| self.is_computed_power(it));
        powers.clone().any(|a| powers.clone().any(|b| (&a.form + &b.form).is_zero()))
    }

    fn tested_digits(&self, guard: GuardId, depth: u32) -> Digits {
        let terms = &self.out.terms;
        let own = self.out.guards.tests(guard).take_while(|test| test.depth >= depth);
        let tests =
            own.filter(|it| terms.any(it.condition, &mut |part| self.out.digit_tests.contains(&part)));
        let tests = Vec::from_iter(tests.map(|test| (terms[test.condition], test.holds)));
        let is_refuted =
            |test| self.out.guards.tests(guard).any(|it| !it.holds && terms[it.condition] == test);
        let each = tests.iter().map(|&test| match test {
            (Term::Binary(BinaryOp::Eq, ..), true) => Digits::Equal,
            (Term::Binary(BinaryOp::Lt, a, b), false) if is_refuted(Term::Binary(BinaryOp::Lt, b, a)) => {
                Digits::Equal
            }
            // Zero and one stand for decimals or a factor that are not set.
            (Term::Binary(BinaryOp::Lt, a, b), true) if a.min(b) > Terms::ONE => Digits::Unequal,
            _ => Digits::Ordered,
        });
        each.min_by_key(|&it| it as u8).unwrap_or(Digits::Untested)
    }

    /// Whether a value is another one times, or over, a factor or two.
    fn is_made_from(&self, value: TermId, plain: TermId) -> bool {
        let operand = |&term: &TermId| match self.out.terms[self.unrounded(term)] {
            Term::Binary(BinaryOp::Mul | BinaryOp::Div, left, _) => Some(left),
            _ => None,
        };
        std::iter::successors(operand(&value), operand)
            .take(2)
            .any(|it| self.unrounded(it) == self.unrounded(plain))
    }

    /// `if (x > 1e16) x /= 1e16` and `p < K ? p * K : p` move the point on purpose, and leave the scale unknown.
    pub(super) fn rescales_by_size(&self, arms: &[Arm]) -> bool {
        let terms = &self.out.terms;
        let is_small_under = |guard, value| {
            self.out.guards.tests(guard).take(2).any(|test| match terms[test.condition] {
                Term::Binary(BinaryOp::Lt, tested, bound) if test.holds && tested == value => {
                    terms.as_constant(bound).and_then(power_of_ten) >= Some(6)
                }
                _ => false,
            })
        };
        let is_rescaled = |plain: &Arm, scaled: &Arm| match terms[scaled.1.value.term] {
            Term::Binary(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Shl | BinaryOp::Shr, x, by)
                if x == plain.1.value.term && terms.as_constant(by).is_some() =>
            {
                arms.len() == 2 && self.out.guards[plain.0].influence != Influence::Digits
            }
            Term::Binary(BinaryOp::Mul | BinaryOp::Div, ..) => {
                scaled.1.value.term != plain.1.value.term && is_small_under(scaled.0, plain.1.value.term)
            }
            _ => false,
        };
        arms.iter().any(|plain| arms.iter().any(|scaled| is_rescaled(plain, scaled)))
    }
}
