//! Finds, reads and parses the Solidity files of a project.
//!
//! `project` decides which files are read and where imports lead, `parse` runs solar's parser on
//! one declaration at a time, `convert` copies its result into our own [`ast`], and `packages` groups
//! the files.

pub mod ast;
mod convert;
mod edit;
mod error;
mod lexemes;
mod load;
mod name;
mod packages;
mod parse;
mod project;
mod sources;
mod text;

pub use error::LoadError;
pub use lexemes::{Lexeme, lexemes};
pub use load::{LoadOptions, Unsaved, load, load_including};
pub use parse::{SyntaxError, parse};
pub use project::{CONFIG_FILE, config_above, holds_solidity, paths::display_from};
pub use sources::{FileId, Kind, LeftOut, Package, Problem, Role, SourceFile, Sources};

/// Moves the items into a vector with no room to spare. `shrink_to_fit` frees nothing under an
/// allocator that keeps a block which is at least half full, as mimalloc does.
pub fn fitted<T>(mut items: Vec<T>) -> Vec<T> {
    if items.len() == items.capacity() {
        return items;
    }
    let mut fitted = Vec::with_capacity(items.len());
    fitted.append(&mut items);
    fitted
}
