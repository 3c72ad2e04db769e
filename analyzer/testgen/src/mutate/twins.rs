//! Slips that put a name in place of its twin: `div` for `mul`, shares for assets, token 1 for token 0.

use std::collections::HashSet;

use sctype_syntax::{SourceFile, Sources, ast::*, lexemes};

use super::{Site, Slip, has_word, words};
use crate::walk::{self, Node, last_name};

const OPERATIONS: &[(&str, &str)] = &[("mul", "div"), ("Mul", "Div")];
const HOLDINGS: &[(&str, &str)] = &[("Shares", "Assets"), ("Share", "Asset")];
/// Each pair rounds the same way and converts in opposite directions.
const PREVIEWS: &[(&str, &str)] = &[("Deposit", "Redeem"), ("Withdraw", "Mint")];
const SIDES: &[(&str, &str)] = &[("0", "1")];
/// Tells `amount0` from `slot0` and `prod0`.
const OF_A_TOKEN: &[&str] =
    &["token", "tokens", "currency", "amount", "reserve", "balance", "fee", "fees", "price", "delta"];

/// The names that a slip can use and still compile.
pub struct Names {
    /// Functions, state variables and fields that the project declares, and whatever it calls.
    members: HashSet<Name>,
}

impl Names {
    pub fn of(sources: &Sources) -> Self {
        let (mut members, mut called) = (HashSet::new(), HashSet::new());
        for file in &sources.files {
            for items in walk::scopes(&file.ast) {
                let fields = items.structs.iter().flat_map(|it| &it.fields);
                members.extend(items.variables.iter().chain(fields).filter_map(|variable| variable.name));
                for function in &items.functions {
                    members.insert(function.name);
                    called.extend(
                        walk::nodes(file, function).into_iter().filter_map(callee).filter_map(last_name),
                    );
                }
            }
        }
        // A math library whose source is absent is taken to divide wherever it multiplies.
        let absent: Vec<_> = called.difference(&members).flat_map(|name| other_operation(name)).collect();
        members.extend(called.into_iter().chain(absent.iter().map(Name::from)));
        Self { members }
    }

    pub fn sites(&self, file: &SourceFile, function: &Function) -> Vec<Site> {
        let locals = locals(file, function);
        let exists = |twin: &str, used: &Expr| {
            let is_local = |name: &str| {
                matches!(used.kind, ExprKind::Name(_))
                    && locals.iter().any(|&(local, scope)| {
                        local == name && (scope.start..scope.end).contains(&used.span.start)
                    })
            };
            let replaces_local = last_name(used).is_some_and(|name| is_local(&name));
            is_local(twin) || !replaces_local && self.members.contains(&Name::from(twin))
        };
        let site = |kind, used: &Expr, twins_of: fn(&str) -> Vec<String>| {
            let name = last_name(used)?;
            let twin =
                twins_of(&name).into_iter().find(|twin| *twin != name.as_str() && exists(twin, used))?;
            let within =
                lexemes(walk::text(file, used.span)).filter(|it| it.text == name.as_str()).last()?.span;
            let span = Span { start: used.span.start + within.start, end: used.span.start + within.end };
            Some((kind, span, twin))
        };

        let mut sites = Vec::new();
        for node in walk::nodes(file, function) {
            if let Some(callee) = callee(node) {
                sites.extend(site(Slip::SwapMulDiv, callee, other_operation));
                sites.extend(site(Slip::SwapConversion, callee, other_conversion));
            }
            if let Node::Expr(expr) = node {
                sites.extend(site(Slip::SwapToken, expr, other_token));
            }
        }
        sites
    }
}

fn callee(node: Node<'_>) -> Option<&Expr> {
    match node {
        Node::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) => Some(callee),
        _ => None,
    }
}

/// Each parameter, result and local, with the text in which it can be named.
fn locals(file: &SourceFile, function: &Function) -> Vec<(Name, Span)> {
    let signature = function.parameters.iter().chain(&function.results);
    let mut locals: Vec<_> = signature.filter_map(|it| Some((it.name?, function.span))).collect();
    for (stmts, end) in walk::blocks(file, function) {
        for stmt in stmts {
            let StmtKind::Declare(variables, _) = &stmt.kind else { continue };
            let scope = Span { start: stmt.span.end, end };
            locals.extend(variables.iter().flatten().filter_map(|it| Some((it.name?, scope))));
        }
    }
    locals
}

fn other_operation(name: &str) -> Vec<String> {
    if has_word(name, &["mul"]) == has_word(name, &["div"]) {
        vec![]
    } else {
        vec![exchange(name, OPERATIONS)]
    }
}

fn other_conversion(name: &str) -> Vec<String> {
    match words(name).as_slice() {
        ["preview", ..] => vec![exchange(name, PREVIEWS)],
        _ if !has_word(name, &["to"]) || !has_word(name, &["share", "shares", "asset", "assets"]) => vec![],
        [from, "To", to, rest @ ..] => {
            let (initial, tail) = from.split_at(1);
            let reversed =
                format!("{}To{}{tail}{}", to.to_lowercase(), initial.to_uppercase(), rest.concat());
            vec![exchange(name, HOLDINGS), reversed]
        }
        _ => vec![exchange(name, HOLDINGS)],
    }
}

fn other_token(name: &str) -> Vec<String> {
    if has_word(name, OF_A_TOKEN) { vec![exchange(name, SIDES)] } else { vec![] }
}

/// The name with each word that is in a pair replaced by its partner.
fn exchange(name: &str, pairs: &[(&'static str, &'static str)]) -> String {
    let both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    let partner = |word| both_ways.clone().find(|&(one, _)| one == word).map_or(word, |(_, other)| other);
    words(name).into_iter().map(partner).collect()
}
