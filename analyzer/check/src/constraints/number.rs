//! Recognises the constants that are scales.

use sctype_ir::Constant;

pub fn power_of_ten(constant: &Constant) -> Option<i32> {
    let text = constant.value.is_integer().then(|| constant.value.numer().magnitude().to_string())?;
    (text.trim_end_matches('0') == "1").then_some(text.len() as i32 - 1)
}

/// A mask such as `type(uint128).max` counts as the power above it.
pub fn power_of_two(constant: &Constant) -> Option<i32> {
    let size = constant.value.is_integer().then(|| constant.value.numer().magnitude())?;
    match size.count_ones() {
        1 => Some(size.bits() as i32 - 1),
        ones if ones == size.bits() && ones >= 16 => Some(ones as i32),
        _ => None,
    }
}
