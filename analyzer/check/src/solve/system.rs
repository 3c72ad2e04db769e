//! One view of the constraints, as a linear system.

use std::{mem, ops::Range, sync::Arc};

use rustc_hash::FxHashSet;
use sctype_units::{Form, Residual, Solver};

use super::{
    Context, Row, Stage, View, equations::Equations, order::Derivations, templates, view::Projection,
};
use crate::constraints::*;

pub struct System {
    pub view: View,
    /// In the order in which they are believed.
    pub rows: Vec<Row>,
    pub solver: Solver,
    projection: Arc<Projection>,
    /// Those of [`Equations`], once it has started.
    occasions: Option<Arc<[u32]>>,
    /// Where the expectations start.
    code_end: usize,
    /// What the code gave when it was solved in advance.
    solved: Option<Vec<Dependent>>,
}

/// A row that the earlier ones determine. Its residual is zero if it agrees with them.
pub struct Dependent {
    pub row: u32,
    pub residual: Residual,
}

impl System {
    /// With no rows. It leaves every type unknown.
    pub fn new(view: View, context: &mut Context) -> Self {
        Self::with(view, Projection::new(view, context).into())
    }

    pub(super) fn with(view: View, projection: Arc<Projection>) -> Self {
        let (rows, solver, occasions, code_end, solved) = Default::default();
        Self { view, rows, solver, projection, occasions, code_end, solved }
    }

    /// Does all that needs no terms and no other view, unless that is done.
    pub(super) fn start(&mut self, equations: &Equations) {
        if self.occasions.replace(equations.occasions.clone()).is_some() {
            return;
        }
        self.rows = equations.rows(self.view, &self.projection);
        self.solver = Solver::with_capacity(self.rows.len());
        if self.view.has_templates() {
            templates::solve_plain_code(self);
        } else {
            self.sort();
            self.solved = Some(self.solve(Stage::Code, &FxHashSet::default()));
        }
    }

    /// Adds expectations to the sorted rows.
    pub(super) fn expect(&mut self, equations: &Equations, expected: impl Iterator<Item = (u32, Basis)>) {
        let mut expected = Vec::from_iter(expected);
        expected.sort_by_key(|it| it.1);
        let rows = expected.into_iter().map(|(index, basis)| equations.row(index, basis, &self.projection));
        self.rows.splice(self.code_end..self.code_end, rows);
    }

    /// Rows of one tier are ordered by their derivations. Nouns are all that their view knows, so they lead.
    pub(super) fn sort(&mut self) {
        let (mut given, mut commented, mut defaults) = (Vec::new(), Vec::new(), Vec::new());
        let mut code: [Vec<u32>; Influence::Digits as usize + 1] = Default::default();
        for (row, index) in self.rows.iter().zip(0..) {
            match row.basis {
                Basis::Declared | Basis::Defining | Basis::Suggested => given.push(index),
                Basis::Standard | Basis::Code => code[row.influence as usize].push(index),
                Basis::Expected(_) => code[Influence::None as usize].push(index),
                Basis::Commented => commented.push(index),
                Basis::Default => defaults.push(index),
            }
        }
        given.sort_by_key(|&row| self.rows[row as usize].basis);
        self.code_end = self.rows.len() - defaults.len();

        // What is given keeps its place, but takes part in the first derivations.
        code[0].splice(0..0, given.iter().copied());
        let (mut order, mut derivations) = (given, Derivations::new(self.projection.variable_count()));
        let mut placed = order.len();
        for tier in &code {
            let rows =
                tier.iter().map(|&row| &self.rows[row as usize]).map(|row| (&row.form, row.cost.into()));
            let derived = derivations.order(rows).into_iter().map(|at| at as usize);
            order.extend(derived.filter(|&at| at >= placed).map(|at| tier[at]));
            placed = 0;
        }
        order.extend(commented.into_iter().chain(defaults));
        let mut unsorted = mem::take(&mut self.rows);
        self.rows.reserve_exact(unsorted.capacity());
        self.rows.extend(order.into_iter().map(|row| {
            let row = &mut unsorted[row as usize];
            Row { form: mem::take(&mut row.form), ..*row }
        }));
    }

    /// The same rows, with the usual decimals of each named number believed before any formula that gives
    /// it others. A formula is then checked against its own operands, however little is known of them.
    pub fn with_ranges_first(&self) -> Self {
        let is_kept = |row: &&Row| match row.basis {
            Basis::Expected(expectation) => !expectation.is_range() || expectation.has_usual_digits(),
            basis => basis != Basis::Default,
        };
        let mut system = Self::with(self.view, self.projection.clone());
        system.rows = self.rows.iter().filter(is_kept).cloned().collect();
        system.solver = Solver::with_capacity(system.rows.len());
        system.occasions = self.occasions.clone();
        system.sort();
        system
    }

    fn rows_of(&self, stage: Stage) -> Range<u32> {
        match stage {
            Stage::Code => 0..self.code_end as u32,
            Stage::Expectations => self.code_end as u32..self.rows.len() as u32,
        }
    }

    /// The code is solved afresh, and expectations on top of it. The rows of `late` groups come last, so
    /// that they alone conflict, with the types that the rest agree on.
    /// A site that is determined in the same way many times for one caller is given once.
    pub fn solve(&mut self, stage: Stage, late: &FxHashSet<SiteId>) -> Vec<Dependent> {
        if let Some(solved) = self.solved.take().filter(|_| stage == Stage::Code && late.is_empty()) {
            return solved;
        }
        if stage == Stage::Code {
            self.solver.clear();
        }
        let is_late = |row: &Row| !late.is_empty() && row.group.is_some_and(|group| late.contains(&group));
        let (last, first): (Vec<_>, Vec<_>) =
            self.rows_of(stage).partition(|&row| is_late(&self.rows[row as usize]));
        let occasions = self.occasions.as_deref().unwrap_or_default();
        let (mut agreed, mut differed) = (vec![false; occasions.len()], FxHashSet::default());
        let dependents = first.into_iter().chain(last).filter_map(|index| {
            let row = &self.rows[index as usize];
            let residual = match row.basis {
                Basis::Expected(expectation) if expectation.is_probe() => {
                    Some(self.solver.reduce(&row.form)).filter(|solved| !solved.form.has_variables())
                }
                _ => self.solver.assert(index, &row.form),
            };
            let residual = residual.filter(|_| !matches!(row.basis, Basis::Suggested | Basis::Default))?;
            let occasion = occasions[row.constraint as usize];
            let is_new = match residual.form.is_zero() {
                true => !mem::replace(&mut agreed[occasion as usize], true),
                false => differed.insert((occasion, residual.form.clone())),
            };
            is_new.then_some(Dependent { row: index, residual })
        });
        dependents.collect()
    }

    pub fn project(&self, form: &Form) -> Form {
        self.projection.apply(form)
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
