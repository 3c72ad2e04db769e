//! How large the error of a conflict is, in words and in an example.

use sctype_units::{Exponent, Form};

use super::{
    case::{Case, Counted, Exchange},
    example::worth_of,
    scale::power_of_ten,
};
use crate::{
    constraints::*,
    solve::{Description, View},
    triage::Sign,
};

const SUM_OF_AMOUNTS: &str = "the sum counts one unit of each token the same, so its terms are off by the \
    prices between those tokens: by a factor of 2000, if one token is worth 2000 of another";
const SUM_OF_PRICES: &str = "a sum or an average of the prices of different tokens is the price of none of \
    them: prices of 1 and 1999 add up to 2000 and average 1000, which is 1,000 times the first and about half \
    the second";
const DIGITS: &str = "one whole unit is ten to the decimals: with 18 decimals this uses 18 in place of 10^18";
const CLOCKS: &str = "a block number is no timestamp: block 20,000,000, read as a time, is in August 1970 and 85 \
    times too small for 1,700,000,000; and with 12-second blocks, a span has 12 times as many seconds as blocks";
const UNRELATED: &str = "an amount and a time have nothing to do with each other, so the error has no bound";

impl Case<'_, '_> {
    /// The size of the error, and an example of it.
    pub fn effect(&self) -> (Option<String>, Option<String>) {
        match self.view {
            _ if self.conflict.escapes_loop && !self.view.is_unit() => {
                (Some("a token with 6 decimals counts 10^12 times less than one with 18".to_owned()), None)
            }
            _ if self.conflict.escapes_loop => {
                let is_price = self.excess.terms().len() > 1;
                (Some(if is_price { SUM_OF_PRICES } else { SUM_OF_AMOUNTS }.to_owned()), None)
            }
            _ if let Some(rate) = self.idle_rate() => {
                let rate = if rate.is_empty() { "that rate".to_owned() } else { format!("`{rate}`") };
                let size = if self.slip == Sign::RateInverted { "the square of " } else { "" };
                (Some(format!("the wrong one is off by {size}{rate}")), None)
            }
            View::Scale | View::Decimals => self.scale_effect(),
            View::Token | View::Rates | View::Nouns(_) => match self.exchange() {
                Some(exchange) => {
                    let example =
                        self.exchange_example(exchange).filter(|_| !self.conflict.view.is_relative());
                    (Some(self.exchange_effect(exchange, example.is_none() || exchange.power == 2)), example)
                }
                None => (Some(self.prices_effect()), None),
            },
            View::Dimension if self.mixes_clocks() => (Some(CLOCKS.to_owned()), None),
            View::Dimension => (self.dimension_effect(), self.dimension_example()),
        }
    }

    fn scale_effect(&self) -> (Option<String>, Option<String>) {
        let choices = self.choices();
        let size = |subject: String| choices.first().map(|&choice| self.size(&subject, choice));
        if self.rescales_own_slot() {
            let slot = self.explainer.slot(&self.site);
            return (size(format!("after each update, what {slot} held before")), None);
        }
        if self.rests_on_a_range() {
            return (size(self.subject(1)), None);
        }
        if self.squaring().is_some() {
            let size = size(format!("after one iteration, {}", self.subject(1)));
            return (size.map(|size| size + ", and more after each further one"), None);
        }
        match choices.iter().find_map(|&choice| Some((choice, self.scale_example(choice)?))) {
            Some((choice, example)) => (Some(self.size(&self.subject(1), choice)), Some(example)),
            None => (size(self.subject(1)), None),
        }
    }

    /// Whether a slot's old value is a term of its new one, and is scaled along with it.
    pub fn rescales_own_slot(&self) -> bool {
        let Constraint { left, right, .. } = self.constraint();
        self.site.kind == SiteKind::Store
            && !self.view.is_unit()
            && self.constraints.family(left).is_some()
            && !(right - left).has_variables()
    }

    /// The assignment that squares a loop's variable, if the conflict is with its first value.
    pub fn squaring(&self) -> Option<&Site> {
        let variable = &self.constraint().left;
        let is_start = self.site.kind == SiteKind::Carry(false) && !self.view.is_unit();
        self.others().find(|other| is_start && other.0.squares(variable)).map(|other| other.1)
    }

    fn exchange_effect(&self, exchange: Exchange, with_size: bool) -> String {
        let [given, needed] = [exchange.given, exchange.needed].map(|counted| self.counted(counted));
        let effect = match exchange.power {
            1 if self.site.kind == SiteKind::Carry(true) => format!(
                "from the second iteration on, an amount of {given} is taken for one of {needed}, so it is off by the price of one in the other"
            ),
            1 => format!(
                "nothing here converts between {given} and {needed}, so unless they are worth the same, it is off by the price of one in the other"
            ),
            _ => "multiplying by a price in place of dividing, or the reverse, errs by its square".to_owned(),
        };
        if !with_size {
            return effect;
        }
        let is_dear = !exchange.needed.is_share();
        let [dear, cheap] =
            if is_dear { [exchange.given, exchange.needed] } else { [exchange.needed, exchange.given] };
        format!(
            "{effect}: if {}, {} is {} times too {}",
            self.price(dear, cheap),
            self.subject(1),
            grouped(worth_of(dear).pow(exchange.power.unsigned_abs())),
            if is_dear { "small" } else { "large" }
        )
    }

    /// The tokens of a price that is upside down. `a^2 / b` is what an amount of `a` then becomes, even
    /// if the needed token goes by another name than `b`.
    pub fn inverted_price(&self) -> Option<Exchange> {
        if let Some(exchange) = self.exchange() {
            return Some(exchange).filter(|exchange| exchange.power == 2);
        }
        let unit =
            Some(&self.sides[1].unit).filter(|unit| self.view == View::Token && unit.terms().len() == 2)?;
        let with_power = |power| {
            let term = unit.terms().iter().find(|term| term.1.to_f64() == power)?;
            Some(Counted::In(self.atom(term.0)?))
        };
        Some(Exchange { given: with_power(2.0)?, needed: with_power(-1.0)?, power: 2 })
    }

    fn prices_effect(&self) -> String {
        match self.inverted_price() {
            Some(exchange) => self.exchange_effect(exchange, true),
            None => "the sides are off by the prices between these tokens".to_owned(),
        }
    }

    fn mixes_clocks(&self) -> bool {
        let [amounts, seconds, blocks] =
            [Symbols::AMOUNT, Symbols::SECONDS, Symbols::BLOCKS].map(|atom| self.excess.coefficient(atom));
        self.site.kind != SiteKind::ShiftCount
            && amounts.is_zero()
            && !seconds.is_zero()
            && seconds == -blocks
    }

    fn dimension_effect(&self) -> Option<String> {
        let [amounts, seconds, blocks] = [Symbols::AMOUNT, Symbols::SECONDS, Symbols::BLOCKS]
            .map(|atom| self.excess.coefficient(atom).to_f64());
        let (what, power) = match (amounts, seconds, blocks) {
            _ if !self.excess.coefficient(Symbols::DIGITS).is_zero() => return Some(DIGITS.to_owned()),
            (0.0, 0.0, 0.0) => return None,
            _ if self.site.kind == SiteKind::ShiftCount => {
                return Some(format!(
                    "each unit of {} changes the result by a factor of 2, so an error of 10 in it is one of 1,024 times",
                    self.subject(1)
                ));
            }
            (_, 0.0, 0.0) => ("every amount", amounts),
            (0.0, ..) => ("every length of time", seconds + blocks),
            _ => return Some(UNRELATED.to_owned()),
        };
        let sign = if power > 0.0 { Exponent::ONE } else { -Exponent::ONE };
        let unit = (&self.sides[1].unit - &self.sides[0].unit).times(sign);
        let factor = Description {
            dimension: self.excess.times(sign),
            unit: Some(unit).filter(|unit| unit.terms().len() == 1).unwrap_or_default(),
            scale: Form::default(),
            decimals: Form::default(),
        };
        let factor = self.phrase(&factor).map(|phrase| format!(" by a factor that is {phrase}"));
        Some(format!(
            "{} is too {}{}, so a factor or a bracket is out of place and no constant can repair it: when {what} grows 10 times, the ratio of the two sides changes {} times",
            self.subject(1),
            if power > 0.0 { "large" } else { "small" },
            factor.unwrap_or_default(),
            power_of_ten(power.abs())
        ))
    }
}

/// In millions where that is shorter.
fn grouped(factor: u64) -> String {
    match factor % 1_000_000 {
        0 => format!("{} million", factor / 1_000_000),
        _ => factor.to_string(),
    }
}
