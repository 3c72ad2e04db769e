//! Finds, reads and parses the Solidity files of a project.
//!
//! `project` decides which files are read and where imports lead, `parse` runs solar's parser on
//! one declaration at a time, and `convert` copies its result into our own [`ast`].

pub mod ast;
mod convert;
mod edit;
mod lexemes;
mod load;
mod parse;
mod project;
mod sources;

pub use lexemes::{Lexeme, lexemes};
pub use load::{LoadError, LoadOptions, Unsaved, load};
pub use parse::{SyntaxError, parse};
pub use sources::{FileId, Problem, Role, SourceFile, Sources};
