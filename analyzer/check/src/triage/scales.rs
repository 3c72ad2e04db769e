//! Says what a residual of scales means.

use std::f64::consts::LOG10_2;

use rustc_hash::FxHashSet;
use sctype_units::{Exponent, Form, Symbol};

use super::{
    Assumption, Sign, Signs, Triage,
    gap::Gap,
    paths::Paths,
    reading::{Clash, Reading},
};
use crate::{
    constraints::*,
    solve::{Core, Relation, View},
};

/// With more choices than this, some combination fits whatever the code does.
const MAX_CHOICES: usize = 5;

impl Triage<'_, '_> {
    pub(super) fn read_scale(&mut self, residual: &Form, core: &dyn Fn() -> Core) -> Reading {
        if let Some(clash) = self.read_stray_factor(residual, core) {
            return clash;
        }
        let is_loose = self.literals(residual).next().is_some();
        let settled = if is_loose { Reading::Fits } else { Reading::Agrees };
        let gap = self.gap(residual, None);
        // Whose decimals they are is for the finer view to judge.
        let is_picked = |it: &(TermId, f64, bool)| !it.2 && self.constraints().terms.is_local(it.0);
        let varies = gap.expected.iter().any(|it| it.0.is_fixed)
            && gap.excess(false) != 0.0
            && gap.decimals.iter().any(is_picked);
        let has_no_constant = |core: Core| {
            let mut steps = core.stated(self.constraints()).filter(|it| it.expectation().is_none());
            steps.all(|it| {
                it.left.symbols().chain(it.right.symbols()).all(|it| it != Symbols::TEN && it != Symbols::TWO)
            })
        };
        let is_unscaled = gap.is_unscaled() || gap.is_constant() && has_no_constant(core());
        if gap.decimals.len() + gap.expected.len() > MAX_CHOICES
            || gap.always_vanishes() && !varies && !is_unscaled
        {
            return settled;
        }
        let core = core();
        // A product over a list of feeds gathers their decimals on purpose.
        if gap.decimals.iter().any(|it| self.changes_each_round(it.0, &core)) {
            return Reading::Infeasible;
        }
        let paths = self.paths(&core);
        let gap = self.gap(residual, Some(&paths));
        if gap.always_vanishes() && !(varies && gap.excess(false) != 0.0) && !is_unscaled {
            let is_declared = self.effects.decides(View::Scale, residual, self.constraints());
            return if is_declared { settled } else { Reading::Fits };
        }
        // An amount that is divided by its own unit is meant to count whole tokens.
        let is_whole =
            gap.decimals.is_empty() && (gap.least, gap.greatest) == (0.0, 0.0) && gap.expected.len() == 1;
        if is_whole && core.stated(self.constraints()).any(|it| self.constraints().rescales(it))
            || gap.expected.len() == 2 && self.only_divides_by_unit(&core)
        {
            return Reading::Fits;
        }
        if self.may_be_whole(&core) {
            return Reading::Fits;
        }
        // Where tokens balance, a difference of their decimals is no rate's scale by design.
        let is_balanced = !gap.expected.is_empty() && gap.excess(false) == 0.0 && gap.excess(true) == 0.0;
        let needed = self.needed_decimals(&gap).filter(|_| !is_balanced && !is_unscaled);
        let is_amount = |it: &Constraint| it.expectation() == Some(Expectation::AmountScale);
        let is_named = |it: &Constraint| it.expectation() == Some(Expectation::NamedScale);
        let mut signs = Signs::of(match &needed {
            None if is_unscaled && !is_whole => Sign::Unscaled,
            None if is_unscaled && core.stated(self.constraints()).any(is_amount) => Sign::WholeTokens,
            None if is_unscaled => Sign::WholeRate,
            None => gap.slip(),
            Some(_) if gap.excess(false) == 0.0 && gap.excess(true) != 0.0 => Sign::FixedFeedDecimals,
            Some(needed)
                if matches!(needed[..], [(token, 18)] if self.is_rescaled(token, &core))
                    && gap.expected.is_empty() =>
            {
                Sign::RawForRescaled
            }
            Some(needed) if needed.len() == 1 && core.stated(self.constraints()).any(is_named) => {
                Sign::RawForNamed
            }
            Some(_) => Sign::FixedDecimals,
        });
        // An expected scale says too little to show that code relies on a feed's decimals.
        if needed.is_some() && !gap.expected.is_empty() && gap.excess(false) == 0.0 {
            return Reading::Fits;
        }
        let usual = gap.offset(18, 8);
        let is_unusual = needed.is_none()
            && !is_unscaled
            && gap.vanishes_with(&gap.expected, (gap.least + usual, gap.greatest + usual), false);
        // People choose all sorts of decimals, so an odd count is no sign of a slip.
        if is_unusual && signs.slip() == Sign::OddScale {
            return Reading::Fits;
        }
        signs.add(Sign::UnusualScale, is_unusual);
        signs.add(Sign::LooseLiteral, gap.least != gap.greatest);
        paths.add_signs(self.constraints(), self.lexicon, &mut signs);
        if signs.has(Sign::Flag) && self.stores_one_value_twice(&core) {
            return Reading::Infeasible;
        }
        self.add_decimals_signs(&gap, needed.as_deref(), &core, &mut signs);
        Clash::reading(core, residual.clone(), signs, needed.map(Assumption::Decimals))
    }

    /// Whether the one formula of a core is `x / 10 ** decimals`.
    fn only_divides_by_unit(&self, core: &Core) -> bool {
        let constraints = self.constraints();
        let is_unit = |&(symbol, power): &(Symbol, Exponent)| {
            power == -Exponent::ONE && matches!(constraints.symbols.as_atom(symbol), Some(Atom::Decimals(_)))
        };
        let code = core.stated(constraints).filter(|it| it.expectation().is_none());
        let mut formulas = code.map(|it| it.right.terms()).filter(|terms| terms.len() > 1).peekable();
        formulas.peek().is_some() && formulas.all(|terms| terms.len() == 2 && terms.iter().any(is_unit))
    }

    /// One setter may store its argument in any of several slots.
    fn stores_one_value_twice(&self, core: &Core) -> bool {
        let constraints = self.constraints();
        let stores = core.stated(constraints).filter(|it| constraints.sites[it.site].kind == SiteKind::Store);
        stores.clone().any(|a| stores.clone().any(|b| a.guard != b.guard && a.right == b.right))
    }

    /// Whether a number that is expected to have decimals is used as whole numbers are: an amount that is
    /// multiplied by one token, or a rate as in `amount / rate`.
    fn may_be_whole(&self, core: &Core) -> bool {
        let constraints = self.constraints();
        let mentions = |numbers: &FxHashSet<Symbol>| {
            core.stated(constraints).flat_map(|it| it.right.symbols()).any(|it| numbers.contains(&it))
        };
        core.stated(constraints).any(|it| match it.expectation() {
            Some(Expectation::AmountScale) => mentions(&constraints.whole_tokens),
            Some(Expectation::FractionScale) => mentions(&constraints.plain_divisors),
            _ => false,
        })
    }

    /// Whether some step of a core multiplies or divides by a power of this token's decimals.
    fn is_rescaled(&mut self, token: TermId, core: &Core) -> bool {
        let constraints = self.constraints();
        let powers =
            core.stated(constraints).filter(|it| constraints.rescales(it)).flat_map(|it| it.right.symbols());
        let owners = Vec::from_iter(powers.filter_map(|it| match constraints.symbols.as_atom(it)? {
            Atom::Decimals(owner) => Some(owner),
            _ => None,
        }));
        owners.into_iter().any(|owner| self.relation(token, owner) <= Relation::Chosen)
    }

    /// Where declared types agree without it, a factor of 100 or 1000 rescales nothing. It is then more often
    /// left over from percentages than a coefficient, so it is taken at face value.
    fn read_stray_factor(&mut self, residual: &Form, core: &dyn Fn() -> Core) -> Option<Reading> {
        let constraints = self.constraints();
        let (&[(symbol, power)], false) = (residual.terms(), constraints.annotation_places.is_empty()) else {
            return None;
        };
        let bounds =
            self.literals(residual).find(|it| !it.is_expected && !it.may_be_amount && it.digits.0 == 0)?;
        let digits = constraints.terms.as_constant(bounds.value).and_then(power_of_ten);
        let (digits, core) = (digits.filter(|it| (2..=3).contains(it))?, core());
        // `amount / 100` and `amount * 100` alone are a plain part and a plain multiple.
        let is_in_formula = |it: &Constraint| it.multiplies() && !it.right.coefficient(symbol).is_zero();
        if !core.is_declared(constraints)
            || core.has_expectation(constraints)
            || !core.stated(constraints).any(is_in_formula)
        {
            return None;
        }
        let mut signs = Signs::of(Sign::SmallFactor);
        signs.add(Sign::LooseLiteral, true);
        self.paths(&core).add_signs(self.constraints(), self.lexicon, &mut signs);
        Some(Clash::reading(core, Symbols::power_of_ten(digits).times(power), signs, None))
    }

    /// No fixed factor can be meant to bridge the decimals of one token, as two calls see it.
    fn needed_decimals(&mut self, gap: &Gap) -> Option<Vec<(TermId, i32)>> {
        let mut distinct: Vec<(TermId, f64, bool)> = Vec::new();
        for &(token, multiple, is_feed) in &gap.decimals {
            match distinct.iter().position(|other| self.relation(token, other.0) == Relation::Namesakes) {
                Some(at) => distinct[at].1 += multiple,
                None => distinct.push((token, multiple, is_feed)),
            }
        }
        distinct.retain(|it| it.1 != 0.0);
        let gap = Gap { decimals: distinct, expected: gap.expected.clone(), ..*gap };
        gap.solution(gap.decimals.len(), 0.0).filter(|needed| !needed.is_empty())
    }

    /// Relying on some decimals is likelier a slip in code that knows them to vary.
    pub(super) fn add_decimals_signs(
        &mut self,
        gap: &Gap,
        needed: Option<&[(TermId, i32)]>,
        core: &Core,
        signs: &mut Signs,
    ) {
        let constraints = &*self.context.constraints;
        signs.add(Sign::Rescales, core.stated(constraints).any(|it| constraints.rescales(it)));
        let files = Vec::from_iter(core.stated(constraints).map(|it| constraints.sites[it.site].file));
        let excess = gap.excess(false) + gap.excess(true);
        for &(token, ..) in gap.decimals.iter().filter(|it| it.1 * excess >= 0.0) {
            let (terms, identity) = (&mut self.context.constraints.terms, &mut self.context.identity);
            let readers = identity.readers(terms, token);
            signs.add(Sign::DecimalsRead, !readers.is_empty());
            signs.add(Sign::DecimalsReadHere, readers.iter().any(|file| files.contains(file)));
            signs.add(
                Sign::DecimalsVary,
                terms.is_local(token) || identity.has_varying_decimals(terms, token),
            );
        }
        let (terms, identity) = (&mut self.context.constraints.terms, &mut self.context.identity);
        let mut relied_on = gap.decimals.iter().filter(|it| it.1 * excess >= 0.0).peekable();
        let is_known = relied_on.peek().is_some() && relied_on.all(|it| identity.is_familiar(terms, it.0));
        signs.add(Sign::DecimalsKnown, is_known && (needed.is_some() || signs.slip() == Sign::OtherDecimals));
        for &(token, digits) in needed.unwrap_or_default() {
            let is_own = matches!(self.constraints().terms[token], Term::Instance(_));
            let known = self.lexicon.decimals_of(&self.name(token)).map(i32::from).or(is_own.then_some(18));
            signs.add(
                Sign::DecimalsExpected,
                known == Some(digits) && needed.is_some_and(|all| all.len() == 1),
            );
            signs.add(Sign::DecimalsContradicted, known.is_some_and(|known| known != digits));
        }
    }

    pub(super) fn gap(&mut self, residual: &Form, paths: Option<&Paths>) -> Gap {
        let mut gap = Gap::default();
        for &(symbol, exponent) in residual.terms() {
            let multiple = exponent.to_f64();
            let (least, greatest) = match self.constraints().symbols.as_atom(symbol) {
                Some(Atom::Ten) => (1.0, 1.0),
                Some(Atom::Two) => {
                    gap.bits = multiple;
                    (LOG10_2, LOG10_2)
                }
                Some(Atom::Literal(bounds)) if bounds.is_expected => {
                    gap.expected.push((bounds, multiple));
                    continue;
                }
                Some(Atom::Literal(bounds)) => (bounds.digits.0.into(), bounds.digits.1.into()),
                Some(Atom::Decimals(term)) => match self.known_decimals(term, paths) {
                    Some(digits) => (digits.into(), digits.into()),
                    None => {
                        let is_feed =
                            self.context.identity.is_feed(&mut self.context.constraints.terms, term);
                        gap.decimals.push((term, multiple, is_feed));
                        continue;
                    }
                },
                _ => {
                    gap.is_varying = true;
                    continue;
                }
            };
            let [a, b] = [least * multiple, greatest * multiple];
            (gap.least, gap.greatest) = (gap.least + a.min(b), gap.greatest + a.max(b));
        }
        gap
    }

    /// Without `paths` none are known, so that known and unknown decimals can cancel.
    fn known_decimals(&mut self, token: TermId, paths: Option<&Paths>) -> Option<i32> {
        let (terms, paths) = (&mut self.context.constraints.terms, paths?);
        if matches!(terms[token], Term::Label(_)) {
            return None;
        }
        let read = terms.add(Term::Decimals(token));
        let (read, token) = (paths.simplify(terms, read), paths.simplify(terms, token));
        terms.as_small_integer(read).or_else(|| self.context.identity.known_decimals(terms, token))
    }
}
