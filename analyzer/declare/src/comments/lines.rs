//! The lines of a file's comments, and which of them lead or trail a piece of code.

use sctype_syntax::{SourceFile, ast::Span};

use crate::notation::{MAKER_SCALES, scale_called};

/// One line of a comment, without its slashes and stars.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub start: u32,
    /// The end of the last code before the comment.
    after: u32,
    /// The start of the first code after the comment.
    before: u32,
    /// Whether it starts on the line where that earlier code ends.
    trails: bool,
    /// Whether a blank line parts it from that later code.
    is_detached: bool,
    may_hold_tag: bool,
}

pub(crate) struct Lines<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
}

impl<'a> Lines<'a> {
    pub fn new(file: &'a SourceFile) -> Self {
        let (text, mut lines, mut open) = (&*file.text, Vec::<Line>::new(), 0);
        let (mut code_end, mut last_end) = (0, 0);
        let end = Span { start: text.len() as u32, end: text.len() as u32 };
        for comment in file.ast.comments.iter().chain([&end]) {
            let between = &text[last_end as usize..comment.start as usize];
            let rest = between.trim_ascii_start();
            let (gap, code) = (&between[..between.len() - rest.len()], rest.trim_ascii_end());
            if gap.bytes().filter(|&byte| byte == b'\n').nth(1).is_some() {
                let attached = lines[open..].iter_mut().rev().take_while(|line| !line.is_detached);
                attached.for_each(|line| line.is_detached = true);
            }
            if !code.is_empty() {
                let code_start = last_end + gap.len() as u32;
                lines[open..].iter_mut().for_each(|line| line.before = code_start);
                (open, code_end) = (lines.len(), code_start + code.len() as u32);
            }
            let trails = !code.is_empty() && !rest[code.len()..].contains('\n');
            let mut start = comment.start as usize;
            for raw in text[start..comment.end as usize].split('\n').filter(|_| *comment != end) {
                let body = raw.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '/' | '*'));
                let mut text = body.trim_end();
                while let Some(shorter) = text.strip_suffix("*/") {
                    text = shorter;
                }
                let text = text.trim_end();
                lines.push(Line {
                    text,
                    start: (start + raw.len() - body.len()) as u32,
                    after: code_end,
                    before: u32::MAX,
                    trails,
                    is_detached: false,
                    may_hold_tag: may_hold_tag(text),
                });
                start += raw.len() + 1;
            }
            last_end = comment.end;
        }
        Self { text, lines }
    }

    pub fn may_hold_tags(&self) -> bool {
        self.all().any(|line| has_brackets(line.text) || scale_called(line.text).is_some())
    }

    /// Those that may hold a tag.
    pub fn all(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.may_hold_tag)
    }

    /// The comment lines directly above the code, if any may hold a tag.
    pub fn leading(&self, code: Span) -> &[Line<'a>] {
        let above = &self.lines[..self.lines.partition_point(|line| line.start < code.start)];
        let count = above
            .iter()
            .rev()
            .take_while(|line| line.before == code.start && !line.trails && !line.is_detached)
            .count();
        let leading = &above[above.len() - count..];
        if leading.iter().any(|line| line.may_hold_tag) { leading } else { &[] }
    }

    /// The comment at the end of the code's last line, with nothing but punctuation between.
    pub fn trailing(&self, code: Span) -> Option<&Line<'a>> {
        let line = self.lines.get(self.lines.partition_point(|line| line.start < code.end))?;
        let mut between = self.text.get(code.end as usize..line.after as usize)?.chars();
        (line.trails && between.all(|c| matches!(c, ' ' | '\t' | ';' | ',' | ')' | '{'))).then_some(line)
    }
}

/// A lone scale may follow a name, as in `@param rate D18`.
fn may_hold_tag(text: &str) -> bool {
    has_brackets(text) || text.rsplit(char::is_whitespace).next().and_then(scale_called).is_some()
}

fn has_brackets(text: &str) -> bool {
    text.contains('{') || text.contains('[') && MAKER_SCALES.iter().any(|scale| text.contains(scale.0))
}

impl<'a> Line<'a> {
    /// The first word and the rest.
    pub fn word(&self) -> (&'a str, Self) {
        let (word, rest) = self.text.split_once(char::is_whitespace).unwrap_or((self.text, ""));
        (word, self.from(self.text.len() - rest.trim_start().len()))
    }

    pub fn from(&self, offset: usize) -> Self {
        Self { text: &self.text[offset..], start: self.start + offset as u32, ..*self }
    }
}
