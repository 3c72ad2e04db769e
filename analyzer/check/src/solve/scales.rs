//! Judges what is left over when scales conflict.

use sctype_syntax::ast::BinaryOp;
use sctype_units::Form;

use super::{Assumption, Cycle, Judge, Verdict, paths::Paths, system::System};
use crate::evidence::*;

const TOKEN_DECIMALS: &[f64] = &[18.0, 6.0, 8.0, 9.0];
const FEED_DECIMALS: &[f64] = &[8.0, 18.0];
/// The largest gap between two common decimals.
const LARGEST_RESCALING: f64 = 12.0;

/// A leftover scale in digits: a range, plus multiples of unknown decimals.
struct Gap {
    least: f64,
    greatest: f64,
    decimals: Vec<(TermId, f64)>,
    is_varying: bool,
}

impl Gap {
    fn vanishes_at(&self, offset: f64) -> bool {
        self.least + offset <= 0.01 && self.greatest + offset >= -0.01
    }

    /// Whether some choice of one value for each unknown makes it zero.
    fn can_vanish(&self, choices: &[&[f64]], offset: f64) -> bool {
        const MAX_UNKNOWNS: usize = 6;
        let Some((last, rest)) = choices.split_last() else { return self.vanishes_at(offset) };
        choices.len() > MAX_UNKNOWNS || last.iter().any(|digits| self.can_vanish(rest, offset + digits * self.decimals[rest.len()].1))
    }
}

impl Judge<'_, '_> {
    pub(super) fn judge_scale(&mut self, system: &System, leftover: &Form, cycle: &Cycle) -> Verdict {
        let is_balanced = |gap: &Gap| gap.vanishes_at(0.0) && gap.decimals.iter().map(|d| d.1).sum::<f64>() == 0.0 && !gap.is_varying;
        // Whose decimals they are is for the finer view to judge.
        if is_balanced(&self.gap(leftover, None)) {
            return Verdict::Harmless;
        }
        let paths = self.paths(system, cycle);
        let gap = self.gap(leftover, Some(&paths));
        if is_balanced(&gap) || self.is_rescaled_by_case(&gap, &paths) {
            return Verdict::Harmless;
        }
        let terms = &mut self.evidence.terms;
        let choices: Vec<_> = gap.decimals.iter().map(|&(term, _)| if self.identity.is_feed(terms, term) { FEED_DECIMALS } else { TOKEN_DECIMALS }).collect();
        if gap.is_varying || !gap.can_vanish(&choices, 0.0) || self.should_know_decimals(&gap, system, cycle) {
            Verdict::Fault
        } else {
            Verdict::Assumed(Assumption::Decimals(leftover.clone()))
        }
    }

    /// One token's decimals taken for another's.
    pub(super) fn judge_decimals(&mut self, system: &System, leftover: &Form, cycle: &Cycle) -> Verdict {
        let Some((leftover, paths)) = self.on_paths(system, leftover, cycle) else { return Verdict::Harmless };
        let gap = self.gap(&leftover, Some(&paths));
        let is_only_decimals = gap.decimals.len() == leftover.terms().len();
        if !is_only_decimals || self.is_rescaled_by_case(&gap, &paths) || !self.separates(&leftover, &paths) {
            Verdict::Harmless
        } else if self.rescales_on(system, cycle) {
            Verdict::Fault
        } else {
            Verdict::Assumed(Assumption::Decimals(leftover))
        }
    }

    fn gap(&mut self, leftover: &Form, paths: Option<&Paths>) -> Gap {
        let mut gap = Gap { least: 0.0, greatest: 0.0, decimals: Vec::new(), is_varying: false };
        for &(symbol, exponent) in leftover.terms() {
            let (least, greatest) = match self.evidence.symbols.as_atom(symbol) {
                Some(Atom::Ten) => (1.0, 1.0),
                Some(Atom::Two) => (std::f64::consts::LOG10_2, std::f64::consts::LOG10_2),
                Some(Atom::Literal(bounds)) => (bounds.digits.0.into(), bounds.digits.1.into()),
                Some(Atom::Decimals(term)) => match paths.and_then(|paths| self.decimals_on(paths, term)) {
                    Some(digits) => (digits.into(), digits.into()),
                    None => {
                        gap.decimals.push((term, exponent.to_f64()));
                        continue;
                    }
                },
                _ => {
                    gap.is_varying = true;
                    continue;
                }
            };
            let ends = [least, greatest].map(|end| end * exponent.to_f64());
            gap.least += ends[0].min(ends[1]);
            gap.greatest += ends[0].max(ends[1]);
        }
        gap
    }

    fn decimals_on(&mut self, paths: &Paths, token: TermId) -> Option<i32> {
        let terms = &mut self.evidence.terms;
        let read = terms.add(Term::Decimals(token));
        let (read, token) = (paths.simplify(terms, read), paths.simplify(terms, token));
        terms.as_small_integer(read).or_else(|| self.identity.known_decimals(terms, token))
    }

    /// Code that tests a token or its decimals rescales each case in its own way, and leaves out the
    /// rescaling where the decimals already fit.
    fn is_rescaled_by_case(&self, gap: &Gap, paths: &Paths) -> bool {
        let terms = &self.evidence.terms;
        let is_small = gap.least.abs().min(gap.greatest.abs()) <= LARGEST_RESCALING || !gap.decimals.is_empty();
        let tests_digits = |&(test, holds): &(TermId, bool)| {
            self.evidence.digit_tests.contains(&test) && !(holds && matches!(terms[test], Term::Binary(BinaryOp::Lt, ..)))
        };
        (is_small && (!paths.contested.is_empty() || paths.tests.iter().any(tests_digits))) || paths.part_on_input(terms)
    }

    /// Relying on some decimals is a fault, not an assumption, in code that reads them.
    fn should_know_decimals(&mut self, gap: &Gap, system: &System, cycle: &Cycle) -> bool {
        let evidence = &mut *self.evidence;
        let files: Vec<_> = cycle.iter().map(|step| evidence.sites[evidence.equations[system.rows[step.0 as usize].equation as usize].site].file).collect();
        gap.decimals.iter().any(|&(term, _)| self.identity.readers(&mut evidence.terms, term).iter().any(|file| files.contains(file)))
    }

    /// Whether the code on a cycle multiplies or divides by a power of some decimals.
    fn rescales_on(&self, system: &System, cycle: &Cycle) -> bool {
        let evidence = &*self.evidence;
        let equations = cycle.iter().map(|step| &evidence.equations[system.rows[step.0 as usize].equation as usize]);
        let mut symbols = equations.filter(|equation| matches!(equation.trust, Trust::Code | Trust::Digits)).flat_map(|equation| equation.right.symbols());
        symbols.any(|symbol| matches!(evidence.symbols.as_atom(symbol), Some(Atom::Decimals(term)) if !matches!(evidence.terms[term], Term::Instance(_))))
    }
}
