//! One name for an address and the slots that it is stored in.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::constraints::*;

#[derive(Default)]
pub(super) struct Aliases(FxHashMap<TermId, TermId>);

impl Aliases {
    /// The tokens of sctype.toml stay apart. A slot that may hold either of two is neither.
    pub fn new(terms: &mut Terms, tokens: &TokenFacts) -> Self {
        let declared = Vec::from_iter(tokens.holders.keys().copied());
        let (all, _) = Self::of(terms, &tokens.aliases, &[]);
        if all.keeps_apart(terms, &declared) {
            return all;
        }
        let is_stated = |it: &(TermId, TermId)| declared.contains(&it.0) || declared.contains(&it.1);
        let mut pairs = tokens.aliases.clone();
        pairs.sort_by_key(|it| !is_stated(it));
        let (_, shared) = Self::of(terms, &pairs, &declared);
        pairs.retain(|it| is_stated(it) || !shared.contains(&it.1));
        Self::of(terms, &pairs, &declared).0
    }

    /// Also gives the slots that would have made one of two addresses that are `apart`.
    fn of(terms: &mut Terms, pairs: &[(TermId, TermId)], apart: &[TermId]) -> (Self, FxHashSet<TermId>) {
        let (mut aliases, mut shared) = (Self::default(), FxHashSet::default());
        // Twice, because `pair.token0()` may be stored before `pair` is.
        for &(value, slot) in pairs.iter().chain(pairs) {
            if let Some(renamed) = aliases.unite(terms, value, slot)
                && !aliases.keeps_apart(terms, apart)
            {
                aliases.0.remove(&renamed);
                shared.insert(slot);
            }
        }
        (aliases, shared)
    }

    fn keeps_apart(&self, terms: &mut Terms, addresses: &[TermId]) -> bool {
        let mut seen = FxHashSet::default();
        addresses.iter().all(|&address| {
            let once = self.rewrite(terms, address);
            seen.insert(self.rewrite(terms, once))
        })
    }

    /// A value goes by the name of the slot that it is stored in, unless it already has a lasting name.
    /// Gives the one that is renamed.
    fn unite(&mut self, terms: &mut Terms, value: TermId, slot: TermId) -> Option<TermId> {
        let (value, slot) = (self.rewrite(terms, value), self.rewrite(terms, slot));
        let (from, to) = match (terms.is_local(value), terms.is_local(slot)) {
            (false, false) if !matches!(terms[value], Term::Constant(_)) => (slot, value),
            (true, _) => (value, slot),
            _ => return None,
        };
        let is_appended =
            terms.any(to, &mut |part| matches!(terms[part], Term::Field(_, name) if name == "length"));
        if is_appended || terms.any(to, &mut |part| part == from) {
            return None;
        }
        self.0.insert(from, to);
        Some(from)
    }

    pub fn rewrite(&self, terms: &mut Terms, term: TermId) -> TermId {
        const MAX_STEPS: usize = 8;
        terms.rewrite(term, &mut |_, part| {
            std::iter::successors(Some(part), |at| self.0.get(at).copied())
                .take(MAX_STEPS)
                .last()
                .unwrap_or(part)
        })
    }
}
