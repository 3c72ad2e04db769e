//! Finds a quotient or a conversion that has no factor for the decimals of its operands.

use sctype_lexicon::{Quantity, Tag};
use sctype_syntax::ast::{BinaryOp, Name};

use super::*;
use crate::collect::call::Invocation;

/// What one entry function has done with the prices that it looks up.
#[derive(Default)]
pub struct Conversions {
    /// The result of each look-up.
    quotes: FxHashSet<TermId>,
    /// Their other results, which may be the token's unit.
    scales: FxHashSet<TermId>,
    /// Where an amount was multiplied or divided by one.
    uses: Vec<SiteId>,
    /// How many look-ups are under way.
    depth: u32,
    /// Whether some factor may stand for a token's decimals.
    rescales: bool,
}

impl Collector<'_, '_> {
    /// Starts a call such as `getPrice(token)`, for a token that varies, if it is one.
    pub(in crate::collect) fn begin_quote(&mut self, call: Invocation, has_receiver: bool) -> bool {
        let first = usize::from(has_receiver);
        let (Some([token]), Some([ty])) = (call.arguments.get(first..), call.types.get(first..)) else {
            return false;
        };
        if !ty.is_address() || !self.out.terms.is_local(token.value.term) {
            return false;
        }
        // The price of a share, or an index, is a ratio of raw amounts.
        let reading = self.subjects.reading(call.name);
        let is_price =
            reading.is(Quantity::Price) && reading.tags.has(Tag::Market) && !reading.tags.has(Tag::Supply);
        self.entry.conversions.depth += u32::from(is_price);
        is_price
    }

    pub(in crate::collect) fn end_quote(&mut self, results: &[Value]) {
        let conversions = &mut self.entry.conversions;
        conversions.depth -= 1;
        conversions.quotes.extend(results.first().map(|it| it.term));
        conversions.scales.extend(results.iter().skip(1).map(|it| it.term));
    }

    /// A model says what its price is scaled by, which leaves the matter to the solver.
    pub(in crate::collect) fn note_modelled(&mut self, function: Name) {
        self.entry.conversions.rescales |= self.subjects.reading(function).tags.has(Tag::Market);
    }

    /// Notes a power of ten. Within a look-up it is of the feed's decimals, unless it reads a token's.
    pub(in crate::collect) fn note_power(&mut self, exponent: TermId) {
        let Constraints { terms, tokens, .. } = &self.out;
        let mut is_of_token = |part| matches!(terms[part], Term::Decimals(it) if !tokens.feeds.contains(&it));
        self.entry.conversions.rescales |=
            self.entry.conversions.depth == 0 || terms.any(exponent, &mut is_of_token);
    }

    pub(in crate::collect) fn lint_conversion(&mut self, op: BinaryOp, operands: [&Use; 2], span: Span) {
        let [a, b] = operands.map(|it| &it.value);
        if self.entry.conversions.depth > 0 {
            return;
        }
        for factor in [a, b].into_iter().filter(|it| it.is_typed) {
            let is_scale = self.has_tag(factor, Tag::Scale) && !self.is_quote(factor);
            self.entry.conversions.rescales |=
                is_scale || self.entry.conversions.scales.contains(&factor.term);
        }
        if !a.is_typed || !b.is_typed {
            return;
        }
        let site = |this: &mut Self| match this.frame.caller.filter(|_| this.frame.is_arithmetic) {
            Some(call) => call,
            None => {
                let site = this.site(SiteKind::Operator(op), span, operands.map(|it| Some(it.span)));
                this.visible_site(site)
            }
        };
        let mut converts = |price, amount| self.is_quote(price) && self.is_scaled_amount(amount);
        if converts(b, a) || op == BinaryOp::Mul && converts(a, b) {
            let site = site(self);
            self.entry.conversions.uses.push(site);
        }
        if op == BinaryOp::Div
            && self.in_project()
            && !self.frame.is_arithmetic
            && self.is_bare_quotient(a, b)
        {
            let site = site(self);
            self.lint(site, LintKind::BareQuotient);
        }
    }

    /// Ends an entry function.
    pub(in crate::collect) fn lint_conversions(&mut self) {
        let Conversions { uses, rescales, .. } = std::mem::take(&mut self.entry.conversions);
        match rescales {
            true => self.out.rescaled_conversions.extend(uses),
            false => uses.into_iter().for_each(|site| self.lint(site, LintKind::PriceWithoutDecimals)),
        }
    }

    /// `amount / price` and `amount / totalSupply`. Any other amount may be a lot, which it counts.
    fn is_bare_quotient(&mut self, dividend: &Value, divisor: &Value) -> bool {
        let is_price =
            self.named_quantity(divisor) == Some(Quantity::Price) && !self.has_tag(divisor, Tag::Scale);
        self.is_unmultiplied(dividend.term)
            && (is_price || self.is_amount(divisor) && self.has_tag(divisor, Tag::Supply))
            && self.is_amount(dividend)
    }

    fn is_unmultiplied(&self, term: TermId) -> bool {
        match self.out.terms[term] {
            Term::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) | Term::Choice(_, a, b) => {
                self.out.terms.is_small(term) && self.is_unmultiplied(a) && self.is_unmultiplied(b)
            }
            Term::Binary(BinaryOp::Div, ..) => self.entry.quantities.contains_key(&term),
            other => !matches!(other, Term::Binary(..)),
        }
    }

    /// Whether it is the result of a look-up, or a field of that.
    fn is_quote(&self, value: &Value) -> bool {
        let quotes = &self.entry.conversions.quotes;
        quotes.contains(&value.term)
            || matches!(self.out.terms[value.term], Term::Field(owner, _) if quotes.contains(&owner))
    }

    /// An amount, perhaps times a constant.
    fn is_scaled_amount(&mut self, value: &Value) -> bool {
        let terms = &self.out.terms;
        let plain = match terms[value.term] {
            Term::Binary(BinaryOp::Mul, a, b) => {
                [(a, b), (b, a)].into_iter().find(|it| terms.as_constant(it.1).is_some())
            }
            _ => None,
        };
        let plain =
            plain.and_then(|(term, _)| Some(Value::typed(term, self.entry.factors.get(&term)?.clone())));
        self.is_amount(value) || plain.is_some_and(|it| self.is_amount(&it))
    }

    pub(super) fn is_amount(&mut self, value: &Value) -> bool {
        let is_token = |symbol| matches!(self.out.symbols.as_atom(symbol), Some(Atom::Token(_)));
        matches!(value.form.terms(), &[(symbol, _)] if is_token(symbol))
            || matches!(self.named_quantity(value), Some(Quantity::Amount | Quantity::Value))
    }

    pub(super) fn named_quantity(&mut self, value: &Value) -> Option<Quantity> {
        self.entry.quantities.get(&value.term).copied().or_else(|| {
            let reading = self.subjects.reading(self.out.terms.last_name(value.term)?);
            reading.quantity.map(|it| it.0).filter(|_| !reading.tags.has(Tag::Cumulative))
        })
    }

    pub(super) fn has_tag(&mut self, value: &Value, tag: Tag) -> bool {
        self.out.terms.last_name(value.term).is_some_and(|name| self.subjects.reading(name).tags.has(tag))
    }
}
