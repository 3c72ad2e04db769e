//! Counts of digits, such as `decimals()` and `18 - d`, whose values become scales under `10 **`.

use sctype_ir::Type;
use sctype_lexicon::Quantity;
use sctype_syntax::ast::{BinaryOp, Name};
use sctype_units::Exponent;

use super::*;

/// No scale that fits in a word has more digits.
const MAX_DIGITS: i32 = 77;

impl Collector<'_, '_> {
    pub(super) fn decimals(&mut self, address: TermId) -> Value {
        Value::typed(self.term(Term::Decimals(address)), Form::of(Symbols::DIGITS))
    }

    /// The scale of ten to this power.
    pub(super) fn power_of_ten(&mut self, exponent: TermId) -> Form {
        if let Some(digits) =
            self.out.terms.as_small_integer(exponent).filter(|digits| digits.abs() <= MAX_DIGITS)
        {
            return Symbols::power_of_ten(digits);
        }
        if let Some(&(family, location)) = self.origins.get(&exponent) {
            return Form::of(self.out.symbols.cell(family, location, Facets::Scale).0);
        }
        match self.out.terms[exponent] {
            _ if !self.out.terms.is_small(exponent) => {}
            Term::Decimals(address) => return self.atom(Atom::Decimals(address)),
            Term::Binary(BinaryOp::Add, a, b) => return &self.power_of_ten(a) + &self.power_of_ten(b),
            Term::Binary(BinaryOp::Sub, a, b) => return &self.power_of_ten(a) - &self.power_of_ten(b),
            Term::Binary(BinaryOp::Mul, a, b) => {
                for (count, digits) in [(a, b), (b, a)] {
                    if let Some(count) = self.out.terms.as_small_integer(count) {
                        return self.power_of_ten(digits).times(Exponent::whole(count));
                    }
                }
            }
            // A constant in one arm stands in for ether or for a failed call.
            Term::Choice(_, a, b) => match [a, b].map(|arm| self.out.terms.as_constant(arm).is_some()) {
                [true, true] if a == Terms::ZERO || b == Terms::ZERO => return self.power_of_ten(a.max(b)),
                [true, false] if self.is_read_decimals(b) => return self.power_of_ten(b),
                [false, true] if self.is_read_decimals(a) => return self.power_of_ten(a),
                _ => {}
            },
            _ => {}
        }
        self.unknown_form(exponent, Facets::Scale)
    }

    fn is_read_decimals(&self, term: TermId) -> bool {
        matches!(self.out.terms[term], Term::Decimals(_))
    }

    /// Whether a value is some decimals, or a sum or difference with them.
    pub(super) fn counts_digits(&self, term: TermId) -> bool {
        match self.out.terms[term] {
            Term::Decimals(_) => true,
            Term::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) | Term::Choice(_, a, b) => {
                self.out.terms.is_small(term) && (self.counts_digits(a) || self.counts_digits(b))
            }
            _ if self.digit_terms.contains(&term) => true,
            _ => self.origins.get(&term).is_some_and(|origin| self.digit_families.contains(&origin.0)),
        }
    }

    /// A variable named `decimals` may hold the power instead, unless it has only eight bits.
    pub(super) fn note_digits(&mut self, term: TermId, ty: &Type) {
        if matches!(ty, Type::Int { bits: 8, .. }) && self.names_digits(term) {
            self.digit_terms.insert(term);
        }
    }

    /// Keeps the value of a count of digits that is written to storage.
    pub(super) fn store_digits(&mut self, family: FamilyId, location: TermId, value: TermId, site: SiteId) {
        let is_named_decimals = self.names_digits(location);
        let basis = match self.out.terms.as_small_integer(value) {
            Some(1..=MAX_DIGITS) if is_named_decimals => Basis::Suggested,
            _ if self.counts_digits(value) => Basis::Defining,
            _ => return,
        };
        self.digit_families.insert(family);
        let slot = Form::of(self.out.symbols.cell(family, location, Facets::Scale).0);
        let digits = self.power_of_ten(value);
        let constraint = self.equate(&slot, &digits, site);
        (constraint.facets, constraint.basis) = (Facets::Scale, basis);
    }

    /// Notes the count in a declared scale such as `D{priceDecimals}`.
    pub(super) fn note_declared_digits(&mut self, power: &Value) {
        if let Term::Binary(BinaryOp::Pow, _, count) = self.out.terms[power.term]
            && let Some(variable) = usage::sole_variable(&power.form)
            && let Some(name) = self.out.terms.last_name(count)
        {
            self.annotations.counts.entry(variable).or_insert(name);
        }
    }

    /// Such a count is decimals of its own unless the code stores some in it. Left unknown, it would take
    /// whatever value makes a wrong formula right.
    pub(super) fn fix_declared_digits(&mut self) {
        for (variable, name) in std::mem::take(&mut self.annotations.counts) {
            let count = Form::of(variable);
            if self.out.family(&count).is_none_or(|it| !self.digit_families.contains(&it)) {
                let (owner, site) =
                    (self.term(Term::Fresh(name)), self.site(SiteKind::Promise, Span::default(), [None; 2]));
                self.out.tokens.counts.insert(owner);
                let decimals = self.atom(Atom::Decimals(owner));
                let constraint = self.equate(&count, &decimals, site);
                (constraint.facets, constraint.basis) = (Facets::Scale, Basis::Suggested);
                constraint.guard = Guards::ALWAYS;
            }
        }
    }

    /// `require(feed.decimals() == 8)`
    pub(super) fn learn_required_decimals(&mut self, test: Term) {
        // Without the interface's source, neither side is known to be a number.
        let (Term::Binary(BinaryOp::Eq, a, b) | Term::Same(a, b)) = test else { return };
        if let (Term::Decimals(a), Term::Decimals(b)) = (self.out.terms[a], self.out.terms[b]) {
            self.out.tokens.same_decimals.push([a, b]);
        }
        for (read, count) in [(a, b), (b, a)] {
            if let (Term::Decimals(address), Some(count)) =
                (self.out.terms[read], self.out.terms.as_small_integer(count))
            {
                self.out.tokens.decimals.push((address, count));
            }
        }
    }

    /// A small constant, or bits that are cut from a word, are too few to be a power of ten, if they are named
    /// as decimals.
    pub(super) fn unpack_decimals(&mut self, name: Name, value: Value) -> Value {
        let is_unpacked =
            matches!(self.out.terms[value.term], Term::Binary(BinaryOp::BitAnd | BinaryOp::Shr, ..));
        let is_fetched = self
            .out
            .family(&value.form)
            .is_some_and(|it| matches!(self.out.symbols.root(it), Family::Object(_)));
        if is_fetched && value.is_typed && self.subjects.reading(name).is(Quantity::Digits) {
            self.entry.named_digits.insert(value.term);
        }
        let is_count = self.out.terms.as_small_integer(value.term).is_some_and(literal::is_digit_count);
        if is_count && self.subjects.reading(name).is(Quantity::Digits) {
            return Value { role: literal::Role::Digits, ..value };
        }
        if is_unpacked && self.subjects.reading(name).is(Quantity::Digits) {
            self.decimals(value.term)
        } else {
            value
        }
    }
}
