//! Which addresses are one token, which are two, and what is known of their decimals.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::Program;
use sctype_syntax::{FileId, ast::Name};

use super::aliases::Aliases;
use crate::constraints::*;

/// How two addresses are related, from the likeliest to be one token to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// One expression, as two calls or two contracts see it, or something that may be no token at all.
    Namesakes,
    /// Nothing relates them.
    Strangers,
    /// A caller picks one freely.
    Chosen,
    /// One is a vault or a pool, and the other what it holds.
    Holder,
    /// Two elements of one list.
    Elements,
    /// One contract stores both, or one call is given both.
    Siblings,
    /// A declaration or a standard says that they differ.
    Apart,
}

#[derive(Default)]
pub struct Identity {
    aliases: Aliases,
    canonical: FxHashMap<TermId, TermId>,
    shapes: FxHashMap<TermId, TermId>,
    doubtful: FxHashSet<TermId>,
    separated: FxHashSet<(TermId, TermId)>,
    feeds: FxHashSet<TermId>,
    varying: FxHashSet<TermId>,
    issued: FxHashSet<TermId>,
    read: FxHashMap<TermId, Vec<FileId>>,
    decimals: FxHashMap<TermId, i32>,
    usual_decimals: Option<i32>,
    currencies: FxHashSet<TermId>,
    same_decimals: FxHashMap<TermId, TermId>,
    declared: FxHashMap<TermId, Name>,
    holders: FxHashMap<TermId, Vec<TermId>>,
    /// For each pegged unit, the one that stands for it.
    pegs: FxHashMap<TermId, TermId>,
}

impl Identity {
    pub fn new(constraints: &mut Constraints) -> Self {
        let (mut identity, Constraints { terms, tokens, .. }) = (Self::default(), constraints);
        identity.aliases = Aliases::new(terms, tokens);
        let mut shape = |identity: &mut Self, term| identity.shape(terms, term);
        identity.doubtful = tokens.doubtful.iter().map(|&term| shape(&mut identity, term)).collect();
        for &term in &tokens.certain {
            let term = shape(&mut identity, term);
            identity.doubtful.remove(&term);
        }
        identity.feeds = tokens.feeds.iter().map(|&term| shape(&mut identity, term)).collect();
        identity.varying = tokens.varying.iter().map(|&term| shape(&mut identity, term)).collect();
        identity.issued = tokens.issued.iter().map(|&term| shape(&mut identity, term)).collect();
        let stated = tokens.plain.iter().map(|&term| (term, 18)).chain(tokens.decimals.iter().copied());
        identity.decimals = stated.map(|(term, count)| (shape(&mut identity, term), count)).collect();
        identity.decimals.insert(Terms::NATIVE, 18);
        (identity.usual_decimals, identity.currencies) = (tokens.usual_decimals, tokens.currencies.clone());
        for pair in &tokens.same_decimals {
            let mut pair = pair.map(|term| identity.decimals_owner(terms, term));
            pair.sort_by_key(|&term| (identity.known_decimals(terms, term).is_none(), terms.is_local(term)));
            identity.same_decimals.values_mut().filter(|it| **it == pair[1]).for_each(|it| *it = pair[0]);
            identity.same_decimals.insert(pair[1], pair[0]);
        }
        let mut shape = |identity: &mut Self, term| identity.shape(terms, term);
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

    pub fn canonical(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        if let Some(&known) = self.canonical.get(&term) {
            return known;
        }
        let once = self.aliases.rewrite(terms, term);
        let canonical = if once == term { term } else { self.aliases.rewrite(terms, once) };
        self.canonical.insert(term, canonical);
        canonical
    }

    pub fn shape(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        let canonical = self.canonical(terms, term);
        *self.shapes.entry(canonical).or_insert_with(|| terms.shape(canonical))
    }

    pub fn pegged(&self, canonical: TermId) -> TermId {
        self.pegs.get(&canonical).copied().unwrap_or(canonical)
    }

    /// The one term for the unit of a token, and of all that are pegged to it.
    pub fn unit(&mut self, terms: &mut Terms, token: TermId) -> TermId {
        let canonical = self.canonical(terms, token);
        self.pegged(canonical)
    }

    /// The one term for the decimals of a token, and of all that are required to have the same.
    pub fn decimals_owner(&mut self, terms: &mut Terms, token: TermId) -> TermId {
        let canonical = self.canonical(terms, token);
        self.same_decimals.get(&canonical).copied().unwrap_or(canonical)
    }

    pub fn known_decimals(&mut self, terms: &mut Terms, term: TermId) -> Option<i32> {
        let shape = self.shape(terms, term);
        if let Term::Choice(_, a, b) = terms[shape]
            && terms.is_small(shape)
            && !self.decimals.contains_key(&shape)
        {
            let [a, b] = [a, b].map(|arm| self.known_decimals(terms, arm));
            return a.filter(|_| a == b);
        }
        let is_token = !self.feeds.contains(&shape) && !self.currencies.contains(&shape);
        self.decimals.get(&shape).copied().or(self.usual_decimals.filter(|_| is_token))
    }

    pub fn is_feed(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let shape = self.shape(terms, term);
        self.feeds.contains(&shape)
    }

    pub fn has_varying_decimals(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let shape = self.shape(terms, term);
        self.varying.contains(&shape)
    }

    /// Whether the authors know which token or feed it is: they issue it, or spell out its address.
    pub fn is_familiar(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let shape = self.shape(terms, term);
        matches!(terms[shape], Term::Named(_) | Term::Constant(_) | Term::Instance(_))
            || self.issued.contains(&shape)
    }

    /// The files that call `decimals()` on this address.
    pub fn readers(&mut self, terms: &mut Terms, term: TermId) -> &[FileId] {
        let shape = self.shape(terms, term);
        self.read.get(&shape).map_or(&[], Vec::as_slice)
    }

    pub fn is_token(&mut self, terms: &mut Terms, term: TermId) -> bool {
        let shape = self.shape(terms, term);
        !self.doubtful.contains(&shape)
    }

    /// Three contracts may each store one `usdc`, but one contract does not store it twice.
    pub fn relation(&mut self, program: &Program, terms: &mut Terms, a: TermId, b: TermId) -> Relation {
        let names = self.declared.get(&a).zip(self.declared.get(&b));
        if self.separated.contains(&(a, b)) || names.is_some_and(|(a, b)| a != b) {
            return Relation::Apart;
        }
        // A token that a type file names is not some other variable of the project. One in sctype.toml
        // may well be held in more places than it lists.
        for (named, other) in [(a, b), (b, a)] {
            let is_apart = match (self.holders.get(&named), self.declared.get(&named), terms[other]) {
                (Some(holders), ..) if holders.is_empty() => true,
                (Some(holders), ..) => {
                    holders.iter().any(|&it| by_path(program, terms, it, other) >= Relation::Holder)
                }
                (None, Some(name), Term::Field(_, field)) => {
                    matches!(terms[named], Term::Named(_)) && field.trim_matches('_') != name.as_str()
                }
                _ => false,
            };
            if is_apart || self.holders.contains_key(&named) {
                return if is_apart { Relation::Apart } else { Relation::Namesakes };
            }
        }
        let is_vague = |token| {
            matches!(terms[token], Term::Fresh(_) | Term::Constant(_))
                // A loop's variable, which may hold what the last iteration called by another name.
                || matches!(terms[token], Term::Field(owner, _) if terms[owner] == Term::Iteration)
                || terms.any(token, &mut |part| matches!(terms[part], Term::Choice(..)))
        };
        // Two fields of one record are two, whichever record it is.
        let are_fields = matches!((terms[a], terms[b]), (Term::Field(x, _), Term::Field(y, _)) if x == y && terms[x] != Term::Iteration);
        if !are_fields && (is_vague(a) || is_vague(b)) || !self.is_token(terms, a) || !self.is_token(terms, b)
        {
            return Relation::Namesakes;
        }
        by_path(program, terms, a, b)
    }
}

/// What the ways that two addresses are reached say of them.
fn by_path(program: &Program, terms: &Terms, a: TermId, b: TermId) -> Relation {
    let is_own = |owner| matches!(terms[owner], Term::Instance(_));
    match (terms[a], terms[b]) {
        _ if a == b => Relation::Namesakes,
        (Term::Input { entry: first, .. }, Term::Input { entry: second, .. }) if first == second => {
            Relation::Siblings
        }
        (Term::Named(_), Term::Named(_)) => Relation::Siblings,
        (Term::Field(first, x), Term::Field(second, y)) if first == second => match terms[first] {
            // What an absent base calls `asset` may be a token that the contract also stores.
            Term::Instance(contract)
                if [x, y].iter().any(|&it| program.variable_named(contract, it).is_none()) =>
            {
                Relation::Strangers
            }
            _ => Relation::Siblings,
        },
        (Term::Field(owner, _), Term::Named(_)) | (Term::Named(_), Term::Field(owner, _))
            if is_own(owner) =>
        {
            Relation::Siblings
        }
        (Term::Element(first, i), Term::Element(second, j)) if first == second => {
            let is_fixed = |key| terms.as_constant(key).is_some() || terms.iteration(key).is_some();
            let are_apart = is_fixed(i) && is_fixed(j) || by_path(program, terms, i, j) >= Relation::Elements;
            if are_apart { Relation::Elements } else { Relation::Namesakes }
        }
        (Term::Field(owner, _), _) if owner == b => Relation::Holder,
        (_, Term::Field(owner, _)) if owner == a => Relation::Holder,
        // One getter on two contracts that one call tells apart.
        (Term::Field(first, x), Term::Field(second, y)) if x == y => {
            if by_path(program, terms, first, second) >= Relation::Elements {
                Relation::Strangers
            } else {
                Relation::Namesakes
            }
        }
        (Term::Input { .. }, _) | (_, Term::Input { .. }) => Relation::Chosen,
        (Term::Element(first, _), Term::Element(second, _)) => {
            by_path(program, terms, first, second).min(Relation::Strangers)
        }
        _ => Relation::Strangers,
    }
}
