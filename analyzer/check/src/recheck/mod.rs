//! Tries proposed repairs on a copy of the sources, and keeps those that work.
//!
//! Each round checks the affected parts once, with one edit in each group of code that shares no types
//! with the others. The number of rounds is bounded, so the cost does not grow with the findings.

mod groups;

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::{Outcome, Place, Repair};
use sctype_ir::{FunctionId, Program};
use sctype_syntax::{FileId, Sources, ast::Span};

use self::groups::Groups;
pub use self::groups::Reach;
use crate::{collect::Part, failure};

/// All rounds together solve about this many constraints, but there is always one.
const EQUATIONS: usize = 20_000;
const MAX_ROUNDS: usize = 8;

pub struct Proposal {
    /// That of the finding.
    pub place: Place,
    pub function: FunctionId,
    /// The likeliest first.
    pub repairs: Vec<Repair>,
}

/// A finding or an assumption, known by its line, which edits do not move.
type Remark = (Option<(FileId, u32)>, &'static str);

/// `check` checks some parts of the edited sources, or gives nothing if it cannot.
pub fn attach_repairs(
    program: &Program,
    parts: &[(&Part, &[Proposal], &Reach)],
    outcome: &mut Outcome,
    check: impl Fn(&Sources, &[&Part]) -> Option<Outcome>,
) {
    let Some(first) = parts.iter().find_map(|part| part.1.first()) else { return };
    if failure::attempt(|| try_repairs(program, parts, outcome, check)).is_none() {
        outcome.skipped.push(failure::skipped(first.place.clone(), "repairs were not tried"));
    }
}

fn try_repairs(
    program: &Program,
    parts: &[(&Part, &[Proposal], &Reach)],
    outcome: &mut Outcome,
    check: impl Fn(&Sources, &[&Part]) -> Option<Outcome>,
) {
    let sources = program.sources;
    let mut positions: FxHashMap<_, _> =
        outcome.findings.iter().map(|finding| finding.place.clone()).zip(0..).collect();
    let proposals: Vec<_> = (parts.iter().flat_map(|part| part.1))
        .filter_map(|proposal| Some((positions.remove(&proposal.place)?, proposal)))
        .collect();
    if proposals.is_empty() {
        return;
    }
    let edited: FxHashSet<_> = proposals.iter().map(|proposal| proposal.1.function).collect();
    let (affected, reaches): (Vec<_>, Vec<_>) = (parts.iter())
        .filter(|(_, proposals, reach)| !proposals.is_empty() || reach.runs_any(&edited))
        .map(|&(part, _, reach)| (part, reach))
        .unzip();
    let constraints: usize = reaches.iter().map(|reach| reach.constraints).sum();
    let groups = Groups::new(reaches.into_iter(), &edited);
    let mut queues = queues(&proposals, &groups, sources);
    let starts: BTreeMap<_, _> = (program.function_ids())
        .map(|id| {
            (
                (
                    program[id].home.file,
                    sources.file(program[id].home.file).position(program[id].ast.span.start).0,
                ),
                id,
            )
        })
        .collect();
    let before = remarks(sources, outcome);
    for _ in 0..(EQUATIONS / constraints.max(1)).clamp(1, MAX_ROUNDS) {
        let round: Vec<_> = (queues.iter_mut())
            .filter_map(|(&group, queue)| {
                let mut pending = std::iter::from_fn(|| queue.pop_front());
                Some((group, pending.find(|&(finding, _)| outcome.findings[finding].repair.is_none())?))
            })
            .collect();
        if round.is_empty() {
            return;
        }
        let edited = sources.edited(round.iter().flat_map(|(_, (_, repair))| &repair.edits));
        let Some(after) = check(&edited, &affected).map(|outcome| remarks(&edited, &outcome)) else { return };
        // Something new spoils the repairs that may have caused it, or all if it is near none of them.
        let mut spoiled = FxHashSet::default();
        let tried: FxHashSet<_> = round.iter().map(|trial| trial.0).collect();
        for ((line, _), _) in after.iter().filter(|(remark, count)| before.get(remark) < Some(count)) {
            let function = line.and_then(|line| starts.range((line.0, 0)..=line).next_back());
            let mut near = function.map(|function| groups.of(*function.1)).unwrap_or_default();
            near.retain(|group| tried.contains(group));
            if near.is_empty() {
                spoiled.clone_from(&tried);
                break;
            }
            spoiled.extend(near);
        }
        for (group, (finding, repair)) in round {
            let finding = &mut outcome.findings[finding];
            let remark = (line(sources, &finding.place), finding.rule.name());
            if !spoiled.contains(&group) && after.get(&remark) < before.get(&remark) {
                finding.repair = Some(repair.clone());
            }
        }
    }
}

/// For each group, its findings' repairs in the order to try them: every first choice, then the rest.
fn queues<'p>(
    proposals: &[(usize, &'p Proposal)],
    groups: &Groups,
    sources: &Sources,
) -> BTreeMap<usize, VecDeque<(usize, &'p Repair)>> {
    let keeps_lines = |(file, span, text): &(FileId, Span, String)| {
        let old = &sources.file(*file).text[span.start as usize..span.end as usize];
        old.matches('\n').count() == text.matches('\n').count()
    };
    let mut trials: Vec<_> = (proposals.iter())
        .flat_map(|&(finding, proposal)| {
            let repairs = proposal.repairs.iter().filter(|repair| repair.edits.iter().all(keeps_lines));
            repairs.enumerate().map(move |(rank, repair)| ((rank, finding), proposal.function, repair))
        })
        .collect();
    trials.sort_by_key(|trial| trial.0);
    let mut queues = BTreeMap::<_, VecDeque<_>>::new();
    for ((_, finding), function, repair) in trials {
        queues.entry(groups.of(function)[0]).or_default().push_back((finding, repair));
    }
    queues
}

/// An edit that turns a finding into an assumption, or into code that is skipped, repairs nothing.
fn remarks(sources: &Sources, outcome: &Outcome) -> FxHashMap<Remark, usize> {
    let findings =
        outcome.findings.iter().map(|finding| (line(sources, &finding.place), finding.rule.name()));
    let others = outcome
        .assumptions
        .iter()
        .chain(&outcome.skipped)
        .map(|label| (line(sources, &label.place), "doubt"));
    let unread = sources.problems.iter().map(|_| (None, "syntax"));
    let mut counts = FxHashMap::default();
    for remark in findings.chain(others).chain(unread) {
        *counts.entry(remark).or_default() += 1;
    }
    counts
}

fn line(sources: &Sources, place: &Place) -> Option<(FileId, u32)> {
    match *place {
        Place::Source(file, span) => Some((file, sources.file(file).position(span.start).0)),
        Place::Line { .. } => None,
    }
}
