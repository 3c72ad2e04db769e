//! Worked examples: inputs are chosen, and the code at the finding is evaluated on them.

mod inputs;
mod number;

use num_rational::BigRational;
use sctype_ir::{Operand, ValueId};
use sctype_slice::{Computed, Word};

use self::{
    inputs::World,
    number::{Power, from_word, integer, written},
};
use super::{
    case::{Case, Counted, Exchange},
    scale::Choice,
    statement::{listed, shortened},
};
use crate::constraints::*;

/// Two numbers that are nearer than this are compared at a glance.
const MAX_CLOSE_DIGITS: usize = 3;
/// What is left of a smaller number after rounding says too little of what it was.
const LEAST_ROUNDED: u32 = 100_000;

impl Case<'_, '_> {
    pub(super) fn scale_example(&self, choice: Choice) -> Option<String> {
        let (gap, operand) = (self.scale(&self.excess), self.operand(1)?);
        let factor = Power::new(self.ten(&gap, choice), gap.two)?;
        let may_vanish = factor.value() < integer(1);
        let results = self.work_out(&[operand], World { choice, dear: None, may_vanish })?;
        let own = match self.scale_of(self.sides[0]) {
            left if left.is_certain() && !self.sides_show_gap() => {
                Power::new(self.ten(&left, choice) + f64::from(factor.ten), left.two + gap.two)?
            }
            _ => self.power(self.scene?.seen(operand.value), choice)?,
        };
        let needed = own.over(factor);
        let meant = meant(&results[0], factor.value().recip(), needed, gap.doubt == (0.0, 0.0));
        let contrast = meant.map(|meant| match self.site.kind {
            SiteKind::Operator(_) => format!("on the scale of {} it would be {meant}", self.subject(0)),
            _ => format!("at the needed scale it would be {meant}"),
        });
        // Two numbers that are close are easier to compare at one scale.
        let scale = Some(if factor.two == 0 && factor.ten.abs() <= 4 { needed } else { own });
        self.sentence(self.conditions(&gap, choice), &[(1, operand, scale)], &results, choice, contrast)
    }

    pub(super) fn exchange_example(&self, exchange: Exchange) -> Option<String> {
        // The excess has one atom for each token, or a single one for shares per asset.
        let &(unit, power) =
            self.excess.terms().iter().min_by_key(|term| {
                (!matches!(self.atom(term.0), Some(Atom::Shares(_))), term.1.is_negative())
            })?;
        let [dear, cheap] = if power.is_negative() {
            [exchange.needed, exchange.given]
        } else {
            [exchange.given, exchange.needed]
        };
        let (worth, operand, choice) = (worth_of(dear), self.operand(1)?, Choice::USUAL);
        let world = World { choice, dear: Some((unit, worth)), may_vanish: false };
        let (result, meant) = match self.inverted_pair().filter(|_| exchange.power == 2) {
            Some(pair) => self.right_way_up(operand, pair, world)?,
            None => self.at_its_worth(operand, world, integer(worth).pow(power.to_f64() as i32))?,
        };
        let contrast = meant.map(|meant| match exchange.power {
            1 if self.sides[1].dimension.is_zero() => format!("the price that is needed is {meant}"),
            1 => format!("the same worth in {} is {meant}", self.counted(exchange.needed)),
            _ => format!("with the price the right way up it would be {meant}"),
        });
        self.sentence(
            vec![self.price(dear, cheap)],
            &[(1, operand, None)],
            &[result],
            choice,
            Some(contrast?),
        )
    }

    /// What an example supposes of two tokens.
    pub(super) fn price(&self, dear: Counted, cheap: Counted) -> String {
        let worth = worth_of(dear);
        match dear {
            _ if dear.is_share() && cheap.is_share() => {
                format!("one of the {} is worth {worth} {}", self.counted(dear), self.counted(cheap))
            }
            _ if dear.is_share() => format!("a share is worth {worth} {}", self.counted(cheap)),
            _ if self.counted(dear).starts_with("the ") => {
                format!("{} is worth {worth} times {}", self.counted(dear), self.counted(cheap))
            }
            _ if self.counted(dear) == "dollars" => {
                format!("a dollar is worth {worth} {}", self.counted(cheap))
            }
            _ => format!("1 {} is worth {worth} {}", self.counted(dear), self.counted(cheap)),
        }
    }

    /// The value of an operand, and what it is worth in the needed token.
    fn at_its_worth(
        &self,
        operand: Operand,
        world: World,
        price: BigRational,
    ) -> Option<(Computed, Option<String>)> {
        let result = self.work_out(&[operand], world)?.pop()?;
        let scale = self.power(self.scene?.seen(operand.value), world.choice)?;
        // The needed token may have other decimals.
        let needed = match self.scale_of(self.sides[0]) {
            needed if needed.is_certain() => Power::new(self.ten(&needed, world.choice), needed.two)?,
            _ => scale,
        };
        let meant = meant(&result, price * needed.over(scale).value(), needed, true);
        Some((result, meant))
    }

    /// The value of an operand and its value with two factors exchanged.
    fn right_way_up(
        &self,
        operand: Operand,
        [above, below]: [Operand; 2],
        world: World,
    ) -> Option<(Computed, Option<String>)> {
        let scale = |operand: Operand| self.power(self.scene?.seen(operand.value), world.choice);
        let [a, b, result] = self.work_out(&[above, below, operand], world)?.try_into().ok()?;
        let turn = from_word(b.value) / from_word(a.value) * scale(above)?.over(scale(below)?).value();
        let meant = meant(&result, turn.pow(2), scale(operand)?, true);
        Some((result, meant))
    }

    /// No factor relates the sides, so the example only shows what they come to.
    pub(super) fn dimension_example(&self) -> Option<String> {
        let sides: Vec<_> = (0..2).filter_map(|side| Some((side, self.operand(side)?, None))).collect();
        let operands: Vec<_> = sides.iter().map(|side| side.1).collect();
        let results =
            self.work_out(&operands, World { choice: Choice::USUAL, dear: None, may_vanish: true })?;
        let sentence = self.sentence(Vec::new(), &sides, &results, Choice::USUAL, None)?;
        let digits = |result: &Computed| result.value.checked_log10().filter(|_| is_telling(result));
        Some(match results.iter().map(digits).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[a, b]) if a.abs_diff(b) > MAX_CLOSE_DIGITS => {
                let size = if a > b { "smaller" } else { "larger" };
                format!("{sentence}: {} is about 10^{} times {size}", self.subject(1), a.abs_diff(b))
            }
            _ => sentence,
        })
    }

    /// The inputs that a reader needs to see, each once.
    fn shown(&self, results: &[Computed]) -> Vec<(ValueId, Word)> {
        let mut shown = Vec::<(ValueId, Word)>::new();
        let term = |id| self.scene.map(|scene| scene.seen(id).term);
        for &input in results.iter().flat_map(|result| &result.inputs) {
            if shown.iter().all(|other| term(other.0) != term(input.0)) {
                shown.push(input);
            }
        }
        shown
    }

    /// "if these hold, each side comes to that, but the contrast". A side may have a scale to be shown at.
    fn sentence(
        &self,
        mut suppositions: Vec<String>,
        sides: &[(usize, Operand, Option<Power>)],
        results: &[Computed],
        choice: Choice,
        contrast: Option<String>,
    ) -> Option<String> {
        let scene = self.scene?;
        let value = |id, word, scale: Option<Power>| {
            let seen = scene.seen(id);
            let scale = scale.or_else(|| self.power(seen, choice)).filter(|_| seen.decimals_of.is_none());
            written(&from_word(word), scale.unwrap_or_default(), true)
        };
        for (id, word) in self.shown(results) {
            let seen = scene.seen(id);
            let stated =
                seen.decimals_of.map(|address| format!("{} has {word} decimals", self.owner(address)));
            if stated.is_none_or(|stated| !suppositions.contains(&stated)) {
                suppositions.push(format!("`{}` = {}", shortened(&seen.name), value(id, word, None)));
            }
        }
        let is_input = |operand: Operand, result: &Computed| {
            result.inputs.iter().any(|input| scene.seen(input.0).term == scene.seen(operand.value).term)
        };
        let worked = sides.iter().zip(results).filter(|(side, result)| !is_input(side.1, result));
        let outcomes = worked.map(|(&(side, operand, scale), result)| {
            let verb = if is_telling(result) { "comes to" } else { "rounds to" };
            format!("{} {verb} {}", self.subject(side), value(operand.value, result.value, scale))
        });
        let outcomes = Some(outcomes.collect::<Vec<_>>().join(" and ")).filter(|text| !text.is_empty());
        let conclusion =
            outcomes.into_iter().chain(contrast).reduce(|first, second| format!("{first}, but {second}"))?;
        Some(if suppositions.is_empty() {
            conclusion
        } else {
            format!("if {}, {conclusion}", listed(&suppositions))
        })
    }
}

/// How many of the other token one is supposed to be worth.
pub(super) fn worth_of(dear: Counted) -> u64 {
    if dear.is_share() { 2 } else { 2000 }
}

fn is_telling(result: &Computed) -> bool {
    !result.is_rounded || result.value >= Word::from(LEAST_ROUNDED)
}

/// A result with its error taken out.
fn meant(result: &Computed, correction: BigRational, scale: Power, is_certain: bool) -> Option<String> {
    let is_exact = is_certain && !result.is_rounded;
    is_telling(result).then(|| written(&(from_word(result.value) * correction), scale, is_exact))
}
