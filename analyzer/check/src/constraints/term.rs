//! Symbolic values. Equal terms have one id, so comparing ids is value numbering.

use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashMap;
use sctype_ir::{Constant, ContractId};
use sctype_syntax::ast::{BinaryOp, Name};

use super::Table;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(u32),
    Bool(bool),
    Text(Name),
    /// A contract of the project, as its own functions see it.
    Instance(ContractId),
    /// A constant that is not a number, or a name from a declaration.
    Named(Name),
    /// A unit that only comments name.
    Label(Name),
    /// What the caller of an entry function chooses.
    Input {
        entry: u32,
        name: Name,
    },
    /// A value equal to no other, with the variable that holds it, if any.
    Fresh(Name),
    /// Stands for the iteration of one loop.
    Iteration,
    /// A key of a storage family, in a template.
    Hole(u8),
    /// A state variable, a field or a getter.
    Field(TermId, Name),
    /// An element, or a getter's result for an argument.
    Element(TermId, TermId),
    /// A link in a list of hashed values.
    Pair(TermId, TermId),
    Decimals(TermId),
    /// Of the comparisons, only `==` and `<` occur.
    Binary(BinaryOp, TermId, TermId),
    /// Equality of two values that are not numbers.
    Same(TermId, TermId),
    Not(TermId),
    Choice(TermId, TermId, TermId),
}

impl Term {
    /// The name of a state variable, a field or an entry's parameter.
    pub fn variable_name(self) -> Option<Name> {
        if let Self::Field(_, name) | Self::Input { name, .. } = self { Some(name) } else { None }
    }

    #[inline]
    pub fn parts(self) -> impl Iterator<Item = TermId> {
        let (parts, count) = match self {
            Self::Field(a, _) | Self::Decimals(a) | Self::Not(a) => ([a; 3], 1),
            Self::Element(a, b) | Self::Pair(a, b) | Self::Binary(_, a, b) | Self::Same(a, b) => {
                ([a, b, b], 2)
            }
            Self::Choice(a, b, c) => ([a, b, c], 3),
            _ => ([Terms::ZERO; 3], 0),
        };
        (0..count).map(move |at| parts[at])
    }

    fn with_parts(self, mut to: impl FnMut(TermId) -> TermId) -> Self {
        match self {
            Self::Field(a, name) => Self::Field(to(a), name),
            Self::Decimals(a) => Self::Decimals(to(a)),
            Self::Not(a) => Self::Not(to(a)),
            Self::Element(a, b) => Self::Element(to(a), to(b)),
            Self::Pair(a, b) => Self::Pair(to(a), to(b)),
            Self::Binary(op, a, b) => Self::Binary(op, to(a), to(b)),
            Self::Same(a, b) => Self::Same(to(a), to(b)),
            Self::Choice(a, b, c) => Self::Choice(to(a), to(b), to(c)),
            leaf => leaf,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Traits {
    is_local: bool,
    /// The innermost loop whose iteration it depends on.
    iteration: Option<TermId>,
    /// Its size as a tree, saturating.
    size: u8,
}

pub struct Terms {
    table: Table<Term>,
    traits: Vec<Traits>,
    constants: Table<Constant>,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { table: Table::default(), traits: Vec::new(), constants: Table::default() };
        terms.constant(&Constant::integer(0));
        terms.constant(&Constant::integer(1));
        terms.add(Term::Bool(false));
        terms.add(Term::Bool(true));
        terms
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.table.items()[id.0 as usize]
    }
}

impl Terms {
    pub const ZERO: TermId = TermId(0);
    pub const ONE: TermId = TermId(1);
    pub const FALSE: TermId = TermId(2);
    pub const TRUE: TermId = TermId(3);
    /// By convention the zero address stands for ether.
    pub const NATIVE: TermId = Self::ZERO;
    /// Larger terms are not searched or rewritten, which keeps both in constant time.
    const SMALL: u8 = 48;

    pub fn add(&mut self, term: Term) -> TermId {
        let (index, is_new) = match term {
            Term::Fresh(_) | Term::Iteration => (self.table.push(term), true),
            _ => self.table.intern(term),
        };
        if is_new {
            let is_local = matches!(term, Term::Input { .. } | Term::Fresh(_) | Term::Iteration);
            let mut traits =
                Traits { is_local, iteration: (term == Term::Iteration).then_some(TermId(index)), size: 1 };
            for part in term.parts().map(|part| self.traits[part.0 as usize]) {
                traits.is_local |= part.is_local;
                traits.iteration = traits.iteration.max(part.iteration);
                traits.size = traits.size.saturating_add(part.size);
            }
            // A test is a leaf of the condition that it is part of, however large its operands.
            if matches!(term, Term::Binary(BinaryOp::Eq | BinaryOp::Lt, ..)) {
                traits.size = traits.size.min(3);
            }
            self.traits.push(traits);
        }
        TermId(index)
    }

    pub fn fresh(&mut self) -> TermId {
        self.add(Term::Fresh(Name::default()))
    }

    pub fn constant(&mut self, constant: &Constant) -> TermId {
        let index =
            self.constants.find(constant).unwrap_or_else(|| self.constants.intern(constant.clone()).0);
        self.add(Term::Constant(index))
    }

    pub fn as_constant(&self, id: TermId) -> Option<&Constant> {
        if let Term::Constant(index) = self[id] {
            Some(&self.constants.items()[index as usize])
        } else {
            None
        }
    }

    pub fn as_small_integer(&self, id: TermId) -> Option<i32> {
        self.as_constant(id).filter(|constant| constant.value.is_integer())?.value.numer().to_i32()
    }

    /// The last name on the way to a value: `balances` for `balances[user]`.
    pub fn last_name(&self, id: TermId) -> Option<Name> {
        match self[id] {
            Term::Element(list, _) => self.last_name(list),
            term => term.variable_name(),
        }
    }

    pub fn is_zero(&self, id: TermId) -> bool {
        self.as_constant(id).is_some_and(|constant| constant.value.is_zero())
    }

    /// Whether it has meaning only within one entry function.
    pub fn is_local(&self, id: TermId) -> bool {
        self.traits[id.0 as usize].is_local
    }

    pub fn iteration(&self, id: TermId) -> Option<TermId> {
        self.traits[id.0 as usize].iteration
    }

    pub fn is_small(&self, id: TermId) -> bool {
        self.traits[id.0 as usize].size <= Self::SMALL
    }

    /// Whether a small term, or any part of it, passes the test.
    pub fn any(&self, id: TermId, test: &mut impl FnMut(TermId) -> bool) -> bool {
        let has_parts = (2..=Self::SMALL).contains(&self.traits[id.0 as usize].size);
        test(id) || has_parts && self[id].parts().any(|part| self.any(part, test))
    }

    /// The terms that one may be, after a branch.
    pub fn alternatives(&self, id: TermId) -> Vec<TermId> {
        match self[id] {
            Term::Choice(_, a, b) if self.is_small(id) => {
                [self.alternatives(a), self.alternatives(b)].concat()
            }
            _ => vec![id],
        }
    }

    /// The outcome of a test, given those of some of its parts.
    pub fn evaluate(&self, test: TermId, known: &impl Fn(TermId) -> Option<bool>) -> Option<bool> {
        match self[test] {
            Term::Bool(value) => Some(value),
            Term::Not(inner) => self.evaluate(inner, known).map(|value| !value),
            Term::Binary(op @ (BinaryOp::And | BinaryOp::Or), a, b) if self.is_small(test) => {
                let absorbing = op == BinaryOp::Or;
                match (self.evaluate(a, known), self.evaluate(b, known)) {
                    (a, b) if a == Some(absorbing) || b == Some(absorbing) => Some(absorbing),
                    (a, b) => a.and(b),
                }
            }
            _ => known(test),
        }
    }

    pub fn not(&mut self, id: TermId) -> TermId {
        match self[id] {
            Term::Bool(value) => self.add(Term::Bool(!value)),
            Term::Not(inner) => inner,
            _ => self.add(Term::Not(id)),
        }
    }

    /// `a && b` or `a || b`.
    pub fn connect(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        let (neutral, absorbing) =
            if op == BinaryOp::And { (Self::TRUE, Self::FALSE) } else { (Self::FALSE, Self::TRUE) };
        match (a, b) {
            _ if a == absorbing || b == absorbing => absorbing,
            _ if a == neutral || a == b => b,
            _ if b == neutral => a,
            _ => self.add(Term::Binary(op, a, b)),
        }
    }

    pub fn same(&mut self, a: TermId, b: TermId) -> TermId {
        match (self[a], self[b]) {
            _ if a == b => Self::TRUE,
            (Term::Constant(_), Term::Constant(_)) => Self::FALSE,
            (Term::Bool(value), _) => {
                if value {
                    b
                } else {
                    self.not(b)
                }
            }
            (_, Term::Bool(_)) => self.same(b, a),
            _ => self.add(Term::Same(a.min(b), a.max(b))),
        }
    }

    pub fn choice(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        match (self[condition], self[then], self[otherwise]) {
            (Term::Bool(holds), ..) => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            _ if then == otherwise => then,
            (Term::Not(inner), ..) => self.choice(inner, otherwise, then),
            (_, Term::Bool(true), _) => self.connect(BinaryOp::Or, condition, otherwise),
            (_, _, Term::Bool(false)) => self.connect(BinaryOp::And, condition, then),
            (_, Term::Bool(_), _) | (_, _, Term::Bool(_)) => {
                let opposite = self.not(condition);
                if then == Self::FALSE {
                    self.connect(BinaryOp::And, opposite, otherwise)
                } else {
                    self.connect(BinaryOp::Or, opposite, then)
                }
            }
            _ => self.add(Term::Choice(condition, then, otherwise)),
        }
    }

    /// Rewrites a small term from the leaves up.
    pub fn rewrite(&mut self, id: TermId, rule: &mut impl FnMut(&mut Self, TermId) -> TermId) -> TermId {
        let term = self[id];
        let rebuilt = if self.is_small(id) { term.with_parts(|part| self.rewrite(part, rule)) } else { term };
        let id = if rebuilt == term { id } else { self.add(rebuilt) };
        rule(self, id)
    }

    /// Replaces the outermost occurrences of some terms.
    pub fn replace(&mut self, id: TermId, by: &FxHashMap<TermId, TermId>) -> TermId {
        if let Some(&replacement) = by.get(&id) {
            return replacement;
        }
        let term = self[id];
        let rebuilt = if self.is_small(id) { term.with_parts(|part| self.replace(part, by)) } else { term };
        if rebuilt == term { id } else { self.add(rebuilt) }
    }

    /// The term with every key blanked, so that `feeds[a]` and `feeds[b]` have one shape.
    pub fn shape(&mut self, id: TermId) -> TermId {
        self.rewrite(id, &mut |terms, id| match terms[id] {
            Term::Element(base, key) if terms.is_local(key) => {
                let hole = terms.add(Term::Hole(0));
                terms.add(Term::Element(base, hole))
            }
            _ => id,
        })
    }
}
