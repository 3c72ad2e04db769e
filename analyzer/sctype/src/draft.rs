//! Drafts an sctype.toml, and checks it until it loads and adds no finding.

use std::{collections::HashSet, path::PathBuf};

use sctype_check::Detail;
use sctype_declare::{Declarations, Draft};
use sctype_findings::{Finding, Place, Rule};
use sctype_ir::Program;

use crate::{Error, Options, filter};

/// Taking back one entry can uncover a conflict with another.
const ROUNDS: usize = 8;

pub struct Drafted {
    /// The project's sctype.toml, or where it would be.
    pub path: PathBuf,
    /// All that the file holds now, and the draft.
    pub text: String,
    pub added_lines: usize,
    /// Whether all of the project's code was read and parsed.
    pub is_complete: bool,
}

/// Reads a project and drafts its declarations.
///
/// # Errors
///
/// As for [`crate::analyze`].
pub fn infer(options: &Options) -> Result<Drafted, Error> {
    options.on_workers(|| {
        let Options { working_dir, types, .. } = options;
        let mut sources = options.load()?;
        let declarations = Declarations::load(working_dir, types, &sources).map_err(Error::Types)?;
        let (path, existing) =
            Declarations::config_file(working_dir, types, &sources).map_err(Error::Types)?;
        filter::keep_declared(&declarations.paths, working_dir, &mut sources)?;
        let program = Program::build(&sources);
        let outcome = sctype_check::check_in_detail(&program, &declarations, &Detail::Types, None);
        let known: HashSet<_> = outcome.findings.iter().map(identity).collect();
        let mut draft = Draft::new(&sources, &declarations, &outcome.typing);
        for round in 1.. {
            let text = draft.text(existing.as_deref());
            let drafted =
                Declarations::load_with(working_dir, types, &sources, Some(&text)).map_err(Error::Types)?;
            let mut added = drafted.problems.clone();
            added.retain(|problem| !known.contains(&identity(problem)));
            if added.is_empty() {
                added = sctype_check::check(&program, &drafted).findings;
                added.retain(|finding| !known.contains(&identity(finding)));
            }
            let withheld = added.iter().filter(|finding| withhold(&mut draft, finding)).count();
            let is_stuck = withheld == 0 || round >= ROUNDS;
            if added.is_empty() || is_stuck && !draft.withhold_all("together, these add a finding") {
                break;
            }
        }
        let text = draft.text(existing.as_deref());
        let added_lines = text.lines().count() - existing.unwrap_or_default().lines().count();
        Ok(Drafted { path, text, added_lines, is_complete: sources.problems.is_empty() })
    })
}

/// Lines of sctype.toml move when the draft is added, so they go by their text.
fn identity(finding: &Finding) -> Place {
    match &finding.place {
        Place::Line { text, .. } => Place::Line { file: String::new(), line: 0, text: text.clone() },
        place => place.clone(),
    }
}

/// Takes back the entries that a finding rests on, and says whether there were any.
fn withhold(draft: &mut Draft, finding: &Finding) -> bool {
    let places = [&finding.place].into_iter().chain(finding.related.iter().map(|label| &label.place));
    let lines =
        places.filter_map(|place| if let Place::Line { text, .. } = place { Some(text) } else { None });
    lines.filter(|line| draft.withhold(line, finding.rule != Rule::BadDeclaration, &finding.message)).count()
        > 0
}
