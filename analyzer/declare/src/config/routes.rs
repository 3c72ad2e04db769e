//! Addresses as findings spell them, such as `minter.token()` or `config.pools[0].asset`, for `at`.

use sctype_syntax::{
    Role,
    ast::{Name, Type},
};

use super::{
    document::{Read, Reader},
    types::is_standard_getter,
};
use crate::{
    Getter, Route, Subject, built_in,
    index::{Content, locals, type_name},
    nearest::hint,
    notation::is_name_character,
    target::{Owner, Target},
};

const FORMS: &str = "`at` takes `Vault.cash`, `Vault.tokens[0]`, `Vault.pool.token0()`, `IPool.token0()`, a contract or an address";

/// A name with its keys or arguments. One that is no number stands for any.
struct Step {
    name: Name,
    keys: Vec<Option<u32>>,
}

impl<'a> Reader<'a> {
    /// Whether a path starts at a variable or goes on beyond one, and so is no key such as `[types]` takes.
    pub(super) fn is_route(&self, path: &str) -> bool {
        let plain = path.strip_suffix("()").unwrap_or(path);
        let first = Name::from(plain.split('.').next().unwrap_or_default());
        match plain.split('.').count() {
            _ if plain.contains(['[', '(']) => true,
            _ if !self.is_owner(first) => !self.variables_called(first).is_empty(),
            count => count > 2 && self.targets(plain).is_err(),
        }
    }

    /// Each variable that a path starts from, with the way from there to the address.
    pub(super) fn routes(&self, path: &str) -> Read<Vec<(Target<'a>, Route)>> {
        let steps = steps(path).ok_or_else(|| format!("`{path}` is not a path; {FORMS}"))?;
        let (roots, length) = self.roots(&steps)?;
        let mut routes =
            Vec::from_iter(roots.into_iter().map(|root| self.follow(root, &steps[length - 1..])));
        // A name without its contract may have namesakes of other types.
        if routes.iter().any(Result::is_ok) {
            routes.retain(Result::is_ok);
        }
        routes.into_iter().collect::<Read<_>>().map_err(|reason| format!("in `{path}`, {reason}"))
    }

    fn is_owner(&self, name: Name) -> bool {
        let mut scopes = self.index.scopes.iter();
        scopes.any(|scope| scope.name == name || scope.items.structs.iter().any(|own| own.name == name))
    }

    /// The variables that the first steps name, and how many steps that takes.
    fn roots(&self, steps: &[Step]) -> Read<(Vec<Target<'a>>, usize)> {
        /// As in `Vault.deposit.token`.
        const MAX_STEPS: usize = 3;
        let first = steps[0].name;
        if !self.is_owner(first) || steps.len() == 1 {
            let found = self.variables_called(first);
            return match found.is_empty() && !self.is_unread(first) {
                true => Err(format!("no contract or variable is called `{first}`; {FORMS}")),
                false => Ok((found, 1)),
            };
        }
        let targets = |length: usize| {
            let names = Vec::from_iter(steps[..length].iter().map(|step| step.name.as_str()));
            self.targets(&names.join(".")).map(|found| (found, length))
        };
        let longest = steps.len().min(MAX_STEPS);
        targets(longest).or_else(|_| targets(2))
    }

    /// Storage and getters of this name or, if there are none, fields, parameters and locals.
    fn variables_called(&self, name: Name) -> Vec<Target<'a>> {
        let (mut lasting, mut others) = (Vec::new(), Vec::new());
        for scope in self.index.scopes.iter().filter(|it| it.file.role != Role::Support && it.mentions(name))
        {
            let variables = scope.items.variables.iter().filter(|it| it.name == Some(name));
            lasting.extend(variables.map(|it| Target::variable(scope, Owner::Contract, it)));
            for own in &scope.items.structs {
                let fields = own.fields.iter().filter(|it| it.name == Some(name));
                others.extend(fields.map(|it| Target::variable(scope, Owner::Struct(own), it)));
            }
            for function in &scope.items.functions {
                let own = |variable| Target::variable(scope, Owner::Function(function), variable);
                if let ([], [result]) = (&function.parameters[..], &function.results[..])
                    && function.name == name
                    && !scope.is_interface()
                {
                    lasting.push(own(result));
                }
                others.extend(function.parameters.iter().filter(|it| it.name == Some(name)).map(own));
                let named = locals(function).into_iter().filter(|it| it.name == Some(name));
                others.extend(named.map(|it| Target::local(scope, function, it)));
            }
        }
        if lasting.is_empty() { others } else { lasting }
    }

    /// The first step is the one that names `target`.
    fn follow(&self, mut target: Target<'a>, steps: &[Step]) -> Read<(Target<'a>, Route)> {
        let (mut route, mut at) = (Route::default(), 0);
        while let Some(ty) = target.ty {
            route.keys.extend(steps[at].keys.iter().flatten());
            let (Content::Struct, Some(next)) = (self.index.content(ty), steps.get(at + 1)) else { break };
            target = self.field_of(target, next.name)?;
            at += 1;
        }
        let name = steps[at].name;
        if !target.ty.is_some_and(|ty| matches!(self.index.content(ty), Content::Address | Content::Unread)) {
            return Err(format!("`{name}` is not an address"));
        }
        if matches!(target.owner, Owner::Function(_)) && !route.keys.is_empty() {
            return Err(
                "only an element in storage can be picked; name the variable that takes this one".into()
            );
        }
        route.getters = steps[at + 1..].iter().map(|step| self.getter_of(step)).collect::<Read<_>>()?;
        Ok((target, route))
    }

    /// The field of this one variable where a key can name that, and otherwise of its struct everywhere.
    fn field_of(&self, target: Target<'a>, name: Name) -> Read<Target<'a>> {
        let fields = target.ty.and_then(|ty| self.index.fields(ty)).unwrap_or_default();
        let owner = target.ty.and_then(type_name).unwrap_or_default();
        let missing = || {
            format!("`{owner}` has no field `{name}`{}", hint(name, fields.iter().filter_map(|it| it.name)))
        };
        let field = *fields.iter().find(|field| field.name == Some(name)).ok_or_else(missing)?;
        let is_nameable = match target.owner {
            // A pointer that a function returns stands for storage that others reach too.
            Owner::Function(function) => {
                matches!(target.ty, Some(Type::Named(_)))
                    && !function
                        .results
                        .iter()
                        .any(|it| it.is_storage && target.subject == Subject::Variable(it.span))
            }
            _ => true,
        };
        if is_nameable && target.fields.is_empty() && self.index.content(&field.ty) != Content::Struct {
            return Ok(target.with_field(field));
        }
        self.targets(&format!("{owner}.{name}"))?.into_iter().next().ok_or_else(missing)
    }

    fn getter_of(&self, Step { name, keys }: &Step) -> Read<Getter> {
        if !self.index.mentions(*name) && !is_standard_getter(*name) && !built_in::has_getter(*name) {
            let members = self.index.scopes.iter().flat_map(|scope| scope.members());
            return Err(format!("nothing in the sources is called `{name}`{}", hint(*name, members)));
        }
        let arguments = keys.iter().copied().collect::<Option<_>>().ok_or_else(|| {
            format!(
                "`{name}` gives a token for each argument; give a number, or name the variable that takes it"
            )
        })?;
        Ok(Getter { name: *name, arguments })
    }
}

fn steps(mut rest: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    loop {
        let (name, after) = rest.split_at(rest.find(|it| !is_name_character(it)).unwrap_or(rest.len()));
        let mut step = Step { name: Some(name).filter(|it| !it.is_empty())?.into(), keys: Vec::new() };
        rest = after;
        while let Some(close) = [('[', ']'), ('(', ')')].iter().find(|it| rest.starts_with(it.0)) {
            let (inside, after) = rest[1..].split_once(close.1)?;
            step.keys.extend(inside.split_terminator(',').map(|key| key.trim().parse().ok()));
            rest = after;
        }
        steps.push(step);
        if rest.is_empty() {
            return Some(steps);
        }
        rest = rest.strip_prefix('.')?;
    }
}
