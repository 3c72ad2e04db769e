//! Which unchecked operations wait on which unknown numbers.

use rustc_hash::FxHashMap;
use sctype_syntax::{
    FileId,
    ast::{BinaryOp, Span},
};
use sctype_units::{Form, Symbol};

use super::{Sighting, Typer};
use crate::{
    constraints::SiteKind,
    solve::{Stage, View},
};

/// For each variable that a view leaves free, the operations whose operands depend on it.
pub struct Waiting(FxHashMap<(bool, Symbol), Vec<usize>>);

impl Typer<'_, '_> {
    /// What only a name suggests is still worth asking about, so from here on the solution has no expectations.
    pub(super) fn waiting(&mut self, unchecked: &[(FileId, Span)]) -> Waiting {
        for view in [View::Dimension, View::Scale] {
            self.solution.system(view).solve(Stage::Code, &Default::default());
        }
        let mut waiting = FxHashMap::<_, Vec<_>>::default();
        for index in 0..self.constraints.list.len() {
            let constraint = &self.constraints.list[index];
            let site = &self.constraints.sites[constraint.site];
            // Ids and flags are tested for equality, and amounts seldom only so.
            let is_equality = matches!(site.kind, SiteKind::Operator(BinaryOp::Eq | BinaryOp::Ne));
            if constraint.is_operation(&self.constraints.sites)
                && !is_equality
                && let Ok(operation) = unchecked.binary_search(&(site.file, site.span))
            {
                let unknowns = self.unknowns(&constraint.left.clone());
                unknowns.into_iter().for_each(|unknown| waiting.entry(unknown).or_default().push(operation));
            }
        }
        Waiting(waiting)
    }

    pub(super) fn blocked_by(&mut self, sightings: &[Sighting], waiting: &Waiting) -> Vec<usize> {
        let forms = sightings.iter().map(Sighting::seen).filter(|seen| seen.is_typed).map(|seen| &seen.form);
        let unknowns: Vec<_> = forms.flat_map(|form| self.unknowns(form)).collect();
        let operations = unknowns.iter().filter_map(|unknown| waiting.0.get(unknown)).flatten().copied();
        Vec::from_iter(std::collections::BTreeSet::from_iter(operations))
    }

    pub(super) fn unknowns(&mut self, form: &Form) -> Vec<(bool, Symbol)> {
        let free = |view: View| {
            let solved = self.solution.system(view).resolve(form);
            Vec::from_iter(
                solved.symbols().filter(|symbol| symbol.is_variable()).map(|symbol| (view.is_unit(), symbol)),
            )
        };
        [View::Dimension, View::Scale].map(free).concat()
    }
}
