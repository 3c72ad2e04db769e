//! The constraints that together determine one more. If they contradict it, they are an unsat core.

use sctype_units::{Exponent, Form, Residual, Symbol};

use super::System;
use crate::constraints::*;

#[derive(Clone, Copy)]
pub struct Step {
    pub constraint: u32,
    /// The site that answers for it. A template has none, and its constraint only supports it.
    pub group: Option<SiteId>,
    /// These multiples of the rows add up to the residual.
    pub multiple: Exponent,
}

/// The dependent constraint comes last.
#[derive(Clone)]
pub struct Core(Vec<Step>);

impl Core {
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

    pub fn dependent(&self) -> Step {
        self.0[self.0.len() - 1]
    }

    /// The constraints that the program states, without the templates.
    pub fn stated<'c>(&self, constraints: &'c Constraints) -> impl Iterator<Item = &'c Constraint> + Clone {
        self.0.iter().filter(|step| step.group.is_some()).map(|step| constraints.get(step.constraint))
    }

    pub fn kinds(&self, constraints: &Constraints) -> impl Iterator<Item = SiteKind> {
        self.stated(constraints).map(|constraint| constraints.sites[constraint.site].kind)
    }

    pub fn has_expectation(&self, constraints: &Constraints) -> bool {
        self.stated(constraints).any(|constraint| constraint.expectation().is_some())
    }

    /// The sites where an edit would change its residual.
    pub fn net_sites(&self) -> impl Iterator<Item = SiteId> + use<> {
        self.net_groups().into_iter().map(|(site, _)| site)
    }

    /// Its sites with their multiples, but for those whose instances cancel: a helper that is used twice in
    /// the same way says nothing about itself.
    pub fn net_groups(&self) -> Vec<(SiteId, Exponent)> {
        let weighted = self.0.iter().filter_map(|step| Some((Symbol::atom(step.group?.0), step.multiple)));
        let net: Form = weighted.collect();
        net.terms().iter().map(|&(site, multiple)| (SiteId(site.index() as u32), multiple)).collect()
    }
}
