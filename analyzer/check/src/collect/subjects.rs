//! What the names and comments of a function's or a struct's variables suggest, each read once.

use std::rc::Rc;

use sctype_ir::{Instruction, Op, StructId, Type, VariableId};
use sctype_lexicon::{Lexicon, Reading, Tag, comment_on_parameter, comment_on_result, comment_on_variable};
use sctype_syntax::ast::{self, Mutability, Name};

use super::*;

/// A number with a name.
#[derive(Clone)]
pub struct Subject {
    pub name: Name,
    pub binding: Binding,
    pub file: FileId,
    pub span: Span,
    pub function: Option<FunctionId>,
    pub reading: Reading,
    pub comment: Option<(Span, Reading)>,
    /// The width of its integers.
    pub bits: u16,
}

#[derive(Default)]
pub struct FunctionSubjects {
    pub parameters: Vec<Option<Subject>>,
    pub results: Vec<Option<Subject>>,
    /// Only those that keep one meaning. `x = x * rate` gives `x` two.
    pub locals: FxHashMap<Name, Subject>,
    pub mentions_price: bool,
    /// Whether it is a pure function that is named as a product or a quotient, and as no sum, or that only
    /// multiplies and divides numbers called `x`, `y` and `z`.
    pub is_arithmetic: bool,
}

pub struct Subjects<'a, 's> {
    program: &'a Program<'s>,
    pub lexicon: &'a Lexicon,
    readings: FxHashMap<Name, Reading>,
    functions: FxHashMap<FunctionId, Rc<FunctionSubjects>>,
    structs: FxHashMap<StructId, Rc<[Subject]>>,
}

impl<'a, 's> Subjects<'a, 's> {
    pub fn new(program: &'a Program<'s>, lexicon: &'a Lexicon) -> Self {
        let (readings, functions, structs) = Default::default();
        Self { program, lexicon, readings, functions, structs }
    }

    pub fn reading(&mut self, name: Name) -> &Reading {
        self.readings.entry(name).or_insert_with(|| self.lexicon.read_name(&name))
    }

    pub fn of_state(&mut self, id: VariableId) -> Option<Subject> {
        let variable = &self.program[id];
        self.variable(variable.ast, &variable.ty, variable.home.file, Binding::Slot)
    }

    pub fn of_field(&mut self, id: StructId, name: Name) -> Option<Subject> {
        if !self.structs.contains_key(&id) {
            let owner = &self.program[id];
            let fields = owner.ast.fields.iter().zip(&owner.fields);
            let fields = fields
                .filter_map(|(ast, field)| self.variable(ast, &field.1, owner.home.file, Binding::Slot));
            let mut fields = Vec::from_iter(fields);
            apply_contrasts(Vec::from_iter(&mut fields));
            self.structs.insert(id, fields.into());
        }
        self.structs[&id].iter().find(|field| field.name == name).cloned()
    }

    pub fn of_function(&mut self, id: FunctionId) -> Rc<FunctionSubjects> {
        if let Some(known) = self.functions.get(&id) {
            return known.clone();
        }
        let mut subjects = FunctionSubjects {
            parameters: self.parameters(id),
            results: self.results(id),
            locals: self.locals(id),
            is_arithmetic: self.is_arithmetic(id),
            mentions_price: Lexicon::mentions_price(
                self.text(self.program[id].home.file, self.program[id].ast.span),
            ),
        };
        let signature = subjects.parameters.iter_mut().chain(&mut subjects.results).flatten();
        let mut all = Vec::from_iter(signature.chain(subjects.locals.values_mut()));
        all.iter_mut().for_each(|subject| subject.function = Some(id));
        // A pure helper's `amount` and `part` are of any unit.
        if self.program[id].ast.mutability > Mutability::Pure {
            apply_contrasts(all);
        }
        self.functions.entry(id).or_insert(subjects.into()).clone()
    }

    pub fn of_array(&mut self, id: FunctionId, name: Name) -> Option<Subject> {
        let subjects = self.of_function(id);
        let mut named =
            subjects.parameters.iter().chain(&subjects.results).flatten().chain(subjects.locals.get(&name));
        named.find(|it| it.name == name && !it.reading.is_silent()).cloned()
    }

    fn is_arithmetic(&mut self, id: FunctionId) -> bool {
        let function = self.program[id].ast;
        let tags = self.reading(function.name).tags;
        let is_letter =
            |parameter: &ast::Variable| parameter.name.is_some_and(|it| it.trim_matches('_').len() == 1);
        let is_generic =
            || function.parameters.iter().filter(|it| is_letter(it)).count() > 2 && self.only_multiplies(id);
        function.mutability == Mutability::Pure
            && !tags.has(Tag::Sum)
            && (tags.has(Tag::Arithmetic) || is_generic())
    }

    /// Whether a body multiplies, and adds at most the one that rounds up.
    fn only_multiplies(&self, id: FunctionId) -> bool {
        use ast::BinaryOp::*;
        let (mut constants, mut has_product, mut has_sum) = (FxHashSet::default(), false, false);
        self.program[id].body.iter().for_each(|body| {
            body.walk(&mut |instruction| match instruction {
                Instruction::Let(result, Op::Constant(_)) => _ = constants.insert(result.value),
                Instruction::Let(_, Op::Binary(Mul, ..)) => has_product = true,
                Instruction::Let(_, Op::Binary(Add | Sub, _, by)) => {
                    has_sum |= !constants.contains(&by.value)
                }
                _ => {}
            })
        });
        has_product && !has_sum
    }

    fn parameters(&mut self, id: FunctionId) -> Vec<Option<Subject>> {
        let (function, file) = (&self.program[id], self.program[id].home.file);
        let text = &self.program.sources.file(file).text;
        let parameters = function.ast.parameters.iter().zip(&function.parameters).map(|(ast, ty)| {
            let subject = self.variable(ast, ty, file, Binding::Parameter)?;
            let natspec = || self.read(file, comment_on_parameter(text, function.ast.span, &subject.name));
            Some(Subject { comment: subject.comment.clone().or_else(natspec), ..subject })
        });
        parameters.collect()
    }

    /// A view with one result is named for that result.
    fn results(&mut self, id: FunctionId) -> Vec<Option<Subject>> {
        let (function, file) = (&self.program[id], self.program[id].home.file);
        let (text, count) = (&self.program.sources.file(file).text, function.results.len());
        let results =
            function.ast.results.iter().zip(&function.results).enumerate().map(|(at, (ast, ty))| {
                let mut subject = self.subject(
                    ast.name.unwrap_or(function.ast.name),
                    ty,
                    (file, ast.span),
                    Binding::Result,
                )?;
                if ast.name.is_none() {
                    subject.reading = Reading::default();
                }
                if subject.reading.is_silent() && count == 1 && function.ast.mutability <= Mutability::View {
                    (subject.name, subject.reading) =
                        (function.ast.name, self.lexicon.read_result(&function.ast.name));
                }
                Some(Subject {
                    comment: self.read(file, comment_on_result(text, function.ast.span, at, count)),
                    ..subject
                })
            });
        results.collect()
    }

    fn locals(&mut self, id: FunctionId) -> FxHashMap<Name, Subject> {
        let function = &self.program[id];
        let Some(body) = &function.body else { return FxHashMap::default() };
        let signature = function.ast.parameters.iter().chain(&function.ast.results);
        let mut excluded = FxHashSet::from_iter(signature.filter_map(|variable| variable.name));
        let (mut locals, mut keeps_type) = (FxHashMap::default(), vec![false; body.types.len()]);
        body.walk(&mut |instruction| match instruction {
            Instruction::Let(result, Op::Bind(name, source)) if !keeps_type[source.value.0 as usize] => {
                let place = (function.home.file, result.span);
                let subject = self.subject(*name, body.ty(result.value).innermost(), place, Binding::Local);
                excluded.extend(subject.and_then(|subject| locals.insert(*name, subject)).map(|_| *name));
            }
            Instruction::Let(result, Op::Constant(_)) => keeps_type[result.value.0 as usize] = true,
            Instruction::Let(result, Op::Binary(ast::BinaryOp::Add | ast::BinaryOp::Sub, left, _)) => {
                // `total += x`, where the sum starts with the assignment.
                keeps_type[result.value.0 as usize] = locals.values().len() < 64
                    && locals
                        .keys()
                        .any(|name: &Name| self.text(function.home.file, left.span) == name.as_str())
                    && self.text(function.home.file, result.span).contains('=');
            }
            _ => {}
        });
        locals.retain(|name, _| !excluded.contains(name));
        locals
    }

    fn text(&self, file: FileId, span: Span) -> &'a str {
        &self.program.sources.file(file).text[span.start as usize..span.end as usize]
    }

    fn variable(
        &mut self,
        ast: &ast::Variable,
        ty: &Type,
        file: FileId,
        binding: Binding,
    ) -> Option<Subject> {
        let mut subject = self.subject(ast.name?, ty.innermost(), (file, ast.span), binding)?;
        if matches!(ty, Type::Mapping(..)) {
            subject.reading = self.lexicon.read_result(&subject.name);
        }
        let comment = comment_on_variable(&self.program.sources.file(file).text, ast.span);
        Some(Subject { comment: self.read(file, comment), ..subject })
    }

    fn subject(
        &mut self,
        name: Name,
        ty: &Type,
        (file, span): (FileId, Span),
        binding: Binding,
    ) -> Option<Subject> {
        let bits = if let Type::Int { bits, .. } = ty { *bits } else { 256 };
        let reading = self.program.is_numeric(ty).then(|| self.reading(name).clone())?;
        Some(Subject { name, binding, file, span, function: None, reading, comment: None, bits })
    }

    fn read(&self, file: FileId, comment: Option<Span>) -> Option<(Span, Reading)> {
        let comment = comment.map(|span| (span, self.lexicon.read_comment(self.text(file, span))));
        comment.filter(|comment| !comment.1.is_silent())
    }
}

/// `amount` beside `shares` counts assets, and `part` beside `amount` counts shares.
fn apply_contrasts(subjects: Vec<&mut Subject>) {
    let nouns = subjects.iter().flat_map(|it| it.reading.nouns.iter().chain(&it.reading.contrast));
    let nouns = FxHashSet::from_iter(nouns.map(|noun| noun.0));
    for reading in subjects.into_iter().map(|subject| &mut subject.reading) {
        let has_opposite = |own: &(sctype_lexicon::Noun, _)| {
            nouns.iter().any(|&it| it != own.0 && it.axis() == own.0.axis())
        };
        reading.nouns.extend(reading.contrast.filter(has_opposite));
    }
}
