//! Exact numbers, written as Solidity would write them.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use sctype_slice::Word;

/// A factor of `10^ten × 2^two`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Power {
    pub ten: i32,
    pub two: i32,
}

impl Power {
    /// Nothing for a root, or for a power far beyond a word.
    pub fn new(ten: f64, two: f64) -> Option<Self> {
        let whole = |power: f64| (power.fract() == 0.0 && power.abs() <= 512.0).then_some(power as i32);
        Some(Self { ten: whole(ten)?, two: whole(two)? })
    }

    pub fn value(self) -> BigRational {
        integer(10).pow(self.ten) * integer(2).pow(self.two)
    }

    pub fn over(self, other: Self) -> Self {
        Self { ten: self.ten - other.ten, two: self.two - other.two }
    }
}

pub fn integer(value: impl Into<BigInt>) -> BigRational {
    BigRational::from_integer(value.into())
}

/// A product of powers, if it is a word. Fractions would be simpler, but reducing them is slow.
pub fn product(powers: &[(u64, i32)]) -> Option<Word> {
    let [above, below] = [1, -1].map(|sign| {
        let mut side = powers.iter().filter(|power| power.1 * sign > 0);
        side.try_fold(Word::ONE, |so_far, &(base, exponent)| {
            so_far.checked_mul(Word::from(base).checked_pow(Word::from(exponent.unsigned_abs()))?)
        })
    });
    let (quotient, remainder) = above?.div_rem(below?);
    remainder.is_zero().then_some(quotient)
}

pub fn from_word(word: Word) -> BigRational {
    integer(BigInt::from_bytes_le(num_bigint::Sign::Plus, word.as_le_slice()))
}

pub fn to_word(value: &BigRational) -> Option<Word> {
    (value.is_integer() && !value.is_negative())
        .then(|| Word::try_from_le_slice(&value.numer().to_bytes_le().1))?
}

/// A value in terms of its scale, such as `1000e6`. Any that is cut short, or is not `exact`, says so.
pub fn written(value: &BigRational, scale: Power, is_exact: bool) -> String {
    if value.is_zero() {
        return "0".to_owned();
    }
    let scale = Power { two: scale.two.max(0), ..scale };
    let (digits, exponent, is_whole) = significant(&(value / Power { ten: 0, ..scale }.value()));
    let about = if is_exact && is_whole { "" } else { "about " };
    // A mantissa with many zeros is harder to read than none.
    let ten = [(scale.ten, 7), (0, 10)]
        .into_iter()
        .find(|&(ten, most)| (0..=36).contains(&ten) && (-4..most).contains(&(exponent - ten)));
    let ten = ten.map_or(exponent, |found| found.0);
    let power_of_ten = if ten == 0 { String::new() } else { format!("e{ten}") };
    let power_of_two = if scale.two == 0 { String::new() } else { format!(" × 2^{}", scale.two) };
    format!("{about}{}{power_of_ten}{power_of_two}", decimal(&digits, exponent - ten))
}

/// The leading digits of a positive number, the power of ten of the first, and whether that is all.
fn significant(value: &BigRational) -> (String, i32, bool) {
    const EXACT: usize = 10;
    const CUT: usize = 4;
    let length = |number: &BigInt| number.to_string().len() as i32;
    let mut exponent = length(value.numer()) - length(value.denom());
    if *value < integer(10).pow(exponent) {
        exponent -= 1;
    }
    let shifted = value * integer(10).pow(EXACT as i32 - 1 - exponent);
    let digits = shifted.to_integer().to_string();
    let kept = if shifted.is_integer() { &digits } else { &digits[..CUT] };
    (kept.trim_end_matches('0').to_owned(), exponent, shifted.is_integer())
}

fn decimal(digits: &str, exponent: i32) -> String {
    match usize::try_from(exponent) {
        Err(_) => format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        Ok(exponent) if digits.len() <= exponent + 1 => format!("{digits:0<0$}", exponent + 1),
        Ok(exponent) => format!("{}.{}", &digits[..=exponent], &digits[exponent + 1..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_exact_or_says_that_it_is_not() {
        let at = |ten| Power { ten, two: 0 };
        assert_eq!(written(&integer(1_000_000_000), at(6), true), "1000e6");
        assert_eq!(written(&integer(1_250_000), at(8), true), "0.0125e8");
        assert_eq!(written(&integer(1_000), at(18), true), "1000");
        assert_eq!(written(&integer(10).pow(40), at(18), true), "1e40");
        assert_eq!(written(&integer(333_333_333_333u64), at(12), true), "about 0.3333e12");
        assert_eq!(written(&integer(15), at(1), false), "about 1.5e1");
        assert_eq!(
            written(&(integer(3) * integer(2).pow(95)), Power { ten: 0, two: 96 }, true),
            "1.5 × 2^96"
        );
    }
}
