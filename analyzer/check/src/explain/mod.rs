//! Puts the solution into words, in the names of the source.

mod case;
mod conflict;
mod example;
mod formula;
mod names;
mod phrase;
mod proposal;
mod scale;
mod scene;
mod statement;
mod witness;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_declare::Declarations;
use sctype_findings::{Coverage, Finding, Label, Outcome, Place, Rule};
use sctype_ir::Program;
use sctype_syntax::{
    FileId, Role,
    ast::{ContractKind, Span},
};

use self::case::Case;
pub use self::scene::Scenes;
use crate::{evidence::*, recheck::Proposal, solve::Solution};

pub struct Explainer<'a, 's> {
    pub program: &'a Program<'s>,
    pub evidence: &'a Evidence,
}

pub fn outcome(
    program: &Program,
    declarations: &Declarations,
    evidence: &Evidence,
    solution: &Solution,
    scenes: &Scenes,
) -> Outcome {
    let explainer = Explainer { program, evidence };
    let is_reported = |file: FileId| matches!(program.sources.file(file).role, Role::Target | Role::Imported);
    let is_shown = |place: &Place| !matches!(place, Place::Source(file, _) if !is_reported(*file));

    let direct = evidence.faults.iter().map(|fault| explainer.fault(fault));
    let mut findings: Vec<_> = direct
        .chain(solution.conflicts.iter().map(|conflict| Case::new(&explainer, scenes, conflict).finding()))
        .collect();
    let mut places = FxHashSet::default();
    findings.retain(|finding| is_shown(&finding.place) && places.insert(finding.place.clone()));
    findings.extend(
        declarations
            .problems
            .iter()
            .filter(|problem| is_shown(&problem.place) && !places.contains(&problem.place))
            .cloned(),
    );
    findings.sort_by(|a, b| a.place.cmp(&b.place));

    let assumed = solution
        .assumptions
        .iter()
        .map(|(site, assumption)| explainer.label(*site, explainer.assumption(assumption)));
    let mut assumptions: Vec<_> = assumed.filter(|label| is_shown(&label.place)).collect();
    assumptions.sort();
    let mut stated = FxHashSet::default();
    assumptions.retain(
        |label| matches!(label.place, Place::Source(file, _) if stated.insert((file, label.message.clone()))),
    );

    let mut skipped = evidence.skipped.clone();
    skipped.sort();
    skipped.dedup();
    Outcome {
        findings,
        assumptions,
        skipped,
        coverage: coverage(program, evidence, solution, is_reported),
        contracts: program
            .contracts
            .iter()
            .filter(|c| is_reported(c.file) && c.ast.kind != ContractKind::Interface)
            .count(),
        functions: program.functions.iter().filter(|f| is_reported(f.home.file) && f.body.is_some()).count(),
        annotations: declarations.count,
        typing: Default::default(),
    }
}

/// The edits that may repair each finding.
pub fn proposals(
    program: &Program,
    evidence: &Evidence,
    solution: &Solution,
    scenes: &Scenes,
) -> Vec<Proposal> {
    let explainer = Explainer { program, evidence };
    let direct =
        evidence.faults.iter().map(|fault| (fault.site, Vec::from_iter(explainer.power_for_digits(fault))));
    let solved = solution
        .conflicts
        .iter()
        .map(|conflict| (conflict.site, Case::new(&explainer, scenes, conflict).proposals()));
    let proposals =
        direct.chain(solved).filter(|proposal| !proposal.1.is_empty()).filter_map(|(site, repairs)| {
            let site = &evidence.sites[site];
            Some(Proposal { place: Place::Source(site.file, site.span), function: site.function?, repairs })
        });
    let mut places = FxHashSet::default();
    proposals.filter(|proposal| places.insert(proposal.place.clone())).collect()
}

fn coverage(
    program: &Program,
    evidence: &Evidence,
    solution: &Solution,
    is_reported: impl Fn(FileId) -> bool,
) -> Vec<Coverage> {
    let mut counts = FxHashMap::<FileId, (usize, usize)>::default();
    evidence.operations.iter().for_each(|operation| counts.entry(operation.0).or_default().0 += 1);
    solution.unchecked(evidence).for_each(|operation| counts.entry(operation.0).or_default().1 += 1);
    let files = (0..program.sources.files.len() as u32).map(FileId).filter(|&file| is_reported(file));
    files
        .map(|file| {
            let (operations, unchecked) = counts.get(&file).copied().unwrap_or_default();
            Coverage { file, operations, checked: operations - unchecked }
        })
        .collect()
}

impl Explainer<'_, '_> {
    fn fault(&self, fault: &Fault) -> Finding {
        Finding {
            operands: self.operands(fault.site, fault.labels.clone()),
            related: fault.related.iter().map(|(site, message)| self.label(*site, message.clone())).collect(),
            notes: Vec::from_iter(fault.note.clone()),
            ..self.finding(fault.rule, fault.site, fault.message.clone())
        }
    }

    fn finding(&self, rule: Rule, site: SiteId, message: String) -> Finding {
        let site = &self.evidence.sites[site];
        let function = site.function.map(|id| &self.program[id]);
        let source = self.program.sources.file(site.file);
        let contains = |span: Span| span.start <= site.span.start && site.span.end <= span.end;
        let contract = source.ast.contracts.iter().find(|contract| contains(contract.span));
        let (variable, statement) =
            statement::head(&source.text, function.map(|function| function.ast), site.span);
        Finding {
            contract: contract.map(|contract| contract.name.to_string()).unwrap_or_default(),
            function: function.map(|function| function.ast.name.to_string()).unwrap_or_default(),
            variable,
            statement,
            ..Finding::without_statement(rule, Place::Source(site.file, site.span), message)
        }
    }

    fn operands(&self, site: SiteId, messages: [String; 2]) -> Vec<Label> {
        let site = &self.evidence.sites[site];
        let labelled = site.operands.into_iter().zip(messages).filter(|operand| !operand.1.is_empty());
        labelled
            .filter_map(|(span, message)| Some(Label { place: Place::Source(site.file, span?), message }))
            .collect()
    }

    fn label(&self, site: SiteId, message: String) -> Label {
        let site = &self.evidence.sites[site];
        Label { place: Place::Source(site.file, site.span), message }
    }

    pub fn text(&self, file: FileId, span: Span) -> String {
        excerpt(&self.program.sources.file(file).text, span)
    }
}

/// Source text on one line, shortened to fit in a sentence.
pub fn excerpt(text: &str, span: Span) -> String {
    statement::shortened(&statement::one_line(text, span))
}
