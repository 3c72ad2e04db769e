//! Chooses the known signature, if any, that applies to a call.

use sctype_declare::{Declarations, Model, ModelKind, Parameter, Signature, Type as Declared};
use sctype_ir::Type;
use sctype_syntax::ast::Name;

use super::{call::Invocation, *};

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
    pub declaration: Option<sctype_declare::DeclarationId>,
}

pub struct Models<'a> {
    exact: FxHashMap<Name, Vec<(usize, Known<'a>)>>,
    patterns: Vec<(usize, Known<'a>)>,
    /// The signatures that each function may have, in order of precedence.
    candidates: FxHashMap<(Owner, Name, usize, Option<ContractId>), Vec<Known<'a>>>,
    /// Whether the choice can depend on the calling contract.
    has_callers: bool,
    has_trusted: bool,
}

impl<'a> Models<'a> {
    pub fn new(declarations: &'a Declarations) -> Self {
        let mut models = Self {
            exact: FxHashMap::default(),
            patterns: Vec::new(),
            candidates: FxHashMap::default(),
            has_trusted: declarations.models.iter().any(|model| model.is_trusted),
            has_callers: declarations.models.iter().any(|model| model.caller.is_some()),
        };
        for (rank, model) in declarations.models.iter().enumerate() {
            for signature in &model.signatures {
                let list = match signature.name.contains('*') {
                    true => &mut models.patterns,
                    false => models.exact.entry(signature.name).or_default(),
                };
                list.push((rank, Known { model, signature, summary: None, declaration: model.declaration }));
            }
        }
        models
    }

    fn candidates(
        &mut self,
        program: &Program,
        caller: Option<ContractId>,
        owner: Owner,
        name: Name,
        arity: usize,
    ) -> &[Known<'a>] {
        let caller = caller.filter(|_| self.has_callers);
        self.candidates.entry((owner, name, arity, caller)).or_insert_with_key(|(owner, ..)| {
            let patterns = self.patterns.iter().filter(|entry| matches(&entry.1.signature.name, &name));
            let named = self.exact.get(&name).into_iter().flatten().chain(patterns);
            let is_caller = |name| {
                caller.is_some_and(|id| program.linearisation(id).any(|base| program[base].ast.name == name))
            };
            let fitting = named.filter(|(_, Known { model, signature, .. })| {
                let count = signature.parameters.len();
                (arity == count || (signature.open_ended && arity > count))
                    && model.caller.is_none_or(is_caller)
                    && applies(program, model, owner, name)
            });
            let mut ranked = Vec::from_iter(fitting);
            ranked.sort_by_key(|entry| entry.0);
            ranked.into_iter().map(|entry| entry.1).collect()
        })
    }
}

impl<'a> Collector<'a, '_> {
    /// What sctype.toml says a contract's own function computes, in place of its body.
    pub(super) fn declared_formula(&mut self, contract: ContractId, call: Invocation) -> Option<Known<'a>> {
        if !self.models.has_trusted {
            return None;
        }
        let known = self.known_for(Owner::Interface(Type::Contract(contract)), call);
        known.filter(|known| known.model.is_trusted)
    }

    /// The signature of a function, whatever its Solidity types.
    pub(super) fn known(&mut self, owner: Owner, name: Name, arity: usize) -> Option<Known<'a>> {
        choose(self.models.candidates(self.program, self.entry.contract, owner, name, arity).iter().copied())
    }

    /// The signature that suits the Solidity types of a call.
    pub(super) fn known_for(&mut self, owner: Owner, call: Invocation) -> Option<Known<'a>> {
        let program = self.program;
        let all =
            self.models.candidates(program, self.entry.contract, owner, call.name, call.arguments.len());
        choose(all.iter().copied().filter(|known| suits(program, known, call)))
    }
}

fn choose<'a>(mut candidates: impl Iterator<Item = Known<'a>>) -> Option<Known<'a>> {
    let best = candidates.next()?;
    match candidates.find(|known| best.model.caller.is_some() && known.model.place.is_none()) {
        Some(built_in) => {
            Some(Known { summary: Some(best.signature), declaration: best.declaration, ..built_in })
        }
        None => Some(best),
    }
}

/// A namesake with other parameters, or with more results, is some other function.
fn suits(program: &Program, known: &Known, call: Invocation) -> bool {
    let Signature { parameters, results, .. } = known.signature;
    let is_built_in = known.model.place.is_none();
    let mut slots = parameters.iter().zip(call.types).chain(results.iter().zip(call.results));
    slots.all(|(slot, ty)| {
        has_solidity_type(program, slot, ty) && (!is_built_in || can_hold(program, slot, ty))
    }) && (!is_built_in || results.is_empty() || call.results.len() <= results.len())
}

fn has_solidity_type(program: &Program, slot: &Parameter, ty: &Type) -> bool {
    slot.solidity.is_none_or(|wanted| match (wanted.as_str(), ty) {
        // It may be a wrapped number, whose overload has another rule.
        (name, Type::Unknown) => matches!(name, "address" | "int24" | "bytes32"),
        ("int24", ty) => *ty == Type::Int { signed: true, bits: 24 },
        (name, Type::Int { .. }) => name.trim_start_matches('u').starts_with("int"),
        ("address", ty) => ty.is_address() || matches!(ty, Type::Missing(_)) && !program.is_numeric(ty),
        ("bool", Type::Bool) | ("bytes", Type::Bytes) => true,
        (name, Type::FixedBytes) => name.starts_with("bytes"),
        _ => program.type_name(ty) == Some(wanted),
    })
}

fn can_hold(program: &Program, slot: &Parameter, ty: &Type) -> bool {
    match (&slot.ty, ty) {
        (Declared::Quantity(elements), Type::Int { .. }) if elements.mentions_index() => false,
        (Declared::Quantity(_), _) => slot.solidity.is_some() || program.is_numeric(ty.innermost()),
        _ if slot.fields.is_empty() => true,
        (_, &Type::Struct(id)) if !program.is_absent_struct(id) => slot.fields.iter().all(|field| {
            let ty = field.name.and_then(|name| program.field_type(id, name));
            ty.is_some_and(|ty| can_hold(program, field, ty))
        }),
        _ => matches!(ty, Type::Struct(_) | Type::Missing(_) | Type::Unknown),
    }
}

fn applies(program: &Program, model: &Model, owner: &Owner, function: Name) -> bool {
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
    // Without the source, what is called on an address shows what its interface declares.
    let has = |member: Name| {
        contract.is_some_and(|id| program.has_member(id, member))
            || matches!(owner, Owner::Interface(_))
                && (member == function || own_name.is_some_and(|name| program.is_called_on(name, member)))
    };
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
            ([b'*'], _) => true,
            ([b'*', rest @ ..], _) if !matches!(rest[0], b'*' | b'?') => {
                name.iter().enumerate().any(|(at, &found)| found == rest[0] && bytes(rest, &name[at..]))
            }
            ([b'*', rest @ ..], _) => (0..=name.len()).any(|skipped| bytes(rest, &name[skipped..])),
            ([wanted, pattern @ ..], [found, name @ ..]) => {
                (*wanted == b'?' || wanted == found) && bytes(pattern, name)
            }
            _ => pattern.is_empty() && name.is_empty(),
        }
    }
    bytes(pattern.as_bytes(), name.as_bytes())
}
