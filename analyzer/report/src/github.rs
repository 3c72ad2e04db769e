//! GitHub Actions' workflow commands, which show as annotations on a pull request.

use sctype_findings::{Finding, Label, Level};
use sctype_syntax::Problem;

use crate::{
    Report, Standing, join_lines, location::Location, printable, printable::one_line, summary::counted,
};

/// GitHub shows the first ten of each level in a step, and silently drops the rest.
const SHOWN: usize = 10;

impl Report<'_> {
    pub fn github(&self) -> String {
        let findings = self.ranked().map(|(finding, standing)| self.annotation(finding, standing));
        let skipped = self.skipped().into_iter().map(|Problem { file, line, reason }| {
            let properties = [("title", "sctype: not checked".into()), ("file", file.clone())];
            let message = format!("{file}:{line}: {reason}");
            command("error", properties.into_iter().chain([("line", line.max(1).to_string())]), [message])
        });
        let notes = self
            .overflow()
            .chain(self.notes())
            .map(|note| command("notice", [("title", "sctype".into())], [note]));
        join_lines(
            findings
                .chain(skipped)
                .chain(notes)
                .chain(self.triage.settings.lines())
                .chain([self.total_line()]),
        )
    }

    fn overflow(&self) -> impl Iterator<Item = String> {
        [(Level::Error, self.skipped().len()), (Level::Warning, 0)].into_iter().filter_map(
            |(level, others)| {
                let count = others + self.outcome.findings.iter().filter(|it| it.level == level).count();
                let more = counted(count.saturating_sub(SHOWN), &format!("more {}", level.name()));
                (count > SHOWN)
                    .then(|| format!("GitHub shows only the {SHOWN} likeliest; this step's log has {more}"))
            },
        )
    }

    fn annotation(&self, finding: &Finding, standing: Standing) -> String {
        let location = Location::of(&finding.place, self.sources);
        let mut properties = vec![
            ("title", format!("sctype: {}", finding.rule.name())),
            ("file", location.file.to_owned()),
            ("line", location.line.to_string()),
            ("endLine", location.end_line.to_string()),
        ];
        // GitHub takes columns only within one line.
        if location.line == location.end_line {
            properties.push(("col", location.column.to_string()));
            properties.push(("endColumn", location.end_column.to_string()));
        }
        // The job's log shows only the message, so that names the place too.
        let headline = format!("{location}: {}", finding.message);
        let describe =
            |label: &Label| format!("{}: {}", Location::of(&label.place, self.sources), label.message);
        let details = crate::text::details(finding).chain(finding.related.iter().map(describe));
        command(
            finding.level.name(),
            properties,
            [headline].into_iter().chain(details).chain([standing.to_string()]),
        )
    }
}

/// Escapes as `@actions/core` does. `printable` has already spelled out any line break.
fn command(
    name: &str,
    properties: impl IntoIterator<Item = (&'static str, String)>,
    lines: impl IntoIterator<Item = String>,
) -> String {
    let escape = |text: String| text.replace('%', "%25");
    let property = |(key, value): (_, String)| {
        format!("{key}={}", escape(printable(&value)).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<_> = properties.into_iter().map(property).collect();
    let lines: Vec<_> = lines.into_iter().map(|line| escape(one_line(&line))).collect();
    format!("::{name} {}::{}", properties.join(","), lines.join("%0A"))
}
