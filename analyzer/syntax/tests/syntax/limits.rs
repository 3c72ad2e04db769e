use sctype_syntax::ast::{ExprKind, StmtKind};
use sctype_syntax::parse;

use crate::render::unit;

/// Functions that nest `depth` times, each in its own way.
fn nested(depth: usize) -> Vec<String> {
    let shapes = [
        ("x = ", "(", "1", ")", ";"),
        ("x = ", "g(a + ", "1", ")", ";"),
        ("x = ", "2 ** ", "1", "", ";"),
        ("x = ", "- ", "1", "", ";"),
        ("x = ", "c ? 1 : ", "1", "", ";"),
        ("x = a", "", "", ".add(b)", ";"),
        ("", "if (c) {} else ", "{}", "", ""),
        ("", "{", "", "}", ""),
        ("", "mapping(uint => ", "uint", ")", " storage m;"),
        ("assembly { x := ", "add(1, ", "1", ")", "}"),
        ("assembly {", "if c {", "", "}", "}"),
    ];
    let write = |(start, open, middle, close, end): (&str, &str, &str, &str, &str)| {
        format!("function f() {{ {start}{}{middle}{}{end} }}", open.repeat(depth), close.repeat(depth))
    };
    shapes.map(write).into()
}

#[test]
fn nesting_within_the_limit_parses() {
    for text in nested(120) {
        assert!(unit(&text).items.functions[0].body.is_some());
    }
}

#[test]
fn deeper_nesting_costs_the_function() {
    let (open, close) = ("g(a || b && c == d < e | f ^ g & h << i + j * ".repeat(120), ")".repeat(120));
    let many_operators_per_level = format!("function f() {{ {open}1{close}; }}");
    for text in nested(20_000).into_iter().chain([many_operators_per_level]) {
        let (unit, errors) = parse(&text);
        let messages: Vec<_> = errors.iter().map(|error| &error.message).collect();
        assert_eq!(messages, ["nesting is deeper than the limit of 128 levels"], "{text:.60}");
        assert!(unit.items.functions[0].body.is_none());
    }
}

#[test]
fn a_long_sum_is_flat() {
    let unit = unit(&format!("function f() {{ a{}; }}", " - b ** 2".repeat(50_000)));
    let StmtKind::Expr(sum) = &unit.items.functions[0].body.as_ref().unwrap()[0].kind else { panic!() };
    assert!(matches!(&sum.kind, ExprKind::Chain(_, rest) if rest.len() == 50_000));
}

#[test]
fn errors_are_capped() {
    let (_, errors) = parse(&"?;".repeat(10_000));
    assert_eq!(errors.len(), 100);
    assert_eq!(errors[99].message, "too many syntax errors; the rest is skipped");
}
