//! Lowers syntax trees to SSA, resolving each name on the way.

mod abi;
mod assigned;
mod call;
mod containers;
mod expression;
mod imported;
mod locals;
mod name;
mod statement;

use sctype_syntax::ast::{self, Span};

use self::locals::Locals;
use crate::{scope::Item, *};

pub(crate) fn function<'s>(program: &Program<'s>, function: &Function<'s>) -> Option<Body> {
    debug_assert!(function.ast.name != "sctype_fails_to_lower", "a test asked for this failure");
    let statements = function.ast.body.as_ref()?;
    let mut lowering = Lowering::new(program, function.home);
    for (parameter, ty) in function.ast.parameters.iter().zip(&function.parameters) {
        let value = lowering.new_value(ty.clone(), parameter.span);
        lowering.locals.declare(parameter, ty.clone(), value.operand);
    }
    for (result, ty) in function.ast.results.iter().zip(&function.results) {
        let zero = lowering.zero(ty.clone(), result.span);
        let local = lowering.locals.declare(result, ty.clone(), zero.operand);
        lowering.results.push(local);
    }
    function.ast.modifiers.iter().for_each(|modifier| lowering.invoke(modifier));
    lowering.statements(statements);
    lowering.return_named_results();
    Some(lowering.finish())
}

pub(crate) fn initializer(program: &Program, id: ContractId) -> Body {
    let mut lowering = Lowering::new(program, Home { file: program[id].file, contract: Some(id) });
    program[id].variables.iter().for_each(|&variable| lowering.initialize(variable));
    program[id].ast.bases.iter().for_each(|base| lowering.invoke(base));
    lowering.finish()
}

/// One body for each constant declared outside a contract.
pub(crate) fn file_constants(program: &Program) -> impl Iterator<Item = Body> {
    let outside = program.variables.iter().zip(0..).filter(|(variable, _)| variable.home.contract.is_none());
    outside.map(|(variable, index)| {
        let mut lowering = Lowering::new(program, variable.home);
        lowering.initialize(VariableId(index));
        lowering.finish()
    })
}

fn boxed<T>(items: Vec<T>) -> Box<[T]> {
    sctype_syntax::fitted(items).into()
}

struct Lowering<'p, 's> {
    program: &'p Program<'s>,
    home: Home,
    types: Vec<TypeId>,
    type_table: Vec<Type>,
    /// The block being filled.
    block: Vec<Instruction>,
    locals: Locals,
    results: Vec<locals::LocalId>,
    loops: Vec<statement::OpenLoop<'s>>,
}

/// A value with its static type, which a cast changes without making a new value.
#[derive(Clone)]
struct Typed {
    operand: Operand,
    ty: Type,
}

impl Typed {
    fn value(&self) -> ValueId {
        self.operand.value
    }
}

impl<'p, 's> Lowering<'p, 's> {
    fn new(program: &'p Program<'s>, home: Home) -> Self {
        let (types, type_table, block, results, loops) = Default::default();
        Self { program, home, types, type_table, block, locals: Locals::default(), results, loops }
    }

    fn finish(self) -> Body {
        Body { types: boxed(self.types), type_table: boxed(self.type_table), block: boxed(self.block) }
    }

    fn type_id(&mut self, ty: &Type) -> TypeId {
        /// Looking further back would make a body with many types quadratic. A repeat does no harm.
        const RECENT: usize = 16;
        let known =
            self.type_table.iter().zip(0..self.type_table.len()).rev().take(RECENT).find(|it| it.0 == ty);
        let index = known.map(|it| it.1).unwrap_or_else(|| {
            self.type_table.push(ty.clone());
            self.type_table.len() - 1
        });
        TypeId(index as u32)
    }

    fn new_value(&mut self, ty: Type, span: Span) -> Typed {
        let id = self.type_id(&ty);
        self.types.push(id);
        Typed { operand: Operand { value: ValueId(self.types.len() as u32 - 1), span }, ty }
    }

    fn emit(&mut self, op: Op, ty: Type, span: Span) -> Typed {
        let result = self.new_value(ty, span);
        self.block.push(Instruction::Let(result.operand, op));
        result
    }

    fn constant(&mut self, value: i64, span: Span) -> Typed {
        self.emit(Op::Constant(Constant::integer(value)), Type::UINT, span)
    }

    fn zero(&mut self, ty: Type, span: Span) -> Typed {
        let op = match ty {
            Type::Bool => Op::Bool(false),
            _ if ty.is_aggregate() => Op::Allocate,
            _ => Op::Constant(Constant::integer(0)),
        };
        self.emit(op, ty, span)
    }

    fn initialize(&mut self, id: VariableId) {
        let Variable { ast, ty, .. } = &self.program[id];
        if let Some(initializer) = &ast.initializer {
            let value = self.expression(initializer).operand;
            self.store(Location::State(id), ty.clone(), value, ast.span);
        }
    }

    /// A modifier, or the constructor of a base, runs as a call before the body.
    fn invoke(&mut self, invocation: &'s ast::Invocation) {
        let callee = match self.program.lookup_path(self.home, &invocation.name).first() {
            Some(&Item::Function(modifier)) => Some(Callee::Virtual(modifier)),
            Some(&Item::Contract(base)) if !invocation.arguments.is_empty() => {
                let mut functions = self.program[base].functions.iter().copied();
                functions
                    .find(|&id| self.program[id].ast.kind == ast::FunctionKind::Constructor)
                    .map(Callee::Static)
            }
            _ => None,
        };
        let arguments = Vec::from_iter(self.arguments(&invocation.arguments).into_iter().map(|it| it.value));
        if let Some(callee) = callee {
            self.emit_call(callee, &arguments, None, Vec::new(), invocation.span);
        }
    }
}
