//! The constraints that together determine, or contradict, one more.

use sctype_units::{Exponent, Form, Residual, Symbol};

use super::system::System;
use crate::constraints::*;

#[derive(Clone, Copy)]
pub struct Step {
    pub constraint: u32,
    /// The site that answers for it. A template has none, and its constraint only supports it.
    pub group: Option<SiteId>,
    multiple: Exponent,
}

/// The constraint that closes it comes last.
pub struct Cycle(Vec<Step>);

impl Cycle {
    pub fn new(system: &System, row: u32, residual: &Residual) -> Self {
        let rows = system.solver.explain(residual).into_iter().chain([(row, Exponent::ONE)]);
        let steps = rows.map(|(row, multiple)| {
            let row = &system.rows[row as usize];
            Step { constraint: row.constraint, group: row.group, multiple }
        });
        Self(steps.collect())
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn closer(&self) -> Step {
        self.0[self.0.len() - 1]
    }

    /// The constraints that the program states, without the templates.
    pub fn stated<'e>(&self, constraints: &'e Constraints) -> impl Iterator<Item = &'e Constraint> + Clone {
        self.0.iter().filter(|step| step.group.is_some()).map(|step| constraints.get(step.constraint))
    }

    pub fn kinds(&self, constraints: &Constraints) -> impl Iterator<Item = SiteKind> {
        self.stated(constraints).map(|constraint| constraints.sites[constraint.site].kind)
    }

    /// Whether it multiplies by a rate in one place and divides by it in another, to the same end.
    /// It then takes the rate twice to close it.
    pub fn inverts_a_rate(&self, constraints: &Constraints) -> bool {
        let is_rate = |step: &&Step| constraints.get(step.constraint).basis == Basis::Conversion;
        let mut rates = self.0.iter().filter(is_rate);
        let (Some(rate), None) = (rates.next(), rates.next()) else { return false };
        self.0.iter().any(|step| step.multiple.abs() == rate.multiple.abs() * Exponent::HALF)
    }

    pub fn groups(&self) -> impl Iterator<Item = SiteId> {
        self.0.iter().filter_map(|step| step.group)
    }

    /// Its sites, but for those whose instances cancel: a helper that is used twice in the same way
    /// says nothing about itself.
    pub fn net_groups(&self) -> Vec<SiteId> {
        let weighted = self.0.iter().filter_map(|step| Some((Symbol::atom(step.group?.0), step.multiple)));
        weighted.collect::<Form>().symbols().map(|symbol| SiteId(symbol.index() as u32)).collect()
    }
}
