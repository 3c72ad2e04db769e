//! Finds sums whose terms are in a different token each time: round a loop, or from call to call.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Exponent, Form};

use super::{Assumption, Sign, Signs, Triage, blame::Cause, reading::Clash};
use crate::{
    constraints::*,
    solve::{Core, Solution, View},
};

impl Triage<'_, '_> {
    pub(super) fn escapes(&mut self, solution: &mut Solution) -> Vec<Cause> {
        let rows = solution.system(View::Token).rows.iter().zip(0..);
        let sums =
            rows.filter(|(row, _)| row.group.is_some() && self.constraints().accumulates(row.constraint));
        let rows: FxHashMap<_, u32> = sums.map(|(row, index)| (row.constraint as usize, index)).collect();
        let (mut causes, mut seen) = (Vec::new(), FxHashSet::default());
        for position in 0..self.constraints().accumulators.len() {
            let Accumulator { constraint, index: iteration } = self.constraints().accumulators[position];
            let Constraint { right: addend, site, .. } = self.constraints().list[constraint].clone();
            let tokens = solution.system(View::Token);
            let unit = tokens.explained(&addend);
            let Some(&row) = rows.get(&constraint).filter(|_| !unit.form.has_variables()) else { continue };
            let core = Core::new(tokens, row, &unit);
            let (unit, paths) = self.on_paths(&unit.form, &core);
            let Some((token, power)) = self.varying(&unit, iteration) else { continue };
            let is_amount =
                !solution.system(View::Dimension).resolve(&addend).coefficient(Symbols::AMOUNT).is_zero();
            let mut signs = match unit.terms().len() {
                1 if power == Exponent::ONE => Signs::of(Sign::SumOfTokens),
                2 if power.is_negative() && !is_amount => Signs::of(Sign::SumOfPrices),
                _ => continue,
            };
            paths.add_signs(self.constraints(), self.lexicon, &mut signs);
            if signs.has(Sign::Flag) || !seen.insert(site) {
                continue;
            }
            // Amounts that were first brought to the same decimals are meant to be summed.
            let decimals = solution.system(View::Decimals);
            let scale = decimals.resolve(&addend);
            signs.add(Sign::AtPar, !decimals.rows.is_empty() && self.varying(&scale, iteration).is_none());
            // The tokens of a list of strategies, unlike those of a list of tokens, are usually all the same.
            let terms = &mut self.context.constraints.terms;
            let is_listed =
                matches!(terms[token], Term::Element(..)) && self.context.identity.is_token(terms, token);
            signs.add(if is_listed { Sign::Elements } else { Sign::Strangers }, true);
            causes.push(escaped(
                Clash { core, residual: unit, signs, assumption: Some(Assumption::Basket(token)) },
                site,
            ));
        }
        let taken = FxHashSet::from_iter(causes.iter().map(|cause| cause.culprit));
        causes.extend(
            self.mixed_decimals(solution).into_iter().filter(|cause| !taken.contains(&cause.culprit)),
        );
        causes.extend(self.mixed_totals(solution));
        causes
    }

    /// A sum of values that are priced alike, but each still at the decimals of its token.
    fn mixed_decimals(&mut self, solution: &mut Solution) -> Vec<Cause> {
        let view = if solution.system(View::Decimals).rows.is_empty() { View::Scale } else { View::Decimals };
        let (system, mut causes, mut seen) = (solution.system(view), Vec::new(), FxHashSet::default());
        for row in 0..system.rows.len() {
            let (constraints, index) = (self.constraints(), system.rows[row].constraint);
            let sums = &constraints.accumulators;
            let Ok(at) = sums.binary_search_by_key(&(index as usize), |sum| sum.constraint) else { continue };
            let sum = constraints.get(index);
            let scale = system.explained(&sum.right);
            let Some((token, Exponent::ONE)) = self.varying(&scale.form, sums[at].index) else { continue };
            let (site, core) = (sum.site, Core::new(system, row as u32, &scale));
            let is_priced = core.stated(constraints).any(|it| it.basis == Basis::Code && it.multiplies());
            let mut signs = Signs::of(Sign::SumOfDecimals);
            self.paths(&core).add_signs(self.constraints(), self.lexicon, &mut signs);
            let terms = &mut self.context.constraints.terms;
            let is_listed =
                matches!(terms[token], Term::Element(..)) && !self.context.identity.is_feed(terms, token);
            signs.add(if is_listed { Sign::Elements } else { Sign::Strangers }, true);
            signs.add(Sign::UnusualScale, scale.form.has_variables());
            if is_priced && system.rows[row].group.is_some() && !signs.has(Sign::Flag) && seen.insert(site) {
                let residual = scale.form.rename(|it| (!it.is_variable()).then_some(it));
                causes
                    .push(Cause { view, ..escaped(Clash { core, residual, signs, assumption: None }, site) });
            }
        }
        causes
    }

    /// A total that no key tells apart, and to which each caller adds a token of their choice.
    fn mixed_totals(&mut self, solution: &mut Solution) -> Vec<Cause> {
        let (mut causes, mut seen) = (Vec::new(), FxHashSet::default());
        for row in 0..solution.system(View::Token).rows.len() {
            let (tokens, constraints) = (solution.system(View::Token), self.constraints());
            let sum = constraints.get(tokens.rows[row].constraint);
            let is_total = |(family, location)| {
                matches!(constraints.symbols.root(family), Family::Storage(_) | Family::Layout(_))
                    && !constraints.terms.is_local(location)
            };
            if tokens.rows[row].group.is_none()
                || constraints.sites[sum.site].kind != SiteKind::Operator(BinaryOp::Add)
                || !sum.is_plain()
                || !constraints.cell(&sum.left).is_some_and(is_total)
            {
                continue;
            }

            let (site, addend) = (sum.site, sum.right.clone());
            let unit = tokens.explained(&addend);
            let core = Core::new(tokens, row as u32, &unit);
            let is_own = core.stated(constraints).all(|it| it.entry == sum.entry);
            let (unit, paths) = self.on_paths(&unit.form, &core);
            let Constraints { symbols, terms, .. } = self.constraints();
            let &[(symbol, Exponent::ONE)] = unit.terms() else { continue };
            let Some(Atom::Token(token)) = symbols.as_atom(symbol) else { continue };
            if !is_own
                || !matches!(terms[token], Term::Input { name, .. } if name != "msg.sender")
                || paths.pins(terms, token)
                || !seen.insert(site)
            {
                continue;
            }
            let mut signs = Signs::of(Sign::SumOfTokens);
            signs.add(Sign::Chosen, true);
            let decimals = solution.system(View::Decimals);
            signs.add(
                Sign::AtPar,
                !decimals.rows.is_empty() && decimals.resolve(&addend).symbols().eq([Symbols::TEN]),
            );
            causes.push(escaped(
                Clash { core, residual: unit, signs, assumption: Some(Assumption::Basket(token)) },
                site,
            ));
        }
        causes
    }

    /// A token that changes with a loop's iteration, and the net power of all such tokens.
    fn varying(&self, form: &Form, iteration: TermId) -> Option<(TermId, Exponent)> {
        let mut varying = form.terms().iter().filter_map(|&(symbol, exponent)| {
            let address = self.constraints().symbols.as_atom(symbol)?.address()?;
            (self.constraints().terms.iteration(address) == Some(iteration)).then_some((address, exponent))
        });
        let first = varying.next()?;
        Some(varying.fold(first, |sum, other| (sum.0, sum.1 + other.1))).filter(|net| !net.1.is_zero())
    }
}

fn escaped(clash: Clash, culprit: SiteId) -> Cause {
    Cause {
        view: View::Token,
        culprit,
        step: clash.core.dependent(),
        residual: clash.residual.times(-Exponent::ONE),
        sides: [Form::default(), clash.residual.clone()],
        suspects: clash.core.steps().to_vec(),
        contradictions: 1,
        is_supported: false,
        is_last: true,
        is_within_code: true,
        escapes_loop: true,
        clash,
    }
}
