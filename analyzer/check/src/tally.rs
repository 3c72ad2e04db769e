//! Adds up what the parts of a project gave, into one outcome.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_declare::{DeclarationId, Declarations};
use sctype_findings::{Coverage, Effect, Finding, Label, Outcome, Place, Status};
use sctype_ir::Program;
use sctype_syntax::{
    FileId, Role,
    ast::{ContractKind, Span},
};

/// What one part gave, in any order and in any file.
#[derive(Default)]
pub struct Tally {
    /// Of two at one place, the first is kept.
    pub findings: Vec<Finding>,
    pub assumptions: Vec<Label>,
    pub skipped: Vec<Label>,
    /// Each with whether it was checked.
    pub operations: Vec<((FileId, Span), bool)>,
    pub statuses: Vec<(DeclarationId, Status)>,
    /// The operations that each declaration took part in.
    pub checks: FxHashSet<(DeclarationId, FileId, Span)>,
}

pub fn outcome(
    program: &Program,
    declarations: &Declarations,
    tallies: impl IntoIterator<Item = Tally>,
) -> Outcome {
    let Tally { mut findings, mut assumptions, mut skipped, operations, statuses, checks } =
        tallies.into_iter().reduce(Tally::and).unwrap_or_default();
    let is_reported = |file: FileId| matches!(program.sources.file(file).role, Role::Target | Role::Imported);
    let is_shown = |place: &Place| !matches!(place, Place::Source(file, _) if !is_reported(*file));

    let mut places = FxHashSet::default();
    findings.retain(|finding| is_shown(&finding.place) && places.insert(finding.place.clone()));
    let problems = declarations.problems.iter();
    findings.extend(problems.filter(|it| is_shown(&it.place) && !places.contains(&it.place)).cloned());
    findings.sort_by(|a, b| a.place.cmp(&b.place));

    assumptions.retain(|label| is_shown(&label.place));
    assumptions.sort();
    let mut stated = FxHashSet::default();
    assumptions.retain(
        |label| matches!(label.place, Place::Source(file, _) if stated.insert((file, label.message.clone()))),
    );

    let mut effects =
        effects(declarations, statuses, checks.iter().filter(|it| is_reported(it.1)).map(|it| it.0));
    effects.retain(|effect| is_shown(&effect.place));

    skipped.sort();
    skipped.dedup();
    let files = (0..program.sources.files.len() as u32).map(FileId).filter(|&file| is_reported(file));
    Outcome {
        findings,
        assumptions,
        skipped,
        coverage: coverage(operations, files),
        contracts: (program.contracts.iter())
            .filter(|c| is_reported(c.file) && c.ast.kind != ContractKind::Interface)
            .count(),
        functions: program.functions.iter().filter(|f| is_reported(f.home.file) && f.body.is_some()).count(),
        annotations: declarations.count,
        declarations: effects,
        ..Outcome::default()
    }
}

impl Tally {
    fn and(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.assumptions.extend(other.assumptions);
        self.skipped.extend(other.skipped);
        self.operations.extend(other.operations);
        self.statuses.extend(other.statuses);
        self.checks.extend(other.checks);
        self
    }
}

/// An operation that several parts share is checked if it is in any of them.
fn coverage(
    mut operations: Vec<((FileId, Span), bool)>,
    files: impl Iterator<Item = FileId>,
) -> Vec<Coverage> {
    operations.sort_unstable_by_key(|&(place, is_checked)| (place, !is_checked));
    operations.dedup_by_key(|operation| operation.0);
    let mut counts = FxHashMap::<FileId, (usize, usize)>::default();
    for ((file, _), is_checked) in operations {
        let (all, checked) = counts.entry(file).or_default();
        *all += 1;
        *checked += usize::from(is_checked);
    }
    let of_file = |file| {
        let (operations, checked) = counts.get(&file).copied().unwrap_or_default();
        Coverage { file, operations, checked }
    };
    files.map(of_file).collect()
}

fn effects(
    declarations: &Declarations,
    statuses: Vec<(DeclarationId, Status)>,
    checks: impl Iterator<Item = DeclarationId>,
) -> Vec<Effect> {
    let mut known = FxHashMap::<_, (Status, usize)>::default();
    for (declaration, status) in statuses {
        let own = &mut known.entry(declaration).or_default().0;
        *own = status.max(*own);
    }
    checks.for_each(|declaration| known.entry(declaration).or_default().1 += 1);
    let effects = declarations.register.iter().map(|(declaration, place, key)| {
        let (status, checks) = known.get(&declaration).copied().unwrap_or_default();
        Effect { place: place.clone(), key: key.to_owned(), status, checks }
    });
    Effect::merged(effects.collect())
}
