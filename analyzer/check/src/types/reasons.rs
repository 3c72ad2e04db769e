//! The constraints behind a type, in the order that leads from the value to the evidence.

use rustc_hash::FxHashSet;
use sctype_findings::{Label, Place};
use sctype_syntax::ast::BinaryOp;
use sctype_units::Form;

use super::{Sighting, Typer};
use crate::{constraints::*, solve::View};

impl Typer<'_, '_> {
    pub(super) fn reasons(&mut self, sighting: &Sighting) -> Vec<Label> {
        let mut steps = self.derivation(sighting);
        let source = sighting.source;
        let mut told = FxHashSet::default();
        steps.retain(|&(constraint, is_template)| {
            told.insert((self.constraints.get(constraint).site, is_template))
        });

        let labels = steps
            .into_iter()
            .filter_map(|(constraint, is_template)| self.step(constraint, is_template, sighting));
        let mut labels: Vec<_> = labels.collect();
        // Copying a value, or adding to it, passes its type on without a constraint.
        let place = Place::Source(self.program[sighting.function].home.file, source.origin);
        if labels.is_empty() {
            labels.push(Label { place, message: "the type follows from this code alone".to_owned() });
        } else if let Some(local) = source.local.filter(|_| labels.iter().all(|label| label.place != place)) {
            labels.insert(
                0,
                Label { place, message: format!("`{local}` takes the type of what it is set to") },
            );
        }
        labels
    }

    /// The constraints behind a type, each with whether it only supports a template.
    pub(super) fn derivation(&mut self, sighting: &Sighting) -> Vec<(u32, bool)> {
        let (form, ty) = (&sighting.seen().form, &sighting.ty);
        let has_time =
            |unit: &Form| unit.symbols().any(|it| matches!(it, Symbols::SECONDS | Symbols::BLOCKS));
        let scale_view =
            if self.known(View::Decimals, form).is_some() { View::Decimals } else { View::Scale };
        let views = [
            ty.unit.as_ref().filter(|unit| has_time(unit) || unit.is_zero()).map(|_| View::Dimension),
            ty.unit.as_ref().filter(|unit| !has_time(unit) || unit.terms().len() > 1).map(|_| View::Token),
            ty.scale.as_ref().map(|_| scale_view),
        ];
        views.into_iter().flatten().flat_map(|view| self.steps(view, form)).collect()
    }

    /// Depth first, so that each step shares a value with an earlier one.
    fn steps(&mut self, view: View, form: &Form) -> Vec<(u32, bool)> {
        let system = self.solution.system(view);
        let residual = system.explained(form);
        let rows = system.solver.explain(&residual);
        let mut waiting: Vec<_> = rows.into_iter().map(|(row, _)| &system.rows[row as usize]).collect();
        let (mut open, mut steps) = (Vec::from_iter(system.project(form).symbols()), Vec::new());
        while let Some(symbol) = open.pop() {
            let mentions = |form: &Form| symbol.is_variable() && !form.coefficient(symbol).is_zero();
            if let Some(next) = waiting.iter().position(|row| mentions(&row.form)) {
                let row = waiting.remove(next);
                open.extend([symbol].into_iter().chain(row.form.symbols()));
                steps.push((row.constraint, row.group.is_none()));
            }
        }
        steps
    }

    fn step(&mut self, constraint: u32, is_template: bool, sighting: &Sighting) -> Option<Label> {
        let Constraint { right, site, .. } = self.constraints.get(constraint).clone();
        let site = self.constraints.sites[site];
        let ty = self.solve(&right).filter(|ty| ty.knowledge() > 0).map(|ty| {
            let ty = self.localize(&ty, sighting);
            format!(": {}", self.notation(&ty, None))
        });
        if let SiteKind::Annotation { id, .. } = site.kind
            && !is_template
        {
            let place = self.constraints.annotation_places[id.index as usize].clone();
            return Some(Label { place, message: format!("declared here{}", ty.unwrap_or_default()) });
        }
        let claim = match is_template {
            true => "each entry of this storage has its type by one rule, which is seen here".to_owned(),
            false => self.claim(constraint),
        };
        let message = claim + &ty.filter(|_| !is_template).unwrap_or_default();
        // What is inherited from an absent base has no place.
        (site.span.end > 0).then_some(Label { place: Place::Source(site.file, site.span), message })
    }

    /// What one constraint says.
    pub(super) fn claim(&self, index: u32) -> String {
        let constraint = self.constraints.get(index);
        let (site, basis) = (self.constraints.sites[constraint.site], constraint.basis);
        let [a, b] = site.operands.map(|span| self.explainer().text(site.file, span.unwrap_or(site.span)));
        match site.kind {
            _ if let Some(expected) = self.explainer().expectation(constraint) => expected,
            _ if basis == Basis::Declared => format!("`{b}` is declared"),
            _ if basis == Basis::Default => format!("for want of other evidence, `{b}` sets the type"),
            SiteKind::Operator(BinaryOp::Add) => format!("`{b}` is added to `{a}`"),
            SiteKind::Operator(BinaryOp::Sub) => format!("`{b}` is subtracted from `{a}`"),
            SiteKind::Operator(_) => format!("`{a}` is compared with `{b}`"),
            SiteKind::ShiftCount => format!("`{b}` counts bits"),
            SiteKind::Store => format!("`{b}` is stored"),
            SiteKind::Definition(Some(name)) => format!("`{name}` is set to `{b}`"),
            SiteKind::Definition(None) => format!("`{b}` is returned"),
            SiteKind::Join => format!("`{b}` meets the value of another branch"),
            SiteKind::Carry(_) => format!("`{b}` is carried round a loop"),
            SiteKind::Key => format!("`{b}` is a key of a mapping"),
            SiteKind::Argument { function, parameter } => {
                format!("`{b}` is passed to `{function}` as `{parameter}`")
            }
            SiteKind::Modelled { function } => {
                format!("`{b}` is passed to `{function}`, whose signature is known")
            }
            SiteKind::Result { function } => format!("the signature of `{function}` gives its result"),
            SiteKind::Fulfilment if basis == Basis::Code => format!("`{b}` must have a declared type"),
            SiteKind::Promise | SiteKind::Fulfilment => format!("a standard fixes `{b}`"),
            _ => format!("the use of `{b}` fixes its type"),
        }
    }
}
