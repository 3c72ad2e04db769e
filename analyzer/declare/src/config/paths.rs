//! The files that a project wants reported on.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use toml::de::DeTable;

use super::document::{Entry, Read};

#[derive(Debug, Default)]
pub struct Paths {
    pub(super) include: Vec<Pattern>,
    pub(super) exclude: Vec<Pattern>,
}

/// A glob that matches a file, or any folder above it.
#[derive(Debug)]
pub(crate) struct Pattern {
    text: String,
    glob: GlobMatcher,
    root: PathBuf,
}

impl Paths {
    /// Each pattern, as `only src` or `not src/old`.
    pub fn described(&self) -> impl Iterator<Item = String> {
        let include = self.include.iter().map(|pattern| format!("only {}", pattern.text));
        include.chain(self.exclude.iter().map(|pattern| format!("not {}", pattern.text)))
    }

    /// Whether the file at this canonical path is reported on.
    pub fn keeps(&self, path: &Path) -> bool {
        let any = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(path));
        (self.include.is_empty() || any(&self.include)) && !any(&self.exclude)
    }
}

/// The canonical paths that `include` spells out, up to its first wildcard. They are needed to find the
/// sources, and so before the file can be read in full, which reports its mistakes.
pub fn included_paths(config: &Path, root: &Path) -> Vec<PathBuf> {
    let text = std::fs::read(config).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let (document, _) = DeTable::parse_recoverable(&text);
    let named = |entries: Vec<_>, key| entries.into_iter().find(|entry: &Entry| entry.key == key);
    let paths = named(Entry::all_in(document.get_ref()), "paths");
    let items = paths.and_then(|paths| named(paths.entries().ok()?, "include")?.items().ok());
    let literal = |item: &Entry| {
        let parts =
            item.text().ok()?.split(['/', '\\']).take_while(|part| !part.contains(['*', '?', '[', '{']));
        root.join(PathBuf::from_iter(parts)).canonicalize().ok()
    };
    items.iter().flatten().filter_map(literal).collect()
}

impl Pattern {
    pub(super) fn new(text: &str, root: Option<&Path>) -> Read<Self> {
        let slashed = text.replace('\\', "/");
        let plain = slashed.trim_start_matches("./").trim_end_matches('/');
        let plain = if matches!(plain, "" | ".") { "**" } else { plain };
        let glob =
            GlobBuilder::new(plain).literal_separator(true).build().map_err(|error| error.to_string())?;
        let root = root.map(Path::to_owned).unwrap_or_default();
        Ok(Self { text: text.into(), glob: glob.compile_matcher(), root })
    }

    pub(crate) fn matches(&self, path: &Path) -> bool {
        let path = path.strip_prefix(&self.root).unwrap_or(path);
        path.ancestors().any(|part| self.glob.is_match(part))
    }
}
