//! Finds, reads and parses the Solidity files of a project.
//!
//! `project` decides which files are read and where imports lead, `parse` runs solar's parser on
//! one declaration at a time, and `convert` copies its result into our own [`ast`].

pub mod ast;
mod convert;
mod edit;
mod lexemes;
mod load;
mod name;
mod parse;
mod project;
mod sources;

pub use lexemes::{Lexeme, lexemes};
pub use load::{LoadError, LoadOptions, Unsaved, load};
pub use parse::{SyntaxError, parse};
pub use sources::{FileId, Problem, Role, SourceFile, Sources};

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
