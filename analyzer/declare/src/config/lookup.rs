//! Finds what a dotted name such as `Vault.deposit.amount` stands for.

use sctype_syntax::ast::{self, Name};

use super::document::{Read, Reader};
use crate::{
    index::{Content, Scope, locals},
    nearest::{hint, suggestion},
    target::{Owner, Target, parameter_name, result_name},
    type_files::is_declared_nearby,
};

impl<'a> Reader<'a> {
    /// The contracts of this name. There are none if the project has one that this run did not read.
    pub(super) fn contract(&self, name: Name) -> Read<Vec<&'a Scope<'a>>> {
        let scopes = self.index.scopes.iter().filter(|scope| scope.name == name && scope.contract.is_some());
        let scopes: Vec<_> = scopes.collect();
        if scopes.is_empty() && !self.is_unread(name) {
            return Err(format!(
                "no contract is called `{name}`{}",
                suggestion(&name, self.index.contract_names())
            ));
        }
        Ok(scopes)
    }

    pub(super) fn is_unread(&self, name: Name) -> bool {
        self.config.is_shared || self.config.root.as_ref().is_some_and(|root| is_declared_nearby(&name, root))
    }

    /// One for each overload, and for each contract of the name.
    pub(super) fn targets(&self, path: &str) -> Read<Vec<Target<'a>>> {
        let parts: Vec<Name> = path.split('.').map(|part| part.trim().into()).collect();
        let [first, second, rest @ ..] = &parts[..] else {
            return Err(format!("`{path}` is not a name such as `Vault.total` or `Vault.deposit.amount`"));
        };
        let mut scopes = self.index.lineage(*first).scopes;
        // Free functions and constants go by their file's name.
        scopes.extend(
            self.index.scopes.iter().filter(|scope| scope.contract.is_none() && scope.name == *first),
        );
        let structs = self.fields(self.index.scopes.iter(), *first, &parts[1..]);
        if !structs.as_ref().is_ok_and(Vec::is_empty)
            && !scopes.iter().any(|scope| has_member(scope, *second))
        {
            return structs;
        }
        if scopes.is_empty() {
            let structs =
                self.index.scopes.iter().flat_map(|scope| &scope.items.structs).map(|own| own.name.as_str());
            let hint = suggestion(first, self.index.contract_names().chain(structs));
            return if self.is_unread(*first) {
                Ok(Vec::new())
            } else if self.index.mentions(*first) {
                Err(format!(
                    "no contract or struct is called `{first}`{hint}. If its source is absent, declare the variable that takes the value, or the call under `[functions]`, as in `IOracle = [\"latest(id) -> struct(price: D8{{USD}})\"]`"
                ))
            } else {
                Err(format!("no contract or struct is called `{first}`{hint}"))
            };
        }
        let Some(nearest) = scopes.iter().find(|scope| has_member(scope, *second)) else {
            if *second == "decimals" {
                return Err(format!(
                    "`{first}` has no `decimals` of its own; state them under `[tokens]`, as in `T = {{ at = [\"{first}\"], decimals = 6 }}`, or as another token's, with `decimals = \"USDC\"`"
                ));
            }
            if let Some(own) = scopes.iter().find_map(|it| it.file.ast.contracts.last())
                && scopes.iter().all(|scope| scope.contract.is_none())
            {
                return Err(format!(
                    "no contract is called `{first}`; the file of that name declares `{}`",
                    own.name
                ));
            }
            let hint = hint(*second, scopes.iter().flat_map(|scope| members(scope)));
            return Err(format!("`{first}` has no variable, function or struct `{second}`{hint}"));
        };
        let namesakes = scopes.iter().copied().filter(|scope| scope.name == nearest.name);
        let mut results: Vec<_> = namesakes.flat_map(|scope| self.members(scope, *second, rest)).collect();
        if results.iter().any(Result::is_ok) {
            results.retain(Result::is_ok);
        }
        let found = results.into_iter().collect::<Read<Vec<_>>>()?.concat();
        Ok(found.into_iter().map(|target| target.seen_from(*first)).collect())
    }

    fn members(&self, scope: &'a Scope<'a>, name: Name, rest: &[Name]) -> Vec<Read<Vec<Target<'a>>>> {
        let variables = scope.items.variables.iter().filter(|variable| variable.name == Some(name));
        let variables = variables.map(|variable| match rest {
            [] => Ok(vec![Target::variable(scope, Owner::Contract, variable)]),
            [field, ..] => Err(format!("`{name}` has no field `{field}`")),
        });
        let functions = scope.items.functions.iter().filter(|function| function.name == name);
        let functions =
            functions.map(|function| self.in_function(scope, function, rest).map(|target| vec![target]));
        let fields = Some(self.fields([scope].into_iter(), name, rest))
            .filter(|found| !found.as_ref().is_ok_and(Vec::is_empty));
        variables.chain(functions).chain(fields).collect()
    }

    /// The field of each struct of this name. There are none if there is no such struct.
    fn fields(
        &self,
        scopes: impl Iterator<Item = &'a Scope<'a>>,
        name: Name,
        rest: &[Name],
    ) -> Read<Vec<Target<'a>>> {
        let (mut targets, mut names) = (Vec::new(), Vec::new());
        for scope in scopes {
            for own in scope.items.structs.iter().filter(|own| own.name == name) {
                names.extend(own.fields.iter().filter_map(|field| field.name));
                let fields = own.fields.iter().filter(|field| field.name.as_slice() == rest);
                targets.extend(fields.map(|field| Target::variable(scope, Owner::Struct(own), field)));
            }
        }
        let field = dotted(rest);
        match targets.is_empty() && !names.is_empty() {
            true => Err(format!("`{name}` has no field `{field}`{}", hint(field, names))),
            false => Ok(targets),
        }
    }

    fn in_function(
        &self,
        scope: &'a Scope<'a>,
        function: &'a ast::Function,
        rest: &[Name],
    ) -> Read<Target<'a>> {
        let own = |variable| (variable, Target::variable(scope, Owner::Function(function), variable));
        let mut known = Vec::new();
        for (position, parameter) in function.parameters.iter().enumerate() {
            known.push((parameter_name(function, position), own(parameter)));
        }
        for (position, result) in function.results.iter().enumerate() {
            let lone = (function.results.len() == 1).then(|| "return".into());
            let names =
                [result_name(function, position), format!("return{position}").into()].into_iter().chain(lone);
            known.extend(names.map(|name| (name, own(result))));
        }
        let local =
            |local: &'a ast::Variable| Some((local.name?, (local, Target::local(scope, function, local))));
        known.extend(locals(function).into_iter().filter_map(local));

        let (name, fields) =
            rest.split_first().map_or(("return".into(), rest), |(name, fields)| (*name, fields));
        let by_position = || {
            let position = name.strip_prefix("argument")?.parse::<usize>().ok()?;
            function.parameters.get(position).map(own)
        };
        let found = known.iter().find(|entry| entry.0 == name).map(|entry| entry.1.clone());
        let Some((variable, target)) = found.or_else(by_position) else {
            let hint = hint(name, known.iter().map(|entry| entry.0));
            return Err(match name.as_str() {
                "return" => format!(
                    "`{}` has {} results; name a parameter, a result or a local{hint}",
                    function.name,
                    function.results.len()
                ),
                _ => format!("`{}` has no parameter, result or local `{name}`{hint}", function.name),
            });
        };
        if fields.is_empty() {
            return Ok(target);
        }
        let (field, all) = (dotted(fields), self.index.fields(&variable.ty).unwrap_or_default());
        match all.iter().find(|own| own.name == Some(field)) {
            Some(field) => Ok(target.with_field(field)),
            None if variable.has_location && self.index.content(&variable.ty) == Content::Unread => {
                Err(format!(
                    "the source of the struct in `{name}` is absent; declare the variable that takes `{field}`, or the call that gives the struct under `[functions]`, as in `IOracle = [\"latest(id) -> struct({field}: D?{{USD}})\"]`"
                ))
            }
            None => Err(format!(
                "`{name}` has no field `{field}`{}",
                hint(field, all.iter().filter_map(|own| own.name))
            )),
        }
    }
}

fn members(scope: &Scope) -> impl Iterator<Item = Name> {
    let variables = scope.items.variables.iter().filter_map(|variable| variable.name);
    variables.chain(scope.function_names()).chain(scope.items.structs.iter().map(|own| own.name))
}

fn has_member(scope: &Scope, name: Name) -> bool {
    members(scope).any(|member| member == name)
}

fn dotted(names: &[Name]) -> Name {
    Vec::from_iter(names.iter().map(Name::as_str)).join(".").into()
}
