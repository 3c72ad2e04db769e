//! Turns type files and the built-in models into one [`Declarations`] value.

mod built_in;
mod model;
mod nearest;
mod notation;
mod type_files;

pub use built_in::built_in_models;
pub use model::*;
pub use notation::{NotationError, parse_signature, parse_type};
