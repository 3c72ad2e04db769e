//! Statements, and the φ nodes of branches and loops.

use std::mem;

use sctype_syntax::ast::{self, Expr, Span, Stmt, StmtKind};

use super::{Lowering, Typed, assigned, boxed, locals::LocalId};
use crate::*;

pub struct OpenLoop<'s> {
    ast: &'s ast::Loop,
    variables: Vec<LocalId>,
}

impl<'s> Lowering<'_, 's> {
    pub(super) fn statements(&mut self, statements: &'s [Stmt]) {
        let scope = self.locals.enter();
        statements.iter().for_each(|statement| self.statement(statement));
        self.locals.leave(scope);
    }

    fn statement(&mut self, statement: &'s Stmt) {
        match &statement.kind {
            StmtKind::Block(statements) => self.statements(statements),
            StmtKind::Declare(variables, value) => {
                self.declaration(variables, value.as_ref(), statement.span)
            }
            StmtKind::Expr(expression) => _ = self.values(expression, 0),
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.expression(condition).value();
                self.branch(condition, |this, taken| {
                    let arm = if taken { Some(then) } else { otherwise.as_ref() };
                    arm.into_iter().for_each(|arm| this.statement(arm));
                    Vec::new()
                });
            }
            StmtKind::Loop(repeat) => self.repeat(repeat, statement.span),
            StmtKind::Break => self.leave_loop(),
            StmtKind::Continue => self.next_iteration(),
            StmtKind::Return(None) => self.return_named_results(),
            StmtKind::Return(Some(value)) => {
                let values = self.values(value, self.results.len());
                self.block.push(Instruction::Return(values.iter().map(|value| value.operand).collect()));
            }
            StmtKind::Revert(arguments) => {
                self.arguments(arguments);
                self.block.push(Instruction::Revert);
            }
            StmtKind::Emit(arguments) => _ = self.arguments(arguments),
            StmtKind::Try(attempt) => {
                let wanted = attempt.clauses.first().map_or(0, |clause| clause.0.len());
                let results = self.values(&attempt.call, wanted);
                self.clauses(&attempt.clauses, &results, statement.span);
            }
            StmtKind::Placeholder => {}
        }
    }

    pub(super) fn return_named_results(&mut self) {
        if !ends(&self.block) {
            let values = self.results.iter().map(|&local| self.locals.get(local).current).collect();
            self.block.push(Instruction::Return(values));
        }
    }

    fn declaration(&mut self, variables: &'s [Option<ast::Variable>], value: Option<&'s Expr>, span: Span) {
        let values = value.map_or_else(Vec::new, |value| self.values(value, variables.len()));
        for (index, variable) in variables.iter().enumerate() {
            variable.iter().for_each(|variable| self.declare(variable, values.get(index), span));
        }
    }

    fn declare(&mut self, variable: &ast::Variable, value: Option<&Typed>, span: Span) {
        let ty = match (self.program.resolve_type(self.home, &variable.ty), value) {
            (Type::Unknown, Some(value)) => value.ty.clone(),
            (ty, _) => ty,
        };
        let initial = value.map_or_else(|| self.zero(ty.clone(), span).operand, |value| value.operand);
        let is_number = ty.is_integer();
        let local = self.locals.declare(variable, ty, initial);
        if value.is_some() || is_number {
            self.assign_local(local, initial, span);
        }
    }

    pub(super) fn assign_local(&mut self, id: LocalId, mut value: Operand, span: Span) -> Typed {
        let local = self.locals.get(id);
        let (name, ty) = (local.name, local.ty.clone());
        if ty.is_aggregate() && !local.is_storage {
            value = self.emit(Op::Copy(value.value), ty.clone(), value.span).operand;
        }
        let named = self.emit(Op::Bind(name, value), ty, span);
        self.locals.assign(id, named.operand);
        named
    }

    fn clauses(&mut self, clauses: &'s [(Vec<ast::Variable>, Vec<Stmt>)], results: &[Typed], span: Span) {
        let Some(((variables, body), rest)) = clauses.split_first() else { return };
        let run = |this: &mut Self| {
            let scope = this.locals.enter();
            for (index, variable) in variables.iter().enumerate() {
                let value = results.get(index).cloned().unwrap_or_else(|| this.unknown(variable.span));
                this.declare(variable, Some(&value), variable.span);
            }
            this.statements(body);
            this.locals.leave(scope);
        };
        if rest.is_empty() {
            return run(self);
        }
        let succeeded = self.emit(Op::Unknown, Type::Bool, span).value();
        self.branch(succeeded, |this, taken| {
            if taken {
                run(this)
            } else {
                this.clauses(rest, &[], span)
            }
            Vec::new()
        });
    }

    /// Lowers both arms, joins the locals that they assign, and returns the joins of their values.
    pub(super) fn branch(
        &mut self,
        condition: ValueId,
        mut arm: impl FnMut(&mut Self, bool) -> Vec<Typed>,
    ) -> Vec<Typed> {
        let outer = mem::take(&mut self.block);
        let mark = self.locals.mark();
        let [(then, then_values, then_changes), (otherwise, else_values, else_changes)] =
            [true, false].map(|taken| {
                let values = arm(self, taken);
                let block = boxed(mem::take(&mut self.block));
                let changes = self.locals.rewind(mark);
                (block, values, changes)
            });
        self.block = outer;

        let mut phis = Vec::new();
        let mut join = |this: &mut Self, ty: Type, arms: [Operand; 2]| {
            let result = this.new_value(ty, arms[0].span);
            phis.push(Phi { result: result.value(), arms });
            result
        };
        let mut changed: Vec<_> = then_changes.iter().chain(&else_changes).map(|change| change.0).collect();
        changed.sort_unstable();
        changed.dedup();
        for id in changed {
            let before = self.locals.get(id).current;
            let arms = [&then_changes, &else_changes].map(|changes| {
                changes.binary_search_by_key(&id, |change| change.0).map_or(before, |at| changes[at].1)
            });
            let after = match (ends(&then), ends(&otherwise)) {
                (true, _) => arms[1],
                (false, true) => arms[0],
                (false, false) => Operand {
                    // A later use is explained by the assignment, not by the value that it replaced.
                    span: arms[usize::from(arms[0].value == before.value)].span,
                    ..join(self, self.locals.get(id).ty.clone(), arms).operand
                },
            };
            self.locals.assign(id, after);
        }
        let values = (then_values.into_iter().zip(else_values))
            .map(|(a, b)| join(self, if a.ty == Type::Unknown { b.ty } else { a.ty }, [a.operand, b.operand]))
            .collect();
        self.block.push(Instruction::If(Box::new(If {
            condition,
            arms: [then, otherwise],
            phis: boxed(phis),
        })));
        values
    }

    fn repeat(&mut self, ast: &'s ast::Loop, span: Span) {
        let scope = self.locals.enter();
        ast.init.iter().for_each(|init| self.statement(init));
        let (mut locals, mut variables) = (Vec::new(), Vec::new());
        for (name, is_counter) in assigned::in_loop(ast) {
            let Some(local) = self.locals.find(name) else { continue };
            let (ty, initial) = (self.locals.get(local).ty.clone(), self.locals.get(local).current);
            let current = self.new_value(ty.clone(), initial.span).operand;
            let after = self.new_value(ty, span).value();
            self.locals.assign(local, current);
            locals.push(local);
            variables.push(LoopVariable { name, initial, current: current.value, after, is_counter });
        }
        let outer = mem::take(&mut self.block);
        self.loops.push(OpenLoop { ast, variables: locals.clone() });
        if ast.tests_first {
            self.test(ast);
        }
        self.statement(&ast.body);
        self.next_iteration();
        self.loops.pop();
        let body = boxed(mem::replace(&mut self.block, outer));
        for (&local, variable) in locals.iter().zip(&variables) {
            self.locals.assign(local, Operand { value: variable.after, span: variable.initial.span });
        }
        self.block.push(Instruction::Loop(Box::new(Loop { variables, body })));
        self.locals.leave(scope);
    }

    fn test(&mut self, ast: &'s ast::Loop) {
        let Some(condition) = &ast.condition else { return };
        let condition = self.expression(condition).value();
        self.branch(condition, |this, holds| {
            if !holds {
                this.leave_loop();
            }
            Vec::new()
        });
    }

    fn next_iteration(&mut self) {
        let Some(ast) = self.loops.last().map(|open| open.ast).filter(|_| !ends(&self.block)) else { return };
        ast.step.iter().for_each(|step| _ = self.values(step, 0));
        if !ast.tests_first {
            self.test(ast);
        }
        self.block.push(Instruction::Continue(self.loop_values()));
    }

    fn leave_loop(&mut self) {
        if !self.loops.is_empty() {
            self.block.push(Instruction::Break(self.loop_values()));
        }
    }

    fn loop_values(&self) -> Vec<Operand> {
        let variables = self.loops.last().into_iter().flat_map(|open| &open.variables);
        variables.map(|&local| self.locals.get(local).current).collect()
    }
}

/// Whether control never reaches the end of a block.
fn ends(block: &[Instruction]) -> bool {
    match block.last() {
        Some(Instruction::If(branch)) => branch.arms.iter().all(|arm| ends(arm)),
        Some(
            Instruction::Return(_) | Instruction::Revert | Instruction::Break(_) | Instruction::Continue(_),
        ) => true,
        _ => false,
    }
}
