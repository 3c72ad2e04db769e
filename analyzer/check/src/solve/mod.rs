//! Solves the equations in four views, from the coarsest to the finest.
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
use crate::{evidence::*, failure};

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

/// An equation that contradicts the rest.
pub struct Conflict {
    pub view: View,
    pub equation: u32,
    pub site: SiteId,
    /// The left side less the right, as far as the contradiction goes.
    pub leftover: Form,
    pub sides: [Description; 2],
    /// Other equations that take part, each with the type of its right side.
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
    evidence: &'a mut Evidence,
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

pub fn solve(program: &Program, evidence: &mut Evidence) -> Solution {
    let (identity, groups) = (Identity::new(evidence), settle::groups(evidence));
    let (assumed_decimals, pegs, conversions) = Default::default();
    let claims = settle::claims(evidence, &groups);
    let mut judge = Judge { program, evidence, identity, claims, assumed_decimals, pegs, conversions };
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
        let has_sums = !view.is_coarse() && !judge.evidence.accumulators.is_empty();
        if !has_sums && judge.evidence.visits.is_none() {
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
    judge.evidence.faults.retain(|fault| {
        let dimension = fault.amount.as_ref().map(|amount| systems[0].resolve(amount)).unwrap_or_default();
        !dimension.symbols().any(|symbol| matches!(symbol, Symbols::SECONDS | Symbols::BLOCKS))
    });
    for fault in faults {
        let equation = fault.cycle.closer().equation;
        match failure::attempt(|| Conflict::new(fault, judge.evidence, &mut systems)) {
            Some(conflict) => solution.conflicts.push(conflict),
            None => judge.skip(equation, UNJUDGED),
        }
    }
    // A view that could find nothing was left empty, but types are read from it.
    if let [dimensions, .., decimals] = systems.as_mut_slice()
        && judge.evidence.visits.is_some()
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
    pub fn unchecked(&self, evidence: &Evidence) -> impl Iterator<Item = (FileId, Span)> {
        let place = |&site: &SiteId| (evidence.sites[site].file, evidence.sites[site].span);
        let checked: FxHashSet<_> = self.checked.iter().map(place).collect();
        evidence.operations.iter().copied().filter(move |operation| !checked.contains(operation))
    }

    fn leave_unsettled(&mut self, evidence: &Evidence, fault: &Fault) {
        let site = fault.equation(evidence).site;
        self.checked.remove(&site);
        self.assumptions.push((site, Assumption::Unsettled));
    }
}

fn describe(systems: &mut [System], form: &Form) -> Description {
    let [dimension, scale, unit, decimals] = [0, 1, 2, 3].map(|view| systems[view].resolve(form));
    Description { dimension, scale, unit, decimals }
}

/// Whether a leftover takes a currency for a token, with no peg that could allow it.
fn mixes_currency(leftover: &Form, evidence: &Evidence) -> bool {
    let Evidence { symbols, tokens, .. } = evidence;
    let is_unpegged_currency = |symbol| match symbols.as_atom(symbol) {
        Some(Atom::Token(unit)) => {
            tokens.currencies.contains(&unit) && !tokens.pegs.iter().any(|peg| peg.contains(&unit))
        }
        _ => false,
    };
    !leftover.has_variables()
        && units::is_one_for_one(leftover)
        && leftover.symbols().any(is_unpegged_currency)
}

impl Conflict {
    fn new(fault: Fault, evidence: &Evidence, systems: &mut [System]) -> Self {
        let (mut view, equation) = (fault.view, fault.equation(evidence));
        let mut leftover = &fault.sides[0] - &fault.sides[1];
        let mut sides = [&equation.left, &equation.right].map(|side| describe(systems, side));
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
        if view == View::Scale && fault.cycle.is_declared(evidence) && mixes_currency(&units, evidence) {
            (view, leftover) = (View::Token, units);
        }
        let closer = fault.cycle.closer().equation;
        let others =
            fault.cycle.steps().iter().filter(|step| step.group.is_some() && step.equation != closer);
        let witnesses = others
            .map(|step| (step.equation, describe(systems, &evidence.equation(step.equation).right)))
            .collect();
        let templates = fault.cycle.steps().iter().filter(|step| step.group.is_none());
        let precedents = templates.map(|step| step.equation).collect();
        let escapes_loop = fault.escapes_loop;
        let is_declared = matches!(equation.trust, Trust::Declared | Trust::Commented)
            || fault.cycle.has_lone_comment(evidence) && !fault.cycle.is_declared(evidence);
        Self {
            view,
            equation: closer,
            site: equation.site,
            leftover,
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
        let functions = self.evidence.equations.iter().filter_map(|it| self.evidence.sites[it.site].function);
        failure::on_request(
            self.program,
            functions.filter(|_| system.view == View::Scale),
            "sctype_fails_to_solve",
        );
        let settled = settle::settle(system, self, solution).into_iter();
        let (remote, mut faults): (Vec<_>, Vec<_>) =
            settled.partition(|fault| fault.is_far_fetched(self.evidence));
        let mut near = FxHashMap::default();
        for (count, fault) in remote.iter().enumerate() {
            let shorter = (count < MAX_SHORTENINGS).then(|| {
                let file = fault.site(self.evidence).file;
                let is_near = near.entry(file).or_insert_with(|| settle::rows_near(system, self, file));
                settle::shorten(system, self, fault, is_near)
            });
            match shorter.flatten() {
                Some(shorter) => faults.push(shorter),
                None => solution.leave_unsettled(self.evidence, fault),
            }
        }
        if !system.view.is_coarse() {
            faults = self.set_pegs_aside(system, faults, solution);
        }
        fault::one_for_each_cause(fault::without_misnomers(faults, self.evidence), self.evidence, solution)
    }

    /// Whether a leftover is harmless whatever its cycle, which then need not be traced.
    fn is_plainly_harmless(&mut self, view: View, leftover: &Form) -> bool {
        match view {
            View::Dimension => self.literals_explain(leftover),
            View::Scale => self.is_balanced(leftover),
            View::Token => {
                self.literals(leftover).next().is_some() || leftover.terms().len() > units::MAX_TOKENS
            }
            View::Decimals => !leftover.degree().is_zero() || leftover.terms().len() > units::MAX_TOKENS,
        }
    }

    /// Reports an internal failure at an equation.
    fn skip(&mut self, equation: u32, loss: &str) {
        let site = self.evidence.equations.get(equation as usize).map(|it| &self.evidence.sites[it.site]);
        let place = site.map_or(Place::Source(FileId(0), Span::default()), Site::place);
        self.evidence.skipped.push(failure::skipped(place, loss));
    }

    fn verdict(&mut self, system: &mut System, leftover: &Form, cycle: &Cycle) -> Verdict {
        failure::attempt(|| self.weigh(system, leftover, cycle)).unwrap_or_else(|| {
            self.skip(cycle.closer().equation, UNJUDGED);
            Verdict::Harmless
        })
    }

    fn weigh(&mut self, system: &mut System, leftover: &Form, cycle: &Cycle) -> Verdict {
        let closer = self.evidence.equation(cycle.closer().equation);
        failure::on_request(self.program, self.evidence.sites[closer.site].function, "sctype_fails_to_judge");
        let verdict = match system.view {
            View::Dimension => self.judge_dimension(leftover, cycle),
            View::Scale => self.judge_scale(system, leftover, cycle),
            View::Token => self.judge_tokens(leftover, cycle),
            View::Decimals => self.judge_decimals(system, leftover, cycle),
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
        cycle.stated(self.evidence).flat_map(|equation| self.evidence.owners(equation)).any(
            |(family, owner)| {
                let (is_listed, owner) = match owner {
                    Term::Element(list, _) => (true, self.evidence.terms[list]),
                    _ => (false, owner),
                };
                let Term::Field(holder, name) = owner else { return false };
                let other = *first.entry(family).or_insert((is_listed, holder, name));
                other.2 != name && (other.1 == holder || other.0 || is_listed)
            },
        )
    }

    fn is_pure(&self, site: SiteId) -> bool {
        self.evidence.sites[site]
            .function
            .is_some_and(|id| self.program[id].ast.mutability == Mutability::Pure)
    }
}
