//! Makes the tokens that solar's parser reads.
//!
//! Names and literals are later read back from the text by span. So a literal can be a stand-in,
//! and solar's limits on them (256 bits, ASCII strings), which solc lacks, never apply.

use solar_parse::Cursor;
use solar_parse::ast::Base;
use solar_parse::interface::{BytePos, Session, Span, Symbol, sym};
use solar_parse::lexer::token::{RawLiteralKind, RawTokenKind};
use solar_parse::token::{Delimiter, Token, TokenKind, TokenLitKind};

use super::MAX_ERRORS;
use crate::ast;

pub(super) const OPEN_BRACE: TokenKind = TokenKind::OpenDelim(Delimiter::Brace);
pub(super) const CLOSE_BRACE: TokenKind = TokenKind::CloseDelim(Delimiter::Brace);
pub(super) const OPEN_PAREN: TokenKind = TokenKind::OpenDelim(Delimiter::Parenthesis);
pub(super) const CLOSE_PAREN: TokenKind = TokenKind::CloseDelim(Delimiter::Parenthesis);

/// Stands for text that is no token. No rule of the grammar accepts it.
const INVALID: TokenKind = TokenKind::At;

/// A byte order mark, a no-break space, and what is left of a byte that was not UTF-8.
const BLANKS: [&str; 3] = ["\u{feff}", "\u{a0}", "\u{fffd}"];

/// Also gives the comments.
pub(super) fn lex(session: &Session, text: &str) -> (Vec<Token>, Vec<ast::Span>) {
    let number = TokenKind::Literal(TokenLitKind::Integer, session.intern("0"));
    let string = TokenKind::Literal(TokenLitKind::Str, sym::underscore);
    let mut tokens = Vec::with_capacity(text.len() / 8);
    let mut comments = Vec::new();
    let mut cursor = Cursor::new(text);
    let mut end = 0;
    let mut open_strings = 0;
    while open_strings < MAX_ERRORS {
        let raw = cursor.slop();
        let start = end;
        end += raw.len as usize;
        let source = &text[start..end];
        let kind = match raw.kind {
            RawTokenKind::Eof => break,
            RawTokenKind::Whitespace => continue,
            RawTokenKind::LineComment { .. } | RawTokenKind::BlockComment { terminated: true, .. } => {
                comments.push(ast::Span { start: start as u32, end: end as u32 });
                continue;
            }
            RawTokenKind::Unknown if BLANKS.contains(&source) => continue,
            RawTokenKind::Ident => TokenKind::Ident(session.intern(source)),
            RawTokenKind::Literal { kind: RawLiteralKind::Str { terminated, .. } } => {
                let line_end = unescaped_line_end(source);
                if terminated && line_end.is_none() {
                    string
                } else {
                    // A lost quote must not turn the rest of the file inside out.
                    end = start + line_end.unwrap_or(source.len());
                    cursor = Cursor::new(&text[end..]);
                    open_strings += 1;
                    INVALID
                }
            }
            RawTokenKind::Literal {
                kind:
                    RawLiteralKind::Int { base: Base::Decimal | Base::Hexadecimal, empty_int: false }
                    | RawLiteralKind::Rational { base: Base::Decimal, empty_exponent: false },
            } => number,
            other => punctuation(other),
        };
        tokens.push(Token::new(kind, Span::new(BytePos(start as u32), BytePos(end as u32))));
    }
    (tokens, comments)
}

fn unescaped_line_end(string: &str) -> Option<usize> {
    let mut line_ends = string.match_indices('\n').map(|(at, _)| at);
    line_ends.find(|&at| !string[..at].trim_end_matches('\r').ends_with('\\'))
}

fn punctuation(raw: RawTokenKind) -> TokenKind {
    macro_rules! same_name {
        ($($name:ident $(($inner:ident))?),*) => {
            match raw {
                $(RawTokenKind::$name $(($inner))? => TokenKind::$name $(($inner))?,)*
                _ => INVALID,
            }
        };
    }
    same_name! {
        Eq, Lt, Le, EqEq, Ne, Ge, Gt, AndAnd, OrOr, Not, Tilde, Walrus, PlusPlus, MinusMinus, StarStar,
        BinOp(op), BinOpEq(op), Dot, Comma, Semi, Colon, Arrow, FatArrow, Question,
        OpenDelim(delimiter), CloseDelim(delimiter)
    }
}

pub(super) fn word(symbol: Symbol, span: Span) -> Token {
    Token::new(TokenKind::Ident(symbol), span)
}

/// An identifier that is no keyword. Its real name is the text at `span`.
pub(super) fn placeholder(span: Span) -> Token {
    word(sym::object, span)
}

/// A token that is not in the text.
pub(super) fn after(previous: Token, kind: TokenKind) -> Token {
    Token::new(kind, previous.span.shrink_to_hi())
}

/// The token at `index`, or the end of the file.
pub(super) fn get(tokens: &[Token], index: usize) -> Token {
    tokens.get(index).copied().unwrap_or(Token::EOF)
}

/// The token before `index`, or the end of the file.
pub(super) fn before(tokens: &[Token], index: usize) -> Token {
    get(tokens, index.wrapping_sub(1))
}
