//! Slips in scale factors: dropped, applied twice, or left as a count of digits.

use std::collections::{HashMap, HashSet};

use sctype_ir::Constant;
use sctype_syntax::{SourceFile, Sources, ast::*, lexemes};

use super::{Site, Slip, has_word};
use crate::walk::{self, Node, last_name};

/// Each base of a scale, with its least exponent.
const SCALES: [(u32, usize); 2] = [(10, 2), (2, 32)];
/// How many constants deep a value is followed, so that a cycle of them ends.
const MAX_DEPTH: u32 = 8;

/// The definitions of a project's constants, by their unqualified name.
pub struct Constants<'a>(HashMap<Name, Vec<&'a Expr>>);

impl<'a> Constants<'a> {
    pub fn of(sources: &'a Sources) -> Self {
        let mut definitions = HashMap::<_, Vec<_>>::new();
        let scopes = sources.files.iter().flat_map(|file| walk::scopes(&file.ast));
        for variable in scopes.flat_map(|items| &items.variables).filter(|variable| variable.is_constant) {
            if let (Some(name), Some(value)) = (variable.name, variable.initializer.as_deref()) {
                definitions.entry(name).or_default().push(value);
            }
        }
        Self(definitions)
    }

    pub fn sites(&self, file: &SourceFile) -> Vec<Site> {
        let nodes: Vec<_> =
            walk::functions(&file.ast).flat_map(|function| walk::nodes(file, function)).collect();
        let assigned_a_power: HashSet<_> = (nodes.iter().filter_map(|&node| assignment(node)))
            .filter_map(|(name, value)| self.exponent_of_ten(uncast(value)).map(|_| name))
            .collect();
        let is_scale = |factor: &Expr| {
            self.is_constant_scale(factor)
                || self.exponent_of_ten(factor).is_some()
                || last_name(factor).is_some_and(|name| assigned_a_power.contains(&name))
        };

        let mut sites = Vec::new();
        for node in nodes {
            let Node::Expr(expr) = node else { continue };
            for factor in factors(expr).into_iter().filter(|factor| is_scale(uncast(factor))) {
                sites.extend(dropped_and_doubled(file, factor.span));
            }
            if let Some((exponent, power, next)) = self.leading_power(expr) {
                let digits = walk::text(file, exponent.span);
                if digits.to_lowercase().contains("decimal") {
                    sites.push((Slip::BareDecimals, power, digits.to_owned()));
                }
                if matches!(next, Some(BinaryOp::Mul | BinaryOp::Div)) {
                    sites.extend(dropped_and_doubled(file, power));
                }
            }
        }
        sites
    }

    /// For `10 ** e`, alone or at the head of a chain: `e`, the power's span and the next operator.
    fn leading_power<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, Span, Option<BinaryOp>)> {
        let ExprKind::Chain(base, rest) = &expr.kind else { return None };
        let [(BinaryOp::Pow, exponent), after @ ..] = rest.as_slice() else { return None };
        let span = Span { start: base.span.start, end: exponent.span.end };
        (self.value(base, 0) == Some(Constant::integer(10)))
            .then(|| (exponent, span, after.first().map(|&(op, _)| op)))
    }

    fn exponent_of_ten<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        self.leading_power(expr).and_then(|(exponent, _, next)| next.is_none().then_some(exponent))
    }

    pub fn is_constant_scale(&self, expr: &Expr) -> bool {
        let is_scale = |expr: &&Expr| {
            let Some(Constant { value, .. }) = self.value(expr, 0) else { return false };
            SCALES.iter().any(|&(base, least)| {
                let digits = value.numer().to_str_radix(base);
                value.is_integer() && digits.len() > least && digits.trim_end_matches('0') == "1"
            })
        };
        match last_name(expr).and_then(|name| self.0.get(&name)) {
            Some(definitions) => definitions.iter().all(is_scale),
            None => is_scale(&expr),
        }
    }

    fn value(&self, expr: &Expr, depth: u32) -> Option<Constant> {
        match &uncast(expr).kind {
            ExprKind::Number { value, is_time: false } => Some(Constant { value: value.clone(), seconds: 0 }),
            ExprKind::Name(name) | ExprKind::Member(_, name) if depth < MAX_DEPTH => {
                self.value(self.0.get(name)?[0], depth + 1)
            }
            ExprKind::Chain(first, rest) => {
                rest.iter().try_fold(self.value(first, depth)?, |left, (op, right)| {
                    left.apply(*op, &self.value(right, depth)?)
                })
            }
            _ => None,
        }
    }
}

fn dropped_and_doubled(file: &SourceFile, span: Span) -> [Site; 2] {
    let factor = walk::text(file, span);
    let tokens: Vec<_> = lexemes(factor).filter(|it| !it.is_comment).map(|it| it.text).collect();
    let on_one_line = if factor.contains('\n') { &tokens.concat() } else { factor };
    let is_compound =
        tokens.iter().any(|token| !token.starts_with(|c: char| c.is_alphanumeric() || "_.".contains(c)));
    let factor = if is_compound { &format!("({on_one_line})") } else { on_one_line };
    // A bare literal has no methods.
    let cast = if file.text[span.end as usize..].trim_start().starts_with('.') { "uint256" } else { "" };
    let one = if cast.is_empty() { "1" } else { "uint256(1)" };
    [
        (Slip::DropScale, span, one.to_owned()),
        (Slip::DoubleScale, span, format!("{cast}({factor} * {factor})")),
    ]
}

/// What the expression multiplies or divides by, with an operator or with a helper.
fn factors(expr: &Expr) -> Vec<&Expr> {
    let scales = |op: &BinaryOp| matches!(op, BinaryOp::Mul | BinaryOp::Div);
    match &expr.kind {
        ExprKind::Chain(first, rest) => {
            let first = scales(&rest[0].0).then_some(&**first);
            first.into_iter().chain(rest.iter().filter(|(op, _)| scales(op)).map(|(_, it)| it)).collect()
        }
        ExprKind::Assign(_, Some(op), value) if scales(op) => vec![value],
        ExprKind::Call { callee, arguments, .. }
            if last_name(callee).is_some_and(|name| has_word(&name, &["mul", "div"])) =>
        {
            let receiver =
                if let ExprKind::Member(receiver, _) = &callee.kind { Some(&**receiver) } else { None };
            receiver.into_iter().chain(walk::values(arguments)).collect()
        }
        _ => vec![],
    }
}

fn assignment(node: Node<'_>) -> Option<(Name, &Expr)> {
    match node {
        Node::Stmt(Stmt { kind: StmtKind::Declare(variables, Some(value)), .. }) => {
            Some((variables.first()?.as_ref()?.name?, value))
        }
        Node::Expr(Expr { kind: ExprKind::Assign(place, None, value), .. }) => {
            Some((last_name(place)?, value))
        }
        _ => None,
    }
}

fn uncast(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Call { callee, arguments, .. }
            if matches!(&callee.kind, ExprKind::Type(ty) if matches!(**ty, Type::Int { .. }))
                && arguments.len() == 1 =>
        {
            uncast(&arguments[0].value)
        }
        _ => expr,
    }
}
