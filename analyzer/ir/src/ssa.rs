//! Structured SSA. Branches and loops nest as in the source and carry their own φ nodes, so the
//! conditions that hold at an instruction are those of the branches around it.

use sctype_syntax::ast::{BinaryOp, Name, Span};
use smallvec::SmallVec;

use crate::{Constant, FunctionId, Member, Program, Type, VariableId};

/// An index into [`Body::types`]. The parameters are the first values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId(pub u32);

/// A use of a value, with the text that stands for it there.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub value: ValueId,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Body {
    /// The type of each value.
    pub types: Box<[TypeId]>,
    pub(crate) type_table: Box<[Type]>,
    pub block: Block,
}

/// A type within one body. A body has many values and few types.
#[derive(Clone, Copy, Debug)]
pub struct TypeId(pub(crate) u32);

pub type Block = Box<[Instruction]>;

#[derive(Debug)]
pub enum Instruction {
    Let(Operand, Op),
    Call(Box<Call>),
    Store {
        target: Box<Location>,
        ty: TypeId,
        value: Operand,
        span: Span,
    },
    /// `require` or `assert`: the condition holds from here on.
    Assume(ValueId),
    If(Box<If>),
    Loop(Box<Loop>),
    /// The next value of each loop variable.
    Continue(Vec<Operand>),
    /// The final value of each loop variable.
    Break(Vec<Operand>),
    Return(Vec<Operand>),
    Revert,
}

#[derive(Debug)]
pub struct If {
    pub condition: ValueId,
    pub arms: [Block; 2],
    pub phis: Box<[Phi]>,
}

#[derive(Debug)]
pub struct Phi {
    pub result: ValueId,
    /// The value at the end of each arm, with the place that gave it.
    pub arms: [Operand; 2],
}

#[derive(Debug)]
pub struct Loop {
    pub variables: Vec<LoopVariable>,
    /// Every path through it ends in a jump.
    pub body: Block,
}

#[derive(Debug)]
pub struct LoopVariable {
    pub name: Name,
    pub initial: Operand,
    /// The φ at the head of the loop.
    pub current: ValueId,
    /// The φ after the loop.
    pub after: ValueId,
    /// Whether the loop only ever steps it by one.
    pub is_counter: bool,
}

#[derive(Debug)]
pub enum Op {
    Constant(Constant),
    Bool(bool),
    Text(Name),
    Environment(Environment),
    /// The value at a location or, for an aggregate, a reference to it.
    Load(Location),
    Length(ValueId),
    /// The ether held by an address.
    Balance(ValueId),
    Binary(BinaryOp, Operand, Operand),
    Negate(ValueId),
    Not(ValueId),
    /// A value that is given a local's name.
    Bind(Name, Operand),
    /// A copy in memory of an aggregate.
    Copy(ValueId),
    /// A word that is not a number, read as one.
    Reinterpret(ValueId),
    /// A fresh aggregate in memory, all zero.
    Allocate,
    /// `keccak256` of these, or an encoding of them that is never decoded.
    Hash(Vec<ValueId>),
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub enum Location {
    State(VariableId),
    /// A state variable of a base whose source is absent.
    Inherited(Name),
    Field(ValueId, Name),
    Element(ValueId, Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Environment {
    This,
    Sender,
    Value,
    Timestamp,
    BlockNumber,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Callee,
    /// In the order of the parameters, where those are known.
    pub arguments: Box<[Operand]>,
    /// The types of the arguments as written. A cast changes these, and not those of the values.
    pub types: Box<[TypeId]>,
    /// The ether sent along.
    pub value: Option<Operand>,
    pub results: SmallVec<[ValueId; 2]>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Callee {
    /// A library or free function, or one named with its contract.
    Static(FunctionId),
    /// A function or modifier that the concrete contract may override.
    Virtual(FunctionId),
    /// `super.f(..)`
    Super(FunctionId),
    /// A function of one of these libraries, whose source is absent.
    Library(Vec<Name>, Name),
    /// A bare or `super` name with no source: inherited, or a free function.
    Absent(Name),
    /// A call on the first argument, which has this type. If the type's source is absent, the
    /// call may instead belong to one of the libraries.
    Method {
        ty: Type,
        name: Name,
        member: Option<Member>,
        libraries: Vec<Name>,
    },
    /// Gives the calldata for a function of this type, which is `Address` if only a signature names it.
    Encoded {
        ty: Type,
        name: Name,
    },
    Intrinsic(Intrinsic),
}

/// A built-in function that moves values and leaves them as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Encode,
    Decode,
    /// `sload`, of a mapping that stands for all storage and then a slot.
    LoadWord,
    /// `sstore`, of the same and a value.
    StoreWord,
}

impl Callee {
    pub fn name(&self, program: &Program) -> Name {
        match self {
            Self::Static(id) | Self::Virtual(id) | Self::Super(id) => program[*id].ast.name,
            Self::Library(_, name)
            | Self::Absent(name)
            | Self::Method { name, .. }
            | Self::Encoded { name, .. } => *name,
            Self::Intrinsic(Intrinsic::Encode) => "abi.encode".into(),
            Self::Intrinsic(Intrinsic::Decode) => "abi.decode".into(),
            Self::Intrinsic(Intrinsic::LoadWord) => "sload".into(),
            Self::Intrinsic(Intrinsic::StoreWord) => "sstore".into(),
        }
    }
}

impl Body {
    pub fn ty(&self, value: ValueId) -> &Type {
        self.resolve(self.types[value.0 as usize])
    }

    pub fn resolve(&self, ty: TypeId) -> &Type {
        &self.type_table[ty.0 as usize]
    }

    /// Visits every instruction, nested ones too, in source order.
    pub fn walk<'b>(&'b self, visit: &mut impl FnMut(&'b Instruction)) {
        fn walk<'b>(block: &'b Block, visit: &mut impl FnMut(&'b Instruction)) {
            for instruction in block {
                visit(instruction);
                match instruction {
                    Instruction::If(branch) => branch.arms.iter().for_each(|arm| walk(arm, visit)),
                    Instruction::Loop(repeat) => walk(&repeat.body, visit),
                    _ => {}
                }
            }
        }
        walk(&self.block, visit);
    }
}
