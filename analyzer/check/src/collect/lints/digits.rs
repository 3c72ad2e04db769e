//! Finds a count of digits that is taken for its power of ten, and the reverse.

use sctype_lexicon::Quantity;
use sctype_syntax::ast::{BinaryOp, Name};

use super::*;
use crate::collect::call::Invocation;

impl Collector<'_, '_> {
    /// Reports `10 ^ decimals`, and says whether it did.
    pub(in crate::collect) fn misuses_caret(&mut self, [base, exponent]: [&Use; 2], span: Span) -> bool {
        let text = &self.program.sources.file(self.frame.file).text;
        let is_slip = &text[base.span.start as usize..base.span.end as usize] == "10" && self.in_project();
        if is_slip {
            let site =
                self.site(SiteKind::Operator(BinaryOp::BitXor), span, [Some(base.span), Some(exponent.span)]);
            self.lint(site, LintKind::CaretPower);
        }
        is_slip
    }

    /// Reports `amount * decimals`, and says whether it is sure to be a slip.
    pub(in crate::collect) fn misuses_digits(
        &mut self,
        op: BinaryOp,
        operands: [&Use; 2],
        span: Span,
    ) -> bool {
        let terms = operands.map(|operand| operand.value.term);
        let known = operands
            .iter()
            .position(|it| it.value.role == literal::Role::Digits || self.counts_digits(it.value.term));
        // A constant `DECIMALS` is as often a power of ten.
        let is_held = terms.map(|term| !matches!(self.out.terms[term], Term::Named(_)));
        let Some(side) = known.or_else(|| (0..2).find(|&at| is_held[at] && self.names_digits(terms[at])))
        else {
            return false;
        };
        // One count of digits is never divided by another, but one power is.
        if known.is_none() && terms.iter().all(|&term| self.names_digits(term)) {
            return false;
        }
        // `2 * decimals` and `decimals / 2` are still counts of digits.
        let is_small =
            self.out.terms.as_small_integer(terms[1 - side]).is_some_and(|it| it != 10 && it < 100);
        let is_count =
            operands[side].value.role == literal::Role::Digits && !operands[1 - side].value.is_typed;
        // A count may be made a fixed-point number, to serve as an exponent.
        let is_wrapped = self.out.terms.as_constant(terms[1 - side]).and_then(power_of_ten) == Some(18)
            && op == BinaryOp::Mul;
        if is_small || is_count || is_wrapped || !self.in_project() {
            return false;
        }
        let site = self.site(SiteKind::Operator(op), span, operands.map(|operand| Some(operand.span)));
        let slot = self.origins.get(&terms[side]).map(|origin| origin.0);
        self.lint(site, LintKind::DigitsAsFactor { side, is_named: known.is_none(), slot });
        known.is_some()
    }

    /// A product that is named as decimals is a count of digits, such as a weighted mean of some.
    pub(in crate::collect) fn excuse_digit_products(&mut self, name: Name, span: Span) {
        if self.subjects.reading(name).is(Quantity::Digits) {
            self.retract_digit_lints(span);
        }
    }

    fn retract_digit_lints(&mut self, span: Span) {
        let (sites, file) = (&self.out.sites, self.frame.file);
        let is_inside = |lint: &mut Lint| {
            let site = &sites[lint.site];
            matches!(lint.kind, LintKind::DigitsAsFactor { .. })
                && site.file == file
                && span.contains(site.span)
        };
        while self.out.lints.pop_if(is_inside).is_some() {}
    }

    /// A routine for multiplying is not at fault for the count of digits that it is given.
    pub(in crate::collect) fn move_digit_lints(&mut self, first: usize, call: Invocation) {
        for index in first..self.out.lints.len() {
            let Lint { site, kind: LintKind::DigitsAsFactor { side, is_named, slot } } =
                self.out.lints[index]
            else {
                continue;
            };
            let is_count = |it: &&Use| {
                it.value.role == literal::Role::Digits
                    || self.counts_digits(it.value.term)
                    || self.names_digits(it.value.term)
            };
            let Some(count) = call.arguments.iter().find(is_count) else { continue };
            let mut operands = [Some(call.span); 2];
            operands[side] = Some(count.span);
            let site = self.site(self.out.sites[site].kind, call.span, operands);
            self.out.lints[index] = Lint { site, kind: LintKind::DigitsAsFactor { side, is_named, slot } };
        }
    }

    pub(in crate::collect) fn names_digits(&mut self, term: TermId) -> bool {
        self.entry.named_digits.contains(&term)
            || self.out.terms[term]
                .variable_name()
                .is_some_and(|name| self.subjects.reading(name).is(Quantity::Digits))
    }

    /// Reports `10 ** decimals - 18`, which lacks its brackets.
    pub(in crate::collect) fn lint_exponent(&mut self, [power, count]: [&Use; 2], site: SiteId) {
        let Term::Binary(BinaryOp::Pow, base, exponent) = self.out.terms[power.value.term] else { return };
        let small = |term| self.out.terms.as_small_integer(term);
        let (is_ten, is_count) =
            (small(base) == Some(10), small(count.value.term).is_some_and(|it| (2..=36).contains(&it)));
        if is_ten
            && self.in_project()
            && (self.mentions_digits(count.value.term) || is_count && self.mentions_digits(exponent))
        {
            self.lint(site, LintKind::DigitsBesidePower);
        }
    }

    /// Reports `decimals ** 10` and `10 ** unit`.
    pub(in crate::collect) fn lint_power(&mut self, [base, exponent]: [&Use; 2], span: Span) {
        // A product within an exponent is a count of digits, whatever its other factor is.
        self.retract_digit_lints(exponent.span);

        let mut kinds = Vec::new();
        let is_ten = self.out.terms.as_small_integer(exponent.value.term) == Some(10);
        if is_ten && self.mentions_digits(base.value.term) {
            kinds.push(LintKind::DigitsAsBase);
        } else if self.out.terms.as_small_integer(base.value.term) == Some(10) {
            self.powers_in(exponent.value.term, &mut kinds);
        }
        for kind in kinds {
            let site =
                self.site(SiteKind::Operator(BinaryOp::Pow), span, [Some(base.span), Some(exponent.span)]);
            self.lint(self.visible_site(site), kind);
        }
    }

    fn mentions_digits(&mut self, term: TermId) -> bool {
        match self.out.terms[term] {
            Term::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) if self.out.terms.is_small(term) => {
                self.mentions_digits(a) || self.mentions_digits(b)
            }
            _ => self.counts_digits(term) || self.names_digits(term),
        }
    }

    fn powers_in(&self, exponent: TermId, found: &mut Vec<LintKind>) {
        let terms = &self.out.terms;
        let is_power = match terms[exponent] {
            Term::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) if terms.is_small(exponent) => {
                return [a, b].into_iter().for_each(|part| self.powers_in(part, found));
            }
            Term::Binary(BinaryOp::Pow, base, _) => terms.as_small_integer(base) == Some(10),
            _ => terms.as_constant(exponent).and_then(power_of_ten) >= Some(3),
        };
        let slot = self.origins.get(&exponent).map(|origin| origin.0);
        found.extend((is_power || slot.is_some()).then_some(LintKind::PowerAsDigits { slot }));
    }
}
