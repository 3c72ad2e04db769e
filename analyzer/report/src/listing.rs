//! The formats with one line per item, each starting with a `file:line:column` that editors can follow.

use crate::{Report, join_lines, location::Location, printable::one_line, summary::counted};

impl Report<'_> {
    pub fn short(&self) -> String {
        let findings = self.outcome.findings.iter().map(|finding| {
            let location = Location::of(&finding.place, self.sources);
            let (level, rule) = (finding.level.name(), finding.rule.name());
            format!("{location}: {level}[{rule}]: {}", one_line(&finding.message))
        });
        join_lines(findings.chain(self.skipped_lines()).chain(self.stale_lines()).chain([self.total_line()]))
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
