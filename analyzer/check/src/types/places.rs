//! Where a function's source names a number, and which of its values that name stands for.

use rustc_hash::FxHashMap;
use sctype_ir::{Body, FunctionId, Instruction, Location, Op, Operand, Program, Type, ValueId};
use sctype_syntax::{
    FileId,
    ast::{self, Span},
    lexemes,
};

/// A name in the source.
#[derive(Clone, Copy)]
pub struct Name {
    pub file: FileId,
    pub span: Span,
    pub name: ast::Name,
    pub is_definition: bool,
}

/// A value that tells the type of a name.
#[derive(Clone)]
pub struct Source {
    /// An index into [`crate::constraints::Visit::values`].
    pub value: usize,
    /// The code that gives the value.
    pub origin: Span,
    /// The local that this code assigns, if it does.
    pub local: Option<ast::Name>,
    /// For a declaration outside the function, what it calls the keys and the struct of this access.
    pub keys: Option<Addresses>,
}

/// Values that are not numbers, each with the name that a type should call it by.
pub type Addresses = Vec<(ValueId, ast::Name)>;

#[derive(Default)]
pub struct Places {
    pub names: Vec<(Name, Source)>,
    pub addresses: Addresses,
}

/// A variable or a field, indexed some number of times.
#[derive(Clone)]
struct Access<'s> {
    name: ast::Name,
    declaration: Option<(FileId, &'s ast::Variable)>,
    owner: Option<ValueId>,
    keys: Vec<ValueId>,
}

struct Finder<'a, 's> {
    program: &'a Program<'s>,
    body: &'a Body,
    file: FileId,
    is_wanted: &'a dyn Fn(FileId) -> bool,
    accesses: FxHashMap<ValueId, Access<'s>>,
    assignments: FxHashMap<usize, (Span, ast::Name)>,
    places: Places,
}

impl Name {
    pub fn key(&self) -> (FileId, Span) {
        (self.file, self.span)
    }
}

impl Source {
    /// An address or a struct has no type to be unknown.
    pub fn is_number(&self, program: &Program, id: FunctionId) -> bool {
        let Some(body) = &program[id].body else { return false };
        program.is_numeric(match self.value.checked_sub(body.types.len()) {
            Some(position) => &program[id].results[position],
            None => body.ty(ValueId(self.value as u32)),
        })
    }
}

/// The numbers that are declared outside any body. They are listed even if no code touches them.
pub fn declarations<'a>(program: &'a Program) -> impl Iterator<Item = Name> + 'a {
    let variables = program.variables.iter().filter(|it| it.constant.is_none() && !it.ast.is_constant);
    let fields = program.structs.iter().flat_map(|it| {
        it.ast.fields.iter().zip(&it.fields).map(|(ast, field)| (it.home.file, ast, &field.1))
    });
    let all = variables.map(|it| (it.home.file, it.ast, &it.ty)).chain(fields);
    let bodiless =
        program.function_ids().map(|id| &program[id]).filter(|it| it.body.is_none()).flat_map(|it| {
            let signature =
                it.ast.parameters.iter().zip(&it.parameters).chain(it.ast.results.iter().zip(&it.results));
            signature.map(|(ast, ty)| (it.home.file, ast, ty))
        });
    all.chain(bodiless)
        .filter(|it| it.2.innermost().is_integer())
        .filter_map(|it| declared(program, it.0, it.1))
}

pub fn in_function(program: &Program, id: FunctionId, is_wanted: &dyn Fn(FileId) -> bool) -> Option<Places> {
    let function = &program[id];
    let (body, file) = (function.body.as_ref()?, function.home.file);
    let (accesses, assignments, places) = Default::default();
    let mut finder = Finder { program, body, file, is_wanted, accesses, assignments, places };
    for (parameter, value) in function.ast.parameters.iter().zip((0..).map(ValueId)) {
        let Some(name) = parameter.name else { continue };
        finder.name_value(value, name, Some((file, parameter)));
        finder.add(|| declared(program, file, parameter), value.0 as usize, parameter.span);
    }
    for (position, result) in function.ast.results.iter().enumerate() {
        let unnamed = || {
            let index = if function.results.len() == 1 { String::new() } else { format!("[{position}]") };
            let name = format!("{}(){index}", function.ast.name).into();
            Some(Name { file, span: result.span, name, is_definition: true })
        };
        finder.add(
            || declared(program, file, result).or_else(unnamed),
            body.types.len() + position,
            function.ast.span,
        );
    }
    body.walk(&mut |instruction| finder.instruction(instruction));
    Some(finder.places)
}

impl<'s> Finder<'_, 's> {
    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Let(result, Op::Bind(name, operand)) => {
                self.name_value(result.value, *name, None);
                self.assignments.insert(result.value.0 as usize, (result.span, *name));
                let (program, file) = (self.program, self.file);
                let defined = || {
                    Some(Name {
                        is_definition: true,
                        ..occurrences(program, file, result.span, *name).next()?
                    })
                };
                self.add(defined, result.value.0 as usize, result.span);
                self.operand(operand);
            }
            Instruction::Let(result, Op::Load(location)) => {
                let Some(access) = self.access(location) else { return };
                self.touch(&access, result.value, result.span, |names| names.last());
                self.accesses.insert(result.value, access);
            }
            Instruction::Let(result, Op::Copy(original)) => {
                self.accesses
                    .extend(self.accesses.get(original).cloned().map(|access| (result.value, access)));
            }
            Instruction::Store { target, value, span, .. } => {
                if let Some(access) = self.access(target) {
                    self.touch(&access, value.value, *span, |names| names.next());
                }
                self.operand(value);
            }
            Instruction::Let(_, Op::Binary(_, left, right)) => {
                [left, right].into_iter().for_each(|it| self.operand(it))
            }
            Instruction::Call(call) => {
                call.arguments.iter().chain(&call.value).for_each(|it| self.operand(it))
            }
            Instruction::Return(values) => values.iter().for_each(|it| self.operand(it)),
            Instruction::If(branch) => {
                branch.phis.iter().flat_map(|phi| &phi.arms).for_each(|it| self.operand(it))
            }
            _ => {}
        }
    }

    fn name_value(
        &mut self,
        value: ValueId,
        name: ast::Name,
        declaration: Option<(FileId, &'s ast::Variable)>,
    ) {
        if !self.program.is_numeric(self.body.ty(value)) {
            self.places.addresses.push((value, name));
            self.accesses.insert(value, Access { name, declaration, owner: None, keys: Vec::new() });
        }
    }

    /// A local or a parameter that is read by its bare name.
    fn operand(&mut self, &Operand { value, span }: &Operand) {
        let code = text(self.program, self.file, span);
        let is_name = code.starts_with(|first: char| !first.is_ascii_digit())
            && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'));
        if is_name && !self.accesses.contains_key(&value) {
            let name = Name { file: self.file, span, name: code.into(), is_definition: false };
            self.add(|| Some(name), value.0 as usize, span);
        }
    }

    fn access(&mut self, location: &Location) -> Option<Access<'s>> {
        let root = |name, declaration, owner| Some(Access { name, declaration, owner, keys: Vec::new() });
        match *location {
            Location::State(id) => {
                let variable = &self.program[id];
                root(variable.name, Some((variable.home.file, variable.ast)), None)
            }
            Location::Inherited(name) => root(name, None, None),
            Location::Field(owner, name) => {
                let Type::Struct(id) = *self.body.ty(owner) else { return root(name, None, None) };
                let field = self.program[id].ast.fields.iter().find(|field| field.name == Some(name));
                root(name, field.map(|field| (self.program[id].home.file, field)), Some(owner))
            }
            Location::Element(container, key) => {
                self.operand(&key);
                let mut access = self.accesses.get(&container)?.clone();
                access.keys.push(key.value);
                Some(access)
            }
        }
    }

    /// A read or a write tells the type both of its own mention and of the declaration.
    fn touch(
        &mut self,
        access: &Access,
        value: ValueId,
        span: Span,
        pick: fn(&mut dyn Iterator<Item = Name>) -> Option<Name>,
    ) {
        if !self.program.is_numeric(self.body.ty(value)) {
            return;
        }
        let (program, file, value) = (self.program, self.file, value.0 as usize);
        self.add(|| pick(&mut occurrences(program, file, span, access.name)), value, span);
        let Some((file, variable)) =
            access.declaration.filter(|it| (self.is_wanted)(it.0) && !it.1.is_constant)
        else {
            return;
        };
        let owner = access.owner.map(|owner| (owner, ast::Name::default()));
        let keys = Some(access.keys.iter().copied().zip(key_names(&variable.ty)).chain(owner).collect());
        self.places.names.extend(
            declared(program, file, variable)
                .map(|name| (name, Source { value, origin: span, local: None, keys })),
        );
    }

    /// A name in this function. Finding it takes lexing, so that is left undone where nobody will look.
    fn add(&mut self, name: impl FnOnce() -> Option<Name>, value: usize, origin: Span) {
        if (self.is_wanted)(self.file) {
            let assignment = self.assignments.get(&value).copied();
            let (origin, local) = (assignment.map_or(origin, |it| it.0), assignment.map(|it| it.1));
            self.places.names.extend(name().map(|name| (name, Source { value, origin, local, keys: None })));
        }
    }
}

/// The source's own names for the keys or, where it has none, `key`, `key2` and so on.
fn key_names(ty: &ast::Type) -> impl Iterator<Item = ast::Name> {
    let levels = std::iter::successors(Some(ty), |ty| match ty {
        ast::Type::Mapping { value: inner, .. } | ast::Type::Array(inner) => Some(inner),
        _ => None,
    });
    levels.zip(1..).map(|level| match level {
        (ast::Type::Mapping { key_name: Some(name), .. }, _) => *name,
        (ast::Type::Array(_), 1) => "index".into(),
        (_, 1) => "key".into(),
        (_, depth) => format!("key{depth}").into(),
    })
}

fn declared(program: &Program, file: FileId, variable: &ast::Variable) -> Option<Name> {
    let end = variable.initializer.as_ref().map_or(variable.span.end, |value| value.span.start);
    let name = occurrences(program, file, Span { end, ..variable.span }, variable.name?).last()?;
    Some(Name { is_definition: true, ..name })
}

/// Where some code spells a name, outside square brackets. The syntax tree keeps no spans for names.
fn occurrences<'a>(
    program: &'a Program,
    file: FileId,
    span: Span,
    name: ast::Name,
) -> impl Iterator<Item = Name> + 'a {
    let mut depth = 0;
    lexemes(text(program, file, span)).filter_map(move |lexeme| {
        depth += i32::from(lexeme.text == "[") - i32::from(lexeme.text == "]");
        let span = Span { start: span.start + lexeme.span.start, end: span.start + lexeme.span.end };
        (depth == 0 && name == lexeme.text).then_some(Name { file, span, name, is_definition: false })
    })
}

fn text<'a>(program: &'a Program, file: FileId, span: Span) -> &'a str {
    &program.sources.file(file).text[span.start as usize..span.end as usize]
}
