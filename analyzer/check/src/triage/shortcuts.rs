//! Branches that take an amount one for one, where the other branch converts it at a rate.

use super::{Triage, blame::Cause};
use crate::{constraints::*, solve::View};

impl Triage<'_, '_> {
    /// Whether a conflict lies in such a branch. Its test is then the authors' reason to take two tokens
    /// for equals. It is no reason for a wrong dimension, or for a fixed scale.
    pub(super) fn is_shortcut(&self, cause: &Cause) -> bool {
        let constraints = self.constraints();
        let steps = cause.clash.core.stated(constraints).filter(|it| it.basis == Basis::Code);
        let passes = |constraint: &Constraint, test: TermId, holds: bool| {
            constraints.guards.tests(constraint.guard).any(|it| (it.condition, it.holds) == (test, holds))
        };
        let is_at_par = |step: &Constraint| {
            let mut tests = constraints.guards.tests(step.guard).filter(|test| test.is_branch);
            tests.any(|&Guard { condition, holds, .. }| {
                let mut others = constraints.of_entry(step.entry).iter();
                !steps.clone().any(|it| it.multiplies() && passes(it, condition, holds))
                    && others.any(|it| self.converts(it, step) && passes(it, condition, !holds))
            })
        };
        matches!(cause.view, View::Token | View::Decimals) && steps.clone().any(is_at_par)
    }

    /// Whether a constraint converts the amount that a step hands on: by a product, or by a call in place
    /// of the step's result.
    fn converts(&self, constraint: &Constraint, step: &Constraint) -> bool {
        use SiteKind::*;
        let sites = &self.constraints().sites;
        let Some(amount) = step.right.symbols().find(|it| it.is_variable()) else { return false };
        let is_call = matches!(sites[constraint.site].kind, Argument { .. } | Modelled { .. })
            && matches!(sites[step.site].kind, Fulfilment | Definition(_) | Join);
        constraint.basis == Basis::Code
            && !constraint.right.coefficient(amount).is_zero()
            && (is_call || constraint.multiplies())
    }
}
