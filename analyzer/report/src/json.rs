//! The JSON format. Scripts rely on these names: add fields freely, but raise `VERSION` to change one.

use sctype_findings::{Finding, Label};
use sctype_syntax::Problem;
use serde::Serialize;

use crate::{Identity, Report, Settings, Standing, location::Location, printable::to_json};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    findings: Vec<Entry<'a>>,
    assumptions: Vec<Remark<'a>>,
    declarations: Vec<crate::declarations::Entry<'a>>,
    summary: Summary<'a>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'static str,
    class: &'static str,
    level: &'static str,
    #[serde(flatten)]
    standing: Standing,
    file: &'a str,
    line: u32,
    end_line: u32,
    column: u32,
    contract: &'a str,
    function: &'a str,
    message: &'a str,
    fingerprint: String,
    related: Vec<Remark<'a>>,
    notes: &'a [String],
    example: Option<&'a str>,
    repair: Option<Repair<'a>>,
}

#[derive(Serialize)]
struct Repair<'a> {
    message: &'a str,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    file: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    text: &'a str,
}

#[derive(Serialize)]
struct Remark<'a> {
    file: &'a str,
    line: u32,
    message: &'a str,
}

#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    files: usize,
    lines: usize,
    functions: usize,
    annotations: usize,
    operations: usize,
    checked: usize,
    skipped: Vec<Skipped>,
    left_out: usize,
    left_out_paths: Vec<LeftOut<'a>>,
    settings: &'a Settings,
    missing_imports: &'a [String],
    suppressed: usize,
    baselined: usize,
    stale: &'a [Identity],
}

#[derive(Serialize)]
struct LeftOut<'a> {
    file: &'a str,
    kind: &'static str,
    reason: &'a str,
}

#[derive(Serialize)]
struct Skipped {
    file: String,
    line: u32,
    reason: String,
}

impl<'a> Report<'a> {
    pub fn json(&self) -> String {
        let findings = self.ranked().zip(self.fingerprints());
        let document = Document {
            version: VERSION,
            findings: findings.map(|((finding, standing), id)| self.entry(finding, standing, id)).collect(),
            assumptions: self.remarks(&self.outcome.assumptions),
            declarations: self.declaration_entries(),
            summary: self.summary(),
        };
        to_json(&document)
    }

    fn entry(&self, finding: &'a Finding, standing: Standing, fingerprint: String) -> Entry<'a> {
        let Location { file, line, end_line, column, .. } = Location::of(&finding.place, self.sources);
        Entry {
            rule: finding.rule.name(),
            class: finding.rule.class().name(),
            level: finding.level.name(),
            standing,
            file,
            line,
            end_line,
            column,
            contract: &finding.contract,
            function: &finding.function,
            message: &finding.message,
            fingerprint,
            related: self.remarks(&finding.related),
            notes: &finding.notes,
            example: finding.example.as_deref(),
            repair: finding.repair.as_ref().map(|repair| self.repair(repair)),
        }
    }

    fn repair(&self, repair: &'a sctype_findings::Repair) -> Repair<'a> {
        let edits = repair.edits.iter().map(|(file, span, text)| {
            let Location { file, line, column, end_line, end_column, .. } =
                Location::in_source(*file, *span, self.sources);
            Edit { file, line, column, end_line, end_column, text }
        });
        Repair { message: &repair.message, edits: edits.collect() }
    }

    fn remarks(&self, labels: &'a [Label]) -> Vec<Remark<'a>> {
        let remark = |label: &'a Label| {
            let Location { file, line, .. } = Location::of(&label.place, self.sources);
            Remark { file, line, message: &label.message }
        };
        labels.iter().map(remark).collect()
    }

    pub(crate) fn summary(&self) -> Summary<'a> {
        let reported = self.outcome.coverage.iter().map(|coverage| self.sources.file(coverage.file));
        let skipped = |Problem { file, line, reason }| Skipped { file, line, reason };
        let left_out = |it: &'a sctype_syntax::LeftOut| LeftOut {
            file: &it.file,
            kind: it.kind.name(),
            reason: &it.reason,
        };
        Summary {
            files: reported.len(),
            lines: reported.map(|file| file.text.lines().count()).sum(),
            functions: self.outcome.functions,
            annotations: self.outcome.annotations,
            operations: self.operations(),
            checked: self.checked(),
            skipped: self.skipped().into_iter().map(skipped).collect(),
            left_out: self.left_out_files().count(),
            left_out_paths: self.sources.left_out.iter().map(left_out).collect(),
            settings: &self.triage.settings,
            missing_imports: &self.sources.missing_imports,
            suppressed: self.triage.suppressed,
            baselined: self.triage.known.len(),
            stale: &self.triage.stale,
        }
    }
}
