//! Recognises numerical routines, whose steps obey no dimensional rule.
//!
//! Newton's method seeds a root from its radicand, and an exponential sums a series of unlike
//! powers. Such a body is trusted, not checked.

use num_traits::ToPrimitive;
use sctype_ir::{Instruction, Op};
use sctype_lexicon::Lexicon;
use sctype_syntax::ast::{BinaryOp, Mutability};

use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kernel {
    SquareRoot,
    /// A sum of powers with fitted coefficients. It has no units, but keeps to its fixed point.
    Series,
    Opaque,
}

impl Collector<'_, '_> {
    pub(super) fn kernel(&mut self, id: FunctionId) -> Option<Kernel> {
        *self.kernels.entry(id).or_insert_with(|| classify(self.program, self.subjects.lexicon, id))
    }

    pub(super) fn keep_scales_since(&mut self, first: usize) {
        for constraint in &mut self.out.list[first..] {
            constraint.facets = if constraint.facets.has_scale() { Facets::Scale } else { Facets::Neither };
        }
    }
}

fn classify(program: &Program, lexicon: &Lexicon, id: FunctionId) -> Option<Kernel> {
    let function = &program[id];
    let body = function.body.as_ref()?;
    let takes_numbers = function.parameters.iter().all(|ty| !ty.is_address() && ty.element().is_none());
    if function.ast.mutability > Mutability::View || !takes_numbers || function.results.is_empty() {
        return None;
    }
    let (mut bit_operations, mut coefficients, mut rescales, mut has_newton_step) = (0, 0, false, false);
    let mut is_binary = false;
    let mut divisors = FxHashMap::default();
    body.walk(&mut |instruction| match instruction {
        Instruction::Let(result, Op::Binary(op, left, right)) => match op {
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::Shl | BinaryOp::Shr => {
                bit_operations += 1
            }
            BinaryOp::Div => _ = divisors.insert(result.value, right.value),
            BinaryOp::Mul => rescales = true,
            // `x / z + z`
            BinaryOp::Add => {
                has_newton_step |= [(left, right), (right, left)]
                    .iter()
                    .any(|(a, b)| divisors.get(&a.value) == Some(&b.value));
            }
            _ => {}
        },
        Instruction::Let(_, op) => {
            let constant = match op {
                Op::Constant(constant) => Some(constant),
                Op::Load(sctype_ir::Location::State(variable)) => program[*variable].constant.as_ref(),
                _ => None,
            };
            coefficients += usize::from(constant.is_some_and(is_coefficient));
            is_binary |= constant.and_then(power_of_two).is_some_and(|bits| bits >= 32);
        }
        Instruction::Call(_) => rescales = true,
        _ => {}
    });
    let is_pure = function.ast.mutability == Mutability::Pure;
    let is_named_root = lexicon.is_root(&function.ast.name);
    if (has_newton_step || is_named_root) && !rescales && function.parameters.len() == 1 {
        Some(Kernel::SquareRoot)
    } else if has_newton_step || is_named_root || (is_pure && bit_operations >= 6) {
        Some(Kernel::Opaque)
    } else {
        // In a binary fixed point, a coefficient of two cannot be told from the scale.
        let kind = if bit_operations == 0 && !is_binary { Kernel::Series } else { Kernel::Opaque };
        (is_pure && coefficients >= 3).then_some(kind)
    }
}

/// Whether a constant has too many significant digits to be anything but a fitted number or a mask.
fn is_coefficient(constant: &sctype_ir::Constant) -> bool {
    let size = constant.value.numer().magnitude();
    size.bits() > 40
        && size.count_ones() > 1
        && size.count_ones() < size.bits()
        && (size % 100_000u32).to_u32() != Some(0)
}

impl Collector<'_, '_> {
    /// The operator that a function applies to its first two parameters, if that is all it returns.
    pub(super) fn wrapped_operator(&mut self, id: FunctionId) -> Option<BinaryOp> {
        let function = &self.program[id];
        let is_number = |ty: &sctype_ir::Type| self.program.is_numeric(ty);
        if function.ast.mutability != Mutability::Pure
            || !matches!(function.results.as_slice(), [ty] if is_number(ty))
        {
            return None;
        }
        *self.wrappers.entry(id).or_insert_with(|| {
            let (mut operators, mut returned) = (FxHashMap::default(), Vec::new());
            function.body.as_ref()?.walk(&mut |instruction| match instruction {
                Instruction::Let(result, Op::Binary(op, a, b)) if (a.value.0, b.value.0) == (0, 1) => {
                    _ = operators.insert(result.value, *op)
                }
                Instruction::Let(result, Op::Bind(_, source)) => {
                    operators.extend(operators.get(&source.value).map(|&op| (result.value, op)))
                }
                Instruction::Return(values) => {
                    returned.extend(values.first().map(|value| operators.get(&value.value).copied()))
                }
                _ => {}
            });
            let &[Some(op)] = returned.as_slice() else { return None };
            matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div).then_some(op)
        })
    }
}
