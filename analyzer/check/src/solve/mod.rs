//! Solves the constraints in four views, from the coarsest to the finest.
//!
//! A site that one view blames is left out of the later ones, so a root cause gives one finding.

mod annotated;
mod blame;
mod cycle;
mod escapes;
mod fault;
mod identity;
mod lineup;
mod paths;
mod pegs;
mod prices;
mod scales;
mod settle;
mod system;
mod templates;
mod units;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::Place;
use sctype_ir::Program;
use sctype_syntax::{
    FileId,
    ast::{Mutability, Name, Span},
};
use sctype_units::Form;
pub use system::View;

use self::{cycle::Cycle, fault::Fault, identity::Identity, system::System};
use crate::{constraints::*, failure};

/// How far back to look for a fault with the same cause, which keeps many findings linear.
const RECENT_FAULTS: usize = 64;
/// Each search for a shorter cycle is a pass over the whole view.
const MAX_SHORTENINGS: usize = 16;
const UNJUDGED: &str = "a conflict here was not judged";

#[derive(Default)]
pub struct Solution {
    pub conflicts: Vec<Conflict>,
    pub assumptions: Vec<(SiteId, Assumption)>,
    /// The sites whose operand types follow from the rest of the program.
    pub checked: FxHashSet<SiteId>,
    pub identity: Identity,
    /// In the order of [`View`].
    systems: Vec<System>,
}

/// A constraint that contradicts the rest.
pub struct Conflict {
    pub view: View,
    pub constraint: u32,
    pub site: SiteId,
    /// The left side less the right, as far as the contradiction goes.
    pub residual: Form,
    pub sides: [Description; 2],
    /// Other constraints that take part, each with the type of its right side.
    pub witnesses: Vec<(u32, Description)>,
    /// Equations that support the templates which take part.
    pub precedents: Vec<u32>,
    /// Whether it is a sum over a loop of values whose unit changes with each iteration.
    pub escapes_loop: bool,
    /// Whether the odd one out is a declaration.
    pub is_declared: bool,
}

/// A solved type in each view.
#[derive(Clone, Default)]
pub struct Description {
    pub dimension: Form,
    pub scale: Form,
    pub unit: Form,
    pub decimals: Form,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// These tokens or feeds have these decimals.
    Decimals(Vec<(TermId, i32)>),
    SameDecimals(TermId, TermId),
    /// Two tokens count one for one.
    Peg(TermId, TermId),
    /// Two addresses hold the same token.
    Alias(TermId, TermId),
    /// All the tokens that a loop goes over count one for one.
    Basket(TermId),
    /// Types conflict here, but too remotely or in too many places to call it a fault.
    Unsettled,
}

enum Verdict {
    Harmless,
    Assumed(Assumption),
    Fault,
}

struct Judge<'a, 's> {
    program: &'a Program<'s>,
    constraints: &'a mut Constraints,
    identity: Identity,
    /// See [`settle::claims`].
    claims: Vec<u32>,
    /// The decimals that the code has been seen to rely on.
    assumed_decimals: FxHashMap<TermId, i32>,
    /// The names of tokens that the project counts one for one.
    pegs: FxHashSet<[Name; 2]>,
    /// The units of the dividends and divisors that involve two tokens.
    conversions: Option<FxHashSet<Form>>,
}

pub fn solve(program: &Program, constraints: &mut Constraints) -> Solution {
    let (identity, groups) = (Identity::new(constraints), settle::groups(constraints));
    let (assumed_decimals, pegs, conversions) = Default::default();
    let claims = settle::claims(constraints, &groups);
    let mut judge = Judge { program, constraints, identity, claims, assumed_decimals, pegs, conversions };
    let (mut solution, mut blamed) = (Solution::default(), FxHashSet::default());
    let (mut systems, mut faults) = (Vec::<System>::new(), Vec::<Fault>::new());
    for view in [View::Dimension, View::Scale, View::Token, View::Decimals] {
        let solved = failure::attempt(|| {
            let mut system = System::new(view, &mut judge, &groups, &blamed, systems.first_mut());
            let found = judge.faults(&mut system, &mut solution);
            (system, found)
        });
        let (mut system, found) = solved.unwrap_or_else(|| {
            judge.skip(0, &format!("the {} of the code that starts here were not checked", view.subject()));
            (System::empty(view), Vec::new())
        });
        for fault in found {
            blamed.insert(fault.group());
            if !faults.iter().rev().take(RECENT_FAULTS).any(|earlier| fault.repeats(earlier, &judge)) {
                faults.push(fault);
            }
        }
        // Only sums over loops, and the reasons that are shown for a type, trace a solved view again.
        let has_sums = !view.is_coarse() && !judge.constraints.accumulators.is_empty();
        if !has_sums && judge.constraints.visits.is_none() {
            system.rows = Vec::new();
            system.solver.forget_reasons();
        }
        systems.push(system);
    }
    if let [_, _, tokens, decimals] = systems.as_mut_slice() {
        match failure::attempt(|| judge.escapes(tokens, decimals, &mut solution)) {
            Some(found) => faults.extend(found),
            None => judge.skip(0, "sums over loops in the code that starts here were not checked"),
        }
    }
    judge.constraints.faults.retain(|fault| {
        let dimension = fault.amount.as_ref().map(|amount| systems[0].resolve(amount)).unwrap_or_default();
        !dimension.symbols().any(|symbol| matches!(symbol, Symbols::SECONDS | Symbols::BLOCKS))
    });
    for fault in faults {
        let constraint = fault.cycle.closer().constraint;
        match failure::attempt(|| Conflict::new(fault, judge.constraints, &mut systems)) {
            Some(conflict) => solution.conflicts.push(conflict),
            None => judge.skip(constraint, UNJUDGED),
        }
    }
    // A view that could find nothing was left empty, but types are read from it.
    if let [dimensions, .., decimals] = systems.as_mut_slice()
        && judge.constraints.visits.is_some()
        && decimals.rows.is_empty()
    {
        decimals.fill(&mut judge, &groups, &blamed, Some(dimensions));
        judge.faults(decimals, &mut Solution::default());
    }
    Solution { systems, identity: judge.identity, ..solution }
}

impl Solution {
    pub fn system(&mut self, view: View) -> &mut System {
        &mut self.systems[view as usize]
    }

    pub fn describe(&mut self, form: &Form) -> Description {
        describe(&mut self.systems, form)
    }

    /// The operations whose operand types do not follow from the rest of the program.
    pub fn unchecked(&self, constraints: &Constraints) -> impl Iterator<Item = (FileId, Span)> {
        let place = |&site: &SiteId| (constraints.sites[site].file, constraints.sites[site].span);
        let checked: FxHashSet<_> = self.checked.iter().map(place).collect();
        constraints.operations.iter().copied().filter(move |operation| !checked.contains(operation))
    }

    fn leave_unsettled(&mut self, constraints: &Constraints, fault: &Fault) {
        let site = fault.constraint(constraints).site;
        self.checked.remove(&site);
        self.assumptions.push((site, Assumption::Unsettled));
    }
}

fn describe(systems: &mut [System], form: &Form) -> Description {
    let [dimension, scale, unit, decimals] = [0, 1, 2, 3].map(|view| systems[view].resolve(form));
    Description { dimension, scale, unit, decimals }
}

/// Whether a residual takes a currency for a token, with no peg that could allow it.
fn mixes_currency(residual: &Form, constraints: &Constraints) -> bool {
    let Constraints { symbols, tokens, .. } = constraints;
    let is_unpegged_currency = |symbol| match symbols.as_atom(symbol) {
        Some(Atom::Token(unit)) => {
            tokens.currencies.contains(&unit) && !tokens.pegs.iter().any(|peg| peg.contains(&unit))
        }
        _ => false,
    };
    !residual.has_variables()
        && units::is_one_for_one(residual)
        && residual.symbols().any(is_unpegged_currency)
}

impl Conflict {
    fn new(fault: Fault, constraints: &Constraints, systems: &mut [System]) -> Self {
        let (mut view, constraint) = (fault.view, fault.constraint(constraints));
        let mut residual = &fault.sides[0] - &fault.sides[1];
        let mut sides = [&constraint.left, &constraint.right].map(|side| describe(systems, side));
        for (side, seen) in sides.iter_mut().zip(fault.sides) {
            match view {
                View::Dimension => side.dimension = seen,
                View::Token => side.unit = seen,
                View::Scale => side.scale = seen,
                View::Decimals => side.decimals = seen,
            }
        }
        // No rescaling would make an amount of a token into one of a declared currency.
        let units = &sides[0].unit - &sides[1].unit;
        if view == View::Scale && fault.cycle.is_declared(constraints) && mixes_currency(&units, constraints)
        {
            (view, residual) = (View::Token, units);
        }
        let closer = fault.cycle.closer().constraint;
        let others =
            fault.cycle.steps().iter().filter(|step| step.group.is_some() && step.constraint != closer);
        let witnesses = others
            .map(|step| (step.constraint, describe(systems, &constraints.get(step.constraint).right)))
            .collect();
        let templates = fault.cycle.steps().iter().filter(|step| step.group.is_none());
        let precedents = templates.map(|step| step.constraint).collect();
        let escapes_loop = fault.escapes_loop;
        let is_declared = matches!(constraint.basis, Basis::Declared | Basis::Commented)
            || fault.cycle.has_lone_comment(constraints) && !fault.cycle.is_declared(constraints);
        Self {
            view,
            constraint: closer,
            site: constraint.site,
            residual,
            sides,
            witnesses,
            precedents,
            escapes_loop,
            is_declared,
        }
    }
}

impl Judge<'_, '_> {
    fn faults(&mut self, system: &mut System, solution: &mut Solution) -> Vec<Fault> {
        let functions =
            self.constraints.list.iter().filter_map(|it| self.constraints.sites[it.site].function);
        failure::on_request(
            self.program,
            functions.filter(|_| system.view == View::Scale),
            "sctype_fails_to_solve",
        );
        let settled = settle::settle(system, self, solution).into_iter();
        let (remote, mut faults): (Vec<_>, Vec<_>) =
            settled.partition(|fault| fault.is_far_fetched(self.constraints));
        let mut near = FxHashMap::default();
        for (count, fault) in remote.iter().enumerate() {
            let shorter = (count < MAX_SHORTENINGS).then(|| {
                let file = fault.site(self.constraints).file;
                let is_near = near.entry(file).or_insert_with(|| settle::rows_near(system, self, file));
                settle::shorten(system, self, fault, is_near)
            });
            match shorter.flatten() {
                Some(shorter) => faults.push(shorter),
                None => solution.leave_unsettled(self.constraints, fault),
            }
        }
        if !system.view.is_coarse() {
            faults = self.set_pegs_aside(system, faults, solution);
        }
        fault::one_for_each_cause(
            fault::without_misnomers(faults, self.constraints),
            self.constraints,
            solution,
        )
    }

    /// Whether a residual is harmless whatever its cycle, which then need not be traced.
    fn is_plainly_harmless(&mut self, view: View, residual: &Form) -> bool {
        match view {
            View::Dimension => self.literals_explain(residual),
            View::Scale => self.is_balanced(residual),
            View::Token => {
                self.literals(residual).next().is_some() || residual.terms().len() > units::MAX_TOKENS
            }
            View::Decimals => !residual.degree().is_zero() || residual.terms().len() > units::MAX_TOKENS,
        }
    }

    /// Reports an internal failure at a constraint.
    fn skip(&mut self, constraint: u32, loss: &str) {
        let site = self.constraints.list.get(constraint as usize).map(|it| &self.constraints.sites[it.site]);
        let place = site.map_or(Place::Source(FileId(0), Span::default()), Site::place);
        self.constraints.skipped.push(failure::skipped(place, loss));
    }

    fn verdict(&mut self, system: &mut System, residual: &Form, cycle: &Cycle) -> Verdict {
        failure::attempt(|| self.weigh(system, residual, cycle)).unwrap_or_else(|| {
            self.skip(cycle.closer().constraint, UNJUDGED);
            Verdict::Harmless
        })
    }

    fn weigh(&mut self, system: &mut System, residual: &Form, cycle: &Cycle) -> Verdict {
        let closer = self.constraints.get(cycle.closer().constraint);
        failure::on_request(
            self.program,
            self.constraints.sites[closer.site].function,
            "sctype_fails_to_judge",
        );
        let verdict = match system.view {
            View::Dimension => self.judge_dimension(residual, cycle),
            View::Scale => self.judge_scale(system, residual, cycle),
            View::Token => self.judge_tokens(residual, cycle),
            View::Decimals => self.judge_decimals(system, residual, cycle),
        };
        if matches!(verdict, Verdict::Harmless) || self.spans_instances(cycle) {
            Verdict::Harmless
        } else {
            verdict
        }
    }

    /// One contract may be deployed twice for two purposes, as an average of prices and an average of
    /// reserves. What holds for one instance then says nothing of the other.
    fn spans_instances(&self, cycle: &Cycle) -> bool {
        let mut first = FxHashMap::default();
        cycle.stated(self.constraints).flat_map(|constraint| self.constraints.owners(constraint)).any(
            |(family, owner)| {
                let (is_listed, owner) = match owner {
                    Term::Element(list, _) => (true, self.constraints.terms[list]),
                    _ => (false, owner),
                };
                let Term::Field(holder, name) = owner else { return false };
                let other = *first.entry(family).or_insert((is_listed, holder, name));
                other.2 != name && (other.1 == holder || other.0 || is_listed)
            },
        )
    }

    fn is_pure(&self, site: SiteId) -> bool {
        self.constraints.sites[site]
            .function
            .is_some_and(|id| self.program[id].ast.mutability == Mutability::Pure)
    }
}
