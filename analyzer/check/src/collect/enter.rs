//! Evaluates a callee's body for one call, or decides that it need not be.

use std::mem;

use sctype_ir::{Instruction, Op, Type};
use sctype_syntax::ast::{BinaryOp, ContractKind, Mutability};
use sctype_units::Exponent;

use super::{call::Invocation, kernel::Kernel, *};

/// Beyond these, a callee is checked on its own and its results are unknown to the caller.
/// They bound the work for each entry function, so the whole grows linearly with the code.
const MAX_STEPS: usize = 20_000;
const MAX_DEPTH: usize = 14;
/// The weight of a callee that is followed at any depth.
const LIGHT: usize = 400;
/// The weight that is followed at the first depth. It halves with each further one.
const HEAVY: usize = 32_000;
const MAX_EXTERNAL_DEPTH: u8 = 3;

impl Collector<'_, '_> {
    /// Evaluates a body for this call.
    pub(super) fn enter(&mut self, id: FunctionId, context: Context, call: Invocation) -> Option<Vec<Value>> {
        let function = &self.program[id];
        let body = function.body.as_ref().filter(|_| function.parameters.len() == call.arguments.len())?;
        match self.kernel(id) {
            Some(Kernel::SquareRoot) => return Some(vec![self.square_root(call.arguments[0].value.clone())]),
            Some(Kernel::Series | Kernel::Opaque) => return None,
            None => {}
        }
        if let Some(values) = self.apply_wrapper(id, call) {
            return Some(values);
        }
        if let Some(contract) = context.contract.filter(|_| self.is_reading(id)) {
            self.agenda.add(Some(contract), id);
            return Some(self.readings(id, context));
        }
        if function.ast.mutability <= Mutability::View
            && matches!(function.results[..], [Type::Bytes | Type::FixedBytes])
        {
            let is_cast = matches!(function.parameters[..], [Type::FixedBytes]) && returns_its_argument(body);
            let key = if is_cast { Value::plain(call.arguments[0].value.term) } else { self.digest(call) };
            return Some(vec![key]);
        }
        let depth = self.entry.stack.len() + 3 * usize::from(context.external_depth);
        let is_affordable = (depth <= 1 || self.weights.of(id) <= LIGHT.max(HEAVY >> depth))
            && self.entry.steps < MAX_STEPS
            && self.entry.stack.len() < MAX_DEPTH
            && context.external_depth <= MAX_EXTERNAL_DEPTH
            && !self.entry.stack.contains(&id);
        if !is_affordable || !self.matters_to_caller(id) && !self.passes_declared_address(call) {
            if context.external_depth == 0 && !self.entry.stack.contains(&id) {
                self.agenda.add(context.contract, id);
            }
            return None;
        }
        // The steps of a numerical routine are forgotten, so what it calls is still to be checked.
        if self.entry.stack.first().copied().and_then(|entry| self.kernel(entry)).is_none() {
            self.agenda.visit(id);
        }
        let mut frame = Frame::new(body, function.home.file, Some(id), context);
        frame.is_arithmetic = self.frame.is_arithmetic || self.subjects.of_function(id).is_arithmetic;
        for (index, (argument, parameter)) in call.arguments.iter().zip(&function.ast.parameters).enumerate()
        {
            let kind =
                SiteKind::Argument { function: call.name, parameter: parameter.name.unwrap_or_default() };
            // A product that a helper works out is its caller's formula, and is blamed there.
            let kind = Some(kind).filter(|_| !frame.is_arithmetic);
            let mut value = self.pass(argument, &function.parameters[index], parameter.is_storage, kind);
            // Beyond pure arithmetic, a literal `1e18` is as likely one whole token as a scale.
            value.may_be_amount |= function.ast.mutability > Mutability::Pure;
            if value.may_be_amount && self.is_limit(value.term) {
                value.form = self.variable(Facets::Both);
            }
            frame.values[index] = value;
        }
        let operands = [0, 1].map(|index| call.arguments.get(index).map(|argument| argument.span));
        frame.caller = Some(self.site(SiteKind::Call, call.span, operands));
        frame.project_caller = if self.in_project() { frame.caller } else { self.frame.project_caller };
        let outer = mem::replace(&mut self.frame, frame);
        let (mark, lints) = (self.entry.heap.mark(), self.out.lints.len());
        self.entry.stack.push(id);
        self.open_visit();
        self.declare_parameters(id);
        self.expect_of_parameters(id);
        let results = self.run_body();
        let results = self.declare_results(id, results);
        self.entry.stack.pop();
        self.entry.heap.move_to(mark, call.span);
        if mem::replace(&mut self.frame, outer).is_arithmetic {
            self.move_digit_lints(lints, call);
        }
        if !self.annotations.is_empty() {
            self.frame.kept_by_callee =
                Some(self.annotations.of_function(self.program, context.contract, id));
        }
        Some(results.into_iter().map(|result| self.computed_slot(id, call.arguments, result.value)).collect())
    }

    /// Text or a hash has no type, but equal arguments give the same key.
    fn digest(&mut self, call: Invocation) -> Value {
        let name = self.term(Term::Text(call.name));
        let parts = std::iter::once(name).chain(call.arguments.iter().map(|argument| argument.value.term));
        Value::plain(parts.fold(Terms::ZERO, |list, part| self.term(Term::Pair(list, part))))
    }

    /// A function that takes nothing and computes numbers gives the same types at every call. It is
    /// checked once, and its callers read its results as if they were stored.
    pub(super) fn is_reading(&self, id: FunctionId) -> bool {
        /// A smaller body only fetches a value, which is better seen through.
        const MIN_VALUES: usize = 10;
        let function = &self.program[id];
        function.parameters.is_empty()
            && function.ast.mutability > Mutability::Pure
            && function
                .home
                .contract
                .is_some_and(|owner| self.program[owner].ast.kind != ContractKind::Library)
            && !function.results.is_empty()
            && function.results.iter().all(|ty| matches!(ty, Type::Int { bits: 32.., .. }))
            && function
                .body
                .as_ref()
                .is_some_and(|body| body.types.len() >= MIN_VALUES || self.calls_own(body))
            && !self.subjects.lexicon.read_result(&function.ast.name).is(sctype_lexicon::Quantity::Digits)
    }

    fn calls_own(&self, body: &Body) -> bool {
        body.types.len() > 4
            && body.block.iter().filter(|instruction| matches!(instruction, Instruction::Call(_))).count() > 1
    }

    pub(super) fn readings(&mut self, id: FunctionId, context: Context) -> Vec<Value> {
        let (function, own) = (&self.program[id], self.own(context));
        let owner = function.home.contract.map(|owner| self.program[owner].ast.name).unwrap_or_default();
        let is_override =
            context.contract.is_some_and(|contract| self.program.dispatch(contract, id, None) == id);
        let name = if is_override {
            format!("{}()", function.ast.name)
        } else {
            format!("{owner}.{}()", function.ast.name)
        };
        let results = function.results.iter().enumerate().map(|(position, ty)| {
            let name = if position == 0 { name.clone() } else { format!("{name}[{position}]") };
            let value = self.field(&own, name.into(), ty);
            self.origins.remove(&value.term);
            value
        });
        results.collect()
    }

    /// A function that exchanges no values with its caller is checked once, on its own.
    fn matters_to_caller(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        let carries_types = |ty: &Type| self.program.is_numeric(ty) || ty.is_aggregate();
        let is_address = |ty: &Type| ty.is_address() || matches!(ty, Type::Missing(_));
        let validates = function.ast.mutability <= Mutability::View
            || function.ast.kind != sctype_syntax::ast::FunctionKind::Function;
        function.parameters.iter().any(|ty| carries_types(ty) || (validates && is_address(ty)))
            || function
                .results
                .iter()
                .any(|ty| carries_types(ty) || is_address(ty) || (validates && *ty == Type::Bool))
    }

    /// On its own, the callee would not know which token or feed it is given.
    fn passes_declared_address(&self, call: Invocation) -> bool {
        let declared = &self.annotations.declared_addresses;
        let is_declared = |argument: &Use| {
            self.out.terms.alternatives(argument.value.term).iter().any(|it| declared.contains(it))
        };
        !declared.is_empty() && call.arguments.iter().any(is_declared)
    }

    fn pass(&mut self, argument: &Use, ty: &Type, is_storage: bool, kind: Option<SiteKind>) -> Value {
        let value = argument.value.clone();
        match value.reference {
            Some(_) if is_storage => value,
            Some(_) => self.copy(value),
            None if ty.is_aggregate() => self.unknown_of(ty, value.term),
            None if !self.program.is_numeric(ty) => Value::plain(value.term),
            None if let Some(kind) = kind.filter(|_| value.is_typed) => {
                let site = self.site(kind, argument.span, [None, Some(argument.span)]);
                self.through(value, site)
            }
            None => value,
        }
    }

    /// A storage pointer that assembly sets is one struct for the whole project, as in a diamond.
    fn computed_slot(&mut self, id: FunctionId, arguments: &[Use], result: Value) -> Value {
        let function = &self.program[id];
        match (function.results.as_slice(), self.out.terms[result.term]) {
            ([Type::Struct(layout)], Term::Fresh(_))
                if function.ast.results[0].is_storage
                    && !function.parameters.iter().any(Type::is_aggregate) =>
            {
                let root = self.term(Term::Named(self.program[*layout].name));
                let root =
                    arguments.iter().fold(root, |root, key| self.term(Term::Element(root, key.value.term)));
                self.layout(*layout, root)
            }
            _ => result,
        }
    }

    /// `add(a, b)` and its kin are shown at the call, as the operator that they wrap.
    fn apply_wrapper(&mut self, id: FunctionId, call: Invocation) -> Option<Vec<Value>> {
        let [left, right, ..] = call.arguments else { return None };
        let op = self.wrapped_operator(id)?;
        Some(vec![self.binary(op, left.clone(), right.clone(), call.span)])
    }

    pub(super) fn square_root(&mut self, value: Value) -> Value {
        let term = self.term(Term::Binary(BinaryOp::Pow, value.term, Terms::ZERO));
        Value { term, form: value.form.times(Exponent::HALF), meaning: None, ..value }
    }
}

/// Whether every `return` gives back the first parameter, as a checked cast does.
fn returns_its_argument(body: &Body) -> bool {
    let (mut copies, mut returned) = (vec![ValueId(0)], Vec::new());
    body.walk(&mut |instruction| match instruction {
        Instruction::Let(result, Op::Bind(_, source)) if copies.contains(&source.value) => {
            copies.push(result.value)
        }
        Instruction::Return(values) => returned.extend(values.iter().map(|operand| operand.value)),
        _ => {}
    });
    !returned.is_empty() && returned.iter().all(|value| copies.contains(value))
}
