//! The values of chosen calls. Keeping those of every call would slow each run, so a run that has
//! findings evaluates the program again. The same steps give the same terms and variables.

use super::*;

/// One call of one function, at its end.
pub struct Trace {
    pub call: CallKey,
    /// The index that its first constraint would have.
    pub first_equation: usize,
    /// The term and the form of each SSA value.
    pub values: Vec<(TermId, Form)>,
}

/// An entry's number, a function that it runs, and the call that it runs it for.
pub type CallKey = (u32, FunctionId, Option<SiteId>);

#[derive(Default)]
pub struct Tracer {
    wanted: FxHashSet<CallKey>,
    last_entry: u32,
    pub traces: Vec<Trace>,
}

impl Tracer {
    pub fn new(wanted: FxHashSet<CallKey>) -> Self {
        let last_entry = wanted.iter().map(|call| call.0).max().unwrap_or(0);
        Self { wanted, last_entry, traces: Vec::new() }
    }

    pub(super) fn is_done_after(&self, entry: u32) -> bool {
        entry >= self.last_entry
    }
}

impl Collector<'_, '_> {
    pub(super) fn trace_frame(&mut self, first_equation: usize) {
        let (Some(tracer), Some(function)) = (&mut self.tracer, self.frame.function) else { return };
        let call = (self.entry.number, function, self.frame.caller);
        if tracer.wanted.contains(&call) {
            let values = self.frame.values.iter().map(|value| (value.term, value.form.clone())).collect();
            tracer.traces.push(Trace { call, first_equation, values });
        }
    }
}
