//! Applies what the user declared about variables and fields.

use sctype_declare::{DeclarationId, Declarations, Formula, Scale, Type as Declared};
use sctype_ir::{Instruction, Op, StructId, Type, VariableId};
use sctype_syntax::ast::Name;
use smallvec::SmallVec;

use super::{
    formula::{Receiver, Scope},
    *,
};

/// A variable's unit and its meaning may be declared apart.
type Types<'a> = SmallVec<[&'a sctype_declare::Variable; 2]>;

#[derive(Default)]
pub struct Index<'a> {
    states: FxHashMap<VariableId, Types<'a>>,
    locals: FxHashMap<(FunctionId, Name), Types<'a>>,
    fields: FxHashMap<(StructId, Name), Types<'a>>,
    families: FxHashMap<FamilyId, Types<'a>>,
    /// A parameter that is named like a declared rate or index is one too.
    ratios: FxHashMap<Name, Meaning>,
    /// Tokens that are declared under a name which no variable has.
    tokens: Vec<&'a sctype_declare::Variable>,
}

impl<'a> Index<'a> {
    pub fn new(program: &Program, declarations: &'a Declarations) -> Self {
        let mut index = Self::default();
        let mut contracts = FxHashMap::<Name, Vec<ContractId>>::default();
        if !declarations.variables.is_empty() {
            program.contract_ids().for_each(|id| contracts.entry(program[id].ast.name).or_default().push(id));
        }
        for declared in &declarations.variables {
            if let Some(ratio) = meaning(&Types::from_slice(&[declared])).filter(|meaning| meaning.is_ratio())
            {
                index.ratios.insert(declared.field.unwrap_or(declared.name), ratio);
            }
            for &contract in contracts.get(&declared.contract).into_iter().flatten() {
                let mut holders = Vec::new();
                match (declared.function, program.variable_named(contract, declared.name)) {
                    (Some(name), _) => {
                        for &id in
                            program[contract].functions.iter().filter(|&&id| program[id].ast.name == name)
                        {
                            holders.extend(local_type(program, id, declared.name));
                            if declared.field.is_none() {
                                index.locals.entry((id, declared.name)).or_default().push(declared);
                            }
                        }
                    }
                    (None, Some(id)) if declared.field.is_none() => {
                        index.states.entry(id).or_default().push(declared)
                    }
                    (None, Some(id)) => holders.push(&program[id].ty),
                    (None, None) => index.tokens.push(declared),
                }
                for holder in holders {
                    if let (Type::Struct(id), Some(field)) = (holder.innermost(), declared.field) {
                        index.fields.entry((*id, field)).or_default().push(declared);
                    }
                }
            }
        }
        index
    }

    pub fn adopt_state(&mut self, id: VariableId, family: FamilyId) {
        self.families.extend(self.states.get(&id).map(|types| (family, types.clone())));
    }

    pub fn adopt_field(&mut self, owner: Option<StructId>, name: Name, family: FamilyId) {
        self.families
            .extend(owner.and_then(|id| self.fields.get(&(id, name))).map(|types| (family, types.clone())));
    }

    /// The type of a mapping or an array is that of its elements.
    pub fn inherit(&mut self, container: FamilyId, element: FamilyId) {
        if let Some(types) = self.families.get(&container) {
            self.families.insert(element, types.clone());
        }
    }

    pub fn meaning_of(&self, family: FamilyId) -> Option<Meaning> {
        meaning(self.families.get(&family)?)
    }

    /// A variable that is declared to have a unit is no mere literal, even if it never changes.
    pub fn has_unit(&self, id: VariableId) -> bool {
        let mut types = self.states.get(&id).into_iter().flatten();
        types.any(|it| matches!(&it.ty, Declared::Quantity(quantity) if quantity.unit.as_ref().is_some_and(|unit| !unit.is_empty())))
    }

    pub fn meaning_of_state(&self, id: VariableId) -> Option<Meaning> {
        meaning(self.states.get(&id)?)
    }
}

fn meaning(types: &Types) -> Option<Meaning> {
    types
        .iter()
        .rev()
        .find_map(|it| if let Declared::Quantity(quantity) = &it.ty { quantity.meaning } else { None })
}

fn local_type<'p>(program: &'p Program, id: FunctionId, name: Name) -> Option<&'p Type> {
    let function = &program[id];
    let signature = function
        .ast
        .parameters
        .iter()
        .zip(&function.parameters)
        .chain(function.ast.results.iter().zip(&function.results));
    let mut found = signature.into_iter().find(|pair| pair.0.name == Some(name)).map(|pair| pair.1);
    let body = function.body.as_ref()?;
    body.walk(&mut |instruction| match instruction {
        Instruction::Let(result, Op::Bind(local, _)) if *local == name => {
            found = found.or(Some(body.ty(result.value)))
        }
        _ => {}
    });
    found
}

impl<'a> Collector<'a, '_> {
    pub(super) fn declare_named_tokens(&mut self) {
        for declared in self.declared.tokens.clone() {
            if let Declared::Token { name: Some(name), decimals } = &declared.ty {
                let term = self.term(Term::Named(*name));
                self.note_holder(term, declared.declaration);
                self.out.tokens.declared.insert(term, *name);
                self.declare_decimals(term, decimals);
            }
        }
    }

    pub(super) fn declare_state(&mut self, _context: Context, id: VariableId, term: TermId) {
        let is_single = !self.program[id].ty.is_aggregate();
        for declared in self.declared.states.get(&id).filter(|_| is_single).cloned().unwrap_or_default() {
            self.out.applied.used.insert(declared.declaration);
            if let Declared::Token { decimals, .. } = &declared.ty
                && self.out.tokens.declared.insert(term, self.program[id].name).is_none()
            {
                self.note_holder(term, declared.declaration);
                self.declare_decimals(term, decimals);
            }
        }
    }

    /// A constant that stays a literal takes only its financial type from what is declared.
    pub(super) fn note_constant(&mut self, id: VariableId, annotations: &annotations::Ids) {
        let typed = annotations.iter().filter(|&&it| self.annotations.meaning(&[it][..].into()).is_some());
        self.out.applied.used.extend(typed.map(|&it| self.annotations.get(it).declaration));
        let filed = self.declared.states.get(&id).filter(|types| meaning(types).is_some());
        self.out.applied.used.extend(filed.into_iter().flatten().map(|it| it.declaration));
    }

    /// The term of an address read from a declared field or element.
    pub(super) fn declare_address(&mut self, family: FamilyId, term: TermId) -> TermId {
        let Some(&declared) = self.declared.families.get(&family).and_then(|it| it.last()) else {
            return term;
        };
        match &declared.ty {
            Declared::Token { name, decimals } if !self.out.tokens.declared.contains_key(&term) => {
                self.note_holder(term, declared.declaration);
                self.declare_token(term, *name, decimals)
            }
            _ => term,
        }
    }

    /// The term of an address that is declared to be a token, perhaps a named one.
    pub(super) fn declare_token(&mut self, term: TermId, name: Option<Name>, decimals: &Scale) -> TermId {
        if let Some(name) = name {
            let named = self.formula(&Formula::Name(name), &self.scope(Span::default())).value.term;
            self.out.tokens.declared.insert(term, name);
            self.out.tokens.aliases.push((term, named));
            self.declare_decimals(named, decimals);
        }
        self.declare_decimals(term, decimals);
        term
    }

    /// A type file's token. Its numbers are only labels, so they raise no conflict's level.
    fn note_holder(&mut self, address: TermId, declaration: DeclarationId) {
        self.out.applied.addresses.push((address, Fact::Holder, declaration));
    }

    /// Marks what a declared signature has stated since the constraint at `first`.
    pub(super) fn credit_since(&mut self, first: usize, declaration: Option<DeclarationId>) {
        let Some(declaration) = declaration else { return };
        self.out.applied.used.insert(declaration);
        let is_stated = |it: &&mut Constraint| matches!(it.basis, Basis::Declared | Basis::Suggested);
        for constraint in self.out.list[first..].iter_mut().filter(is_stated) {
            constraint.declaration.get_or_insert(declaration);
        }
    }

    fn declare_decimals(&mut self, token: TermId, decimals: &Scale) {
        let (Scale::Whole(factor) | Scale::Raw(factor)) = decimals else { return };
        let factor = self.formula(factor, &self.scope(Span::default())).value.term;
        let digits = self.out.terms.as_constant(factor).and_then(power_of_ten);
        self.out.tokens.decimals.extend(digits.map(|digits| (token, digits)));
    }

    pub(super) fn declare_cell(&mut self, family: FamilyId, location: TermId, form: &Form) {
        let Some(types) = self.declared.families.get(&family).cloned() else { return };
        let scope = self.scope(Span::default());
        self.hold(&types, Value::typed(location, form.clone()), &scope, Basis::Declared);
    }

    pub(super) fn declare_parameters(&mut self, id: FunctionId) {
        if self.declared.locals.is_empty() && self.declared.ratios.is_empty() {
            return;
        }
        for (index, parameter) in self.program[id].ast.parameters.iter().enumerate() {
            let meaning = &mut self.frame.values[index].meaning;
            *meaning = meaning.or_else(|| self.declared.ratios.get(&parameter.name?).copied());
            let Some(types) = parameter.name.and_then(|name| self.declared.locals.get(&(id, name))).cloned()
            else {
                continue;
            };
            let value = self.frame.values[index].clone();
            // A token that a caller passes keeps the caller's identity.
            if value.is_typed || self.frame.caller.is_none() {
                self.frame.values[index] =
                    self.hold(&types, value, &self.scope(parameter.span), Basis::Declared);
            }
        }
    }

    pub(super) fn declare_results(&mut self, id: FunctionId, mut results: Vec<Use>) -> Vec<Use> {
        for (result, declared) in results.iter_mut().zip(&self.program[id].ast.results) {
            if let Some(name) = declared.name {
                result.value = self.declare_local(name, result.value.clone(), result.span);
            }
        }
        results
    }

    pub(super) fn declare_local(&mut self, name: Name, value: Value, span: Span) -> Value {
        let Some(id) = self.frame.function.filter(|_| !self.declared.locals.is_empty()) else { return value };
        let is_parameter =
            self.program[id].ast.parameters.iter().any(|parameter| parameter.name == Some(name));
        match self.declared.locals.get(&(id, name)).filter(|_| !is_parameter).cloned() {
            Some(types) => self.hold(&types, value, &self.scope(span), Basis::Code),
            None => value,
        }
    }

    fn hold(&mut self, types: &Types<'a>, mut value: Value, scope: &Scope, basis: Basis) -> Value {
        for declared in types {
            self.out.applied.used.insert(declared.declaration);
            match &declared.ty {
                Declared::Quantity(quantity) if value.is_typed => {
                    let (form, facets) = self.quantity(quantity, scope);
                    let kind =
                        if basis == Basis::Declared { SiteKind::Promise } else { SiteKind::Fulfilment };
                    let site = self.site(kind, scope.span, [None, Some(scope.span)]);
                    let constraint = self.equate(&form, &value.form, site);
                    (constraint.facets, constraint.basis) = (facets, basis);
                    constraint.declaration = Some(declared.declaration);
                    value.meaning = quantity.meaning.or(value.meaning);
                }
                Declared::Token { name, decimals } => {
                    self.note_holder(value.term, declared.declaration);
                    value.term = self.declare_token(value.term, *name, decimals)
                }
                _ => {}
            }
        }
        value
    }

    /// The names that a declaration in the current function may use.
    fn scope(&self, span: Span) -> Scope {
        let parameters = self.frame.function.map_or(&[][..], |id| &self.program[id].ast.parameters);
        let names = parameters
            .iter()
            .zip(&self.frame.values)
            .map(|(p, value)| (p.name, Use { value: value.clone(), span: p.span }));
        Scope::new(Receiver::own(self.frame.context), names.collect(), span)
    }
}
