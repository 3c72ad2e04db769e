//! Takes a product or a quotient apart, whether it is written with operators or with calls.

use sctype_ir::{Call, Callee, Op, Operand};
use sctype_slice::{Definition, Flow};
use sctype_syntax::ast::{BinaryOp, Span};
use sctype_units::Exponent;

use super::case::Case;

/// One operand of a product or a quotient.
#[derive(Clone, Copy)]
pub struct Factor {
    pub operand: Operand,
    /// 1 above the line, -1 below it.
    pub sign: f64,
    /// The text to delete to be rid of it, if that leaves an expression.
    pub removal: Option<Span>,
}

impl Case<'_, '_> {
    /// A factor and a divisor of the right side whose exchange would settle a conflict of tokens.
    pub fn inverted_pair(&self) -> Option<[Operand; 2]> {
        let scene = self.scene?;
        let unit = |operand: Operand| &scene.seen(operand.value).ty.unit;
        let (factors, half) = (all_factors(&scene.flow, self.operand(1)?), self.excess.times(Exponent::HALF));
        let side =
            |sign| factors.iter().filter(move |factor| factor.sign == sign).map(|factor| factor.operand);
        let pairs = side(-1.0).flat_map(|below| side(1.0).map(move |above| [above, below]));
        pairs
            .filter(|&[above, below]| unit(above) - unit(below) == half)
            .max_by_key(|pair| pair[0].span.start)
    }
}

/// The operands of one product or quotient, however it is spelled.
pub fn factors(flow: &Flow, whole: Operand) -> Vec<Factor> {
    let factor = |operand, sign, removal| Factor { operand, sign, removal };
    let after = |left: Operand, end| Some(Span { start: left.span.end, end });
    match flow.definition(whole.value) {
        Definition::Op(&Op::Binary(op @ (BinaryOp::Mul | BinaryOp::Div), left, right)) => {
            let sign = if op == BinaryOp::Mul { 1.0 } else { -1.0 };
            let removal = after(left, right.span.end).filter(|&span| !flow.source(span).contains('='));
            let leading =
                removal.filter(|_| op == BinaryOp::Mul).map(|_| Span { end: right.span.start, ..left.span });
            vec![factor(left, 1.0, leading), factor(right, sign, removal)]
        }
        Definition::Result(call, _) if !matches!(call.callee, Callee::Method { member: Some(_), .. }) => {
            let Some((name, is_chained)) = callee(flow, call) else { return Vec::new() };
            let removal = after(call.arguments[0], call.span.end).filter(|_| is_chained);
            match (name, &call.arguments[..]) {
                ("mul", &[a, b]) => vec![factor(a, 1.0, None), factor(b, 1.0, removal)],
                ("div", &[a, b]) => vec![factor(a, 1.0, None), factor(b, -1.0, removal)],
                (_, &[a, b, c, ..]) if name.starts_with("mulDiv") => {
                    vec![factor(a, 1.0, None), factor(b, 1.0, None), factor(c, -1.0, None)]
                }
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

/// The name of a function as a call spells it, and whether the call follows its first argument.
fn callee<'a>(flow: &Flow<'a>, call: &Call) -> Option<(&'a str, bool)> {
    let first = call.arguments.first()?.span;
    let after = flow.source(Span { start: first.end, ..call.span }).trim_start();
    let opening = match after.strip_prefix('.') {
        Some(member) => member.split('(').next()?,
        None => flow.source(Span { end: first.start, ..call.span }).trim_end().trim_end_matches('('),
    };
    Some((opening.rsplit(['.', '(']).next()?.trim(), after.starts_with('.')))
}

/// All that a formula multiplies and divides by. One term stands for a sum, as all are alike.
pub fn ingredients(flow: &Flow, whole: Operand) -> Vec<Operand> {
    const MAX_PARTS: usize = 12;
    let (mut pending, mut found) = (vec![whole], Vec::new());
    while let Some(operand) = pending.pop().filter(|_| found.len() + pending.len() < MAX_PARTS) {
        match flow.definition(operand.value) {
            Definition::Op(&Op::Binary(BinaryOp::Mul | BinaryOp::Div, a, b)) => pending.extend([b, a]),
            Definition::Op(&Op::Binary(BinaryOp::Add | BinaryOp::Sub, a, b))
                if found.is_empty() && pending.is_empty() =>
            {
                // A running total has its type from what is added to it.
                pending.push(if matches!(flow.definition(a.value), Definition::Input) { b } else { a });
            }
            Definition::Result(call, _) if let Some((name, _)) = callee(flow, call) => {
                match call.arguments[..] {
                    [_, second] if name == "add" && found.is_empty() && pending.is_empty() => {
                        pending.push(second)
                    }
                    [_, _, ..]
                        if sctype_lexicon::Lexicon::built_in()
                            .tags(name)
                            .has(sctype_lexicon::Tag::Arithmetic) =>
                    {
                        pending.extend(call.arguments.iter().take(3).rev())
                    }
                    _ => found.push(operand),
                }
            }
            _ => found.push(operand),
        }
    }
    found
}

/// The expression that a local was last assigned.
pub fn formula(flow: &Flow, operand: Operand) -> Operand {
    match flow.definition(operand.value) {
        Definition::Op(&Op::Bind(_, source)) => source,
        _ => operand,
    }
}

/// The factors of a local's formula, and those of the products in its numerator.
pub fn all_factors(flow: &Flow, operand: Operand) -> Vec<Factor> {
    let mut all = factors(flow, formula(flow, operand));
    let mut next = 0;
    while let Some(&factor) = all.get(next) {
        all.extend(factors(flow, factor.operand).into_iter().filter(|_| factor.sign > 0.0));
        next += 1;
    }
    all
}
