//! Refuses nesting that would overflow the parser's stack.
//!
//! solar counts statements and expressions, but recurses freely on mappings, calls in assembly,
//! prefix operators and `**`.

use solar_parse::interface::kw;
use solar_parse::token::{BinOpToken, Token, TokenKind};

use super::{MAX_NESTING, SyntaxError};

pub(super) fn check(tokens: &[Token]) -> Result<(), SyntaxError> {
    // The depth at each open bracket.
    let mut brackets: Vec<usize> = Vec::new();
    let mut depth = 0;
    let mut after_operand = false;
    for token in tokens {
        after_operand = match token.kind {
            TokenKind::OpenDelim(_) => {
                brackets.push(depth);
                depth += 1;
                false
            }
            TokenKind::CloseDelim(_) => {
                depth = brackets.pop().unwrap_or(0);
                true
            }
            TokenKind::PlusPlus | TokenKind::MinusMinus if after_operand => true,
            kind if nests(kind, after_operand) => {
                depth += 1;
                false
            }
            TokenKind::Ident(_) | TokenKind::Literal(..) | TokenKind::Dot => true,
            // Any other operator or separator completes the pending prefixes and powers.
            _ => {
                depth = brackets.last().map_or(0, |outer| outer + 1);
                false
            }
        };
        if depth > MAX_NESTING {
            return Err(SyntaxError::too_deep(token.span.lo().0));
        }
    }
    Ok(())
}

fn nests(kind: TokenKind, after_operand: bool) -> bool {
    use TokenKind::*;
    match kind {
        StarStar | Not | Tilde | PlusPlus | MinusMinus | Ident(kw::Delete) => true,
        BinOp(BinOpToken::Plus | BinOpToken::Minus) => !after_operand,
        _ => false,
    }
}
