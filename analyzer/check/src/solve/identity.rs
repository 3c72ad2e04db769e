//! Which addresses are one token, which are two, and what is known of their decimals.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::Program;
use sctype_syntax::{FileId, ast::Name};

use crate::constraints::*;

#[derive(Default)]
pub struct Identity {
    aliases: FxHashMap<TermId, TermId>,
    canonical: FxHashMap<TermId, TermId>,
    doubtful: FxHashSet<TermId>,
    separated: FxHashSet<(TermId, TermId)>,
    feeds: FxHashSet<TermId>,
    varying: FxHashSet<TermId>,
    read: FxHashMap<TermId, Vec<FileId>>,
    decimals: FxHashMap<TermId, i32>,
    declared: FxHashMap<TermId, Name>,
    holders: FxHashMap<TermId, Vec<TermId>>,
    /// For each pegged unit, the one that stands for it.
    pegs: FxHashMap<TermId, TermId>,
}

impl Identity {
    pub fn new(constraints: &mut Constraints) -> Self {
        let (mut identity, Constraints { terms, tokens, .. }) = (Self::default(), constraints);
        // Twice, because `pair.token0()` may be stored before `pair` is.
        for &(value, slot) in tokens.aliases.iter().chain(&tokens.aliases) {
            identity.unite(terms, value, slot);
        }
        identity.canonical.clear();
        let mut shape = |identity: &mut Self, term| identity.shape(terms, term);
        identity.doubtful = tokens.doubtful.iter().map(|&term| shape(&mut identity, term)).collect();
        for &term in &tokens.certain {
            let term = shape(&mut identity, term);
            identity.doubtful.remove(&term);
        }
        identity.feeds = tokens.feeds.iter().map(|&term| shape(&mut identity, term)).collect();
        identity.varying = tokens.varying.iter().map(|&term| shape(&mut identity, term)).collect();
        identity.decimals =
            tokens.decimals.iter().map(|&(term, count)| (shape(&mut identity, term), count)).collect();
        identity.decimals.insert(Terms::NATIVE, 18);
        for &(term, file) in &tokens.decimals_read {
            let term = shape(&mut identity, term);
            identity.read.entry(term).or_default().push(file);
        }
        for &(a, b) in &tokens.separated {
            let (a, b) = (identity.canonical(terms, a), identity.canonical(terms, b));
            identity.separated.extend([(a, b), (b, a)].into_iter().filter(|_| a != b));
        }
        for (&term, &name) in &tokens.declared {
            let term = identity.canonical(terms, term);
            let kept = identity.declared.entry(term).or_insert(name);
            *kept = name.min(*kept);
        }
        identity.holders.clone_from(&tokens.holders);
        for pair in &tokens.pegs {
            let [to, from] =
                pair.map(|term| identity.canonical(terms, term)).map(|term| identity.pegged(term));
            identity.pegs.values_mut().filter(|known| **known == from).for_each(|known| *known = to);
            identity.pegs.insert(from, to);
        }
        identity
    }

    /// A value goes by the name of the slot that it is stored in, unless it already has a lasting name.
    fn unite(&mut self, terms: &mut Terms, value: TermId, slot: TermId) {
        let (value, slot) = (self.rewrite(terms, value), self.rewrite(terms, slot));
        let (from, to) = match (terms.is_local(value), terms.is_local(slot)) {
            (false, false) if !matches!(terms[value], Term::Constant(_)) => (slot, value),
            (true, _) => (value, slot),
            _ => return,
        };
        let is_appended =
            terms.any(to, &mut |part| matches!(terms[part], Term::Field(_, name) if name == "length"));
        if !is_appended && !terms.any(to, &mut |part| part == from) {
            self.aliases.insert(from, to);
        }
    }

    fn rewrite(&self, terms: &mut Terms, term: TermId) -> TermId {
        const MAX_STEPS: usize = 8;
        terms.rewrite(term, &mut |_, part| {
            std::iter::successors(Some(part), |at| self.aliases.get(at).copied())
                .take(MAX_STEPS)
                .last()
                .unwrap_or(part)
        })
    }

    pub fn canonical(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        if let Some(&known) = self.canonical.get(&term) {
            return known;
        }
        let once = self.rewrite(terms, term);
        let canonical = if once == term { term } else { self.rewrite(terms, once) };
        self.canonical.insert(term, canonical);
        canonical
    }

    fn shape(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        let canonical = self.canonical(terms, term);
        terms.shape(canonical)
    }

    pub fn pegged(&self, canonical: TermId) -> TermId {
        self.pegs.get(&canonical).copied().unwrap_or(canonical)
    }

    pub fn known_decimals(&mut self, terms: &mut Terms, term: TermId) -> Option<i32> {
        let shape = self.shape(terms, term);
        self.decimals.get(&shape).copied()
    }

    pub fn is_feed(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let shape = self.shape(terms, term);
        self.feeds.contains(&shape)
    }

    pub fn has_varying_decimals(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let shape = self.shape(terms, term);
        self.varying.contains(&shape)
    }

    /// The files that call `decimals()` on this address.
    pub fn readers(&mut self, terms: &mut Terms, term: TermId) -> &[FileId] {
        let shape = self.shape(terms, term);
        self.read.get(&shape).map_or(&[], Vec::as_slice)
    }

    /// Whether a declaration or a standard says that two tokens differ.
    pub fn are_declared_apart(&self, a: TermId, b: TermId) -> bool {
        self.separated.contains(&(a, b))
            || self.declared.get(&a).zip(self.declared.get(&b)).is_some_and(|(a, b)| a != b)
    }

    pub fn is_token(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let shape = self.shape(terms, term);
        !self.doubtful.contains(&shape)
    }

    /// Whether the way that two addresses are reached shows them to be different tokens. Three
    /// contracts may each store one `usdc`, but one contract does not store it twice.
    pub fn are_distinct(&mut self, program: &Program, terms: &mut Terms, a: TermId, b: TermId) -> bool {
        // A token that a type file names is not some other variable of the project. One in sctype.toml
        // may well be held in more places than it lists.
        let is_other = |named, other| {
            if let Some(holders) = self.holders.get(&named) {
                return holders.iter().any(|&holder| are_siblings(program, terms, holder, other));
            }
            self.declared.get(&named).is_some_and(|name| matches!(terms[named], Term::Named(_)) && matches!(terms[other], Term::Field(_, field) if field.trim_matches('_') != name.as_str()))
        };
        self.are_declared_apart(a, b)
            || is_other(a, b)
            || is_other(b, a)
            || (![a, b].iter().any(|token| self.holders.contains_key(token))
                && self.is_token(terms, a)
                && self.is_token(terms, b)
                && are_siblings(program, terms, a, b))
    }
}

fn are_siblings(program: &Program, terms: &Terms, a: TermId, b: TermId) -> bool {
    let holds = |owner, name: Name| {
        matches!(terms[owner], Term::Instance(_))
            || matches!(
                name.trim_matches('_'),
                "asset" | "token" | "underlying" | "token0" | "token1" | "stETH"
            )
    };
    match (terms[a], terms[b]) {
        _ if a == b => false,
        (Term::Input { entry: first, .. }, Term::Input { entry: second, .. }) => first == second,
        (Term::Named(_), Term::Named(_)) => true,
        (Term::Field(first, x), Term::Field(second, y)) if first == second => match terms[first] {
            // What an absent base calls `asset` may be a token that the contract also stores.
            Term::Instance(contract) => {
                [x, y].iter().all(|&name| program.variable_named(contract, name).is_some())
            }
            _ => true,
        },
        (Term::Field(owner, _), Term::Named(_)) | (Term::Named(_), Term::Field(owner, _)) => {
            matches!(terms[owner], Term::Instance(_))
        }
        (Term::Element(first, i), Term::Element(second, j)) if first == second => {
            terms.as_constant(i).and(terms.as_constant(j)).is_some() || are_siblings(program, terms, i, j)
        }
        // A vault or a pool is not the token that it holds.
        (Term::Field(owner, name), _) if owner == b => holds(owner, name),
        (_, Term::Field(owner, name)) => owner == a && holds(owner, name),
        _ => false,
    }
}

/// Whether two addresses are one expression, as two calls or two contracts see it. No fixed factor can
/// be meant to bridge their decimals.
pub fn are_namesakes(terms: &Terms, a: TermId, b: TermId) -> bool {
    let is_same_owner = |a, b| {
        [a, b].iter().any(|&owner| matches!(terms[owner], Term::Instance(_))) || are_namesakes(terms, a, b)
    };
    match (terms[a], terms[b]) {
        _ if a == b => true,
        (Term::Field(first, x), Term::Field(second, y)) => x == y && is_same_owner(first, second),
        (Term::Element(first, i), Term::Element(second, j)) => {
            are_namesakes(terms, first, second) && (i == j || terms.is_local(i) && terms.is_local(j))
        }
        (Term::Input { entry: first, .. }, Term::Input { entry: second, .. }) => first != second,
        _ => false,
    }
}
