//! A position in the text of a declaration, and the errors that point at one.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotationError {
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
}

impl fmt::Display for NotationError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "column {}: {}", self.column, self.message)
    }
}

impl std::error::Error for NotationError {}

pub(super) type Parsed<T> = Result<T, NotationError>;

/// Always rests on a token, never on a space. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// Bounds the depth of the parser's recursion and of the formulas that it builds.
    const MAX_LENGTH: usize = 500;

    /// The text that was read between here and a later position.
    pub fn until(&self, later: &Self) -> &'a str {
        self.rest[..self.rest.len() - later.rest.len()].trim_end()
    }

    /// Runs `parse`, which must consume the whole text.
    pub fn parse_all<T>(text: &'a str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mut cursor = Self { text, rest: text.trim_start() };
        if text.len() > Self::MAX_LENGTH {
            return Err(cursor.error(format!("a declaration is limited to {} bytes", Self::MAX_LENGTH)));
        }
        let parsed = parse(&mut cursor)?;
        if cursor.rest.is_empty() { Ok(parsed) } else { Err(cursor.expected("the end")) }
    }

    pub fn at(&self, token: &str) -> bool {
        self.rest.starts_with(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Consumes the longest run of accepted characters, if there is one.
    pub fn take(&mut self, mut accept: impl FnMut(char) -> bool) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        (!taken.is_empty()).then_some(taken)
    }

    pub fn name(&mut self) -> Option<&'a str> {
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) { None } else { self.take(is_name_character) }
    }

    /// Items between commas, up to and including the `)`.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn expected(&self, what: &str) -> NotationError {
        match self.rest.chars().next() {
            Some(found) => self.error(format!("expected {what}, found `{found}`")),
            None => self.error(format!("expected {what}")),
        }
    }

    pub fn error(&self, message: impl Into<String>) -> NotationError {
        let before = &self.text[..self.text.len() - self.rest.len()];
        NotationError { column: before.chars().count() + 1, message: message.into() }
    }
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$')
}
