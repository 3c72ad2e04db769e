//! Makes input for testing and timing sctype. It knows the syntax tree, and nothing of inference.

mod generate;
pub mod mutate;
mod project;
mod rewrite;
mod shrink;
mod surround;
mod walk;

pub use generate::{Fault, Generator, Shape};
pub use project::{File, Planted, Project};
pub use rewrite::Rewrite;
pub use shrink::shrink;
