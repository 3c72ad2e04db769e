//! Every rule, declared once.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    /// Two values that must agree are in different units or tokens.
    UnitMismatch,
    /// Two values that must agree carry different powers of ten or two.
    ScaleMismatch,
    /// A count of digits is used where ten to that power was meant.
    DecimalsAsAmount,
    /// An operation that the financial table forbids.
    MeaningMismatch,
    /// A sum takes in a fee, a debt or a stored total that it already contains.
    CountedTwice,
    /// A declaration that disagrees with code which agrees with itself.
    DeclarationMismatch,
    /// A declaration that is malformed or names nothing.
    BadDeclaration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unit,
    Scale,
    Meaning,
    Declaration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Warning,
    Error,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::UnitMismatch => "unit-mismatch",
            Self::ScaleMismatch => "scale-mismatch",
            Self::DecimalsAsAmount => "decimals-as-amount",
            Self::MeaningMismatch => "meaning-mismatch",
            Self::CountedTwice => "counted-twice",
            Self::DeclarationMismatch => "declaration-mismatch",
            Self::BadDeclaration => "bad-declaration",
        }
    }

    pub fn class(self) -> Class {
        match self {
            Self::UnitMismatch => Class::Unit,
            Self::ScaleMismatch | Self::DecimalsAsAmount => Class::Scale,
            Self::MeaningMismatch | Self::CountedTwice => Class::Meaning,
            Self::DeclarationMismatch | Self::BadDeclaration => Class::Declaration,
        }
    }
}
