//! Chooses the known signature, if any, that applies to a call.

use sctype_declare::{Declarations, Model, ModelKind, Signature};
use sctype_ir::Type;
use sctype_syntax::ast::Name;

use super::*;

/// What a function is called on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    /// An address of this type.
    Interface(Type),
    /// A contract of the project that implements the function.
    Implementation(ContractId),
    /// A library, with its source if that is present.
    Library(Name, Option<ContractId>),
}

#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub model: &'a Model,
    pub signature: &'a Signature,
    /// What a type file says of a function that is also built in. It fills in what that leaves open.
    pub summary: Option<&'a Signature>,
}

pub struct Models<'a> {
    exact: FxHashMap<Name, Vec<(usize, Known<'a>)>>,
    patterns: Vec<(usize, Known<'a>)>,
    chosen: FxHashMap<(Owner, Name, usize, Option<ContractId>), Option<Known<'a>>>,
    /// Whether the choice can depend on the calling contract.
    has_callers: bool,
    has_trusted: bool,
}

impl<'a> Models<'a> {
    pub fn new(declarations: &'a Declarations) -> Self {
        let mut models = Self {
            exact: FxHashMap::default(),
            patterns: Vec::new(),
            chosen: FxHashMap::default(),
            has_trusted: declarations.models.iter().any(|model| model.is_trusted),
            has_callers: declarations.models.iter().any(|model| model.caller.is_some()),
        };
        for (rank, model) in declarations.models.iter().enumerate() {
            for signature in &model.signatures {
                let list = match signature.name.contains('*') {
                    true => &mut models.patterns,
                    false => models.exact.entry(signature.name).or_default(),
                };
                list.push((rank, Known { model, signature, summary: None }));
            }
        }
        models
    }

    fn find(
        &mut self,
        program: &Program,
        caller: Option<ContractId>,
        owner: Owner,
        name: Name,
        arity: usize,
    ) -> Option<Known<'a>> {
        let caller = caller.filter(|_| self.has_callers);
        *self.chosen.entry((owner, name, arity, caller)).or_insert_with_key(|(owner, ..)| {
            let patterns = self.patterns.iter().filter(|entry| matches(&entry.1.signature.name, &name));
            let named = self.exact.get(&name).into_iter().flatten().chain(patterns);
            let is_caller = |name| {
                caller.is_some_and(|id| program.linearisation(id).any(|base| program[base].ast.name == name))
            };
            let fitting = named.filter(|(_, Known { model, signature, .. })| {
                let count = signature.parameters.len();
                (arity == count || (signature.open_ended && arity > count))
                    && model.caller.is_none_or(is_caller)
                    && applies(program, model, owner)
            });
            let best = fitting.clone().min_by_key(|entry| entry.0)?.1;
            match fitting
                .filter(|entry| entry.1.model.place.is_none() && best.model.caller.is_some())
                .min_by_key(|entry| entry.0)
            {
                Some((_, built_in)) => Some(Known { summary: Some(best.signature), ..*built_in }),
                None => Some(best),
            }
        })
    }
}

impl<'a> Collector<'a, '_> {
    /// What sctype.toml says a contract's own function computes, in place of its body.
    pub(super) fn declared_formula(
        &mut self,
        contract: ContractId,
        call: call::Invocation,
    ) -> Option<Known<'a>> {
        if !self.models.has_trusted {
            return None;
        }
        let known = self.known(Owner::Interface(Type::Contract(contract)), call.name, call.arguments.len());
        known.filter(|known| known.model.is_trusted)
    }

    pub(super) fn known(&mut self, owner: Owner, name: Name, arity: usize) -> Option<Known<'a>> {
        self.models.find(self.program, self.entry.contract, owner, name, arity)
    }
}

fn applies(program: &Program, model: &Model, owner: &Owner) -> bool {
    let (own_name, contract) = match owner {
        Owner::Interface(Type::Contract(id)) | Owner::Implementation(id) => (None, Some(*id)),
        Owner::Interface(ty) => (program.type_name(ty), None),
        Owner::Library(name, contract) => (Some(*name), *contract),
    };
    let mut names = Vec::from_iter(own_name);
    if let Some(id) = contract {
        names.extend(program.linearisation(id).map(|base| program[base].ast.name));
        names.extend(&program[id].missing_bases);
    }
    let is_named = |pattern: &String| names.iter().any(|name| matches(pattern, name));
    let has = |member: Name| contract.is_some_and(|id| program.has_member(id, member));
    let has_group = |group: &Vec<Name>| match owner {
        // Any address may be a token, but a contract in plain view must look like one.
        Owner::Implementation(_) if group.is_empty() => {
            (has("transfer".into()) && has("balanceOf".into()))
                || names.iter().any(|name| name.contains("ERC20") || name.contains("ERC4626"))
        }
        _ => group.iter().all(|&member| has(member)),
    };
    (model.is_standard || !matches!(owner, Owner::Implementation(_)))
        && (model.kind == ModelKind::Library) == matches!(owner, Owner::Library(..))
        && (model.names.iter().any(is_named) || model.members.iter().any(has_group))
        && !model.except.iter().any(|word| is_named(word) || has(word.as_str().into()))
}

/// `*` matches any text and `?` any one character.
fn matches(pattern: &str, name: &str) -> bool {
    fn bytes(pattern: &[u8], name: &[u8]) -> bool {
        match (pattern, name) {
            ([b'*', rest @ ..], _) => (0..=name.len()).any(|skipped| bytes(rest, &name[skipped..])),
            ([wanted, pattern @ ..], [found, name @ ..]) => {
                (*wanted == b'?' || wanted == found) && bytes(pattern, name)
            }
            _ => pattern.is_empty() && name.is_empty(),
        }
    }
    bytes(pattern.as_bytes(), name.as_bytes())
}
