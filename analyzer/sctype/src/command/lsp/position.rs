//! Byte offsets as the protocol's positions: lines from 0, and columns in UTF-16 code units.

use lsp_types::{Position, Range};
use sctype::syntax::ast::Span;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    /// The loader has turned each of the protocol's line ends into `\n`.
    pub fn new(text: &'a str) -> Self {
        let starts = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: std::iter::once(0).chain(starts).collect() }
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset as usize) - 1;
        let column = self.text[self.starts[line]..offset as usize].encode_utf16().count();
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}

/// A line that counts from 1, whatever it holds.
pub fn whole_line(line: u32) -> Range {
    Range::new(Position::new(line.saturating_sub(1), 0), Position::new(line, 0))
}
