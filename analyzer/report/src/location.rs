//! Turns a place into a file name, lines and text.

use std::{fmt, ops::Range};

use sctype_findings::Place;
use sctype_syntax::Sources;

use crate::printable;

pub(crate) struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub end_line: u32,
    pub column: u32,
    /// The whole file, or the one line that is known of it.
    pub text: &'a str,
    /// The part of `text` that is meant.
    pub bytes: Range<usize>,
}

impl<'a> Location<'a> {
    pub fn of(place: &'a Place, sources: &'a Sources) -> Self {
        match place {
            Place::Source(id, span) => {
                let file = sources.file(*id);
                let (line, column) = file.position(span.start);
                let (end_line, _) = file.position(span.end);
                let bytes = span.start as usize..span.end as usize;
                Self { file: &file.name, line, end_line, column, text: &file.text, bytes }
            }
            Place::Line { file, line, text } => {
                let bytes = 0..text.trim_end().len();
                Self { file, line: *line, end_line: *line, column: 1, text, bytes }
            }
        }
    }

    pub fn code(&self) -> &'a str {
        &self.text[self.bytes.clone()]
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", printable(self.file), self.line, self.column)
    }
}
