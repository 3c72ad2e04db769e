//! Lists what speaks for and against the slip that a cause points at.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::Evidence;
use sctype_ir::{Body, Instruction, Op};
use sctype_lexicon::{Position, Tag};
use sctype_syntax::ast::{BinaryOp, Mutability};

use super::{Sign, Signs, Triage, blame::Cause};
use crate::{constraints::*, solve::View};

/// The odds of a good expectation, in natural logarithms. [`Sign::Habit`] is the distance from them.
const USUAL_TRUST: f64 = 3.0;

impl Triage<'_, '_> {
    pub(super) fn signs(&self, cause: &Cause) -> Signs {
        let mut signs = cause.clash.signs.clone();
        self.add_expectations(cause, &mut signs);
        self.add_guesses(cause, &mut signs);
        self.add_shape(cause, &mut signs);
        signs
    }

    pub(super) fn suspects(&self, cause: &Cause) -> impl Iterator<Item = &Constraint> + Clone {
        cause
            .suspects
            .iter()
            .filter(|step| step.group.is_some())
            .map(|step| self.constraints().get(step.constraint))
    }

    /// Retracting an expectation settles the conflict only if it is among the suspects.
    fn add_expectations(&self, cause: &Cause, signs: &mut Signs) {
        let (constraints, core) = (self.constraints(), &cause.clash.core);
        signs.add(Sign::Declared, core.stated(constraints).any(|it| it.basis == Basis::Declared));
        signs.add(Sign::Declared, self.effects.decides(cause.view, &cause.clash.residual, constraints));
        signs.add(Sign::Commented, core.is_commented(constraints));
        signs.add(Sign::Standard, core.stated(constraints).any(|it| it.basis == Basis::Standard));
        let doubted = self.suspects(cause).filter(|it| it.expectation().is_some());
        let all = core.stated(constraints).filter(|it| it.expectation().is_some());
        signs.add(Sign::ConfirmedExpectation, doubted.clone().count() == 0 && all.clone().count() > 0);
        // What a standard calls a vault's tokens is no further doubt.
        let guesses = doubted.clone().filter(|it| constraints.sites[it.site].kind != SiteKind::Call);
        signs.add(
            Sign::SeveralExpectations,
            guesses.clone().any(|a| guesses.clone().any(|b| a.basis != b.basis || a.clue != b.clue)),
        );
        let is_unnamed = |it: &Constraint| {
            let name = constraints.sites[it.site].kind.name().unwrap_or_default();
            it.expectation() == Some(Expectation::AmountScale)
                && self.lexicon.read_result(&name).quantity.is_none()
        };
        signs.add(Sign::UnnamedAmount, all.clone().any(is_unnamed));
        let trust = |constraint: &Constraint| {
            self.habits
                .trust(self.lexicon, constraint, self.twins.original(constraint.site))
                .unwrap_or_default()
        };
        let weakest = |list: &mut dyn Iterator<Item = &Constraint>| {
            list.map(|it| (trust(it), it.expectation(), it.site)).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        if let Some((trust, Some(expectation), site)) =
            weakest(&mut { doubted }).or_else(|| weakest(&mut { all }))
        {
            signs.add(expectation.into(), true);
            signs.add_amount(Sign::Habit, (trust - USUAL_TRUST).clamp(-USUAL_TRUST, USUAL_TRUST));
            signs.add(
                Sign::LocalName,
                matches!(constraints.sites[site].kind, SiteKind::Name(_, Binding::Local)),
            );
        }
    }

    fn add_guesses(&self, cause: &Cause, signs: &mut Signs) {
        let (constraints, suspects) = (self.constraints(), self.suspects(cause));
        let core = &cause.clash.core;
        signs.add(Sign::Template, core.steps().iter().any(|step| step.group.is_none()));
        signs.add(Sign::Link, suspects.clone().any(|it| !it.is_outermost));
        signs.add(Sign::Carried, core.kinds(constraints).any(|kind| kind == SiteKind::Carry(true)));
        signs.add(Sign::Tagged, core.crosses_kinds(constraints));
        let mut seen = FxHashMap::default();
        for (family, location) in core.stated(constraints).flat_map(|it| constraints.cells(it)) {
            let Constraints { symbols, terms, .. } = constraints;
            let keys = symbols.keys(terms, family, location);
            let is_outside = matches!(symbols.root(family), Family::Object(root) if !matches!(terms[root], Term::Fresh(_) | Term::Input { .. }));
            signs.add(Sign::Outside, is_outside);
            let first: &smallvec::SmallVec<[TermId; 4]> = seen.entry(family).or_insert_with(|| keys.clone());
            // What two calls choose may be the same, but not what one call tells apart.
            let entry = |key: TermId| {
                let mut entry = None;
                terms.any(key, &mut |part| matches!(terms[part], Term::Input { entry: own, .. } if entry.replace(own).is_none()));
                entry
            };
            // What is declared at `index` holds for each element.
            let is_every = |key| matches!(terms[key], Term::Fresh(name) if name == "index");
            let differs = |(&a, &b): (&TermId, &TermId)| {
                a != b
                    && !is_every(a)
                    && !is_every(b)
                    && entry(a) == entry(b)
                    && ![a, b].iter().any(|&it| matches!(terms[it], Term::Instance(_)))
            };
            let mut pairs = first.iter().zip(&keys).rev();
            signs.add(Sign::Instances, pairs.next().is_some_and(differs));
            // A fine view has told the keys apart already.
            signs.add(Sign::Keys, !cause.view.has_templates() && pairs.any(differs));
        }
    }

    fn add_shape(&self, cause: &Cause, signs: &mut Signs) {
        let (constraints, core) = (self.constraints(), &cause.clash.core);
        let sites = FxHashSet::from_iter(self.suspects(cause).map(|it| it.site));
        let is_step = |kind| {
            matches!(kind, SiteKind::Operator(_) | SiteKind::Store | SiteKind::Join | SiteKind::Definition(_))
        };
        let steps = || sites.iter().map(|&site| &constraints.sites[site]).filter(|site| is_step(site.kind));
        signs.add_count(Sign::Doubts, steps().count());
        signs.add_count(Sign::Files, FxHashSet::from_iter(steps().map(|site| site.file)).len());
        let own = constraints.get(cause.step.constraint);
        signs.add(
            Sign::Entries,
            core.stated(constraints).any(|it| it.entry != own.entry && it.expectation().is_none()),
        );
        let is_confirmed = |it: &Constraint| {
            it.basis == Basis::Code && !sites.contains(&it.site) && is_step(constraints.sites[it.site].kind)
        };
        signs.add(Sign::Confirmed, core.stated(constraints).any(is_confirmed));
        signs.add_count(Sign::Contradictions, cause.contradictions);
        signs.add(Sign::Supported, cause.is_supported);

        let site = &constraints.sites[own.site];
        let is_comparison =
            |kind| matches!(kind, SiteKind::Operator(op) if !matches!(op, BinaryOp::Add | BinaryOp::Sub));
        let is_booking = |kind| matches!(kind, SiteKind::Store | SiteKind::Modelled { .. });
        let kinds = || sites.iter().map(|&site| constraints.sites[site].kind);
        signs.add(Sign::OnlyCompared, is_comparison(site.kind));
        signs.add(Sign::PlainComparison, self.suspects(cause).any(|it| constraints.compares_plainly(it)));
        signs.add(Sign::Formula, own.basis == Basis::Code && !own.is_plain());
        signs.add(Sign::AtDecimals, own.basis == Basis::Defining);
        let functions = FxHashSet::from_iter(
            core.stated(constraints).filter_map(|it| constraints.sites[it.site].function),
        );
        signs.add_count(Sign::Functions, functions.len());
        let doubted = FxHashSet::from_iter(steps().filter_map(|site| site.function));
        signs.add(
            Sign::Bitwise,
            doubted.into_iter().any(|id| self.program[id].body.as_deref().is_some_and(works_on_bits)),
        );
        signs.add(Sign::Booked, kinds().any(is_booking));
        signs.add(Sign::Approved, kinds().any(|kind| matches!(kind, SiteKind::Modelled { function } if self.lexicon.tags(&function).has(Tag::Approval))));
        signs.add(
            Sign::AtName,
            matches!(site.kind, SiteKind::Name(..) | SiteKind::Comment(_) | SiteKind::Rate(_)),
        );
        signs.add(
            Sign::Helper,
            site.function.is_some_and(|id| self.program[id].ast.mutability == Mutability::Pure),
        );
        let influence = self.suspects(cause).map(|it| constraints.guards[it.guard].influence).max();
        // The paths have already been asked which token a flag chooses.
        signs.add(Sign::Selected, influence == Some(Influence::Selection) && cause.view != View::Token);
        signs.add(Sign::TestsDecimals, influence == Some(Influence::Digits) && !cause.view.is_unit());
    }

    /// The weakest evidence that a cause rests on.
    pub(super) fn evidence(&self, cause: &Cause) -> Evidence {
        let constraints = self.constraints();
        let of = |constraint: &Constraint| {
            constraints.evidence(constraint, |clue| self.lexicon[clue].position == Position::Phrase)
        };
        let all = cause.clash.core.stated(constraints).map(of);
        match all.clone().max() {
            Some(weakest) if weakest > Evidence::Code => weakest,
            _ if all.clone().any(|it| it == Evidence::Declaration) => Evidence::Declaration,
            _ if self.effects.decides(cause.view, &cause.clash.residual, constraints) => {
                Evidence::Declaration
            }
            _ => Evidence::Code,
        }
    }
}

fn works_on_bits(body: &Body) -> bool {
    use BinaryOp::*;
    let mut found = false;
    body.walk(&mut |it| {
        found |= matches!(it, Instruction::Let(_, Op::Binary(BitAnd | BitOr | BitXor | Shl | Shr, ..)))
    });
    found
}
