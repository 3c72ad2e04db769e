//! The typing rules of the operators.

use sctype_ir::Constant;
use sctype_syntax::ast::BinaryOp;
use sctype_units::Exponent;

use super::*;

/// An addition or subtraction that has been evaluated.
#[derive(Clone)]
pub struct Sum {
    pub site: SiteId,
    pub constraint: Option<usize>,
    pub operands: [Value; 2],
}

impl Collector<'_, '_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: Use, right: Use, span: Span) -> Value {
        let value = self.apply_operator(op, left.clone(), right.clone(), span);
        self.follow_product(op, [&left, &right], value.term, span);
        value
    }

    fn apply_operator(&mut self, op: BinaryOp, left: Use, right: Use, span: Span) -> Value {
        use BinaryOp::*;
        let (a, b) = (left.value.term, right.value.term);
        if op == BitXor && self.misuses_caret([&left, &right], span) {
            let term = self.out.terms.fresh();
            return self.unknown_number(term);
        }
        if let (Some(a), Some(b)) = (self.out.terms.as_constant(a), self.out.terms.as_constant(b))
            && let Some(folded) = a.apply(op, b)
        {
            let may_be_amount = left.value.may_be_amount || right.value.may_be_amount;
            if op == Div && self.out.terms.as_small_integer(right.value.term) == Some(2) {
                let half = self.out.terms.constant(&folded);
                self.entry.halves.insert(half);
            }
            let is_one =
                op == Pow && right.value.role == literal::Role::Digits && power_of_ten(&folded).is_some();
            let value = Value { may_be_amount, is_one, ..self.literal(&folded) };
            return literal::of_scales(op, [&left.value, &right.value], value);
        }
        if let Some(field) = self.pack(op, &left.value, &right.value) {
            return field;
        }
        let meaning = self.combine_meanings(op, &left, &right, span);
        let value = match op {
            Add | Sub => self.sum(op, left, right, span),
            Mul | Div => self.product(op, left, right, span),
            Lt | Le | Gt | Ge | Eq | Ne => {
                let (left, right) = (self.as_threshold(left), self.as_threshold(right));
                let constraint = self.agree(op, &left, &right, span);
                if !matches!(op, Eq | Ne) {
                    self.note_times([&left.value, &right.value], |this| {
                        this.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)])
                    });
                }
                self.note_floor(op, [&left, &right], span);
                if b == Terms::ZERO {
                    self.drop_test_of_both(&left);
                }
                self.entry.comparisons.extend(constraint.map(|constraint| ((a, b), constraint)));
                let test = self.comparison(op, a, b);
                if [&left, &right]
                    .iter()
                    .all(|it| !it.value.is_typed && self.out.terms.as_constant(it.value.term).is_none())
                {
                    self.out.order_tests.extend([a, b]);
                }
                return Value::plain(test);
            }
            // `mulmod(x, y, not(0))` is a step towards the upper word of a product.
            Rem if self.is_unlimited(b) => Value::plain(self.out.terms.fresh()),
            Rem => Value { term: self.term(Term::Binary(op, a, b)), ..left.value },
            Pow => {
                self.lint_power([&left, &right], span);
                let power = self.power(left.value, right.value);
                self.expect_rescaling(&power, span);
                power
            }
            Shl | Shr => self.shift(op, left.value, right, span),
            BitAnd | BitOr | BitXor | And | Or => {
                let term = self.term(Term::Binary(op, a, b));
                self.unknown_number(term)
            }
        };
        Value { meaning, ..value }
    }

    /// `a + b > 0` only asks whether there is any of either.
    fn drop_test_of_both(&mut self, tested: &Use) {
        let Some(&Sum { site, constraint: Some(constraint), .. }) = self.entry.sums.get(&tested.value.term)
        else {
            return;
        };
        let Site { kind, span, .. } = self.out.sites[site];
        if kind == SiteKind::Operator(BinaryOp::Add) && tested.span.contains(span) {
            self.out.list[constraint].facets = Facets::Neither;
        }
    }

    /// In a comparison, `x / 1e9` is as likely a small part of `x` as `x` at another scale.
    fn as_threshold(&mut self, mut operand: Use) -> Use {
        if let Term::Binary(BinaryOp::Div, dividend, divisor) = self.out.terms[operand.value.term]
            && let Some(digits @ 5..=9) = self.out.terms.as_constant(divisor).and_then(power_of_ten)
            && operand.value.is_typed
            && !self.multiplies_variables(dividend)
        {
            operand.value.form = &operand.value.form + &self.doubt(divisor, (0, digits), false);
        }
        operand
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        match self.out.terms.as_constant(value.term).map(Constant::negated) {
            Some(negated) => self.literal(&negated),
            None => Value { term: self.term(Term::Binary(BinaryOp::Sub, Terms::ZERO, value.term)), ..value },
        }
    }

    /// Requires two operands to have one type, and returns the constraint if there is one.
    pub(super) fn agree(&mut self, op: BinaryOp, left: &Use, right: &Use, span: Span) -> Option<usize> {
        let site =
            |this: &mut Self| this.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)]);
        let is_shifted = |term| matches!(self.out.terms[term], Term::Binary(BinaryOp::Shl, ..));
        let is_packed = |value: &Value| match self.out.terms[value.term] {
            Term::Binary(BinaryOp::Add, a, b) => is_shifted(a) && is_shifted(b),
            _ => is_shifted(value.term),
        };
        match (&left.value, &right.value) {
            _ if self.frame.is_arithmetic => None,
            (a, b) if op == BinaryOp::Add && (is_packed(a) || is_packed(b)) => None,
            (a, b) if op == BinaryOp::Add && self.is_rounding_allowance(a.term, b.term) => None,
            (a, b) if matches!(op, BinaryOp::Add | BinaryOp::Sub) && self.is_margin(a.term, b.term) => None,
            (a, b) if !matches!(op, BinaryOp::Add | BinaryOp::Sub) && self.tests_overflow(a.term, b.term) => {
                None
            }
            (a, b) if self.is_half_a_factor(a.term, b.term) || self.entry.halves.contains(&b.term) => None,
            (a, b) if a.is_typed && b.is_typed => {
                let site = site(self);
                self.out.operations.insert((self.frame.file, span));
                self.equate(&a.form, &b.form, site);
                Some(self.out.list.len() - 1)
            }
            (a, b) => {
                if op == BinaryOp::Sub {
                    self.expect_complement(a, b, span);
                }
                // In `100e18 - percent`, the literal is no amount but the whole.
                let is_hundred = op == BinaryOp::Sub
                    && self.out.terms.as_constant(a.term).and_then(power_of_ten) == Some(20);
                let a = &if is_hundred {
                    Value { form: Symbols::power_of_ten(20), ..a.clone() }
                } else {
                    a.clone()
                };
                if let Some(facets) = self.literal_constraint(op, a, b) {
                    let site = site(self);
                    let constraint = self.equate(&a.form, &b.form, site);
                    constraint.facets = facets;
                    constraint.basis = if facets == Facets::Scale {
                        Basis::Expected(Expectation::Complement)
                    } else {
                        Basis::Code
                    };
                    return Some(self.out.list.len() - 1);
                }
                // A literal that is added may be a small step, unless it is too large for one.
                let least_bits = if matches!(op, BinaryOp::Add | BinaryOp::Sub) { 60 } else { 7 };
                let (value, literal) = if a.is_typed { (a, b.term) } else { (b, a.term) };
                if value.is_typed
                    && self
                        .out
                        .terms
                        .as_constant(literal)
                        .is_some_and(|it| it.value.numer().bits() >= least_bits)
                {
                    // The expectation has the literal on its left.
                    let operands = if a.is_typed { [right.span, left.span] } else { [left.span, right.span] };
                    let site = self.site(SiteKind::Operator(op), span, operands.map(Some));
                    self.expect_size(value, literal, site);
                }
                None
            }
        }
    }

    /// A literal takes its partner's type, except that `7 days` is a time and that `1e18 - rate`
    /// gives the scale of a rate.
    fn literal_constraint(&self, op: BinaryOp, a: &Value, b: &Value) -> Option<Facets> {
        let (literal, partner) = if a.is_typed { (b, a) } else { (a, b) };
        let constant = self.out.terms.as_constant(literal.term).filter(|_| partner.is_typed)?;
        match literal.form.terms() {
            [(Symbols::SECONDS, Exponent::ONE)] if constant.seconds == 1 => Some(Facets::Unit),
            [(Symbols::TEN | Symbols::TWO, exponent)] if !self.is_limit(literal.term) => {
                let least = if op == BinaryOp::Sub && !a.is_typed { 2.0 } else { 4.0 };
                // `1e16` is one percent, and `2 ** 63` a half, more often than either is one.
                let is_one = match literal.form.terms()[0].0 {
                    Symbols::TEN => !(13.0..18.0).contains(&exponent.to_f64()),
                    _ => exponent.to_f64() % 8.0 == 0.0,
                };
                (matches!(op, BinaryOp::Add | BinaryOp::Sub) && exponent.to_f64() >= least && is_one)
                    .then_some(Facets::Scale)
            }
            _ => None,
        }
    }

    fn sum(&mut self, op: BinaryOp, left: Use, right: Use, span: Span) -> Value {
        if self.out.terms.is_zero(right.value.term) {
            return left.value;
        }
        let constraint = self.agree(op, &left, &right, span);
        let term = self.term(Term::Binary(op, left.value.term, right.value.term));
        if self.out.terms.is_zero(left.value.term) && op == BinaryOp::Add {
            return right.value;
        }
        let site = self.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)]);
        self.lint_exponent([&left, &right], site);
        self.find_repeated_addend(op, &left, &right, site);
        self.expect_part(&left.value, &right);
        if op == BinaryOp::Sub {
            self.note_difference(left.value.term, right.value.term);
        }
        if op == BinaryOp::Sub && self.is_fee(right.value.term) {
            self.entry.deductions.insert(left.value.term, (term, site));
            self.entry.meanings.deducted.insert(right.value.term);
        }
        if let (Some(constraint), Term::Field(index, _)) = (constraint, self.out.terms[left.value.term])
            && right.value.is_typed
            && self.entry.loops.contains(&index)
        {
            self.out.accumulators.push(Accumulator { constraint, index });
        }
        let operands = [left.value, right.value];
        let result = match &operands {
            // What is added to a product, or to a dividend, only rounds it.
            [a, b] if self.frame.is_arithmetic => {
                let kept = if self.is_rounded(b, a) { b } else { a };
                return Value {
                    term: if self.out.terms.as_constant(kept.term).is_some() { term } else { kept.term },
                    ..kept.clone()
                };
            }
            [a, b]
                if a.is_typed
                    && b.is_typed
                    && constraint.is_none()
                    && !self.is_margin(a.term, b.term)
                    && !self.is_half_a_factor(a.term, b.term) =>
            {
                self.unknown_number(term)
            }
            // Slips are made in formulas, so the plainer operand speaks for the sum.
            [a, b]
                if a.is_typed
                    && b.is_typed
                    && constraint.is_some()
                    && b.form.terms().len() < a.form.terms().len() =>
            {
                b.clone()
            }
            [a, b] if a.is_typed || (!b.is_typed && self.out.terms.as_constant(a.term).is_none()) => {
                a.clone()
            }
            [_, b] => b.clone(),
        };
        self.entry.sums.insert(term, Sum { site, constraint, operands });
        Value { term, ..result }
    }

    fn product(&mut self, op: BinaryOp, mut left: Use, right: Use, span: Span) -> Value {
        let (a, b) = (left.value.term, right.value.term);
        if self.out.terms.is_zero(a) || self.out.terms.is_zero(b) {
            return Value::plain(Terms::ZERO);
        }
        let mut term = self.term(Term::Binary(op, a, b));
        // In assembly, `mul(gt(x, y), z)` is `z` or zero.
        let is_test = |term| {
            matches!(self.out.terms[term], Term::Binary(BinaryOp::Lt | BinaryOp::Eq, ..) | Term::Not(_))
        };
        if op == BinaryOp::Mul && is_test(a) != is_test(b) {
            let (test, kept) = if is_test(a) { (a, right.value) } else { (b, left.value) };
            return Value { term: self.out.terms.choice(test, kept.term, Terms::ZERO), ..kept };
        }
        self.lint_scales(op, [&left, &right], span);
        if self.misuses_digits(op, [&left, &right], span) {
            return self.unknown_number(term);
        }
        if (self.is_limit(a) && op == BinaryOp::Div) || self.is_unlimited(a) || self.is_unlimited(b) {
            return Value { is_typed: false, ..self.unknown_number(term) };
        }
        self.lint_conversion(op, [&left, &right], span);
        if op == BinaryOp::Mul {
            self.note_span([&left, &right], span);
            self.note_whole([&left.value, &right.value], term);
        }
        if op == BinaryOp::Div {
            self.drop_rounding_term(&mut left.value, b);
            let a = self.unrounded(left.value.term);

            term = self.term(Term::Binary(op, a, b));
            self.entry.proportions.insert(b);
            self.entry.wholes.remove(&a);
            if !right.value.is_typed {
                self.retract_range(a);
            } else if !matches!(self.out.terms[a], Term::Binary(BinaryOp::Mul, ..))
                && left.value.is_typed
                && self.origins.contains_key(&b)
                && self.names_rate(b)
            {
                self.out.plain_divisors.extend(usage::sole_variable(&right.value.form));
            }
            if let Term::Binary(BinaryOp::Mul, x, y) = self.out.terms[a] {
                self.entry.proportions.extend([x, y]);
                self.expect_denominator([x, y], b, span);
                self.expect_rate([x, y], &right.value, span);
            }
            // `if (x > d) y = x / d` asks whether the quotient rounds to zero.
            if let Some(&constraint) = self.entry.comparisons.get(&(a, b)) {
                self.out.list[constraint].facets = Facets::Neither;
            }
        }
        let is_in_ether = op == BinaryOp::Mul && (self.is_in_ether(&left) || self.is_in_ether(&right));
        let (left, right) = (left.value, right.value);
        for operand in [&left, &right].into_iter().filter(|operand| operand.is_typed) {
            self.entry.factors.insert(operand.term, operand.form.clone());
            self.out.factors.insert(operand.form.clone());
        }
        let mut form = match op {
            BinaryOp::Mul => &self.as_multiplier(&left) + &self.as_multiplier(&right),
            _ if self.multiplies_variables(a) => &left.form - &self.as_divisor(&right, true),
            _ if !left.is_typed && (left.role != literal::Role::Scale || left.may_be_amount) => {
                &self.as_multiplier(&left) - &self.as_divisor(&right, false)
            }
            _ => &(&left.form - &self.as_divisor(&right, false)) + &self.fraction_of_literals(a, b),
        };
        self.out.ether_products.extend(is_in_ether.then(|| form.clone()));
        let is_typed = left.is_typed || right.is_typed;
        if !is_typed
            && op == BinaryOp::Mul
            && (self.is_computed_power(&left) || self.is_computed_power(&right))
        {
            // `1000 * 10 ** decimals` is a thousand whole tokens.
            let count =
                [a, b].into_iter().find_map(|it| self.out.terms.as_constant(it).and_then(power_of_ten));
            let digits = count.filter(|&digits| digits < 18).unwrap_or_default();
            form = &form + &self.doubt(term, (-digits, 0), true);
        }
        Value { term, form, is_typed, ..Value::default() }
    }

    /// In `x * rate / 10000`, the divisor is the scale of the rate and not a coefficient.
    fn multiplies_variables(&self, term: TermId) -> bool {
        let Term::Binary(BinaryOp::Mul, a, b) = self.out.terms[term] else { return false };
        [a, b].iter().all(|factor| self.entry.factors.contains_key(factor))
    }

    /// `x * 1e16 / 1e18` may rescale `x` or take one percent of it.
    fn fraction_of_literals(&mut self, product: TermId, divisor: TermId) -> Form {
        let digits = |term| self.out.terms.as_constant(term).and_then(power_of_ten);
        let Term::Binary(BinaryOp::Mul, a, b) = self.out.terms[product] else { return Form::default() };
        match (digits(a).or(digits(b)), digits(divisor)) {
            (Some(above), Some(below)) if above < below => self.doubt(divisor, (0, below - above), false),
            _ => Form::default(),
        }
    }

    fn power(&mut self, base: Value, exponent: Value) -> Value {
        /// Higher powers are compounding, whose scale is kept by other means.
        const MAX_POWER: i32 = 8;
        let term = self.term(Term::Binary(BinaryOp::Pow, base.term, exponent.term));
        let form = match [base.term, exponent.term].map(|term| self.out.terms.as_small_integer(term)) {
            [Some(10), _] => {
                self.note_power(exponent.term);
                self.power_of_ten(exponent.term)
            }
            [Some(_), _] => self.unknown_form(term, Facets::Scale),
            [_, Some(power @ ..=MAX_POWER)] => {
                return Value { term, form: base.form.times(Exponent::whole(power)), ..base };
            }
            _ => return self.unknown_number(term),
        };
        Value { term, form, ..Value::default() }
    }

    fn shift(&mut self, op: BinaryOp, value: Value, count: Use, span: Span) -> Value {
        /// A smaller shift is seldom a fixed-point scale.
        const MIN_BITS: i32 = 40;
        let term = self.term(Term::Binary(op, value.term, count.value.term));
        if count.value.is_typed {
            let site = self.site(SiteKind::ShiftCount, span, [None, Some(count.span)]);
            self.equate(&Form::default(), &count.value.form, site).facets = Facets::Unit;
        }
        let multiplies = |term| matches!(self.out.terms[term], Term::Binary(BinaryOp::Mul, ..));
        let is_product = multiplies(value.term)
            || matches!(self.out.terms[value.term], Term::Choice(_, a, b) if multiplies(a) || multiplies(b));
        let factor = match self.out.terms.as_small_integer(count.value.term) {
            Some(..=3) => Form::default(),
            Some(bits @ MIN_BITS..) if op == BinaryOp::Shl => Form::term(Symbols::TWO, Exponent::whole(bits)),
            Some(bits @ MIN_BITS..) if is_product => Form::term(Symbols::TWO, Exponent::whole(-bits)),
            None if op == BinaryOp::Shl || is_product => self.unknown_form(term, Facets::Scale),
            // It may be packing or unpacking a word, or stand in for a length of time.
            _ => return self.unknown_number(term),
        };
        Value { term, form: &value.form + &factor, ..value }
    }
}
