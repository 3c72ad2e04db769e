//! The slip of a plain product or quotient in place of a fixed-point one, such as `a * b` for `wmul(a, b)`.

use std::collections::HashMap;

use sctype_syntax::{SourceFile, Sources, ast::*};

use super::{Site, Slip, scale::Constants, words};
use crate::walk::{self, Node, last_name};

const OPERATIONS: [(&str, &str); 4] = [("multiply", "*"), ("mul", "*"), ("divide", "/"), ("div", "/")];
/// What the rest of a helper's name must hold to show that it rescales, when its source does not.
const BASES: [&str; 7] = ["w", "r", "wad", "ray", "decimal", "precise", "percent"];

/// Whether each function of two parameters that the project defines is fixed-point, by its name.
pub struct Helpers(HashMap<Name, bool>);

impl Helpers {
    pub fn of(sources: &Sources, constants: &Constants) -> Self {
        let mut helpers = HashMap::new();
        for file in &sources.files {
            for function in walk::functions(&file.ast).filter(|it| it.body.is_some()) {
                let (Some((_, rest)), [a, b]) = (operation(&function.name), &function.parameters[..]) else {
                    continue;
                };
                let is_scale = |node| matches!(node, Node::Expr(expr) if constants.is_constant_scale(expr));
                let rescales = names_a_base(&rest) || walk::nodes(file, function).into_iter().any(is_scale);
                let is_integer = |it: &Variable| matches!(it.ty, Type::Int { .. });
                // Calls are matched by name, so every overload must qualify.
                *helpers.entry(function.name).or_insert(true) &=
                    rescales && [a, b].into_iter().chain(&function.results).all(is_integer);
            }
        }
        Self(helpers)
    }

    pub fn sites(&self, file: &SourceFile, function: &Function) -> Vec<Site> {
        let site = |node| {
            let Node::Expr(Expr { kind: ExprKind::Call { callee, arguments }, span }) = node else {
                return None;
            };
            let name = last_name(callee)?;
            let (operator, rest) = operation(&name)?;
            let operands = match (&callee.kind, &arguments[..]) {
                (ExprKind::Member(receiver, _), [b]) => [&**receiver, &b.value],
                (ExprKind::Member(receiver, _), _) if !is_library(receiver) => return None,
                (_, [a, b]) if a.name.is_none() => [&a.value, &b.value],
                _ => return None,
            };
            let [a, b] = operands.map(|it| operand(file, it));
            let is_fixed_point = self.0.get(&name).copied().unwrap_or_else(|| names_a_base(&rest));
            is_fixed_point.then(|| (Slip::DropFixedPoint, *span, format!("({a} {operator} {b})")))
        };
        walk::nodes(file, function).into_iter().filter_map(site).collect()
    }
}

/// The one operator that a name stands for, and the rest of its words. `wmul` is `w` and `mul`.
fn operation(name: &str) -> Option<(&'static str, Vec<String>)> {
    let (mut operators, mut rest) = (Vec::new(), Vec::new());
    for word in words(name).into_iter().map(str::to_lowercase) {
        let split = OPERATIONS.iter().find_map(|&(verb, operator)| {
            Some((word.strip_suffix(verb).filter(|prefix| prefix.len() < 2)?, operator))
        });
        operators.extend(split.map(|(_, operator)| operator));
        rest.push(split.map_or(&*word, |(prefix, _)| prefix).to_owned());
    }
    (operators.len() == 1).then(|| (operators[0], rest))
}

fn names_a_base(words: &[String]) -> bool {
    words.iter().any(|word| BASES.contains(&word.as_str()))
}

/// Tells `Math.wmul(a, b)` from `a.wmul(b, rounding)`. The library's source may be absent.
fn is_library(receiver: &Expr) -> bool {
    last_name(receiver)
        .is_some_and(|name| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase))
}

fn operand(file: &SourceFile, expr: &Expr) -> String {
    let text = walk::text(file, expr.span);
    let is_compound = matches!(expr.kind, ExprKind::Chain(..) | ExprKind::Ternary(_) | ExprKind::Assign(..));
    if is_compound { format!("({text})") } else { text.to_owned() }
}
