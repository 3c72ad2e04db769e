//! The lines of a file's comments, and which of them lead or trail a piece of code.

use sctype_syntax::{ast::Span, lexemes};

use crate::notation::MAKER_SCALES;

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
}

pub(crate) struct Lines<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut lines, mut open) = (Vec::<Line>::new(), 0);
        let (mut code_end, mut last_end) = (0, 0);
        for lexeme in lexemes(text) {
            let gap = &text[last_end as usize..lexeme.span.start as usize];
            if open < lines.len() && gap.bytes().filter(|&byte| byte == b'\n').nth(1).is_some() {
                lines[open..]
                    .iter_mut()
                    .rev()
                    .take_while(|line| !line.is_detached)
                    .for_each(|line| line.is_detached = true);
            }
            if lexeme.is_comment {
                let trails = code_end > 0 && last_end == code_end && !gap.contains('\n');
                let mut start = lexeme.span.start as usize;
                for raw in lexeme.text.split('\n') {
                    let body = raw.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '/' | '*'));
                    let (text, at) =
                        (body.trim_end().trim_end_matches("*/").trim_end(), start + raw.len() - body.len());
                    lines.push(Line {
                        text,
                        start: at as u32,
                        after: code_end,
                        before: u32::MAX,
                        trails,
                        is_detached: false,
                    });
                    start += raw.len() + 1;
                }
            } else {
                lines[open..].iter_mut().for_each(|line| line.before = lexeme.span.start);
                (open, code_end) = (lines.len(), lexeme.span.end);
            }
            last_end = lexeme.span.end;
        }
        Self { text, lines }
    }

    pub fn may_hold_tags(&self) -> bool {
        let may_hold_tag = |line: &Line| {
            line.text.contains('{')
                || MAKER_SCALES.iter().any(|scale| line.text.contains(scale.0))
                || super::tag::lone_scale(line).is_some()
        };
        self.lines.iter().any(may_hold_tag)
    }

    pub fn all(&self) -> &[Line<'a>] {
        &self.lines
    }

    /// The comment lines directly above the code.
    pub fn leading(&self, code: Span) -> &[Line<'a>] {
        let above = &self.lines[..self.lines.partition_point(|line| line.start < code.start)];
        let count = above
            .iter()
            .rev()
            .take_while(|line| line.before == code.start && !line.trails && !line.is_detached)
            .count();
        &above[above.len() - count..]
    }

    /// The comment at the end of the code's last line, with nothing but punctuation between.
    pub fn trailing(&self, code: Span) -> Option<&Line<'a>> {
        let line = self.lines.get(self.lines.partition_point(|line| line.start < code.end))?;
        let mut between = self.text.get(code.end as usize..line.after as usize)?.chars();
        (line.trails && between.all(|c| matches!(c, ' ' | '\t' | ';' | ',' | ')' | '{'))).then_some(line)
    }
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
