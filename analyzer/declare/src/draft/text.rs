//! Writes a draft into the text of an sctype.toml. It only ever adds lines.

use super::{Draft, Entry, Excerpt, Lead, Question, QuestionKind, Section};

const EMPTY: &str = "# Declarations for sctype. A line that starts with `#` is not in force.\nversion = 1\n";
const LEADS: &str =
    "Leads. Each type was inferred, and gives the error above it once declared. One of the two is wrong.";
const QUESTIONS: &str = "Questions. Correct each guess from the project's own documents, and uncomment it.";

impl Draft {
    /// The existing text, if any, with each entry that it does not mention.
    pub fn text(&self, existing: Option<&str>) -> String {
        let mut text = existing.unwrap_or(EMPTY).to_owned();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let is_new = |key: &str| existing.is_none_or(|text| !mentions(text, key));
        for table in ["tokens", "implementations", "types", "functions"] {
            let mut entries: Vec<_> = self
                .entries
                .iter()
                .filter(|entry| entry.table == table)
                .filter(|it| is_new(&it.key))
                .collect();
            entries.sort_by_key(|entry| entry.section);
            let sections = entries.chunk_by(|a, b| a.section == b.section).map(|entries| {
                let lines: String = entries.iter().map(|entry| entry.line() + "\n").collect();
                format!("# {}\n{lines}", entries[0].section.heading())
            });
            let worksheet = self.worksheet(is_new).into_iter().filter(|_| table == "types");
            let block = Vec::from_iter(worksheet.chain(sections)).join("\n").replace('\n', line_end);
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

    /// A paragraph for each heading, lead and question.
    fn worksheet(&self, is_new: impl Fn(&str) -> bool) -> Vec<String> {
        let leads = Vec::from_iter(self.leads.iter().filter(|it| is_new(&it.key)).map(Lead::lines));
        let questions =
            Vec::from_iter(self.questions.iter().filter(|it| is_new(&it.key)).map(Question::lines));
        let parts = [(LEADS, leads), (QUESTIONS, questions)].into_iter().filter(|part| !part.1.is_empty());
        let paragraphs =
            parts.flat_map(|(heading, items)| [vec![heading.to_owned()]].into_iter().chain(items));
        paragraphs.map(|lines| lines.iter().map(|line| format!("# {}\n", inert(line))).collect()).collect()
    }
}

impl Lead {
    fn lines(&self) -> Vec<String> {
        let Self { key, ty, place: Excerpt { file, line, .. }, message } = self;
        vec![format!("{file}:{line}: {message}"), format!("\"{key}\" = \"{ty}\"")]
    }
}

impl Question {
    fn lines(&self) -> Vec<String> {
        let question = match self.kind {
            QuestionKind::Token => {
                "Is this always one particular token? Only then state its decimals, as in `D6`."
            }
            QuestionKind::Decimals => {
                "Whose decimals are meant to be kept here? Answer as in `decimals(token)`."
            }
            QuestionKind::Feed => "What does this feed price, in what, and with how many decimals?",
            QuestionKind::Call => "What does this outside call return?",
            QuestionKind::Storage => "What is stored here?",
            QuestionKind::Parameter => "What is passed here?",
            QuestionKind::Result => "What is this meant to return?",
        };
        let shown = |label, it: &Excerpt| format!("  {label:8} {}:{}: {}", it.file, it.line, it.code);
        let count = format!("{} operation{}", self.operations, if self.operations == 1 { "" } else { "s" });
        let mut lines = vec![format!("{question} ({count})"), shown("at", &self.place)];
        let is_shown = self.comment.is_empty() || self.place.code.contains(&self.comment);
        lines.extend((!is_shown).then(|| format!("  comment  {}", self.comment)));
        lines.extend(self.uses.iter().filter(|it| **it != self.place).map(|it| shown("used", it)));
        lines.extend(
            (self.kind != QuestionKind::Token).then(|| format!("  names    {}", self.names.join(", "))),
        );
        lines.push(format!("\"{}\" = \"{}\"", self.key, self.guess));
        lines
    }
}

impl Entry {
    pub(super) fn line(&self) -> String {
        let Self { key, value, note, .. } = self;
        match self.section {
            Section::Carried | Section::Inferred => format!("\"{key}\" = {value}"),
            Section::Withheld => format!("# \"{key}\" = {value}  # {}", inert(note)),
        }
    }
}

impl Section {
    fn heading(self) -> &'static str {
        match self {
            Self::Carried => "Carried over from the type files.",
            Self::Inferred => "Inferred from the code. Correct any that is not what you meant.",
            Self::Withheld => "Not in force, for the reason beside each.",
        }
    }
}

/// Source text must not end a TOML comment, or give orders to a terminal or to CI.
fn inert(text: &str) -> String {
    let is_control =
        |it: char| it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_control, " ").replace("##[", "## [")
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
