//! sctype.toml, which `docs/declarations.md` describes.
//!
//! `document` reads TOML values with their places, `settings`, `names` and `units` read the small tables,
//! `lookup` finds what a key names, `routes` follows the longer paths of `at`, and `types` checks each type
//! against the names in its scope.

mod document;
mod keys;
mod lookup;
mod names;
mod paths;
mod routes;
mod settings;
mod types;
mod units;

use std::{
    io,
    path::{Path, PathBuf},
};

use document::{Entry, Reader};
pub(crate) use paths::Pattern;
pub use paths::{Paths, included_paths};
use sctype_syntax::{CONFIG_FILE, Sources, config_above};
use toml::de::DeTable;

use crate::{
    Declarations,
    comments::Dialects,
    file::{Candidate, at, may_describe},
    index::Index,
};

const VERSION: u8 = 1;

/// In the order of reading, since later tables use the names that earlier ones give.
const KEYS: [&str; 13] = [
    "version",
    "paths",
    "rules",
    "comments",
    "names",
    "units",
    "decimals",
    "tokens",
    "pegs",
    "aliases",
    "implementations",
    "types",
    "functions",
];

#[derive(Clone)]
pub(crate) struct Config {
    pub file: Candidate,
    /// The folder that its paths start from, unless it came from memory.
    pub root: Option<PathBuf>,
    /// Whether it is also about packages that are not among the sources.
    pub is_shared: bool,
}

pub(crate) fn is_config(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

pub(crate) fn find(working_dir: &Path, types: &[PathBuf], sources: &Sources) -> io::Result<Option<PathBuf>> {
    let own = || sources.packages.iter().find_map(|package| package.config.clone());
    // An auditor may keep the file apart from the code, and run `sctype ../vault` beside it.
    let at_hand =
        || config_above(working_dir).filter(|it| it.parent().is_some_and(|it| may_describe(it, sources)));
    Ok(given_config(working_dir, types)?.or_else(own).or_else(at_hand))
}

/// The sctype.toml among the files and folders that the user named, which overrules every other.
pub fn given_config(working_dir: &Path, types: &[PathBuf]) -> io::Result<Option<PathBuf>> {
    let mut given = Vec::new();
    for path in types {
        let path = at(path, working_dir.join(path).canonicalize())?;
        let path = if path.is_dir() { path.join(CONFIG_FILE) } else { path };
        if is_config(&path) && path.is_file() && !given.contains(&path) {
            given.push(path);
        }
    }
    if let [first, second, ..] = &given[..] {
        let (first, second) = (first.display(), second.display());
        return Err(io::Error::other(format!(
            "a run takes one {CONFIG_FILE}, but both {first} and {second} are given"
        )));
    }
    Ok(given.pop())
}

impl Config {
    /// Adds what the file declares, and returns how comments are to be read.
    pub(crate) fn read(&self, index: &Index, out: &mut Declarations) -> Dialects {
        let mut reader = Reader { config: self, index, out, dialects: Dialects::default() };
        let (document, errors) = DeTable::parse_recoverable(&self.file.text);
        for error in &errors {
            let offset = error.span().map_or(0, |span| span.start);
            reader.complain(offset, format!("this is not valid TOML: {}", error.message()));
        }
        let entries = Entry::all_in(document.get_ref());
        if reader.is_known_version(&entries) {
            reader.read_entries(&entries);
        }
        reader.dialects
    }
}

impl Reader<'_> {
    /// A later format may mean something else by the same keys, so none of it is read.
    fn is_known_version(&mut self, entries: &[Entry]) -> bool {
        let Some(entry) = entries.iter().find(|entry| entry.key == "version") else {
            self.complain(0, format!("the file must start with `version = {VERSION}`"));
            return true;
        };
        let is_known = entry.integer() == Ok(VERSION);
        if !is_known {
            self.complain(entry.offset, format!("this sctype reads `version = {VERSION}` only"));
        }
        is_known
    }

    fn read_entries(&mut self, entries: &[Entry]) {
        self.each(entries, |_, entry| entry.key_among(&KEYS).map(drop));
        for key in KEYS {
            self.each(entries.iter().filter(|entry| entry.key == key), |reader, entry| match key {
                "paths" => reader.table(entry, Self::paths),
                "rules" => reader.table(entry, Self::rule),
                "comments" => reader.table(entry, Self::comments),
                "names" => reader.names(entry),
                "units" => reader.list(entry, Self::unit),
                "decimals" => reader.usual_decimals(entry),
                "tokens" => reader.table(entry, Self::token),
                "pegs" => reader.list(entry, Self::peg),
                "aliases" => reader.leaves(entry, Self::alias),
                "implementations" => reader.table(entry, Self::implementation),
                "types" => reader.leaves(entry, Self::variable),
                "functions" => reader.table(entry, |reader, owner| reader.list(owner, Self::signature)),
                _ => Ok(()),
            });
        }
    }
}
