//! Keeps checked code, which anyone may have written, from giving orders to the terminal.

/// Spells out control characters, line breaks included, as `\u{1b}` or `\n`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_terminal_control(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// For text that quotes source code, where a statement may span several lines.
pub(crate) fn one_line(text: &str) -> String {
    printable(&text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

/// The controls of text direction count too: they make code read differently from how it runs.
pub(crate) fn is_terminal_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
