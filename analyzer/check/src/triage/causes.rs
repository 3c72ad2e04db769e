//! Turns the causes of all views into verdicts: one for each slip, and each assumption once.

use std::hash::Hash;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::{Evidence, Level};
use sctype_units::{Exponent, Form};

use super::{Assumption, Conflict, Costs, Sign, Signs, Subject, Triage, Verdict, blame::Cause};
use crate::{
    constraints::*,
    solve::{Solution, View},
};

/// A cause or a lint, with its margin.
struct Weighed {
    site: SiteId,
    cause: Result<Cause, usize>,
    signs: Signs,
    evidence: Evidence,
    margin: f64,
}

impl Triage<'_, '_> {
    pub(super) fn judge(
        &mut self,
        causes: Vec<Cause>,
        solution: &mut Solution,
        wants_dismissed: bool,
    ) -> (Vec<Verdict>, Vec<(SiteId, Assumption)>) {
        let costs = Costs::measured();
        let mut signs = Vec::from_iter(causes.iter().map(|cause| self.signs(cause)));
        self.add_conversions(&causes, &mut signs, solution);
        self.add_neighbours(&causes, &mut signs);
        self.add_spread(&causes, &mut signs);
        let lints = [self.lints(solution), self.lint_times(solution)].concat().into_iter();
        let conflicts = causes.into_iter().zip(signs).map(|(cause, signs)| {
            (self.constraints().get(cause.step.constraint).site, self.evidence(&cause), signs, Ok(cause))
        });
        let lints = lints.map(|(index, signs, evidence)| {
            (self.constraints().lints[index].site, evidence, signs, Err(index))
        });
        let all = conflicts.chain(lints);
        let mut all = Vec::from_iter(all.map(|(site, evidence, signs, cause)| Weighed {
            margin: costs.margin(&signs),
            site,
            cause,
            signs,
            evidence,
        }));
        all.sort_by(|a, b| b.margin.total_cmp(&a.margin));
        // The wrong token has the wrong decimals too, and the token is the plainer fault.
        let is_in = |it: &Weighed, view| it.cause.as_ref().is_ok_and(|cause| cause.view == view);
        let strength = |it: &Weighed| if it.signs.has(Sign::Declared) { costs.error } else { it.margin };
        let of_tokens = all.iter().filter(|it| is_in(it, View::Token)).map(|it| (it.site, strength(it)));
        let of_tokens = FxHashMap::from_iter(of_tokens.rev());
        let is_outdone = |it: &Weighed| {
            of_tokens
                .get(&it.site)
                .is_some_and(|&margin| margin >= costs.error || costs.level(margin) == costs.level(it.margin))
        };
        // A sum of two tokens also makes their price a pure number, wherever that is used.
        let is_reported = |site| of_tokens.get(&site).is_some_and(|&margin| costs.level(margin).is_some());
        let is_echo = |it: &Weighed| {
            it.cause.as_ref().is_ok_and(|cause| {
                cause.view == View::Rates
                    && cause.clash.core.net_sites().any(|site| site != it.site && is_reported(site))
            })
        };
        // No choice of token makes up for a fixed-point factor, so that yields only to a likely slip.
        let likely = all.iter().filter(|it| is_in(it, View::Token) && it.margin >= costs.error);
        let likely = FxHashSet::from_iter(likely.map(|it| it.site));
        let is_of_decimals = |it: &Weighed| {
            is_in(it, View::Decimals)
                || is_in(it, View::Scale)
                    && it.signs.has(Sign::Declared)
                    && (it.signs.slip() != Sign::UsualFactor || likely.contains(&it.site))
        };
        all.retain(|it| !(is_of_decimals(it) && is_outdone(it) || is_echo(it)));

        let (mut verdicts, mut assumptions) = (Vec::new(), Vec::new());
        let mut claimed = FxHashSet::default();
        for Weighed { site, cause, signs, evidence, margin } in all {
            let level = self.level(cause.as_ref().ok(), &signs, margin);
            let assumption = cause.as_ref().ok().and_then(|cause| cause.clash.assumption.clone());
            let claims = self.claims(site, cause.as_ref().ok());
            if claims.iter().any(|claim| claimed.contains(claim)) {
                continue;
            }
            claimed.extend(claims);
            if level.is_none() {
                self.checked.remove(&site);
                let is_listed = evidence <= Evidence::Code && !signs.has(Sign::DecimalsContradicted);
                assumptions.extend(assumption.clone().filter(|_| is_listed).map(|it| (site, it)));
            } else if evidence <= Evidence::Code {
                self.checked.insert(site);
            }
            if level.is_some() || wants_dismissed {
                let subject = match cause {
                    Ok(cause) => {
                        let conflict = self.conflict(cause, solution);
                        Subject::Conflict(Box::new(self.with_declared_names(conflict)))
                    }
                    Err(index) => Subject::Lint(index),
                };
                verdicts.push(Verdict { site, subject, signs, margin, level, evidence, assumption });
            }
        }
        (verdicts, assumptions)
    }

    /// A conflict with a declaration is never less than a warning, and one with a lone comment never more.
    fn level(&self, cause: Option<&Cause>, signs: &Signs, margin: f64) -> Option<Level> {
        let level = Costs::measured().level(margin);
        match cause {
            Some(cause) if self.blames_declaration(cause) => (level.is_some()
                || !cause.clash.core.has_expectation(self.constraints()))
            .then_some(Level::Warning),
            Some(cause) if signs.has(Sign::Declared) => self.declared_level(cause, signs, level),
            _ => level,
        }
    }

    fn blames_declaration(&self, cause: &Cause) -> bool {
        let (constraints, core) = (self.constraints(), &cause.clash.core);
        constraints.get(cause.step.constraint).basis == Basis::Commented
            || core.has_lone_comment(constraints) && !core.is_declared(constraints)
    }

    /// What no other finding may share: its line, and the places that could be wrong in its stead.
    fn claims(&self, site: SiteId, cause: Option<&Cause>) -> Vec<Claim> {
        let constraints = self.constraints();
        let Site { file, span, function, .. } = constraints.sites[site];
        let mut claims = vec![Claim::Line(file, self.program.sources.file(file).position(span.start).0)];
        let Some(cause) = cause.filter(|cause| !self.blames_declaration(cause)) else { return claims };
        let is_near =
            |it: &&Constraint| it.basis == Basis::Code && constraints.sites[it.site].function == function;
        claims.extend(self.suspects(cause).filter(is_near).map(|it| Claim::Suspect(it.site)));
        // Two formulas may each lack the same plain factor, but one token is seldom mistaken twice.
        let is_plain = cause.is_within_code && cause.clash.residual.symbols().eq([Symbols::TEN]);
        claims.extend(
            function
                .filter(|_| !is_plain)
                .map(|function| Claim::Residual(function, cause.view, normalised(&cause.clash.residual))),
        );
        claims
    }

    /// Where many functions would need the same edit, the code more likely follows a rule of its own.
    /// Two are not many, and copies of a function count once.
    fn add_spread(&mut self, causes: &[Cause], signs: &mut [Signs]) {
        let mut alike = UnionFind::new(causes.len());
        let (mut by_site, mut by_assumption) = (FxHashMap::default(), FxHashMap::default());
        let mut needs = FxHashMap::<_, FxHashSet<_>>::default();
        for (index, cause) in causes.iter().enumerate() {
            for site in cause.clash.core.steps().iter().filter_map(|step| step.group) {
                link(&mut alike, &mut by_site, (site, cause.view, cause.clash.signs.slip()), index);
            }
            if let Some(assumption) = cause.clash.assumption.as_ref().map(|it| self.shape(it)) {
                if let (Assumption::Decimals(needed), false) = (&assumption, signs[index].has(Sign::Habit))
                    && let [(token, digits)] = needed[..]
                {
                    needs.entry(token).or_default().insert(digits);
                }
                link(&mut alike, &mut by_assumption, assumption, index);
            }
        }
        // Tokens that are exchanged at par in one place are pegged in the others.
        let pegged = FxHashSet::from_iter(
            (0..causes.len()).filter(|&it| signs[it].has(Sign::AtPar)).map(|it| alike.find(it)),
        );
        let mut functions = FxHashMap::<_, FxHashSet<_>>::default();
        for (index, cause) in causes.iter().enumerate() {
            functions
                .entry(alike.find(index))
                .or_default()
                .insert(self.function_name(self.constraints().get(cause.step.constraint).site));
        }
        for (index, (cause, signs)) in causes.iter().zip(signs).enumerate() {
            signs.add(Sign::AtPar, pegged.contains(&alike.find(index)));
            signs.add_count(Sign::Spread, functions[&alike.find(index)].len() - 1);
            if signs.slip() == Sign::OtherToken {
                use Sign::*;
                let has_any = |list: &[Sign]| list.iter().any(|&it| signs.has(it));
                let is_lone = !has_any(&[Chosen, Strangers, Ether, Spread, AtPar, Akin, Many, Neighbours]);
                signs.add(Lone, is_lone);
            }
            if let Some(Assumption::Decimals(needed)) =
                cause.clash.assumption.as_ref().map(|it| self.shape(it))
            {
                let is_contradicted =
                    matches!(needed[..], [(token, _)] if needs.get(&token).is_some_and(|all| all.len() > 1));
                signs.add(Sign::DecimalsContradicted, is_contradicted);
            }
        }
    }

    /// Many conflicts in one file more likely show code that is misread than many slips.
    fn add_neighbours(&self, causes: &[Cause], signs: &mut [Signs]) {
        let file = |cause: &Cause| self.site_of(cause.step.constraint).file;
        let mut counts = FxHashMap::<_, FxHashSet<_>>::default();
        for cause in causes.iter().filter(|cause| cause.is_within_code) {
            counts.entry(file(cause)).or_default().insert(cause.culprit);
        }
        let of_tokens = causes.iter().filter(|cause| cause.view == View::Token);
        let disputed = FxHashSet::from_iter(of_tokens.flat_map(|cause| cause.clash.core.net_sites()));
        for (cause, signs) in causes.iter().zip(signs) {
            let others = counts
                .get(&file(cause))
                .map_or(0, |all| all.len() - usize::from(all.contains(&cause.culprit)));
            signs.add_count(Sign::Neighbours, others + 1);
            let agrees = cause.view == View::Decimals && !disputed.contains(&cause.culprit);
            signs.add(Sign::UnitsAgree, agrees && signs.has(Sign::Rescales));
        }
    }

    /// The same assumption, whichever keys its tokens were reached by.
    fn shape(&mut self, assumption: &Assumption) -> Assumption {
        let mut shape = |token| self.context.constraints.terms.shape(token);
        match *assumption {
            Assumption::Decimals(ref needed) => {
                Assumption::Decimals(needed.iter().map(|it| (shape(it.0), it.1)).collect())
            }
            Assumption::SameDecimals(a, b) => Assumption::SameDecimals(shape(a.min(b)), shape(a.max(b))),
            Assumption::Peg(a, b) | Assumption::Alias(a, b) => {
                Assumption::Peg(shape(a.min(b)), shape(a.max(b)))
            }
            Assumption::Basket(token) => Assumption::Basket(shape(token)),
        }
    }

    /// Two tokens are not worth the same if some quotient in the project is a rate between them.
    fn add_conversions(&self, causes: &[Cause], signs: &mut [Signs], solution: &mut Solution) {
        if causes.iter().all(|cause| cause.view != View::Token) {
            return;
        }
        let units =
            self.constraints().factors.iter().map(|factor| solution.system(View::Token).resolve(factor));
        let units = Vec::from_iter(units);
        let pairs = FxHashSet::from_iter(units.iter().filter_map(|unit| self.two_tokens(unit)));
        let is_currency = |it| matches!(self.constraints().symbols.as_atom(it), Some(Atom::Currency(_)));
        let prices = units.iter().filter(|unit| unit.terms().len() == 2 && unit.symbols().any(is_currency));
        let priced = FxHashSet::from_iter(prices.flat_map(|unit| unit.symbols()));
        for (cause, signs) in causes.iter().zip(signs).filter(|it| it.0.view == View::Token) {
            signs.add(Sign::Priced, cause.clash.residual.symbols().any(|it| priced.contains(&it)));
            if self.two_tokens(&cause.clash.residual).is_some_and(|it| pairs.contains(&it)) {
                signs.add(Sign::Converted, true);
                signs.remove(Sign::Ether);
            }
        }
    }

    fn conflict(&mut self, cause: Cause, solution: &mut Solution) -> Conflict {
        let (is_declared, residual) =
            (self.blames_declaration(&cause), self.with_usual_bounds(&cause.residual));
        let (constraints, core) = (self.constraints(), &cause.clash.core);
        let constraint = constraints.get(cause.step.constraint);
        let mut sides = [&constraint.left, &constraint.right].map(|side| solution.describe(side));
        sides.iter_mut().zip(cause.sides).for_each(|(side, seen)| *side.in_view(cause.view) = seen);
        // A literal that is stored is the right side of the store, but the left of what it makes expected.
        let is_reversed =
            constraint.expectation().is_some() && constraints.sites[constraint.site].kind == SiteKind::Store;
        let residual = if is_reversed { residual.times(-Exponent::ONE) } else { residual };
        if is_reversed {
            sides.reverse();
        }
        let others = core.steps().iter().filter(|step| step.constraint != cause.step.constraint);
        let (stated, templates): (Vec<&_>, Vec<&_>) = others.partition(|step| step.group.is_some());
        let expected = core
            .steps()
            .iter()
            .filter(|it| it.group.is_some() && constraints.get(it.constraint).expectation().is_some());
        Conflict {
            view: cause.view,
            constraint: cause.step.constraint,
            site: constraint.site,
            residual,
            sides,
            witnesses: stated
                .iter()
                .map(|it| (it.constraint, solution.describe(&constraints.get(it.constraint).right)))
                .collect(),
            precedents: templates.iter().map(|step| step.constraint).collect(),
            expectations: expected.map(|step| step.constraint).collect(),
            escapes_loop: cause.escapes_loop,
            is_declared,
        }
    }

    /// The size of an error is measured from the usual scales, not from the widest.
    fn with_usual_bounds(&mut self, residual: &Form) -> Form {
        let symbols = &mut self.context.constraints.symbols;
        residual.rename(|symbol| match symbols.as_atom(symbol) {
            Some(Atom::Literal(bounds)) if bounds.usual != 0 => {
                let digits = (bounds.usual_digits().min()? as i8, bounds.usual_digits().max()? as i8);
                Some(symbols.atom(Atom::Literal(Bounds { digits, ..bounds })))
            }
            _ => Some(symbol),
        })
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Claim {
    Line(sctype_syntax::FileId, u32),
    Suspect(SiteId),
    Residual(sctype_ir::FunctionId, View, Form),
}

/// The same for a residual and its opposite.
fn normalised(residual: &Form) -> Form {
    residual.times(-Exponent::ONE).min(residual.clone())
}

fn link<K: Eq + Hash>(sets: &mut UnionFind<usize>, first: &mut FxHashMap<K, usize>, key: K, index: usize) {
    sets.union(index, *first.entry(key).or_insert(index));
}
