//! Turns a place into a file name, lines and text.

use std::{fmt, ops::Range};

use sctype_findings::Place;
use sctype_syntax::{FileId, Sources, ast::Span};

use crate::printable;

pub(crate) struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub end_line: u32,
    pub column: u32,
    /// Just after the last character.
    pub end_column: u32,
    /// The whole file, or the one line that is known of it.
    pub text: &'a str,
    /// The part of `text` that is meant.
    pub bytes: Range<usize>,
}

impl<'a> Location<'a> {
    pub fn of(place: &'a Place, sources: &'a Sources) -> Self {
        match place {
            Place::Source(id, span) => Self::in_source(*id, *span, sources),
            Place::Line { file, line, text } => {
                let bytes = 0..text.trim_end().len();
                let end_column = text.trim_end().chars().count() as u32 + 1;
                Self { file, line: *line, end_line: *line, column: 1, end_column, text, bytes }
            }
        }
    }

    pub fn in_source(id: FileId, span: Span, sources: &'a Sources) -> Self {
        let file = sources.file(id);
        let (line, column) = file.position(span.start);
        let (end_line, end_column) = file.position(span.end);
        let bytes = span.start as usize..span.end as usize;
        Self { file: &file.name, line, end_line, column, end_column, text: &file.text, bytes }
    }

    pub fn code(&self) -> &'a str {
        &self.text[self.bytes.clone()]
    }

    /// The bytes of the lines that it touches, without the last line break.
    pub fn whole_lines(&self) -> Range<usize> {
        let Self { text, bytes, .. } = self;
        let start = text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        start..text[bytes.end..].find('\n').map_or(text.len(), |at| bytes.end + at)
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // GitHub's runner takes a line that starts with `::` for a command.
        let folder = if self.file.trim_start().starts_with("::") { "./" } else { "" };
        write!(formatter, "{folder}{}:{}:{}", printable(self.file), self.line, self.column)
    }
}
