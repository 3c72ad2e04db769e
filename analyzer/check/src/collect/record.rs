//! Keeps the values of a finished call.

use super::*;

impl Collector<'_, '_> {
    /// Reserves the visit that the constraints of the current frame belong to.
    pub(super) fn open_visit(&mut self) {
        let Some(function) = self.frame.function.filter(|_| self.in_project()) else { return };
        self.frame.visit = Some(self.out.visits.len() as u32);
        let (this, is_entry) = (self.frame.context.this, self.frame.caller.is_none());
        self.out.visits.push(Visit { function, this, is_entry, values: Box::default() });
    }

    pub(super) fn note_outside(&mut self, interface: &sctype_ir::Type, function: Name, results: &[Value]) {
        let Some(interface) = self.program.type_name(interface).filter(|_| self.keeps_all_values) else {
            return;
        };
        for (position, result) in results.iter().enumerate().filter(|result| result.1.is_typed) {
            let external =
                sctype_findings::External::Result { interface, function, position, count: results.len() };
            self.out.outside_results.push((external, result.form.clone()));
        }
    }

    /// A check alone needs only the calls that a finding can lie in.
    pub(super) fn close_visit(&mut self, results: &[Use]) {
        let Some(visit) = self.frame.visit.filter(|_| self.keeps_all_values || self.frame.has_constraints)
        else {
            return;
        };
        let values = self.frame.values.iter().chain(results.iter().map(|result| &result.value));
        let seen = |value: &Value| Seen {
            term: value.term,
            form: value.form.clone(),
            is_typed: value.is_typed,
            meaning: value.meaning,
        };
        self.out.visits[visit as usize].values = values.map(seen).collect();
    }
}
