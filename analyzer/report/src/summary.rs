//! How much was checked and what was not, so that silence never passes for safety.

use std::collections::BTreeSet;

use sctype_syntax::{LeftOut, Problem};

use crate::{Identity, Report, location::Location, printable, printable::one_line};

/// A fresh checkout can lack hundreds; the JSON report lists them all.
const MISSING_IMPORTS_SHOWN: usize = 3;

impl Report<'_> {
    /// Project code that could not be read, parsed or analysed, by file and line.
    pub fn skipped(&self) -> Vec<Problem> {
        let unfinished = self.outcome.skipped.iter().map(|label| {
            let location = Location::of(&label.place, self.sources);
            Problem { file: location.file.to_owned(), line: location.line, reason: label.message.clone() }
        });
        let mut skipped: Vec<_> = self.sources.problems.iter().cloned().chain(unfinished).collect();
        skipped.sort();
        skipped
    }

    pub fn skipped_lines(&self) -> Vec<String> {
        let describe = |Problem { file, line, reason }| {
            format!("skipped: {}:{line}: {}", printable(&file), one_line(&reason))
        };
        self.skipped().into_iter().map(describe).collect()
    }

    pub fn operations(&self) -> usize {
        self.outcome.coverage.iter().map(|file| file.operations).sum()
    }

    pub fn checked(&self) -> usize {
        self.outcome.coverage.iter().map(|file| file.checked).sum()
    }

    /// What the user may want to act on, but fails nothing.
    pub(crate) fn notes(&self) -> Vec<String> {
        self.missing_imports_note().into_iter().chain(self.baseline_lines()).collect()
    }

    pub(crate) fn baseline_lines(&self) -> Vec<String> {
        let describe = |Identity { file, function, rule, code, .. }: &Identity| {
            let within = if function.is_empty() { String::new() } else { format!(" in `{function}`") };
            one_line(&format!(
                "stale: {file}: the baseline's {rule} at `{code}`{within} is gone; `--write-baseline` drops it"
            ))
        };
        let outdated = self.triage.is_baseline_outdated.then(|| {
            "note: the baseline has format 1, which also excuses a new conflict in the same code; \
             `--write-baseline` updates it"
                .into()
        });
        self.triage.stale.iter().map(describe).chain(outdated).collect()
    }

    fn missing_imports_note(&self) -> Option<String> {
        let missing = &self.sources.missing_imports;
        if missing.is_empty() {
            return None;
        }
        let (shown, rest) = missing.split_at(missing.len().min(MISSING_IMPORTS_SHOWN));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        Some(format!(
            "note: {} not found ({}{more}); installing the dependencies may let more be checked",
            counted(missing.len(), "import"),
            printable(&shown.join(", ")),
        ))
    }

    /// The first two lines and the last are the original ScType's.
    pub(crate) fn summary_lines(&self) -> Vec<String> {
        let outcome = self.outcome;
        let mut lines = vec![
            format!("Annotation count: {}", outcome.annotations),
            format!("Function count: {}", outcome.functions),
            self.coverage_line(),
        ];
        lines.extend(self.declarations_line());
        lines.extend(self.triage.settings.lines());
        lines.extend(self.left_out_line());
        lines.extend(self.hidden_line());
        lines.push(format!(
            "{} analyzed ({} contracts with 1 detectors), {} result(s) found",
            printable(self.target),
            outcome.contracts,
            outcome.findings.len(),
        ));
        lines
    }

    /// The summary in one line.
    pub(crate) fn total_line(&self) -> String {
        let findings = counted(self.outcome.findings.len(), "finding");
        let parts = [findings].into_iter().chain(self.hidden_line()).chain([self.coverage_line()]);
        parts.collect::<Vec<_>>().join(". ")
    }

    /// Without the folders that were not searched.
    pub(crate) fn left_out_files(&self) -> impl Iterator<Item = &LeftOut> {
        self.sources.left_out.iter().filter(|it| !it.file.ends_with('/'))
    }

    pub(crate) fn left_out_line(&self) -> Option<String> {
        let kinds: BTreeSet<_> = self.left_out_files().map(|it| it.kind).collect();
        let kinds: Vec<_> = kinds.into_iter().map(|kind| kind.plural()).collect();
        let files = counted(self.left_out_files().count(), "file");
        (!kinds.is_empty()).then(|| format!("Left out {files} ({}); see `--list-left-out`", kinds.join(", ")))
    }

    pub(crate) fn hidden_line(&self) -> Option<String> {
        let counts = [(self.triage.known.len(), "in the baseline"), (self.triage.suppressed, "suppressed")];
        let parts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}"));
        let parts: Vec<_> = parts.collect();
        (!parts.is_empty()).then(|| format!("Not shown: {}", parts.join(", ")))
    }

    pub(crate) fn coverage_line(&self) -> String {
        let coverage = format!("Checked {} of {}", self.checked(), counted(self.operations(), "operation"));
        match self.outcome.assumptions.len() {
            0 => coverage,
            count => format!("{coverage}; {} (see `sctype assumptions`)", counted(count, "assumption")),
        }
    }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
