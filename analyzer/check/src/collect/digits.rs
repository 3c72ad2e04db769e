//! Counts of digits, such as `decimals()` and `18 - d`, whose values become scales under `10 **`.

use sctype_findings::Rule;
use sctype_ir::Type;
use sctype_syntax::ast::BinaryOp;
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
        if let (Type::Int { bits: 8, .. }, Some(name)) = (ty, self.out.terms[term].variable_name())
            && name.to_lowercase().trim_matches('_').ends_with("decimals")
        {
            self.digit_terms.insert(term);
        }
    }

    /// Keeps the value of a count of digits that is written to storage.
    pub(super) fn store_digits(&mut self, family: FamilyId, location: TermId, value: TermId, site: SiteId) {
        let is_named_decimals = matches!(self.out.terms[location], Term::Field(_, name) if name.to_lowercase().ends_with("decimals"));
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

    /// `require(feed.decimals() == 8)`
    pub(super) fn learn_required_decimals(&mut self, test: Term) {
        let Term::Binary(BinaryOp::Eq, a, b) = test else { return };
        for (read, count) in [(a, b), (b, a)] {
            if let (Term::Decimals(address), Some(count)) =
                (self.out.terms[read], self.out.terms.as_small_integer(count))
            {
                self.out.tokens.decimals.push((address, count));
            }
        }
    }

    /// A product within an exponent is a count of digits, whatever its other factor is.
    pub(super) fn allow_digits_in(&mut self, exponent: Span) {
        let (sites, file) = (&self.out.sites, self.frame.file);
        let is_inside = |fault: &mut Fault| {
            let site = &sites[fault.site];
            fault.rule == Rule::DecimalsAsAmount && site.file == file && exponent.contains(site.span)
        };
        while self.out.faults.pop_if(is_inside).is_some() {}
    }

    /// Reports `10 ^ decimals`, and says whether it did.
    pub(super) fn misuses_caret(&mut self, [base, exponent]: [&Use; 2], span: Span) -> bool {
        let text = &self.program.sources.file(self.frame.file).text;
        let is_count = self.counts_digits(exponent.value.term)
            || self
                .out
                .terms
                .as_small_integer(exponent.value.term)
                .is_some_and(|count| (2..=MAX_DIGITS).contains(&count));
        if !is_count || crate::explain::excerpt(text, base.span) != "10" || !self.in_project() {
            return false;
        }
        let text = crate::explain::excerpt(text, exponent.span);
        let site = self.site(SiteKind::Operator(BinaryOp::BitXor), span, [None, Some(span)]);
        self.out.faults.push(Fault {
            rule: Rule::DecimalsAsAmount,
            site,
            message: format!("`^` is a bitwise exclusive or, and the power is `10 ** {text}`"),
            labels: [String::new(), "no power of ten".to_owned()],
            related: Vec::new(),
            note: Some(format!("`10 ^ 18` is {} in place of 10^18", 10 ^ 18)),
            amount: None,
        });
        true
    }

    /// Reports `amount * decimals()`, and says whether it did.
    pub(super) fn misuses_digits(&mut self, op: BinaryOp, operands: [&Use; 2], span: Span) -> bool {
        let Some(digits) = operands.iter().position(|operand| self.counts_digits(operand.value.term)) else {
            return false;
        };
        let other = &operands[1 - digits].value;
        // `2 * decimals` and `decimals / 2` are still counts of digits.
        let is_small =
            self.out.terms.as_small_integer(other.term).is_some_and(|count| count != 10 && count < 100);
        if is_small || !self.in_project() {
            return false;
        }
        let mut labels = [String::new(), String::new()];
        labels[digits] = "a count of digits, such as 18".to_owned();
        let site = self.site(SiteKind::Operator(op), span, operands.map(|operand| Some(operand.span)));
        let text = &self.program.sources.file(self.frame.file).text;
        let text = crate::explain::excerpt(text, operands[digits].span);
        let is_divisor = op == BinaryOp::Div && digits == 1;
        let role = if is_divisor { "divisor" } else { "factor" };
        // `10 * decimals` is a slip for `10 ** decimals`.
        let is_slip = op == BinaryOp::Mul && self.out.terms.as_small_integer(other.term) == Some(10);
        self.out.faults.push(Fault {
            rule: Rule::DecimalsAsAmount,
            site,
            message: format!("`{text}` is a count of digits, but is used as a {role}"),
            labels,
            related: Vec::new(),
            note: Some(crate::names::missing_power(&text, if is_slip { 10 } else { 1 }, is_divisor)),
            amount: None,
        });
        true
    }
}
