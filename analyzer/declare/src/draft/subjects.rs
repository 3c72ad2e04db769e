//! The state variables, fields, parameters and results that a draft can name.

use std::collections::BTreeSet;

use sctype_findings::{Mention, Typing};
use sctype_lexicon::{comment_on_parameter, comment_on_result, comment_on_variable};
use sctype_syntax::{
    Role,
    ast::{self, Mutability, Name, Visibility},
};

use crate::{
    index::{Index, Scope, words},
    target::{Owner, Target, key_names, result_name},
};

pub(super) struct Subject<'a> {
    pub path: String,
    pub scope: &'a Scope<'a>,
    pub owner: Owner<'a>,
    pub variable: &'a ast::Variable,
    /// Its position, if it is a result.
    pub result: Option<usize>,
    /// Absent for an address, and in a function without a body.
    pub mention: Option<&'a Mention>,
}

/// In the order of their contracts' names.
pub(super) fn all<'a>(index: &'a Index<'a>, typing: &'a Typing) -> Vec<Subject<'a>> {
    let mut subjects = Vec::new();
    for scope in index.scopes.iter().filter(|it| it.file.role != Role::Support || it.is_interface()) {
        let mentions = typing.mentions_in(scope.file_id);
        let mut add = |path: String, owner, variable: &'a ast::Variable, result| {
            let from = mentions.partition_point(|mention| mention.span.start < variable.span.start);
            let mut within = mentions[from..].iter().take_while(|it| it.span.end <= variable.span.end);
            let mention =
                within.find(|it| it.is_definition && variable.name.is_none_or(|name| name == it.name));
            let mention = mention.filter(|_| scope.file.role != Role::Support);
            subjects.push(Subject {
                path: format!("{}.{path}", scope.name),
                scope,
                owner,
                variable,
                result,
                mention,
            });
        };
        for variable in &scope.items.variables {
            add(variable.name.unwrap_or_default().to_string(), Owner::Contract, variable, None);
        }
        for own in &scope.items.structs {
            for field in &own.fields {
                add(
                    format!("{}.{}", own.name, field.name.unwrap_or_default()),
                    Owner::Struct(own),
                    field,
                    None,
                );
            }
        }
        // A name covers every overload, and theirs may differ.
        let is_single =
            |function: &&ast::Function| scope.function_names().filter(|&it| it == function.name).count() == 1;
        for function in scope.items.functions.iter().filter(is_single) {
            let owner = Owner::Function(function);
            for (parameter, name) in function.parameters.iter().filter_map(|it| Some((it, it.name?))) {
                add(format!("{}.{name}", function.name), owner, parameter, None);
            }
            for (position, result) in function.results.iter().enumerate() {
                let name = if function.results.len() == 1 {
                    "return".into()
                } else {
                    result_name(function, position)
                };
                add(format!("{}.{name}", function.name), owner, result, Some(position));
            }
        }
    }
    subjects.sort_by_key(|subject| subject.scope.name.as_str());
    // One key would declare the namesakes in two files alike.
    let (mut paths, mut repeated) = (BTreeSet::new(), BTreeSet::new());
    repeated.extend(subjects.iter().filter(|it| !paths.insert(&it.path)).map(|it| it.path.clone()));
    subjects.retain(|subject| !repeated.contains(&subject.path) || subject.scope.is_interface());
    subjects
}

impl<'a> Subject<'a> {
    pub fn target(&self) -> Target<'a> {
        Target::variable(self.scope, self.owner, self.variable)
    }

    pub fn function(&self) -> Option<&'a ast::Function> {
        if let Owner::Function(function) = self.owner { Some(function) } else { None }
    }

    /// Whether it is in storage or part of an interface, so that its type is worth writing down.
    pub fn is_lasting(&self) -> bool {
        self.function().is_none_or(|function| function.visibility >= Visibility::Public)
    }

    /// Whether it belongs to arithmetic that may serve any unit.
    pub fn is_generic(&self) -> bool {
        self.function().is_some_and(|function| function.mutability == Mutability::Pure)
            || self.mention.is_some_and(|mention| mention.types.len() > 1)
    }

    /// A result without a name goes by its function's.
    pub fn name(&self) -> Name {
        self.variable.name.or(self.function().map(|function| function.name)).unwrap_or_default()
    }

    /// Its one type, if that has a unit.
    pub fn inferred(&self) -> Option<&'a str> {
        let [ty] = &self.mention.filter(|it| !it.is_vague)?.types[..] else { return None };
        (!ty.trim_start_matches("D?").contains('?')).then_some(ty)
    }

    /// The prose about it, on one line.
    pub fn comment(&self) -> String {
        let text = &self.scope.file.text;
        let span = match (self.function(), self.result) {
            (Some(function), Some(at)) => comment_on_result(text, function.span, at, function.results.len())
                .or_else(|| comment_on_variable(text, function.span)),
            (Some(function), None) => comment_on_parameter(text, function.span, &self.name()),
            (None, _) => comment_on_variable(text, self.variable.span),
        };
        let lines = span.into_iter().flat_map(|span| text[span.start as usize..span.end as usize].lines());
        let words = lines.flat_map(|line| line.trim_matches(['/', '*', ' ', '\t']).split_whitespace());
        Vec::from_iter(words.filter(|word| !matches!(*word, "@notice" | "@dev"))).join(" ")
    }

    /// The names of its keys, made up where the source has none.
    pub fn keys(&self) -> Vec<String> {
        let spelt = |(name, depth): (Option<Name>, u32)| match name {
            Some(name) if name != "index" || depth == 1 => name.to_string(),
            _ if depth == 1 => "key".to_owned(),
            _ => format!("key{depth}"),
        };
        let keys = key_names(&self.variable.ty).into_iter().filter(|_| self.function().is_none());
        keys.zip(1..).map(spelt).collect()
    }

    /// Its path, with names for its keys if the text uses one that was made up.
    pub fn key_for(&self, text: &str) -> String {
        let keys = self.keys();
        let is_used = words(text).any(|word| word.starts_with("key") && keys.iter().any(|key| key == word));
        keys.iter().filter(|_| is_used).fold(self.path.clone(), |path, key| format!("{path}[{key}]"))
    }
}
