//! Solves one view until every contradiction is at its culprit.
//!
//! An equation that the others already determine closes a cycle, consistent or not. Once a culprit
//! is named it is solved last, so that it alone conflicts, with the types that the rest agree on.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_units::{Form, Leftover, Solver};

use super::{
    Judge, Solution, Verdict, blame,
    cycle::Cycle,
    fault::Fault,
    system::{System, trust_in},
};
use crate::evidence::*;

/// Settling one conflict can uncover another.
const ROUNDS: usize = 4;

/// An equation that bound nothing.
struct Closer {
    row: u32,
    leftover: Leftover,
    /// Its sides as they were solved then, if it conflicts.
    sides: Option<[Form; 2]>,
}

/// For each equation, the site that answers for it. `require(a >= b)` and `a - b` are one claim.
pub fn groups(evidence: &Evidence) -> Vec<SiteId> {
    let entries = evidence.equations.chunk_by(|a, b| a.entry == b.entry);
    let groups = entries.flat_map(|equations| {
        let mut first = FxHashMap::default();
        equations.iter().map(move |equation| match evidence.sites[equation.site].kind {
            SiteKind::Operator(_) if equation.trust == Trust::Code => {
                *first.entry(equation.ordered_sides()).or_insert(equation.site)
            }
            _ => equation.site,
        })
    });
    groups.collect()
}

pub(super) fn settle(system: &mut System, judge: &mut Judge, solution: &mut Solution) -> Vec<Fault> {
    let mut culprits = FxHashSet::default();
    for round in 1.. {
        judge.assumed_decimals.clear();
        let (mut conflicts, mut assumptions, mut agreements) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = FxHashSet::default();
        for closer in run(system, judge.evidence, &culprits, |_| true) {
            // A site that closes the same way for many callers is judged for the first.
            let (row, leftover) = (&system.rows[closer.row as usize], &closer.leftover.form);
            let is_harmless = leftover.is_zero() || judge.is_plainly_harmless(system.view, leftover);
            let caller = judge.evidence.equation(row.equation).caller;
            if !seen.insert((row.group, caller, (!is_harmless).then(|| leftover.clone()))) {
                continue;
            }
            let Some(sides) = closer.sides.clone().filter(|_| !is_harmless) else {
                agreements.push(closer);
                continue;
            };
            let cycle = Cycle::new(system, closer.row, &closer.leftover);
            match judge.verdict(system, &closer.leftover.form, &cycle) {
                Verdict::Fault => conflicts.push(Fault::new(system.view, cycle, closer.leftover.form, sides)),
                Verdict::Assumed(assumption) => {
                    assumptions.push((blame::likeliest_site(judge, system.view, &cycle), assumption));
                    agreements.push(closer);
                }
                Verdict::Harmless => agreements.push(closer),
            }
        }
        let (mut settled, open): (Vec<_>, Vec<_>) =
            conflicts.into_iter().partition(|fault| culprits.contains(&fault.group()));
        let agreements = || agreements.iter().map(|closer| Cycle::new(system, closer.row, &closer.leftover));
        let known = culprits.len();
        if !open.is_empty() && round < ROUNDS {
            culprits.extend(blame::accuse(judge, system, &open, agreements()));
        }
        if culprits.len() == known {
            if system.view.is_coarse() {
                let on_cycle = agreements().flat_map(|cycle| cycle.net_groups());
                let on_cycle = on_cycle.chain(settled.iter().map(Fault::group)).collect();
                mark_checked(system, judge.evidence, &on_cycle, &mut solution.checked);
            }
            solution.assumptions.extend(assumptions);
            open.iter().for_each(|fault| solution.leave_unsettled(judge.evidence, fault));
            settled.sort_by_key(|fault| {
                (fault.group() != fault.equation(judge.evidence).site, fault.cycle.steps().len())
            });
            let mut seen = FxHashSet::default();
            settled.retain(|fault| seen.insert(fault.group()));
            return settled;
        }
    }
    unreachable!("the last round names no new culprit")
}

/// The solver finds some cycle, not the shortest. This looks for the same fault using only the
/// culprit's own file and the pure helpers that it may call.
pub(super) fn shorten(system: &mut System, judge: &mut Judge, fault: &Fault) -> Option<Fault> {
    let (settled, file) = (std::mem::take(&mut system.solver), fault.site(judge.evidence).file);
    let is_near = |equation: &Equation| {
        judge.evidence.sites[equation.site].file == file || judge.is_pure(equation.site)
    };
    let closers = run(system, judge.evidence, &FxHashSet::from_iter([fault.group()]), is_near);
    let shorter = closers.into_iter().find_map(|Closer { row, leftover, sides }| {
        let sides = sides.filter(|_| system.rows[row as usize].group == Some(fault.group()))?;
        let cycle = Cycle::new(system, row, &leftover);
        let is_fault = !judge.is_plainly_harmless(system.view, &leftover.form)
            && matches!(judge.verdict(system, &leftover.form, &cycle), Verdict::Fault);
        Some(Fault::new(system.view, cycle, leftover.form, sides))
            .filter(|fault| is_fault && !fault.is_far_fetched(judge.evidence))
    });
    system.solver = settled;
    shorter
}

/// Solves the rows in order, but for culprits, which come late, and defaults, which come last.
fn run(
    system: &mut System,
    evidence: &Evidence,
    culprits: &FxHashSet<SiteId>,
    admits: impl Fn(&Equation) -> bool,
) -> Vec<Closer> {
    system.solver = Solver::default();
    let trust = |row: &super::system::Row| trust_in(system.view, evidence.equation(row.equation));
    let mut order: Vec<_> = (system.rows.iter().zip(0..))
        .filter(|(row, _)| row.group.is_none() || admits(evidence.equation(row.equation)))
        .map(|(row, index)| {
            let is_late = row.group.is_some_and(|group| culprits.contains(&group));
            let is_silent = row.group.is_none() || matches!(trust(row), Trust::Default | Trust::Suggested);
            ((row.group.is_some() && trust(row) == Trust::Default, is_late), index, is_silent)
        })
        .collect();
    order.sort_by_key(|entry| entry.0);
    let mut closers = Vec::new();
    for (_, row, is_silent) in order {
        if let Some(leftover) =
            system.solver.assert(row, &system.rows[row as usize].form).filter(|_| !is_silent)
        {
            let equation = evidence.equation(system.rows[row as usize].equation);
            let sides = (!leftover.form.is_zero())
                .then(|| [&equation.left, &equation.right].map(|side| system.resolve(side)));
            closers.push(Closer { row, leftover, sides });
        }
    }
    closers
}

/// An operation is checked if its operands have known types even without it: it lies on a cycle.
fn mark_checked(
    system: &mut System,
    evidence: &Evidence,
    on_cycle: &FxHashSet<SiteId>,
    checked: &mut FxHashSet<SiteId>,
) {
    for index in 0..system.rows.len() {
        let (equation, group) = (evidence.equation(system.rows[index].equation), system.rows[index].group);
        if matches!(evidence.sites[equation.site].kind, SiteKind::Operator(_))
            && group.is_some_and(|group| on_cycle.contains(&group))
            && !system.resolve(&equation.left).has_variables()
        {
            checked.insert(equation.site);
        }
    }
}
