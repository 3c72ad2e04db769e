//! Turns type files and the built-in models into one [`Declarations`] value.

mod model;

pub use model::*;
