//! The name that each value of a function goes by, and the places that give a value another.

use sctype_ir::*;
use sctype_syntax::ast::{self, Name, Span};

use super::words;

pub struct Spelling<'p, 's> {
    pub program: &'p Program<'s>,
    pub function: &'p Function<'s>,
    pub body: &'p Body,
    names: Vec<Option<Name>>,
}

/// A value that is assigned, passed or returned under a name.
#[derive(Clone, Copy)]
pub struct Naming {
    pub name: Name,
    pub value: Operand,
    pub span: Span,
    pub kind: NamingKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NamingKind {
    Assigned,
    Passed,
    Returned,
}

impl NamingKind {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Assigned => "assigned to",
            Self::Passed => "passed for",
            Self::Returned => "returned as",
        }
    }
}

impl<'p, 's> Spelling<'p, 's> {
    pub fn new(program: &'p Program<'s>, id: FunctionId) -> Option<Self> {
        let (function, body) = (&program[id], program[id].body.as_ref()?);
        let mut names: Vec<_> = function.ast.parameters.iter().map(|parameter| parameter.name).collect();
        names.resize(body.types.len(), None);
        let mut spelling = Self { program, function, body, names };
        body.walk(&mut |instruction| match instruction {
            Instruction::Let(result, op) => {
                spelling.names[result.value.0 as usize] = match op {
                    Op::Bind(name, _) => Some(*name),
                    Op::Load(location) => spelling.location(*location),
                    Op::Copy(value) | Op::Negate(value) => spelling.name(*value),
                    _ => None,
                }
            }
            Instruction::Call(call) => {
                for (position, result) in call.results.iter().enumerate() {
                    spelling.names[result.0 as usize] = spelling.result(call, position);
                }
            }
            _ => {}
        });
        Some(spelling)
    }

    pub fn name(&self, value: ValueId) -> Option<Name> {
        self.names[value.0 as usize]
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        let results = self.function.ast.results.iter().filter_map(|result| result.name);
        self.names.iter().flatten().copied().chain(results)
    }

    pub fn source(&self) -> &'s str {
        &self.program.sources.file(self.function.home.file).text
    }

    pub fn text(&self, span: Span) -> &'s str {
        &self.source()[span.start as usize..span.end as usize]
    }

    pub fn namings(&self, instruction: &Instruction) -> Vec<Naming> {
        let naming = |name: Option<Name>, value, span, kind| Some(Naming { name: name?, value, span, kind });
        match instruction {
            Instruction::Let(result, Op::Bind(name, value)) => {
                Vec::from_iter(naming(Some(*name), *value, result.span, NamingKind::Assigned))
            }
            Instruction::Store { target, value, span, .. } => {
                Vec::from_iter(naming(self.location(**target), *value, *span, NamingKind::Assigned))
            }
            Instruction::Call(call) => (self.parameters(call))
                .filter_map(|(parameter, value)| {
                    naming(parameter.name, value, value.span, NamingKind::Passed)
                })
                .collect(),
            Instruction::Return(values) => (values.iter().enumerate())
                .filter_map(|(position, &value)| {
                    naming(result_name(self.function.ast, position), value, value.span, NamingKind::Returned)
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Each parameter of a callee whose declaration is present, with its argument.
    pub fn parameters(&self, call: &Call) -> impl Iterator<Item = (&'s ast::Variable, Operand)> {
        let parameters = self.declaration(call).map_or(&[][..], |function| &function.parameters);
        // The receiver of an external call is no parameter.
        let receivers = call.arguments.len().saturating_sub(parameters.len());
        parameters.iter().zip(call.arguments[receivers..].iter().copied())
    }

    pub fn declaration(&self, call: &Call) -> Option<&'s ast::Function> {
        match call.callee {
            Callee::Static(id)
            | Callee::Virtual(id)
            | Callee::Super(id)
            | Callee::Method { member: Some(Member::Function(id)), .. } => Some(self.program[id].ast),
            _ => None,
        }
    }

    fn location(&self, location: Location) -> Option<Name> {
        match location {
            Location::State(id) => Some(self.program[id].name),
            Location::Inherited(name) | Location::Field(_, name) => Some(name),
            Location::Element(list, _) => self.name(list),
        }
    }

    fn result(&self, call: &Call, position: usize) -> Option<Name> {
        let name = call.callee.name(self.program);
        match (self.declaration(call), &call.arguments[..]) {
            (_, [only]) if is_cast(name) => self.name(only.value),
            (Some(function), _) => result_name(function, position),
            (None, _) => (call.results.len() == 1).then_some(name),
        }
    }
}

/// A lone result that has no name goes by its function's.
fn result_name(function: &ast::Function, position: usize) -> Option<Name> {
    function.results.get(position)?.name.or((function.results.len() == 1).then_some(function.name))
}

/// `toUint128`, `Int`, `abs`
pub fn is_cast(name: Name) -> bool {
    const WORDS: &[&str] = &["to", "safe", "cast", "uint", "int", "abs", "neg", "unwrap", "wrap"];
    name.len() <= "safeCastToUint256".len()
        && words(&name).iter().all(|word| WORDS.contains(&word.as_str()) || word.parse::<u16>().is_ok())
}
