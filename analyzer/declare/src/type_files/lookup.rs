//! Finds what a line's names refer to: in the file's contract, then its bases, then anywhere.

use sctype_syntax::ast::{self, Name};

use super::{fields::Read, record::VariablePath};
use crate::index::{Index, Lineage, Scope, is_collection};
use crate::nearest::{hint, suggestion};

/// A variable, by the contract that really declares it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub contract: Name,
    pub function: Option<Name>,
    pub name: Name,
    pub field: Option<Name>,
}

/// The declaration is absent if it lies in a base whose source was not read.
pub(super) type Found<'a> = Vec<(Key, Option<&'a ast::Variable>)>;

pub(super) struct Lookup<'a> {
    index: &'a Index<'a>,
    pub contract: Name,
    lineage: Lineage<'a>,
}

impl<'a> Lookup<'a> {
    pub fn new(index: &'a Index<'a>, contract: Name) -> Self {
        Self { index, contract, lineage: index.lineage(contract) }
    }

    pub fn contract(&self, name: Name) -> Read<()> {
        if self.index.has_contract(&name) {
            return Ok(());
        }
        Err(format!("no contract `{name}` was read{}", suggestion(&name, self.index.contract_names())))
    }

    pub fn function(&self, name: Name) -> Read<()> {
        let declares = |scope: &Scope| scope.function_names().any(|own| own == name);
        if name == "constructor" || self.index.scopes.iter().any(declares) || self.may_be_inherited(name) {
            return Ok(());
        }
        let hint = hint(name, self.lineage.scopes.iter().flat_map(|scope| scope.function_names()));
        Err(format!("`{}` has no function `{name}`{hint}", self.contract))
    }

    pub fn variable(&self, path: VariablePath) -> Read<Found<'a>> {
        let VariablePath { function, name, field } = path;
        if let Some(function) = function {
            self.function(function)?;
        }
        let within = |scope: &Scope<'a>, function| -> Found<'a> {
            let named = scope.variables(function).into_iter().find(|variable| variable.name == Some(name));
            Vec::from_iter(
                named.map(|variable| (Key { contract: scope.name, function, name, field }, Some(variable))),
            )
        };
        // A line may name a state variable through a function that uses it.
        let found = self
            .inherited(|scope| within(scope, function))
            .or_else(|| self.inherited(|scope| within(scope, None)))
            .or_else(|| self.anywhere(|scope| within(scope, function)));
        match found {
            Some(found) => self.check_field(found, path),
            None if function.is_none() && self.may_be_inherited(name) => Ok(vec![(self.own(path), None)]),
            None => {
                let variables = self.lineage.scopes.iter().flat_map(|scope| scope.variables(function));
                let hint = hint(name, variables.filter_map(|variable| variable.name));
                Err(match function {
                    Some(function) => format!("`{function}` has no variable `{name}`{hint}"),
                    None => format!("`{}` has no state variable `{name}`{hint}", self.contract),
                })
            }
        }
    }

    /// The path as it would be if the file's contract declared it.
    pub fn own(&self, path: VariablePath) -> Key {
        Key { contract: self.contract, function: path.function, name: path.name, field: path.field }
    }

    /// The state variable that a label such as `DEX_HANDLER` spells in capitals.
    pub fn labelled(&self, label: Name) -> Option<(Key, &'a ast::Variable)> {
        let plain = |name: Name| name.replace('_', "").to_lowercase();
        self.lineage.scopes.iter().find_map(|scope| {
            let variable =
                scope.items.variables.iter().find(|own| own.name.map(plain) == Some(plain(label)))?;
            Some((Key { contract: scope.name, function: None, name: variable.name?, field: None }, variable))
        })
    }

    /// Every array and mapping of this name, in any function.
    pub fn collections(&self, name: Name) -> Read<Vec<Key>> {
        let own_name = |key: &Key| key.field.unwrap_or(key.name);
        let inherited: Vec<_> =
            self.lineage.scopes.iter().flat_map(|scope| self.collections_in(scope)).collect();
        let mut found: Vec<_> = inherited.iter().copied().filter(|key| own_name(key) == name).collect();
        if found.is_empty() {
            let all = self.index.scopes.iter().flat_map(|scope| self.collections_in(scope));
            found.extend(all.filter(|key| own_name(key) == name));
        }
        if found.is_empty() && self.may_be_inherited(name) {
            found.push(self.own(VariablePath { function: None, name, field: None }));
        }
        if found.is_empty() {
            let hint = hint(name, inherited.iter().map(own_name));
            return Err(format!("`{}` has no array or mapping `{name}`{hint}", self.contract));
        }
        Ok(found)
    }

    /// Checks that a summary can apply to some call.
    pub fn member(&self, receiver: Name, function: Name) -> Read<()> {
        let lineages: Vec<_> =
            self.index.types_called(receiver).map(|name| self.index.lineage(name)).collect();
        let members =
            || lineages.iter().flat_map(|lineage| &lineage.scopes).flat_map(|scope| scope.members());
        if members().any(|member| member == function) {
            return Ok(());
        }
        let is_unread = self.index.words_called(receiver).any(|word| !self.index.has_contract(&word));
        if lineages.is_empty() && !is_unread {
            let hint = suggestion(&receiver, self.index.contract_names());
            return Err(format!("no type is called `{receiver}` or `I{receiver}`{hint}"));
        }
        let partly_unread = lineages.is_empty() || lineages.iter().any(|lineage| !lineage.complete);
        if partly_unread && self.index.words_called(function).any(|word| word == function) {
            return Ok(());
        }
        Err(format!("`{receiver}` has no function `{function}`{}", hint(function, members())))
    }

    fn collections_in(&self, scope: &Scope<'a>) -> Vec<Key> {
        let mut keys = Vec::new();
        for function in scope.function_names().map(Some).chain([None]) {
            for variable in scope.variables(function) {
                let Some(name) = variable.name else { continue };
                let key = |field| Key { contract: scope.name, function, name, field };
                keys.extend(is_collection(variable).then(|| key(None)));
                let fields = self.index.fields(&variable.ty).into_iter().flatten();
                keys.extend(fields.filter(|field| is_collection(field)).map(|field| key(field.name)));
            }
        }
        keys
    }

    fn check_field(&self, mut found: Found<'a>, path: VariablePath) -> Read<Found<'a>> {
        let Some(field) = path.field else { return Ok(found) };
        let mut names = Vec::new();
        found.retain(|(_, variable)| {
            let Some(fields) = variable.and_then(|variable| self.index.fields(&variable.ty)) else {
                return true;
            };
            names.extend(fields.iter().filter_map(|field| field.name));
            fields.iter().any(|own| own.name == Some(field))
        });
        if found.is_empty() {
            return Err(format!("`{}` has no field `{field}`{}", path.name, hint(field, names)));
        }
        Ok(found)
    }

    fn inherited(&self, find: impl Fn(&Scope<'a>) -> Found<'a>) -> Option<Found<'a>> {
        self.lineage.scopes.iter().map(|scope| find(scope)).find(|found| !found.is_empty())
    }

    /// The original has one namespace, so a line applies to every contract that has the name.
    fn anywhere(&self, find: impl Fn(&Scope<'a>) -> Found<'a>) -> Option<Found<'a>> {
        let among = |interfaces| {
            let scopes = self.index.scopes.iter().filter(|scope| scope.is_interface() == interfaces);
            Some(scopes.flat_map(&find).collect::<Found>()).filter(|found| !found.is_empty())
        };
        among(false).or_else(|| among(true))
    }

    /// With a base missing, a name that the contract uses is given the benefit of the doubt.
    fn may_be_inherited(&self, name: Name) -> bool {
        !self.lineage.complete && self.lineage.scopes.iter().any(|scope| scope.mentions(name))
    }
}
