//! What a check inferred, for the views that write types on the source.

use sctype_syntax::{
    FileId,
    ast::{Name, Span},
};

use crate::Label;

/// Empty unless it was asked for.
#[derive(Debug, Default)]
pub struct Typing {
    /// Sorted by place. No two overlap.
    pub mentions: Vec<Mention>,
    /// The operations that coverage counts as not checked, sorted by place.
    pub unchecked: Vec<(FileId, Span)>,
    /// Every unit that a type names, sorted.
    pub units: Vec<String>,
    /// Sorted by their units.
    pub rates: Vec<Rate>,
}

/// One place where the source names a number.
#[derive(Clone, Debug)]
pub struct Mention {
    pub file: FileId,
    /// Of the name. For a result without a name, of its Solidity type.
    pub span: Span,
    /// A result without a name is `f()`, or `f()[0]` among several.
    pub name: Name,
    /// Whether the number is declared here, or is a local that is given a value here.
    pub is_definition: bool,
    /// In the declaration notation. None if nothing is known of it, and several, the commonest first, if
    /// it depends on the caller.
    pub types: Vec<String>,
    /// The unchecked operations that depend on what is unknown of it, as indices into [`Typing::unchecked`].
    pub blocks: Vec<usize>,
    /// The steps from this number back to the evidence for its first type, if they were asked for.
    pub reasons: Vec<Label>,
}

/// The numbers that turn an amount in one unit into an amount in another, as a factor.
#[derive(Clone, Debug)]
pub struct Rate {
    pub from: String,
    pub to: String,
    /// Indices into [`Typing::mentions`].
    pub mentions: Vec<usize>,
}

impl Mention {
    /// Its types in a few words.
    pub fn ty(&self) -> Option<String> {
        match self.types.as_slice() {
            [] => None,
            [first, second, rest @ ..] if !rest.is_empty() => {
                Some(format!("{first}, {second} or {} more", rest.len()))
            }
            few => Some(few.join(" or ")),
        }
    }
}

impl Typing {
    pub fn mentions_in(&self, file: FileId) -> &[Mention] {
        in_file(&self.mentions, file, |mention| mention.file)
    }

    pub fn unchecked_in(&self, file: FileId) -> impl Iterator<Item = Span> {
        in_file(&self.unchecked, file, |operation| operation.0).iter().map(|operation| operation.1)
    }
}

fn in_file<T>(sorted: &[T], file: FileId, file_of: impl Fn(&T) -> FileId) -> &[T] {
    let from = &sorted[sorted.partition_point(|item| file_of(item) < file)..];
    &from[..from.partition_point(|item| file_of(item) == file)]
}
