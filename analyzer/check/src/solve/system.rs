//! One view of the constraints, as a linear system.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sctype_units::{Form, Residual, Solver};

use super::{Context, Groups, Row, Stage, View, order::Derivations, rows, templates, view::Projection};
use crate::constraints::*;

pub struct System {
    pub view: View,
    /// In the order in which they are believed.
    pub rows: Vec<Row>,
    pub solver: Solver,
    projection: Projection,
    /// Where the expectations start.
    code_end: usize,
}

/// A row that the earlier ones determine. Its residual is zero if it agrees with them.
pub struct Dependent {
    pub row: u32,
    pub residual: Residual,
}

impl System {
    /// With no rows. It leaves every type unknown.
    pub fn new(view: View, context: &mut Context) -> Self {
        Self::with(view, Projection::new(view, context))
    }

    /// Another view of the same unknowns.
    pub fn sibling(&self, view: View) -> Self {
        Self::with(view, self.projection.clone())
    }

    fn with(view: View, projection: Projection) -> Self {
        Self { view, rows: Vec::new(), solver: Solver::default(), projection, code_end: 0 }
    }

    pub fn fill(&mut self, context: &mut Context, groups: &Groups, mut dimensions: Option<&mut System>) {
        let constraints = &*context.constraints;
        for (constraint, index) in constraints.list.iter().zip(0..) {
            let Some(basis) = rows::basis_in(self.view, constraints, constraint, dimensions.as_deref_mut())
            else {
                continue;
            };
            let [left, right] = [&constraint.left, &constraint.right];
            let form = if groups.is_reversed(index) {
                self.difference(right, left)
            } else {
                self.difference(left, right)
            };
            let influence = match constraints.guards[constraint.guard].influence {
                // An arm that rescales is right for any decimals; one that does not is a special case.
                Influence::Digits if !constraint.is_join => Influence::Exclusion,
                influence => influence,
            };
            self.rows.push(Row {
                constraint: index,
                form,
                group: Some(groups.site(index)),
                basis,
                influence,
            });
        }
        if matches!(self.view, View::Token | View::Decimals) {
            templates::add(self, context);
        }
        self.sort(context.constraints);
    }

    /// Rows of one tier are ordered by their derivations. Nouns are all that their view knows, so they lead.
    fn sort(&mut self, constraints: &Constraints) {
        let tier = |row: &Row| match row.basis {
            Basis::Expected(Expectation::NamedUnit) => (Basis::Code, Influence::None),
            Basis::Standard | Basis::Code => (Basis::Code, row.influence),
            basis => (basis, Influence::None),
        };
        let cost = |row: &Row| match constraints.sites[constraints.get(row.constraint).site].kind {
            _ if row.basis < Basis::Standard => 0,
            SiteKind::Operator(_) | SiteKind::Store | SiteKind::Name(..) => 3,
            // A core that takes both arms of a branch may be dismissed for it.
            SiteKind::Join => 2,
            _ => 1,
        };
        let mut sorted = Vec::from_iter(0..self.rows.len() as u32);
        sorted.sort_by_key(|&row| tier(&self.rows[row as usize]));
        let at = |basis| sorted.partition_point(|&row| tier(&self.rows[row as usize]).0 < basis);
        let (first, end) = (at(Basis::Code), at(Basis::Commented));
        self.code_end = at(Basis::Expected(Expectation::Complement));

        let mut derivations = Derivations::new(constraints.symbols.variables().len());
        let mut order = sorted[..first].to_vec();
        let influence = |&row: &u32| tier(&self.rows[row as usize]).1;
        for tier in sorted[..end].chunk_by(|a, b| influence(a) == influence(b)) {
            let rows = Vec::from_iter(
                tier.iter().map(|&row| &self.rows[row as usize]).map(|row| (&row.form, cost(row))),
            );
            let derived = derivations.order(&rows).into_iter().map(|at| tier[at as usize]);
            order.extend(derived.filter(|&row| self.rows[row as usize].basis >= Basis::Standard));
        }
        order.extend(&sorted[end..]);
        let mut rows = Vec::from_iter(std::mem::take(&mut self.rows).into_iter().map(Some));
        self.rows = order.into_iter().filter_map(|row| rows[row as usize].take()).collect();
    }

    fn rows_of(&self, stage: Stage) -> Range<u32> {
        match stage {
            Stage::Code => 0..self.code_end as u32,
            Stage::Expectations => self.code_end as u32..self.rows.len() as u32,
        }
    }

    /// The code is solved afresh, and expectations on top of it. The rows of `late` groups come last, so
    /// that they alone conflict, with the types that the rest agree on.
    pub fn solve(&mut self, stage: Stage, late: &FxHashSet<SiteId>) -> Vec<Dependent> {
        if stage == Stage::Code {
            self.solver.clear();
        }
        let is_late = |row: &Row| !late.is_empty() && row.group.is_some_and(|group| late.contains(&group));
        let (last, first): (Vec<_>, Vec<_>) =
            self.rows_of(stage).partition(|&row| is_late(&self.rows[row as usize]));
        let dependents = first.into_iter().chain(last).filter_map(|index| {
            let row = &self.rows[index as usize];
            let residual = match row.basis {
                Basis::Expected(expectation) if expectation.is_probe() => {
                    Some(self.solver.reduce(&row.form)).filter(|solved| !solved.form.has_variables())
                }
                _ => self.solver.assert(index, &row.form),
            };
            let is_silent = matches!(row.basis, Basis::Suggested | Basis::Default);
            Some(Dependent { row: index, residual: residual.filter(|_| !is_silent)? })
        });
        dependents.collect()
    }

    pub fn project(&self, form: &Form) -> Form {
        form.rename(|symbol| self.projection.of(symbol))
    }

    fn difference(&self, left: &Form, right: &Form) -> Form {
        let negated = right.terms().iter().map(|&(symbol, power)| (symbol, -power));
        let terms = left.terms().iter().copied().chain(negated);
        terms.filter_map(|(symbol, power)| Some((self.projection.of(symbol)?, power))).collect()
    }

    /// A form of the constraints, in this view's atoms and free variables.
    pub fn resolve(&mut self, form: &Form) -> Form {
        self.explained(form).form
    }

    pub fn explained(&mut self, form: &Form) -> Residual {
        let projected = self.project(form);
        self.solver.reduce(&projected)
    }
}
