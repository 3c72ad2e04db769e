//! The formats with one line per item, each starting with a `file:line:column` that editors can follow.

use sctype_syntax::LeftOut;

use crate::{Report, join_lines, location::Location, printable, printable::one_line, summary::counted};

impl Report<'_> {
    pub fn short(&self) -> String {
        let findings = self.ranked().map(|(finding, standing)| {
            let location = Location::of(&finding.place, self.sources);
            let (level, rule) = (finding.level.name(), finding.rule.name());
            format!("{location}: {level}[{rule}]: {} ({standing})", one_line(&finding.message))
        });
        let remarks = [self.skipped_lines(), self.baseline_lines(), self.triage.settings.lines()].concat();
        join_lines(findings.chain(remarks).chain(self.declarations_line()).chain([self.total_line()]))
    }

    /// What is not checked, each with its kind and the reason.
    pub fn left_out(&self) -> String {
        let describe =
            |it: &LeftOut| printable(&format!("left out: {}: {}: {}", it.file, it.kind.name(), it.reason));
        join_lines(self.sources.left_out.iter().map(describe))
    }

    /// What the code is correct only under.
    pub fn assumptions(&self) -> String {
        let assumptions = &self.outcome.assumptions;
        let lines = assumptions.iter().map(|assumption| {
            format!("{}: {}", Location::of(&assumption.place, self.sources), one_line(&assumption.message))
        });
        join_lines(lines.chain(self.skipped_lines()).chain([counted(assumptions.len(), "assumption")]))
    }
}
