//! Exact, sparse, incremental Gaussian elimination that can say why it believes each result.

use std::collections::{BinaryHeap, binary_heap::PeekMut};

use smallvec::SmallVec;

use crate::{Exponent, Form, Symbol};

/// Solves equations of the shape `form = 0`, each known by the caller's own number.
#[derive(Default)]
pub struct Solver {
    /// For each variable, its row in `rows`, or `UNBOUND`.
    row_of: Vec<u32>,
    /// Append-only, so that a row can cite the earlier rows that it was derived from.
    rows: Vec<Row>,
}

const UNBOUND: u32 = u32::MAX;

/// Earlier rows, each with the multiple of it that was added.
type Steps = SmallVec<[(u32, Exponent); 2]>;

/// `form = 0`, where the form's last variable is the pivot and has the coefficient 1.
/// Pivots only ever depend on older variables, so substitution always ends.
struct Row {
    form: Form,
    equation: Option<(u32, Exponent)>,
    steps: Steps,
}

/// What remains of a form once every bound variable is substituted.
pub struct Leftover {
    pub form: Form,
    steps: Steps,
}

impl Solver {
    /// Binds a variable if the equation has a free one. Otherwise the solver stays as it was and
    /// the leftover is returned: zero if the equation was implied, else the contradiction.
    pub fn assert(&mut self, equation: u32, form: &Form) -> Option<Leftover> {
        let Leftover { form, mut steps } = self.reduce(form);
        if form.overflowed() {
            return None;
        }
        let Some(&(pivot, coefficient)) = form.terms().last().filter(|term| term.0.is_variable()) else {
            return Some(Leftover { form, steps });
        };
        let factor = Exponent::ONE / coefficient;
        steps.iter_mut().for_each(|step| step.1 = step.1 * factor);
        self.bind(pivot, Row { form: form.times(factor), equation: Some((equation, factor)), steps });
        None
    }

    /// Expresses a form in atoms and free variables.
    pub fn reduce(&mut self, form: &Form) -> Leftover {
        self.substitute(form, form.terms())
    }

    /// The equations behind a leftover, in ascending order: adding these multiples of them to the
    /// original form gives the leftover.
    pub fn explain(&self, leftover: &Leftover) -> Vec<(u32, Exponent)> {
        let mut pending = BinaryHeap::from(leftover.steps.to_vec());
        let mut equations = Vec::new();
        // A row cites only earlier rows, so by the time it is the latest, all its multiples are in.
        while let Some((row, mut multiple)) = pending.pop() {
            while let Some(same) = pending.peek_mut().filter(|next| next.0 == row) {
                multiple = multiple + PeekMut::pop(same).1;
            }
            if !multiple.is_zero() {
                let row = &self.rows[row as usize];
                equations.extend(
                    row.equation.map(|(equation, factor)| (Symbol::atom(equation), multiple * factor)),
                );
                pending.extend(row.steps.iter().map(|&(step, factor)| (step, multiple * factor)));
            }
        }
        let sum = Form::from_iter(equations);
        sum.terms().iter().map(|&(equation, multiple)| (equation.index() as u32, multiple)).collect()
    }

    fn substitute(&mut self, form: &Form, terms: &[(Symbol, Exponent)]) -> Leftover {
        let mut leftover = Leftover { form: form.clone(), steps: Steps::new() };
        for &(symbol, coefficient) in terms {
            if let Some(row) = self.current_row(symbol) {
                leftover.form = leftover.form.plus(-coefficient, &self.rows[row as usize].form);
                leftover.steps.push((row, -coefficient));
            }
        }
        leftover
    }

    /// The row of a bound variable, first rewritten to mention no other bound variable. Keeping the
    /// rewritten row is path compression: a long chain is walked once.
    fn current_row(&mut self, variable: Symbol) -> Option<u32> {
        let row = self.bound(variable)?;
        let form = &self.rows[row as usize].form;
        let others = form.terms().len() - 1;
        if form.symbols().take(others).all(|symbol| self.bound(symbol).is_none()) {
            return Some(row);
        }
        let stale = form.clone();
        let Leftover { form, mut steps } = self.substitute(&stale, &stale.terms()[..others]);
        steps.push((row, Exponent::ONE));
        Some(self.bind(variable, Row { form, equation: None, steps }))
    }

    fn bound(&self, symbol: Symbol) -> Option<u32> {
        let row = *self.row_of.get(symbol.index()).filter(|_| symbol.is_variable())?;
        (row != UNBOUND).then_some(row)
    }

    fn bind(&mut self, variable: Symbol, row: Row) -> u32 {
        if self.row_of.len() <= variable.index() {
            self.row_of.resize(variable.index() + 1, UNBOUND);
        }
        let index = self.rows.len() as u32;
        self.row_of[variable.index()] = index;
        self.rows.push(row);
        index
    }
}
