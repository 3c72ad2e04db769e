//! Where each value of a body comes from, and which tests lie on the way to it.

use rustc_hash::FxHashMap;
use sctype_ir::{Block, Body, Call, Instruction, Op, Operand, Phi, ValueId};
use sctype_syntax::ast::Span;

#[derive(Clone, Copy)]
pub enum Definition<'a> {
    /// A parameter or a loop's variable.
    Input,
    Op(&'a Op),
    /// The result at this position.
    Result(&'a Call, usize),
    /// With the condition of its branch.
    Phi(ValueId, &'a Phi),
}

/// Outcomes of tests. If all of them occur, control goes elsewhere.
pub type Exit = Vec<(ValueId, bool)>;

pub struct Flow<'a> {
    pub body: &'a Body,
    /// The text of the body's file.
    pub text: &'a str,
    definitions: Vec<(Definition<'a>, Option<Span>)>,
    spelled: FxHashMap<Span, ValueId>,
}

impl<'a> Flow<'a> {
    pub fn new(body: &'a Body, text: &'a str) -> Self {
        let mut definitions = vec![(Definition::Input, None); body.types.len()];
        let mut spelled = FxHashMap::default();
        body.walk(&mut |instruction| {
            let mut define = |id: ValueId, definition, span| definitions[id.0 as usize] = (definition, span);
            match instruction {
                Instruction::Let(result, op) => define(result.value, Definition::Op(op), Some(result.span)),
                Instruction::Call(call) => {
                    for (position, &result) in call.results.iter().enumerate() {
                        define(result, Definition::Result(call, position), Some(call.span));
                    }
                }
                Instruction::If(branch) => {
                    for phi in &branch.phis {
                        define(phi.result, Definition::Phi(branch.condition, phi), None);
                    }
                }
                _ => {}
            }
            for operand in operands(instruction) {
                spelled.entry(operand.span).or_insert(operand.value);
            }
        });
        Self { body, text, definitions, spelled }
    }

    pub fn definition(&self, id: ValueId) -> Definition<'a> {
        self.definitions[id.0 as usize].0
    }

    /// The expression or the assignment that defines a value.
    pub fn span(&self, id: ValueId) -> Option<Span> {
        self.definitions[id.0 as usize].1
    }

    /// The value that some text stands for.
    pub fn operand(&self, span: Span) -> Option<Operand> {
        self.spelled.get(&span).map(|&value| Operand { value, span })
    }

    /// The value that is returned under some text. A named result's declaration also stands for its first value.
    pub fn returned(&self, span: Span) -> Option<Operand> {
        let mut found = None;
        self.body.walk(&mut |instruction| {
            if let Instruction::Return(values) = instruction {
                found = values.iter().copied().find(|value| value.span == span).or(found);
            }
        });
        found
    }

    pub fn source(&self, span: Span) -> &'a str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// Every way to miss the first instruction that mentions `span`, but for those in earlier loops.
    pub fn exits_before(&self, span: Span) -> Vec<Exit> {
        let mut search = Search { span, arms: Vec::new(), exits: Vec::new() };
        search.block(&self.body.block);
        search.exits
    }
}

struct Search {
    span: Span,
    /// The branches around the current instruction.
    arms: Exit,
    exits: Vec<Exit>,
}

impl Search {
    /// Whether the block holds the span.
    fn block(&mut self, block: &Block) -> bool {
        block.iter().any(|instruction| self.instruction(instruction))
    }

    fn instruction(&mut self, instruction: &Instruction) -> bool {
        let is_here = || operands(instruction).iter().any(|operand| operand.span == self.span);
        match instruction {
            Instruction::If(branch) => {
                for (position, holds) in [true, false].into_iter().enumerate() {
                    self.arms.push((branch.condition, holds));
                    let is_inside = self.block(&branch.arms[position])
                        || branch.phis.iter().any(|phi| phi.arms[position].span == self.span);
                    self.arms.pop();
                    if is_inside {
                        self.exits.push(vec![(branch.condition, !holds)]);
                        return true;
                    }
                }
            }
            _ if is_here() => return true,
            Instruction::Loop(repeat) => {
                let before = self.exits.len();
                if self.block(&repeat.body) {
                    return true;
                }
                self.exits.truncate(before);
            }
            Instruction::Assume(condition) => {
                self.exits.push([&self.arms[..], &[(*condition, false)]].concat())
            }
            Instruction::Continue(_)
            | Instruction::Break(_)
            | Instruction::Return(_)
            | Instruction::Revert => {
                self.exits.push(self.arms.clone());
            }
            Instruction::Let(..) | Instruction::Call(_) | Instruction::Store { .. } => {}
        }
        false
    }
}

/// The values that an instruction uses or defines, each with its text.
fn operands(instruction: &Instruction) -> Vec<Operand> {
    match instruction {
        Instruction::Let(result, Op::Binary(_, left, right)) => vec![*left, *right, *result],
        Instruction::Let(result, Op::Bind(_, source)) => vec![*source, *result],
        Instruction::Let(result, _) => vec![*result],
        Instruction::Call(call) => {
            let only = call.results.first().filter(|_| call.results.len() == 1);
            let result = only.map(|&value| Operand { value, span: call.span });
            call.arguments.iter().copied().chain(call.value).chain(result).collect()
        }
        Instruction::Store { value, .. } => vec![*value],
        Instruction::If(branch) => branch.phis.iter().flat_map(|phi| phi.arms).collect(),
        Instruction::Loop(repeat) => repeat.variables.iter().map(|variable| variable.initial).collect(),
        Instruction::Continue(values) | Instruction::Break(values) | Instruction::Return(values) => {
            values.clone()
        }
        Instruction::Assume(_) | Instruction::Revert => Vec::new(),
    }
}
