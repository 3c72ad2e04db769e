//! Contains an internal failure, so that it costs one piece of the work and is reported as skipped.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sctype_findings::{Label, Place};
use sctype_ir::{FunctionId, Program};

/// Gives nothing if the work panics. What it was changing may then be half done.
pub fn attempt<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

pub fn skipped(place: Place, loss: &str) -> Label {
    Label { place, message: format!("internal error: {loss}") }
}

/// A build with debug assertions fails in a function of this name, so that tests can see the cost.
pub fn on_request(program: &Program, functions: impl IntoIterator<Item = FunctionId>, name: &str) {
    debug_assert!(
        functions.into_iter().all(|id| program[id].ast.name != name),
        "a test asked for this failure"
    );
}
