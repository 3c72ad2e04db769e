//! Numbers whose use shows them to be plain fractions, which convert no tokens.

use sctype_findings::Rule;
use sctype_syntax::ast::{BinaryOp, Name};

use super::{literal::power_of_ten, *};

impl Collector<'_, '_> {
    /// In `amount * fee / 10000`, the fee is a pure number, and 10000 is its scale.
    pub(super) fn note_fraction(&mut self, factors: [TermId; 2], divisor: TermId, span: Span) {
        let terms = &self.out.terms;
        let Some(digits @ 2..=5) = terms.as_constant(divisor).and_then(power_of_ten) else { return };
        let fractions = factors.map(|term| {
            (matches!(self.out.terms[term], Term::Field(..)) && self.names_fraction(term)).then_some(term)
        });
        let ([Some(fraction), None] | [None, Some(fraction)]) = fractions else { return };
        if factors.iter().all(|factor| self.entry.factors.contains_key(factor)) {
            let form = self.entry.factors[&fraction].clone();
            self.state_pure(&form, Basis::Code, span);
            let site = self.site(SiteKind::Denominator, span, [None, Some(span)]);
            let constraint = self.equate(&form, &Symbols::power_of_ten(digits), site);
            (constraint.facets, constraint.basis) = (Facets::Scale, Basis::Denominator);
        }
    }

    /// Reports `fee = amount * 10000 / feeBps`, which has the right type but is more than the amount.
    pub(super) fn find_inverted_fee(&mut self, name: Name, value: TermId, span: Span) {
        let terms = &self.out.terms;
        let Term::Binary(BinaryOp::Div, product, divisor) = terms[value] else { return };
        let (Term::Binary(BinaryOp::Mul, a, b), Some(rate)) =
            (terms[product], terms[divisor].variable_name())
        else {
            return;
        };
        let scale = [a, b].into_iter().find_map(|factor| terms.as_constant(factor).and_then(power_of_ten));
        let Some(digits @ 2..) = scale.filter(|_| self.in_project()) else { return };
        // One fee over the rate of another gives the whole of which it is a part.
        if self.reading(name).is_charge
            && !self.names_fraction(a)
            && !self.names_fraction(b)
            && self.reading(rate).digits.is_some()
            && self.entry.inverted_fees.insert(value)
        {
            let site = self.site(SiteKind::Definition(Some(name)), span, [None, Some(span)]);
            self.out.faults.push(Fault {
                rule: Rule::MeaningMismatch,
                site,
                message: format!(
                    "`{name}` is worked out by dividing by the rate `{rate}`, where a fee multiplies by it"
                ),
                labels: [String::new(), format!("multiplies by 10^{digits} and divides by `{rate}`")],
                related: Vec::new(),
                note: Some(
                    "the fee is too large by the square of the rate's inverse, and grows as the rate falls"
                        .to_owned(),
                ),
                amount: None,
            });
        }
    }

    fn names_fraction(&mut self, term: TermId) -> bool {
        let Some(name) = self.out.terms[term].variable_name() else { return false };
        self.reading(name).mentions_fraction
    }

    /// In `1e18 - x`, `x` is a pure number unless it is an amount or a time.
    pub(super) fn note_complement(&mut self, whole: &Value, part: &Value, span: Span) {
        if part.is_typed
            && self.out.terms.as_constant(whole.term).and_then(power_of_ten).is_some_and(|digits| digits >= 2)
        {
            self.state_pure(&part.form, Basis::Complement, span);
        }
    }

    fn state_pure(&mut self, form: &Form, basis: Basis, span: Span) {
        let site = self.site(SiteKind::Fraction, span, [None; 2]);
        let constraint = self.equate(&Form::default(), form, site);
        (constraint.facets, constraint.basis) = (Facets::Unit, basis);
    }
}
