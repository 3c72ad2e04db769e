//! Slither's `--filter-paths` and sctype.toml's `[paths]`: files that are read, but not reported on.

use regex_lite::Regex;
use sctype_syntax::{FileId, Kind, LeftOut, Role, Sources};

use crate::Error;

pub(crate) const OPTION: &str = "--filter-paths";

pub(crate) fn leave_out(patterns: &[String], sources: &mut Sources) -> Result<(), Error> {
    if patterns.is_empty() {
        return Ok(());
    }
    let compile = |pattern: &String| {
        Regex::new(pattern).map_err(|error| Error::Filter(pattern.clone(), error.to_string()))
    };
    let patterns = patterns.iter().map(compile).collect::<Result<Vec<_>, _>>()?;
    // Slither's users write `/mocks/` and `./lib` as well as `^lib`.
    let is_filtered = |name: &str| {
        patterns.iter().any(|pattern| pattern.is_match(name) || pattern.is_match(&format!("./{name}")))
    };
    let files = (0..).map(FileId).zip(&sources.files);
    let filtered: Vec<_> = files.filter(|(_, file)| is_filtered(&file.name)).map(|(id, _)| id).collect();
    sources.problems.retain(|problem| !is_filtered(&problem.file));
    set_aside(sources, &filtered, OPTION)
}

/// Makes support of these files, at the wish of `source`. Fails if nothing is left to report on.
pub(crate) fn set_aside(sources: &mut Sources, files: &[FileId], source: &str) -> Result<(), Error> {
    if files.is_empty() {
        return Ok(());
    }
    for id in files {
        let file = &mut sources.files[id.0 as usize];
        if std::mem::replace(&mut file.role, Role::Support).is_reported() {
            let reason = format!("filtered by {source}");
            sources.left_out.push(LeftOut { file: file.name.clone(), kind: Kind::Filtered, reason });
            sources.problems.retain(|problem| problem.file != file.name);
        }
    }
    sources.left_out.sort();
    if sources.files.iter().any(|file| file.role.is_reported()) { Ok(()) } else { Err(Error::AllFiltered) }
}
