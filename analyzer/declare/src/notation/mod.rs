//! The notation for types and signatures, which `docs/notation.md` describes.

mod cursor;
mod formula;
mod print;
mod quantity;

pub(crate) use print::digits;

pub use cursor::NotationError;
pub(crate) use cursor::is_name_character;
use cursor::{Cursor, Parsed};
use sctype_syntax::ast::Name;

pub(crate) use quantity::{MAKER_SCALES, scale_called};

use crate::{Parameter, Quantity, Signature, Type};

/// Reads a type such as `D18{USD/token} price`.
pub fn parse_type(text: &str) -> Result<Type, NotationError> {
    Cursor::parse_all(text, quantity::ty)
}

/// Reads the type of a variable, which may also be a lone scale or financial type: `D18`, `fee`.
pub fn parse_quantity(text: &str) -> Result<Quantity, NotationError> {
    Cursor::parse_all(text, quantity::stated)
}

/// Reads a signature such as `convertToShares(assets: {asset()}) -> {this}`.
pub fn parse_signature(text: &str) -> Result<Signature, NotationError> {
    Cursor::parse_all(text, signature)
}

fn signature(cursor: &mut Cursor) -> Parsed<Signature> {
    let name = cursor
        .take(|c| is_name_character(c) || c == '*')
        .ok_or_else(|| cursor.expected("a function's name"))?;
    cursor.expect("(")?;
    let listed = cursor.list(parameter)?;
    let open_ended = listed.last().is_some_and(Option::is_none);
    let parameters = listed.into_iter().flatten().collect();
    let results = if cursor.eat("->") { results(cursor)? } else { Vec::new() };
    Ok(Signature { name: name.into(), parameters, open_ended, results })
}

/// `None` stands for the closing `..`.
fn parameter(cursor: &mut Cursor) -> Parsed<Option<Parameter>> {
    if cursor.eat("..") {
        return if cursor.at(")") { Ok(None) } else { Err(cursor.expected("`)` after `..`")) };
    }
    field(cursor).map(Some)
}

fn field(cursor: &mut Cursor) -> Parsed<Parameter> {
    let (solidity, name) = declarator(cursor).ok_or_else(|| cursor.expected("a parameter's name"))?;
    let typed = if cursor.eat(":") { typed(cursor)? } else { Parameter::default() };
    Ok(Parameter { name: (name != "_").then_some(name), solidity, ..typed })
}

/// A name, perhaps after a Solidity type.
fn declarator(cursor: &mut Cursor) -> Option<(Option<Name>, Name)> {
    let first = cursor.name()?;
    let is_type = first.starts_with(char::is_uppercase)
        || matches!(
            first.trim_end_matches(|c: char| c.is_ascii_digit()),
            "uint" | "int" | "address" | "bool" | "bytes"
        );
    let second = if is_type { cursor.name() } else { None };
    Some(second.map_or((None, first.into()), |name| (Some(first.into()), name.into())))
}

fn typed(cursor: &mut Cursor) -> Parsed<Parameter> {
    Ok(if cursor.eat("struct(") {
        Parameter { fields: cursor.list(field)?, ..Parameter::default() }
    } else {
        let (start, ty) = (*cursor, quantity::ty(cursor)?);
        Parameter { ty, text: start.until(cursor).to_owned(), ..Parameter::default() }
    })
}

fn results(cursor: &mut Cursor) -> Parsed<Vec<Parameter>> {
    // `(x + y) / 2` opens like a tuple, but its parentheses hold one plain formula.
    let mut inside = *cursor;
    let is_tuple = inside.eat("(") && !(formula::formula(&mut inside).is_ok() && inside.at(")"));
    if is_tuple {
        cursor.expect("(")?;
        cursor.list(result)
    } else {
        Ok(vec![result(cursor)?])
    }
}

fn result(cursor: &mut Cursor) -> Parsed<Parameter> {
    let mut after = *cursor;
    let Some((solidity, name)) = declarator(&mut after).filter(|_| after.eat(":")) else {
        return typed(cursor);
    };
    *cursor = after;
    Ok(Parameter { name: Some(name), solidity, ..typed(cursor)? })
}
