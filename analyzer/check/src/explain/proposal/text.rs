//! Keeps an edit from changing how the text around it binds.

use sctype_syntax::ast::Span;

/// The characters of an expression that are outside all brackets.
fn outermost(text: &str) -> impl Iterator<Item = char> {
    let mut depth = 0;
    text.chars().filter(move |&character| {
        depth += i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
        depth == 0 && !matches!(character, ')' | ']')
    })
}

/// Whether it has no operator outside brackets.
pub fn is_primary(text: &str) -> bool {
    outermost(text).all(|character| {
        character.is_alphanumeric() || character.is_whitespace() || "_.$".contains(character)
    })
}

/// An expression that a factor can follow. An assignment is none.
pub fn as_product(text: &str) -> Option<String> {
    if outermost(text).any(|character| character == '=') || text.contains("//") {
        return None;
    }
    let binds_loosely = outermost(text).any(|character| "+-<>&|^?".contains(character));
    Some(if binds_loosely { format!("({text})") } else { text.to_owned() })
}

/// Before Solidity 0.7, a power has the type of its exponent, and `uint8` is too small for it.
pub fn power_of_ten(digits: &str) -> String {
    if digits.starts_with("uint256(") && is_primary(digits) {
        format!("10 ** {digits}")
    } else {
        format!("10 ** uint256({digits})")
    }
}

/// The text to put at a span, in brackets where its neighbours would otherwise take it apart.
pub fn fitted(file: &str, span: Span, text: String) -> String {
    let (before, after) = (file[..span.start as usize].trim_end(), file[span.end as usize..].trim_start());
    let is_power = text.starts_with("10 ** ") && is_primary(&text["10 ** ".len()..]);
    let is_exposed =
        after.starts_with('.') || after.starts_with("**") || (before.ends_with(['/', '%', '*']) && !is_power);
    if is_exposed && !is_primary(&text) { format!("({text})") } else { text }
}

/// Whether the span is what an assignment writes to, as in `total += x`.
pub fn is_assigned(file: &str, span: Span) -> bool {
    let after = file[span.end as usize..].trim_start();
    after.trim_start_matches(['+', '-', '*', '/']).starts_with('=') && !after.starts_with("==")
}
