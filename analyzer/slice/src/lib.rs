//! Computes one value of a function from concrete inputs, as the EVM would.
//!
//! It gives the EVM's number or none. Whatever would revert, wrap, truncate or be negative has none.
//! It knows nothing of units: the caller chooses the inputs.

mod arithmetic;
mod flow;
mod library;
mod machine;

pub use arithmetic::casts;
pub use flow::{Definition, Exit, Flow};
pub use machine::{Computed, Inputs, Stop, call, evaluate};

pub type Word = ruint::aliases::U256;
