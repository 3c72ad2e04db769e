//! How much was checked and what was not, so that silence never passes for safety.

use sctype_syntax::Problem;

use crate::{Report, location::Location, printable, printable::one_line};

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

    pub(crate) fn operations(&self) -> usize {
        self.outcome.coverage.iter().map(|file| file.operations).sum()
    }

    pub(crate) fn checked(&self) -> usize {
        self.outcome.coverage.iter().map(|file| file.checked).sum()
    }

    pub(crate) fn missing_imports_note(&self) -> Option<String> {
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
        if self.sources.left_out > 0 {
            let files = counted(self.sources.left_out, "file");
            lines.push(format!("Left out {files} (tests, mocks, scripts, build output or dependencies)"));
        }
        lines.push(format!(
            "{} analyzed ({} contracts with 1 detectors), {} result(s) found",
            printable(self.target),
            outcome.contracts,
            outcome.findings.len(),
        ));
        lines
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
