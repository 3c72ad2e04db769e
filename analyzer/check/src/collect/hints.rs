//! What the name, the width and the limits of a number say of its type.

use num_traits::ToPrimitive;
use sctype_ir::Type;
use sctype_syntax::ast::{BinaryOp, Name};
use sctype_units::{Exponent, Symbol};

use super::*;
use crate::names::words;

const FRACTIONS: &[&str] = &[
    "fee",
    "fees",
    "bps",
    "bips",
    "percent",
    "percentage",
    "pct",
    "slippage",
    "tax",
    "ltv",
    "lltv",
    "discount",
    "commission",
];
/// From tenths to the finest precision in common use.
const FRACTION_DIGITS: (i8, i8) = (1, 30);
/// Projects also call hundredths and millionths basis points.
const BASIS_POINT_DIGITS: (i8, i8) = (2, 6);

/// A fee may be capped at a small part of a basis point.
const LIMIT_SLACK: i8 = 6;

/// What one name says.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// A base and its power.
    scale: Option<(Symbol, i32)>,
    /// The plausible scales of a name that ends like a fraction's.
    pub digits: Option<(i8, i8)>,
    pub mentions_fraction: bool,
    /// Whether it is what a fee comes to, rather than its rate.
    pub is_charge: bool,
    converts: bool,
    counts_digits: bool,
}

impl Reading {
    fn of(name: Name) -> Self {
        let words = words(&name);
        let words = Vec::from_iter(words.iter().map(String::as_str));
        // Other rates, such as an `exchangeRate` or a `rewardRate`, have units.
        let mentions_fraction = words == ["rate"] || words.iter().any(|word| FRACTIONS.contains(word));
        let is_charge =
            matches!(words[..], [.., "fee" | "premium" | "tax"] | [.., "fee" | "premium" | "tax", "amount"])
                && !words.iter().any(|word| {
                    matches!(*word, "before" | "after" | "for" | "with" | "without" | "less" | "token")
                });
        let plain = Self { mentions_fraction, is_charge, ..Self::default() };
        match words[..] {
            [_, .., "x" | "q", bits @ ("64" | "96" | "112" | "128" | "192")] => {
                Self { scale: bits.parse().ok().map(|bits| (Symbols::TWO, bits)), ..plain }
            }
            [.., "index" | "price"] | [.., "exchange" | "conversion", "rate"] | [.., "per", "share"] => {
                Self { converts: true, ..plain }
            }
            [.., "to" | "per", _] => plain,
            [_, .., "wad"] => Self { scale: Some((Symbols::TEN, 18)), ..plain },
            [_, .., "ray"] => Self { scale: Some((Symbols::TEN, 27)), ..plain },
            [.., "decimals"] => Self { counts_digits: true, ..plain },
            [.., "bps" | "bips"] => Self { digits: Some(BASIS_POINT_DIGITS), ..plain },
            [.., kind, "rate" | "ratio"] | [.., kind] if FRACTIONS.contains(&kind) || words == ["rate"] => {
                Self { digits: Some(FRACTION_DIGITS), ..plain }
            }
            _ => plain,
        }
    }
}

impl Collector<'_, '_> {
    pub(super) fn reading(&mut self, name: Name) -> Reading {
        *self.name_readings.entry(name).or_insert_with(|| Reading::of(name))
    }

    /// Takes the hints of a state variable or a field, where it is first read.
    pub(super) fn hint_slot(&mut self, value: &Value, ty: &Type, span: Span) {
        let Some(&(family, mut location)) = self.origins.get(&value.term) else { return };
        while let Term::Element(list, _) = self.out.terms[location] {
            location = list;
        }
        if let Term::Field(_, name) = self.out.terms[location]
            && self.hinted.insert(family)
        {
            self.hint(name, value, ty, span);
        }
    }

    pub(super) fn hint_parameters(&mut self, id: FunctionId) {
        let function = &self.program[id];
        for (index, (parameter, ty)) in function.ast.parameters.iter().zip(&function.parameters).enumerate() {
            if let Some(name) = parameter.name.filter(|_| self.frame.values[index].is_typed) {
                self.hint(name, &self.frame.values[index].clone(), ty, parameter.span);
            }
        }
    }

    fn hint(&mut self, name: Name, value: &Value, ty: &Type, span: Span) {
        if value.is_typed && self.in_project() {
            self.hint_local(name, value, ty, span);
            self.hint_fraction(name, value, ty, span);
            if let Some((base, power)) = self.reading(name).scale {
                self.state_hint(
                    Hint::Suffix(name),
                    &value.form,
                    &Form::term(base, Exponent::whole(power)),
                    span,
                );
            }
        }
    }

    /// A local's name gives no scale, because a product is often named like one of its factors.
    pub(super) fn hint_local(&mut self, name: Name, value: &Value, ty: &Type, span: Span) {
        if !value.is_typed || !self.in_project() {
            return;
        }
        let reading = self.reading(name);
        if reading.converts {
            let cause = self.term(Term::Field(value.term, name));
            let rate = self.atom(Atom::Rate(cause));
            self.state_hint(Hint::Converts(name), &value.form, &rate, span);
        }
        if let Some(widest) = most_decimals(ty) {
            self.hint_range(Hint::Narrow(name, (0, widest)), value, span);
        }
    }

    fn hint_fraction(&mut self, name: Name, value: &Value, ty: &Type, span: Span) {
        match (self.reading(name).digits, most_decimals(ty)) {
            (Some((least, greatest)), Some(widest)) if widest < greatest => {
                self.hint_range(Hint::NarrowFraction(name, (least, widest)), value, span)
            }
            (Some(digits), _) => self.hint_range(Hint::Fraction(name, digits), value, span),
            (None, _) => {}
        }
    }

    /// A fraction that may be at most `limit` has a scale not far above that.
    pub(super) fn hint_limit(&mut self, value: &Value, limit: TermId, span: Span) {
        let Some(name) = self.out.terms[value.term].variable_name() else { return };
        let size = self.out.terms.as_constant(limit).filter(|limit| limit.seconds == 0);
        let Some(digits) = size.and_then(|limit| limit.value.to_f64()).map(f64::log10) else { return };
        if value.is_typed && (1.0..=28.0).contains(&digits) && self.reading(name).digits.is_some() {
            let digits = (digits as i8 - 1, digits as i8 + LIMIT_SLACK);
            self.hint_range(Hint::Limit(name, digits), value, span);
        }
    }

    /// Bits that are cut from a word and named as decimals are too few to hold a power of ten.
    pub(super) fn unpack_decimals(&mut self, name: Name, value: Value) -> Value {
        let is_unpacked =
            matches!(self.out.terms[value.term], Term::Binary(BinaryOp::BitAnd | BinaryOp::Shr, ..));
        if is_unpacked && self.reading(name).counts_digits { self.decimals(value.term) } else { value }
    }

    fn hint_range(&mut self, hint: Hint, value: &Value, span: Span) {
        let digits = hint.digits().unwrap_or_default();
        let bounds =
            Bounds { value: value.term, digits, may_be_time: false, may_be_amount: false, is_hinted: true };
        let range = self.atom(Atom::Literal(bounds));
        self.state_hint(hint, &value.form, &range, span);
    }

    fn state_hint(&mut self, hint: Hint, form: &Form, hinted: &Form, span: Span) {
        let site = self.site(SiteKind::Hint(hint), span, [None, Some(span)]);
        let constraint = self.equate(form, hinted, site);
        (constraint.facets, constraint.basis) = match hint {
            Hint::Converts(_) => (Facets::Unit, Basis::Conversion),
            Hint::Suffix(_) => (Facets::Scale, Basis::Denominator),
            _ => (Facets::Scale, Basis::Plausible),
        };
    }
}

/// The largest value of a narrow integer is at least a few basis points.
fn most_decimals(ty: &Type) -> Option<i8> {
    if let Type::Int { bits: bits @ ..=32, .. } = *ty { Some(bits as i8 / 3 + 3) } else { None }
}
