//! What each declaration did.

use sctype_findings::Status;
use serde::Serialize;

use crate::{Report, join_lines, location::Location, printable::one_line, summary::counted};

#[derive(Serialize)]
pub(crate) struct Entry<'a> {
    file: &'a str,
    line: u32,
    key: &'a str,
    status: &'static str,
    checks: usize,
}

impl<'a> Report<'a> {
    pub(crate) fn declaration_entries(&self) -> Vec<Entry<'a>> {
        let entries = self.outcome.declarations.iter().map(|effect| {
            let Location { file, line, .. } = Location::of(&effect.place, self.sources);
            Entry { file, line, key: &effect.key, status: effect.status.name(), checks: effect.checks }
        });
        entries.collect()
    }

    /// One line for each.
    pub fn declarations(&self) -> String {
        join_lines(self.outcome.declarations.iter().map(|effect| {
            let (location, status) = (Location::of(&effect.place, self.sources), effect.status.name());
            format!(
                "{location}: {status}: {} ({})",
                one_line(&effect.key),
                counted(effect.checks, "operation")
            )
        }))
    }

    pub(crate) fn declarations_line(&self) -> Option<String> {
        let words = [
            (Status::Confirmed, "confirmed"),
            (Status::Contradicted, "contradicted"),
            (Status::Assumed, "assumed but untested"),
            (Status::Unused, "unused"),
        ];
        let effects = &self.outcome.declarations;
        let counts =
            words.map(|(status, word)| (effects.iter().filter(|it| it.status == status).count(), word));
        let parts = counts.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}"));
        let is_doubtful = effects.iter().any(|it| it.status < Status::Confirmed);
        let advice = if is_doubtful { "; see `--list-declarations`" } else { "" };
        (!effects.is_empty()).then(|| format!("Declarations: {}{advice}", Vec::from_iter(parts).join(", ")))
    }
}
