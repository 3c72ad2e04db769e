//! Judges what is left over when units conflict.

use rustc_hash::FxHashSet;
use sctype_syntax::ast::{BinaryOp, Span};
use sctype_units::{Exponent, Form};

use super::{Assumption, Cycle, Judge, Solution, Verdict, View, blame::Fault, paths::Paths, system::System};
use crate::evidence::*;

impl Judge<'_, '_> {
    pub(super) fn judge_dimension(&mut self, system: &System, leftover: &Form, cycle: &Cycle) -> Verdict {
        let literals = || self.literals(leftover);
        let is_explained = leftover.symbols().all(|symbol| match symbol {
            Symbols::AMOUNT => literals().any(|bounds| bounds.may_be_amount),
            Symbols::SECONDS | Symbols::BLOCKS => literals().any(|bounds| bounds.may_be_time),
            _ => symbol != Symbols::DIGITS,
        });
        let paths = self.paths(system, cycle);
        let kinds = || cycle.iter().map(|step| self.evidence.sites[self.evidence.equations[system.rows[step.0 as usize].equation as usize].site].kind);
        let clocks = [Symbols::SECONDS, Symbols::BLOCKS].map(|clock| !leftover.coefficient(clock).is_zero());
        let is_only_time = leftover.coefficient(Symbols::AMOUNT).is_zero() && leftover.coefficient(Symbols::DIGITS).is_zero();
        // `require(amount >= ratePerBlock)` leaves out "times one block".
        let omits_one_tick = is_only_time
            && clocks[0] != clocks[1]
            && kinds().all(|kind| kind != SiteKind::ShiftCount)
            && kinds().any(|kind| matches!(kind, SiteKind::Operator(op) if !matches!(op, BinaryOp::Add | BinaryOp::Sub)));
        let mixes_keys = kinds().any(|kind| kind == SiteKind::Key) && clocks != [true, true];
        let chooses_clock = is_only_time && !paths.contested.is_empty();
        if is_explained || omits_one_tick || mixes_keys || chooses_clock || paths.part_on_input(&self.evidence.terms) || paths.read_a_tag(&self.evidence.terms) { Verdict::Harmless } else { Verdict::Fault }
    }

    pub(super) fn literals(&self, form: &Form) -> impl Iterator<Item = Bounds> {
        form.symbols().filter_map(|symbol| match self.evidence.symbols.as_atom(symbol)? {
            Atom::Literal(bounds) => Some(bounds),
            _ => None,
        })
    }

    pub(super) fn judge_tokens(&mut self, system: &System, leftover: &Form, cycle: &Cycle) -> Verdict {
        let Some((leftover, paths)) = self.on_paths(system, leftover, cycle) else { return Verdict::Harmless };
        match leftover.terms() {
            [_] if self.evidence.symbols.has_rate(&leftover) => Verdict::Fault,
            _ if self.evidence.symbols.has_rate(&leftover) || self.literals(&leftover).next().is_some() => Verdict::Harmless,
            [_, _] if self.separates(&leftover, &paths) && !self.is_tangled(system, cycle) => Verdict::Fault,
            _ => match self.pair(&leftover) {
                Some((a, b)) if !self.evidence.terms.is_local(a) && !self.evidence.terms.is_local(b) => Verdict::Assumed(Assumption::Alias(a, b)),
                _ => Verdict::Harmless,
            },
        }
    }

    /// A value that passes through many branches may well be in another token on each.
    fn is_tangled(&self, system: &System, cycle: &Cycle) -> bool {
        const MAX_SELECTIONS: usize = 3;
        let kinds = || cycle.iter().map(|step| self.evidence.sites[self.evidence.equations[system.rows[step.0 as usize].equation as usize].site].kind);
        // So may one that is passed from hop to hop around a loop.
        kinds().filter(|&kind| kind == SiteKind::Join).count() > MAX_SELECTIONS || kinds().any(|kind| kind == SiteKind::Carry(true))
    }

    /// The leftover as it is on the paths that lead to it, if one run can take them all.
    pub(super) fn on_paths(&mut self, system: &System, leftover: &Form, cycle: &Cycle) -> Option<(Form, Paths)> {
        let paths = self.paths(system, cycle);
        let leftover = self.evidence.map_addresses(leftover, |terms, term| {
            let term = self.identity.canonical(terms, term);
            paths.simplify(terms, term)
        });
        (paths.contested.is_empty() && !leftover.is_zero()).then_some((leftover, paths))
    }

    /// Whether no way of taking addresses for the same token makes a balanced leftover vanish.
    pub(super) fn separates(&mut self, leftover: &Form, paths: &Paths) -> bool {
        let total = leftover.terms().iter().fold(Exponent::ZERO, |sum, term| sum + term.1);
        let atoms: Vec<_> = leftover.terms().iter().filter_map(|&(symbol, exponent)| Some((self.evidence.symbols.as_atom(symbol)?, exponent.is_negative()))).collect();
        total.is_zero()
            && atoms.iter().any(|&(atom, side)| atoms.iter().filter(|other| other.1 != side).all(|other| self.differ(atom, other.0, paths)))
    }

    fn differ(&mut self, a: Atom, b: Atom, paths: &Paths) -> bool {
        match (a, b) {
            (Atom::Token(a), Atom::Token(b)) | (Atom::Decimals(a), Atom::Decimals(b)) => {
                // Ether and its wrapper are told apart by address, but not by value.
                let is_native = a == Terms::NATIVE || b == Terms::NATIVE;
                self.identity.are_distinct(self.program, &mut self.evidence.terms, a, b) || (!is_native && self.found_unequal(paths, a, b))
            }
            (Atom::Shares(ledger), Atom::Token(token)) | (Atom::Token(token), Atom::Shares(ledger)) => {
                {
 let terms = &self.evidence.terms;
 terms.any(ledger, &mut |part| part == token || matches!(terms[token], Term::Field(owner, _) if owner == part && !matches!(terms[part], Term::Instance(_))))
 }
            }
            _ => false,
        }
    }

    /// The two tokens of a leftover that only says `a = b`.
    pub(super) fn pair(&self, leftover: &Form) -> Option<(TermId, TermId)> {
        let &[(a, first), (b, second)] = leftover.terms() else { return None };
        match (self.evidence.symbols.as_atom(a)?, self.evidence.symbols.as_atom(b)?) {
            (Atom::Token(a), Atom::Token(b)) if first == -second && first.abs() == Exponent::ONE => Some((a, b)),
            _ => None,
        }
    }

    /// Among equally likely culprits, one that has `shares` on both sides is the least likely.
    pub(super) fn share_name_bonus(&self, site: SiteId) -> i64 {
        let site = &self.evidence.sites[site];
        let text = &self.program.sources.file(site.file).text;
        let names_shares = |span: Span| crate::explain::excerpt(text, span).to_lowercase().contains("share");
        match (site.kind, site.operands.map(|span| span.is_some_and(names_shares))) {
            (SiteKind::Operator(_), [true, true]) => -1,
            _ => 0,
        }
    }

    /// Finds sums over a loop whose terms are in a different token each time round.
    pub(super) fn escapes(&mut self, tokens: &mut System, decimals: &mut System, blamed: &FxHashSet<SiteId>, solution: &mut Solution) -> Vec<Fault> {
        let (mut faults, mut seen) = (Vec::new(), blamed.clone());
        for position in 0..self.evidence.accumulators.len() {
            let Accumulator { equation: index, index: iteration } = self.evidence.accumulators[position];
            let Equation { right, site, guard, .. } = self.evidence.equations[index].clone();
            let Some(row) = tokens.rows.iter().position(|row| row.equation as usize == index && row.group.is_some()).filter(|_| !seen.contains(&site)) else { continue };
            let unit = tokens.explained(&right);
            if unit.form.has_variables() || self.evidence.guards[guard].influence == Influence::Digits {
                continue;
            }
            let mut cycle = tokens.solver.explain(&unit);
            cycle.push((row as u32, Exponent::ONE));
            let Some((unit, _)) = self.on_paths(tokens, &unit.form, &cycle) else { continue };
            let Some((token, exponent)) = self.varying(&unit, iteration) else { continue };
            seen.insert(site);
            let is_normalised = self.varying(&decimals.resolve(&right), iteration).is_none();
            // Anything but a bare amount or price has passed through inferences that may be at fault,
            // and every path of swaps may end in the same token.
            let is_plain = unit.terms().len() == if exponent.is_negative() { 2 } else { 1 }
                && !self.evidence.terms.any(token, &mut |part| matches!(self.evidence.terms[part], Term::Field(_, name) if name == "length"));
            let kinds = || cycle.iter().map(|step| self.evidence.sites[self.evidence.equations[tokens.rows[step.0 as usize].equation as usize].site].kind);
            let is_balance = kinds().any(|kind| kind == SiteKind::Result { function: "balanceOf".into() })
                && cycle.len() <= 3
                && matches!(self.evidence.terms[token], Term::Element(..));
            if exponent == Exponent::ONE && (is_normalised || !is_balance || !self.identity.is_token(&mut self.evidence.terms, token)) {
                solution.assumptions.push((site, Assumption::Basket(token)));
            } else if is_plain {
                let witnesses = cycle.iter().map(|step| tokens.rows[step.0 as usize].equation).collect();
                let sides = [Form::default(), unit.clone()];
                faults.push(Fault { view: View::Token, equation: index as u32, leftover: unit, sides, witnesses, escapes_loop: true, on_paths: Form::default(), sites: Vec::new() });
            }
        }
        faults
    }

    /// A token that changes with a loop's iteration, and the net power of all such tokens.
    fn varying(&self, form: &Form, iteration: TermId) -> Option<(TermId, Exponent)> {
        let mut varying = form.terms().iter().filter_map(|&(symbol, exponent)| match self.evidence.symbols.as_atom(symbol)? {
            Atom::Token(term) | Atom::Decimals(term) if self.evidence.terms.iteration(term) == Some(iteration) => Some((term, exponent)),
            _ => None,
        });
        let first = varying.next()?;
        Some(varying.fold(first, |sum, other| (sum.0, sum.1 + other.1))).filter(|net| !net.1.is_zero())
    }
}
