//! Keeps a finished frame's values for those who show types.

use super::*;

/// A helper such as `mulDiv` is evaluated thousands of times, and a few calls show that it is generic.
const MAX_VISITS: usize = 8;

impl Collector<'_, '_> {
    pub(super) fn record_visit(&mut self, results: &[Use]) {
        let function = self.frame.function.filter(|_| self.out.visits.is_some() && self.in_project());
        let (Some(function), Some(visits)) = (function, &mut self.out.visits) else { return };
        let visits = visits.entry(function).or_default();
        if visits.len() < MAX_VISITS || self.frame.caller.is_none() {
            let values = self.frame.values.iter().chain(results.iter().map(|result| &result.value));
            let seen = |value: &Value| Seen {
                term: value.term,
                form: value.is_typed.then(|| value.form.clone()),
                meaning: value.meaning,
            };
            visits.push(Visit { this: self.frame.context.this, values: values.map(seen).collect() });
        }
    }
}
