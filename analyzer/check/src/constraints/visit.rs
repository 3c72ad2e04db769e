//! The values of each call that was evaluated, from which types are shown and findings explained.

use sctype_ir::FunctionId;
use sctype_units::{Form, Meaning};

use super::TermId;

/// One evaluation of one body.
pub struct Visit {
    pub function: FunctionId,
    /// The contract on whose behalf it ran.
    pub this: TermId,
    pub is_entry: bool,
    /// Each value of the body, then each result. Empty if nothing will ask for them.
    pub values: Box<[Seen]>,
}

pub struct Seen {
    pub term: TermId,
    pub form: Form,
    /// A literal, a counter and whatever else is no quantity has no type of its own.
    pub is_typed: bool,
    pub meaning: Option<Meaning>,
}
