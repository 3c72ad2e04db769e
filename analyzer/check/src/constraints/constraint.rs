//! Equations between types, and the places in the source that state them.

use sctype_declare::DeclarationId;
use sctype_findings::{Label, Place};
use sctype_ir::FunctionId;
use sctype_lexicon::ClueId;
use sctype_syntax::{
    FileId,
    ast::{BinaryOp, Name, Span},
};
use sctype_units::Form;

use super::{Binding, Expectation, Facets, GuardId, Table};

/// `left` and `right` have one type whenever `guard` holds.
#[derive(Clone)]
pub struct Constraint {
    pub left: Form,
    pub right: Form,
    pub facets: Facets,
    pub basis: Basis,
    /// The word that an expectation rests on.
    pub clue: Option<ClueId>,
    /// The declaration that states it.
    pub declaration: Option<DeclarationId>,
    pub site: SiteId,
    pub guard: GuardId,
    /// The call that the site's function was evaluated for.
    pub caller: Option<SiteId>,
    pub entry: u32,
    /// Into [`super::Constraints::visits`].
    pub visit: Option<u32>,
    /// Whether it stands in the entry's own contract, and not in one that the entry calls.
    pub is_outermost: bool,
    /// Whether it holds only while a pool is empty, when any amount may stand for shares.
    pub is_first_deposit: bool,
    /// Whether the right side is passed on as it is, to stand for other values after a branch.
    pub is_join: bool,
    /// Whether that value is a parameter, as in a first mint of one share for each token given.
    pub is_parameter: bool,
    /// Whether it holds what an implementation of an interface returns to what the others do.
    pub is_result: bool,
}

impl Constraint {
    pub fn expectation(&self) -> Option<Expectation> {
        if let Basis::Expected(expectation) = self.basis { Some(expectation) } else { None }
    }

    /// Whether it is what the code requires at an operation, which coverage counts.
    pub fn is_operation(&self, sites: &Sites) -> bool {
        let site = &sites[self.site];
        matches!(self.basis, Basis::Code | Basis::Standard)
            && self.facets != Facets::Neither
            && site.kind.is_operation()
            && site.span.end > 0
    }

    /// Whether each side is one value, with no factor.
    pub fn is_plain(&self) -> bool {
        self.left.terms().len() == 1 && self.right.terms().len() == 1
    }

    /// Whether its right side is the square of a variable.
    pub fn squares(&self, variable: &Form) -> bool {
        self.right == variable + variable
    }

    /// Whether a side is a product or a quotient of two values.
    pub fn multiplies(&self) -> bool {
        [&self.left, &self.right].iter().any(|side| side.symbols().filter(|it| it.is_variable()).count() > 1)
    }

    /// One orientation for each pair, so that `a >= b` and `b - a` are seen to be the same.
    pub fn ordered_sides(&self) -> (&Form, &Form) {
        if self.left <= self.right { (&self.left, &self.right) } else { (&self.right, &self.left) }
    }
}

/// What a constraint rests on, in the order in which they are believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Basis {
    Declared,
    /// Code that defines a scale, such as the storing of a token's `decimals()`.
    Defining,
    /// Believed unless it contradicts the above, and never reported: the constant that a count of
    /// digits starts from, or a type file's summary of a function that is built in.
    Suggested,
    Standard,
    Code,
    /// A unit comment. It follows all code, so that it never hides a conflict within the code.
    Commented,
    Expected(Expectation),
    /// Applies only where nothing else does, and is never reported.
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: FileId,
    pub span: Span,
    pub function: Option<FunctionId>,
    pub kind: SiteKind,
    /// The text of each side, where it has any.
    pub operands: [Option<Span>; 2],
}

impl Site {
    pub fn place(&self) -> Place {
        Place::Source(self.file, self.span)
    }

    pub fn label(&self, message: impl Into<String>) -> Label {
        Label { place: self.place(), message: message.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiteKind {
    Operator(BinaryOp),
    /// The right side is a number of bits.
    ShiftCount,
    /// The right side is written to the slot on the left.
    Store,
    /// The right side is given a local's name, or returned if there is none.
    Definition(Option<Name>),
    /// The right side is one of the values that meet after a branch.
    Join,
    /// The right side is what a loop's variable starts from or, if `true`, becomes.
    Carry(bool),
    /// The right side has this name, and the left is what the name suggests.
    Name(Name, Binding),
    /// The same for the comment on that name.
    Comment(Name),
    /// The right side is a rate that is applied here, with its name if it has one.
    Rate(Name),
    /// The right side is passed to or from a function of an interface, and the left is what others pass.
    Interface(Name),
    /// The right side is a fee, and the left what it is divided by or taken from.
    Denominator,
    /// The right side is a key of a mapping.
    Key,
    /// The right side is passed for this parameter.
    Argument {
        function: Name,
        parameter: Name,
    },
    /// The right side is passed to a function whose signature is known.
    Modelled {
        function: Name,
    },
    /// The left side is a result of a function whose signature is known.
    Result {
        function: Name,
    },
    /// The right side is declared, or is a parameter of a standard function.
    Promise,
    /// The right side is a result of a standard function.
    Fulfilment,
    /// The right side is a result of a copy of a public library, and the left that of its model.
    LibraryResult,
    /// The left side is what sctype.toml or a comment says. A remark is on a statement or a constant.
    Annotation {
        id: AnnotationId,
        is_remark: bool,
    },
    /// The left side is a parameter or a result of an external function that sctype.toml declares.
    Signature,
    Call,
}

impl SiteKind {
    /// The name that an expectation here is about.
    pub fn name(self) -> Option<Name> {
        if let Self::Name(name, _) | Self::Comment(name) | Self::Rate(name) | Self::Interface(name) = self {
            Some(name)
        } else {
            None
        }
    }

    pub fn annotation(self) -> Option<AnnotationId> {
        if let Self::Annotation { id, .. } = self { Some(id) } else { None }
    }

    /// Whether two numbers must agree here.
    pub fn is_operation(self) -> bool {
        use SiteKind::*;
        matches!(
            self,
            Operator(_) | Store | Argument { .. } | Modelled { .. } | Definition(None) | Fulfilment
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AnnotationId {
    /// Into `Declarations::annotations`.
    pub index: u32,
    pub is_comment: bool,
}

#[derive(Default)]
pub struct Sites(Table<Site>);

impl Sites {
    pub fn add(&mut self, site: Site) -> SiteId {
        SiteId(self.0.intern(site).0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        (0..).map(SiteId).zip(self.0.items())
    }
}

impl std::ops::Index<SiteId> for Sites {
    type Output = Site;

    fn index(&self, id: SiteId) -> &Site {
        &self.0.items()[id.0 as usize]
    }
}
