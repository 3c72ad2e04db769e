//! Walks the instructions of a body, through its branches and loops.

use std::mem;

use sctype_ir::{Block, Environment, If, Instruction, Loop, Op, Type};
use sctype_syntax::ast::{BinaryOp, Name};

use super::*;

/// One way out of a function or a loop.
pub struct Exit {
    pub guard: GuardId,
    pub values: Vec<Use>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Reverted,
    Jumped,
    Next,
}

impl Collector<'_, '_> {
    /// Runs the current frame and returns its results.
    pub(super) fn run_body(&mut self) -> Vec<Use> {
        let base = self.entry.guard;
        self.block(&self.frame.body.block);
        let exits = mem::take(&mut self.frame.returns);
        // With one way out, what the function required still holds for its caller.
        self.return_to(base);
        if let [only] = exits.as_slice() {
            self.resume(base, only.guard);
        }
        let types = self.frame.function.map_or(&[][..], |id| &self.program[id].results);
        let results = types.iter().enumerate().map(|(index, ty)| match exits.as_slice() {
            [only] if index < only.values.len() => {
                let Use { value, span } = only.values[index].clone();
                Use { value: self.define(None, value, span, span), span }
            }
            _ => self.join_exits(base, &exits, index, ty),
        });
        let results: Vec<_> = results.collect();
        self.expect_of_results(&results);
        self.close_visit(&results);
        results
    }

    fn block(&mut self, block: &Block) -> Flow {
        self.entry.steps += block.len();
        for instruction in block {
            match instruction {
                Instruction::Let(result, op) => {
                    let value = self.operation(op, *result);
                    self.set(result.value, value);
                }
                Instruction::Call(call) => self.call(call),
                Instruction::Store { target, ty, value, span } => {
                    let (source, ty) = (self.operand(*value), self.frame.body.resolve(*ty));
                    let source =
                        Use { span: source.span, value: self.hold_value(None, source, ty, span.start) };
                    self.store(**target, ty, source, *span)
                }
                Instruction::Assume(condition) => self.assume(self.get(*condition).term, true, false),
                Instruction::If(branch) => match self.branch(branch) {
                    Flow::Next => {}
                    flow => return flow,
                },
                Instruction::Loop(repeat) => self.repeat(repeat),
                Instruction::Continue(values) | Instruction::Break(values) | Instruction::Return(values) => {
                    let values = match instruction {
                        Instruction::Return(_) => self.hold_results(values),
                        _ => values.iter().map(|&v| self.operand(v)).collect(),
                    };
                    if let (Instruction::Return(_), [result], Some(id)) =
                        (instruction, &values[..], self.frame.function)
                        && let Some(declared) = self.program[id].ast.results.first()
                    {
                        self.lint_price(declared.name.unwrap_or_default(), &result.value, result.span);
                    }
                    let exit = Exit { guard: self.entry.guard, values };
                    match (instruction, self.frame.jumps.last_mut()) {
                        (Instruction::Continue(_), Some([repeats, _])) => repeats.push(exit),
                        (Instruction::Break(_), Some([_, breaks])) => breaks.push(exit),
                        _ => self.frame.returns.push(exit),
                    }
                    return Flow::Jumped;
                }
                Instruction::Revert => return Flow::Reverted,
            }
        }
        Flow::Next
    }

    fn operation(&mut self, op: &Op, result: Operand) -> Value {
        let ty = self.frame.body.ty(result.value);
        match op {
            Op::Constant(constant) => self.literal(constant),
            Op::Bool(value) => Value::plain(self.term(Term::Bool(*value))),
            Op::Text(text) => Value::plain(self.term(Term::Text(*text))),
            Op::Environment(what) => self.environment(*what),
            Op::Load(location) => self.load(*location, ty, result.span),
            Op::Length(array) => Value::plain(self.length(self.get(*array).term)),
            Op::Balance(_) => Value::typed(self.out.terms.fresh(), self.atom(Atom::Token(Terms::NATIVE))),
            Op::Binary(op, left, right) => {
                let types = [left, right].map(|operand| self.frame.body.ty(operand.value));
                let is_numeric = types.iter().all(|ty| self.program.is_numeric(ty));
                let (left, right) = (self.operand(*left), self.operand(*right));
                match op {
                    BinaryOp::And | BinaryOp::Or => {
                        self.lint_connective(*op, [&left, &right], result.span);
                        Value::plain(self.out.terms.connect(*op, left.value.term, right.value.term))
                    }
                    BinaryOp::Eq | BinaryOp::Ne if !is_numeric || !types.iter().any(|ty| ty.is_integer()) => {
                        let same = self.out.terms.same(left.value.term, right.value.term);
                        Value::plain(if *op == BinaryOp::Eq { same } else { self.out.terms.not(same) })
                    }
                    _ if is_numeric || *ty != Type::Bool => self.binary(*op, left, right, result.span),
                    _ => Value::plain(self.comparison(*op, left.value.term, right.value.term)),
                }
            }
            Op::Negate(value) => self.negate(self.get(*value).clone()),
            Op::Not(value) => Value::plain(self.out.terms.not(self.get(*value).term)),
            Op::Bind(name, operand) => {
                let mut value = self.get(operand.value).clone();
                if self.program.is_numeric(ty) {
                    value = self.unpack_decimals(*name, value);
                    value = self.define(Some(*name), value, result.span, operand.span);
                    self.excuse_digit_products(*name, result.span);
                    self.lint_fee(*name, &value, operand.span);
                    self.lint_price(*name, &value, operand.span);
                    self.expect_of_local(*name, &value, result.span);
                } else if value.reference.is_none() {
                    value = if ty.is_aggregate() {
                        self.unknown_of(ty, value.term)
                    } else {
                        Value::plain(value.term)
                    };
                }
                if let (Some(function), true) = (self.frame.function, ty.element().is_some()) {
                    self.name_array(function, *name, &value);
                }
                self.note_name(*name, &value);
                let value =
                    self.hold_value(Some(*name), Use { value, span: operand.span }, ty, result.span.start);
                self.declare_local(*name, value, result.span)
            }
            Op::Copy(value) => self.copy(self.get(*value).clone()),
            Op::Reinterpret(value) => match self.get(*value).clone() {
                constant if self.out.terms.as_constant(constant.term).is_some() => constant,
                other => self.unknown_number(other.term),
            },
            Op::Allocate => self.allocate(ty),
            Op::Hash(parts) => {
                let mut list = Terms::ZERO;
                for part in parts {
                    list = self.term(Term::Pair(list, self.get(*part).term));
                }
                Value::plain(list)
            }
            Op::Unknown => {
                let term = self.out.terms.fresh();
                self.unknown_of(ty, term)
            }
        }
    }

    fn environment(&mut self, what: Environment) -> Value {
        let form = match what {
            Environment::This => return Value::plain(self.frame.context.this),
            Environment::Sender => return Value::plain(self.frame.context.sender),
            Environment::Value => self.atom(Atom::Token(Terms::NATIVE)),
            Environment::Timestamp => Form::of(Symbols::SECONDS),
            Environment::BlockNumber => Form::of(Symbols::BLOCKS),
        };
        Value::typed(self.term(Term::Input { entry: self.entry.number, name: what.spelling().into() }), form)
    }

    /// A product or a quotient becomes a site when it is named or returned, so that one wrong
    /// formula is blamed once and not at each of its uses.
    fn define(&mut self, name: Option<Name>, value: Value, span: Span, source: Span) -> Value {
        if !value.is_typed
            || self.frame.is_arithmetic
            || value.form.terms().len() == 1 && value.form.terms()[0].1 == sctype_units::Exponent::ONE
        {
            return value;
        }
        let site = self.site(SiteKind::Definition(name), span, [None, Some(source)]);
        self.through(value, site)
    }

    fn branch(&mut self, branch: &If) -> Flow {
        let condition = self.get(branch.condition).term;
        if let Some(holds) = self.decide(condition) {
            let arm = usize::from(!holds);
            let flow = self.block(&branch.arms[arm]);
            branch.phis.iter().for_each(|phi| self.set(phi.result, self.get(phi.arms[arm].value).clone()));
            return flow;
        }
        let base = self.entry.guard;
        let reverts = branch.arms.iter().any(|arm| matches!(arm.last(), Some(Instruction::Revert)));
        let mark = self.entry.heap.mark();
        let arms = [0, 1].map(|arm| {
            self.assume(condition, arm == 0, !reverts);
            let flow = self.block(&branch.arms[arm]);
            let guard = self.entry.guard;
            self.return_to(base);
            join::Arm { flow, guard, writes: self.entry.heap.rewind(mark) }
        });
        let flows = [arms[0].flow, arms[1].flow];
        let survivor = (flows[0] != flows[1]).then_some(usize::from(flows[0] < flows[1]));
        for phi in &branch.phis {
            let value = match survivor {
                Some(arm) => self.get(phi.arms[arm].value).clone(),
                None => {
                    let values = [0, 1].map(|arm| (arms[arm].guard, self.operand(phi.arms[arm])));
                    self.join_pair(condition, values, self.frame.body.ty(phi.result))
                }
            };
            self.set(phi.result, value);
        }
        if let Some(arm) = survivor {
            self.resume(base, arms[arm].guard);
        }
        self.join_writes(condition, arms, survivor);
        flows[0].max(flows[1])
    }

    /// One pass suffices, because each φ has a variable that the next iteration must agree with.
    fn repeat(&mut self, repeat: &Loop) {
        let base = self.entry.guard;
        let iteration = self.term(Term::Iteration);
        for variable in &repeat.variables {
            let initial = self.operand(variable.initial);
            let (ty, term) =
                (self.frame.body.ty(variable.current), self.term(Term::Field(iteration, variable.name)));
            let current = match initial.value.reference {
                Some(_) => initial.value,
                None if variable.is_counter => {
                    Value { term, form: self.counter_form(&initial.value), ..initial.value }
                }
                None if self.program.is_numeric(ty) => {
                    let current = Value { meaning: initial.value.meaning, ..self.unknown_number(term) };
                    self.flow_into(&current.form, base, &initial, SiteKind::Carry(false));
                    current
                }
                None => Value::plain(term),
            };
            self.set(variable.current, current);
        }
        self.entry.loops.push(iteration);
        self.frame.jumps.push(Default::default());
        self.block(&repeat.body);
        let [repeats, breaks] = self.frame.jumps.pop().unwrap_or_default();
        self.entry.loops.pop();
        self.return_to(base);
        for (index, variable) in repeat.variables.iter().enumerate() {
            let current = self.get(variable.current).clone();
            for exit in repeats.iter().filter(|_| current.is_typed) {
                self.lose_product(exit.values[index].value.term);
                if !self.is_split(current.term, exit.values[index].value.term) {
                    self.flow_into(&current.form, exit.guard, &exit.values[index], SiteKind::Carry(true));
                }
            }
            let after = self.join_exits(base, &breaks, index, self.frame.body.ty(variable.after)).value;
            let term =
                if after.reference.is_some() { after.term } else { self.term(Term::Fresh(variable.name)) };
            self.set(variable.after, Value { term, ..after });
        }
    }

    fn counter_form(&self, initial: &Value) -> Form {
        if initial.is_typed { initial.form.clone() } else { Form::default() }
    }
}
