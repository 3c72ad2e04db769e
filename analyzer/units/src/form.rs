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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(SmallVec<[(Symbol, Exponent); 2]>);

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
        if factor.is_zero() {
            return self.clone();
        }
        let (left, right) = (self.terms(), other.terms());
        let (mut i, mut j) = (0, 0);
        let mut sum = SmallVec::new();
        while i < left.len() && j < right.len() {
            match left[i].0.cmp(&right[j].0) {
                Ordering::Less => {
                    sum.push(left[i]);
                    i += 1;
                }
                Ordering::Greater => {
                    sum.push((right[j].0, factor * right[j].1));
                    j += 1;
                }
                Ordering::Equal => {
                    let coefficient = left[i].1 + factor * right[j].1;
                    if !coefficient.is_zero() {
                        sum.push((left[i].0, coefficient));
                    }
                    i += 1;
                    j += 1;
                }
            }
        }
        sum.extend_from_slice(&left[i..]);
        sum.extend(right[j..].iter().map(|&(symbol, coefficient)| (symbol, factor * coefficient)));
        Self(sum)
    }

    pub fn times(&self, factor: Exponent) -> Self {
        Self::default().plus(factor, self)
    }

    /// Renames each symbol, dropping those that map to nothing.
    pub fn rename(&self, mut to: impl FnMut(Symbol) -> Option<Symbol>) -> Self {
        self.0.iter().filter_map(|&(symbol, coefficient)| Some((to(symbol)?, coefficient))).collect()
    }
}

impl FromIterator<(Symbol, Exponent)> for Form {
    fn from_iter<I: IntoIterator<Item = (Symbol, Exponent)>>(terms: I) -> Self {
        let mut terms: SmallVec<[(Symbol, Exponent); 2]> = terms.into_iter().collect();
        terms.sort_unstable_by_key(|term| term.0);
        terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 = earlier.1 + later.1;
            }
            same
        });
        terms.retain(|term| !term.1.is_zero());
        Self(terms)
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
