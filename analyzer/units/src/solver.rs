//! Exact, sparse, incremental Gaussian elimination that can say why it believes each result.

use std::{
    collections::{BinaryHeap, binary_heap::PeekMut},
    mem,
    ops::Range,
};

use smallvec::SmallVec;

use crate::{
    Exponent, Form, Symbol,
    form::{Term, merge},
};

/// Solves equations of the shape `form = 0`, each known by the caller's own number.
#[derive(Default)]
pub struct Solver {
    /// For each variable, its row in `rows`, or `UNBOUND`.
    row_of: Vec<u32>,
    /// Append-only, so that a row can cite the earlier rows that it was derived from.
    rows: Vec<Row>,
    /// Those of every row, end to end.
    terms: Vec<Term>,
    steps: Vec<Step>,
    /// What the last substitution gave, and room for the next.
    sum: Vec<Term>,
    spare: Vec<Term>,
    used: Vec<Step>,
}

const UNBOUND: u32 = u32::MAX;

/// An earlier row, with the multiple of it that was added.
type Step = (u32, Exponent);

/// `pivot + terms = 0`. Pivots only ever depend on older variables, so substitution always ends.
/// A row's terms and steps start where those of the row before end.
#[derive(Clone, Copy)]
struct Row {
    terms_end: u32,
    steps_end: u32,
    /// With its multiple, which is zero in a row that only rewrites another.
    equation: (u32, Exponent),
}

/// What remains of a form once every bound variable is substituted.
pub struct Residual {
    pub form: Form,
    steps: SmallVec<[Step; 2]>,
}

impl Solver {
    /// With room for about this many equations.
    pub fn with_capacity(equations: usize) -> Self {
        Self {
            row_of: Vec::with_capacity(equations),
            rows: Vec::with_capacity(equations),
            terms: Vec::with_capacity(2 * equations),
            steps: Vec::with_capacity(2 * equations),
            ..Self::default()
        }
    }

    /// Binds a variable if the equation has a free one. Otherwise the solver stays as it was and
    /// the residual is returned: zero if the equation was implied, else the contradiction.
    pub fn assert(&mut self, equation: u32, form: &Form) -> Option<Residual> {
        self.substitute(form.terms());
        if self.sum.iter().any(|term| term.1.overflowed()) {
            return None;
        }
        let Some((pivot, coefficient)) = self.sum.pop_if(|term| term.0.is_variable()) else {
            return Some(self.residual());
        };
        let factor =
            if coefficient.abs() == Exponent::ONE { coefficient } else { Exponent::ONE / coefficient };
        if factor != Exponent::ONE {
            self.sum.iter_mut().for_each(|term| term.1 = term.1 * factor);
            self.used.iter_mut().for_each(|step| step.1 = step.1 * factor);
        }
        self.bind(pivot, (equation, factor));
        None
    }

    /// Expresses a form in atoms and free variables.
    pub fn reduce(&mut self, form: &Form) -> Residual {
        self.substitute(form.terms());
        self.residual()
    }

    /// The equations behind a residual, in ascending order: adding these multiples of them to the
    /// original form gives the residual.
    pub fn explain(&self, residual: &Residual) -> Vec<(u32, Exponent)> {
        let mut pending = BinaryHeap::with_capacity(16);
        pending.extend(residual.steps.iter().copied());
        let mut equations = Vec::with_capacity(16);
        // A row cites only earlier rows, so by the time it is the latest, all its multiples are in.
        while let Some((row, mut multiple)) = pending.pop() {
            while let Some(same) = pending.peek_mut().filter(|next| next.0 == row) {
                multiple = multiple + PeekMut::pop(same).1;
            }
            if !multiple.is_zero() {
                let (equation, factor) = self.rows[row as usize].equation;
                equations.extend((!factor.is_zero()).then(|| (equation, multiple * factor)));
                for &(step, factor) in &self.steps[self.range(row, |row| row.steps_end)] {
                    pending.push((step, multiple * factor));
                }
            }
        }
        equations.sort_unstable_by_key(|equation| equation.0);
        equations.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 = earlier.1 + later.1;
            }
            same
        });
        equations.retain(|equation| !equation.1.is_zero());
        equations
    }

    /// Forgets every equation, but keeps the memory.
    pub fn clear(&mut self) {
        self.row_of.clear();
        self.rows.clear();
        self.terms.clear();
        self.steps.clear();
    }

    /// Frees what only [`Self::explain`] needs, which is of no use afterwards.
    pub fn forget_reasons(&mut self) {
        self.steps = Vec::new();
        self.rows.iter_mut().for_each(|row| row.steps_end = 0);
    }

    fn residual(&self) -> Residual {
        Residual { form: Form::from_sorted(&self.sum), steps: SmallVec::from_slice(&self.used) }
    }

    /// Leaves the result in `sum`, and its steps in `used`.
    fn substitute(&mut self, terms: &[Term]) {
        terms.iter().for_each(|term| self.refresh(term.0));
        self.used.clear();
        self.sum.clear();
        for &(symbol, coefficient) in terms {
            match self.bound(symbol) {
                Some(row) => self.used.push((row, -coefficient)),
                None => self.sum.push((symbol, coefficient)),
            }
        }
        for &(row, factor) in &self.used {
            let terms = &self.terms[self.range(row, |row| row.terms_end)];
            if !terms.is_empty() {
                self.spare.clear();
                merge(&self.sum, factor, terms, |term| self.spare.push(term));
                mem::swap(&mut self.sum, &mut self.spare);
            }
        }
    }

    /// Rewrites the row of a bound variable to mention no other. Keeping the rewritten row is path
    /// compression: a long chain is walked once.
    fn refresh(&mut self, variable: Symbol) {
        let Some(row) = self.bound(variable) else { return };
        let terms = &self.terms[self.range(row, |row| row.terms_end)];
        if terms.iter().any(|term| self.bound(term.0).is_some()) {
            let stale = Form::from_sorted(terms);
            self.substitute(stale.terms());
            self.used.push((row, Exponent::ONE));
            self.bind(variable, (0, Exponent::ZERO));
        }
    }

    fn range(&self, row: u32, end: impl Fn(&Row) -> u32) -> Range<usize> {
        let start = row.checked_sub(1).map_or(0, |before| end(&self.rows[before as usize]));
        start as usize..end(&self.rows[row as usize]) as usize
    }

    fn bound(&self, symbol: Symbol) -> Option<u32> {
        let row = *self.row_of.get(symbol.index()).filter(|_| symbol.is_variable())?;
        (row != UNBOUND).then_some(row)
    }

    /// Makes a row of the last substitution.
    fn bind(&mut self, pivot: Symbol, equation: (u32, Exponent)) {
        if self.row_of.len() <= pivot.index() {
            self.row_of.resize(pivot.index() + 1, UNBOUND);
        }
        self.row_of[pivot.index()] = self.rows.len() as u32;
        // These are too short to be worth a call of `memcpy`.
        self.sum.iter().for_each(|&term| self.terms.push(term));
        self.used.iter().for_each(|&step| self.steps.push(step));
        let (terms_end, steps_end) = (self.terms.len() as u32, self.steps.len() as u32);
        self.rows.push(Row { terms_end, steps_end, equation });
    }
}
