//! Types in words. A type that takes more than a few words has no phrase: its atoms are then as a
//! rule incidental, and the finding speaks only of how the two sides differ.

use sctype_units::{Exponent, Form};

use super::case::Case;
use crate::{
    constraints::*,
    solve::{Description, View},
};

impl Case<'_, '_> {
    /// The facet of a type that the conflict is about.
    pub fn phrase(&self, ty: &Description) -> Option<String> {
        match self.view {
            View::Dimension => self.named_unit(ty).or_else(|| self.dimension(&ty.dimension)),
            View::Token | View::Rates | View::Nouns(_) => self.named_unit(ty),
            View::Scale | View::Decimals => self.scaled(ty),
        }
    }

    /// One with up to two tokens, all of which the reader knows.
    fn named_unit(&self, ty: &Description) -> Option<String> {
        let is_known = |&(symbol, power): &(_, Exponent)| {
            let is_disputed = self.view == View::Token && !self.excess.coefficient(symbol).is_zero();
            power.to_f64().fract() == 0.0
                && match self.atom(symbol) {
                    Some(Atom::Token(address)) => self.is_familiar(address),
                    Some(Atom::Shares(_)) => is_disputed,
                    atom => matches!(atom, Some(Atom::Currency(_) | Atom::Noun(_))),
                }
        };
        let is_consistent =
            self.view == View::Token || ty.unit.degree() == ty.dimension.coefficient(Symbols::AMOUNT);
        if !is_consistent
            || !(1..=2).contains(&ty.unit.terms().len())
            || !ty.unit.terms().iter().all(is_known)
        {
            return None;
        }
        let time = ty
            .dimension
            .rename(|symbol| matches!(symbol, Symbols::SECONDS | Symbols::BLOCKS).then_some(symbol));
        let unit = &ty.unit + &time;
        Some(match unit.terms() {
            [(_, Exponent::ONE)] => format!("an amount of {}", self.product(&unit)),
            [a, _] if time.is_zero() && unit.degree().is_zero() && a.1.abs() == Exponent::ONE => {
                // Where amounts are told from pure numbers, the two tokens may well be one.
                let noun = if self.view == View::Dimension { "ratio" } else { "price" };
                format!("a {noun} in {}", self.product(&unit))
            }
            _ => format!("a value in {}", self.product(&unit)),
        })
    }

    fn dimension(&self, dimension: &Form) -> Option<String> {
        let certain = dimension
            .rename(|symbol| (!matches!(self.atom(symbol), Some(Atom::Literal(_)))).then_some(symbol));
        Some(match certain.terms() {
            _ if certain.has_variables() => return None,
            [] => "a pure number".to_owned(),
            [(Symbols::AMOUNT, Exponent::ONE)] => "an amount of tokens".to_owned(),
            [(Symbols::AMOUNT, power)] if power.to_f64().fract() == 0.0 && !power.is_negative() => {
                format!("a product of {power} amounts")
            }
            [(Symbols::SECONDS, Exponent::ONE)] => "a time in seconds".to_owned(),
            [(Symbols::BLOCKS, Exponent::ONE)] => "a count of blocks".to_owned(),
            [(Symbols::DIGITS, Exponent::ONE)] => "a count of digits".to_owned(),
            _ => format!("a value in {}", self.product(&certain)),
        })
    }

    /// Such as "`a` per `b`". Literals of doubtful type are left out.
    pub fn product(&self, unit: &Form) -> String {
        let [above, below] = [false, true].map(|is_below| {
            let terms = unit.terms().iter().filter(|term| term.1.is_negative() == is_below);
            let powers = terms.filter_map(|&(symbol, exponent)| {
                let name = self.unit_name(self.atom(symbol)?)?;
                Some(if exponent.abs() == Exponent::ONE {
                    name
                } else {
                    format!("{name}^{}", exponent.abs())
                })
            });
            powers.collect::<Vec<_>>().join(" × ")
        });
        match (above.is_empty(), below.is_empty()) {
            (_, true) => above,
            (true, false) => format!("1 per {below}"),
            (false, false) => format!("{above} per {below}"),
        }
    }

    fn scaled(&self, ty: &Description) -> Option<String> {
        let scale = self.scale_of(ty);
        let token = match ty.unit.terms() {
            &[(symbol, Exponent::ONE)] => match self.atom(symbol) {
                Some(Atom::Token(address)) => Some(address).filter(|&address| self.is_familiar(address)),
                _ => None,
            },
            _ => None,
        };
        let is_amount = ty.dimension == Form::of(Symbols::AMOUNT);
        let subject = match token.filter(|_| is_amount) {
            Some(token) => format!("an amount of {}", self.token(token)),
            None if is_amount => "an amount".to_owned(),
            None => "a number".to_owned(),
        };
        // A currency has no decimals of its own, and a feed's are no token's.
        let may_be_own = |token, address| {
            token != Terms::NATIVE
                && !self.constraints.tokens.currencies.contains(&token)
                && !self.constraints.tokens.feeds.contains(&address)
        };
        let scaling = match (scale.ten, scale.two, &scale.decimals[..]) {
            // A literal that is read at neither end of its range is a guess.
            _ if scale.doubt.0 * scale.doubt.1 != 0.0 || scale.varying != 0.0 || scale.open.is_some() => {
                return None;
            }
            (digits, ..) if !scale.is_certain() && !super::scale::is_usual(digits) => return None,
            (0.0, 0.0, []) => "with no decimals".to_owned(),
            (digits @ 2.0.., 0.0, []) if digits.fract() == 0.0 => format!("at {digits} decimals"),
            (0.0, bits @ 1.0.., []) => format!("scaled by 2^{bits}"),
            (0.0, 0.0, &[(address, 1.0)]) => match token.filter(|_| is_amount) {
                Some(token)
                    if token == address || !self.is_familiar(address) && may_be_own(token, address) =>
                {
                    "at its own decimals".to_owned()
                }
                _ if self.is_familiar(address) => format!("at the decimals of {}", self.token(address)),
                _ => format!("at {}'s decimals", self.owner(address)),
            },
            _ => return None,
        };
        Some(format!("{subject} {scaling}"))
    }

    /// A type that is too involved for a phrase, as a formula.
    pub fn in_full(&self, ty: &Description) -> Option<String> {
        if self.view == View::Token {
            let is_short = !ty.unit.has_variables() && (1..=3).contains(&ty.unit.terms().len());
            return Some(self.product(&ty.unit))
                .filter(|unit| is_short && !unit.is_empty())
                .map(|unit| format!("a value in {unit}"));
        }
        let scale = Some(self.scale_of(ty)).filter(|scale| scale.is_certain() && !self.view.is_unit())?;
        let [above, below] = self.fraction(&scale);
        let above = if above.is_empty() { "1".to_owned() } else { above.join(" × ") };
        Some(format!("a number scaled by {}", [vec![above], below].concat().join(" / ")))
    }

    /// How the right side differs from the left, as a predicate.
    pub fn difference(&self) -> String {
        if !self.view.is_unit() {
            let gap = self.scale(&self.excess);
            // Beside unknown decimals, an odd power only shows how a doubtful literal was read.
            if !gap.is_certain() && !gap.decimals.is_empty() && !super::scale::is_usual(gap.ten.abs()) {
                let digits = self.choices().first().map_or(gap.ten, |&choice| self.ten(&gap, choice));
                let is_large = digits + gap.two * std::f64::consts::LOG10_2 > 0.0;
                return format!("has too {} decimals", if is_large { "many" } else { "few" });
            }
            let [above, below] = self.fraction(&gap).map(|parts| parts.join(" × "));
            let least = if self.rests_on_a_range() { "at least " } else { "" };
            return match (above.is_empty(), below.is_empty()) {
                (true, true) => "has too many or too few decimals".to_owned(),
                (false, true) => format!("has an extra factor of {least}{above}"),
                (true, false) => format!("lacks a factor of {least}{below}"),
                (false, false) => format!(
                    "is off by a factor of {above} / {}",
                    if below.contains('×') { format!("({below})") } else { below }
                ),
            };
        }
        let terms =
            self.excess.terms().iter().filter(|term| !matches!(self.atom(term.0), Some(Atom::Literal(_))));
        let excess: Form = terms.copied().collect();
        let opposite = excess.times(-Exponent::ONE);
        match (self.exchange(), self.dimension(&excess), self.dimension(&opposite)) {
            (Some(exchange), ..) if exchange.power == 2 => {
                format!(
                    "has the price of {} in {} upside down",
                    self.counted(exchange.given),
                    self.counted(exchange.needed)
                )
            }
            (Some(exchange), ..) => {
                format!(
                    "counts {} in place of {}",
                    self.counted(exchange.given),
                    self.counted(exchange.needed)
                )
            }
            (None, _, Some(missing)) if excess.terms().iter().all(|term| term.1.is_negative()) => {
                format!("lacks a factor that is {missing}")
            }
            (None, Some(extra), _) => format!("has an extra factor that is {extra}"),
            (None, None, _) => "has another unit".to_owned(),
        }
    }
}
