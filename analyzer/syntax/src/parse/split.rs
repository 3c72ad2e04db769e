//! Cuts a file's tokens into declarations, even where its braces do not match.

use solar_parse::interface::{kw, sym};
use solar_parse::token::{Token, TokenKind};

use super::tokens::{CLOSE_BRACE, OPEN_BRACE, OPEN_PAREN, before, get};

/// No piece has an empty list of tokens.
pub(super) enum Piece<'a> {
    Pragma(&'a [Token]),
    /// Everything before the contract's `{`.
    ContractHeader(&'a [Token]),
    ContractEnd {
        last: Token,
        is_closed: bool,
    },
    Declaration(Declaration<'a>),
    StrayBrace(Token),
}

pub(super) struct Declaration<'a> {
    pub tokens: &'a [Token],
    /// The index of the body's `{`.
    pub body_start: Option<usize>,
    pub is_member: bool,
}

pub(super) struct Splitter<'a> {
    tokens: &'a [Token],
    position: usize,
    in_contract: bool,
    /// How many more `}` than `{` are left in the file.
    surplus_braces: isize,
}

impl<'a> Iterator for Splitter<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        let start = self.position;
        if self.in_contract && self.ends_any_contract(start) {
            self.in_contract = false;
            return Some(Piece::ContractEnd { last: self.tokens[start - 1], is_closed: false });
        }
        let first = *self.tokens.get(start)?;
        if first.kind == CLOSE_BRACE {
            return Some(self.closing_brace(first));
        }
        if self.starts_contract(start) {
            return Some(self.contract_header());
        }
        let declaration = self.declaration();
        let is_pragma = first.is_keyword(kw::Pragma) && declaration.body_start.is_none();
        Some(if is_pragma { Piece::Pragma(declaration.tokens) } else { Piece::Declaration(declaration) })
    }
}

impl<'a> Splitter<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        let count = |kind| tokens.iter().filter(|token| token.kind == kind).count() as isize;
        Self {
            tokens,
            position: 0,
            in_contract: false,
            surplus_braces: count(CLOSE_BRACE) - count(OPEN_BRACE),
        }
    }

    fn closing_brace(&mut self, brace: Token) -> Piece<'a> {
        self.position += 1;
        // After a function that closed early, its last brace would otherwise end the contract.
        let is_stray = self.surplus_braces > 0 && !self.ends_any_contract(self.position);
        if is_stray || !self.in_contract {
            self.surplus_braces -= 1;
            return Piece::StrayBrace(brace);
        }
        self.in_contract = false;
        Piece::ContractEnd { last: brace, is_closed: true }
    }

    fn contract_header(&mut self) -> Piece<'a> {
        let start = self.position;
        let is_end = |&at: &usize| self.opens_body(at) || self.starts_member(at) || self.starts_contract(at);
        let end = (start + 2..self.tokens.len()).find(is_end).unwrap_or(self.tokens.len());
        self.position = end + usize::from(self.opens_body(end));
        self.in_contract = true;
        Piece::ContractHeader(&self.tokens[start..end])
    }

    /// Reads up to a `;` or the end of a body, or else to what can only begin the next declaration.
    fn declaration(&mut self) -> Declaration<'a> {
        let start = self.position;
        let mut body_start = None;
        let mut depth = 0;
        // The depth around the `assembly` block that we are in. Yul has functions too.
        let mut assembly_depth = None;
        while let Some(token) = self.tokens.get(self.position) {
            let at = self.position;
            let starts_another =
                || self.starts_contract(at) || assembly_depth.is_none() && self.starts_member(at);
            if at > start && (token.kind == CLOSE_BRACE && depth == 0 || token.is_ident() && starts_another())
            {
                break;
            }
            self.position += 1;
            match token.kind {
                TokenKind::Semi if depth == 0 => break,
                TokenKind::Ident(kw::Assembly) => assembly_depth = assembly_depth.or(Some(depth)),
                OPEN_BRACE => {
                    if depth == 0 && self.opens_body(at) {
                        body_start = Some(at - start);
                    }
                    depth += 1;
                }
                CLOSE_BRACE => {
                    depth -= 1;
                    assembly_depth = assembly_depth.filter(|&around| depth > around);
                    if depth == 0 && body_start.is_some() {
                        break;
                    }
                }
                _ => {}
            }
        }
        Declaration { tokens: &self.tokens[start..self.position], body_start, is_member: self.in_contract }
    }

    /// False for the braces of `import {A}`, `using {f}`, `S({a: 1})` and `f{value: 1}`.
    fn opens_body(&self, at: usize) -> bool {
        let previous = before(self.tokens, at);
        get(self.tokens, at).kind == OPEN_BRACE
            && previous.kind != OPEN_PAREN
            && !previous.is_keyword_any(&[kw::Import, kw::Using])
            && get(self.tokens, at + 2).kind != TokenKind::Colon
    }

    fn ends_any_contract(&self, at: usize) -> bool {
        at == self.tokens.len() || self.starts_contract(at) || self.tokens[at].is_keyword(kw::Pragma)
    }

    fn starts_contract(&self, at: usize) -> bool {
        let token = |ahead| get(self.tokens, at + ahead);
        match token(0).kind {
            TokenKind::Ident(kw::Abstract) => token(1).is_keyword(kw::Contract),
            TokenKind::Ident(kw::Contract | kw::Interface | kw::Library) => {
                // These words are free in assembly: `let x := library y := 1`.
                let is_yul = matches!(before(self.tokens, at).kind, TokenKind::Walrus);
                token(1).is_ident() && !is_yul && !before(self.tokens, at).is_keyword(kw::Abstract)
            }
            _ => false,
        }
    }

    fn starts_member(&self, at: usize) -> bool {
        let next = get(self.tokens, at + 1);
        match get(self.tokens, at).kind {
            TokenKind::Ident(kw::Function | kw::Modifier | kw::Event | kw::Struct | kw::Enum) => {
                next.is_ident()
            }
            TokenKind::Ident(kw::Import) => true,
            TokenKind::Ident(kw::Pragma) => next.is_keyword(sym::solidity),
            // Old code may use these words as names, as in `function receive() external`.
            TokenKind::Ident(kw::Constructor) => next.kind == OPEN_PAREN && self.follows_statement(at),
            TokenKind::Ident(kw::Fallback | kw::Receive) => {
                get(self.tokens, at + 3).is_keyword(kw::External) && self.follows_statement(at)
            }
            _ => false,
        }
    }

    fn follows_statement(&self, at: usize) -> bool {
        matches!(before(self.tokens, at).kind, TokenKind::Semi | CLOSE_BRACE)
    }
}
