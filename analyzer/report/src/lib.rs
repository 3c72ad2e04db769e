//! Prints the outcome of a check. It knows nothing of how the findings were made, and does no I/O.

mod annotated;
mod baseline;
mod declarations;
mod excerpt;
mod github;
mod html;
mod identity;
mod json;
mod listing;
mod location;
mod printable;
mod sarif;
mod settings;
mod slither;
mod standing;
mod summary;
mod text;
mod why;

pub use baseline::{Baseline, FileState};
pub use html::{Commit, Project};
pub use identity::Identity;
pub use printable::{printable, to_json};
pub use sarif::uri_path;
use sctype_findings::{Finding, Outcome};
use sctype_syntax::Sources;
pub use settings::{Setting, Settings};
pub use slither::slither_failure;
pub use standing::Standing;

/// An outcome with the sources that it speaks of. Each output format is one method.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub sources: &'a Sources,
    pub outcome: &'a Outcome,
    pub triage: &'a Triage,
    /// What the user asked to check, as the last line of the summary names it.
    pub target: &'a str,
}

/// What was taken out of an outcome at the user's wish.
#[derive(Debug, Default)]
pub struct Triage {
    /// How many findings have a comment that suppresses them.
    pub suppressed: usize,
    /// How many findings are at a level that the user excluded.
    pub excluded: usize,
    /// The findings that the baseline lists.
    pub known: Vec<Finding>,
    /// The baseline's entries that match no finding.
    pub stale: Vec<Identity>,
    pub is_baseline_outdated: bool,
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Off,
    On,
}

/// Joins lines, ending each with a line break.
fn join_lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}
