//! Writes trees as short strings, for tests to compare.

use sctype_syntax::ast::*;
use sctype_syntax::parse;

/// The tree of a text that must have no errors.
pub fn unit(text: &str) -> SourceUnit {
    let (unit, errors) = parse(text);
    assert_eq!(errors, [], "in {text}");
    unit
}

/// The given statements after a round trip through the parser.
pub fn body(statements: &str) -> String {
    let unit = unit(&format!("contract C {{ function f() public {{ {statements} }} }}"));
    block(unit.contracts[0].items.functions[0].body.as_ref().unwrap())
}

fn block(stmts: &[Stmt]) -> String {
    join(stmts, "; ", stmt)
}

fn stmt(it: &Stmt) -> String {
    match &it.kind {
        StmtKind::Block(stmts) => format!("{{{}}}", block(stmts)),
        StmtKind::Declare(places, value) => {
            let variable = |it: &Variable| format!("{}: {}", it.name.unwrap(), ty(&it.ty));
            let places = join(places, ", ", |place| place.as_ref().map_or("_".into(), variable));
            format!("let {places} = {}", optional(value))
        }
        StmtKind::Expr(value) => expr(value),
        StmtKind::If(condition, then, None) => format!("if {} {}", expr(condition), stmt(then)),
        StmtKind::Revert(values) => format!("revert[{}]", arguments(values)),
        StmtKind::Loop(it) => {
            let keyword = if it.tests_first { "while" } else { "do" };
            format!("{keyword} {} step {} {}", optional(&it.condition), optional(&it.step), stmt(&it.body))
        }
        other => format!("{other:?}"),
    }
}

fn expr(it: &Expr) -> String {
    match &it.kind {
        ExprKind::Number { value, is_time } => format!("{value}{}", if *is_time { "s" } else { "" }),
        ExprKind::Text(text) => format!("'{text}'"),
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Member(base, name) => format!("{}.{name}", expr(base)),
        ExprKind::Call { callee, arguments: values } => format!("{}({})", expr(callee), arguments(values)),
        ExprKind::Paying(call, value) => format!("{}{{{}}}", expr(call), expr(value)),
        ExprKind::Unary(op, operand) => format!("{op:?}({})", expr(operand)),
        ExprKind::Chain(first, rest) => {
            format!(
                "({} {})",
                expr(first),
                join(rest, " ", |(op, operand)| format!("{op:?} {}", expr(operand)))
            )
        }
        ExprKind::Assign(place, None, value) => format!("{} = {}", expr(place), expr(value)),
        ExprKind::Tuple(places) => format!("<{}>", join(places, ", ", optional)),
        ExprKind::Type(it) => ty(it),
        other => format!("{other:?}"),
    }
}

fn ty(it: &Type) -> String {
    match it {
        Type::Int { signed, bits } => format!("{}{bits}", if *signed { "i" } else { "u" }),
        Type::Array(element) => format!("{}[]", ty(element)),
        Type::Named(path) => join(path, ".", Name::to_string),
        other => format!("{other:?}"),
    }
}

fn arguments(values: &[Argument]) -> String {
    join(values, ", ", |it| it.name.map_or(String::new(), |name| format!("{name}: ")) + &expr(&it.value))
}

fn optional(value: &Option<Expr>) -> String {
    value.as_ref().map_or("_".into(), expr)
}

fn join<T>(items: &[T], separator: &str, write: impl Fn(&T) -> String) -> String {
    items.iter().map(write).collect::<Vec<_>>().join(separator)
}
