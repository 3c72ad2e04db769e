//! Writes a draft into the text of an sctype.toml. It only ever adds lines.

use super::{Draft, Entry, Section};

const EMPTY: &str = "# Declarations for sctype. A line that starts with `#` is not in force.\nversion = 1\n";

impl Draft {
    /// The existing text, if any, with each entry that it does not mention.
    pub fn text(&self, existing: Option<&str>) -> String {
        let mut text = existing.unwrap_or(EMPTY).to_owned();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        for table in ["tokens", "implementations", "types", "functions"] {
            let is_new = |entry: &&Entry| existing.is_none_or(|text| !mentions(text, &entry.key));
            let mut entries: Vec<_> =
                self.entries.iter().filter(|entry| entry.table == table).filter(is_new).collect();
            entries.sort_by_key(|entry| entry.section);
            let sections = entries.chunk_by(|a, b| a.section == b.section).map(|entries| {
                let lines: String = entries.iter().map(|entry| entry.line() + "\n").collect();
                format!("# {}\n{lines}", entries[0].section.heading())
            });
            let block = Vec::from_iter(sections).join("\n").replace('\n', line_end);
            if block.is_empty() {
                continue;
            }
            if !text.ends_with('\n') {
                text += line_end;
            }
            match after_header(&text, table) {
                Some(offset) => text.insert_str(offset, &(block + line_end)),
                None => text += &format!("{line_end}[{table}]{line_end}{block}"),
            }
        }
        text
    }
}

impl Entry {
    pub(super) fn line(&self) -> String {
        let Self { key, value, note, .. } = self;
        match self.section {
            Section::Carried | Section::Inferred => format!("\"{key}\" = {value}"),
            _ => format!("# \"{key}\" = {value}  # {}", note.replace(char::is_control, " ")),
        }
    }
}

impl Section {
    fn heading(self) -> &'static str {
        match self {
            Self::Carried => "Carried over from the type files.",
            Self::Inferred => "Inferred from the code. Correct any that is not what you meant.",
            Self::Withheld => "Not in force, for the reason beside each.",
            Self::Guessed => "Guessed from names and comments. Uncomment those that are right.",
            Self::Unknown => "Unknown, the most useful first. Replace each `?` that you can, and uncomment.",
        }
    }
}

/// Whether a line, in force or not, has this key.
fn mentions(text: &str, key: &str) -> bool {
    text.lines()
        .filter_map(|line| line.split_once('='))
        .any(|(own, _)| own.trim_matches(['#', ' ', '\t', '"', '\'']) == key)
}

fn after_header(text: &str, table: &str) -> Option<usize> {
    let mut offset = 0;
    text.split_inclusive('\n').find_map(|line| {
        offset += line.len();
        let code = line.split('#').next()?.replace(char::is_whitespace, "");
        (code == format!("[{table}]")).then_some(offset)
    })
}
