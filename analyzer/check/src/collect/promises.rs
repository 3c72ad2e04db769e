//! Holds a function's callers to the annotations of its parameters, and its body to those of its results.

use std::mem;

use sctype_ir::{Operand, Type};
use sctype_syntax::ast::Mutability;

use super::{
    call::Invocation,
    formula::{Receiver, Scope},
    *,
};

impl Collector<'_, '_> {
    /// Makes a call by `run`, whether that evaluates a body, applies a model or knows nothing.
    pub(super) fn as_promised(
        &mut self,
        id: FunctionId,
        receiver: Receiver,
        call: Invocation,
        run: impl FnOnce(&mut Self, Invocation) -> Option<Vec<Value>>,
    ) -> Option<Vec<Value>> {
        let function = &self.program[id];
        let count = function.parameters.len();
        if self.annotations.is_empty() || count != call.arguments.len() {
            return run(self, call);
        }
        let interface = if let Some(Type::Contract(it)) = receiver.interface { Some(it) } else { None };
        let contract = receiver.contract.or(interface);
        // A call through an interface comes here again for the implementation.
        let mut promises = self.annotations.of_function(self.program, contract, id).0.clone();
        promises.retain(|promise| !self.frame.being_kept.contains(promise));
        if promises.is_empty() {
            return run(self, call);
        }
        let (scope, mut values) = (Scope::new(receiver, Vec::new(), call.span), call.arguments.to_vec());
        let sample = self.take_sample(id, &promises, &mut values);
        for &(position, annotation) in promises.iter().filter(|promise| promise.0 < count) {
            let parameter = function.ast.parameters[position].name.unwrap_or_default();
            // A literal stands for a number of the declared type.
            let (argument, quantity) = (&values[position].value, self.annotations.quantity(annotation));
            let has_unit = !annotation.is_comment
                && quantity.is_some_and(|it| it.unit.as_ref().is_some_and(|it| !it.is_empty()));
            if has_unit && function.parameters[position].is_integer() && !argument.is_typed {
                values[position].value =
                    Value::typed(values[position].value.term, self.variable(Facets::Both));
            }
            let (via, scope) = (
                SiteKind::Argument { function: call.name, parameter },
                self.scope_for(annotation, &values, &scope),
            );
            values[position].value = self.hold_to_annotation(
                annotation,
                &values[position],
                &function.parameters[position],
                &scope,
                Some(via),
            );
        }

        let outer = self.frame.being_kept.len();
        self.frame.being_kept.extend(&promises);
        self.frame.kept_by_callee = None;
        let results = run(self, Invocation { arguments: &values, ..call });
        self.frame.being_kept.truncate(outer);
        let kept = self.frame.kept_by_callee.clone().unwrap_or_default();

        let mut results = results.unwrap_or_default().into_iter();
        for ty in &function.results {
            let term = self.out.terms.fresh();
            values.push(Use {
                value: results.next().unwrap_or_else(|| self.unknown_of(ty, term)),
                span: call.span,
            });
        }
        for &promise @ (position, annotation) in promises.iter().filter(|promise| promise.0 >= count) {
            let (ty, result) = (&function.results[position - count], &mut values[position].value);
            let is_literal = ty.is_integer() && !result.is_typed;
            if is_literal {
                let term = self.out.terms.fresh();
                *result = self.unknown_number(term);
            }
            if is_literal || !kept.0.contains(&promise) {
                let scope = self.scope_for(annotation, &values, &scope);
                values[position].value =
                    self.hold_to_annotation(annotation, &values[position], ty, &scope, None);
            }
        }
        if let Some((position, factor)) = sample {
            values[position].value.form = &values[position].value.form + &factor;
        }
        Some(values.drain(count..).map(|it| it.value).collect())
    }

    /// A conversion is linear, so `convert(1e18)` is a price. The literal gives way to an amount, and the
    /// factor between the two is returned, with the position of the first declared result. Any others are
    /// taken for totals that come with it.
    fn take_sample(
        &mut self,
        id: FunctionId,
        promises: &[(usize, AnnotationId)],
        arguments: &mut [Use],
    ) -> Option<(usize, Form)> {
        let function = &self.program[id];
        let is_amount = |id| {
            self.annotations
                .quantity(id)
                .is_some_and(|it| it.unit.as_ref().is_some_and(|unit| unit.len() == 1))
        };
        let &[(at, given), (result, taken), ..] = promises else { return None };
        let is_conversion = function.ast.mutability <= Mutability::View
            && result >= arguments.len()
            && is_amount(given)
            && is_amount(taken);
        let literal = arguments
            .get(at)
            .filter(|_| is_conversion && function.parameters[at].is_integer())?
            .value
            .clone();
        if literal.is_typed || literal.form.is_zero() || !self.is_sample(literal.term) {
            return None;
        }
        let term = self.out.terms.fresh();
        arguments[at].value = self.unknown_number(term);
        Some((result, &(&literal.form - &arguments[at].value.form) + &self.variable(Facets::Unit)))
    }

    /// Sets what is declared of a function that has no body against what it inherits.
    pub(super) fn compare_promises(&mut self, id: FunctionId) {
        let function = &self.program[id];
        if self.annotations.is_empty() {
            return;
        }
        self.entry = Entry { number: self.entry.number + 1, ..Entry::default() };
        (self.frame.file, self.frame.context.contract) = (function.home.file, None);
        let span = function.ast.span;
        let unknown = |ty| {
            let term = self.out.terms.fresh();
            Use { value: self.unknown_of(ty, term), span }
        };
        let types = Vec::from_iter(function.parameters.iter().chain(&function.results));
        let values: Vec<_> = types.iter().copied().map(unknown).collect();
        let scope = Scope::new(
            Receiver { address: self.out.terms.fresh(), contract: None, interface: None },
            Vec::new(),
            span,
        );
        for &(position, annotation) in &self.annotations.of_function(self.program, None, id).0 {
            let scope = self.scope_for(annotation, &values, &scope);
            self.hold_to_annotation(annotation, &values[position], types[position], &scope, None);
        }
    }

    /// Gives the parameters of an entry function their declared types.
    pub(super) fn assume_promises(&mut self, id: FunctionId) {
        self.hold_signature(id, &mut Vec::new(), None);
    }

    /// What one `return` gives back.
    pub(super) fn hold_results(&mut self, operands: &[Operand]) -> Vec<Use> {
        let mut results: Vec<_> = operands.iter().map(|&operand| self.operand(operand)).collect();
        self.count_results(&results);
        let Some(id) = self.frame.function.filter(|_| !self.annotations.is_empty()) else { return results };
        for (result, ty) in results.iter_mut().zip(&self.program[id].results) {
            result.value = self.hold_value(None, result.clone(), ty, result.span.start);
        }
        self.hold_signature(id, &mut results, Some(SiteKind::Fulfilment));
        results
    }

    /// Holds the results if there is a `via`, and otherwise the parameters.
    fn hold_signature(&mut self, id: FunctionId, results: &mut Vec<Use>, via: Option<SiteKind>) {
        if self.annotations.is_empty() {
            return;
        }
        let function = &self.program[id];
        let types: Vec<&Type> = function.parameters.iter().chain(&function.results).collect();
        let (mut values, scope) = self.own_scope(id, function.ast.span);
        let count = values.len();
        values.extend(mem::take(results));
        for &(position, annotation) in
            &self.annotations.of_function(self.program, self.frame.context.contract, id).0
        {
            if position < values.len() && via.is_some() == (position >= count) {
                let scope = self.scope_for(annotation, &values, &scope);
                values[position].value =
                    self.hold_to_annotation(annotation, &values[position], types[position], &scope, via);
            }
        }
        *results = values.split_off(count);
        self.frame.values.iter_mut().zip(values).for_each(|(own, held)| *own = held.value);
    }
}
