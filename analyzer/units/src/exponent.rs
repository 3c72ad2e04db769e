//! Exact rational exponents, fast for the small integers that nearly all of them are.

use std::{fmt, ops};

use num_integer::Integer;

/// A rational in lowest terms. Arithmetic that leaves the range gives a value for which
/// [`Exponent::overflowed`] holds, and every result computed from that one has it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Exponent {
    numerator: i32,
    denominator: i32,
}

impl Exponent {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);
    pub const HALF: Self = Self { numerator: 1, denominator: 2 };
    const OVERFLOWED: Self = Self { numerator: 1, denominator: 0 };
    /// Small enough that a sum of two cross products fits in 64 bits.
    const LIMIT: i64 = 1 << 30;

    pub const fn whole(numerator: i32) -> Self {
        Self { numerator, denominator: 1 }
    }

    #[inline]
    pub fn new(numerator: i64, denominator: i64) -> Self {
        if denominator == 1 { Self::reduced(numerator, 1) } else { Self::fraction(numerator, denominator) }
    }

    #[cold]
    fn fraction(numerator: i64, denominator: i64) -> Self {
        if denominator == 0 {
            return Self::OVERFLOWED;
        }
        let divisor = numerator.gcd(&denominator) * denominator.signum();
        Self::reduced(numerator / divisor, denominator / divisor)
    }

    #[inline]
    fn reduced(numerator: i64, denominator: i64) -> Self {
        if numerator.abs() > Self::LIMIT || denominator > Self::LIMIT {
            return Self::OVERFLOWED;
        }
        Self { numerator: numerator as i32, denominator: denominator as i32 }
    }

    pub fn is_zero(self) -> bool {
        self.numerator == 0
    }

    pub fn is_negative(self) -> bool {
        self.numerator < 0
    }

    pub fn overflowed(self) -> bool {
        self.denominator == 0
    }

    pub fn abs(self) -> Self {
        if self.is_negative() { -self } else { self }
    }

    pub fn to_f64(self) -> f64 {
        f64::from(self.numerator) / f64::from(self.denominator)
    }

    fn parts(self) -> (i64, i64) {
        (self.numerator.into(), self.denominator.into())
    }
}

impl ops::Add for Exponent {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::new(a * d + c * b, b * d)
    }
}

impl ops::Mul for Exponent {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::new(a * c, b * d)
    }
}

impl ops::Div for Exponent {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        if other.overflowed() { other } else { Self::new(a * d, b * c) }
    }
}

impl ops::Neg for Exponent {
    type Output = Self;

    fn neg(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }
}

impl fmt::Display for Exponent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(out, "{}", self.numerator),
            _ => write!(out, "{}/{}", self.numerator, self.denominator),
        }
    }
}
