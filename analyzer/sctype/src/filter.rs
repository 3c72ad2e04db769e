//! Slither's `--filter-paths` and sctype.toml's `[paths]`: files that are read, but not reported on.

use std::path::Path;

use regex_lite::Regex;
use sctype_declare::Paths;
use sctype_syntax::{Role, Sources};

use crate::Error;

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

    set_aside(sources, is_filtered)
}

pub(crate) fn keep_declared(paths: &Paths, working_dir: &Path, sources: &mut Sources) -> Result<(), Error> {
    if paths.is_empty() {
        return Ok(());
    }
    set_aside(sources, |name| working_dir.join(name).canonicalize().is_ok_and(|path| !paths.keeps(&path)))
}

fn set_aside(sources: &mut Sources, is_filtered: impl Fn(&str) -> bool) -> Result<(), Error> {
    for file in sources.files.iter_mut().filter(|file| file.role != Role::Support && is_filtered(&file.name))
    {
        file.role = Role::Support;
        sources.left_out += 1;
    }
    sources.problems.retain(|problem| !is_filtered(&problem.file));
    if sources.files.iter().all(|file| file.role == Role::Support) { Err(Error::AllFiltered) } else { Ok(()) }
}
