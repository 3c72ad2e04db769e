//! The values that a function's calls gave it, kept only when types are to be shown.

use rustc_hash::FxHashMap;
use sctype_ir::FunctionId;
use sctype_units::{Form, Meaning};

use super::TermId;

pub type Visits = FxHashMap<FunctionId, Vec<Visit>>;

/// One evaluation of one body.
pub struct Visit {
    /// The contract on whose behalf it ran.
    pub this: TermId,
    /// Each value of the body, then each result.
    pub values: Vec<Seen>,
}

pub struct Seen {
    pub term: TermId,
    /// Absent for a literal, a counter and whatever else is no quantity.
    pub form: Option<Form>,
    pub meaning: Option<Meaning>,
}
