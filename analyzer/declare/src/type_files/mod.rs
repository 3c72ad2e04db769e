//! The original ScType's `<Contract>_types.txt` and `<Contract>_ftypes.txt`.
//!
//! `find` picks the files, `record` reads a line without looking at the Solidity, `lookup` finds
//! what it names, and `resolve` merges the lines.

mod fields;
mod find;
mod lookup;
mod record;
mod resolve;
mod summary;
mod tokens;

pub use find::contract_of;
pub(crate) use find::{candidates, is_declared_nearby};
use sctype_findings::Place;
use sctype_syntax::ast::Name;

use crate::{Declarations, file::Candidate, index::Index};

pub(crate) fn read(mut candidates: Vec<Candidate>, index: &Index) -> Declarations {
    candidates.iter_mut().for_each(|file| file.text = file.text.replace("\r\n", "\n").replace('\r', "\n"));
    let (files, misnamed) = find::identify(candidates, index);
    let mut declarations = resolve::resolve(&files, index);
    declarations.problems.extend(misnamed);
    declarations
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
