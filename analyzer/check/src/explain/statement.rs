//! Source text for findings: the heading that the original tool prints, and code within a sentence.

use sctype_syntax::ast::{Expr, ExprKind, Function, Span, Stmt, StmtKind};

pub fn one_line(text: &str, span: Span) -> String {
    let text = text.get(span.start as usize..span.end as usize).unwrap_or_default();
    let code = text.lines().map(|line| {
        line.split_once("//").filter(|parts| !parts.0.contains(['"', '\''])).map_or(line, |parts| parts.0)
    });
    let joined = code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    joined.replace("( ", "(").replace(" )", ")").replace(" .", ".").trim_end_matches(';').to_owned()
}

/// Code that is too long for a sentence, with its middle left out.
pub fn shortened(line: &str) -> String {
    const HEAD: usize = 36;
    const TAIL: usize = 24;
    let starts: Vec<_> = line.char_indices().map(|character| character.0).collect();
    match starts.len().checked_sub(TAIL).filter(|&tail| tail > HEAD + 4) {
        Some(tail) => format!("{}…{}", &line[..starts[HEAD]], &line[starts[tail]..]),
        None => line.to_owned(),
    }
}

/// "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Whether the names in `code` are still in scope at a later place: no block has closed between them.
pub fn is_visible(function: &Function, code: Span, at: Span) -> bool {
    let mut level: Vec<_> = function.body.iter().flatten().collect();
    while let Some(statement) = level.iter().find(|statement| statement.span.contains(code)) {
        if !statement.span.contains(at) {
            return code.end <= at.start
                && matches!(statement.kind, StmtKind::Declare(..) | StmtKind::Expr(_));
        }
        level = children(statement);
    }
    code.end <= at.start && function.span.contains(code)
}

pub fn head(text: &str, function: Option<&Function>, at: Span) -> (String, String) {
    let show = |span| one_line(text, span);
    let statement = function.and_then(|function| innermost(function.body.as_ref()?, at));
    match statement.map(|statement| (&statement.kind, statement.span)) {
        Some((StmtKind::Declare(variables, Some(value)), _)) => {
            let names: Vec<_> =
                variables.iter().flatten().filter_map(|variable| Some(variable.name?.as_str())).collect();
            let names = names.join(", ");
            (names.clone(), format!("NEW VARIABLE {names} = {}", show(value.span)))
        }
        Some((StmtKind::Expr(Expr { kind: ExprKind::Assign(target, ..), .. }), span)) => {
            (show(target.span), format!("EXPRESSION {}", show(span)))
        }
        Some((StmtKind::Return(Some(value)), _)) => (show(at), format!("RETURN {}", show(value.span))),
        Some((StmtKind::If(condition, ..), _)) => (show(at), format!("IF {}", show(condition.span))),
        Some((StmtKind::Expr(_) | StmtKind::Emit(_), span)) => {
            (show(at), format!("EXPRESSION {}", show(span)))
        }
        _ => (show(at), format!("EXPRESSION {}", show(at))),
    }
}

fn innermost<'s>(statements: impl IntoIterator<Item = &'s Stmt>, at: Span) -> Option<&'s Stmt> {
    let statement = statements.into_iter().find(|statement| statement.span.contains(at))?;
    innermost(children(statement), at).or(Some(statement))
}

fn children(statement: &Stmt) -> Vec<&Stmt> {
    match &statement.kind {
        StmtKind::Block(inner) => inner.iter().collect(),
        StmtKind::If(_, then, otherwise) => otherwise.iter().chain([then]).map(|arm| &**arm).collect(),
        StmtKind::Loop(repeat) => repeat.init.iter().chain([&repeat.body]).collect(),
        StmtKind::Try(attempt) => attempt.clauses.iter().flat_map(|clause| &clause.1).collect(),
        _ => Vec::new(),
    }
}
