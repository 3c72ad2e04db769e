//! The state variables, fields, parameters and results that a draft can name.

use sctype_findings::{Mention, Typing};
use sctype_syntax::{FileId, Role, ast};

use crate::{
    comments::Lines,
    index::{Index, words},
    target::{key_names, result_name},
};

pub(super) struct Subject<'a> {
    pub path: String,
    pub place: (FileId, crate::Subject),
    pub variable: &'a ast::Variable,
    pub mention: &'a Mention,
    /// Whether it is in storage or part of an interface, so that its type is worth writing down.
    pub is_lasting: bool,
    /// What the comments around it say.
    pub prose: String,
}

pub(super) fn all<'a>(index: &Index<'a>, typing: &'a Typing) -> Vec<Subject<'a>> {
    let mut subjects = Vec::new();
    for scope in index.scopes.iter().filter(|scope| scope.file.role != Role::Support) {
        let (mentions, lines) = (typing.mentions_in(scope.file_id), Lines::new(&scope.file.text));
        let mut add = |path: String,
                       variable: &'a ast::Variable,
                       is_lasting,
                       documented: Option<(ast::Span, String)>| {
            let from = mentions.partition_point(|mention| mention.span.start < variable.span.start);
            let mut within =
                mentions[from..].iter().take_while(|mention| mention.span.end <= variable.span.end);
            let Some(mention) =
                within.find(|it| it.is_definition && variable.name.is_none_or(|name| name == it.name))
            else {
                return;
            };
            let own = lines.leading(variable.span).iter().chain(lines.trailing(variable.span));
            let tags = documented.iter().flat_map(|(span, tag)| {
                lines.leading(*span).iter().filter(move |line| line.text.starts_with(tag))
            });
            let prose = Vec::from_iter(own.chain(tags).map(|line| line.text)).join(" ");
            let place = (scope.file_id, crate::Subject::Variable(variable.span));
            subjects.push(Subject {
                path: format!("{}.{path}", scope.name),
                place,
                variable,
                mention,
                is_lasting,
                prose,
            });
        };
        for variable in &scope.items.variables {
            add(variable.name.unwrap_or_default().to_string(), variable, true, None);
        }
        for own in &scope.items.structs {
            own.fields.iter().for_each(|field| {
                add(format!("{}.{}", own.name, field.name.unwrap_or_default()), field, true, None)
            });
        }
        // A name covers every overload, and theirs may differ.
        let is_single = |function: &&ast::Function| {
            scope.function_names().filter(|&name| name == function.name).count() == 1
        };
        for function in scope.items.functions.iter().filter(is_single) {
            let is_public = function.visibility >= ast::Visibility::Public;
            for (parameter, name) in function.parameters.iter().filter_map(|it| Some((it, it.name?))) {
                add(
                    format!("{}.{name}", function.name),
                    parameter,
                    is_public,
                    Some((function.span, format!("@param {name} "))),
                );
            }
            for (position, result) in function.results.iter().enumerate() {
                let path = match function.results.len() {
                    1 => format!("{}.return", function.name),
                    _ => format!("{}.{}", function.name, result_name(function, position)),
                };
                add(
                    path,
                    result,
                    is_public,
                    (function.results.len() == 1).then(|| (function.span, "@return".into())),
                );
            }
        }
    }
    subjects.sort_by(|a, b| a.path.split('.').next().cmp(&b.path.split('.').next()));
    let mut paths = std::collections::BTreeSet::new();
    subjects.retain(|subject| paths.insert(subject.path.clone()));
    subjects
}

impl Subject<'_> {
    /// Its one type, if that has a unit.
    pub fn inferred(&self) -> Option<&str> {
        let [ty] = &self.mention.types[..] else { return None };
        (!ty.contains("{?}")).then_some(ty)
    }

    /// Its path, with names for the keys that the source leaves nameless if the type uses them.
    pub fn key_for(&self, ty: &str) -> String {
        let spelt = |(name, depth): (Option<ast::Name>, u32)| match name {
            Some(name) if name != "index" || depth == 1 => name.to_string(),
            _ if depth == 1 => "key".to_owned(),
            _ => format!("key{depth}"),
        };
        let keys: Vec<_> = key_names(&self.variable.ty).into_iter().zip(1..).map(spelt).collect();
        let is_used = words(ty).any(|word| word.starts_with("key") && keys.iter().any(|key| key == word));
        keys.iter().filter(|_| is_used).fold(self.path.clone(), |path, key| format!("{path}[{key}]"))
    }
}
