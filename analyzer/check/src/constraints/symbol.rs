//! The atoms and variables that types are made of.
//!
//! One form holds both a unit and a scale: `Token(t)` is the unit of `t` and also its decimals, and
//! a variable stands for one unknown in each facet. The solver looks at one facet at a time.

use rustc_hash::FxHashSet;
use sctype_ir::{ContractId, StructId};
use sctype_lexicon::Noun;
use sctype_syntax::ast::Name;
use sctype_units::{Exponent, Form, Symbol};
use smallvec::SmallVec;

use super::{Table, Term, TermId, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// A factor of ten.
    Ten,
    /// A factor of two.
    Two,
    Seconds,
    Blocks,
    /// The kind of `decimals()`: a count of digits.
    Digits,
    /// Any token or currency, where it does not matter which.
    Amount,
    /// The smallest unit of the token at an address.
    Token(TermId),
    /// A factor of ten to the decimals of a token or a feed.
    Decimals(TermId),
    /// A unit that is no token: a feed's quote currency, or the shares of a ledger.
    Currency(TermId),
    Shares(TermId),
    /// A scale declared to differ from token to token.
    Varying,
    /// The unit that a noun stands for, such as shares.
    Noun(Noun),
    /// The unit of some rate, which is not that of a pure number.
    Rate,
    /// A literal factor whose type is known only within bounds.
    Literal(Bounds),
}

impl Atom {
    pub fn address(self) -> Option<TermId> {
        match self {
            Self::Token(term) | Self::Decimals(term) | Self::Shares(term) => Some(term),
            _ => None,
        }
    }
}

/// What a literal factor may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// Equal literals share an atom, and so cancel.
    pub value: TermId,
    /// The least and the greatest plausible scale, in digits.
    pub digits: (i8, i8),
    pub may_be_time: bool,
    pub may_be_amount: bool,
    /// Whether it is what is expected of a variable, and not the range of a literal.
    pub is_expected: bool,
    /// A bit for each count of digits that is usual. With none, the whole range is.
    pub usual: u64,
    /// Whether it is one number for all tokens, as the decimals of a dollar value are.
    pub is_fixed: bool,
}

impl Bounds {
    /// The scale of a constant whose value is unknown.
    pub const ANY_CONSTANT: Self = Self::literal(Terms::ZERO, (0, 77));

    pub const fn literal(value: TermId, digits: (i8, i8)) -> Self {
        Self {
            value,
            digits,
            may_be_time: false,
            may_be_amount: false,
            is_expected: false,
            usual: 0,
            is_fixed: false,
        }
    }

    pub fn expected(value: TermId, digits: (i8, i8), usual: &[i8]) -> Self {
        let usual = usual.iter().fold(0, |bits, &count| bits | 1 << count);
        Self { is_expected: true, usual, ..Self::literal(value, digits) }
    }

    /// Whether it is the seconds in a day, a week or a year, written without a unit.
    pub fn is_period(&self) -> bool {
        *self == Self::period(self.value)
    }

    pub fn period(value: TermId) -> Self {
        Self { may_be_time: true, ..Self::literal(value, (0, 0)) }
    }

    pub fn usual_digits(&self) -> impl Iterator<Item = i32> + use<> {
        let without_highest = |&bits: &u64| Some(bits ^ 1 << bits.checked_ilog2()?);
        std::iter::successors(Some(self.usual), without_highest)
            .map_while(|bits| Some(bits.checked_ilog2()? as i32))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub facets: Facets,
    /// Where it lives, if it is an element of a family.
    pub cell: Option<(FamilyId, TermId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facets {
    Both,
    Unit,
    Scale,
    Neither,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FamilyId(pub u32);

/// The locations that differ only in their keys, such as every `orders[..].amount`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Storage(ContractId),
    /// A struct in storage that is reached through a computed slot or a library's parameter.
    Layout(StructId),
    /// An object in memory, or a contract whose source is absent.
    Object(TermId),
    Field(FamilyId, Name),
    Element(FamilyId),
    /// The element at a constant key, which may have a type of its own.
    Entry(FamilyId, TermId),
}

pub struct Symbols {
    atoms: Table<Atom>,
    variables: Table<Variable>,
    families: Table<Family>,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut atoms = Table::default();
        for atom in
            [Atom::Ten, Atom::Two, Atom::Seconds, Atom::Blocks, Atom::Digits, Atom::Amount, Atom::Rate]
        {
            atoms.intern(atom);
        }
        Self { atoms, variables: Table::default(), families: Table::default() }
    }
}

impl Symbols {
    pub const TEN: Symbol = Symbol::atom(0);
    pub const TWO: Symbol = Symbol::atom(1);
    pub const SECONDS: Symbol = Symbol::atom(2);
    pub const BLOCKS: Symbol = Symbol::atom(3);
    pub const DIGITS: Symbol = Symbol::atom(4);
    pub const AMOUNT: Symbol = Symbol::atom(5);
    pub const RATE: Symbol = Symbol::atom(6);

    pub fn atom(&mut self, atom: Atom) -> Symbol {
        Symbol::atom(self.atoms.intern(atom).0)
    }

    pub fn fresh(&mut self, facets: Facets) -> Symbol {
        Symbol::variable(self.variables.push(Variable { facets, cell: None }))
    }

    /// The variable of one location, and whether it is new.
    pub fn cell(&mut self, family: FamilyId, location: TermId, facets: Facets) -> (Symbol, bool) {
        let (index, is_new) = self.variables.intern(Variable { facets, cell: Some((family, location)) });
        (Symbol::variable(index), is_new)
    }

    pub fn family(&mut self, family: Family) -> FamilyId {
        FamilyId(self.families.intern(family).0)
    }

    /// Makes each element of these mappings a variable apart, but for those at constant keys. Gives those variables.
    pub fn dissolve_elements(&mut self, mappings: &FxHashSet<FamilyId>) -> FxHashSet<Symbol> {
        let families = self.families.items();
        let is_element = |cell: &mut (FamilyId, TermId)| matches!(families[cell.0.0 as usize], Family::Element(it) if mappings.contains(&it));
        let variables = self.variables.items_mut().iter_mut().zip(0..);
        variables
            .filter_map(|(it, index)| it.cell.take_if(is_element).map(|_| Symbol::variable(index)))
            .collect()
    }

    /// The storage or the object that a family lies in.
    pub fn root(&self, family: FamilyId) -> Family {
        match self.families.items()[family.0 as usize] {
            Family::Field(parent, _) | Family::Element(parent) | Family::Entry(parent, _) => {
                self.root(parent)
            }
            root => root,
        }
    }

    pub fn as_atom(&self, symbol: Symbol) -> Option<Atom> {
        (!symbol.is_variable()).then(|| self.atoms.items()[symbol.index()])
    }

    /// The mapping or array that a family holds the elements of.
    pub fn container(&self, family: FamilyId) -> Option<FamilyId> {
        match self.families.items()[family.0 as usize] {
            Family::Element(container) | Family::Entry(container, _) => Some(container),
            _ => None,
        }
    }

    pub fn atoms(&self) -> &[Atom] {
        self.atoms.items()
    }

    pub fn variables(&self) -> &[Variable] {
        self.variables.items()
    }

    pub fn power_of_ten(digits: i32) -> Form {
        Form::term(Self::TEN, Exponent::whole(digits))
    }

    /// What tells a location from the rest of its family: its keys, then the object that holds it.
    pub fn keys(&self, terms: &Terms, mut family: FamilyId, mut location: TermId) -> SmallVec<[TermId; 4]> {
        let mut keys = SmallVec::new();
        loop {
            (family, location) = match (self.families.items()[family.0 as usize], terms[location]) {
                (Family::Field(parent, _), Term::Field(owner, _)) => (parent, owner),
                (Family::Element(parent) | Family::Entry(parent, _), Term::Element(owner, mut key)) => {
                    keys.push(key);
                    while let Term::Pair(rest, last) = terms[key] {
                        keys.push(last);
                        key = rest;
                    }
                    (parent, owner)
                }
                _ => {
                    keys.push(location);
                    return keys;
                }
            };
        }
    }
}

impl Facets {
    pub fn has_unit(self) -> bool {
        matches!(self, Self::Both | Self::Unit)
    }

    pub fn has_scale(self) -> bool {
        matches!(self, Self::Both | Self::Scale)
    }
}
