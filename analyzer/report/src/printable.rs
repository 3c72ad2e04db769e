//! Keeps checked code, which anyone may have written, from giving orders to the terminal or to CI.

use serde::Serialize;

/// GitHub's runner takes this for the start of a command anywhere in a line.
const RUNNER_COMMAND: &str = "##[";

/// The text with another spelling for each [`RUNNER_COMMAND`].
pub(crate) fn disarmed(text: String, spelling: &str) -> String {
    if text.contains(RUNNER_COMMAND) { text.replace(RUNNER_COMMAND, spelling) } else { text }
}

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
    disarmed(shown, r"##\[")
}

/// For text that quotes source code, where a statement may span several lines.
pub(crate) fn one_line(text: &str) -> String {
    printable(&text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

/// The controls of text direction count too: they make code read differently from how it runs.
pub(crate) fn is_terminal_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// serde_json escapes only the controls below U+0020, and JSON gets printed on terminals too.
pub fn to_json(document: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(document).expect("every key is a string");
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_terminal_control(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    disarmed(escaped, r"##\u005b") + "\n"
}
