//! The operators on words. Truth is 1 and falsehood 0, as in assembly.

use sctype_ir::{Constant, Type};
use sctype_syntax::ast::BinaryOp;

use crate::Word;

/// Nothing if the result is not a word.
pub fn apply(op: BinaryOp, a: Word, b: Word) -> Option<Word> {
    let truth = |holds: bool| Some(Word::from(u8::from(holds)));
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Rem => a.checked_rem(b),
        BinaryOp::Pow => a.checked_pow(b),
        BinaryOp::Shl => a.checked_shl(b.try_into().ok()?),
        BinaryOp::Shr => Some(a.wrapping_shr(b.saturating_to())),
        BinaryOp::BitAnd | BinaryOp::And => Some(a & b),
        BinaryOp::BitOr | BinaryOp::Or => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        BinaryOp::Lt => truth(a < b),
        BinaryOp::Le => truth(a <= b),
        BinaryOp::Gt => truth(a > b),
        BinaryOp::Ge => truth(a >= b),
        BinaryOp::Eq => truth(a == b),
        BinaryOp::Ne => truth(a != b),
    }
}

/// Whether the operation drops a remainder.
pub fn rounds(op: BinaryOp, a: Word, b: Word) -> bool {
    match op {
        BinaryOp::Div => a.checked_rem(b).is_some_and(|remainder| !remainder.is_zero()),
        BinaryOp::Shr => !a.is_zero() && a.trailing_zeros() < b.saturating_to::<usize>(),
        _ => false,
    }
}

pub fn word(constant: &Constant) -> Option<Word> {
    constant.value.is_integer().then(|| constant.value.numer().to_string().parse().ok())?
}

pub fn fits(value: Word, ty: &Type) -> bool {
    match *ty {
        Type::Int { signed, bits } => value.bit_len() <= usize::from(bits) - usize::from(signed),
        _ => true,
    }
}

/// The integer types that an expression starts with. A cast leaves no instruction, only its text.
pub fn casts(text: &str) -> impl Iterator<Item = Type> {
    text.split_inclusive('(').map(|part| part.strip_suffix('(').map(str::trim)).map_while(
        |name| match name? {
            "" => Some(Type::Unknown),
            name => integer_type(name),
        },
    )
}

/// The type that `uint128` or `int` names.
pub fn integer_type(name: &str) -> Option<Type> {
    let bits = name.strip_prefix('u').unwrap_or(name).strip_prefix("int")?;
    let bits = if bits.is_empty() { 256 } else { bits.parse().ok().filter(|&bits| bits > 0)? };
    Some(Type::Int { signed: !name.starts_with('u'), bits })
}
