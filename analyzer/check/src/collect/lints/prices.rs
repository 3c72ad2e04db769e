//! Finds a price that is applied the wrong way up, going by what it is named the price of.

use sctype_lexicon::{Quantity, Tag};
use sctype_syntax::ast::{BinaryOp, Name};
use smallvec::SmallVec;

use super::*;

/// A longer formula is seldom a plain conversion.
const MAX_FACTORS: usize = 6;

/// The factors of a formula that are not constant, each with its power.
type Factors = SmallVec<[(TermId, i32); MAX_FACTORS]>;

impl Collector<'_, '_> {
    /// Keeps the name that this function knows a value by.
    pub(in crate::collect) fn note_name(&mut self, name: Name, value: &Value) {
        if self.frame.keeps_names && (value.is_typed || value.reference.is_some()) {
            self.frame.names.insert(value.term, name);
        }
    }

    /// An amount of gold times `goldPrice` is no longer gold, and what is divided by it was not gold before.
    pub(in crate::collect) fn lint_price(&mut self, result: Name, value: &Value, span: Span) {
        let formula = self.unrounded(value.term);
        let is_formula = matches!(self.out.terms[formula], Term::Binary(BinaryOp::Mul | BinaryOp::Div, ..));
        if !self.frame.keeps_names || !is_formula || self.frame.names.contains_key(&formula) {
            return;
        }
        let mut factors = Factors::new();
        if self.add_factors(formula, 1, &mut factors).is_none() {
            return;
        }
        let (mut prices, mut amounts) = (Vec::new(), Vec::new());
        for (term, power) in factors {
            let name = self.name_of(term).unwrap_or_default();
            match self.subjects.reading(name).quantity.map(|it| it.0) {
                Some(Quantity::Price) => prices.push((self.priced(term, name), name, power)),
                Some(Quantity::Amount) | None if power == 1 => amounts.push(name),
                _ => {}
            }
        }
        let ([amount], lexicon) = (&amounts[..], self.subjects.lexicon) else { return };
        let is_amount = self.subjects.reading(result).quantity.is_none_or(|it| it.0 == Quantity::Amount);
        // A formula that a callee works out is judged there.
        let text = &self.program.sources.file(self.frame.file).text[span.start as usize..span.end as usize];
        for (priced, price, power) in
            prices.iter().filter(|it| !it.0.is_empty() && text.contains(it.1.as_str()))
        {
            // The price in two currencies converts between those.
            if prices.iter().any(|other| other.0 == *priced && other.2 != *power) {
                continue;
            }
            let [is_given, is_result] = [amount, &result].map(|name| lexicon.counts(name, priced));
            let named = match power {
                -1 if is_given && !is_result => *amount,
                1 if is_result && is_amount && prices.len() == 1 && !lexicon.counts(amount, &priced[..1]) => {
                    result
                }
                _ => continue,
            };
            let site = self.site(SiteKind::Definition(Some(result)), span, [None, Some(span)]);
            return self.lint(site, LintKind::InvertedPrice { price: *price, named, divides: *power < 0 });
        }
    }

    fn name_of(&self, term: TermId) -> Option<Name> {
        self.frame.names.get(&term).copied().or_else(|| self.out.terms.last_name(term))
    }

    /// A field that is only called `price` is the price of what its struct is named after.
    fn priced(&self, term: TermId, name: Name) -> Vec<String> {
        let own = self.subjects.lexicon.priced(&name);
        match self.out.terms[term] {
            Term::Field(owner, _) if own.is_empty() => {
                self.name_of(owner).map(|it| self.subjects.lexicon.priced(&it)).unwrap_or_default()
            }
            _ => own,
        }
    }

    /// Goes down to the values that have names. There are none if that takes too many.
    fn add_factors(&self, term: TermId, power: i32, factors: &mut Factors) -> Option<()> {
        let term = if self.frame.names.contains_key(&term) { term } else { self.unrounded(term) };
        match self.out.terms[term] {
            _ if factors.len() == MAX_FACTORS || !self.out.terms.is_small(term) => return None,
            _ if self.frame.names.contains_key(&term) => factors.push((term, power)),
            Term::Constant(_) | Term::Binary(BinaryOp::Pow, ..) => {}
            Term::Binary(BinaryOp::Add, rounded, half) if self.entry.halves.contains(&half) => {
                self.add_factors(rounded, power, factors)?
            }
            Term::Binary(op @ (BinaryOp::Mul | BinaryOp::Div), a, b) => {
                self.add_factors(a, power, factors)?;
                self.add_factors(b, if op == BinaryOp::Mul { power } else { -power }, factors)?;
            }
            _ if self.name_of(term).is_some_and(|it| self.subjects.lexicon.tags(&it).has(Tag::Scale)) => {}
            _ => factors.push((term, power)),
        }
        Some(())
    }
}
