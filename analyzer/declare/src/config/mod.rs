//! sctype.toml, which `docs/declarations.md` describes.
//!
//! `document` reads TOML values with their places, `settings` and `units` read the small tables,
//! `lookup` finds what a key names, and `types` checks each type against the names in its scope.

mod document;
mod lookup;
mod paths;
mod settings;
mod types;
mod units;

use std::{
    io,
    path::{Path, PathBuf},
};

use document::{Entry, Reader};
pub use paths::Paths;
pub(crate) use paths::Pattern;
use sctype_syntax::Sources;
use toml::de::DeTable;

use crate::{
    Declarations,
    comments::Dialects,
    file::{Candidate, at},
    index::Index,
};

pub(crate) const FILE_NAME: &str = "sctype.toml";
const VERSION: u8 = 1;

/// In the order of reading, since later tables use the names that earlier ones give.
const KEYS: [&str; 11] = [
    "version",
    "paths",
    "rules",
    "comments",
    "units",
    "tokens",
    "pegs",
    "aliases",
    "implementations",
    "types",
    "functions",
];

pub(crate) struct Config {
    pub file: Candidate,
    /// The folder that its paths start from, unless it came from memory.
    pub root: Option<PathBuf>,
}

pub(crate) fn is_config(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

pub(crate) fn find(working_dir: &Path, types: &[PathBuf], sources: &Sources) -> io::Result<Option<PathBuf>> {
    let mut given = Vec::new();
    for path in types {
        let path = at(path, working_dir.join(path).canonicalize())?;
        let path = if path.is_dir() { path.join(FILE_NAME) } else { path };
        if is_config(&path) && path.is_file() && !given.contains(&path) {
            given.push(path);
        }
    }
    if let [first, second, ..] = &given[..] {
        let (first, second) = (first.display(), second.display());
        return Err(io::Error::other(format!(
            "a run takes one {FILE_NAME}, but both {first} and {second} are given"
        )));
    }
    let above =
        |start: &Path| start.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
    // `sctype ../vault` is about that project, so its file counts where this folder has none.
    let beside_sources = || above(&common_folder(sources)?);
    Ok(given.pop().or_else(|| above(working_dir)).or_else(beside_sources))
}

/// The deepest folder that holds every file which the user asked for.
pub(crate) fn common_folder(sources: &Sources) -> Option<PathBuf> {
    let targets = || sources.files.iter().filter(|file| file.role == sctype_syntax::Role::Target);
    let mut folders = targets().next()?.path.ancestors().skip(1).filter(|folder| folder.is_absolute());
    folders.find(|folder| targets().all(|file| file.path.starts_with(folder))).map(Path::to_owned)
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
                "units" => reader.list(entry, Self::unit),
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
