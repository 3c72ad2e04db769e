//! Prints the outcome of a check. It knows nothing of how the findings were made, and does no I/O.

mod excerpt;
mod fingerprint;
mod json;
mod listing;
mod location;
mod printable;
mod summary;
mod text;

pub use printable::printable;
use sctype_findings::{Level, Outcome};
use sctype_syntax::Sources;

/// An outcome with the sources that it speaks of. Each output format is one method.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub sources: &'a Sources,
    pub outcome: &'a Outcome,
    /// What the user asked to check, as the last line of the summary names it.
    pub target: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Off,
    On,
}

fn level_name(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
    }
}

/// Joins lines, ending each with a line break.
fn join_lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}
