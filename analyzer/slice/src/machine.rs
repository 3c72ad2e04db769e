//! Follows a value back to its inputs, and through the functions that compute it.

use rustc_hash::FxHashMap;
use sctype_ir::{
    Block, Call, Callee, Constant, FunctionId, Instruction, Location, Op, Operand, Program, Type, ValueId,
    VariableId,
};
use sctype_syntax::ast::BinaryOp;

use crate::{Definition, Flow, Word, arithmetic, library};

/// Bounds the work for one value, recursion included.
const MAX_STEPS: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It depends on something that was not given, or on a construct that is not evaluated.
    Unknown,
    /// With these inputs it reverts, or leaves the range of its type.
    Fails,
}

#[derive(Clone, Debug, Default)]
pub struct Computed {
    pub value: Word,
    /// The given values that it depends on, in the order of their first use.
    pub inputs: Vec<(ValueId, Word)>,
    /// Whether some step dropped a remainder.
    pub is_rounded: bool,
}

/// What the function cannot compute for itself: parameters, storage and the results of other calls.
pub trait Inputs {
    fn value(&self, id: ValueId) -> Option<Word>;

    /// Whether to ask for a value even though it could be computed.
    fn is_given(&self, _: ValueId) -> bool {
        false
    }

    /// What a load reads back, if the function stored it there.
    fn stored(&self, _: ValueId) -> Option<Operand> {
        None
    }
}

struct Arguments<'a>(&'a [Word]);

impl Inputs for Arguments<'_> {
    fn value(&self, id: ValueId) -> Option<Word> {
        self.0.get(id.0 as usize).copied()
    }
}

/// Evaluates only what the operand depends on.
pub fn evaluate(
    program: &Program,
    flow: &Flow,
    operand: Operand,
    inputs: &dyn Inputs,
) -> Result<Computed, Stop> {
    Frame::new(program, flow, inputs, &mut 0).operand(operand)
}

/// Runs a whole function that reads nothing but its arguments and constants, for its first result.
pub fn call(program: &Program, function: FunctionId, arguments: &[Word]) -> Result<Word, Stop> {
    run(program, function, arguments, 0, &mut 0).map(|result| result.value)
}

fn run(
    program: &Program,
    id: FunctionId,
    arguments: &[Word],
    position: usize,
    steps: &mut usize,
) -> Result<Computed, Stop> {
    let function = &program[id];
    let body = function.body.as_ref().filter(|_| function.parameters.len() == arguments.len());
    let body = body.filter(|body| *steps + body.types.len() <= MAX_STEPS).ok_or(Stop::Unknown)?;
    let (flow, inputs) =
        (Flow::new(body, &program.sources.file(function.home.file).text), Arguments(arguments));
    let mut frame = Frame::new(program, &flow, &inputs, steps);
    match frame.block(&body.block)?.ok_or(Stop::Unknown)? {
        [] => Ok(Computed::default()),
        results => frame.operand(*results.get(position).ok_or(Stop::Unknown)?),
    }
}

struct Frame<'a, 's> {
    program: &'a Program<'s>,
    flow: &'a Flow<'a>,
    inputs: &'a dyn Inputs,
    steps: &'a mut usize,
    known: FxHashMap<ValueId, Result<Computed, Stop>>,
}

impl Computed {
    fn plain(value: Word) -> Self {
        Self { value, ..Self::default() }
    }

    fn from_parts(value: Word, is_rounded: bool, parts: &[Self]) -> Self {
        let mut whole = Self { value, inputs: Vec::new(), is_rounded };
        for part in parts {
            whole.is_rounded |= part.is_rounded;
            for input in &part.inputs {
                if !whole.inputs.contains(input) {
                    whole.inputs.push(*input);
                }
            }
        }
        whole
    }
}

impl<'a, 's> Frame<'a, 's> {
    fn new(program: &'a Program<'s>, flow: &'a Flow, inputs: &'a dyn Inputs, steps: &'a mut usize) -> Self {
        Self { program, flow, inputs, steps, known: FxHashMap::default() }
    }

    /// Runs every instruction, and gives what is returned, if the block returns.
    fn block(&mut self, block: &'a Block) -> Result<Option<&'a [Operand]>, Stop> {
        for instruction in block {
            match instruction {
                Instruction::Let(result, _) if matches!(self.value(result.value), Err(Stop::Fails)) => {
                    return Err(Stop::Fails);
                }
                Instruction::Let(..) => {}
                Instruction::Call(call) => match call.results.first() {
                    Some(&result) => _ = self.value(result)?,
                    None => _ = self.call(call, 0)?,
                },
                Instruction::Assume(condition) if !self.value(*condition)?.value.is_zero() => {}
                Instruction::Assume(_) | Instruction::Revert => return Err(Stop::Fails),
                Instruction::If(branch) => {
                    let arm = usize::from(self.value(branch.condition)?.value.is_zero());
                    if let Some(results) = self.block(&branch.arms[arm])? {
                        return Ok(Some(results));
                    }
                }
                Instruction::Return(results) => return Ok(Some(results)),
                _ => return Err(Stop::Unknown),
            }
        }
        Ok(None)
    }

    fn operand(&mut self, operand: Operand) -> Result<Computed, Stop> {
        let computed = self.value(operand.value)?;
        let is_whole =
            arithmetic::casts(self.flow.source(operand.span)).all(|ty| arithmetic::fits(computed.value, &ty));
        if is_whole { Ok(computed) } else { Err(Stop::Fails) }
    }

    fn value(&mut self, id: ValueId) -> Result<Computed, Stop> {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        *self.steps += 1;
        let is_computed = *self.steps <= MAX_STEPS && !self.inputs.is_given(id);
        let mut result = if is_computed { self.compute(id) } else { Err(Stop::Unknown) };
        if let Err(Stop::Unknown) = result
            && let Some(value) = self.inputs.value(id)
        {
            result = Ok(Computed { inputs: vec![(id, value)], ..Computed::plain(value) });
        }
        if result.as_ref().is_ok_and(|computed| !arithmetic::fits(computed.value, self.flow.body.ty(id))) {
            result = Err(Stop::Fails);
        }
        self.known.insert(id, result.clone());
        result
    }

    fn compute(&mut self, id: ValueId) -> Result<Computed, Stop> {
        if let Some(literal) = self.literal(id) {
            // A fraction has no value of its own, but a larger expression of literals may use it.
            return arithmetic::word(&literal).map(Computed::plain).ok_or(Stop::Unknown);
        }
        if let Some(stored) = self.inputs.stored(id) {
            return self.operand(stored);
        }
        match self.flow.definition(id) {
            Definition::Op(Op::Binary(..)) if self.is_signed_opcode(id) => Err(Stop::Unknown),
            Definition::Op(&Op::Binary(op, left, right)) => self.binary(op, left, right),
            Definition::Op(&Op::Bind(_, source)) => self.operand(source),
            Definition::Op(&Op::Bool(holds)) => Ok(Computed::plain(Word::from(u8::from(holds)))),
            Definition::Op(&Op::Not(inner)) => self
                .value(inner)
                .map(|inner| Computed { value: Word::from(u8::from(inner.value.is_zero())), ..inner }),
            Definition::Op(&Op::Load(Location::State(variable))) => self.constant(variable),
            Definition::Result(call, position) => self.call(call, position),
            Definition::Phi(condition, phi) => {
                let condition = self.value(condition)?;
                let arm = self.operand(phi.arms[usize::from(condition.value.is_zero())])?;
                Ok(Computed::from_parts(
                    arm.value,
                    false,
                    &[arm, Computed { is_rounded: false, ..condition }],
                ))
            }
            Definition::Op(_) | Definition::Input => Err(Stop::Unknown),
        }
    }

    /// The compiler works out `5 / 2 * 2` in fractions, but not `uint(5) / 2 * 2` or `mul(div(5, 2), 2)`.
    fn literal(&self, id: ValueId) -> Option<Constant> {
        let calls = |span| {
            let mut openings = self.flow.source(span).split('(').rev().skip(1);
            openings.any(|before| before.trim_end().ends_with(char::is_alphanumeric))
        };
        match self.flow.definition(id) {
            Definition::Op(Op::Constant(constant)) => Some(constant.clone()),
            Definition::Op(&Op::Binary(op, left, right)) => {
                let (b, a) = (self.literal(right.value)?, self.literal(left.value)?);
                a.apply(op, &b).filter(|_| !self.flow.span(id).is_some_and(calls))
            }
            _ => None,
        }
    }

    /// The SSA form does not tell these from their unsigned twins.
    fn is_signed_opcode(&self, id: ValueId) -> bool {
        let call = self.flow.span(id).and_then(|span| self.flow.source(span).split_once('('));
        call.is_some_and(|(name, _)| matches!(name.trim_end(), "sdiv" | "smod" | "slt" | "sgt" | "sar"))
    }

    fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Result<Computed, Stop> {
        let left = self.operand(left)?;
        if matches!((op, left.value.is_zero()), (BinaryOp::And, true) | (BinaryOp::Or, false)) {
            return Ok(left);
        }
        let right = self.operand(right)?;
        let (a, b) = (left.value, right.value);
        let value = arithmetic::apply(op, a, b).ok_or(Stop::Fails)?;
        Ok(Computed::from_parts(value, arithmetic::rounds(op, a, b), &[left, right]))
    }

    /// The folded value of a constant keeps fractions that the EVM would drop, so it is worked out anew.
    fn constant(&mut self, id: VariableId) -> Result<Computed, Stop> {
        let variable = &self.program[id];
        let text = &self.program.sources.file(variable.home.file).text;
        let initializer = variable.ast.initializer.as_ref().filter(|_| variable.ast.is_constant);
        let span = initializer.ok_or(Stop::Unknown)?.span;
        let Some(contract) = variable.home.contract else {
            let is_literal = !text[span.start as usize..span.end as usize]
                .contains(|c: char| c.is_alphabetic() && c != 'e');
            let folded = variable.constant.as_ref().filter(|_| is_literal);
            return folded.and_then(arithmetic::word).map(Computed::plain).ok_or(Stop::Unknown);
        };
        let flow = Flow::new(&self.program[contract].initializer, text);
        let operand = flow.operand(span).ok_or(Stop::Unknown)?;
        Frame::new(self.program, &flow, &Arguments(&[]), self.steps).operand(operand)
    }

    fn call(&mut self, call: &Call, position: usize) -> Result<Computed, Stop> {
        let program = self.program;
        let (function, libraries, name) = match &call.callee {
            &Callee::Static(id) => {
                let library = program[id].home.contract.map(|owner| program[owner].ast.name);
                (Some(id), Vec::from_iter(library), program[id].ast.name)
            }
            &Callee::Virtual(id) if !is_overridden(program, id) => {
                (Some(id), Vec::new(), program[id].ast.name)
            }
            Callee::Library(libraries, name) | Callee::Method { member: None, libraries, name, .. } => {
                (None, libraries.clone(), *name)
            }
            _ => return Err(Stop::Unknown),
        };
        let arguments = call.arguments.iter().map(|&argument| match self.flow.body.ty(argument.value) {
            // The message of a failed check.
            Type::Bytes => Ok(Computed::default()),
            _ => self.operand(argument),
        });
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let words: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
        let result = function.map_or(Err(Stop::Unknown), |id| run(program, id, &words, position, self.steps));
        let (value, is_rounded) = match result {
            Err(Stop::Unknown) if position == 0 => library::call(&libraries, &name, &words)?,
            result => result.map(|result| (result.value, result.is_rounded))?,
        };
        Ok(Computed::from_parts(value, is_rounded, &arguments))
    }
}

fn is_overridden(program: &Program, id: FunctionId) -> bool {
    let mut heirs = program[id].home.contract.into_iter().flat_map(|owner| program.heirs(owner));
    heirs.any(|heir| program.dispatch(heir, id, None) != id)
}
