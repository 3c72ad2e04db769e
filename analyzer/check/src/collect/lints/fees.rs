//! Infers which amounts are fees, and finds those that are worked out or tested the wrong way.

use sctype_lexicon::{Quantity, Tag};
use sctype_syntax::ast::{BinaryOp, Name};

use super::*;

impl Collector<'_, '_> {
    /// Whether a value is a fraction of an amount, at a rate that is named like a fee.
    pub(in crate::collect) fn is_fee(&mut self, value: TermId) -> bool {
        self.entry.fees.contains(&value)
            || match self.out.terms[value] {
                Term::Binary(BinaryOp::Div, product, _) => match self.out.terms[product] {
                    Term::Binary(BinaryOp::Mul, a, b) => self.names_fee(a) || self.names_fee(b),
                    _ => false,
                },
                _ => self.names_fee(value),
            }
    }

    fn names_fee(&mut self, term: TermId) -> bool {
        self.out.terms[term].variable_name().is_some_and(|name| self.is_fee_name(name))
    }

    /// `amountAfterFee` mentions a fee, but is none.
    fn is_fee_name(&mut self, name: Name) -> bool {
        self.subjects.reading(name).is_fee
    }

    /// Notes a value that is given the name of a fee. `fee = amount * 10000 / feeBps` has the right type,
    /// but is more than the amount.
    pub(in crate::collect) fn lint_fee(&mut self, name: Name, value: &Value, span: Span) {
        let is_charge = self.is_fee_name(name) && !self.subjects.reading(name).is(Quantity::Fraction);
        if !is_charge || !value.is_typed || !self.entry.fees.insert(value.term) {
            return;
        }
        let terms = &self.out.terms;
        let Term::Binary(BinaryOp::Div, product, divisor) = terms[value.term] else { return };
        let (Term::Binary(BinaryOp::Mul, a, b), Some(rate)) =
            (terms[product], terms[divisor].variable_name())
        else {
            return;
        };
        let scale = [a, b].into_iter().find_map(|factor| terms.as_constant(factor).and_then(power_of_ten));
        let Some(digits @ 2..) = scale.filter(|_| self.in_project()) else { return };
        // Any other rate at more decimals may be a rate of exchange.
        let is_fraction = self.names_fraction(divisor) || digits <= 4 && self.names_rate(divisor);
        // One fee over the rate of another gives the whole of which it is a part.
        if is_fraction && !self.is_fee(a) && !self.is_fee(b) {
            let site = self.site(SiteKind::Definition(Some(name)), span, [None, Some(span)]);
            self.lint(site, LintKind::InvertedFee { name, rate, digits });
        }
    }

    /// Notes `amount >= minimum`.
    pub(in crate::collect) fn note_floor(&mut self, op: BinaryOp, operands: [&Use; 2], span: Span) {
        for (floor, amount) in [(operands[0], operands[1]), (operands[1], operands[0])] {
            let name = self.out.terms[floor.value.term].variable_name();
            if amount.value.is_typed && name.is_some_and(|it| self.subjects.reading(it).tags.has(Tag::Floor))
            {
                let site = self.site(SiteKind::Operator(op), span, [Some(floor.span), Some(amount.span)]);
                self.entry.floors.push((amount.value.term, site));
            }
        }
    }

    /// Reports a floor that was tested on an amount, and never on what is left of it after a fee.
    pub(in crate::collect) fn lint_floors(&mut self) {
        let floors = std::mem::take(&mut self.entry.floors);
        let tested = FxHashSet::from_iter(floors.iter().map(|floor| floor.0));
        for (amount, site) in floors {
            let deduction = self.entry.deductions.get(&amount).filter(|rest| !tested.contains(&rest.0));
            if let Some(&(_, deduction)) = deduction {
                self.lint(site, LintKind::GrossAgainstFloor { deduction });
            }
        }
    }
}
