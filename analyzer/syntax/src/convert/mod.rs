//! Copies solar's tree into ours.
//!
//! Names and literals come from the text and not from solar's symbols, which may be stand-ins.

mod assembly;
mod expr;
mod item;
mod literal;
mod stmt;

use solar_parse::ast as solar;

use crate::SyntaxError;
use crate::ast::{Name, Path, Span, Type};
use crate::parse::MAX_NESTING;

/// The parser reads `a.add(b).add(c)` and `uint[][]` in a loop, but they nest in the tree, and
/// later stages recurse on it. One method call is two nodes.
const MAX_TREE_DEPTH: usize = 2 * MAX_NESTING;

/// Converts one declaration.
pub(crate) struct Converter<'a> {
    text: &'a str,
    depth: usize,
    /// Where the tree was first cut off for its depth.
    too_deep: Option<Span>,
}

impl<'a> Converter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, depth: 0, too_deep: None }
    }

    pub fn error(&self) -> Option<SyntaxError> {
        self.too_deep.map(|span| SyntaxError::too_deep(span.start))
    }

    /// Converts a node one level down, unless that is too deep.
    fn nested<T>(&mut self, at: solar::Span, convert: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_TREE_DEPTH {
            self.too_deep.get_or_insert(span(at));
            return None;
        }
        self.depth += 1;
        let converted = convert(self);
        self.depth -= 1;
        Some(converted)
    }

    fn source(&self, at: solar::Span) -> &'a str {
        &self.text[at.to_range()]
    }

    fn name(&self, ident: solar::Ident) -> Name {
        Name::from(self.source(ident.span))
    }

    fn path(&self, path: &solar::PathSlice) -> Path {
        path.segments().iter().map(|&segment| self.name(segment)).collect()
    }

    fn ty(&mut self, ty: &solar::Type) -> Type {
        let converted = self.nested(ty.span, |this| match &ty.kind {
            solar::TypeKind::Elementary(elementary) => elementary_type(*elementary),
            solar::TypeKind::Array(array) => Type::Array(Box::new(this.ty(&array.element))),
            solar::TypeKind::Mapping(mapping) => Type::Mapping {
                key: Box::new(this.ty(&mapping.key)),
                key_name: mapping.key_name.map(|name| this.name(name)),
                value: Box::new(this.ty(&mapping.value)),
            },
            solar::TypeKind::Custom(path) if this.source(ty.span) != "var" => Type::Named(this.path(path)),
            solar::TypeKind::Custom(_) | solar::TypeKind::Function(_) => Type::Other,
        });
        converted.unwrap_or(Type::Other)
    }
}

fn elementary_type(ty: solar::ElementaryType) -> Type {
    use solar::ElementaryType::*;
    match ty {
        Address(_) => Type::Address,
        Bool => Type::Bool,
        String | Bytes => Type::Bytes,
        Int(size) => Type::Int { signed: true, bits: size.bits() },
        UInt(size) => Type::Int { signed: false, bits: size.bits() },
        FixedBytes(_) => Type::FixedBytes,
        Fixed(..) | UFixed(..) => Type::Other,
    }
}

fn span(span: solar::Span) -> Span {
    Span { start: span.lo().0, end: span.hi().0 }
}
