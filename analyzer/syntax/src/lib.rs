//! Finds, reads and parses the Solidity files of a project.

pub mod ast;
mod sources;

pub use sources::{FileId, Problem, Role, SourceFile, Sources};
