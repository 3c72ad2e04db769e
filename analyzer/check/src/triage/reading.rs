//! Says what a residual means, in the views that need no knowledge of tokens.

use sctype_lexicon::{Axis, Quantity};
use sctype_units::{Exponent, Form};

use super::{Assumption, Sign, Signs, Triage, paths::Paths};
use crate::{
    constraints::*,
    solve::{Core, Relation, View},
};

pub(super) enum Reading {
    /// The types are the same, which speaks for every constraint of the core.
    Agrees,
    /// They can be the same, within bounds too wide to speak for anything.
    Fits,
    /// No run takes all the paths of the core.
    Infeasible,
    Conflicts(Box<Clash>),
}

/// One unsat core.
#[derive(Clone)]
pub(super) struct Clash {
    pub core: Core,
    pub residual: Form,
    pub signs: Signs,
    /// What would settle it without an edit.
    pub assumption: Option<Assumption>,
}

impl Clash {
    pub fn reading(core: Core, residual: Form, signs: Signs, assumption: Option<Assumption>) -> Reading {
        Reading::Conflicts(Box::new(Self { core, residual, signs, assumption }))
    }
}

impl Triage<'_, '_> {
    /// Most residuals need no `core`, and tracing one is the dearest part of solving.
    pub(super) fn read(
        &mut self,
        view: View,
        dependent: u32,
        residual: &Form,
        core: &dyn Fn() -> Core,
    ) -> Reading {
        match (self.constraints().get(dependent).expectation(), view) {
            _ if residual.overflowed() => Reading::Infeasible,
            (Some(Expectation::PlausibleUnit), _) => self.read_plausibility(view, residual, core),
            (Some(expectation), _) if expectation.is_rate() => self.read_rate(expectation, residual, core),
            _ if residual.is_zero() => Reading::Agrees,
            (_, View::Dimension) => self.read_dimension(residual, core),
            (_, View::Scale) => self.read_scale(residual, core),
            (_, View::Token | View::Decimals) => self.read_tokens(view, residual, core),
            (_, View::Nouns(axis)) => self.read_nouns(axis, residual, core),
            (_, View::Rates) => Reading::Fits,
        }
    }

    pub(super) fn literals(&self, form: &Form) -> impl Iterator<Item = Bounds> {
        form.symbols().filter_map(|symbol| match self.constraints().symbols.as_atom(symbol)? {
            Atom::Literal(bounds) => Some(bounds),
            _ => None,
        })
    }

    fn read_dimension(&mut self, residual: &Form, core: &dyn Fn() -> Core) -> Reading {
        // Where declared types agree without it, 86400 is the day that it looks like.
        if let &[(_, power)] = residual.terms()
            && self.literals(residual).any(|it| it.is_period())
            && let core = core()
            && core.is_declared(self.constraints())
            && !core.has_expectation(self.constraints())
        {
            return self.read_dimension(&Form::term(Symbols::SECONDS, power), &|| core.clone());
        }
        let power = |symbol| residual.coefficient(symbol);
        let has_amount =
            !power(Symbols::AMOUNT).is_zero() && !self.literals(residual).any(|it| it.may_be_amount);
        let clocks = [Symbols::SECONDS, Symbols::BLOCKS].into_iter().filter(|&clock| !power(clock).is_zero());
        let clocks = if self.literals(residual).any(|it| it.may_be_time) { 0 } else { clocks.count() };
        let slip = match (has_amount, clocks) {
            _ if !power(Symbols::DIGITS).is_zero() => Sign::DigitsForAmount,
            (false, 0) => return Reading::Fits,
            (false, 1) => Sign::TimeFactor,
            (false, _) => Sign::Clocks,
            (true, 0) => Sign::AmountFactor,
            (true, _) => Sign::AmountForTime,
        };
        let (core, mut signs) = (core(), Signs::of(slip));
        // `count * 1 ether` is an amount. In `part * 1 ether / total` the literal is only a scale.
        let is_in_ether = |side| self.constraints().ether_products.contains(side);
        if slip == Sign::AmountFactor
            && power(Symbols::AMOUNT).abs() == Exponent::ONE
            && core.stated(self.constraints()).any(|it| is_in_ether(&it.left) || is_in_ether(&it.right))
        {
            return Reading::Fits;
        }
        // One mapping may be keyed by ids of several kinds, but not by both clocks.
        if slip != Sign::Clocks && core.kinds(self.constraints()).any(|kind| kind == SiteKind::Key) {
            return Reading::Fits;
        }
        // A rate that is compared with an amount stands for one second or one block of it.
        let is_count = |clue| self.lexicon[clue].quantity == Some(Quantity::Count);
        if slip == Sign::TimeFactor
            && !core.stated(self.constraints()).filter_map(|it| it.clue).any(is_count)
            && core.stated(self.constraints()).any(|it| self.constraints().compares_plainly(it))
        {
            return Reading::Fits;
        }
        // An arm that gives a clock itself is there to choose it, unless it only picks the earlier time.
        let is_choice = |it: &Constraint| {
            let is_selected = self.constraints().guards[it.guard].influence == Influence::Selection;
            it.is_join
                && (it.right == Form::of(Symbols::BLOCKS)
                    || is_selected && it.right == Form::of(Symbols::SECONDS))
        };
        if slip == Sign::Clocks && core.stated(self.constraints()).any(is_choice) {
            return Reading::Fits;
        }
        // A `delay` or a `period` may be counted in blocks.
        let is_any_clock = |clue| {
            let word = &self.lexicon[clue];
            matches!(word.quantity, Some(Quantity::Duration | Quantity::Time))
                && !word.text.contains("sec")
                && word.text != "time"
        };
        if slip == Sign::Clocks && core.stated(self.constraints()).filter_map(|it| it.clue).any(is_any_clock)
        {
            return Reading::Fits;
        }
        self.paths(&core).add_signs(self.constraints(), self.lexicon, &mut signs);
        Clash::reading(core, residual.clone(), signs, None)
    }

    /// The residual of a probe is its subject's type, negated.
    fn read_plausibility(&mut self, view: View, residual: &Form, core: &dyn Fn() -> Core) -> Reading {
        if self.literals(residual).any(|bounds| bounds.may_be_amount) {
            return Reading::Fits;
        }
        let (slip, excess) = match (view, residual.terms()) {
            (View::Dimension, _) => {
                let power = -residual.coefficient(Symbols::AMOUNT).to_f64();
                let excess = power - power.clamp(0.0, 1.0);
                (Sign::AmountFactor, Form::term(Symbols::AMOUNT, Exponent::whole(-excess as i32)))
            }
            // `a * a / b` is what an upside-down price makes of `a`.
            (_, &[(a, first), (b, second)])
                if first + second == -Exponent::ONE && (first * second).to_f64() == -2.0 =>
            {
                let two = Exponent::whole(if first.is_negative() { -2 } else { 2 });
                (Sign::SquaredToken, Form::from_iter([(a, two), (b, -two)]))
            }
            _ => return Reading::Fits,
        };
        if excess.is_zero() {
            return Reading::Fits;
        }
        let (core, mut signs) = (core(), Signs::of(slip));
        let paths = self.paths(&core);
        paths.add_signs(self.constraints(), self.lexicon, &mut signs);
        if view == View::Token {
            let Some(tokens) = self.two_tokens(&excess).filter(|_| !signs.has(Sign::Flag)) else {
                return Reading::Infeasible;
            };
            if !self.add_relation(tokens, &paths, &core, &mut signs) {
                return Reading::Fits;
            }
        }
        Clash::reading(core, excess, signs, None)
    }

    fn read_rate(&mut self, expectation: Expectation, residual: &Form, core: &dyn Fn() -> Core) -> Reading {
        if !residual.is_zero() {
            return Reading::Fits;
        }
        let core = core();
        // It takes the rate twice to close a core that multiplies in one place and divides in another.
        let is_inverted = core.steps().iter().any(|step| step.multiple.abs() == Exponent::HALF);
        if expectation == Expectation::Proportion && !is_inverted {
            return Reading::Fits;
        }
        let mut signs = Signs::of(match is_inverted {
            true => Sign::RateInverted,
            false if expectation == Expectation::Rescaling => Sign::RescalingOmitted,
            false => Sign::RateOmitted,
        });
        let is_stated_pure =
            core.stated(self.constraints()).any(|it| it.expectation() == Some(Expectation::PureFraction));
        // A product over a route of prices changes its unit with each step.
        let is_chained = core.kinds(self.constraints()).any(|kind| kind == SiteKind::Carry(true))
            && !core.steps().iter().any(|step| self.constraints().accumulates(step.constraint));
        if is_stated_pure || is_chained || core.steps().len() < 2 {
            return Reading::Infeasible;
        }
        self.on_one_path(core, Form::of(Symbols::RATE), &mut signs)
    }

    fn read_nouns(&mut self, axis: Axis, residual: &Form, core: &dyn Fn() -> Core) -> Reading {
        // A lone noun is an amount against a pure number, which is for the dimensions to judge.
        let &[(_, power), (_, opposite)] = residual.terms() else { return Reading::Fits };
        if power != -opposite || self.literals(residual).next().is_some() {
            return Reading::Fits;
        }
        let mut signs = Signs::of(match axis {
            Axis::Shares => Sign::SharesForAssets,
            Axis::Side => Sign::OtherSide,
            Axis::Market => Sign::BaseForQuote,
            Axis::Currency => Sign::OtherCurrency,
            Axis::Loan => Sign::CollateralForDebt,
        });
        signs.add(Sign::Squared, power.abs() == Exponent::whole(2));
        // One vault's shares may be another's assets, which is for the tokens to judge.
        let core = core();
        let nouns =
            core.stated(self.constraints()).filter(|it| it.expectation() == Some(Expectation::NamedUnit));
        let tokens: Form =
            nouns.filter(|it| it.clue.is_none()).flat_map(|it| it.right.terms()).copied().collect();
        if self.two_tokens(&tokens).is_some_and(|(a, b)| self.relation(a, b) < Relation::Holder) {
            return Reading::Fits;
        }
        self.on_one_path(core, residual.clone(), &mut signs)
    }

    /// A flag often chooses a unit, so a conflict between its two outcomes is none.
    fn on_one_path(&mut self, core: Core, residual: Form, signs: &mut Signs) -> Reading {
        let paths: Paths = self.paths(&core);
        paths.add_signs(self.constraints(), self.lexicon, signs);
        if signs.has(Sign::Flag) {
            Reading::Infeasible
        } else {
            Clash::reading(core, residual, signs.clone(), None)
        }
    }
}
