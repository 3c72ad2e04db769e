//! The typing rules of the operators.

use sctype_ir::Constant;
use sctype_syntax::ast::BinaryOp;
use sctype_units::Exponent;

use super::*;

/// An addition or subtraction that has been evaluated.
#[derive(Clone)]
pub struct Sum {
    pub site: SiteId,
    equation: Option<usize>,
    operands: [Value; 2],
}

impl Evaluator<'_, '_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: Use, right: Use, span: Span) -> Value {
        use BinaryOp::*;
        let (a, b) = (left.value.term, right.value.term);
        if let (Some(a), Some(b)) = (self.out.terms.as_constant(a), self.out.terms.as_constant(b))
            && let Some(folded) = a.apply(op, b)
        {
            return self.literal(&folded);
        }
        let meaning = self.combine_meanings(op, &left, &right, span);
        let value = match op {
            Add | Sub => self.sum(op, left, right, span),
            Mul | Div => self.product(op, left, right, span),
            Lt | Le | Gt | Ge | Eq | Ne => {
                self.agree(op, &left, &right, span);
                return Value::plain(self.comparison(op, a, b));
            }
            Rem => Value { term: self.term(Term::Binary(op, a, b)), ..left.value },
            Pow => self.power(left.value, right.value),
            Shl | Shr => self.shift(op, left.value, right, span),
            BitAnd | BitOr | BitXor | And | Or => {
                let term = self.term(Term::Binary(op, a, b));
                self.unknown_number(term)
            }
        };
        Value { meaning, ..value }
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        match self.out.terms.as_constant(value.term).map(Constant::negated) {
            Some(negated) => self.literal(&negated),
            None => Value { term: self.term(Term::Binary(BinaryOp::Sub, Terms::ZERO, value.term)), ..value },
        }
    }

    /// Requires two operands to have one type, and returns the equation if there is one.
    pub(super) fn agree(&mut self, op: BinaryOp, left: &Use, right: &Use, span: Span) -> Option<usize> {
        let site = |this: &mut Self| this.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)]);
        let is_packed = |value: &Value| matches!(self.out.terms[value.term], Term::Binary(BinaryOp::Shl, ..));
        match (&left.value, &right.value) {
            (a, b) if op == BinaryOp::Add && (is_packed(a) || is_packed(b)) => None,
            (a, b) if a.is_typed && b.is_typed => {
                let site = site(self);
                self.out.operations.insert((self.frame.file, span));
                self.equate(&a.form, &b.form, site);
                Some(self.out.equations.len() - 1)
            }
            (a, b) => {
                if let Some(facets) = self.literal_constraint(op, a, b) {
                    let site = site(self);
                    let equation = self.equate(&a.form, &b.form, site);
                    equation.facets = facets;
                    equation.trust = if facets == Facets::Scale { Trust::Complement } else { Trust::Code };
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
            [(Symbols::TEN | Symbols::TWO, exponent)]
                if matches!(op, BinaryOp::Add | BinaryOp::Sub) && exponent.to_f64() >= 2.0 && !self.is_limit(literal.term) =>
            {
                Some(Facets::Scale)
            }
            _ => None,
        }
    }

    fn sum(&mut self, op: BinaryOp, left: Use, right: Use, span: Span) -> Value {
        if self.out.terms.is_zero(right.value.term) {
            return left.value;
        }
        let equation = self.agree(op, &left, &right, span);
        let term = self.term(Term::Binary(op, left.value.term, right.value.term));
        if self.out.terms.is_zero(left.value.term) && op == BinaryOp::Add {
            return right.value;
        }
        let site = self.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)]);
        self.find_repeated_addend(op, &left, &right, site);
        if let (Some(equation), Term::Field(index, _)) = (equation, self.out.terms[left.value.term])
            && self.entry.loops.contains(&index)
        {
            self.out.accumulators.push(Accumulator { equation, index });
        }
        let operands = [left.value, right.value];
        let result = match &operands {
            [a, b] if a.is_typed && b.is_typed && equation.is_none() => self.unknown_number(term),
            [a, b] if a.is_typed || (!b.is_typed && self.out.terms.as_constant(a.term).is_none()) => a.clone(),
            [_, b] => b.clone(),
        };
        self.entry.sums.insert(term, Sum { site, equation, operands });
        Value { term, ..result }
    }

    fn product(&mut self, op: BinaryOp, mut left: Use, right: Use, span: Span) -> Value {
        let (a, b) = (left.value.term, right.value.term);
        if self.out.terms.is_zero(a) || self.out.terms.is_zero(b) {
            return Value::plain(Terms::ZERO);
        }
        let term = self.term(Term::Binary(op, a, b));
        if self.misuses_digits(op, [&left, &right], span) {
            return self.unknown_number(term);
        }
        if self.is_limit(a) && op == BinaryOp::Div {
            return Value { is_typed: false, ..self.unknown_number(term) };
        }
        if op == BinaryOp::Div {
            self.drop_rounding_term(&mut left.value, b);
        }
        let (left, right) = (left.value, right.value);
        for operand in [&left, &right].into_iter().filter(|operand| operand.is_typed) {
            self.entry.factors.insert(operand.term, operand.form.clone());
            if op == BinaryOp::Div && self.in_project() {
                self.out.factors.insert(operand.form.clone());
            }
        }
        let mut form = match op {
            BinaryOp::Mul => &self.as_coefficient(&left, 2) + &self.as_coefficient(&right, 2),
            _ if self.multiplies_variables(a) => &left.form - &self.as_coefficient(&right, 1),
            _ => &left.form - &self.as_coefficient(&right, 4),
        };
        let is_typed = left.is_typed || right.is_typed;
        if !is_typed && op == BinaryOp::Mul && (self.is_computed_power(&left) || self.is_computed_power(&right)) {
            // `1000 * 10 ** decimals` is a thousand whole tokens.
            let bounds = Bounds { value: term, digits: (0, 0), may_be_time: false, may_be_amount: true };
            form = &form + &self.atom(Atom::Literal(bounds));
        }
        Value { term, form, is_typed, ..Value::default() }
    }

    /// In `x * rate / 10000`, the divisor is the scale of the rate and not a coefficient.
    fn multiplies_variables(&self, term: TermId) -> bool {
        let Term::Binary(BinaryOp::Mul, a, b) = self.out.terms[term] else { return false };
        [a, b].iter().all(|factor| self.entry.factors.contains_key(factor))
    }

    /// In `(x + d - 1) / d` and `(x + d / 2) / d`, what is added to `x` only rounds.
    fn drop_rounding_term(&mut self, dividend: &mut Value, divisor: TermId) {
        let terms = &self.out.terms;
        let without_constant = |term| match terms[term] {
            Term::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Div | BinaryOp::Shr, inner, by) if terms.as_small_integer(by).is_some_and(|by| by <= 2) => inner,
            _ => term,
        };
        let sums = [dividend.term, without_constant(dividend.term)];
        let Some(sum) = sums.iter().filter_map(|term| self.entry.sums.get(term)).find(|sum| sum.equation.is_some()) else { return };
        let rounds = |operand: &Value| operand.term == divisor || without_constant(operand.term) == divisor;
        if let (Some(position), Some(equation)) = (sum.operands.iter().position(rounds), sum.equation) {
            dividend.form = sum.operands[1 - position].form.clone();
            self.out.equations[equation].facets = Facets::Neither;
        }
    }

    fn power(&mut self, base: Value, exponent: Value) -> Value {
        /// Higher powers are compounding, whose scale is kept by other means.
        const MAX_POWER: i32 = 8;
        let term = self.term(Term::Binary(BinaryOp::Pow, base.term, exponent.term));
        let form = match [base.term, exponent.term].map(|term| self.out.terms.as_small_integer(term)) {
            [Some(10), _] => self.power_of_ten(exponent.term),
            [Some(_), _] => self.unknown_form(term, Facets::Scale),
            [_, Some(power @ ..=MAX_POWER)] => return Value { term, form: base.form.times(Exponent::whole(power)), ..base },
            _ => return self.unknown_number(term),
        };
        Value { term, form, ..Value::default() }
    }

    fn shift(&mut self, op: BinaryOp, value: Value, count: Use, span: Span) -> Value {
        /// A smaller shift halves or doubles; it is not a fixed-point scale.
        const MIN_BITS: i32 = 16;
        let term = self.term(Term::Binary(op, value.term, count.value.term));
        if count.value.is_typed {
            let site = self.site(SiteKind::ShiftCount, span, [None, Some(count.span)]);
            self.equate(&Form::default(), &count.value.form, site).facets = Facets::Unit;
        }
        let is_product = matches!(self.out.terms[value.term], Term::Binary(BinaryOp::Mul, ..));
        let factor = match self.out.terms.as_small_integer(count.value.term) {
            Some(..=3) => Form::default(),
            Some(bits @ MIN_BITS..) if op == BinaryOp::Shl => Form::term(Symbols::TWO, Exponent::whole(bits)),
            Some(bits @ MIN_BITS..) if is_product => Form::term(Symbols::TWO, Exponent::whole(-bits)),
            _ if op == BinaryOp::Shl || is_product => self.unknown_form(term, Facets::Scale),
            // It may be unpacking a word.
            _ => return self.unknown_number(term),
        };
        Value { term, form: &value.form + &factor, ..value }
    }
}
