//! Contains an internal failure, so that it costs one piece of the work and is reported as skipped.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sctype_findings::{Label, Place};

/// Gives nothing if the work panics. What it was changing may then be half done.
pub fn attempt<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

pub fn skipped(place: Place, loss: &str) -> Label {
    Label { place, message: format!("internal error: {loss}") }
}
