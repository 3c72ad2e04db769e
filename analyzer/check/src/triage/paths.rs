//! What the branch conditions behind a contradiction say about it.
//!
//! Conditions never enter the solver. They are consulted only once it has found a contradiction:
//! that may need two paths which exclude each other, or vanish where two addresses are equal.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_lexicon::Lexicon;
use sctype_syntax::ast::BinaryOp;

use super::{Sign, Signs, Triage};
use crate::{constraints::*, solve::Core};

#[derive(Default)]
pub struct Paths {
    outcomes: FxHashMap<TermId, bool>,
    /// Every test, in a fixed order.
    tests: Vec<(TermId, bool)>,
    /// Tests that would have to come out both ways.
    contested: Vec<TermId>,
    has_cases: bool,
    /// Whether sctype.toml takes part.
    pub is_declared: bool,
    equal: FxHashMap<TermId, TermId>,
    /// An address that was found to be the marker for ether.
    pub native: Option<TermId>,
}

impl Triage<'_, '_> {
    pub(super) fn paths(&mut self, core: &Core) -> Paths {
        let is_declared = core.is_declared(self.context.constraints);
        let Constraints { terms, guards, list: constraints, .. } = &mut *self.context.constraints;
        let mut paths = Paths::default();
        let entry_of = |constraint: u32| constraints[constraint as usize].entry;
        let entry = entry_of(core.dependent().constraint);
        // A template holds everywhere, except in the very call that it was learnt from on one path.
        let steps =
            core.steps().iter().filter(|step| step.group.is_some() || entry_of(step.constraint) == entry);
        let mut seen = FxHashSet::default();
        let ends =
            steps.map(|step| constraints[step.constraint as usize].guard).filter(|&guard| seen.insert(guard));
        for test in ends.flat_map(|guard| guards.tests(guard)) {
            // What one call requires of the contract's state need not hold in another.
            if test.is_branch
                || terms.is_local(test.condition)
                || (test.holds && matches!(terms[test.condition], Term::Same(..)))
            {
                paths.learn(terms, test.condition, test.holds);
            }
        }
        paths.is_declared = is_declared;
        for index in 0..paths.tests.len() {
            paths.resolve_clause(terms, paths.tests[index]);
        }
        // Two calls that test one field of a record, each at its own key, also take different cases.
        let mut outcomes = FxHashMap::default();
        for &(test, holds) in &paths.tests {
            let is_case = matches!(terms[test], Term::Same(a, b) | Term::Binary(BinaryOp::Eq, a, b)
                if [a, b].iter().any(|&it| terms.as_constant(it).is_some()) && [a, b].iter().any(|&it| matches!(terms[it], Term::Field(..))));
            paths.has_cases |= is_case
                && outcomes.insert(terms.shape(test), holds) == Some(!holds)
                && !paths.contested.contains(&test);
        }
        // Two contracts that each store a `BASE` hold the same one.
        let is_namesake = |test| matches!(terms[test], Term::Same(a, b) if matches!((terms[a], terms[b]), (Term::Field(_, x), Term::Field(_, y)) if x == y));
        paths
            .contested
            .extend(paths.tests.iter().filter(|test| !test.1 && is_namesake(test.0)).map(|test| test.0));
        for (test, holds) in paths.tests.clone() {
            if let (Term::Same(a, b) | Term::Binary(BinaryOp::Eq, a, b), true) = (terms[test], holds) {
                let [a, b] = [a, b]
                    .map(|term| self.context.identity.canonical(terms, term))
                    .map(|term| paths.simplify(terms, term));
                match [a, b].map(|term| matches!(terms[term], Term::Constant(_) | Term::Text(_))) {
                    _ if a == b => {}
                    [true, true] => paths.contested.push(test),
                    [true, false] => {
                        paths.equal.insert(b, a);
                        paths.native = paths
                            .native
                            .or((a == Terms::NATIVE && matches!(terms[test], Term::Same(..))).then_some(b));
                    }
                    [false, true] => _ = paths.equal.insert(a, b),
                    [false, false] if terms.is_local(a) && !terms.is_local(b) => _ = paths.equal.insert(a, b),
                    [false, false] => _ = paths.equal.insert(b, a),
                }
            }
        }
        paths
    }

    /// Whether a test on the way found these addresses to differ.
    pub(super) fn found_unequal(&mut self, paths: &Paths, a: TermId, b: TermId) -> bool {
        let terms = &mut self.context.constraints.terms;
        paths.tests.iter().any(|&(test, holds)| {
            let (Term::Same(x, y), false) = (terms[test], holds) else { return false };
            let [x, y] = [x, y]
                .map(|term| self.context.identity.canonical(terms, term))
                .map(|term| paths.simplify(terms, term));
            (x, y) == (a, b) || (x, y) == (b, a)
        })
    }
}

impl Paths {
    fn learn(&mut self, terms: &Terms, test: TermId, holds: bool) {
        match terms[test] {
            Term::Not(inner) => self.learn(terms, inner, !holds),
            Term::Binary(op @ (BinaryOp::And | BinaryOp::Or), a, b)
                if holds == (op == BinaryOp::And) && terms.is_small(test) =>
            {
                self.learn(terms, a, holds);
                self.learn(terms, b, holds);
            }
            _ => match self.outcomes.insert(test, holds) {
                None => self.tests.push((test, holds)),
                Some(before) if before != holds => {
                    self.tests.push((test, holds));
                    self.contested.push(test);
                }
                Some(_) => {}
            },
        }
    }

    /// From `a || b` and `!a`, or from `a == b` and `a`, learns `b`.
    fn resolve_clause(&mut self, terms: &Terms, (test, holds): (TermId, bool)) {
        let (Term::Binary(BinaryOp::And | BinaryOp::Or, a, b) | Term::Same(a, b)) = terms[test] else {
            return;
        };
        for (known, other) in [(a, b), (b, a)] {
            match (terms[test], self.outcome(terms, known)) {
                (Term::Same(..), Some(outcome)) => self.learn(terms, other, outcome == holds),
                // Zero fits any type, so `a == b || amount == 0` is of interest only if `a == b`.
                (Term::Binary(BinaryOp::Or, ..), None)
                    if holds
                        && matches!(
                            (terms[known], terms[other]),
                            (Term::Binary(BinaryOp::Eq, Terms::ZERO, _), Term::Same(..))
                        ) =>
                {
                    self.learn(terms, other, holds)
                }
                (_, Some(outcome)) if outcome != holds => self.learn(terms, other, holds),
                _ => {}
            }
        }
    }

    fn outcome(&self, terms: &Terms, test: TermId) -> Option<bool> {
        self.outcomes
            .get(&test)
            .copied()
            .or_else(|| terms.evaluate(test, &|part| self.outcomes.get(&part).copied()))
    }

    /// The term with the choices that these paths make, and with one name for equal addresses.
    pub fn simplify(&self, terms: &mut Terms, term: TermId) -> TermId {
        terms.rewrite(term, &mut |terms, part| {
            let part = match terms[part] {
                Term::Choice(test, then, otherwise) => {
                    self.outcome(terms, test).map_or(part, |holds| if holds { then } else { otherwise })
                }
                _ => part,
            };
            std::iter::successors(Some(part), |at| self.equal.get(at).copied())
                .take(self.equal.len() + 1)
                .last()
                .unwrap_or(part)
        })
    }

    /// Whether an address that is one of a few would have to differ from each of them.
    pub fn are_impossible(&self, terms: &Terms) -> bool {
        let refuted = Vec::from_iter(self.tests.iter().filter_map(|&(test, holds)| match terms[test] {
            Term::Same(a, b) if !holds => Some([(a, b), (b, a)]),
            _ => None,
        }));
        let refuted = refuted.as_flattened();
        refuted.iter().any(|&(chosen, _)| match terms[chosen] {
            Term::Choice(test, a, b) => [(a, true), (b, false)].iter().all(|&(arm, holds)| {
                refuted.contains(&(chosen, arm)) || self.outcome(terms, test) == Some(!holds)
            }),
            _ => false,
        })
    }

    /// Whether a test leaves an address only a few values, as `token == a || token == b` does.
    pub fn pins(&self, terms: &Terms, token: TermId) -> bool {
        let compares =
            |part| matches!(terms[part], Term::Same(a, b) if (a == token || b == token) && a != Terms::ZERO);
        self.tests
            .iter()
            .any(|&(test, holds)| (holds || !compares(test)) && terms.any(test, &mut { compares }))
    }

    /// Each arm of a test of decimals rescales for its own case, so taking both is no doubt.
    pub fn add_signs(&self, constraints: &Constraints, lexicon: &Lexicon, signs: &mut Signs) {
        let terms = &constraints.terms;
        for &test in &self.contested {
            // `side == 0` picks a case, but `supply == 0` does not.
            let is_quantity =
                |term| terms[term].variable_name().is_none_or(|it| !lexicon.read_name(&it).is_silent());
            let is_of_size = terms.any(test, &mut |part| match terms[part] {
                Term::Binary(BinaryOp::Eq, Terms::ZERO, number) => is_quantity(number),
                Term::Binary(BinaryOp::Lt, a, b) => {
                    ![a, b].iter().all(|it| constraints.order_tests.contains(it))
                }
                _ => false,
            });
            let is_of_digits = terms.any(test, &mut |part| constraints.digit_tests.contains(&part));
            signs.add(if is_of_size { Sign::BySize } else { Sign::Flag }, !is_of_digits);
        }
        signs.add(Sign::Cases, self.has_cases);
        signs.add(Sign::Tagged, self.read_a_tag(terms));
    }

    /// Whether a path depends on the stored kind of a record, whose other fields then mean what that
    /// kind says.
    fn read_a_tag(&self, terms: &Terms) -> bool {
        let is_label = |term| {
            terms.any(term, &mut |part| matches!(terms[part], Term::Text(_)))
                || terms.as_constant(term).is_some_and(|_| term != Terms::ZERO)
        };
        let is_record = |term| terms.any(term, &mut |part| matches!(terms[part], Term::Element(..)));
        self.tests.iter().any(|&(test, holds)| match terms[test] {
            Term::Same(a, b) => holds && (is_label(a) && is_record(b) || is_label(b) && is_record(a)),
            _ => false,
        })
    }
}
