//! Makes input for testing and timing sctype. It knows the syntax tree, and nothing of inference.

pub mod mutate;
mod walk;
