//! Tells code from comments, for readers of the text that the syntax tree leaves out.

use solar_parse::{Cursor, lexer::token::RawTokenKind};

use crate::ast::Span;

/// One token or one comment. A string is one token, whatever it holds.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub text: &'a str,
    pub span: Span,
    pub is_comment: bool,
}

/// Everything in `text` but white space, in order.
pub fn lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let mut cursor = Cursor::new(text);
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let raw = cursor.slop();
            let span = Span { start: end, end: end + raw.len };
            end = span.end;
            let is_comment = match raw.kind {
                RawTokenKind::Eof => return None,
                RawTokenKind::Whitespace => continue,
                RawTokenKind::LineComment { .. } | RawTokenKind::BlockComment { .. } => true,
                _ => false,
            };
            return Some(Lexeme { text: &text[span.start as usize..span.end as usize], span, is_comment });
        }
    })
}
