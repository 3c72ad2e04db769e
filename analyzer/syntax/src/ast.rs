//! An owned syntax tree, the same for every Solidity version. It keeps only what bears on types.

use std::sync::Arc;

use num_rational::BigRational;
use thin_vec::ThinVec;

pub use crate::name::Name;

/// A dotted name such as `DataTypes.Reserve`.
pub type Path = Vec<Name>;

/// A half-open byte range in the text of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

#[derive(Clone, Debug, Default)]
pub struct SourceUnit {
    pub imports: Vec<Import>,
    pub contracts: Vec<Contract>,
    /// Declarations at file level.
    pub items: Items,
    pub comments: Vec<Span>,
}

impl SourceUnit {
    pub fn enclosing(&self, span: Span) -> (Option<&Contract>, Option<&Function>) {
        let contract = self.contracts.iter().find(|contract| contract.span.contains(span));
        let items = contract.map_or(&self.items, |contract| &contract.items);
        (contract, items.functions.iter().find(|function| function.span.contains(span)))
    }
}

#[derive(Clone, Debug)]
pub struct Import {
    pub span: Span,
    pub path: String,
    pub names: ImportedNames,
    /// The imported file, if it was found.
    pub file: Option<crate::FileId>,
}

#[derive(Clone, Debug)]
pub enum ImportedNames {
    /// `import "a.sol";`
    All,
    /// `import "a.sol" as A;` and `import * as A from "a.sol";`
    Namespace(Name),
    /// `import {A, B as C} from "a.sol";`, as (declared name, local name).
    Listed(Vec<(Name, Name)>),
}

#[derive(Clone, Debug, Default)]
pub struct Items {
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    pub value_types: Vec<ValueType>,
    pub usings: Vec<Using>,
}

#[derive(Clone, Debug)]
pub struct Contract {
    pub span: Span,
    pub name: Name,
    pub kind: ContractKind,
    pub bases: Vec<Invocation>,
    pub items: Items,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContractKind {
    Contract,
    Abstract,
    Interface,
    Library,
}

/// A base contract or a modifier, with its arguments.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub span: Span,
    pub name: Path,
    pub arguments: ThinVec<Argument>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub span: Span,
    /// `constructor`, `fallback` or `receive` for those kinds, however the source spells them.
    pub name: Name,
    pub kind: FunctionKind,
    /// Public where the source leaves it out; internal for modifiers and free functions.
    pub visibility: Visibility,
    pub mutability: Mutability,
    pub is_virtual: bool,
    pub parameters: Vec<Variable>,
    pub results: Vec<Variable>,
    pub modifiers: Vec<Invocation>,
    /// Absent for a declaration, and for a body that did not parse.
    pub body: Option<Vec<Stmt>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Function,
    Constructor,
    Modifier,
    /// `fallback` and `receive`.
    Fallback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Private,
    Internal,
    Public,
    External,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mutability {
    Pure,
    View,
    NonPayable,
    Payable,
}

/// A state variable, constant, field, parameter, result or local.
#[derive(Clone, Debug)]
pub struct Variable {
    pub span: Span,
    pub name: Option<Name>,
    pub ty: Type,
    pub is_public: bool,
    pub is_constant: bool,
    pub is_immutable: bool,
    /// Declared with the `storage` location.
    pub is_storage: bool,
    /// Declared with any data location.
    pub has_location: bool,
    /// Of a state variable or constant. A local's value is in [`StmtKind::Declare`].
    pub initializer: Option<Box<Expr>>,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub span: Span,
    pub name: Name,
    pub fields: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    pub name: Name,
    pub variants: Vec<Name>,
}

/// `type Name is underlying;`
#[derive(Clone, Debug)]
pub struct ValueType {
    pub name: Name,
    pub underlying: Type,
}

#[derive(Clone, Debug)]
pub struct Using {
    /// Each library or function, with the operator that it implements, if any.
    pub attached: Vec<(Path, Option<Operator>)>,
    /// Absent for `using L for *`.
    pub ty: Option<Type>,
    pub is_global: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// A user-defined `-` is always listed as binary; its function's arity tells which it is.
    Binary(BinaryOp),
    BitNot,
}

#[derive(Clone, Debug)]
pub enum Type {
    Int {
        signed: bool,
        bits: u16,
    },
    Address,
    Bool,
    /// `bytes1` to `bytes32`.
    FixedBytes,
    /// `bytes` and `string`.
    Bytes,
    Array(Box<Type>),
    Mapping {
        key: Box<Type>,
        key_name: Option<Name>,
        value: Box<Type>,
    },
    Named(Path),
    /// Function types, `fixed`, and the `var` of Solidity 0.4.
    Other,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Also `unchecked { }` and `assembly { }`.
    Block(Vec<Stmt>),
    /// One variable, or a tuple of them with holes.
    Declare(Vec<Option<Variable>>, Option<Expr>),
    Expr(Expr),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    /// `for`, `while` and `do`.
    Loop(Box<Loop>),
    Break,
    Continue,
    Return(Option<Expr>),
    /// `revert E(..)`, `throw` and assembly's `revert`. A plain `revert(..)` is a call.
    Revert(ThinVec<Argument>),
    Emit(ThinVec<Argument>),
    Try(Box<Try>),
    /// The `_;` of a modifier.
    Placeholder,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub init: Option<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Stmt,
    /// False for `do { } while`.
    pub tests_first: bool,
}

#[derive(Clone, Debug)]
pub struct Try {
    pub call: Expr,
    /// The `returns` clause first, then each `catch`.
    pub clauses: Vec<(Vec<Variable>, Vec<Stmt>)>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

// Expressions are most of what a large project's trees hold.
const _: () = assert!(size_of::<Expr>() <= 32);

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// The exact value, with `ether`, `days` and the like multiplied in. Address literals too.
    Number {
        value: Arc<BigRational>,
        is_time: bool,
    },
    Bool(bool),
    /// A string or hex literal.
    Text(Name),
    Name(Name),
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call {
        callee: Box<Expr>,
        arguments: ThinVec<Argument>,
    },
    /// A call and the ether that it sends, by `{value: v}` or the old `.value(v)`. Other options are dropped.
    Paying(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// The first operand, then operators applied from left to right: `a * b + c` is one chain.
    /// A long sum is therefore flat, and tree walks need no deep recursion.
    Chain(Box<Expr>, ThinVec<(BinaryOp, Expr)>),
    /// `a = b`, or `a += b` with an operator.
    Assign(Box<Expr>, Option<BinaryOp>, Box<Expr>),
    Ternary(Box<[Expr; 3]>),
    /// Two or more places. Plain parentheses leave no node, but the span includes them.
    Tuple(Box<[Option<Expr>]>),
    Array(Box<[Expr]>),
    /// A type in expression position, as in `uint256(x)`, `payable(x)` or `abi.decode(d, (uint[]))`.
    Type(Box<Type>),
    /// `type(T)`.
    TypeInfo(Box<Type>),
    New(Box<Type>),
    /// A value about which nothing is known: a slice, or what assembly computes beyond arithmetic.
    Opaque,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
    BitNot,
    Delete,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    And,
    Or,
}
