//! Finds the names that a loop assigns, which are those that need a φ at its head.

use sctype_syntax::ast::{self, Expr, ExprKind, Name, Stmt, StmtKind, UnaryOp};

/// Each name once, with whether every assignment to it is a step by one.
pub fn in_loop(ast: &ast::Loop) -> Vec<(Name, bool)> {
    let mut assigned = Assigned(Vec::new());
    assigned.in_loop(ast);
    assigned.0.sort_unstable();
    assigned.0.dedup_by_key(|entry| entry.0);
    assigned.0
}

struct Assigned(Vec<(Name, bool)>);

impl Assigned {
    fn in_loop(&mut self, ast: &ast::Loop) {
        ast.condition.iter().chain(&ast.step).for_each(|expression| self.in_expression(expression));
        self.in_statement(&ast.body);
    }

    fn in_statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Block(statements) => statements.iter().for_each(|inner| self.in_statement(inner)),
            StmtKind::Declare(_, Some(value)) | StmtKind::Expr(value) => self.in_expression(value),
            StmtKind::If(condition, then, otherwise) => {
                self.in_expression(condition);
                otherwise.iter().chain([then]).for_each(|arm| self.in_statement(arm));
            }
            StmtKind::Loop(inner) => {
                inner.init.iter().for_each(|init| self.in_statement(init));
                self.in_loop(inner);
            }
            StmtKind::Try(attempt) => {
                attempt
                    .clauses
                    .iter()
                    .flat_map(|clause| &clause.1)
                    .for_each(|inner| self.in_statement(inner));
            }
            _ => {}
        }
    }

    fn in_expression(&mut self, expression: &Expr) {
        match &expression.kind {
            ExprKind::Assign(target, op, value) => {
                let by_one = matches!(&value.kind, ExprKind::Number { value, .. } if num_traits::One::is_one(&**value));
                self.target(target, op.is_some() && by_one);
                self.in_expression(value);
            }
            ExprKind::Unary(UnaryOp::Negate | UnaryOp::Not | UnaryOp::BitNot, inner)
            | ExprKind::Paying(inner, _)
            | ExprKind::Member(inner, _) => {
                self.in_expression(inner);
            }
            ExprKind::Unary(op, target) => self.target(target, *op != UnaryOp::Delete),
            ExprKind::Index(base, index) => [base, index].into_iter().for_each(|e| self.in_expression(e)),
            ExprKind::Ternary(parts) => parts.iter().for_each(|e| self.in_expression(e)),
            ExprKind::Chain(first, rest) => {
                self.in_expression(first);
                rest.iter().for_each(|link| self.in_expression(&link.1));
            }
            ExprKind::Call { arguments, .. } => arguments.iter().for_each(|a| self.in_expression(&a.value)),
            _ => {}
        }
    }

    fn target(&mut self, target: &Expr, is_step: bool) {
        match &target.kind {
            ExprKind::Name(name) => self.0.push((*name, is_step)),
            ExprKind::Tuple(parts) => parts.iter().flatten().for_each(|part| self.target(part, false)),
            _ => self.in_expression(target),
        }
    }
}
