//! Finds sums over a loop whose terms are in a different token each time round.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_units::{Exponent, Form};

use super::{Assumption, Judge, Solution, View, cycle::Cycle, fault::Fault, system::System};
use crate::constraints::*;

impl Judge<'_, '_> {
    pub(super) fn escapes(
        &mut self,
        tokens: &mut System,
        decimals: &mut System,
        solution: &mut Solution,
    ) -> Vec<Fault> {
        let stated = tokens
            .rows
            .iter()
            .zip(0..)
            .filter(|(row, _)| row.group.is_some() && self.constraints.accumulates(row.constraint));
        let rows: FxHashMap<_, u32> = stated.map(|(row, index)| (row.constraint, index)).collect();
        let (mut faults, mut seen) = (Vec::new(), FxHashSet::default());
        for position in 0..self.constraints.accumulators.len() {
            let Accumulator { constraint, index: iteration } = self.constraints.accumulators[position];
            let Constraint { right: addend, site, .. } = self.constraints.list[constraint].clone();
            let unit = tokens.explained(&addend);
            let Some(&row) = rows.get(&(constraint as u32)).filter(|_| !unit.form.has_variables()) else {
                continue;
            };
            let cycle = Cycle::new(tokens, row, &unit);
            let Some((unit, _)) = self.on_paths(&unit.form, &cycle) else { continue };
            let Some((token, power)) = self.varying(&unit, iteration).filter(|_| seen.insert(site)) else {
                continue;
            };
            let is_normalised =
                !decimals.rows.is_empty() && self.varying(&decimals.resolve(&addend), iteration).is_none();
            let is_fault = match unit.terms().len() {
                1 if power == Exponent::ONE => !is_normalised && self.is_listed_balance(token, &cycle),
                // A bare price of each token. Anything longer rests on inferences that may be at fault.
                2 => power.is_negative(),
                _ => false,
            };
            if is_fault {
                let sides = [Form::default(), unit.clone()];
                faults.push(Fault { escapes_loop: true, ..Fault::new(View::Token, cycle, unit, sides) });
            } else if power == Exponent::ONE {
                solution.assumptions.push((site, Assumption::Basket(token)));
            }
        }
        faults
    }

    /// `tokens[i].balanceOf(..)`. Tokens that are reached in any other way, such as those of a list of
    /// strategies, are usually all the same.
    fn is_listed_balance(&mut self, token: TermId, cycle: &Cycle) -> bool {
        const MAX_STEPS: usize = 3;
        matches!(self.constraints.terms[token], Term::Element(..))
            && cycle.steps().len() <= MAX_STEPS
            && cycle
                .kinds(self.constraints)
                .any(|kind| kind == SiteKind::Result { function: "balanceOf".into() })
            && self.identity.is_token(&mut self.constraints.terms, token)
    }

    /// A token that changes with a loop's iteration, and the net power of all such tokens.
    fn varying(&self, form: &Form, iteration: TermId) -> Option<(TermId, Exponent)> {
        let mut varying = form.terms().iter().filter_map(|&(symbol, exponent)| {
            let address = self.constraints.symbols.as_atom(symbol)?.address()?;
            (self.constraints.terms.iteration(address) == Some(iteration)).then_some((address, exponent))
        });
        let first = varying.next()?;
        Some(varying.fold(first, |sum, other| (sum.0, sum.1 + other.1))).filter(|net| !net.1.is_zero())
    }
}
