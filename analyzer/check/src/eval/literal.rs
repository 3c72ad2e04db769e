//! What a constant stands for when it is used as a factor.

use num_traits::{One, Signed, ToPrimitive, Zero};
use sctype_ir::Constant;
use sctype_units::Exponent;

use super::*;

impl Evaluator<'_, '_> {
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

    fn magnitude(&mut self, value: TermId, constant: &Constant) -> Form {
        let size = constant.value.abs();
        let digits = size.to_f64().unwrap_or(0.0).log10();
        if size.is_zero() || size.is_one() || (constant.seconds > 0 && digits < 9.0) {
            return Form::default();
        }
        let (least, greatest) = match (power_of_ten(constant), power_of_two(constant)) {
            _ if constant.seconds != 0 => (0.0, digits + 14.0 * f64::from(u8::from(constant.seconds < 0))),
            (Some(exponent @ (..=18 | 27 | 36)), _) => return Symbols::power_of_ten(exponent),
            // As likely a million whole tokens, or 100% at 18 decimals, as a scale.
            (Some(_), _) => (18.0, digits),
            (_, Some(exponent @ 16..)) => return Form::term(Symbols::TWO, Exponent::whole(exponent)),
            (_, Some(1)) => (0.0, 0.0),
            _ => ((digits - 10.0).max(0.0), (digits + 6.0).max(0.0)),
        };
        let digits_between = (least.floor() as i8, greatest.ceil() as i8);
        let may_be_time = greatest > 0.0 && power_of_ten(constant).is_none();
        self.atom(Atom::Literal(Bounds { value, digits: digits_between, may_be_time, may_be_amount: digits >= 6.0 }))
    }

    /// A small power of ten may be a plain coefficient, as in `x / 100` or `x * 10`.
    pub(super) fn as_coefficient(&mut self, factor: &Value, max_digits: i32) -> Form {
        match self.out.terms.as_constant(factor.term).filter(|c| c.seconds == 0).and_then(power_of_ten) {
            Some(digits @ 1..) if digits <= max_digits => {
                let digits = (0, digits as i8);
                self.atom(Atom::Literal(Bounds { value: factor.term, digits, may_be_time: false, may_be_amount: false }))
            }
            _ => factor.form.clone(),
        }
    }

    /// Whether it is a bound such as `type(uint256).max`, which fits any type.
    pub(super) fn is_limit(&self, term: TermId) -> bool {
        let is_all_ones = |constant: &Constant| {
            let size = constant.value.numer().magnitude();
            size.bits() >= 250 || (size.bits() >= 63 && size.count_ones() == size.bits())
        };
        self.out.terms.as_constant(term).is_some_and(is_all_ones)
    }

    /// Whether it is `10 ** e` for an `e` that is not constant.
    pub(super) fn is_computed_power(&self, value: &Value) -> bool {
        let is_symbolic = |symbol| !matches!(self.out.symbols.as_atom(symbol), Some(Atom::Literal(_) | Atom::Ten));
        !value.is_typed && self.out.terms.as_constant(value.term).is_none() && value.form.symbols().any(is_symbolic)
    }
}

pub fn power_of_ten(constant: &Constant) -> Option<i32> {
    let text = constant.value.is_integer().then(|| constant.value.numer().magnitude().to_string())?;
    (text.trim_end_matches('0') == "1").then_some(text.len() as i32 - 1)
}

/// A mask such as `type(uint128).max` counts as the power above it.
fn power_of_two(constant: &Constant) -> Option<i32> {
    let size = constant.value.is_integer().then(|| constant.value.numer().magnitude())?;
    match size.count_ones() {
        1 => Some(size.bits() as i32 - 1),
        ones if ones == size.bits() && ones >= 16 => Some(ones as i32),
        _ => None,
    }
}
