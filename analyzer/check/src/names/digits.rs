//! A variable named `decimals` may hold a count of digits or a power of ten. The project shows which.

use rustc_hash::FxHashSet;
use sctype_findings::Rule;
use sctype_ir::*;
use sctype_syntax::ast::{BinaryOp, Name, Span};

use super::{Slip, spelling::Spelling};
use crate::explain::excerpt;

/// The names that are an exponent somewhere in the project, and are never given a power.
pub struct Exponents(FxHashSet<Name>);

impl Exponents {
    pub fn new(program: &Program) -> Self {
        let (mut exponents, mut powers) = (FxHashSet::default(), FxHashSet::default());
        for variable in &program.variables {
            powers.extend(variable.constant.as_ref().filter(|it| is_large(it)).and(key(variable.name)));
        }
        let mentions_decimals = |&id: &FunctionId| {
            let (text, span) = (&program.sources.file(program[id].home.file).text, program[id].ast.span);
            text[span.start as usize..span.end as usize].contains("ecimals")
        };
        for spelling in
            program.function_ids().filter(mentions_decimals).filter_map(|id| Spelling::new(program, id))
        {
            let mut large = FxHashSet::default();
            spelling.body.walk(&mut |instruction| {
                let namings = spelling.namings(instruction).into_iter();
                powers.extend(
                    namings.filter(|it| large.contains(&it.value.value)).filter_map(|it| key(it.name)),
                );
                let Instruction::Let(result, op) = instruction else { return };
                let is_power = match op {
                    Op::Binary(BinaryOp::Pow, _, exponent) => {
                        exponents.extend(spelling.name(exponent.value).and_then(key));
                        true
                    }
                    Op::Constant(constant) => is_large(constant),
                    Op::Load(Location::State(id)) => program[*id].constant.as_ref().is_some_and(is_large),
                    Op::Bind(_, value) => large.contains(&value.value),
                    _ => false,
                };
                large.extend(is_power.then_some(result.value));
            });
        }
        Self(&exponents - &powers)
    }

    pub(super) fn slips(&self, spelling: &Spelling) -> Vec<Slip> {
        let (mut slips, mut constants, mut others) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        spelling.body.walk(&mut |instruction| {
            let (operands, divides, span) = match instruction {
                // What a local holds is for its source to say, if that has a name.
                Instruction::Let(result, Op::Bind(_, source)) => {
                    let is_other = spelling.name(source.value).is_some_and(|name| !self.contains(name));
                    others.extend((is_other || others.contains(&source.value)).then_some(result.value));
                    return;
                }
                Instruction::Let(result, Op::Constant(constant)) if !is_large(constant) => {
                    constants.insert(result.value);
                    return;
                }
                Instruction::Let(result, Op::Negate(value)) if constants.contains(value) => {
                    constants.insert(result.value);
                    return;
                }
                Instruction::Let(result, Op::Binary(op @ (BinaryOp::Mul | BinaryOp::Div), a, b)) => {
                    ([*a, *b], *op == BinaryOp::Div, result.span)
                }
                Instruction::Call(call)
                    if let (name @ ("mul" | "div"), &[a, b]) =
                        (call.callee.name(spelling.program).as_str(), &call.arguments[..]) =>
                {
                    ([a, b], name == "div", call.span)
                }
                // A product within an exponent is a count of digits too.
                Instruction::Let(_, Op::Binary(BinaryOp::Pow, _, Operand { span, .. })) => {
                    return slips.retain(|slip: &Slip| !span.contains(slip.span));
                }
                _ => return,
            };
            // `2 * decimals` is still a count of digits.
            if !operands.iter().any(|operand| constants.contains(&operand.value)) {
                slips.extend(
                    operands
                        .into_iter()
                        .zip([false, divides])
                        .filter(|it| !others.contains(&it.0.value))
                        .find_map(|(operand, is_divisor)| self.misuse(spelling, operand, is_divisor, span)),
                );
            }
        });
        slips
    }

    fn contains(&self, name: Name) -> bool {
        key(name).is_some_and(|key| self.0.contains(&key))
    }

    fn misuse(&self, spelling: &Spelling, operand: Operand, is_divisor: bool, span: Span) -> Option<Slip> {
        spelling.name(operand.value).filter(|&name| self.contains(name))?;
        let text = excerpt(spelling.source(), operand.span);
        Some(Slip {
            rule: Rule::DecimalsAsAmount,
            span,
            operands: [None, Some((operand.span, "a count of digits, such as 18".to_owned()))],
            message: format!("`{text}` is used as a factor, but elsewhere its name is that of an exponent"),
            note: missing_power(&text, 1, is_divisor),
        })
    }
}

/// How far off a result is that has `multiple` times a count of digits where it needs their power.
pub fn missing_power(count: &str, multiple: u32, is_divisor: bool) -> String {
    let (used, gap) = (18 * multiple, 16 - multiple.ilog10());
    let size = if is_divisor { "large" } else { "small" };
    format!(
        "one whole unit is `10 ** {count}`: with 18 decimals this uses {used} in place of 10^18, \
         so the result is about 5.6 × 10^{gap} times too {size}"
    )
}

/// One spelling for `_decimals` and `decimals`.
fn key(name: Name) -> Option<Name> {
    name.ends_with("ecimals").then(|| name.trim_matches('_').into())
}

/// Whether it is too large for a count of digits.
fn is_large(constant: &Constant) -> bool {
    constant.value >= Constant::integer(100).value
}
