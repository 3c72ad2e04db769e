//! Resolves the names of a Solidity project and lowers its functions to SSA.

mod absent;
mod constant;
mod declarations;
mod dispatch;
mod inheritance;
mod lineage;
mod lower;
mod members;
mod print;
mod program;
mod scope;
mod ssa;
mod types;

pub use constant::Constant;
pub use dispatch::Member;
pub use print::{print, spelling};
pub use program::*;
pub use ssa::*;
pub use types::Type;
