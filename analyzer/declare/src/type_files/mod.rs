//! The original ScType's `<Contract>_types.txt` and `<Contract>_ftypes.txt`.
//!
//! `find` picks the files, `record` reads a line without looking at the Solidity, `lookup` finds
//! what it names, and `resolve` merges the lines.

mod fields;
mod find;
mod index;
mod lookup;
mod record;
mod resolve;
mod summary;
mod tokens;

use std::{
    io,
    path::{Path, PathBuf},
};

use sctype_findings::{Finding, Place, Rule};
use sctype_syntax::{Sources, ast::Name};

use crate::{Declarations, built_in_models};
use index::Index;

impl Declarations {
    /// Reads the type files beside the sources, in `working_dir` and in `types`, which holds files
    /// or folders. Where they disagree, the later place wins. The built-in models follow.
    pub fn load(working_dir: &Path, types: &[PathBuf], sources: &Sources) -> io::Result<Self> {
        let index = Index::new(sources);
        Ok(Self::from_files(find::candidates(working_dir, types, sources, &index)?, &index))
    }

    /// Like [`Declarations::load`], for `(file name, text)` pairs.
    pub fn from_texts(files: &[(&str, &str)], sources: &Sources) -> Self {
        let candidate =
            |&(name, text): &(&str, &str)| Candidate { name: name.into(), text: text.into(), named: true };
        Self::from_files(files.iter().map(candidate).collect(), &Index::new(sources))
    }

    fn from_files(candidates: Vec<Candidate>, index: &Index) -> Self {
        let (files, misnamed) = find::identify(candidates, index);
        let mut declarations = resolve::resolve(&files, index);
        declarations.problems.extend(misnamed);
        declarations.problems.sort_by(|a, b| a.place.cmp(&b.place));
        declarations.models.extend(built_in_models());
        declarations
    }
}

/// A file that may be a type file.
struct Candidate {
    /// Relative to the working directory where possible, with `/`.
    name: String,
    text: String,
    /// Whether the user named this very file.
    named: bool,
}

struct TypeFile {
    source: Candidate,
    contract: Name,
    dialect: Dialect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// `_types.txt`: units and scales.
    Units,
    /// `_ftypes.txt`: financial types. Anything else on a line is filler.
    Meanings,
}

impl Candidate {
    /// The lines that are not blank or comments, each with its fields.
    fn lines(&self) -> impl Iterator<Item = (Place, Vec<&str>)> {
        self.text.trim_start_matches('\u{feff}').lines().zip(1..).filter_map(|(text, line)| {
            let code = text.split('#').next().map(str::trim).filter(|code| !code.is_empty())?;
            Some((Place::Line { file: self.name.clone(), line, text: text.into() }, fields::split(code)))
        })
    }
}

fn problem(place: Place, message: String) -> Finding {
    let statement = match &place {
        Place::Line { text, .. } => text.trim().into(),
        Place::Source(..) => String::new(),
    };
    Finding { statement, ..Finding::without_statement(Rule::BadDeclaration, place, message) }
}
