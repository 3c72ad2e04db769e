//! A place in the source that can be given a type, and the names that such a type may use.

use sctype_findings::Place;
use sctype_syntax::ast::{self, Name};

use crate::{
    Annotation, DeclarationId, Route, Subject, Type,
    index::{Index, Scope, locals},
};

#[derive(Clone)]
pub(crate) struct Target<'a> {
    pub scope: &'a Scope<'a>,
    pub owner: Owner<'a>,
    pub subject: Subject,
    /// As in [`Annotation::heir`].
    pub heir: Option<Name>,
    pub fields: Vec<Name>,
    /// Absent for a value that is assigned or returned.
    pub ty: Option<&'a ast::Type>,
    /// As in [`Annotation::names`].
    pub names: Vec<Option<Name>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Owner<'a> {
    Contract,
    Struct(&'a ast::Struct),
    Function(&'a ast::Function),
}

impl<'a> Target<'a> {
    pub fn variable(scope: &'a Scope<'a>, owner: Owner<'a>, variable: &'a ast::Variable) -> Self {
        let names = match owner {
            Owner::Function(function) => signature_names(function),
            _ => key_names(&variable.ty),
        };
        Self {
            scope,
            owner,
            subject: Subject::Variable(variable.span),
            heir: None,
            fields: Vec::new(),
            ty: Some(&variable.ty),
            names,
        }
    }

    pub fn local(scope: &'a Scope<'a>, function: &'a ast::Function, local: &'a ast::Variable) -> Self {
        let subject = Subject::Local(function.span, local.name.unwrap_or_default());
        Self { subject, ..Self::variable(scope, Owner::Function(function), local) }
    }

    pub fn value(scope: &'a Scope<'a>, function: &'a ast::Function, start: u32) -> Self {
        let (owner, names) = (Owner::Function(function), signature_names(function));
        Self { scope, owner, subject: Subject::Value(start), heir: None, fields: Vec::new(), ty: None, names }
    }

    /// A field of the struct that this holds.
    pub fn with_field(mut self, field: &'a ast::Variable) -> Self {
        self.fields.extend(field.name);
        Self { ty: Some(&field.ty), ..self }
    }

    /// As a member of `contract`, which may only inherit it. A struct is the same in every contract.
    pub fn seen_from(self, contract: Name) -> Self {
        let is_inherited = contract != self.scope.name && !matches!(self.owner, Owner::Struct(_));
        Self { heir: is_inherited.then_some(contract), ..self }
    }

    /// The contract whose members its type can name.
    pub fn contract(&self) -> Name {
        self.heir.unwrap_or(self.scope.name)
    }

    /// The variables that its type can name, the nearest first.
    pub fn neighbours(&self, index: &'a Index<'a>) -> Vec<&'a ast::Variable> {
        let mut variables = match self.owner {
            Owner::Contract => Vec::new(),
            Owner::Struct(owner) => owner.fields.iter().collect(),
            Owner::Function(function) => function.parameters.iter().chain(&function.results).collect(),
        };
        if let (Owner::Function(function), Subject::Local(..) | Subject::Value(_)) =
            (self.owner, self.subject)
        {
            variables.extend(locals(function));
        }
        // A struct is read by other contracts than the one that declares it.
        let scopes = match self.owner {
            Owner::Struct(_) => index.scopes.iter().collect(),
            _ => index.lineage(self.contract()).scopes,
        };
        variables.extend(scopes.into_iter().flat_map(|scope| &scope.items.variables));
        variables
    }

    pub fn annotation(self, ty: Type, text: &str, place: Place, declaration: DeclarationId) -> Annotation {
        let Self { subject, heir, fields, names, .. } = self;
        let is_comment = matches!(place, Place::Source(..));
        let (file, route) = (self.scope.file_id, Route::default());
        let text = text.trim().to_owned();
        Annotation { file, subject, heir, fields, ty, text, names, route, is_comment, place, declaration }
    }
}

/// A parameter without a name is `argument0`, `argument1` and so on.
pub(crate) fn parameter_name(function: &ast::Function, position: usize) -> Name {
    function.parameters[position].name.unwrap_or_else(|| format!("argument{position}").into())
}

/// A result without a name is `return0`, `return1` and so on.
pub(crate) fn result_name(function: &ast::Function, position: usize) -> Name {
    function.results[position].name.unwrap_or_else(|| format!("return{position}").into())
}

fn signature_names(function: &ast::Function) -> Vec<Option<Name>> {
    let results = (0..function.results.len()).map(|position| Some(result_name(function, position)));
    let parameters = (0..function.parameters.len()).map(|position| Some(parameter_name(function, position)));
    parameters.chain(results).collect()
}

pub(crate) fn key_names(mut ty: &ast::Type) -> Vec<Option<Name>> {
    let mut names = Vec::new();
    loop {
        let (name, element) = match ty {
            ast::Type::Mapping { key_name, value, .. } => (*key_name, value),
            ast::Type::Array(element) => (Some("index".into()), element),
            ast::Type::Named(path) if path.last().is_some_and(|&name| is_enumerable_map(name)) => {
                return [names, vec![None]].concat();
            }
            _ => return names,
        };
        names.push(name);
        ty = element;
    }
}

/// One of OpenZeppelin's, such as `AddressToUintMap`, which the checker reads as a mapping.
fn is_enumerable_map(ty: Name) -> bool {
    let parts = ty.strip_suffix("Map").and_then(|name| name.split_once("To"));
    parts
        .is_some_and(|(key, value)| [key, value].iter().all(|it| ["Address", "Uint", "Bytes32"].contains(it)))
}
