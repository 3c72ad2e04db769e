//! What can be declared. Types are by name; the checker binds the names where it applies them.

use num_rational::BigRational;
use sctype_findings::{Finding, Level, Place, Rule};
use sctype_lexicon::Lexicon;
use sctype_syntax::{
    FileId,
    ast::{BinaryOp, Name, Span},
};
use sctype_units::{Exponent, Meaning};

use crate::{DeclarationId, Register};

#[derive(Debug, Default)]
pub struct Declarations {
    /// From sctype.toml and from unit comments.
    pub annotations: Vec<Annotation>,
    /// From the original's type files.
    pub variables: Vec<Variable>,
    /// The tokens and other units that sctype.toml names.
    pub units: Vec<Unit>,
    /// Pairs of `units` that count one for one.
    pub pegs: Vec<([Name; 2], DeclarationId)>,
    /// Those of every token that states none.
    pub decimals: Option<(u8, DeclarationId)>,
    pub aliases: Vec<Alias>,
    /// Rules whose level is changed. `None` turns one off.
    pub levels: Vec<(Rule, Option<Level>)>,
    pub paths: crate::Paths,
    /// In order of precedence: the user's, then the built-in ones.
    pub models: Vec<Model>,
    /// (interface, contract): calls on the first are analysed with the bodies of the second.
    pub implementations: Vec<(Name, Name, DeclarationId)>,
    /// Declarations that are malformed or name nothing.
    pub problems: Vec<Finding>,
    /// How many declarations the user wrote.
    pub count: usize,
    pub register: Register,
    /// Present if sctype.toml changes how names are read.
    pub lexicon: Option<Lexicon>,
}

impl Declarations {
    pub fn lexicon(&self) -> &Lexicon {
        self.lexicon.as_ref().unwrap_or_else(|| Lexicon::built_in())
    }
}

/// A type that sctype.toml or a comment gives to one place in the source.
#[derive(Debug)]
pub struct Annotation {
    pub file: FileId,
    pub subject: Subject,
    /// The contract that its key names, if that only inherits the subject. It holds there and in its heirs.
    pub heir: Option<Name>,
    /// The way through the structs that the subject holds, to one field.
    pub fields: Vec<Name>,
    /// On a mapping, an array or a struct, the type of the numbers in it. On an address, a quantity
    /// is that of the feed's answer, and a lone scale gives its decimals. A formula is a count of digits.
    pub ty: Type,
    /// `ty` as it was written, for messages.
    pub text: String,
    /// What `ty` calls the parameters and then the results of the function, or the keys on the way to the field.
    pub names: Vec<Option<Name>>,
    /// For a token, the way from the subject to its address.
    pub route: Route,
    /// Code is held to sctype.toml, but a comment may be the one that is wrong.
    pub is_comment: bool,
    pub place: Place,
    pub declaration: DeclarationId,
}

/// The rest of a path such as `Vault.pools[0].coins(1)`, after its variable.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// The keys that pick one element. Without any, all are meant.
    pub keys: Vec<u32>,
    pub getters: Vec<Getter>,
}

#[derive(Clone, Debug)]
pub struct Getter {
    pub name: Name,
    pub arguments: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The state variable, field, parameter or result that is declared here.
    Variable(Span),
    /// Every value that a local takes in this function.
    Local(Span, Name),
    /// What is assigned or returned by the statement or expression that starts at this offset.
    Value(u32),
}

#[derive(Debug, Default)]
pub struct Unit {
    pub name: Name,
    /// Otherwise it is a currency or the like, which no address holds.
    pub is_token: bool,
    pub decimals: Option<u8>,
    /// The token whose decimals it has, whatever those are.
    pub decimals_of: Option<Name>,
    /// The contracts of the project that are this token.
    pub contracts: Vec<Name>,
    /// (contract, getter): what that returns is this token. The getter need not exist.
    pub getters: Vec<[Name; 2]>,
    pub addresses: Vec<num_bigint::BigInt>,
    /// The unit of the ledger behind its balances, if it rebases.
    pub stores: Option<Name>,
    /// Absent for a unit that is only a name.
    pub declaration: Option<DeclarationId>,
}

/// Two names that comments use for one unit.
#[derive(Debug)]
pub struct Alias {
    pub names: [Name; 2],
    /// The file in which it holds, if not everywhere.
    pub file: Option<FileId>,
}

/// The type of a state variable, parameter, result or local. On a mapping or an array it is the
/// type of the elements.
#[derive(Debug)]
pub struct Variable {
    /// The contract or library whose source declares the variable or its function.
    pub contract: Name,
    /// Absent for a state variable.
    pub function: Option<Name>,
    pub name: Name,
    /// A field of the struct that the variable holds.
    pub field: Option<Name>,
    pub ty: Type,
    pub place: Place,
    pub declaration: DeclarationId,
}

/// The signatures of an interface, a library or a base contract.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// For messages, such as `ERC-4626`.
    pub title: String,
    pub kind: ModelKind,
    /// It applies to a type that has, or inherits from, one of these names. `*` matches any text.
    pub names: Vec<String>,
    /// It also applies to a type that declares every member of one of these groups.
    /// An empty group matches any type.
    pub members: Vec<Vec<Name>>,
    /// It never applies to a type that has one of these names or members.
    pub except: Vec<String>,
    /// Whether a contract that looks like this interface is bound to follow it.
    pub is_standard: bool,
    /// Whether these are internal functions of a base contract, which calls the heir's overrides of them.
    pub is_base: bool,
    pub signatures: Vec<Signature>,
    /// The contract whose calls it describes, if it is not meant for the whole project.
    pub caller: Option<Name>,
    /// Whether code that contradicts it is wrong, as for sctype.toml.
    pub is_trusted: bool,
    /// Absent for a built-in model.
    pub place: Option<Place>,
    pub declaration: Option<DeclarationId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ModelKind {
    /// External calls on an address, which is `this`. Also inherited functions whose source is absent.
    #[default]
    Interface,
    /// Library and free functions. With `using for`, the receiver is the first parameter.
    Library,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// Whether more arguments may follow, such as a rounding mode or a message.
    pub open_ended: bool,
    pub results: Vec<Parameter>,
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    pub name: Option<Name>,
    /// The Solidity type that tells this signature from an overload, such as `uint` or `Exp`.
    pub solidity: Option<Name>,
    pub ty: Type,
    /// `ty` as it was written.
    pub text: String,
    /// Those of a struct that matter. A struct without one of them is some other struct.
    pub fields: Vec<Parameter>,
}

impl Parameter {
    /// Itself and its fields, at any depth.
    pub fn parts(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.fields.iter().flat_map(Self::parts)).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    #[default]
    Unknown,
    Quantity(Quantity),
    /// A result computed from the parameters, such as `x * y / 1e18`, or an address such as `this`.
    Formula(Formula),
    /// The address of a token, optionally the one of that name.
    Token {
        name: Option<Name>,
        decimals: Scale,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quantity {
    /// Absent if unknown; empty for a pure number. A factor that is an address stands for the token
    /// there, and one that is a number for that number's unit. `seconds`, `blocks` and `native`
    /// are built in, and any other unbound name is a unit of its own, such as `USD`.
    pub unit: Option<Vec<(Formula, Exponent)>>,
    pub scale: Scale,
    pub meaning: Option<Meaning>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scale {
    #[default]
    Unknown,
    /// Counted in each token's smallest units, then multiplied by this factor: `1e18*{a/b}`.
    Raw(Formula),
    /// Counted in whole tokens, then multiplied by this factor: `D18{a/b}`. A factor that is not a
    /// power, such as a parameter, lends its own scale.
    Whole(Formula),
    /// Differs from token to token, so it equals no constant.
    Varying,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Number(BigRational),
    /// `this`, a parameter, a result, a sibling field, a state variable or a unit.
    Name(Name),
    /// A unit that only comments name, such as `tok`. It may be any token of the code.
    Label(Name),
    /// A unit of sctype.toml, where a number in scope has its name too.
    Unit(Name),
    /// The argument at this position, from 0.
    Argument(usize),
    /// `owner.name`, `owner.name(..)` or, with `this` as the owner, `name(..)`: a field or a getter.
    Member(Box<Formula>, Name, Vec<Formula>),
    Index(Box<Formula>, Box<Formula>),
    Binary(Box<Formula>, BinaryOp, Box<Formula>),
    Builtin(Builtin, Vec<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `decimals(x)`, of a token or a feed.
    Decimals,
    /// `sqrt(x)`
    Sqrt,
    /// `same(x, y, ..)`: the operands must agree, and the result has their type.
    Same,
    /// `first(array)`
    First,
    /// `last(array)`
    Last,
    /// `quote(feed)`: the unit of a feed's answer, which is its quote currency per base token.
    Quote,
    /// `whole(token)`: one whole token, in a unit that is otherwise counted in smallest units.
    Whole,
    /// `shares(owner, ..)`: a unit of its own for each choice of the operands, such as the shares
    /// that a vault issues for one token. It is not an ERC-20.
    Shares,
    /// `choose(test, a, b)`: one of two addresses.
    Choose,
    /// `abs(x)`
    Abs,
    /// `inferred(getter)`: whatever one type the project gives to that getter, which need not exist.
    Inferred,
}

impl Formula {
    pub fn mentions(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => *own == name,
            Self::Member(owner, _, rest) => owner.mentions(name) || rest.iter().any(|it| it.mentions(name)),
            Self::Index(left, right) | Self::Binary(left, _, right) => {
                left.mentions(name) || right.mentions(name)
            }
            Self::Builtin(_, operands) => operands.iter().any(|operand| operand.mentions(name)),
            Self::Number(_) | Self::Label(_) | Self::Unit(_) | Self::Argument(_) => false,
        }
    }
}

impl Quantity {
    /// Whether it is the type of an array's elements, and depends on their position.
    pub fn mentions_index(&self) -> bool {
        self.unit.iter().flatten().any(|factor| factor.0.mentions("index"))
            || matches!(&self.scale, Scale::Raw(factor) | Scale::Whole(factor) if factor.mentions("index"))
    }

    /// The factors of its unit and of its scale.
    pub(crate) fn formulas(&mut self) -> impl Iterator<Item = &mut Formula> {
        let scale = match &mut self.scale {
            Scale::Raw(factor) | Scale::Whole(factor) => Some(factor),
            Scale::Unknown | Scale::Varying => None,
        };
        self.unit.iter_mut().flatten().map(|factor| &mut factor.0).chain(scale)
    }
}
