//! Judges what is left over when scales conflict.

use sctype_syntax::ast::BinaryOp;
use sctype_units::Form;

use super::{
    Assumption, Judge, Verdict, cycle::Cycle, identity::are_namesakes, paths::Paths, system::System,
};
use crate::constraints::*;

const TOKEN_DECIMALS: &[i32] = &[18, 6, 8, 9];
const FEED_DECIMALS: &[i32] = &[8, 18];
/// The largest gap between two common decimals.
const LARGEST_RESCALING: f64 = 12.0;

/// A residual scale in digits: a range, plus multiples of unknown decimals.
struct Gap {
    least: f64,
    greatest: f64,
    decimals: Vec<(TermId, f64)>,
    is_varying: bool,
    /// Whether it holds a power of two that no power of ten or other literal could cancel.
    is_binary: bool,
    /// The part of the range that comes from literals which are no usual scale.
    literals: (f64, f64),
}

impl Gap {
    fn is_balanced(&self) -> bool {
        let excess: f64 = self.decimals.iter().map(|decimals| decimals.1).sum();
        self.vanishes_at(0.0) && excess == 0.0 && !self.is_varying && !self.is_binary
    }

    /// Whether each token's decimals are cancelled by those of the same token, seen from elsewhere.
    fn has_only_namesakes(&self, terms: &Terms) -> bool {
        !self.decimals.is_empty()
            && self.decimals.iter().all(|&(token, _)| {
                let namesakes = self.decimals.iter().filter(|other| are_namesakes(terms, token, other.0));
                namesakes.map(|namesake| namesake.1).sum::<f64>() == 0.0
            })
    }

    fn vanishes_at(&self, offset: f64) -> bool {
        self.least + offset <= 0.01 && self.greatest + offset >= -0.01
    }

    /// The first choice of one value for each unknown that makes it zero.
    fn solution(&self, choices: &[&[i32]], offset: f64) -> Option<Vec<(TermId, i32)>> {
        const MAX_UNKNOWNS: usize = 6;
        let Some((last, rest)) = choices.split_last().filter(|_| choices.len() <= MAX_UNKNOWNS) else {
            return (!choices.is_empty() || self.vanishes_at(offset)).then(Vec::new);
        };
        let (term, multiple) = self.decimals[rest.len()];
        last.iter().find_map(|&digits| {
            let mut chosen = self.solution(rest, offset + f64::from(digits) * multiple)?;
            chosen.push((term, digits));
            Some(chosen)
        })
    }
}

impl Judge<'_, '_> {
    /// Whose decimals they are is for the finer view to judge.
    pub(super) fn is_balanced(&mut self, residual: &Form) -> bool {
        self.gap(residual, None).is_balanced()
    }

    pub(super) fn judge_scale(&mut self, system: &mut System, residual: &Form, cycle: &Cycle) -> Verdict {
        let paths = self.paths(cycle);
        let gap = self.gap(residual, Some(&paths));
        if gap.is_balanced() || self.is_rescaled_by_case(&gap, &paths, system, cycle) {
            return Verdict::Harmless;
        }
        if gap.has_only_namesakes(&self.constraints.terms) {
            return Verdict::Fault;
        }
        let choices: Vec<_> = gap.decimals.iter().map(|&(term, _)| self.choices(term)).collect();
        let Some(needed) = gap.solution(&choices, 0.0).filter(|_| !gap.is_varying && !gap.is_binary) else {
            return Verdict::Fault;
        };
        if needed.iter().any(|need| matches!(self.constraints.terms[need.0], Term::Label(_))) {
            return Verdict::Harmless;
        }
        // A price in ether has 18 decimals, but a product of two such prices is no price.
        let needs_two_odd_feeds = choices == [FEED_DECIMALS; 2]
            && needed.iter().all(|need| need.1 == 18)
            && gap.decimals[0].1 == gap.decimals[1].1;
        let contradicts = match needed[..] {
            [(token, digits)] if gap.least == gap.greatest && !self.constraints.terms.is_local(token) => {
                *self.assumed_decimals.entry(token).or_insert(digits) != digits
            }
            _ => false,
        };
        let is_undeclared = !needed.is_empty() && cycle.is_declared(self.constraints);
        match needs_two_odd_feeds || contradicts || is_undeclared || self.should_know_decimals(&gap, cycle) {
            true => Verdict::Fault,
            false if needed.is_empty() => Verdict::Harmless,
            false => Verdict::Assumed(Assumption::Decimals(needed)),
        }
    }

    /// One token's decimals taken for another's.
    pub(super) fn judge_decimals(&mut self, system: &mut System, residual: &Form, cycle: &Cycle) -> Verdict {
        let Some((residual, paths)) = self.on_paths(residual, cycle) else {
            return Verdict::Harmless;
        };
        let gap = self.gap(&residual, Some(&paths));
        let residual = self.without_aliases(&residual, cycle);
        // With a declared type, decimals that are known count too.
        let is_decimals =
            |symbol| matches!(self.constraints.symbols.as_atom(symbol), Some(Atom::Decimals(_)));
        let is_partly_known = paths.is_declared
            && !(gap.decimals.is_empty() && gap.vanishes_at(0.0))
            && residual.symbols().all(is_decimals);
        let is_only_decimals = gap.decimals.len() == residual.terms().len() || is_partly_known;
        let is_fault = is_only_decimals
            && (self.rescales_on(cycle) || cycle.is_declared(self.constraints))
            && !self.is_rescaled_by_case(&gap, &paths, system, cycle)
            && self.separates(&residual, &paths);
        if is_fault { Verdict::Fault } else { Verdict::Harmless }
    }

    fn gap(&mut self, residual: &Form, paths: Option<&Paths>) -> Gap {
        let is_binary = residual.coefficient(Symbols::TWO).to_f64().abs() >= 32.0
            && self.literals(residual).all(|bounds| !bounds.may_be_time && !bounds.is_hinted);
        let mut gap = Gap {
            least: 0.0,
            greatest: 0.0,
            decimals: Vec::new(),
            is_varying: false,
            is_binary,
            literals: (0.0, 0.0),
        };
        for &(symbol, exponent) in residual.terms() {
            let (least, greatest) = match self.constraints.symbols.as_atom(symbol) {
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
            let (least, greatest) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            (gap.least, gap.greatest) = (gap.least + least, gap.greatest + greatest);
            if matches!(self.constraints.symbols.as_atom(symbol), Some(Atom::Literal(_))) {
                gap.literals = (gap.literals.0 + least, gap.literals.1 + greatest);
            }
        }
        gap
    }

    fn decimals_on(&mut self, paths: &Paths, token: TermId) -> Option<i32> {
        let terms = &mut self.constraints.terms;
        let read = terms.add(Term::Decimals(token));
        let (read, token) = (paths.simplify(terms, read), paths.simplify(terms, token));
        terms.as_small_integer(read).or_else(|| self.identity.known_decimals(terms, token))
    }

    /// Code that tests a token or its decimals rescales each case in its own way, and leaves out the
    /// rescaling where the decimals already fit.
    fn is_rescaled_by_case(&mut self, gap: &Gap, paths: &Paths, system: &mut System, cycle: &Cycle) -> bool {
        let usual: f64 =
            gap.decimals.iter().map(|&(term, multiple)| multiple * f64::from(self.choices(term)[0])).sum();
        let is_small = (gap.least + usual).abs().min((gap.greatest + usual).abs()) <= LARGEST_RESCALING;
        // A fixed-point factor that was dropped or doubled is larger than any rescaling.
        let is_slip = !is_small && gap.literals.0 <= 0.0 && gap.literals.1 >= 0.0;
        // Which of two amounts is larger has no bearing on their tokens' decimals.
        let is_by_size = |&test: &TermId| {
            self.tests_for_zero(test)
                || !gap.decimals.is_empty()
                    && matches!(self.constraints.terms[test], Term::Binary(BinaryOp::Lt, ..))
                    && !self.constraints.digit_tests.contains(&test)
        };
        let parts = !paths.contested.iter().all(is_by_size)
            || (gap.decimals.is_empty() && self.joins_unlike_arms(system, cycle));
        let Constraints { guards, terms, .. } = &*self.constraints;
        let mut stated = cycle.stated(self.constraints);
        let leaves_out = stated
            .any(|constraint| constraint.is_join && guards[constraint.guard].influence == Influence::Digits);
        let found_equal = |&(test, holds): &(TermId, bool)| {
            self.constraints.digit_tests.contains(&test)
                && matches!(
                    (terms[test], holds),
                    (Term::Binary(BinaryOp::Eq, ..), true)
                        | (Term::Binary(BinaryOp::Lt, Terms::ZERO, _), false)
                )
        };
        let leaves_out = leaves_out || (!gap.decimals.is_empty() && paths.tests.iter().any(found_equal));
        (parts && !is_slip) || (is_small && leaves_out) || paths.part_on_input(terms)
    }

    /// Whether there is any of a number, which tells no case of decimals from another.
    fn tests_for_zero(&self, test: TermId) -> bool {
        matches!(self.constraints.terms[test], Term::Binary(BinaryOp::Lt | BinaryOp::Eq, Terms::ZERO, _))
            && !self.constraints.digit_tests.contains(&test)
    }

    /// The plausible decimals of a token or a feed, the usual ones first.
    fn choices(&mut self, address: TermId) -> &'static [i32] {
        if self.identity.is_feed(&mut self.constraints.terms, address) {
            FEED_DECIMALS
        } else {
            TOKEN_DECIMALS
        }
    }

    /// Whether the cycle passes through one arm of a branch whose other arms have another scale.
    fn joins_unlike_arms(&self, system: &mut System, cycle: &Cycle) -> bool {
        let Constraints { list: constraints, sites, .. } = &*self.constraints;
        let indices = cycle.steps().iter().map(|step| step.constraint as usize);
        let is_case = |constraint: &Constraint| {
            let test = self.constraints.guards[constraint.guard].condition;
            sites[constraint.site].kind == SiteKind::Join && !self.tests_for_zero(test)
        };
        indices.filter(|&index| is_case(&constraints[index])).any(|index| {
            let is_arm = |other: &&Constraint| other.left == constraints[index].left;
            let siblings = constraints[index + 1..]
                .iter()
                .take_while(is_arm)
                .chain(constraints[..index].iter().rev().take_while(is_arm));
            let own = system.resolve(&constraints[index].right);
            siblings.into_iter().any(|other| !other.is_first_deposit && system.resolve(&other.right) != own)
        })
    }

    /// Relying on some decimals is a fault, not an assumption, in code that reads them.
    fn should_know_decimals(&mut self, gap: &Gap, cycle: &Cycle) -> bool {
        let rescales = self.rescales_on(cycle);
        let constraints = &mut *self.constraints;
        let files: Vec<_> =
            cycle.stated(constraints).map(|constraint| constraints.sites[constraint.site].file).collect();
        // Decimals of opposite sign may be one token's and cancel, so each of the excess must matter.
        let excess: f64 = gap.decimals.iter().map(|decimals| decimals.1).sum();
        let mut relied_on = gap.decimals.iter().filter(|decimals| decimals.1 * excess > 0.0).peekable();
        relied_on.peek().is_some()
            && relied_on.all(|&(term, _)| {
                let terms = &mut constraints.terms;
                (rescales && (is_chosen(terms, term) || self.identity.has_varying_decimals(terms, term)))
                    || self.identity.readers(terms, term).iter().any(|file| files.contains(file))
            })
    }

    /// Whether the code on a cycle multiplies or divides by a power of some decimals.
    fn rescales_on(&self, cycle: &Cycle) -> bool {
        cycle.stated(self.constraints).any(|constraint| self.constraints.rescales(constraint))
    }
}

/// Whether the caller picks the token, or a loop goes over several.
fn is_chosen(terms: &Terms, token: TermId) -> bool {
    match terms[token] {
        Term::Input { .. } => true,
        Term::Field(owner, _) => matches!(terms[owner], Term::Input { .. }),
        _ => terms.iteration(token).is_some(),
    }
}
