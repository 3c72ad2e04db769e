//! The variable and the statement that head a finding, as the original tool words them.

use sctype_syntax::ast::{Expr, ExprKind, Function, Span, Stmt, StmtKind};

pub fn one_line(text: &str, span: Span) -> String {
    let text = text.get(span.start as usize..span.end as usize).unwrap_or_default();
    let code = text.lines().map(|line| {
        line.split_once("//").filter(|parts| !parts.0.contains(['"', '\''])).map_or(line, |parts| parts.0)
    });
    let joined = code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    joined.replace("( ", "(").replace(" )", ")").replace(" .", ".").trim_end_matches(';').to_owned()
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
    let statement = statements
        .into_iter()
        .find(|statement| statement.span.start <= at.start && at.end <= statement.span.end)?;
    let inner: Vec<&Stmt> = match &statement.kind {
        StmtKind::Block(inner) => inner.iter().collect(),
        StmtKind::If(_, then, otherwise) => otherwise.iter().chain([then]).map(|arm| &**arm).collect(),
        StmtKind::Loop(repeat) => repeat.init.iter().chain([&repeat.body]).collect(),
        StmtKind::Try(attempt) => attempt.clauses.iter().flat_map(|clause| &clause.1).collect(),
        _ => Vec::new(),
    };
    innermost(inner, at).or(Some(statement))
}
