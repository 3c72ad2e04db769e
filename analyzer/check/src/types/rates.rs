//! The project's units, and the numbers that convert between them.

use std::collections::{BTreeMap, BTreeSet};

use sctype_findings::Rate;
use sctype_units::{Exponent, Symbol};

use super::{Sighting, Typer};
use crate::constraints::*;

#[derive(Default)]
pub struct Units {
    names: BTreeSet<String>,
    rates: BTreeMap<[String; 2], Vec<usize>>,
}

impl Units {
    pub(super) fn add(&mut self, typer: &Typer, sighting: &Sighting, mention: usize) {
        let Some(unit) = &sighting.ty.unit else { return };
        self.names.extend(unit.symbols().map(|symbol| typer.project_wide_name(symbol)));
        if let [(to, Exponent::ONE), (from, below)] | [(from, below), (to, Exponent::ONE)] = *unit.terms()
            && below == -Exponent::ONE
        {
            self.rates
                .entry([from, to].map(|symbol| typer.project_wide_name(symbol)))
                .or_default()
                .push(mention);
        }
    }

    pub fn finish(self) -> (Vec<String>, Vec<Rate>) {
        let rates = self.rates.into_iter().map(|([from, to], mentions)| Rate { from, to, mentions });
        (Vec::from_iter(self.names), rates.collect())
    }
}

impl Typer<'_, '_> {
    /// Two contracts may each have an `asset`, and a parameter is another token at each call.
    fn project_wide_name(&self, symbol: Symbol) -> String {
        let (name, terms) = (self.unit_name(symbol), &self.constraints.terms);
        let Some(Atom::Token(token)) = self.constraints.symbols.as_atom(symbol) else { return name };
        let path = std::iter::successors(Some(token), |&term| match terms[term] {
            Term::Field(owner, _) | Term::Element(owner, _) => Some(owner),
            _ => None,
        });
        match path.last().filter(|&root| root != token).map(|root| terms[root]) {
            Some(Term::Instance(contract)) => format!("{}.{name}", self.program[contract].ast.name),
            _ if terms.is_local(token) => format!("any {name}"),
            _ => name,
        }
    }
}
