//! What declarations did that no constraint shows.

use rustc_hash::FxHashSet;
use sctype_declare::DeclarationId;

use super::{SiteId, TermId};

#[derive(Default)]
pub struct Applied {
    /// Those that bore on some value or call.
    pub used: FxHashSet<DeclarationId>,
    /// Financial types that met another and were allowed.
    pub tested: FxHashSet<(DeclarationId, SiteId)>,
    /// These count only if some constraint mentions the address.
    pub addresses: Vec<(TermId, Fact, DeclarationId)>,
}

/// What a declaration says of an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    /// It is a token of sctype.toml.
    Token,
    /// It is a token of a type file.
    Holder,
    Decimals,
    Feed,
    Peg,
}
