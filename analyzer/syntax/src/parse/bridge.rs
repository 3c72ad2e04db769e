//! Rewrites the tokens of one declaration from Solidity 0.4 to 0.7 into what solar accepts.
//!
//! Tokens keep their spans, so the converter still reads the original words from the text.

use std::ops::Range;

use rustc_hash::FxHashSet;
use solar_parse::interface::{Symbol, kw};
use solar_parse::token::{BinOpToken, Token, TokenKind};

use super::tokens::{
    CLOSE_BRACE, CLOSE_PAREN, OPEN_BRACE, OPEN_PAREN, after, before, get, placeholder, word,
};

pub(super) fn modernize(tokens: &[Token], text: &str) -> Vec<Token> {
    let is_function = tokens[0].is_keyword_any(&[kw::Function, kw::Modifier, kw::Fallback, kw::Receive]);
    let body_start = tokens.iter().position(|token| token.kind == OPEN_BRACE).unwrap_or(tokens.len());
    let mut modern = Vec::with_capacity(tokens.len() + 1);
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let (previous, next) = (before(tokens, at), get(tokens, at + 1));
        let in_header = is_function && at < body_start;
        match token.kind {
            TokenKind::Ident(kw::Assembly) => {
                let end = assembly_body(tokens, at).end;
                modern.extend((at..end).map(|at| modernize_yul(tokens[at], get(tokens, at + 1))));
                at = end - 1;
            }
            TokenKind::Ident(kw::Var) if next.kind == OPEN_PAREN => {
                at += var_tuple(&tokens[at..], &mut modern)
            }
            TokenKind::Ident(kw::Function) if at == 0 && is_unnamed_fallback(tokens) => {
                modern.extend([token, placeholder(token.span.shrink_to_hi())]);
            }
            TokenKind::Ident(kw::Constant) if in_header && is_attribute(tokens, at) => {
                modern.push(word(kw::View, token.span));
            }
            TokenKind::Ident(kw::Byte) => modern.push(word(kw::Bytes1, token.span)),
            TokenKind::Ident(_)
                if previous.is_lit() && matches!(spelling(token, text), "finney" | "szabo") =>
            {
                modern.push(word(kw::Wei, token.span));
            }
            TokenKind::Ident(symbol) if is_plain_name(symbol, previous, next, in_header) => {
                modern.push(placeholder(token.span));
            }
            TokenKind::BinOp(BinOpToken::Plus) if at > 0 && !ends_operand(previous) => {}
            _ => modern.push(token),
        }
        at += 1;
    }
    modern
}

/// Whether a keyword of today's Solidity is here a name, or one that the converter recognises.
fn is_plain_name(symbol: Symbol, previous: Token, next: Token, in_header: bool) -> bool {
    if previous.kind == TokenKind::Dot {
        return true;
    }
    let follows_function = previous.is_keyword_any(&[kw::Function, kw::Modifier]);
    match symbol {
        kw::Var | kw::Throw | kw::Unicode => true,
        kw::Alias | kw::Apply | kw::Auto | kw::CopyOf | kw::Define | kw::Implements | kw::Macro => true,
        kw::Mutable | kw::Partial | kw::Promise | kw::Reference | kw::Sealed | kw::Sizeof => true,
        kw::Supports | kw::Typedef => true,
        kw::Gwei => !previous.is_lit(),
        kw::Constructor | kw::Fallback | kw::Receive => !previous.is_eof(),
        kw::Unchecked => next.kind != OPEN_BRACE,
        kw::Calldata | kw::Emit | kw::Immutable => !next.is_ident(),
        kw::Override | kw::Virtual if in_header => {
            follows_function || matches!(next.kind, TokenKind::Comma | CLOSE_PAREN)
        }
        kw::Override | kw::Virtual => !next.is_ident(),
        _ => false,
    }
}

/// False for the `constant` of a state variable whose type is a function.
fn is_attribute(tokens: &[Token], at: usize) -> bool {
    get(tokens, at + 2).kind != TokenKind::Eq
}

/// Tells `function() payable {}` and `function() external;` from `function() external callback;`.
fn is_unnamed_fallback(tokens: &[Token]) -> bool {
    let ends_without_name = match tokens {
        [.., last] if last.kind == CLOSE_BRACE => true,
        [.., word, _] => word.kind == CLOSE_PAREN || word.is_reserved_ident(false),
        _ => false,
    };
    get(tokens, 1).kind == OPEN_PAREN && ends_without_name
}

fn ends_operand(token: Token) -> bool {
    use TokenKind::*;
    matches!(token.kind, Ident(_) | Literal(..) | CloseDelim(_) | PlusPlus | MinusMinus)
        && !token.is_keyword(kw::Return)
}

/// Writes `var (a, b` as `(var a, var b`, and returns how many tokens followed the `var`.
fn var_tuple(tokens: &[Token], modern: &mut Vec<Token>) -> usize {
    let keyword = tokens[0].span;
    modern.push(Token::new(OPEN_PAREN, keyword));
    let places = tokens[2..].iter().take_while(|token| token.is_ident() || token.kind == TokenKind::Comma);
    for &token in places.clone() {
        match token.kind {
            TokenKind::Comma => modern.push(token),
            _ => modern.extend([placeholder(keyword), placeholder(token.span)]),
        }
    }
    1 + places.count()
}

/// Old assembly has opcodes without parentheses, and variables named like later opcodes.
fn modernize_yul(token: Token, next: Token) -> Token {
    match token.kind {
        TokenKind::Ident(symbol) if symbol.is_yul_builtin() && next.kind != OPEN_PAREN => {
            placeholder(token.span)
        }
        _ => token,
    }
}

/// Keeps of each assembly block only that it overwrites some variables. This serves the labels
/// and stack operations of Solidity 0.4, which Yul cannot express.
pub(super) fn reduce_assembly(tokens: &[Token], text: &str) -> Vec<Token> {
    let mut reduced = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        if !token.is_keyword(kw::Assembly) {
            reduced.push(token);
            at += 1;
            continue;
        }
        let body = assembly_body(tokens, at);
        reduced.extend(&tokens[at..body.start]);
        for variable in overwritten(&tokens[body.clone()], text) {
            let call = [TokenKind::Walrus, placeholder(variable.span).kind, OPEN_PAREN, CLOSE_PAREN];
            reduced.push(variable);
            reduced.extend(call.map(|kind| after(variable, kind)));
        }
        at = body.end;
    }
    reduced
}

/// The outer variables in `x := ..` and `=: x`.
fn overwritten(body: &[Token], text: &str) -> Vec<Token> {
    let declared = body.windows(2).filter(|pair| pair[0].is_keyword(kw::Let));
    let declared: FxHashSet<_> = declared.map(|pair| spelling(pair[1], text)).collect();
    let is_assigned = |at: usize| {
        get(body, at + 1).kind == TokenKind::Walrus
            || at >= 2 && body[at - 2].kind == TokenKind::Eq && body[at - 1].kind == TokenKind::Colon
    };
    let assigned = (0..body.len()).filter(|&at| is_assigned(at)).map(|at| body[at]);
    assigned.filter(|&token| token.is_ident() && !declared.contains(spelling(token, text))).collect()
}

/// The tokens between the braces that follow the `assembly` keyword.
fn assembly_body(tokens: &[Token], keyword: usize) -> Range<usize> {
    let open = (keyword..tokens.len()).find(|&at| tokens[at].kind == OPEN_BRACE);
    let start = open.map_or(tokens.len(), |open| open + 1);
    let mut depth = 1;
    let end = (start..tokens.len()).find(|&at| {
        depth += i32::from(tokens[at].kind == OPEN_BRACE) - i32::from(tokens[at].kind == CLOSE_BRACE);
        depth == 0
    });
    start..end.unwrap_or(tokens.len())
}

fn spelling(token: Token, text: &str) -> &str {
    &text[token.span.to_range()]
}
