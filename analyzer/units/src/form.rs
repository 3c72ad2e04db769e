//! Linear forms. A unit is one (the exponents of its atoms), and so is a scale (its logarithm).

use std::{cmp::Ordering, ops};

use smallvec::SmallVec;

use crate::Exponent;

/// An atom, which stands for itself, or a variable, which the solver may bind.
/// Atoms sort before variables, and older variables before newer ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    const VARIABLE: u32 = 1 << 31;

    pub const fn atom(index: u32) -> Self {
        Self(index)
    }

    pub const fn variable(index: u32) -> Self {
        Self(index | Self::VARIABLE)
    }

    pub fn is_variable(self) -> bool {
        self.0 & Self::VARIABLE != 0
    }

    pub fn index(self) -> usize {
        (self.0 & !Self::VARIABLE) as usize
    }
}

/// A sum of symbols with rational coefficients. Terms are sorted and nonzero, so equal forms are
/// equal in structure. The empty form is a pure number, or no scale.
#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(Terms);

pub(crate) type Term = (Symbol, Exponent);
type Terms = SmallVec<[Term; 2]>;

/// `SmallVec` would clone term by term.
impl Clone for Form {
    #[inline]
    fn clone(&self) -> Self {
        Self::from_sorted(&self.0)
    }
}

impl Form {
    pub fn of(symbol: Symbol) -> Self {
        Self::term(symbol, Exponent::ONE)
    }

    pub fn term(symbol: Symbol, coefficient: Exponent) -> Self {
        let mut terms = SmallVec::new();
        if !coefficient.is_zero() {
            terms.push((symbol, coefficient));
        }
        Self(terms)
    }

    #[inline]
    fn pair(a: Term, b: Term) -> Self {
        match a.0.cmp(&b.0) {
            Ordering::Less => Self::from_sorted(&[a, b]),
            Ordering::Equal => Self::term(a.0, a.1 + b.1),
            Ordering::Greater => Self::from_sorted(&[b, a]),
        }
    }

    #[inline]
    pub(crate) fn from_sorted(terms: &[Term]) -> Self {
        // A copy of a fixed size needs no call of `memcpy`.
        Self(match *terms {
            [] => Terms::new(),
            [only] => Terms::from_buf_and_len([only; 2], 1),
            [first, second] => Terms::from_buf([first, second]),
            _ => Terms::from_slice(terms),
        })
    }

    #[inline]
    pub fn terms(&self) -> &[(Symbol, Exponent)] {
        &self.0
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.0.iter().map(|term| term.0)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_variables(&self) -> bool {
        self.0.last().is_some_and(|term| term.0.is_variable())
    }

    pub fn overflowed(&self) -> bool {
        self.0.iter().any(|term| term.1.overflowed())
    }

    pub fn coefficient(&self, symbol: Symbol) -> Exponent {
        self.0.iter().find(|term| term.0 == symbol).map_or(Exponent::ZERO, |term| term.1)
    }

    /// The sum of the coefficients.
    pub fn degree(&self) -> Exponent {
        self.0.iter().fold(Exponent::ZERO, |sum, term| sum + term.1)
    }

    /// `self + factor * other`
    pub fn plus(&self, factor: Exponent, other: &Self) -> Self {
        if factor.is_zero() || other.is_zero() {
            return self.clone();
        }
        if let (&[a], &[b]) = (self.terms(), other.terms()) {
            return Self::pair(a, (b.0, factor * b.1));
        }
        let mut sum = Scratch::new();
        merge(self.terms(), factor, other.terms(), |term| sum.push(term));
        Self::from_sorted(&sum)
    }

    pub fn times(&self, factor: Exponent) -> Self {
        Self::default().plus(factor, self)
    }

    /// Renames each symbol, dropping those that map to nothing.
    #[inline]
    pub fn rename(&self, mut to: impl FnMut(Symbol) -> Option<Symbol>) -> Self {
        let mut rename = |(symbol, coefficient): Term| Some((to(symbol)?, coefficient));
        // Nearly every form is this short, and needs no sorting.
        let pair = match *self.terms() {
            [] => [None; 2],
            [only] => [rename(only), None],
            [first, second] => [rename(first), rename(second)],
            ref terms => return terms.iter().copied().filter_map(rename).collect(),
        };
        match pair {
            [None, None] => Self::default(),
            [Some(only), None] | [None, Some(only)] => Self::from_sorted(&[only]),
            [Some(a), Some(b)] => Self::pair(a, b),
        }
    }
}

/// Terms are gathered on the stack, since a result is often shorter than its steps.
type Scratch = SmallVec<[Term; 16]>;

/// Gives the terms of `left + factor * right` in order. The factor is not zero.
#[inline]
pub(crate) fn merge(left: &[Term], factor: Exponent, right: &[Term], mut push: impl FnMut(Term)) {
    let mut left = left.iter().copied().peekable();
    for &(symbol, coefficient) in right {
        while let Some(earlier) = left.next_if(|term| term.0 < symbol) {
            push(earlier);
        }
        let added = factor * coefficient;
        let sum = left.next_if(|term| term.0 == symbol).map_or(added, |same| same.1 + added);
        if !sum.is_zero() {
            push((symbol, sum));
        }
    }
    left.for_each(push);
}

impl FromIterator<Term> for Form {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let mut all = Scratch::new();
        terms.into_iter().for_each(|term| all.push(term));
        let all = all.as_mut_slice();
        all.sort_unstable_by_key(|term| term.0);
        let mut length = 0;
        for index in 0..all.len() {
            match all.get(index + 1).filter(|next| next.0 == all[index].0) {
                Some(next) => all[index + 1].1 = all[index].1 + next.1,
                None if all[index].1.is_zero() => {}
                None => (all[length], length) = (all[index], length + 1),
            }
        }
        Self::from_sorted(&all[..length])
    }
}

impl ops::Add for &Form {
    type Output = Form;

    fn add(self, other: Self) -> Form {
        self.plus(Exponent::ONE, other)
    }
}

impl ops::Sub for &Form {
    type Output = Form;

    fn sub(self, other: Self) -> Form {
        self.plus(-Exponent::ONE, other)
    }
}
