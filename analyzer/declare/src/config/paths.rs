//! The files that a project wants reported on.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::document::Read;

#[derive(Debug, Default)]
pub struct Paths {
    pub(super) include: Vec<Pattern>,
    pub(super) exclude: Vec<Pattern>,
}

/// A glob that matches a file, or any folder above it.
#[derive(Debug)]
pub(crate) struct Pattern {
    glob: GlobMatcher,
    root: PathBuf,
}

impl Paths {
    pub fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    /// Whether the file at this canonical path is reported on.
    pub fn keeps(&self, path: &Path) -> bool {
        let any = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(path));
        (self.include.is_empty() || any(&self.include)) && !any(&self.exclude)
    }
}

impl Pattern {
    pub(super) fn new(text: &str, root: Option<&Path>) -> Read<Self> {
        let slashed = text.replace('\\', "/");
        let plain = slashed.trim_start_matches("./").trim_end_matches('/');
        let plain = if matches!(plain, "" | ".") { "**" } else { plain };
        let glob =
            GlobBuilder::new(plain).literal_separator(true).build().map_err(|error| error.to_string())?;
        Ok(Self { glob: glob.compile_matcher(), root: root.map(Path::to_owned).unwrap_or_default() })
    }

    pub(crate) fn matches(&self, path: &Path) -> bool {
        let path = path.strip_prefix(&self.root).unwrap_or(path);
        path.ancestors().any(|part| self.glob.is_match(part))
    }
}
