//! Turns one text into a syntax tree.
//!
//! solar stops at its first error and knows only recent Solidity. So the tokens are cut into
//! declarations, which are parsed one by one; one that fails is retried through the [`bridge`].

mod bridge;
mod nesting;
mod solar;
mod split;
mod tokens;

use solar_parse::ast::{Arena, Item, ItemKind};
use solar_parse::interface::kw;
use solar_parse::token::Token;

use crate::ast::{Contract, Items, SourceUnit};
use crate::{convert::Converter, fitted};
use solar::Solar;
use split::{Declaration, Piece, Splitter};
use tokens::{CLOSE_BRACE, OPEN_BRACE, after, placeholder, word};

/// The parser's own limit, which we extend to the constructs that it does not count.
pub(crate) const MAX_NESTING: usize = 128;

/// A text with more errors than this is not Solidity, and reading on would only cost time.
const MAX_ERRORS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// A byte offset in the text.
    pub offset: u32,
    pub message: String,
}

impl SyntaxError {
    pub(crate) fn too_deep(offset: u32) -> Self {
        Self { offset, message: format!("nesting is deeper than the limit of {MAX_NESTING} levels") }
    }

    fn at(token: Token, message: &str) -> Self {
        Self { offset: token.span.lo().0, message: message.to_owned() }
    }
}

/// Parses as much as it can: an error costs the body of a function, or else one declaration.
pub fn parse(text: &str) -> (SourceUnit, Vec<SyntaxError>) {
    Solar::with(|solar| {
        let (tokens, comments) = tokens::lex(solar.session(), text);
        let arena = Arena::new();
        let mut parser = FileParser {
            solar,
            arena: &arena,
            text,
            allows_stack_assembly: true,
            unit: SourceUnit::default(),
            contract: None,
            errors: Vec::new(),
        };
        for piece in Splitter::new(&tokens) {
            parser.piece(piece);
            if parser.errors.len() >= MAX_ERRORS {
                parser.errors[MAX_ERRORS - 1].message = "too many syntax errors; the rest is skipped".into();
                break;
            }
        }
        parser.close_contract();
        let SourceUnit { imports, contracts, items, .. } = parser.unit;
        let (imports, contracts, comments) = (fitted(imports), fitted(contracts), fitted(comments));
        (SourceUnit { imports, contracts, items, comments }, parser.errors)
    })
}

struct FileParser<'a> {
    solar: &'a Solar,
    arena: &'a Arena,
    text: &'a str,
    /// Labels and stack operations left assembly with Solidity 0.5.
    allows_stack_assembly: bool,
    unit: SourceUnit,
    /// The contract whose members are being read.
    contract: Option<Contract>,
    errors: Vec<SyntaxError>,
}

impl<'a> FileParser<'a> {
    fn piece(&mut self, piece: Piece) {
        match piece {
            Piece::Pragma(tokens) => self.pragma(tokens),
            Piece::ContractHeader(tokens) => self.open_contract(tokens),
            Piece::Declaration(declaration) => self.declaration(declaration),
            Piece::StrayBrace(token) => {
                self.errors.push(SyntaxError::at(token, "syntax error: unmatched `}`"))
            }
            Piece::ContractEnd { last, is_closed } => {
                if !is_closed && self.errors.is_empty() {
                    self.errors.push(SyntaxError::at(last, "syntax error: the contract lacks a closing `}`"));
                }
                if let Some(contract) = &mut self.contract {
                    contract.span.end = last.span.hi().0;
                }
                self.close_contract();
            }
        }
    }

    fn pragma(&mut self, tokens: &[Token]) {
        let pragma = &self.text[tokens[0].span.to(tokens[tokens.len() - 1].span).to_range()];
        if pragma.contains("solidity") {
            self.allows_stack_assembly = pragma.contains("0.4");
        }
    }

    fn open_contract(&mut self, header: &[Token]) {
        let parsed = self.parse_item(&with_empty_body(header), false).or_else(|error| {
            self.errors.push(error);
            // The members are still worth reading without the list of bases.
            let through_name = if header[0].is_keyword(kw::Abstract) { 3 } else { 2 };
            self.parse_item(&with_empty_body(&header[..through_name.min(header.len())]), false)
        });
        let mut converter = Converter::new(self.text);
        if let Ok(Item { span, kind: ItemKind::Contract(contract), .. }) = parsed {
            self.contract = Some(converter.contract_header(*span, contract));
        }
        self.errors.extend(converter.error());
    }

    fn close_contract(&mut self) {
        let Some(mut contract) = self.contract.take() else { return };
        contract.items.functions = fitted(contract.items.functions);
        contract.items.variables = fitted(contract.items.variables);
        contract.items.usings = fitted(contract.items.usings);
        self.unit.contracts.push(contract);
    }

    fn declaration(&mut self, declaration: Declaration) {
        let Declaration { tokens, body_start, is_member } = declaration;
        let error = match self.parse_item(tokens, is_member) {
            Ok(item) => return self.add(item),
            Err(error) => error,
        };
        self.errors.push(error);

        // Callers and overrides still need the signature of a function whose body is broken.
        if let Some(body_start @ 1..) = body_start
            && let Ok(item @ Item { kind: ItemKind::Function(_), .. }) =
                self.parse_item(&with_empty_body(&tokens[..body_start]), is_member)
        {
            self.add(item);
            if let Some(function) = self.items().functions.last_mut() {
                function.body = None;
                function.span.end = tokens[tokens.len() - 1].span.hi().0;
            }
        }
    }

    fn add(&mut self, item: &Item) {
        let mut converter = Converter::new(self.text);
        if let ItemKind::Import(import) = &item.kind {
            return self.unit.imports.push(converter.import(item.span, import));
        }
        let owner = self.contract.as_ref().map(|contract| contract.name);
        converter.item(item, owner, self.items());
        self.errors.extend(converter.error());
    }

    fn items(&mut self) -> &mut Items {
        self.contract.as_mut().map_or(&mut self.unit.items, |contract| &mut contract.items)
    }

    /// Tries the tokens as they are, and then as older Solidity.
    fn parse_item(&self, tokens: &[Token], is_member: bool) -> Result<&'a Item<'a>, SyntaxError> {
        nesting::check(tokens)?;
        let attempt = |tokens: &[Token]| self.parse_exactly(tokens, is_member);
        attempt(tokens).or_else(|_| {
            let modern = bridge::modernize(tokens, self.text);
            attempt(&modern).or_else(|error| match self.allows_stack_assembly {
                true => attempt(&bridge::reduce_assembly(&modern, self.text)).map_err(|_| error),
                false => Err(error),
            })
        })
    }

    fn parse_exactly(&self, tokens: &[Token], is_member: bool) -> Result<&'a Item<'a>, SyntaxError> {
        let (first, last) = (tokens[0], tokens[tokens.len() - 1]);
        let nothing = || SyntaxError::at(first, "syntax error: expected a declaration");
        if !is_member {
            return self.solar.parse(self.arena, tokens.to_vec(), self.text)?.first().ok_or_else(nothing);
        }
        // solar accepts members only inside a contract.
        let start = first.span.shrink_to_lo();
        let opening = [word(kw::Contract, start), placeholder(start), Token::new(OPEN_BRACE, start)];
        let wrapped = [&opening, tokens, &[after(last, CLOSE_BRACE)]].concat();
        match self.solar.parse(self.arena, wrapped, self.text)? {
            [Item { kind: ItemKind::Contract(wrapper), .. }] => wrapper.body.first().ok_or_else(nothing),
            _ => Err(nothing()),
        }
    }
}

fn with_empty_body(header: &[Token]) -> Vec<Token> {
    let last = header[header.len() - 1];
    [header, &[after(last, OPEN_BRACE), after(last, CLOSE_BRACE)]].concat()
}
