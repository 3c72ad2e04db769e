//! Financial types, and the operations that are legal between them.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Raw,
}
