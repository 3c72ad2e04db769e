//! A residual of scales as a number of digits, and the choices of decimals under which it vanishes.

use super::Sign;
use crate::constraints::*;

/// The common decimals, the usual ones first.
const TOKEN_DECIMALS: &[i32] = &[18, 6, 8];
const FEED_DECIMALS: &[i32] = &[8, 18];

/// A residual in digits: a range, plus multiples of unknown decimals and of expected scales.
#[derive(Default)]
pub(super) struct Gap {
    pub least: f64,
    pub greatest: f64,
    /// Each with its multiple, and whether it is a feed.
    pub decimals: Vec<(TermId, f64, bool)>,
    pub expected: Vec<(Bounds, f64)>,
    pub bits: f64,
    pub is_varying: bool,
}

impl Gap {
    /// The sum of the multiples of the decimals of feeds, or of tokens.
    pub fn excess(&self, of_feeds: bool) -> f64 {
        self.decimals.iter().filter(|it| it.2 == of_feeds).map(|it| it.1).sum()
    }

    pub fn offset(&self, token: i32, feed: i32) -> f64 {
        self.excess(false) * f64::from(token) + self.excess(true) * f64::from(feed)
    }

    /// Whether it can be zero once this many digits are added, with each expected scale a usual one.
    pub fn vanishes_at(&self, offset: f64) -> bool {
        self.vanishes_with(&self.expected, (self.least + offset, self.greatest + offset), true)
    }

    pub fn vanishes_with(
        &self,
        expected: &[(Bounds, f64)],
        (least, greatest): (f64, f64),
        is_usual: bool,
    ) -> bool {
        let Some((&(bounds, multiple), rest)) = expected.split_first() else {
            return !self.is_varying && least <= 0.01 && greatest >= -0.01;
        };
        let within = |low: f64, high: f64| {
            let [a, b] = [low * multiple, high * multiple];
            self.vanishes_with(rest, (least + a.min(b), greatest + a.max(b)), is_usual)
        };
        match is_usual && bounds.usual != 0 && self.bits == 0.0 {
            true => bounds.usual_digits().any(|digits| within(digits.into(), digits.into())),
            false => within(bounds.digits.0.into(), bounds.digits.1.into()),
        }
    }

    /// Whether it vanishes whatever the decimals are, as long as all tokens have the same.
    pub fn always_vanishes(&self) -> bool {
        [(18, 8), (6, 8), (18, 18)].iter().all(|&(token, feed)| self.vanishes_at(self.offset(token, feed)))
    }

    /// The likeliest decimals under which it vanishes.
    pub fn solution(&self, count: usize, offset: f64) -> Option<Vec<(TermId, i32)>> {
        let Some(&(term, multiple, is_feed)) = self.decimals[..count].last() else {
            return self.vanishes_at(offset).then(Vec::new);
        };
        if is_feed { FEED_DECIMALS } else { TOKEN_DECIMALS }.iter().find_map(|&digits| {
            let mut chosen = self.solution(count - 1, offset + f64::from(digits) * multiple)?;
            chosen.push((term, digits));
            Some(chosen)
        })
    }

    /// Whether numbers that each have some decimals fail to cancel, with no constant to make up for them.
    /// That 6 and 2 decimals happen to add up to 8 is then no excuse.
    pub fn is_unscaled(&self) -> bool {
        let count = self.expected.iter().map(|it| it.1).sum::<f64>() + self.excess(false) + self.excess(true);
        (self.least, self.greatest, self.is_varying) == (0.0, 0.0, false)
            && !self.expected.is_empty()
            && self.expected.iter().all(|it| it.0.usual != 0)
            && count != 0.0
    }

    /// Whether only the scale that a word gives a factor sets two amounts apart.
    pub fn is_constant(&self) -> bool {
        let count = self.expected.iter().map(|it| it.1).sum::<f64>() + self.excess(false);
        self.least == self.greatest
            && self.least != 0.0
            && !self.is_varying
            && !self.expected.is_empty()
            && count == 0.0
            && self.excess(true) == 0.0
            && self.expected.iter().all(|it| it.0.usual != 0)
    }

    /// The kind of factor that it is, where no decimals settle it.
    pub fn slip(&self) -> Sign {
        let offset = self.offset(18, 8);
        if !self.expected.is_empty() {
            let (usual, wide): (Vec<(Bounds, f64)>, Vec<_>) =
                self.expected.iter().partition(|it| it.0.usual != 0);
            let typical = offset + usual.iter().map(|it| 18.0 * it.1).sum::<f64>();
            let is_off_by = |digits: f64| {
                self.vanishes_with(
                    &wide,
                    (self.least + typical + digits, self.greatest + typical + digits),
                    false,
                )
            };
            return if [18.0, -18.0, 27.0, -27.0].into_iter().any(is_off_by) {
                Sign::ExtraPoint
            } else {
                Sign::OddScale
            };
        }
        let is_off_by = |digits: &[f64]| {
            digits.iter().any(|it| self.vanishes_at(offset + it) || self.vanishes_at(offset - it))
        };
        let nearest = 0f64.clamp(self.least + offset, self.greatest + offset);
        match () {
            _ if self.excess(false) != 0.0 || self.excess(true) != 0.0 || self.is_varying => {
                Sign::DecimalsFactor
            }
            _ if self.bits != 0.0 && self.least == self.greatest && self.bits % 16.0 == 0.0 => {
                Sign::UsualFactor
            }
            _ if is_off_by(&[18.0, 27.0, 36.0]) => Sign::UsualFactor,
            _ if is_off_by(&[1.0, 2.0, 3.0, 4.0]) && nearest.abs() <= 4.0 => Sign::SmallFactor,
            _ if is_off_by(&[6.0, 8.0, 9.0, 10.0, 12.0]) => Sign::DecimalsGap,
            _ => Sign::OddFactor,
        }
    }
}
