//! One view of the equations, as a linear system.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Form, Leftover, Solver, Symbol};

use super::{Judge, templates};
use crate::evidence::*;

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
    /// The equation that it states or, for a template, one that supports it.
    pub equation: u32,
    pub form: Form,
    /// The site that answers for it. A template has none.
    pub group: Option<SiteId>,
    // Each pass over the rows needs these, and reading the equations for them would cost more than solving.
    pub trust: Trust,
    pub influence: Influence,
    pub is_operator: bool,
}

impl Row {
    pub fn template(equation: u32, form: Form) -> Self {
        Self {
            equation,
            form,
            group: None,
            trust: Trust::Suggested,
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
        let atoms =
            (0..judge.evidence.symbols.atoms().len()).map(|index| project_atom(view, judge, index)).collect();
        let variables = project_variables(view, judge);
        let mut system = Self { atoms, variables, ..Self::empty(view) };
        let evidence = &*judge.evidence;
        // Where no code rescales, no token's decimals can be taken for another's.
        if view == View::Decimals
            && evidence.annotation_places.is_empty()
            && !evidence.equations.iter().any(|equation| evidence.rescales(equation))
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
        let (view, evidence, system) = (self.view, &*judge.evidence, self);
        let mut ranks = BTreeMap::<_, Vec<_>>::new();
        for (index, (equation, group)) in evidence.equations.iter().zip(groups).enumerate() {
            if !view.sees(equation.facets)
                || blamed.contains(group)
                || (equation.trust >= Trust::Separation && view != View::Token)
            {
                continue;
            }
            if view == View::Token && evidence.sites[equation.site].kind == SiteKind::Key {
                continue;
            }
            if view == View::Decimals && matches!(evidence.sites[equation.site].kind, SiteKind::Hint(_)) {
                continue;
            }
            if view != View::Token
                && matches!(evidence.sites[equation.site].kind, SiteKind::Fraction | SiteKind::Named)
            {
                continue;
            }
            if matches!(equation.trust, Trust::Complement | Trust::Denominator | Trust::Plausible)
                && !dimensions.as_mut().is_some_and(|d| d.complements_ratio(evidence, equation))
            {
                continue;
            }
            let trust = trust_in(view, equation);
            if trust == Trust::Default && view == View::Token {
                continue;
            }
            ranks.entry(rank(evidence, equation, trust)).or_default().push(index as u32);
        }
        // The room to spare is for templates.
        let count: usize = ranks.values().map(Vec::len).sum();
        system.rows = Vec::with_capacity(count + count / 4);
        for index in ranks.into_values().flatten() {
            let equation = evidence.equation(index);
            system.rows.push(Row {
                equation: index,
                form: system.difference(equation),
                group: Some(groups[index as usize]),
                trust: trust_in(view, equation),
                influence: evidence.guards[equation.guard].influence,
                is_operator: matches!(evidence.sites[equation.site].kind, SiteKind::Operator(_)),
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
    fn complements_ratio(&mut self, evidence: &Evidence, equation: &Equation) -> bool {
        let literal_is_left = equation.trust == Trust::Complement
            && equation.left.symbols().all(|symbol| matches!(symbol, Symbols::TEN | Symbols::TWO));
        let dimension = self.resolve(if literal_is_left { &equation.right } else { &equation.left });
        // A rate for each second is so small that a narrow integer holds it at any scale.
        if matches!(evidence.sites[equation.site].kind, SiteKind::Hint(Hint::Narrow(..))) {
            return [Symbols::SECONDS, Symbols::BLOCKS]
                .iter()
                .all(|&time| dimension.coefficient(time).is_zero());
        }
        let subtracts = matches!(
            evidence.sites[equation.site].kind,
            SiteKind::Operator(BinaryOp::Sub) | SiteKind::Fraction
        );
        let is_open = dimension.symbols().all(|symbol| {
            !matches!(symbol, Symbols::AMOUNT | Symbols::SECONDS | Symbols::BLOCKS | Symbols::DIGITS)
        });
        is_open
            && (!dimension.has_variables()
                || equation.trust == Trust::Denominator
                || (literal_is_left && subtracts))
    }

    pub fn project(&self, form: &Form) -> Form {
        form.rename(|symbol| self.projected(symbol))
    }

    fn projected(&self, symbol: Symbol) -> Option<Symbol> {
        let table = if symbol.is_variable() { &self.variables } else { &self.atoms };
        table.get(symbol.index()).copied().unwrap_or(Some(symbol))
    }

    fn difference(&self, equation: &Equation) -> Form {
        let (left, right) = equation.ordered_sides();
        let negated = right.terms().iter().map(|&(symbol, power)| (symbol, -power));
        let terms = left.terms().iter().copied().chain(negated);
        terms.filter_map(|(symbol, power)| Some((self.projected(symbol)?, power))).collect()
    }

    pub fn assert(&mut self, row: u32) -> Option<Leftover> {
        self.solver.assert(row, &self.rows[row as usize].form)
    }

    /// A form of the evidence, in this view's atoms and free variables.
    pub fn resolve(&mut self, form: &Form) -> Form {
        self.explained(form).form
    }

    pub fn explained(&mut self, form: &Form) -> Leftover {
        let projected = self.project(form);
        self.solver.reduce(&projected)
    }
}

/// The order in which equations are solved.
fn rank(evidence: &Evidence, equation: &Equation, trust: Trust) -> (Trust, Influence, i8) {
    let influence = match evidence.guards[equation.guard].influence {
        // An arm that rescales is right for any decimals; one that does not is a special case.
        Influence::Digits if !equation.is_join => Influence::Exclusion,
        influence => influence,
    };
    match (trust, evidence.sites[equation.site].kind) {
        // Names are the weakest evidence, and a cycle that needs no guess is to be found first.
        (_, SiteKind::Named | SiteKind::Fraction) => (Trust::Plausible, influence, 0),
        (Trust::Standard | Trust::Code | Trust::Complement, _) => {
            (Trust::Code, influence, i8::from(trust != Trust::Standard || influence > Influence::None))
        }
        // The widest range comes last, so that it hides no narrower one.
        (_, SiteKind::Hint(hint)) => {
            (trust, Influence::None, hint.digits().map_or(0, |(least, greatest)| greatest - least))
        }
        (Trust::Commented, kind) => {
            (trust, influence, i8::from(matches!(kind, SiteKind::Annotation { is_remark: true, .. })))
        }
        _ => (trust, Influence::None, 0),
    }
}

/// While a pool is empty, shares are minted at an arbitrary rate. They are still an amount.
pub fn trust_in(view: View, equation: &Equation) -> Trust {
    let is_special = equation.is_first_deposit
        && !(view == View::Dimension && equation.is_parameter)
        && equation.trust == Trust::Code;
    if is_special { Trust::Default } else { equation.trust }
}

fn project_atom(view: View, judge: &mut Judge, index: usize) -> Option<Symbol> {
    let atom = judge.evidence.symbols.atoms()[index];
    let mut canonical = |term| judge.identity.canonical(&mut judge.evidence.terms, term);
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
    Some(judge.evidence.symbols.atom(projected))
}

/// Cells that one view cannot tell apart all become the first of them.
fn project_variables(view: View, judge: &mut Judge) -> Vec<Option<Symbol>> {
    let Evidence { symbols, terms, .. } = &mut *judge.evidence;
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
