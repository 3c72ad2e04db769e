//! Solves each view, and finds the causes of its conflicts.

use rustc_hash::FxHashSet;
use sctype_lexicon::Axis;

use super::{
    Sign, Triage,
    blame::{Cause, Tally},
    reading::{Clash, Reading},
};
use crate::{
    constraints::*,
    solve::{Core, Plan, Solution, Stage, System, View},
};

/// Settling one conflict can uncover another.
const ROUNDS: usize = 3;

impl Triage<'_, '_> {
    pub(super) fn solve_views(&mut self, wants_types: bool) -> (Solution, Vec<Cause>) {
        let constraints = self.constraints();
        // Where no code rescales, no token's decimals can be taken for another's.
        let rescales = !constraints.tokens.decimals_read.is_empty()
            || constraints.list.iter().any(|constraint| constraints.rescales(constraint));
        let has_decimals = rescales || wants_types || !constraints.annotation_places.is_empty();
        let of_types = View::OF_TYPES.into_iter().filter(|&view| view != View::Decimals || has_decimals);
        let views = Vec::from_iter(of_types.chain(self.relative_views()));
        let plan = Plan::new(&views, &mut self.context, &self.groups);
        plan.run(|| self.solve_planned(&plan, &views, rescales))
    }

    fn solve_planned(&mut self, plan: &Plan, views: &[View], rescales: bool) -> (Solution, Vec<Cause>) {
        let (mut solution, mut causes) = (Solution::default(), Vec::new());
        for view in View::OF_TYPES {
            if !views.contains(&view) {
                solution.systems.push(System::new(view, &mut self.context));
                continue;
            }
            let mut system = plan.take(view, &mut self.context, solution.systems.first_mut());
            // What the coarse views have blamed gives nothing its type in the others.
            let blamed = causes.iter().filter(|it: &&Cause| it.is_within_code && it.view.is_coarse());
            let blamed = blamed.filter(|it| it.view.is_unit() == view.is_unit());
            let late = self.twins.with_twins(blamed.map(|it| it.culprit));
            causes.extend(self.solve_view(&mut system, late));
            solution.systems.push(system);
        }
        self.drop_echoes(&mut causes);
        self.drop_declared_echoes(&mut causes, rescales);
        causes.extend(self.escapes(&mut solution));

        for &view in views.iter().filter(|view| view.is_relative()) {
            let mut system = plan.take(view, &mut self.context, solution.systems.first_mut());
            causes.extend(self.solve_view(&mut system, FxHashSet::default()));
        }
        (solution, causes)
    }

    /// An amount that is taken for a time has the wrong scale too, which is no second slip.
    fn drop_echoes(&self, causes: &mut Vec<Cause>) {
        let is_plain = |cause: &&Cause| cause.view == View::Dimension && cause.is_within_code;
        let culprits = FxHashSet::from_iter(causes.iter().filter(is_plain).map(|cause| cause.culprit));
        let is_echo = |cause: &Cause| cause.clash.core.net_sites().any(|site| culprits.contains(&site));
        causes.retain(|cause| cause.view == View::Dimension || !is_echo(cause));
    }

    /// Those that can have a conflict.
    fn relative_views(&self) -> Vec<View> {
        let constraints = self.constraints();
        let nouns = constraints.symbols.atoms().iter().filter_map(|atom| match atom {
            Atom::Noun(noun) => Some(noun.axis()),
            _ => None,
        });
        let axes = Axis::ALL.into_iter().filter(|&axis| nouns.clone().filter(|&it| it == axis).count() > 1);
        let has_rates = constraints.list.iter().any(|it| it.expectation().is_some_and(Expectation::is_rate));
        axes.map(View::Nouns).chain(has_rates.then_some(View::Rates)).collect()
    }

    fn solve_view(&mut self, system: &mut System, mut late: FxHashSet<SiteId>) -> Vec<Cause> {
        let mut earlier = Vec::<Cause>::new();
        let of_formulas = if system.view == View::Scale { self.read_formulas(system) } else { Vec::new() };
        for round in 1.. {
            let mut tally = Tally::default();
            self.read_stage(system, Stage::Code, &late, &mut tally);
            let agreeing = system.view.is_coarse().then(|| std::mem::take(&mut tally.agreeing));
            self.read_stage(system, Stage::Expectations, &FxHashSet::default(), &mut tally);
            tally.clashes.extend(of_formulas.iter().cloned());
            let mut causes = self.blame(system, &mut tally, &late);
            // A slip that was believed has given other values their types, so the code is solved again without it.
            let is_believed =
                |cause: &Cause| cause.is_within_code && !cause.is_last && !late.contains(&cause.culprit);
            if !causes.iter().any(is_believed) || round == ROUNDS || system.view.is_relative() {
                // Solving again may close a conflict through other steps, on paths that exclude each other.
                let known = FxHashSet::from_iter(causes.iter().flat_map(|it| it.clash.core.net_sites()));
                causes.extend(
                    earlier
                        .into_iter()
                        .filter(|it| it.clash.core.net_sites().all(|site| !known.contains(&site))),
                );
                agreeing.iter().for_each(|agreeing| self.mark_checked(system, agreeing));
                let suspects =
                    causes.iter().flat_map(|cause| &cause.suspects).filter(|step| step.group.is_some());
                suspects.for_each(|step| {
                    self.habits.note(&self.twins, self.context.constraints.get(step.constraint), true)
                });
                return causes;
            }
            causes.retain(|cause| cause.is_within_code);
            late.extend(self.twins.with_twins(causes.iter().map(|cause| cause.culprit)));
            earlier = causes;
        }
        unreachable!("the last round returns")
    }

    fn read_stage(&mut self, system: &mut System, stage: Stage, late: &FxHashSet<SiteId>, tally: &mut Tally) {
        for dependent in system.solve(stage, late) {
            let index = system.rows[dependent.row as usize].constraint;
            let core = || Core::new(system, dependent.row, &dependent.residual);
            match self.read(system.view, index, &dependent.residual.form, &core) {
                Reading::Agrees => {
                    let core = core();
                    core.stated(self.context.constraints)
                        .for_each(|it| self.habits.note(&self.twins, it, false));
                    self.effects.agree(
                        system.view,
                        &dependent.residual.form,
                        &core,
                        self.context.constraints,
                    );
                    tally.agree(&core, self.constraints(), &self.twins);
                }
                Reading::Fits => self.habits.note(&self.twins, self.context.constraints.get(index), false),
                Reading::Infeasible => {}
                Reading::Conflicts(clash)
                    if self.paths(&clash.core).are_impossible(&self.constraints().terms) => {}
                // What is declared outweighs what is usual.
                Reading::Conflicts(clash)
                    if self.overrules_usage(&clash.core) || self.overrules_name(system.view, &clash.core) => {
                }
                Reading::Conflicts(clash) => {
                    self.effects.doubt(&clash.core, self.context.constraints);
                    tally.clashes.push(*clash)
                }
            }
        }
    }

    /// The formulas whose operands and result cannot all have usual decimals.
    fn read_formulas(&mut self, scales: &System) -> Vec<Clash> {
        let mut system = scales.with_ranges_first();
        let dependents = system.solve(Stage::Code, &FxHashSet::default()).into_iter();
        let clashes = dependents.filter_map(|dependent| {
            let residual = &dependent.residual.form;
            self.literals(residual).find(|it| it.usual != 0)?;
            let index = system.rows[dependent.row as usize].constraint;
            let core = || Core::new(&system, dependent.row, &dependent.residual);
            let Reading::Conflicts(mut clash) = self.read(View::Scale, index, residual, &core) else {
                return None;
            };
            clash.signs.add(Sign::Operands, true);
            let is_gross = matches!(clash.signs.slip(), Sign::Unscaled | Sign::ExtraPoint);
            (is_gross && !self.overrules_usage(&clash.core)).then_some(*clash)
        });
        clashes.collect()
    }

    fn overrules_usage(&self, core: &Core) -> bool {
        let mut steps = core.stated(self.constraints());
        // An odd unit that a formula makes of declared ones is still a sign of a slip.
        let is_overruled = |it: Expectation| {
            it.is_range() && it != Expectation::OwnDecimals
                || it == Expectation::PlausibleUnit && core.has_no_formula(self.constraints())
        };
        steps.clone().any(|it| matches!(it.basis, Basis::Declared | Basis::Commented))
            && steps.any(|it| it.expectation().is_some_and(is_overruled))
    }

    /// An operation is checked if its operands have known types even without it, and they agree.
    fn mark_checked(&mut self, system: &mut System, agreeing: &FxHashSet<SiteId>) {
        let constraints = &*self.context.constraints;
        for index in 0..system.rows.len() {
            let row = &system.rows[index];
            let Constraint { left, site, .. } = constraints.get(row.constraint);
            if row.group.is_some_and(|group| agreeing.contains(&group))
                && row.basis != Basis::Default
                && constraints.get(row.constraint).is_operation(&constraints.sites)
                && !self.checked.contains(site)
                && system.resolve(left).symbols().all(|symbol| constraints.is_definite(symbol))
            {
                self.checked.insert(*site);
            }
        }
    }
}
