//! The views, and what each sees of a symbol.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_lexicon::Axis;
use sctype_units::{Form, Symbol};

use super::Context;
use crate::constraints::*;

/// The coarse views give a whole family one variable, so they need no knowledge of addresses. The fine
/// views tell tokens and keys apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum View {
    /// Coarse units: amounts, times, blocks and pure numbers.
    Dimension,
    /// Coarse scales.
    Scale,
    /// Fine units.
    Token,
    /// Fine scales.
    Decimals,
    /// Coarse units with every token unknown, which shows the rates that the code makes pure numbers.
    Rates,
    /// The same, with the units that the nouns of one axis give.
    Nouns(Axis),
}

impl View {
    pub const OF_TYPES: [Self; 4] = [Self::Dimension, Self::Scale, Self::Token, Self::Decimals];

    pub(super) const COUNT: usize = 5 + Axis::ALL.len();

    pub(super) fn index(self) -> usize {
        match self {
            Self::Dimension => 0,
            Self::Scale => 1,
            Self::Token => 2,
            Self::Decimals => 3,
            Self::Rates => 4,
            Self::Nouns(axis) => 5 + axis as usize,
        }
    }

    pub fn has_templates(self) -> bool {
        matches!(self, Self::Token | Self::Decimals)
    }

    pub fn is_unit(self) -> bool {
        !matches!(self, Self::Scale | Self::Decimals)
    }

    pub fn is_coarse(self) -> bool {
        matches!(self, Self::Dimension | Self::Scale)
    }

    /// Whether tokens are unknowns in it.
    pub fn is_relative(self) -> bool {
        matches!(self, Self::Rates | Self::Nouns(_))
    }

    pub fn sees(self, facets: Facets) -> bool {
        if self.is_unit() { facets.has_unit() } else { facets.has_scale() }
    }
}

/// What each atom and each variable is in one view, if it is anything.
pub(super) struct Projection {
    atoms: Vec<Option<Symbol>>,
    variables: Vec<Option<Symbol>>,
}

impl Projection {
    pub fn new(view: View, context: &mut Context) -> Self {
        let mut unknowns = FxHashMap::default();
        let count = context.constraints.symbols.atoms().len();
        let atoms = (0..count).map(|index| project_atom(view, context, index, &mut unknowns)).collect();
        Self { atoms, variables: project_variables(view, context) }
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    pub fn apply(&self, form: &Form) -> Form {
        form.rename(|symbol| self.of(symbol))
    }

    fn of(&self, symbol: Symbol) -> Option<Symbol> {
        let table = if symbol.is_variable() { &self.variables } else { &self.atoms };
        table.get(symbol.index()).copied().unwrap_or(Some(symbol))
    }
}

fn project_atom(
    view: View,
    context: &mut Context,
    index: usize,
    unknowns: &mut FxHashMap<Atom, Symbol>,
) -> Option<Symbol> {
    let (Context { constraints, identity }, itself) = (context, Symbol::atom(index as u32));
    let Constraints { symbols, terms, .. } = &mut **constraints;
    let atom = match symbols.atoms()[index] {
        Atom::Token(term) if view.is_unit() => Atom::Token(identity.unit(terms, term)),
        Atom::Token(term) | Atom::Decimals(term) => Atom::Decimals(identity.decimals_owner(terms, term)),
        Atom::Shares(term) => Atom::Shares(identity.canonical(terms, term)),
        atom => atom,
    };
    let is_seen = match (atom, view) {
        (Atom::Token(_) | Atom::Currency(_) | Atom::Shares(_), View::Dimension) => {
            return Some(Symbols::AMOUNT);
        }
        (Atom::Token(_) | Atom::Currency(_) | Atom::Shares(_), _) if view.is_relative() => {
            return Some(*unknowns.entry(atom).or_insert_with(|| symbols.fresh(Facets::Unit)));
        }
        (Atom::Token(_) | Atom::Currency(_) | Atom::Shares(_), View::Token) => {
            return Some(symbols.atom(atom));
        }
        (Atom::Decimals(_), View::Scale | View::Decimals) => return Some(symbols.atom(atom)),
        (Atom::Seconds | Atom::Blocks | Atom::Digits | Atom::Amount, _) => view == View::Dimension,
        (Atom::Literal(bounds), View::Dimension) => bounds.may_be_time || bounds.may_be_amount,
        (Atom::Literal(bounds), _) if view.is_unit() => bounds.may_be_amount,
        (Atom::Literal(bounds), _) => bounds.digits != (0, 0),
        (Atom::Ten | Atom::Two | Atom::Varying, _) => !view.is_unit(),
        (Atom::Noun(_), _) => view.is_relative(),
        _ => false,
    };
    is_seen.then_some(itself)
}

/// Locations that a view cannot tell apart all become the first of them.
fn project_variables(view: View, context: &mut Context) -> Vec<Option<Symbol>> {
    let per_token =
        if view.is_relative() { keyed_by_token(context.constraints) } else { FxHashSet::default() };
    let Constraints { symbols, terms, absent_constants, .. } = &mut *context.constraints;
    // A constant may have any scale, but none that follows a token's decimals.
    let fixed = (view == View::Decimals && !absent_constants.is_empty())
        .then(|| symbols.atom(Atom::Literal(Bounds::ANY_CONSTANT)));
    let mut first = FxHashMap::default();
    let variables = symbols.variables().iter().zip(0..).map(|(variable, index)| {
        let symbol = Symbol::variable(index);
        view.sees(variable.facets).then(|| match variable.cell {
            Some((family, _)) if let Some(fixed) = fixed.filter(|_| absent_constants.contains(&family)) => {
                fixed
            }
            Some((family, location)) => {
                let is_apart = view.has_templates() || per_token.contains(&family);
                let location = is_apart.then(|| context.identity.canonical(terms, location));
                *first.entry((family, variable.facets, location)).or_insert(symbol)
            }
            None => symbol,
        })
    });
    variables.collect()
}

/// The families whose unit may depend on a key, or on which other contract holds them.
fn keyed_by_token(constraints: &Constraints) -> FxHashSet<FamilyId> {
    let Constraints { symbols, terms, tokens, .. } = constraints;
    let is_token = |&key: &TermId| tokens.certain.contains(&key) && !matches!(terms[key], Term::Instance(_));
    let cells = symbols.variables().iter().filter_map(|variable| variable.cell);
    cells
        .filter(|&(family, location)| symbols.keys(terms, family, location).iter().any(is_token))
        .map(|cell| cell.0)
        .collect()
}
