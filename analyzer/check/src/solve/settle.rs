//! Solves one view until every contradiction is at its culprit.
//!
//! An equation that the others already determine closes a cycle, consistent or not. Once a culprit
//! is named it is solved last, so that it alone conflicts, with the types that the rest agree on.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::FileId;
use sctype_units::{Form, Leftover, Solver};

use super::{
    Judge, Solution, Verdict, blame,
    cycle::Cycle,
    fault::Fault,
    system::{Row, System},
};
use crate::evidence::*;

/// Settling one conflict can uncover another.
const ROUNDS: usize = 4;

/// An equation that bound nothing.
struct Closer {
    row: u32,
    leftover: Leftover,
    /// Its sides as they were solved then, unless it is plainly harmless.
    sides: Option<Box<[Form; 2]>>,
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

/// For each equation, a number that it shares with those of the same group and the same caller.
pub fn claims(evidence: &Evidence, groups: &[SiteId]) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    let keys = groups.iter().zip(&evidence.equations).map(|(&group, equation)| (group, equation.caller));
    keys.zip(0..).map(|(key, index)| *firsts.entry(key).or_insert(index)).collect()
}

pub(super) fn settle(system: &mut System, judge: &mut Judge, solution: &mut Solution) -> Vec<Fault> {
    let mut culprits = FxHashSet::default();
    for round in 1.. {
        judge.assumed_decimals.clear();
        let (mut conflicts, mut assumptions, mut agreements) = (Vec::new(), Vec::new(), Vec::new());
        for closer in distinct_closers(system, judge, &culprits) {
            let Some(sides) = closer.sides.as_deref().cloned() else {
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
        // Nearly any scale lies within a range, so that speaks for no site and checks no operation.
        agreements.retain(|closer| {
            let site = judge.evidence.equation(system.rows[closer.row as usize].equation).site;
            !judge.evidence.sites[site].kind.is_range()
        });
        let agreements = || agreements.iter().map(|closer| Cycle::new(system, closer.row, &closer.leftover));
        let known = culprits.len();
        if !open.is_empty() && round < ROUNDS {
            culprits.extend(blame::accuse(judge, system, &open, agreements()));
        }
        if culprits.len() == known {
            if system.view.is_coarse() {
                let on_cycle = agreements().flat_map(|cycle| cycle.net_groups());
                let mut is_on_cycle = vec![false; judge.evidence.sites.count()];
                on_cycle
                    .chain(settled.iter().map(Fault::group))
                    .for_each(|site| is_on_cycle[site.0 as usize] = true);
                mark_checked(system, judge.evidence, &is_on_cycle, &mut solution.checked);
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

/// A site that closes the same way for many callers is judged for the first.
fn distinct_closers(system: &mut System, judge: &mut Judge, culprits: &FxHashSet<SiteId>) -> Vec<Closer> {
    let (mut harmless, mut conflicting) = (vec![false; judge.claims.len()], FxHashSet::default());
    let mut closers = Vec::new();
    system.solver.clear();
    for (row, is_silent) in order(system, culprits, |_| true) {
        let Some(leftover) = system.assert(row).filter(|_| !is_silent) else { continue };
        let claim = judge.claims[system.rows[row as usize].equation as usize];
        if leftover.form.is_zero() || judge.is_plainly_harmless(system.view, &leftover.form) {
            let is_first = !std::mem::replace(&mut harmless[claim as usize], true);
            closers.extend(is_first.then_some(Closer { row, leftover, sides: None }));
        } else if conflicting.insert((claim, leftover.form.clone())) {
            closers.push(Closer::conflicting(system, judge.evidence, row, leftover));
        }
    }
    closers
}

impl Closer {
    fn conflicting(system: &mut System, evidence: &Evidence, row: u32, leftover: Leftover) -> Self {
        let Equation { left, right, .. } = evidence.equation(system.rows[row as usize].equation);
        Self { row, leftover, sides: Some(Box::new([left, right].map(|side| system.resolve(side)))) }
    }
}

/// For each row, whether it comes from this file or from a pure helper that the file may call.
pub(super) fn rows_near(system: &System, judge: &Judge, file: FileId) -> Vec<bool> {
    let sites = system.rows.iter().map(|row| judge.evidence.equation(row.equation).site);
    sites.map(|site| judge.evidence.sites[site].file == file || judge.is_pure(site)).collect()
}

/// The solver finds some cycle, not the shortest. This looks for the same fault using only the rows
/// that are near the culprit.
pub(super) fn shorten(
    system: &mut System,
    judge: &mut Judge,
    fault: &Fault,
    is_near: &[bool],
) -> Option<Fault> {
    let settled = std::mem::replace(&mut system.solver, Solver::with_capacity(system.rows.len()));
    let mut closers = Vec::new();
    for (row, is_silent) in order(system, &FxHashSet::from_iter([fault.group()]), |row| is_near[row as usize])
    {
        if let Some(leftover) = system.assert(row).filter(|leftover| !is_silent && !leftover.form.is_zero())
            && system.rows[row as usize].group == Some(fault.group())
        {
            closers.push(Closer::conflicting(system, judge.evidence, row, leftover));
        }
    }
    let shorter = closers.into_iter().find_map(|Closer { row, leftover, sides }| {
        let cycle = Cycle::new(system, row, &leftover);
        let is_fault = !judge.is_plainly_harmless(system.view, &leftover.form)
            && matches!(judge.verdict(system, &leftover.form, &cycle), Verdict::Fault);
        Some(Fault::new(system.view, cycle, leftover.form, *sides?))
            .filter(|fault| is_fault && !fault.is_far_fetched(judge.evidence))
    });
    system.solver = settled;
    shorter
}

/// The rows in order, but for culprits, which come late, and defaults, which come last. Each is paired
/// with whether it may conflict in silence.
fn order(system: &System, culprits: &FxHashSet<SiteId>, admits: impl Fn(u32) -> bool) -> Vec<(u32, bool)> {
    let mut stages = [Vec::with_capacity(system.rows.len()), Vec::new(), Vec::new(), Vec::new()];
    for (row, index) in
        system.rows.iter().zip(0..).filter(|&(row, index)| row.group.is_none() || admits(index))
    {
        let is_late = row.group.is_some_and(|group| culprits.contains(&group));
        let stage = 2 * usize::from(row.trust == Trust::Default) + usize::from(is_late);
        stages[stage].push((index, matches!(row.trust, Trust::Default | Trust::Suggested)));
    }
    let [mut order, later @ ..] = stages;
    order.extend(later.into_iter().flatten());
    order
}

/// An operation is checked if its operands have known types even without it: it lies on a cycle.
fn mark_checked(
    system: &mut System,
    evidence: &Evidence,
    is_on_cycle: &[bool],
    checked: &mut FxHashSet<SiteId>,
) {
    let mut is_marked = vec![false; is_on_cycle.len()];
    for index in 0..system.rows.len() {
        let Row { equation, group: Some(group), is_operator: true, .. } = system.rows[index] else {
            continue;
        };
        let Equation { left, site, .. } = evidence.equation(equation);
        if is_on_cycle[group.0 as usize]
            && !is_marked[site.0 as usize]
            && system.resolve(left).symbols().all(|symbol| evidence.is_definite(symbol))
        {
            is_marked[site.0 as usize] = true;
            checked.insert(*site);
        }
    }
}
