//! Tells a point in time from a length of time.
//!
//! Both are in seconds. The points of a sum, counted with their signs, come to one in a point and to none
//! in a length, so two times that are compared or stored must have the same count.

use sctype_findings::Evidence;
use sctype_units::{Exponent, Form, Solver};

use super::{Sign, Signs, Triage};
use crate::{
    constraints::*,
    solve::{Solution, View},
};

impl Triage<'_, '_> {
    /// Adds a lint for each place where they differ. Stores are believed first, then tests, then names.
    pub(super) fn lint_times(&mut self, solution: &mut Solution) -> Vec<(usize, Signs, Evidence)> {
        let constraints = &mut *self.context.constraints;
        let (seconds, dimensions) = (Form::of(Symbols::SECONDS), solution.system(View::Dimension));
        let mut times =
            Vec::from_iter(constraints.times.iter().filter(|it| dimensions.resolve(&it.form) == seconds));
        times.sort_by_key(|it| match constraints.sites[it.site].kind {
            SiteKind::Store => 0,
            SiteKind::Operator(sctype_syntax::ast::BinaryOp::Mul) => 2,
            _ if it.is_guard => 3,
            _ => 1,
        });
        let mut found = Vec::new();
        for with_names in [false, true] {
            let mut solver = Solver::default();
            for &(variable, is_instant) in constraints.named_times.iter().filter(|_| with_names) {
                let expected = if is_instant { seconds.clone() } else { Form::default() };
                solver.assert(u32::MAX, &(&Form::of(variable) - &expected));
            }
            for (index, Times { site, instants: [left, right], is_guard, .. }) in
                (0..).zip(times.iter().copied())
            {
                let difference = left - right;
                // `x = now - x` keeps the time on the other side.
                if difference.terms().iter().any(|it| it.1.abs() > Exponent::ONE) {
                    continue;
                }
                let Some(residual) =
                    solver.assert(index, &difference).filter(|it| !it.form.is_zero() && !is_guard)
                else {
                    continue;
                };
                let (side, steps) =
                    (usize::from(residual.form.degree().is_negative()), solver.explain(&residual).len());
                found.push((
                    Lint { site: *site, kind: LintKind::InstantAsDuration { side } },
                    with_names,
                    steps,
                ));
            }
        }
        let mut sites = rustc_hash::FxHashSet::default();
        found.retain(|it| sites.insert(it.0.site));
        let count = rustc_hash::FxHashSet::from_iter(
            found.iter().map(|it| constraints.sites[it.0.site].function.map(|id| self.program[id].ast.name)),
        )
        .len();
        let weighed = found.into_iter().map(|(lint, with_names, steps)| {
            let mut signs = Signs::of(Sign::InstantAsDuration);
            signs.add(Sign::NamedDimension, with_names);
            signs.add(
                Sign::Line,
                constraints.sites[lint.site].kind == SiteKind::Operator(sctype_syntax::ast::BinaryOp::Mul),
            );
            signs.add_count(Sign::Doubts, steps);
            signs.add_count(Sign::Spread, count);
            constraints.lints.push(lint);
            (constraints.lints.len() - 1, signs, if with_names { Evidence::Name } else { Evidence::Code })
        });
        weighed.collect()
    }
}
