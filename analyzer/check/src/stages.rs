//! Runs the stages on one part of a project.

use rustc_hash::FxHashSet;
use sctype_findings::{Evidence, Level, Reasoning, Typing};

use crate::{
    Detail,
    collect::{Part, Project},
    explain::{self, Explainer, Scenes},
    failure,
    recheck::{Proposal, Reach},
    tally::Tally,
    triage::{self, Costs},
    types,
};

/// How far below the margin of an error a warning still gets a repair.
const REPAIR_REACH: f64 = 1.0;

/// How much to say of each finding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wording {
    /// The same findings, in poorer words.
    Brief,
    Examples,
    Repairs,
}

#[derive(Default)]
pub struct Checked {
    pub tally: Tally,
    pub proposals: Vec<Proposal>,
    pub reach: Reach,
    pub typing: Typing,
    pub reasoning: Reasoning,
}

/// The constraints are dropped here, and only the results are kept.
pub fn check(project: &Project, part: &Part, wording: Wording, detail: &Detail) -> Checked {
    failure::attempt(|| run(project, part, wording, detail)).unwrap_or_else(|| {
        let loss = "the part of the project that starts here was not checked";
        let skipped = vec![failure::skipped(part.place(project.program), loss)];
        Checked { tally: Tally { skipped, ..Tally::default() }, ..Checked::default() }
    })
}

fn run(project: &Project, part: &Part, wording: Wording, detail: &Detail) -> Checked {
    let Project { program, lexicon, .. } = *project;
    let (mut constraints, visited) = project.collect(part, detail.has_types());
    let wants = triage::Wants { types: detail.has_types(), dismissed: matches!(detail, Detail::Why(_)) };
    let (mut triaged, mut solution) = triage::triage(program, lexicon, &mut constraints, wants);
    constraints.tokens.spellings = explain::spellings(&mut constraints, &mut solution.identity);
    let scenes = match wording {
        Wording::Brief => Scenes::default(),
        _ => Scenes::new(program, &triaged.verdicts, &mut constraints, &mut solution),
    };

    let explainer = Explainer { program, lexicon, constraints: &constraints };
    let mut checked = Checked::default();
    let Checked { tally, proposals, reasoning, .. } = &mut checked;
    tally.skipped.clone_from(&constraints.skipped);
    for verdict in &triaged.verdicts {
        let site = &constraints.sites[verdict.site];
        // A repair is worth a further check only where a slip is likely.
        let wants_repair = wording == Wording::Repairs
            && (verdict.margin >= Costs::measured().error - REPAIR_REACH
                || verdict.level == Some(Level::Error));
        let repairs = || if wants_repair { explainer.proposals(verdict, &scenes) } else { Vec::new() };
        let Some((finding, repairs)) = failure::attempt(|| (explainer.verdict(verdict, &scenes), repairs()))
        else {
            tally.skipped.push(failure::skipped(site.place(), "a finding here could not be worded"));
            continue;
        };
        // A warning that rests on a word or a convention casts no doubt on a declaration.
        if verdict.level.is_some_and(|level| level == Level::Error || verdict.evidence <= Evidence::Code) {
            triaged.effects.contradict(verdict, &constraints, project.declarations);
        }
        let function = site.function.filter(|_| !repairs.is_empty());
        proposals.extend(function.map(|function| Proposal { place: site.place(), function, repairs }));
        if verdict.level.is_some() { &mut tally.findings } else { &mut reasoning.dismissed }.push(finding);
    }
    let assumptions = triaged.assumptions.iter();
    tally.assumptions.extend(
        assumptions.filter_map(|(site, it)| Some(constraints.sites[*site].label(explainer.assumption(it)?))),
    );
    let unchecked: FxHashSet<_> = triaged.unchecked(&constraints).collect();
    tally.operations.extend(constraints.operations.iter().map(|place| (*place, !unchecked.contains(place))));
    tally.statuses.extend(triaged.effects.statuses);
    tally.checks.extend(triaged.effects.checks);
    if wants.dismissed {
        reasoning.habits.extend(triaged.habits.iter().map(|it| (it.key.clone(), [it.held, it.broken])));
        reasoning.thresholds = [Costs::measured().warning, Costs::measured().error];
    }
    if wording == Wording::Repairs {
        checked.reach = match checked.proposals.is_empty() {
            true => Reach::undivided(&constraints, &visited),
            false => Reach::new(&constraints),
        };
    }
    if detail.has_types() {
        let mut typer = types::Typer::new(program, lexicon, &mut constraints, &mut solution);
        checked.typing = typer.typing(unchecked, detail);
        checked.reasoning.constraints = typer.constraints_at(detail);
    }
    checked
}
