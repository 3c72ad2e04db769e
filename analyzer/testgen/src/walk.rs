//! Visits the parts of a syntax tree, outside inline assembly.

use sctype_syntax::{SourceFile, ast::*};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

pub fn text(file: &SourceFile, span: Span) -> &str {
    &file.text[span.start as usize..span.end as usize]
}

/// The declarations at file level, then those of each contract.
pub fn scopes(unit: &SourceUnit) -> impl Iterator<Item = &Items> {
    std::iter::once(&unit.items).chain(unit.contracts.iter().map(|contract| &contract.items))
}

pub fn functions(unit: &SourceUnit) -> impl Iterator<Item = &Function> {
    scopes(unit).flat_map(|items| &items.functions)
}

/// Every statement and expression of a function's body, parents first.
pub fn nodes<'a>(file: &SourceFile, function: &'a Function) -> Vec<Node<'a>> {
    let mut nodes: Vec<_> = function.body.iter().flatten().map(Node::Stmt).collect();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        next += 1;
        match node {
            Node::Stmt(stmt) if is_assembly(file, stmt) => {}
            Node::Stmt(stmt) => push_statement_parts(stmt, &mut nodes),
            Node::Expr(expr) => nodes.extend(operands(expr).into_iter().map(Node::Expr)),
        }
    }
    nodes
}

/// The function's body and each block in it, with the offset at which it ends.
pub fn blocks<'a>(file: &SourceFile, function: &'a Function) -> impl Iterator<Item = (&'a Vec<Stmt>, u32)> {
    let inner = nodes(file, function).into_iter().filter_map(|node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Block(stmts), span }) => Some((stmts, span.end)),
        _ => None,
    });
    function.body.iter().map(|stmts| (stmts, function.span.end)).chain(inner)
}

fn is_assembly(file: &SourceFile, stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Block(_)) && text(file, stmt.span).starts_with("assembly")
}

fn push_statement_parts<'a>(stmt: &'a Stmt, nodes: &mut Vec<Node<'a>>) {
    let (exprs, stmts): (Vec<&Expr>, Vec<&Stmt>) = match &stmt.kind {
        StmtKind::Block(inner) => (vec![], inner.iter().collect()),
        StmtKind::Declare(_, value) | StmtKind::Return(value) => (value.iter().collect(), vec![]),
        StmtKind::Expr(expr) => (vec![expr], vec![]),
        StmtKind::If(condition, then, otherwise) => {
            (vec![condition], std::iter::once(&**then).chain(otherwise.as_deref()).collect())
        }
        StmtKind::Loop(it) => {
            (it.condition.iter().chain(&it.step).collect(), it.init.iter().chain([&it.body]).collect())
        }
        StmtKind::Revert(arguments) | StmtKind::Emit(arguments) => (values(arguments).collect(), vec![]),
        StmtKind::Try(it) => (vec![&it.call], it.clauses.iter().flat_map(|(_, body)| body).collect()),
        StmtKind::Break | StmtKind::Continue | StmtKind::Placeholder => return,
    };
    nodes.extend(exprs.into_iter().map(Node::Expr).chain(stmts.into_iter().map(Node::Stmt)));
}

pub fn operands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Member(inner, _) | ExprKind::Unary(_, inner) => vec![inner],
        ExprKind::Index(left, right) | ExprKind::Paying(left, right) | ExprKind::Assign(left, _, right) => {
            vec![left, right]
        }
        ExprKind::Call { callee, arguments } => std::iter::once(&**callee).chain(values(arguments)).collect(),
        ExprKind::Chain(first, rest) => {
            std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect()
        }
        ExprKind::Ternary(parts) => parts.iter().collect(),
        ExprKind::Tuple(places) => places.iter().flatten().collect(),
        ExprKind::Array(elements) => elements.iter().collect(),
        _ => vec![],
    }
}

pub fn values(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
    arguments.iter().map(|argument| &argument.value)
}

/// The `b` of `b` and of `a.b`.
pub fn last_name(expr: &Expr) -> Option<Name> {
    match expr.kind {
        ExprKind::Name(name) | ExprKind::Member(_, name) => Some(name),
        _ => None,
    }
}
