//! States what is expected of a number from the way that it is used.

use num_traits::ToPrimitive;
use sctype_lexicon::{Noun, Quantity, Tag};
use sctype_syntax::ast::BinaryOp;
use sctype_units::Symbol;

use super::{
    formula::Receiver,
    naming::{FRACTION_DIGITS, MOST_DIGITS},
    *,
};

impl Collector<'_, '_> {
    pub(super) fn site_here(&self, kind: SiteKind, span: Span) -> Site {
        Site {
            file: self.frame.file,
            span,
            function: self.frame.function,
            kind,
            operands: [None, Some(span)],
        }
    }

    /// In `amount * fee / 10000`, the fee is a pure number, and 10000 is its scale. Either name shows which is which.
    pub(super) fn expect_denominator(&mut self, factors: [TermId; 2], divisor: TermId, span: Span) {
        let Some(digits @ 2..=5) = self.out.terms.as_constant(divisor).and_then(power_of_ten) else { return };
        let mut fractions = factors.map(|term| self.names_fraction(term).then_some(term));
        if fractions == [None; 2] {
            fractions = factors.map(|term| {
                Some(term).filter(|it| self.entry.quantities.get(it).is_none_or(|&it| it == Quantity::Price))
            });
        }
        let ([Some(fraction), None] | [None, Some(fraction)]) = fractions else { return };
        if factors.iter().all(|factor| self.entry.factors.contains_key(factor)) {
            let (form, site) =
                (self.entry.factors[&fraction].clone(), self.site_here(SiteKind::Denominator, span));
            self.expect(Expectation::PureFraction, &form, &Form::default(), site);
            self.expect(Expectation::Denominator, &form, &Symbols::power_of_ten(digits), site);
        }
    }

    /// In `x - x * k`, `k` is a fraction, whatever its name.
    pub(super) fn expect_part(&mut self, whole: &Value, part: &Use) {
        let Term::Binary(BinaryOp::Mul, x, y) = self.out.terms[part.value.term] else { return };
        let Some(factor) = [(x, y), (y, x)].into_iter().find(|it| it.0 == whole.term && x != y) else {
            return;
        };
        if let Some(form) = self.entry.factors.get(&factor.1).filter(|_| whole.is_typed && self.in_project())
        {
            let (fraction, site) =
                (Value::typed(factor.1, form.clone()), self.site_here(SiteKind::Denominator, part.span));
            self.expect_range(Expectation::FractionScale, &fraction, (1, MOST_DIGITS), FRACTION_DIGITS, site);
        }
    }

    /// A setting or an input that is multiplied by one whole token may count whole tokens.
    pub(super) fn note_whole(&mut self, [a, b]: [&Value; 2], product: TermId) {
        let (count, unit) = if a.is_typed { (a, b) } else { (b, a) };
        let is_unit = match self.out.terms[unit.term] {
            Term::Binary(BinaryOp::Pow, _, digits) => {
                !matches!(self.out.terms[digits], Term::Binary(BinaryOp::Add | BinaryOp::Sub, ..))
            }
            _ => matches!(self.out.terms.as_constant(unit.term).and_then(power_of_ten), Some(9 | 18)),
        };
        if is_unit
            && count.is_typed
            && !matches!(self.out.terms[count.term], Term::Binary(BinaryOp::Mul | BinaryOp::Div, ..))
        {
            self.entry.wholes.insert(product, count.form.clone());
        }
    }

    /// It does if the product is never divided, as it is in `x * 1e18 / total`.
    pub(super) fn note_whole_tokens(&mut self) {
        let wholes = std::mem::take(&mut self.entry.wholes).into_iter();
        let used = wholes.filter(|it| !self.entry.factors.contains_key(&it.0));
        self.out.whole_tokens.extend(used.filter_map(|it| sole_variable(&it.1)));
    }

    /// Whether a variable is named as a ratio or a rate, and not as a price.
    pub(super) fn names_rate(&mut self, term: TermId) -> bool {
        let name = self.out.terms.last_name(term).unwrap_or_default();
        let reading = self.subjects.reading(name);
        reading.is(Quantity::Fraction) || reading.is(Quantity::Scaled)
    }

    pub(super) fn names_fraction(&mut self, term: TermId) -> bool {
        let Some(name) = self.out.terms[term].variable_name() else { return false };
        let reading = self.subjects.reading(name);
        reading.is(Quantity::Fraction)
            || reading.is(Quantity::Scaled) && reading.tags.has(Tag::Fee) && !reading.tags.has(Tag::Token)
    }

    /// In `1e18 - x`, `x` is a pure number unless it is an amount or a time.
    pub(super) fn expect_complement(&mut self, whole: &Value, part: &Value, span: Span) {
        let digits = self.out.terms.as_constant(whole.term).and_then(power_of_ten);
        if part.is_typed && digits.is_some_and(|digits| digits >= 2) {
            let site = self.site_here(SiteKind::Denominator, span);
            self.expect(Expectation::PureFraction, &part.form, &Form::default(), site);
        }
    }

    /// A ratio at 8 decimals is not compared with `0.5e18`, and no amount at 6 starts from `1000e18`.
    pub(super) fn expect_size(&mut self, value: &Value, literal: TermId, site: SiteId) {
        /// A ratio is seldom above ten thousand or below a millionth.
        const RATIO_SPREAD: (i8, i8) = (4, 6);
        /// Few tokens have more than a hundred billion whole units.
        const MOST_TOKENS: i8 = 11;
        let constant =
            self.out.terms.as_constant(literal).filter(|it| it.seconds == 0 && power_of_two(it).is_none());
        let digits =
            constant.and_then(|constant| constant.value.to_f64()).map(|size| size.abs().log10().round());
        let Some(digits) =
            digits.filter(|it| (2.0..=36.0).contains(it) && value.is_typed && self.in_project())
        else {
            return;
        };
        let (digits, site) = (digits as i8, self.out.sites[site]);
        let value = &Value { term: literal, ..value.clone() };
        self.expect_range(
            Expectation::RatioSize,
            value,
            (digits - RATIO_SPREAD.0, digits + RATIO_SPREAD.1),
            &[],
            site,
        );
        if digits > MOST_TOKENS {
            self.expect_range(Expectation::AmountSize, value, (digits - MOST_TOKENS, i8::MAX), &[], site);
        }
    }

    /// `amount * 1e27 / index` converts the amount, if `index` is stored and is no fee.
    pub(super) fn expect_rate(&mut self, factors: [TermId; 2], divisor: &Value, span: Span) {
        let is_scale =
            |&factor: &TermId| self.out.terms.as_constant(factor).and_then(power_of_ten) >= Some(12);
        if factors.iter().any(is_scale)
            && self.origins.contains_key(&divisor.term)
            && !self.names_fraction(divisor.term)
        {
            let name = self.out.terms[divisor.term].variable_name().unwrap_or_default();
            let site = self.site_here(SiteKind::Rate(name), span);
            self.expect(Expectation::AppliedRate, &divisor.form, &Form::default(), site);
        }
        let is_stored = |term: &TermId| self.origins.contains_key(term);
        let stored = factors.iter().rev().filter(|it| is_stored(it) && is_stored(&divisor.term));
        if let Some(above) = stored.filter_map(|it| self.entry.factors.get(it)).next() {
            let (rate, site) =
                (above - &divisor.form, self.site_here(SiteKind::Rate(Default::default()), span));
            self.expect(Expectation::Proportion, &rate, &Form::default(), site);
        }
    }

    /// In `total == 0 ? x : x * a / b`, one of `a` and `b` counts shares and the other assets. Gives the path
    /// on which the pool is empty, whichever total is tested.
    pub(super) fn expect_pro_rata(&mut self, arms: &[(GuardId, Use)]) -> Option<GuardId> {
        let [first, second] = arms else { return None };
        [(first, second), (second, first)].into_iter().find_map(|((guard, plain), (other_guard, scaled))| {
            let terms = &self.out.terms;
            let Term::Binary(BinaryOp::Div, product, divisor) = terms[self.unrounded(scaled.value.term)]
            else {
                return None;
            };
            let Term::Binary(BinaryOp::Mul, x, y) = terms[product] else { return None };
            let (_, factor) = [(x, y), (y, x)].into_iter().find(|pair| pair.0 == plain.value.term)?;
            let rate = self.entry.factors.get(&factor)? - self.entry.factors.get(&divisor)?;
            let is_empty = |is_total: &dyn Fn(TermId) -> bool| {
                let is_empty_under = |guard| {
                    self.out.guards.tests(guard).filter(|test| test.is_branch).any(|test| {
                        let mut is_zero = |part| self.tested_for_zero(part, test.holds).is_some_and(is_total);
                        terms.any(test.condition, &mut is_zero)
                    })
                };
                is_empty_under(*guard) && !is_empty_under(*other_guard)
            };
            let is_first = is_empty(&|total| total != plain.value.term);
            if is_empty(&|total| total == factor || total == divisor) {
                let site = self.site_here(SiteKind::Rate(Default::default()), scaled.span);
                self.expect(Expectation::ProRata, &rate, &Form::default(), site);
            }
            is_first.then_some(*guard)
        })
    }

    /// What another vault issues is called shares, and what it holds assets.
    pub(super) fn expect_vault_nouns(&mut self, mut tokens: [TermId; 2], vault: &Receiver, span: Span) {
        tokens.sort_by_key(|&token| token != vault.address);
        let is_held = matches!(self.out.terms[tokens[1]], Term::Field(owner, _) if owner == vault.address);
        if tokens[0] != vault.address
            || !is_held
            || vault.address == self.frame.context.this
            || !self.in_project()
        {
            return;
        }
        for (token, noun) in tokens.into_iter().zip([Noun::Shares, Noun::Assets]) {
            let (unit, noun) = (self.atom(Atom::Token(token)), self.atom(Atom::Noun(noun)));
            self.expect(Expectation::NamedUnit, &unit, &noun, self.site_here(SiteKind::Call, span));
        }
    }

    /// `10 ** (18 - d)` is there because `d` may be other than 18.
    pub(super) fn expect_rescaling(&mut self, power: &Value, span: Span) {
        let Term::Binary(BinaryOp::Pow, base, exponent) = self.out.terms[power.term] else { return };
        let is_difference = self.out.terms.as_small_integer(base) == Some(10)
            && matches!(self.out.terms[exponent], Term::Binary(BinaryOp::Sub, ..));
        if is_difference && !power.is_typed && power.form.has_variables() && self.in_project() {
            let text =
                &self.program.sources.file(self.frame.file).text[span.start as usize..span.end as usize];
            let site = self.site_here(SiteKind::Rate(text.into()), span);
            self.expect(Expectation::Rescaling, &power.form, &Form::default(), site);
        }
    }

    /// An amount is in the token that it is named after: `(tokenIn, amountIn)`, `(debtAsset, debtAmount)`.
    pub(super) fn pair_parameters(&mut self, id: FunctionId) {
        let (program, lexicon) = (self.program, self.subjects.lexicon);
        for (amount, token) in self.pairs.entry(id).or_insert_with(|| pairs::of(program, lexicon, id)).clone()
        {
            let (value, parameter) = (self.frame.values[amount].clone(), &program[id].ast.parameters[amount]);
            if value.is_typed {
                let kind = SiteKind::Name(parameter.name.unwrap_or_default(), Binding::Parameter);
                let (token, site) =
                    (self.token(self.frame.values[token].term), self.site_here(kind, parameter.span));
                self.expect(Expectation::PairedToken, &value.form, &token, site);
            }
        }
    }
}

/// The variable of a value that is no formula.
pub fn sole_variable(form: &Form) -> Option<Symbol> {
    form.symbols().next().filter(|symbol| symbol.is_variable() && form.terms().len() == 1)
}
