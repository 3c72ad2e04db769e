//! The wording of a unit or scale conflict.

use sctype_findings::Finding;
use sctype_units::Form;

use super::{
    case::{Case, Counted, Exchange},
    scale::power_of_ten,
};
use crate::{evidence::*, solve::View};

impl Case<'_, '_> {
    pub fn finding(&self) -> Finding {
        let (message, labels) = match self.sides() {
            _ if self.conflict.escapes_loop => self.escape(),
            Some(sides) => self.contrast(sides),
            None => self.comparison(),
        };
        let (note, example) = match self.conflict.view {
            View::Scale | View::Decimals => {
                let choices = self.choices();
                let worked = choices.iter().find_map(|&choice| Some((choice, self.scale_example(choice)?)));
                let choice = worked.as_ref().map(|worked| worked.0).or(choices.first().copied());
                (choice.map(|choice| self.size(choice)), worked.map(|worked| worked.1))
            }
            _ if self.conflict.escapes_loop => (Some(ESCAPE_EFFECT.to_owned()), None),
            View::Token => match self.exchange() {
                Some(exchange) => (Some(self.exchange_effect(exchange)), self.exchange_example(exchange)),
                None => (Some(self.prices_effect()), None),
            },
            View::Dimension => (self.dimension_effect(), self.dimension_example()),
        };
        Finding {
            operands: self.explainer.operands(self.conflict.site, labels),
            related: self.witnesses(),
            notes: Vec::from_iter(note),
            example,
            ..self.explainer.finding(self.rule(), self.conflict.site, message)
        }
    }

    /// Both types, if each has a phrase of its own.
    fn sides(&self) -> Option<[String; 2]> {
        let sides = &self.conflict.sides;
        match (sides.each_ref().map(|side| self.phrase(side)), self.exchange()) {
            ([Some(left), Some(right)], _) if left != right => Some([left, right]),
            (_, Some(Exchange { given, needed, power: 1 }))
                if sides.iter().all(|side| side.dimension == Form::of(Symbols::AMOUNT)) =>
            {
                Some([needed, given].map(|counted| format!("an amount of {}", self.counted(counted))))
            }
            _ => None,
        }
    }

    fn contrast(&self, [left, right]: [String; 2]) -> (String, [String; 2]) {
        let [a, b] = [0, 1].map(|side| self.text(side));
        let message = match self.site.kind {
            SiteKind::Operator(_) => format!("`{a}` is {left}, but `{b}` is {right}"),
            SiteKind::ShiftCount => format!("a shift takes a plain count of bits, but `{b}` is {right}"),
            SiteKind::Store => {
                format!("{} holds {left} elsewhere, but `{b}` is {right}", self.explainer.slot(self.site))
            }
            SiteKind::Definition(Some(name)) => format!("`{name}` is used as {left}, but `{b}` is {right}"),
            SiteKind::Definition(None) => format!("the result is used as {left}, but `{b}` is {right}"),
            SiteKind::Denominator => {
                format!("the rate in `{b}` is {left} elsewhere, but is divided here as {right}")
            }
            SiteKind::Key => format!("the mapping's other keys are each {left}, but `{b}` is {right}"),
            SiteKind::Carry(_) => format!("`{b}` is {right}, but the loop needs it to stay {left}"),
            SiteKind::Join => format!("`{b}` is {right} on this path, but is then used as {left}"),
            SiteKind::Argument { function, parameter } => {
                format!("`{function}` uses `{parameter}` as {left}, but is given `{b}`, {right}")
            }
            SiteKind::Modelled { function } => format!("`{function}` takes {left}, but `{b}` is {right}"),
            SiteKind::Result { function } => {
                format!("`{function}` gives {right}, but its result is used as {left}")
            }
            SiteKind::Annotation { .. } => {
                format!("the comment `{b}` describes {left}, but the value is {right}")
            }
            SiteKind::Fulfilment if self.declaration().is_some() => {
                format!("`{}` is declared to return {left}, but `{b}` is {right}", self.function())
            }
            SiteKind::Fulfilment => {
                format!("by its interface, `{}` must return {left}, but `{b}` is {right}", self.function())
            }
            _ => format!("`{b}` must be {left}, but is {right}"),
        };
        match self.site.operands {
            [Some(_), Some(_)] => (message, [left, right]),
            _ if self.site.kind == SiteKind::Denominator => {
                (message, [0, 1].map(|_| format!("takes the rate for {right}")))
            }
            _ => (message, [0, 1].map(|_| format!("{right}, where {left} is needed"))),
        }
    }

    fn comparison(&self) -> (String, [String; 2]) {
        let counterpart = match self.site.kind {
            SiteKind::Operator(_) => format!("`{}`", self.text(0)),
            SiteKind::ShiftCount => "a plain count of bits".to_owned(),
            SiteKind::Store => format!("what {} holds elsewhere", self.explainer.slot(self.site)),
            SiteKind::Definition(Some(name)) => format!("how `{name}` is used"),
            SiteKind::Definition(None) | SiteKind::Result { .. } => "how the result is used".to_owned(),
            SiteKind::Denominator => "how the same rate is divided elsewhere".to_owned(),
            SiteKind::Key => "the mapping's other keys".to_owned(),
            SiteKind::Carry(_) => "the loop's other turns".to_owned(),
            SiteKind::Join => "how it is used after this branch".to_owned(),
            SiteKind::Argument { function, parameter } => format!("how `{function}` uses `{parameter}`"),
            SiteKind::Modelled { function } => format!("what `{function}` takes"),
            SiteKind::Fulfilment if self.declaration().is_some() => {
                format!("what `{}` is declared to return", self.function())
            }
            SiteKind::Annotation { .. } => "what this comment says".to_owned(),
            SiteKind::Fulfilment => format!("what the interface of `{}` promises", self.function()),
            _ => "what it must be".to_owned(),
        };
        let difference = self.difference();
        let subject = match self.site.kind {
            SiteKind::Annotation { .. } => "the value".to_owned(),
            _ => format!("`{}`", self.text(1)),
        };
        let message = format!("{subject} {difference}, compared with {counterpart}");
        match self.site.operands {
            [Some(_), Some(_)] => (message, ["compared with this".to_owned(), difference]),
            _ => (message, [0, 1].map(|_| difference.clone())),
        }
    }

    fn escape(&self) -> (String, [String; 2]) {
        let terms = &self.evidence.terms;
        let mut tokens =
            self.excess.terms().iter().filter_map(|term| Some((self.atom(term.0)?.address()?, term.1)));
        let addend = match tokens.find(|token| terms.iteration(token.0).is_some()) {
            Some((token, power)) if !power.is_negative() => format!("an amount of {}", self.token(token)),
            Some((token, _)) => format!("a price of {}", self.token(token)),
            None => "in a token".to_owned(),
        };
        let [sum, each] = [0, 1].map(|side| self.text(side));
        let message = format!(
            "`{each}` is {addend}, which changes with each turn of the loop, but all are summed in `{sum}`"
        );
        (message, ["one sum for all turns".to_owned(), format!("{addend}, another token in each turn")])
    }

    fn function(&self) -> String {
        let name = self.site.function.map(|id| self.explainer.program[id].ast.name);
        name.unwrap_or_default().to_string()
    }

    fn exchange_effect(&self, exchange: Exchange) -> String {
        let [given, needed] = [exchange.given, exchange.needed].map(|counted| self.counted(counted));
        match exchange.power {
            1 => format!(
                "nothing converts between {given} and {needed}, so the error is the price of one in the other"
            ),
            _ => format!(
                "the price between {given} and {needed} is applied upside down, so the error is its square"
            ),
        }
    }

    /// `a^2 / b` is what an amount of `a` becomes when its price in `b` is upside down.
    fn prices_effect(&self) -> String {
        let unit = &self.conflict.sides[1].unit;
        let with_power = |power| {
            let term = unit.terms().iter().find(|term| term.1.to_f64() == power)?;
            Some(Counted::In(self.atom(term.0)?))
        };
        match (unit.terms().len(), with_power(2.0), with_power(-1.0)) {
            (2, Some(given), Some(needed)) => self.exchange_effect(Exchange { given, needed, power: 2 }),
            _ => "the sides are off by the prices between these tokens".to_owned(),
        }
    }

    fn dimension_effect(&self) -> Option<String> {
        let [amounts, seconds, blocks] = [Symbols::AMOUNT, Symbols::SECONDS, Symbols::BLOCKS]
            .map(|atom| self.excess.coefficient(atom).to_f64());
        let (what, power) = match (amounts, seconds, blocks) {
            _ if !self.excess.coefficient(Symbols::DIGITS).is_zero() => {
                return Some(DIGITS_EFFECT.to_owned());
            }
            (0.0, 0.0, 0.0) => return None,
            (0.0, ..) if seconds == -blocks => return Some(CLOCKS_EFFECT.to_owned()),
            (_, 0.0, 0.0) => ("every amount", amounts),
            (0.0, ..) => ("every length of time", seconds + blocks),
            _ => {
                return Some(
                    "an amount and a time have nothing to do with each other, so the error has no bound"
                        .to_owned(),
                );
            }
        };
        let drift = if power > 0.0 { "runs ahead" } else { "falls behind" };
        let (subject, factor) = (self.subject(1), power_of_ten(power.abs()));
        Some(format!(
            "no constant can repair this: when {what} grows 10 times, {subject} {drift} by a factor of {factor}"
        ))
    }
}

const ESCAPE_EFFECT: &str = "the sum treats one unit of each token as the same thing, so it is off by the prices between those tokens";
const DIGITS_EFFECT: &str =
    "one whole unit is ten to the decimals: with 18 decimals this uses 18 in place of 10^18";
const CLOCKS_EFFECT: &str =
    "a block number is no timestamp, and on Ethereum a span of time has 12 times as many seconds as blocks";
