//! Solidity's own static types, as far as name resolution needs them.

use std::sync::Arc;

use sctype_syntax::ast::Name;

use crate::{ContractId, StructId, ValueTypeId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int {
        signed: bool,
        bits: u16,
    },
    Address,
    Bool,
    FixedBytes,
    Bytes,
    Enum(Name),
    Contract(ContractId),
    Struct(StructId),
    /// A user-defined value type.
    Value(ValueTypeId),
    Array(Arc<Type>),
    Mapping(Arc<Type>, Arc<Type>),
    /// A named type whose source is absent.
    Missing(Name),
    Unknown,
}

impl Type {
    pub const UINT: Self = Self::Int { signed: false, bits: 256 };

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int { .. })
    }

    /// Whether a value of this type is reached through a reference.
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Struct(_) | Self::Array(_) | Self::Mapping(..))
    }

    pub fn is_address(&self) -> bool {
        matches!(self, Self::Address | Self::Contract(_))
    }

    /// The type of `self[..]`.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::Array(element) | Self::Mapping(_, element) => Some(element),
            _ => None,
        }
    }

    /// What remains after indexing as far as possible.
    pub fn innermost(&self) -> &Self {
        self.element().map_or(self, Self::innermost)
    }
}
