//! Solves one view until every contradiction is at its culprit.
//!
//! A constraint that the others already determine closes a cycle, consistent or not. Once a culprit
//! is named it is solved last, so that it alone conflicts, with the types that the rest agree on.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::FileId;
use sctype_units::{Form, Residual, Solver};

use super::{
    Judge, Solution, Verdict, blame,
    cycle::Cycle,
    fault::Fault,
    system::{Row, System},
};
use crate::constraints::*;

/// Settling one conflict can uncover another.
const ROUNDS: usize = 4;

/// A constraint that bound nothing.
struct Closer {
    row: u32,
    residual: Residual,
    /// Its sides as they were solved then, unless it is plainly harmless.
    sides: Option<Box<[Form; 2]>>,
}

/// For each constraint, the site that answers for it. `require(a >= b)` and `a - b` are one claim.
pub fn groups(constraints: &Constraints) -> Vec<SiteId> {
    let entries = constraints.list.chunk_by(|a, b| a.entry == b.entry);
    let groups = entries.flat_map(|of_entry| {
        let mut first = FxHashMap::default();
        of_entry.iter().map(move |constraint| match constraints.sites[constraint.site].kind {
            SiteKind::Operator(_) if constraint.basis == Basis::Code => {
                *first.entry(constraint.ordered_sides()).or_insert(constraint.site)
            }
            _ => constraint.site,
        })
    });
    groups.collect()
}

/// For each constraint, a number that it shares with those of the same group and the same caller.
pub fn claims(constraints: &Constraints, groups: &[SiteId]) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    let keys = groups.iter().zip(&constraints.list).map(|(&group, constraint)| (group, constraint.caller));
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
            let cycle = Cycle::new(system, closer.row, &closer.residual);
            match judge.verdict(system, &closer.residual.form, &cycle) {
                Verdict::Fault => conflicts.push(Fault::new(system.view, cycle, closer.residual.form, sides)),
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
            let site = judge.constraints.get(system.rows[closer.row as usize].constraint).site;
            !judge.constraints.sites[site].kind.is_range()
        });
        let agreements = || agreements.iter().map(|closer| Cycle::new(system, closer.row, &closer.residual));
        let known = culprits.len();
        if !open.is_empty() && round < ROUNDS {
            culprits.extend(blame::accuse(judge, system, &open, agreements()));
        }
        if culprits.len() == known {
            if system.view.is_coarse() {
                let on_cycle = agreements().flat_map(|cycle| cycle.net_groups());
                let mut is_on_cycle = vec![false; judge.constraints.sites.count()];
                on_cycle
                    .chain(settled.iter().map(Fault::group))
                    .for_each(|site| is_on_cycle[site.0 as usize] = true);
                mark_checked(system, judge.constraints, &is_on_cycle, &mut solution.checked);
            }
            solution.assumptions.extend(assumptions);
            open.iter().for_each(|fault| solution.leave_unsettled(judge.constraints, fault));
            settled.sort_by_key(|fault| {
                (fault.group() != fault.constraint(judge.constraints).site, fault.cycle.steps().len())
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
        let Some(residual) = system.assert(row).filter(|_| !is_silent) else { continue };
        let claim = judge.claims[system.rows[row as usize].constraint as usize];
        if residual.form.is_zero() || judge.is_plainly_harmless(system.view, &residual.form) {
            let is_first = !std::mem::replace(&mut harmless[claim as usize], true);
            closers.extend(is_first.then_some(Closer { row, residual, sides: None }));
        } else if conflicting.insert((claim, residual.form.clone())) {
            closers.push(Closer::conflicting(system, judge.constraints, row, residual));
        }
    }
    closers
}

impl Closer {
    fn conflicting(system: &mut System, constraints: &Constraints, row: u32, residual: Residual) -> Self {
        let Constraint { left, right, .. } = constraints.get(system.rows[row as usize].constraint);
        Self { row, residual, sides: Some(Box::new([left, right].map(|side| system.resolve(side)))) }
    }
}

/// For each row, whether it comes from this file or from a pure helper that the file may call.
pub(super) fn rows_near(system: &System, judge: &Judge, file: FileId) -> Vec<bool> {
    let sites = system.rows.iter().map(|row| judge.constraints.get(row.constraint).site);
    sites.map(|site| judge.constraints.sites[site].file == file || judge.is_pure(site)).collect()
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
        if let Some(residual) = system.assert(row).filter(|residual| !is_silent && !residual.form.is_zero())
            && system.rows[row as usize].group == Some(fault.group())
        {
            closers.push(Closer::conflicting(system, judge.constraints, row, residual));
        }
    }
    let shorter = closers.into_iter().find_map(|Closer { row, residual, sides }| {
        let cycle = Cycle::new(system, row, &residual);
        let is_fault = !judge.is_plainly_harmless(system.view, &residual.form)
            && matches!(judge.verdict(system, &residual.form, &cycle), Verdict::Fault);
        Some(Fault::new(system.view, cycle, residual.form, *sides?))
            .filter(|fault| is_fault && !fault.is_far_fetched(judge.constraints))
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
        let stage = 2 * usize::from(row.basis == Basis::Default) + usize::from(is_late);
        stages[stage].push((index, matches!(row.basis, Basis::Default | Basis::Suggested)));
    }
    let [mut order, later @ ..] = stages;
    order.extend(later.into_iter().flatten());
    order
}

/// An operation is checked if its operands have known types even without it: it lies on a cycle.
fn mark_checked(
    system: &mut System,
    constraints: &Constraints,
    is_on_cycle: &[bool],
    checked: &mut FxHashSet<SiteId>,
) {
    let mut is_marked = vec![false; is_on_cycle.len()];
    for index in 0..system.rows.len() {
        let Row { constraint, group: Some(group), is_operator: true, .. } = system.rows[index] else {
            continue;
        };
        let Constraint { left, site, .. } = constraints.get(constraint);
        if is_on_cycle[group.0 as usize]
            && !is_marked[site.0 as usize]
            && system.resolve(left).symbols().all(|symbol| constraints.is_definite(symbol))
        {
            is_marked[site.0 as usize] = true;
            checked.insert(*site);
        }
    }
}
