//! What a constant stands for when it is used as a factor.

use num_traits::{One, Signed, ToPrimitive, Zero};
use sctype_ir::Constant;
use sctype_lexicon::{Tag, Tags};
use sctype_syntax::ast::{BinaryOp, Name};
use sctype_units::Exponent;

use super::*;

/// A constant that is not named like a scale may be a price or a reward that happens to be a power of ten.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Scale,
    /// Perhaps a scale, where it divides.
    Quantity,
    Count,
    /// It is named as decimals, and is small enough to be their count.
    Digits,
}

fn role_of(tags: Tags) -> Role {
    match (tags.has(Tag::Scale), tags.has(Tag::Quantity)) {
        (true, _) => Role::Scale,
        (false, true) => Role::Count,
        (false, false) => Role::Quantity,
    }
}

impl Collector<'_, '_> {
    pub(super) fn literal(&mut self, constant: &Constant) -> Value {
        let term = self.out.terms.constant(constant);
        let form = match self.literals.get(&term) {
            Some(form) => form.clone(),
            None => {
                let time = Form::term(Symbols::SECONDS, Exponent::whole(constant.seconds.into()));
                let form = &self.magnitude(term, constant) + &time;
                self.literals.entry(term).or_insert(form).clone()
            }
        };
        Value { term, form, ..Value::default() }
    }

    /// A power of ten that is named as a scale is one, whatever its size.
    pub(super) fn named_constant(&mut self, name: Name, constant: &Constant) -> Value {
        let (value, tags) = (self.literal(constant), self.subjects.reading(name).tags);
        let is_count = self.out.terms.as_small_integer(value.term).is_some_and(is_digit_count);
        if is_count && self.subjects.reading(name).is(sctype_lexicon::Quantity::Digits) {
            return Value { role: Role::Digits, ..value };
        }
        let is_large = value.form.coefficient(Symbols::TEN).is_zero() && constant.seconds == 0;
        match (is_large && tags.has(Tag::One)).then(|| power_of_ten(constant)).flatten() {
            Some(digits) => Value { form: Symbols::power_of_ten(digits), ..value },
            None => Value { role: role_of(tags), ..value },
        }
    }

    fn magnitude(&mut self, value: TermId, constant: &Constant) -> Form {
        let size = constant.value.abs();
        let digits = size.to_f64().unwrap_or(0.0).log10();
        if size.is_zero() || size.is_one() || (constant.seconds > 0 && digits < 9.0) {
            return Form::default();
        }
        if let Some(exponent) = scaled_period(constant) {
            // Without a unit of time, a year of seconds may also be a year of one-second blocks.
            let bounds = Bounds::period(value);
            let unit = if constant.seconds == 0 { self.atom(Atom::Literal(bounds)) } else { Form::default() };
            return &Symbols::power_of_ten(exponent) + &unit;
        }
        let (least, greatest) = match (power_of_ten(constant), power_of_two(constant)) {
            _ if constant.seconds != 0 => (0.0, digits + 14.0 * f64::from(u8::from(constant.seconds < 0))),
            (Some(exponent @ (..=18 | 27 | 36..)), _) => return Symbols::power_of_ten(exponent),
            // As likely a million whole tokens, or 100% at 18 decimals, as a scale.
            (Some(_), _) => (18.0, digits),
            (_, Some(exponent @ 16..)) if exponent % 8 == 0 => {
                return Form::term(Symbols::TWO, Exponent::whole(exponent));
            }
            (_, Some(1)) => (0.0, 0.0),
            // 997 of 1000 is what a fee leaves.
            _ if (2.9..4.0).contains(&digits) && digits.fract() > 0.99 => {
                return Symbols::power_of_ten(digits.ceil() as i32);
            }
            // A count or a small rate; a rate or an amount; a fraction or an amount at 18 or 27 digits.
            _ if digits < 6.0 => (0.0, digits.max(0.0) + 6.0),
            _ if digits < 15.0 => (if digits < 12.0 { 0.0 } else { 6.0 }, 18.0),
            _ => (digits.min(18.0), if digits < 23.0 { digits.max(18.0) } else { digits.max(27.0) }),
        };
        let digits_between = (least.floor() as i8, greatest.ceil() as i8);
        let may_be_time = greatest > 0.0 && power_of_ten(constant).is_none();
        self.atom(Atom::Literal(Bounds {
            may_be_time,
            may_be_amount: digits >= 6.0,
            ..Bounds::literal(value, digits_between)
        }))
    }

    /// The form of a value that multiplies. The 100 of `x * 100 / total` may be one, a hundred, or
    /// one percent in basis points; only the usual scales are sure to be scales.
    pub(super) fn as_multiplier(&mut self, factor: &Value) -> Form {
        let digits = self
            .out
            .terms
            .as_constant(factor.term)
            .filter(|constant| constant.seconds == 0)
            .and_then(power_of_ten);
        let is_quantity = factor.role != Role::Scale;
        let range = match digits {
            Some(digits @ 1..) if is_quantity => (0, digits.max(18)),
            Some(1..=3) => (0, 6),
            Some(digits @ (5 | 7 | 11 | 13..=17)) => (digits, 18),
            _ if factor.may_be_amount && !factor.is_typed && !factor.form.is_zero() => {
                return &factor.form + &self.doubt(factor.term, (0, 0), true);
            }
            _ => return factor.form.clone(),
        };
        self.doubt(factor.term, range, is_quantity || factor.may_be_amount)
    }

    /// The form of a value that divides. A small power of ten may be a plain coefficient, as in
    /// `x / 100`, unless it follows a product such as `x * rate`.
    pub(super) fn as_divisor(&mut self, divisor: &Value, follows_product: bool) -> Form {
        match self
            .out
            .terms
            .as_constant(divisor.term)
            .filter(|constant| constant.seconds == 0)
            .and_then(power_of_ten)
        {
            Some(digits @ 1..) if divisor.role == Role::Count => {
                self.doubt(divisor.term, (0, digits.max(18)), true)
            }
            Some(digits @ 15..=17) if !follows_product => self.doubt(divisor.term, (digits, 18), false),
            Some(digits @ 1..=4) if digits == 1 || !follows_product => {
                self.doubt(divisor.term, (0, digits), false)
            }
            None if let Some(count @ 3..1000) =
                self.out.terms.as_small_integer(divisor.term).filter(|_| {
                    divisor.form.terms().len() == 1 && divisor.form.coefficient(Symbols::SECONDS).is_zero()
                }) =>
            {
                let bounds = Bounds {
                    may_be_time: true,
                    ..Bounds::literal(divisor.term, (0, count.ilog10() as i8 + 1))
                };
                self.atom(Atom::Literal(bounds))
            }
            _ => divisor.form.clone(),
        }
    }

    /// Whether it is a literal that is written with the unit `ether`.
    pub(super) fn is_in_ether(&self, factor: &Use) -> bool {
        let text = &self.program.sources.file(self.frame.file).text;
        self.out.terms.as_constant(factor.value.term).is_some()
            && text.get(..factor.span.end as usize).is_some_and(|it| it.ends_with(" ether"))
    }

    /// A factor whose scale lies within a range of digits.
    pub(super) fn doubt(&mut self, value: TermId, digits: (i32, i32), may_have_unit: bool) -> Form {
        let digits = (digits.0 as i8, digits.1 as i8);
        self.atom(Atom::Literal(Bounds {
            may_be_time: may_have_unit,
            may_be_amount: may_have_unit,
            ..Bounds::literal(value, digits)
        }))
    }

    /// Whether it is a bound such as `type(uint256).max`, which fits any type.
    pub(super) fn is_limit(&self, term: TermId) -> bool {
        let is_all_ones = |constant: &Constant| {
            let size = constant.value.numer().magnitude();
            size.bits() >= 63 && size.count_ones() == size.bits()
        };
        self.is_unlimited(term) || self.out.terms.as_constant(term).is_some_and(is_all_ones)
    }

    /// Whether it is about as large as a word can hold, which stands for "everything".
    pub(super) fn is_unlimited(&self, term: TermId) -> bool {
        self.out.terms.as_constant(term).is_some_and(|constant| constant.value.numer().bits() >= 250)
    }

    /// Whether it is `10 ** e` for an `e` that is not constant.
    pub(super) fn is_computed_power(&self, value: &Value) -> bool {
        let is_symbolic =
            |symbol| !matches!(self.out.symbols.as_atom(symbol), Some(Atom::Literal(_) | Atom::Ten));
        !value.is_typed
            && self.out.terms.as_constant(value.term).is_none()
            && value.form.symbols().any(is_symbolic)
    }
}

/// Whether a number that is named as decimals can only be their count. Ten may also be their power.
pub(super) fn is_digit_count(number: i32) -> bool {
    (2..=36).contains(&number) && number != 10
}

/// `RAY / BPS` and `WAD * WAD` are scales, though the same number alone might be an amount. `1e6 * 1e18` is
/// a million tokens.
pub(super) fn of_scales(op: BinaryOp, operands: [&Value; 2], folded: Value) -> Value {
    const LEAST_FACTOR: f64 = 12.0;
    let digits = operands.map(|operand| match operand.form.terms() {
        [(Symbols::TEN, digits)] if operand.role == Role::Scale => Some(digits.to_f64()),
        _ => None,
    });
    match (op, digits) {
        (BinaryOp::Div, [Some(above), Some(below)]) if above > below => {
            Value { form: &operands[0].form - &operands[1].form, ..folded }
        }
        (BinaryOp::Mul, [Some(a), Some(b)]) if a.min(b) >= LEAST_FACTOR => {
            Value { form: &operands[0].form + &operands[1].form, ..folded }
        }
        _ => folded,
    }
}

/// The exponent, if a constant is the seconds in a day, a week or a year times a power of ten.
fn scaled_period(constant: &Constant) -> Option<i32> {
    const PERIODS: [u32; 7] = [86_400, 604_800, 31_104_000, 31_536_000, 31_556_926, 31_556_952, 31_557_600];
    let exponent = |period| power_of_ten(&constant.apply(BinaryOp::Div, &Constant::integer(period))?);
    let divides = |&period: &u32| (constant.value.numer() % period).is_zero();
    PERIODS.into_iter().filter(|period| constant.seconds >= 0 && divides(period)).find_map(exponent)
}
