//! Puts the solution into words, in the names of the source.

mod case;
mod conflict;
mod effect;
mod example;
mod formula;
mod hints;
pub mod meaning;
mod names;
mod origin;
mod phrase;
mod proposal;
mod scale;
mod scene;
mod statement;
mod testimony;
mod witness;

use rustc_hash::FxHashSet;
use sctype_findings::{Finding, Label, Place, Repair, Rule};
use sctype_ir::Program;
use sctype_syntax::{FileId, ast::Span};

use self::case::Case;
pub use self::{formula::is_arithmetic, scene::Scenes};
use crate::{constraints::*, failure, recheck::Proposal, solve::Solution, tally::Tally};

const UNWORDED: &str = "a finding here could not be worded";
const NO_EXAMPLE: &str = "the finding here has no example";

pub struct Explainer<'a, 's> {
    pub program: &'a Program<'s>,
    pub constraints: &'a Constraints,
}

pub fn tally(program: &Program, constraints: &Constraints, solution: &Solution, scenes: &Scenes) -> Tally {
    let explainer = Explainer { program, constraints };
    let mut skipped = [&constraints.skipped[..], &scenes.skipped].concat();
    let mut findings: Vec<_> = (constraints.faults.iter())
        .filter_map(|fault| explainer.attempt(fault.site, UNWORDED, &mut skipped, || explainer.fault(fault)))
        .collect();
    for conflict in &solution.conflicts {
        let finding = |scenes| Case::new(&explainer, scenes, conflict).finding();
        let (plain, function) = (Scenes::default(), constraints.sites[conflict.site].function);
        let in_full = failure::attempt(|| {
            failure::on_request(program, function, "sctype_fails_to_explain");
            finding(scenes)
        });
        findings.extend(in_full.or_else(|| {
            let finding = explainer.attempt(conflict.site, UNWORDED, &mut skipped, || finding(&plain))?;
            skipped.push(failure::skipped(finding.place.clone(), NO_EXAMPLE));
            Some(finding)
        }));
    }
    let assumptions = solution.assumptions.iter().filter_map(|(site, assumption)| {
        let label = || explainer.label(*site, explainer.assumption(assumption));
        explainer.attempt(*site, "an assumption here could not be worded", &mut skipped, label)
    });
    let assumptions = assumptions.collect();
    let unchecked: FxHashSet<_> = solution.unchecked(constraints).collect();
    let operations =
        constraints.operations.iter().map(|place| (*place, !unchecked.contains(place))).collect();
    Tally { findings, assumptions, skipped, operations }
}

/// The edits that may repair each finding.
pub fn proposals(
    program: &Program,
    constraints: &Constraints,
    solution: &Solution,
    scenes: &Scenes,
    skipped: &mut Vec<Label>,
) -> Vec<Proposal> {
    let explainer = Explainer { program, constraints };
    let mut proposals = Vec::new();
    let mut propose = |site: SiteId, repairs: &dyn Fn() -> Vec<Repair>| {
        let repairs = explainer.attempt(site, "no repair was sought", skipped, repairs).unwrap_or_default();
        let site = &constraints.sites[site];
        let function = site.function.filter(|_| !repairs.is_empty());
        proposals.extend(function.map(|function| Proposal { place: site.place(), function, repairs }));
    };
    for fault in &constraints.faults {
        propose(fault.site, &|| Vec::from_iter(explainer.power_for_digits(fault)));
    }
    for conflict in &solution.conflicts {
        propose(conflict.site, &|| Case::new(&explainer, scenes, conflict).proposals());
    }
    proposals
}

impl Explainer<'_, '_> {
    fn attempt<T>(
        &self,
        site: SiteId,
        loss: &str,
        skipped: &mut Vec<Label>,
        work: impl FnOnce() -> T,
    ) -> Option<T> {
        let result = failure::attempt(work);
        skipped
            .extend(result.is_none().then(|| failure::skipped(self.constraints.sites[site].place(), loss)));
        result
    }

    fn fault(&self, fault: &Fault) -> Finding {
        let site = &self.constraints.sites[fault.site];
        Finding {
            operands: self.operands(site, fault.labels.clone()),
            related: fault.related.clone(),
            notes: Vec::from_iter(fault.note.clone()),
            ..self.finding(fault.rule, site, fault.message.clone())
        }
    }

    fn finding(&self, rule: Rule, site: &Site, message: String) -> Finding {
        let function = site.function.map(|id| &self.program[id]);
        let source = self.program.sources.file(site.file);
        let contract = source.ast.contracts.iter().find(|contract| contract.span.contains(site.span));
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

    fn operands(&self, site: &Site, messages: [String; 2]) -> Vec<Label> {
        let labelled = site.operands.into_iter().zip(messages).filter(|operand| !operand.1.is_empty());
        labelled
            .filter_map(|(span, message)| Some(Label { place: Place::Source(site.file, span?), message }))
            .collect()
    }

    fn label(&self, site: SiteId, message: String) -> Label {
        self.constraints.sites[site].label(message)
    }

    pub fn text(&self, file: FileId, span: Span) -> String {
        excerpt(&self.program.sources.file(file).text, span)
    }
}

/// Source text on one line, shortened to fit in a sentence.
pub fn excerpt(text: &str, span: Span) -> String {
    statement::shortened(&statement::one_line(text, span))
}
