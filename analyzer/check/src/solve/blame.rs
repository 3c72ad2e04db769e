//! Finds the odd one out: the site on most contradictory cycles and fewest consistent ones.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::ast::BinaryOp;

use super::{
    Judge,
    cycle::Cycle,
    fault::Fault,
    lineup::Lineup,
    system::{System, View},
};
use crate::{constraints::*, explain::excerpt};

/// What speaks for and against one site.
#[derive(Default)]
struct Record {
    /// The sites that conflict through it.
    against: FxHashSet<SiteId>,
    /// The consistent cycles through it, each known by one of its sites.
    support: FxHashSet<SiteId>,
    /// The calls that bring it into a conflict.
    callers: FxHashSet<SiteId>,
    /// Whether it is in a pure helper that also serves other calls.
    is_shared: bool,
    /// Whether it is in a helper that tests decimals, and so was written with them in mind.
    is_careful: bool,
    /// Whether it adds to a slot that a formula then scales or shifts by. The formula is the likelier slip.
    fills_slot: bool,
}

/// Names one culprit for each conflict that an earlier culprit does not explain.
pub(super) fn accuse(
    judge: &Judge,
    system: &System,
    conflicts: &[Fault],
    agreements: impl Iterator<Item = Cycle>,
) -> Vec<SiteId> {
    let records = records(judge, system, conflicts, agreements);
    let score = |site: SiteId| {
        let record = &records[&site];
        let is_named_alike = system.view == View::Token && names_shares_twice(judge, site);
        let excuses =
            [record.is_shared, record.fills_slot, is_named_alike].into_iter().filter(|&it| it).count()
                + 2 * usize::from(record.is_careful);
        // A comment that many places contradict says too much, however many others it suits.
        let is_too_narrow = record.against.len() >= 3
            && matches!(judge.constraints.sites[site].kind, SiteKind::Annotation { .. });
        let support = if is_too_narrow { record.support.len().min(1) } else { record.support.len() };
        record.against.len() as i64 - (support + excuses) as i64
    };
    let best = |fault: &Fault| Lineup::new(judge, system.view, &fault.cycle).pick(score)?.group;
    let mut accused: Vec<_> = conflicts.iter().filter_map(|fault| Some((best(fault)?, fault))).collect();
    accused.sort_by_key(|&(site, _)| std::cmp::Reverse(score(site)));
    let mut culprits = FxHashSet::default();
    for (site, fault) in accused {
        if !fault.cycle.groups().any(|group| culprits.contains(&group)) {
            culprits.insert(site);
        }
    }
    culprits.into_iter().collect()
}

/// Where a cycle is best shown, if nothing speaks for or against any site on it.
pub(super) fn likeliest_site(judge: &Judge, view: View, cycle: &Cycle) -> SiteId {
    let step = Lineup::new(judge, view, cycle).pick(|_| 0).unwrap_or(cycle.closer());
    judge.constraints.get(step.constraint).site
}

fn records(
    judge: &Judge,
    system: &System,
    conflicts: &[Fault],
    agreements: impl Iterator<Item = Cycle>,
) -> FxHashMap<SiteId, Record> {
    let constraints = &*judge.constraints;
    let mut records = FxHashMap::<SiteId, Record>::default();
    let sums = whole_sums(constraints, conflicts);
    let whole = |site: SiteId| sums.get(&site).copied().unwrap_or(site);
    for fault in conflicts {
        for (group, constraint) in fault.cycle.groups().zip(fault.cycle.stated(constraints)) {
            records.entry(whole(group)).or_default().against.insert(whole(fault.group()));
            let record = records.entry(group).or_default();
            record.fills_slot |= constraints.family(&constraint.left).is_some_and(|family| {
                constraints.sites[constraint.site].kind == SiteKind::Operator(BinaryOp::Add)
                    && fault.cycle.stated(constraints).any(|other| rescales_slot(constraints, other, family))
            });
            record.callers.extend(constraint.caller);
            let mut nearest = constraints.guards.tests(constraint.guard).take(2);
            record.is_careful |= constraint.caller.is_some()
                && nearest.any(|test| test.is_branch && constraints.digit_tests.contains(&test.condition));
        }
    }
    for (part, sum) in sums.iter().filter(|(part, sum)| part != sum) {
        records.entry(*part).or_default().against = records[sum].against.clone();
    }
    for sites in agreements.map(|cycle| cycle.net_groups()) {
        for site in &sites {
            records.entry(*site).and_modify(|record| record.support.extend(sites.last()));
        }
    }
    for row in &system.rows {
        if let Some(record) = row.group.and_then(|group| records.get_mut(&group)) {
            let constraint = constraints.get(row.constraint);
            record.is_shared |= judge.is_pure(constraint.site)
                && constraint.caller.is_some_and(|caller| !record.callers.contains(&caller));
        }
    }
    records
}

/// For each operator on a conflict, the outermost one around it. `a - b + c` is one claim, so what
/// speaks against one of its operators speaks against all, and only once.
fn whole_sums(constraints: &Constraints, conflicts: &[Fault]) -> FxHashMap<SiteId, SiteId> {
    let is_sum = |site: &SiteId| {
        matches!(constraints.sites[*site].kind, SiteKind::Operator(BinaryOp::Add | BinaryOp::Sub))
    };
    let mut sums: Vec<_> = conflicts.iter().flat_map(|fault| fault.cycle.groups()).filter(is_sum).collect();
    sums.sort_by_key(|&id| {
        let site = &constraints.sites[id];
        (site.file, site.span.start, std::cmp::Reverse(site.span.end), id)
    });
    let mut wholes = FxHashMap::default();
    let mut outer = sums.first().copied();
    for id in sums {
        let site = &constraints.sites[id];
        let is_inside = |outer: &SiteId| {
            let outer = &constraints.sites[*outer];
            outer.file == site.file && outer.operands[0].is_some_and(|left| site.span.end <= left.end)
        };
        wholes.insert(id, *outer.insert(outer.filter(is_inside).unwrap_or(id)));
    }
    wholes
}

/// Whether the code of a constraint shifts by a slot, or multiplies it by constants alone.
fn rescales_slot(constraints: &Constraints, constraint: &Constraint, family: FamilyId) -> bool {
    let variables = constraint.right.rename(|symbol| symbol.is_variable().then_some(symbol));
    constraints.family(&variables) == Some(family)
        && match constraints.sites[constraint.site].kind {
            SiteKind::ShiftCount => true,
            SiteKind::Definition(_) => !constraint.right.coefficient(Symbols::TEN).is_zero(),
            _ => false,
        }
}

fn names_shares_twice(judge: &Judge, site: SiteId) -> bool {
    let site = &judge.constraints.sites[site];
    let text = &judge.program.sources.file(site.file).text;
    site.operands
        .iter()
        .all(|span| span.is_some_and(|span| excerpt(text, span).to_lowercase().contains("share")))
}
