//! One view of the constraints, as a linear system.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Form, Residual, Solver, Symbol};

use super::{Judge, templates};
use crate::constraints::*;

/// The coarse views ignore which token is which and give a whole family one variable, so they need
/// no knowledge of addresses. The fine views tell tokens and keys apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Coarse units: amounts, times, blocks and pure numbers.
    Dimension,
    /// Coarse scales.
    Scale,
    /// Fine units.
    Token,
    /// Fine scales.
    Decimals,
}

impl View {
    pub fn is_unit(self) -> bool {
        matches!(self, Self::Dimension | Self::Token)
    }

    pub fn is_coarse(self) -> bool {
        matches!(self, Self::Dimension | Self::Scale)
    }

    pub fn subject(self) -> &'static str {
        match self {
            Self::Dimension => "dimensions",
            Self::Scale => "scales",
            Self::Token => "tokens",
            Self::Decimals => "decimals",
        }
    }

    fn sees(self, facets: Facets) -> bool {
        if self.is_unit() { facets.has_unit() } else { facets.has_scale() }
    }
}

pub struct Row {
    /// The constraint that it states or, for a template, one that supports it.
    pub constraint: u32,
    pub form: Form,
    /// The site that answers for it. A template has none.
    pub group: Option<SiteId>,
    // Each pass over the rows needs these, and reading the constraints for them would cost more than solving.
    pub basis: Basis,
    pub influence: Influence,
    pub is_operator: bool,
}

impl Row {
    pub fn template(constraint: u32, form: Form) -> Self {
        Self {
            constraint,
            form,
            group: None,
            basis: Basis::Suggested,
            influence: Influence::None,
            is_operator: false,
        }
    }
}

pub struct System {
    pub view: View,
    /// In the order in which they are believed.
    pub rows: Vec<Row>,
    pub solver: Solver,
    atoms: Vec<Option<Symbol>>,
    variables: Vec<Option<Symbol>>,
}

impl System {
    pub(super) fn new(
        view: View,
        judge: &mut Judge,
        groups: &[SiteId],
        blamed: &FxHashSet<SiteId>,
        dimensions: Option<&mut System>,
    ) -> Self {
        let atoms = (0..judge.constraints.symbols.atoms().len())
            .map(|index| project_atom(view, judge, index))
            .collect();
        let variables = project_variables(view, judge);
        let mut system = Self { atoms, variables, ..Self::empty(view) };
        let constraints = &*judge.constraints;
        // Where no code rescales, no token's decimals can be taken for another's.
        if view == View::Decimals
            && constraints.annotation_places.is_empty()
            && !constraints.list.iter().any(|constraint| constraints.rescales(constraint))
        {
            return system;
        }
        system.fill(judge, groups, blamed, dimensions);
        system
    }

    pub(super) fn empty(view: View) -> Self {
        Self { view, rows: Vec::new(), solver: Solver::default(), atoms: Vec::new(), variables: Vec::new() }
    }

    pub(super) fn fill(
        &mut self,
        judge: &mut Judge,
        groups: &[SiteId],
        blamed: &FxHashSet<SiteId>,
        mut dimensions: Option<&mut System>,
    ) {
        let (view, constraints, system) = (self.view, &*judge.constraints, self);
        let mut ranks = BTreeMap::<_, Vec<_>>::new();
        for (index, (constraint, group)) in constraints.list.iter().zip(groups).enumerate() {
            if !view.sees(constraint.facets)
                || blamed.contains(group)
                || (constraint.basis >= Basis::Separation && view != View::Token)
            {
                continue;
            }
            if view == View::Token && constraints.sites[constraint.site].kind == SiteKind::Key {
                continue;
            }
            if view == View::Decimals && matches!(constraints.sites[constraint.site].kind, SiteKind::Hint(_))
            {
                continue;
            }
            if view != View::Token
                && matches!(constraints.sites[constraint.site].kind, SiteKind::Fraction | SiteKind::Named)
            {
                continue;
            }
            if matches!(constraint.basis, Basis::Complement | Basis::Denominator | Basis::Plausible)
                && !dimensions.as_mut().is_some_and(|d| d.complements_ratio(constraints, constraint))
            {
                continue;
            }
            let basis = trust_in(view, constraint);
            if basis == Basis::Default && view == View::Token {
                continue;
            }
            ranks.entry(rank(constraints, constraint, basis)).or_default().push(index as u32);
        }
        // The room to spare is for templates.
        let count: usize = ranks.values().map(Vec::len).sum();
        system.rows = Vec::with_capacity(count + count / 4);
        for index in ranks.into_values().flatten() {
            let constraint = constraints.get(index);
            system.rows.push(Row {
                constraint: index,
                form: system.difference(constraint),
                group: Some(groups[index as usize]),
                basis: trust_in(view, constraint),
                influence: constraints.guards[constraint.guard].influence,
                is_operator: matches!(constraints.sites[constraint.site].kind, SiteKind::Operator(_)),
            });
        }
        if view.is_coarse() {
            system.solver = Solver::with_capacity(count);
        } else {
            templates::add(system, judge);
        }
    }

    /// `1e18 - x` is a complement if `x` is a pure number, or if nothing says otherwise and the
    /// literal is what it is taken from.
    fn complements_ratio(&mut self, constraints: &Constraints, constraint: &Constraint) -> bool {
        let literal_is_left = constraint.basis == Basis::Complement
            && constraint.left.symbols().all(|symbol| matches!(symbol, Symbols::TEN | Symbols::TWO));
        let dimension = self.resolve(if literal_is_left { &constraint.right } else { &constraint.left });
        // A rate for each second is so small that a narrow integer holds it at any scale.
        if matches!(constraints.sites[constraint.site].kind, SiteKind::Hint(Hint::Narrow(..))) {
            return [Symbols::SECONDS, Symbols::BLOCKS]
                .iter()
                .all(|&time| dimension.coefficient(time).is_zero());
        }
        let subtracts = matches!(
            constraints.sites[constraint.site].kind,
            SiteKind::Operator(BinaryOp::Sub) | SiteKind::Fraction
        );
        let is_open = dimension.symbols().all(|symbol| {
            !matches!(symbol, Symbols::AMOUNT | Symbols::SECONDS | Symbols::BLOCKS | Symbols::DIGITS)
        });
        is_open
            && (!dimension.has_variables()
                || constraint.basis == Basis::Denominator
                || (literal_is_left && subtracts))
    }

    pub fn project(&self, form: &Form) -> Form {
        form.rename(|symbol| self.projected(symbol))
    }

    fn projected(&self, symbol: Symbol) -> Option<Symbol> {
        let table = if symbol.is_variable() { &self.variables } else { &self.atoms };
        table.get(symbol.index()).copied().unwrap_or(Some(symbol))
    }

    fn difference(&self, constraint: &Constraint) -> Form {
        let (left, right) = constraint.ordered_sides();
        let negated = right.terms().iter().map(|&(symbol, power)| (symbol, -power));
        let terms = left.terms().iter().copied().chain(negated);
        terms.filter_map(|(symbol, power)| Some((self.projected(symbol)?, power))).collect()
    }

    pub fn assert(&mut self, row: u32) -> Option<Residual> {
        self.solver.assert(row, &self.rows[row as usize].form)
    }

    /// A form of the evidence, in this view's atoms and free variables.
    pub fn resolve(&mut self, form: &Form) -> Form {
        self.explained(form).form
    }

    pub fn explained(&mut self, form: &Form) -> Residual {
        let projected = self.project(form);
        self.solver.reduce(&projected)
    }
}

/// The order in which constraints are solved.
fn rank(constraints: &Constraints, constraint: &Constraint, basis: Basis) -> (Basis, Influence, i8) {
    let influence = match constraints.guards[constraint.guard].influence {
        // An arm that rescales is right for any decimals; one that does not is a special case.
        Influence::Digits if !constraint.is_join => Influence::Exclusion,
        influence => influence,
    };
    match (basis, constraints.sites[constraint.site].kind) {
        // Names are the weakest evidence, and a cycle that needs no guess is to be found first.
        (_, SiteKind::Named | SiteKind::Fraction) => (Basis::Plausible, influence, 0),
        (Basis::Standard | Basis::Code | Basis::Complement, _) => {
            (Basis::Code, influence, i8::from(basis != Basis::Standard || influence > Influence::None))
        }
        // The widest range comes last, so that it hides no narrower one.
        (_, SiteKind::Hint(hint)) => {
            (basis, Influence::None, hint.digits().map_or(0, |(least, greatest)| greatest - least))
        }
        (Basis::Commented, kind) => {
            (basis, influence, i8::from(matches!(kind, SiteKind::Annotation { is_remark: true, .. })))
        }
        _ => (basis, Influence::None, 0),
    }
}

/// While a pool is empty, shares are minted at an arbitrary rate. They are still an amount.
pub fn trust_in(view: View, constraint: &Constraint) -> Basis {
    let is_special = constraint.is_first_deposit
        && !(view == View::Dimension && constraint.is_parameter)
        && constraint.basis == Basis::Code;
    if is_special { Basis::Default } else { constraint.basis }
}

fn project_atom(view: View, judge: &mut Judge, index: usize) -> Option<Symbol> {
    let atom = judge.constraints.symbols.atoms()[index];
    let mut canonical = |term| judge.identity.canonical(&mut judge.constraints.terms, term);
    let projected = match (atom, view) {
        (Atom::Token(_) | Atom::Currency(_) | Atom::Shares(_), View::Dimension) => Atom::Amount,
        (Atom::Seconds | Atom::Blocks | Atom::Digits, View::Dimension) => atom,
        (Atom::Literal(bounds), View::Dimension) if bounds.may_be_time || bounds.may_be_amount => atom,
        (Atom::Token(term), View::Token) => {
            let term = canonical(term);
            Atom::Token(judge.identity.pegged(term))
        }
        (Atom::Shares(term), View::Token) => Atom::Shares(canonical(term)),
        (Atom::Currency(_) | Atom::Rate(_), View::Token) => atom,
        (Atom::Literal(bounds), View::Token) if bounds.may_be_amount => atom,
        (_, View::Dimension | View::Token) => return None,
        (Atom::Token(term) | Atom::Decimals(term), _) => Atom::Decimals(canonical(term)),
        (Atom::Literal(bounds), _) if bounds.digits != (0, 0) => atom,
        (Atom::Ten | Atom::Two | Atom::Varying, _) => atom,
        _ => return None,
    };
    Some(judge.constraints.symbols.atom(projected))
}

/// Cells that one view cannot tell apart all become the first of them.
fn project_variables(view: View, judge: &mut Judge) -> Vec<Option<Symbol>> {
    let Constraints { symbols, terms, .. } = &mut *judge.constraints;
    let mut first = FxHashMap::default();
    let variables = symbols.variables().iter().zip(0..).map(|(variable, index)| {
        let symbol = Symbol::variable(index);
        view.sees(variable.facets).then(|| match variable.cell {
            Some((family, location)) => {
                let location = (!view.is_coarse()).then(|| judge.identity.canonical(terms, location));
                *first.entry((family, variable.facets, location)).or_insert(symbol)
            }
            None => symbol,
        })
    });
    variables.collect()
}
