//! Judges what is left over when units conflict.

use rustc_hash::FxHashSet;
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
        if is_explained || self.paths(system, cycle).part_on_input(&self.evidence.terms) { Verdict::Harmless } else { Verdict::Fault }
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
            [(Symbols::RATE, _)] => Verdict::Fault,
            _ if !leftover.coefficient(Symbols::RATE).is_zero() || self.literals(&leftover).next().is_some() => Verdict::Harmless,
            _ if self.separates(&leftover, &paths) => Verdict::Fault,
            _ => match self.pair(&leftover) {
                Some((a, b)) if !self.evidence.terms.is_local(a) && !self.evidence.terms.is_local(b) => Verdict::Assumed(Assumption::Alias(a, b)),
                _ => Verdict::Harmless,
            },
        }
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
                self.identity.are_distinct(&mut self.evidence.terms, a, b) || (!is_native && self.found_unequal(paths, a, b))
            }
            (Atom::Shares(ledger), Atom::Token(token)) | (Atom::Token(token), Atom::Shares(ledger)) => {
                self.evidence.terms.any(ledger, &mut |part| part == token)
            }
            _ => false,
        }
    }

    /// The two tokens of a leftover that only says `a = b`.
    fn pair(&self, leftover: &Form) -> Option<(TermId, TermId)> {
        let &[(a, first), (b, second)] = leftover.terms() else { return None };
        match (self.evidence.symbols.as_atom(a)?, self.evidence.symbols.as_atom(b)?) {
            (Atom::Token(a), Atom::Token(b)) if first == -second && first.abs() == Exponent::ONE => Some((a, b)),
            _ => None,
        }
    }

    /// Taking in `x` of one token and handing out or minting `x` of another is a design, unless the
    /// project knows the two to differ in value.
    pub(super) fn deliberate_peg(&mut self, system: &mut System, leftover: &Form, cycle: &Cycle) -> Option<Assumption> {
        let (leftover, _) = self.on_paths(system, leftover, cycle).filter(|_| system.view == View::Token)?;
        let (a, b) = self.pair(&leftover)?;
        if self.identity.are_declared_apart(a, b) || self.converts(system, &leftover) {
            return None;
        }
        let evidence = &*self.evidence;
        let equations: Vec<_> = cycle.iter().map(|step| &evidence.equations[system.rows[step.0 as usize].equation as usize]).collect();
        let moves: Vec<_> = (equations.iter())
            .filter_map(|equation| match evidence.sites[equation.site].kind {
                SiteKind::Modelled { function } => Some((equation.entry, function)),
                _ => None,
            })
            .collect();
        let issues = [a, b].iter().any(|&token| matches!(evidence.terms[token], Term::Instance(_)))
            || moves.iter().any(|step| step.1.contains("mint") || step.1.contains("burn"));
        let swaps = matches!(moves.as_slice(), [first, second] if first.0 == second.0);
        let mut symbols = equations.iter().flat_map(|equation| equation.right.symbols().chain(equation.left.symbols()));
        let normalises = symbols.any(|symbol| matches!(evidence.symbols.as_atom(symbol), Some(Atom::Decimals(_))));
        (issues || swaps || normalises).then_some(Assumption::Peg(a, b))
    }

    /// Whether some product or divisor in the project involves both tokens, as a conversion does.
    fn converts(&mut self, system: &mut System, pair: &Form) -> bool {
        self.evidence.factors.iter().any(|factor| {
            let unit = system.resolve(factor);
            pair.symbols().all(|symbol| !unit.coefficient(symbol).is_zero())
        })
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
            if exponent == Exponent::ONE && is_normalised {
                solution.assumptions.push((site, Assumption::Basket(token)));
            } else if exponent.is_negative() || self.identity.is_token(&mut self.evidence.terms, token) {
                let witnesses = cycle.iter().map(|step| tokens.rows[step.0 as usize].equation).collect();
                let sides = [Form::default(), unit.clone()];
                faults.push(Fault { view: View::Token, equation: index as u32, leftover: unit, sides, witnesses, escapes_loop: true });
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
