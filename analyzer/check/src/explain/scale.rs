//! Scales as a reader thinks of them, and their size under a concrete choice of decimals.

use std::f64::consts::LOG10_2;

use sctype_units::Form;

use super::{case::Case, scene::Digits, statement::listed};
use crate::{
    constraints::*,
    solve::{Description, View},
};

/// A factor of `10^(ten + Σ multiple × decimals(address)) × 2^two`.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Scale {
    pub ten: f64,
    pub two: f64,
    pub decimals: Vec<(TermId, f64)>,
    /// How many digits fewer or more there may be, if literals of doubtful scale are read otherwise.
    pub doubt: (f64, f64),
    /// The power of a scale that is declared to differ from token to token.
    pub varying: f64,
    /// The sum of the powers of the scales that nothing determines, if there are any.
    pub open: Option<f64>,
}

/// Decimals for every token and feed.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    token: i32,
    feed: i32,
    /// One address with a count of its own.
    odd: Option<(TermId, i32)>,
}

impl Choice {
    pub const USUAL: Self = Self { token: 18, feed: 8, odd: None };
}

impl Scale {
    /// The one count of one address's decimals at which it is no factor at all.
    fn vanishing_point(&self) -> Option<(TermId, f64)> {
        let [(address, power)] = self.decimals[..] else { return None };
        let digits = -self.ten / power;
        // Where a literal is in doubt, an odd count comes from how it was read.
        let is_telling = self.doubt == (0.0, 0.0) || is_usual(digits);
        let is_plain = self.two == 0.0 && self.varying == 0.0 && self.open.is_none();
        (is_plain && is_telling && digits.fract() == 0.0 && (1.0..=27.0).contains(&digits))
            .then_some((address, digits))
    }

    /// Whether it is one number once the decimals are chosen.
    pub fn is_certain(&self) -> bool {
        self.doubt == (0.0, 0.0) && self.varying == 0.0 && self.open.is_none()
    }
}

impl Case<'_, '_> {
    pub fn scale_of(&self, ty: &Description) -> Scale {
        self.scale(if self.view == View::Decimals { &ty.decimals } else { &ty.scale })
    }

    /// The coarse view does not know whose decimals are whose, so there one token's cancel another's.
    pub fn scale(&self, form: &Form) -> Scale {
        let (mut scale, mut written) = (Scale::default(), 0.0);
        for &(symbol, exponent) in form.terms() {
            let power = exponent.to_f64();
            match self.atom(symbol) {
                Some(Atom::Ten) => scale.ten += power,
                Some(Atom::Two) => scale.two += power,
                Some(Atom::Varying) => scale.varying += power,
                Some(Atom::Decimals(address)) => match self.scenes.digits(address) {
                    Digits::Known(count) => scale.ten += power * f64::from(count),
                    _ => scale.decimals.push((address, power)),
                },
                Some(Atom::Literal(Bounds { digits: (least, most), .. })) if least == most => {
                    scale.ten += power * f64::from(least);
                }
                Some(Atom::Literal(Bounds { digits: (least, most), value, .. })) => {
                    let own =
                        self.constraints.terms.as_constant(value).and_then(crate::constraints::power_of_ten);
                    written += power * f64::from(own.unwrap_or(18).clamp(least.into(), most.into()));
                    let [a, b] = [least, most].map(|end| power * f64::from(end));
                    scale.doubt = (scale.doubt.0 + a.min(b), scale.doubt.1 + a.max(b));
                }
                Some(_) => {}
                None => *scale.open.get_or_insert(0.0) += power,
            }
        }
        let (least, most) = (scale.ten + scale.doubt.0, scale.ten + scale.doubt.1);
        // A doubtful literal is read as it is written, and of an expected range only the nearest end is certain.
        scale.ten = if self.rests_on_a_range() {
            0f64.clamp(least, most)
        } else {
            (scale.ten + written).clamp(least, most)
        };
        scale.doubt = (least - scale.ten, most - scale.ten);
        if self.view != View::Decimals {
            scale.decimals =
                [Digits::OfToken, Digits::OfFeed].iter().filter_map(|&kind| self.net(&scale, kind)).collect();
        }
        scale
    }

    /// All the decimals of one kind, under the best name among those that do not cancel.
    fn net(&self, scale: &Scale, kind: Digits) -> Option<(TermId, f64)> {
        let alike = scale.decimals.iter().filter(|part| self.scenes.digits(part.0) == kind);
        let sum: f64 = alike.clone().map(|part| part.1).sum();
        let named = alike.filter(|part| part.1 * sum > 0.0).min_by_key(|part| !self.is_familiar(part.0))?;
        Some((named.0, sum))
    }

    /// The decimals under which the sides differ, the most common first.
    pub fn choices(&self) -> Vec<Choice> {
        let gap = self.scale(&self.excess);
        let choices = match (self.view, gap.decimals.first()) {
            (View::Decimals, Some(&(address, _))) => {
                [6, 18, 8].map(|count| Choice { odd: Some((address, count)), ..Choice::USUAL }).to_vec()
            }
            _ => [(18, 8), (6, 8), (18, 18), (24, 8)]
                .map(|(token, feed)| Choice { token, feed, odd: None })
                .to_vec(),
        };
        choices
            .into_iter()
            .filter(|&choice| gap.two != 0.0 || self.least_digits(&gap, choice) != 0.0)
            .collect()
    }

    pub fn decimals(&self, address: TermId, choice: Choice) -> i32 {
        match (self.scenes.digits(address), choice.odd) {
            (Digits::Known(count), _) => count,
            (_, Some((odd, count))) if odd == address => count,
            (Digits::OfToken, _) => choice.token,
            (Digits::OfFeed, _) => choice.feed,
        }
    }

    /// The power of ten. A scale that nothing determines may as well be 18.
    pub fn ten(&self, scale: &Scale, choice: Choice) -> f64 {
        let parts = scale.decimals.iter().map(|part| part.1 * f64::from(self.decimals(part.0, choice)));
        scale.ten
            + parts.sum::<f64>()
            + scale.varying * f64::from(choice.token)
            + scale.open.unwrap_or(0.0) * 18.0
    }

    /// The size in digits, with each doubtful literal read so as to bring it nearest to zero.
    fn least_digits(&self, scale: &Scale, choice: Choice) -> f64 {
        let digits = self.ten(scale, choice) + scale.two * LOG10_2;
        0f64.clamp(digits + scale.doubt.0, digits + scale.doubt.1)
    }

    /// Such as "`asset` has 6 decimals", for each choice that a scale depends on.
    pub fn conditions(&self, scale: &Scale, choice: Choice) -> Vec<String> {
        let has = |&(address, power): &(TermId, f64)| {
            let owner = if power.abs() == 1.0 {
                self.owner(address)
            } else {
                self.kind(address).replace("the", "each")
            };
            format!("{owner} has {} decimals", self.decimals(address, choice))
        };
        let varying = (scale.varying != 0.0).then(|| format!("the token has {} decimals", choice.token));
        scale.decimals.iter().map(has).chain(varying).collect()
    }

    /// How far off the right side is.
    pub fn size(&self, subject: &str, choice: Choice) -> String {
        let gap = self.scale(&self.excess);
        let digits = self.ten(&gap, choice) + gap.two * LOG10_2;
        let about = match gap.doubt == (0.0, 0.0) && digits.fract() == 0.0 {
            true => "",
            false if self.rests_on_a_range() => "at least ",
            false => "about ",
        };
        let conditions = self.conditions(&gap, choice);
        let conditions =
            if conditions.is_empty() { String::new() } else { format!("if {}, ", listed(&conditions)) };
        let size = if digits.abs() < 1.0 {
            format!("{:.1}", 10f64.powf(digits.abs()))
        } else {
            power_of_ten(digits.abs().round())
        };
        let direction = if digits > 0.0 { "large" } else { "small" };
        let exception = self.right_only(&gap).map(|when| format!("; it is right only {when}"));
        format!(
            "{conditions}{subject} is {about}{size} times too {direction}{}",
            exception.unwrap_or_default()
        )
    }

    /// Such as "`feed` has 8 decimals", if just that would close the gap.
    pub fn only_fit(&self) -> Option<String> {
        let gap = Some(self.scale(&self.excess)).filter(|_| !self.view.is_unit())?;
        let (address, digits) = gap.vanishing_point().filter(|_| gap.decimals[0].1.abs() == 1.0)?;
        Some(format!("{} has {digits} decimals", self.owner(address)))
    }

    /// The decimals that hide the error, if there are any.
    fn right_only(&self, gap: &Scale) -> Option<String> {
        match gap.decimals[..] {
            _ if let Some((_, digits)) = gap.vanishing_point() => Some(format!("with {digits}")),
            _ if gap.two != 0.0 || gap.varying != 0.0 || gap.open.is_some() => None,
            [(_, a), (_, b)] if a == -b && gap.ten == 0.0 => Some("if both have the same".to_owned()),
            _ => None,
        }
    }

    /// Whether the two sides, read apart, differ by the gap. A doubtful literal may be read two ways.
    pub fn sides_show_gap(&self) -> bool {
        let [left, right] = self.sides.map(|side| self.scale_of(side));
        (left.is_certain() && right.is_certain()) || right.ten - left.ten == self.scale(&self.excess).ten
    }

    /// Whose decimals they are. An address from far away would only mislead.
    pub fn owner(&self, address: TermId) -> String {
        if self.is_familiar(address) { self.token(address) } else { self.kind(address) }
    }

    fn kind(&self, address: TermId) -> String {
        if self.scenes.digits(address) == Digits::OfFeed { "the feed" } else { "the token" }.to_owned()
    }

    /// The factors above and below the line, such as "10^decimals(a)" and "10^18".
    pub fn fraction(&self, scale: &Scale) -> [Vec<String>; 2] {
        let decimals = scale.decimals.iter().map(|&(address, power)| {
            if self.constraints.tokens.counts.contains(&address) {
                return (self.explainer.address(address), power);
            }
            // Two of a kind may belong to two addresses.
            let is_one = power.abs() == 1.0 || self.view == View::Decimals;
            let owner = if is_one { self.owner(address) } else { self.kind(address) };
            (format!("decimals({})", owner.trim_start_matches("the ").replace('`', "")), power)
        });
        let decimals =
            decimals.chain([("decimals(token)".to_owned(), scale.varying)]).map(|(count, power)| {
                let text = if power.abs() == 1.0 {
                    format!("10^{count}")
                } else {
                    format!("10^({} × {count})", power.abs())
                };
                (text, power)
            });
        let constants =
            [(power_of_ten(scale.ten.abs()), scale.ten), (format!("2^{}", scale.two.abs()), scale.two)];
        let parts: Vec<_> = decimals.chain(constants).collect();
        [1.0, -1.0]
            .map(|sign| parts.iter().filter(|part| part.1 * sign > 0.0).map(|part| part.0.clone()).collect())
    }
}

/// Whether people often choose this many decimals.
pub(super) fn is_usual(digits: f64) -> bool {
    [0.0, 2.0, 4.0, 6.0, 8.0, 9.0, 18.0, 27.0, 36.0].contains(&digits)
}

pub(super) fn power_of_ten(digits: f64) -> String {
    match digits {
        1.0 => "10".to_owned(),
        2.0 => "100".to_owned(),
        3.0 => "1,000".to_owned(),
        _ => format!("10^{digits}"),
    }
}
