//! Finds the contract in the project that an external call reaches.

use sctype_declare::{DeclarationId, Declarations};
use sctype_ir::{Member, Type};
use sctype_syntax::ast::{ContractKind, Name};

use super::*;

/// The project's contracts by their packages and their names in lower case.
pub struct Implementations(FxHashMap<(usize, String), Vec<ContractId>>);

impl Implementations {
    pub fn new(program: &Program, packages: &part::Packages) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for id in program.contract_ids().filter(|&id| is_implementation(program, id)) {
            by_name
                .entry((packages.of(program[id].file), program[id].ast.name.to_lowercase()))
                .or_default()
                .push(id);
        }
        Self(by_name)
    }
}

pub struct Links<'a> {
    declared: FxHashMap<Name, Name>,
    by_name: &'a Implementations,
    package: usize,
    known: FxHashMap<(Type, Name, usize), Option<(ContractId, Member)>>,
    plain_tokens: FxHashMap<Type, bool>,
}

impl<'a> Links<'a> {
    pub fn new(by_name: &'a Implementations, package: usize, declarations: &Declarations) -> Self {
        Self {
            declared: declarations.implementations.iter().map(|it| (it.0, it.1)).collect(),
            by_name,
            package,
            known: FxHashMap::default(),
            plain_tokens: FxHashMap::default(),
        }
    }

    /// The one body or getter that the call can mean, with the contract that it runs in.
    pub fn resolve(
        &mut self,
        program: &Program,
        ty: &Type,
        name: Name,
        arity: usize,
    ) -> Option<(ContractId, Member)> {
        let key = (ty.clone(), name, arity);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let candidates = self.candidates(program, ty).into_iter();
        let mut targets = candidates.filter_map(|id| Some((id, implemented(program, id, name, arity)?)));
        let target = targets.next().filter(|first| targets.all(|other| are_alike(program, other.1, first.1)));
        *self.known.entry(key).or_insert(target)
    }

    /// The declared implementations that some call reached.
    pub fn followed(&self, program: &Program, declarations: &Declarations) -> Vec<DeclarationId> {
        let reached = self.known.iter().filter(|call| call.1.is_some());
        let names = FxHashSet::from_iter(reached.filter_map(|call| program.type_name(&call.0.0)));
        let is_reached = |own: Name| names.iter().any(|&it| it == own || it.get(1..) == Some(own.as_str()));
        declarations.implementations.iter().filter(|it| is_reached(it.0)).map(|it| it.2).collect()
    }

    /// Whether every contract that an address of this type can be has ERC-20's usual 18 decimals.
    pub fn is_plain_token(&mut self, program: &Program, ty: &Type) -> bool {
        if let Some(&known) = self.plain_tokens.get(ty) {
            return known;
        }
        let candidates = self.candidates(program, ty);
        let is_plain = !candidates.is_empty() && candidates.iter().all(|&id| is_plain_token(program, id));
        *self.plain_tokens.entry(ty.clone()).or_insert(is_plain)
    }

    fn candidates(&self, program: &Program, ty: &Type) -> Vec<ContractId> {
        let Some(name) = program.type_name(ty) else { return Vec::new() };
        let named = |name: &str| {
            self.by_name.0.get(&(self.package, name.to_lowercase())).cloned().unwrap_or_default()
        };
        let unprefixed = name.strip_prefix(['I', 'i']).unwrap_or(&name);
        if let Some(real) = self.declared.get(&name).or_else(|| self.declared.get(&unprefixed.into())) {
            return named(real);
        }
        let Type::Contract(id) = *ty else { return Vec::new() };
        // A public interface has implementations beyond this project.
        if program.sources.file(program[id].file).role == Role::Support {
            return Vec::new();
        }
        let family = program.heirs(id).chain([id]);
        let heirs = family.filter(|&id| is_implementation(program, id));
        let mut leaves: Vec<_> =
            heirs.filter(|&id| program.heirs(id).all(|h| !is_implementation(program, h))).collect();
        leaves.sort_by_key(|&id| (program[id].ast.name, id));
        if !leaves.is_empty() {
            return leaves;
        }
        let bare =
            unprefixed.strip_suffix("Interface").or(unprefixed.strip_suffix("Like")).unwrap_or(unprefixed);
        [bare, &name].into_iter().map(named).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

/// A copy of a function gives the same types as its original.
fn are_alike(program: &Program, a: Member, b: Member) -> bool {
    let text = |member| {
        let (file, span) = match member {
            Member::Function(id) => (program[id].home.file, program[id].ast.span),
            Member::Getter(id) => (program[id].home.file, program[id].ast.span),
        };
        &program.sources.file(file).text[span.start as usize..span.end as usize]
    };
    let owner = |member| match member {
        Member::Function(id) => program[id].home.contract,
        Member::Getter(id) => program[id].home.contract,
    };
    let size = |member| owner(member).map(|id| (program[id].functions.len(), program[id].variables.len()));
    a == b || size(a) == size(b) && text(a) == text(b)
}

/// Whether a contract inherits an ERC-20 whose source is absent, and does nothing about its decimals.
pub fn is_plain_token(program: &Program, id: ContractId) -> bool {
    let bases = &program[id].missing_bases;
    let sets_decimals = |base: ContractId| {
        let Span { start, end } = program[base].ast.span;
        let text = &program.sources.file(program[base].file).text[start as usize..end as usize];
        // Solmate's constructor takes them after the name and the symbol.
        let headers = program[base].functions.iter().flat_map(|&it| &program[it].ast.modifiers);
        let mut calls = program[base].ast.bases.iter().chain(headers);
        text.contains("_setupDecimals") || calls.any(|it| it.arguments.len() > 2)
    };
    bases.iter().any(|base| matches!(base.as_str(), "ERC20" | "ERC20Upgradeable"))
        && !bases
            .iter()
            .any(|base| base.contains("ERC4626") || base.contains("Wrapper") || base.contains("Detailed"))
        && implemented(program, id, "decimals".into(), 0).is_none()
        && !program.linearisation(id).any(sets_decimals)
}

fn is_implementation(program: &Program, id: ContractId) -> bool {
    matches!(program[id].ast.kind, ContractKind::Contract | ContractKind::Abstract)
        && program.sources.file(program[id].file).role != Role::Support
}

pub fn implemented(program: &Program, id: ContractId, name: Name, arity: usize) -> Option<Member> {
    program.external_members(id, name, arity).find(|member| match member {
        Member::Function(function) => program[*function].body.is_some(),
        Member::Getter(_) => true,
    })
}
