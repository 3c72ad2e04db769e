//! Statements.

use solar_parse::ast as solar;

use super::{Converter, span};
use crate::ast::{Expr, Loop, Stmt, StmtKind, Try};

impl Converter<'_> {
    pub(super) fn block(&mut self, block: &solar::Block) -> Vec<Stmt> {
        block.stmts.iter().map(|stmt| self.stmt(stmt)).collect()
    }

    fn stmt(&mut self, stmt: &solar::Stmt) -> Stmt {
        let kind = self.nested(stmt.span, |this| this.stmt_kind(stmt));
        Stmt { span: span(stmt.span), kind: kind.unwrap_or(StmtKind::Block(Vec::new())) }
    }

    fn stmt_kind(&mut self, stmt: &solar::Stmt) -> StmtKind {
        use solar::StmtKind as Kind;
        match &stmt.kind {
            Kind::Block(block) | Kind::UncheckedBlock(block) => StmtKind::Block(self.block(block)),
            Kind::Assembly(assembly) => StmtKind::Block(self.assembly(&assembly.block)),
            Kind::DeclSingle(variable) => {
                StmtKind::Declare(vec![Some(self.variable(variable))], self.optional(&variable.initializer))
            }
            Kind::DeclMulti(places, value) => {
                let variables =
                    places.iter().map(|place| place.as_ref().unspan().map(|it| self.variable(it)));
                StmtKind::Declare(variables.collect(), Some(self.expr(value)))
            }
            Kind::Expr(expr) if self.source(expr.span) == "throw" => StmtKind::Revert(Default::default()),
            Kind::Expr(expr) => StmtKind::Expr(self.expr(expr)),
            Kind::If(condition, then, otherwise) => StmtKind::If(
                self.expr(condition),
                Box::new(self.stmt(then)),
                otherwise.as_ref().map(|otherwise| Box::new(self.stmt(otherwise))),
            ),
            Kind::For { init, cond, next, body } => StmtKind::Loop(Box::new(Loop {
                init: init.as_ref().map(|init| self.stmt(init)),
                condition: self.optional(cond),
                step: self.optional(next),
                body: self.stmt(body),
                tests_first: true,
            })),
            Kind::While(condition, body) => self.while_loop(condition, body, true),
            Kind::DoWhile(body, condition) => self.while_loop(condition, body, false),
            Kind::Break => StmtKind::Break,
            Kind::Continue => StmtKind::Continue,
            Kind::Return(value) => StmtKind::Return(self.optional(value)),
            Kind::Revert(_, arguments) => StmtKind::Revert(self.arguments(arguments)),
            Kind::Emit(_, arguments) => StmtKind::Emit(self.arguments(arguments)),
            Kind::Try(attempt) => self.attempt(attempt),
            Kind::Placeholder => StmtKind::Placeholder,
        }
    }

    fn while_loop(&mut self, condition: &solar::Expr, body: &solar::Stmt, tests_first: bool) -> StmtKind {
        let condition = Some(self.expr(condition));
        StmtKind::Loop(Box::new(Loop {
            init: None,
            condition,
            step: None,
            body: self.stmt(body),
            tests_first,
        }))
    }

    fn attempt(&mut self, attempt: &solar::StmtTry) -> StmtKind {
        let call = self.expr(attempt.expr);
        let clauses = attempt.clauses.iter().map(|it| (self.variables(it.args.vars), self.block(&it.block)));
        StmtKind::Try(Box::new(Try { call, clauses: clauses.collect() }))
    }

    fn optional(&mut self, expr: &Option<&mut solar::Expr>) -> Option<Expr> {
        expr.as_ref().map(|expr| self.expr(expr))
    }
}
