//! The algebra of units, scales and financial types, and the equation solver. It knows no Solidity.

mod exponent;
mod form;
mod meaning;
mod solver;

pub use exponent::Exponent;
pub use form::{Form, Symbol};
pub use meaning::*;
pub use solver::{Residual, Solver};
