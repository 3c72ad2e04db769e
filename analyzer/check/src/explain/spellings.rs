//! Chooses the name by which a reader knows an address that has several.

use rustc_hash::FxHashMap;

use crate::{constraints::*, solve::Identity};

/// For the solver's name of an address: its name in sctype.toml, or else a shorter path to it in the same contract.
pub fn spellings(constraints: &mut Constraints, identity: &mut Identity) -> FxHashMap<TermId, TermId> {
    let Constraints { terms, tokens, .. } = constraints;
    let mut declared = Vec::from_iter(tokens.holders.keys().copied());
    declared.sort();
    let mut best = FxHashMap::default();
    for &token in &declared {
        best.entry(identity.canonical(terms, token)).or_insert(token);
    }
    for slot in tokens.aliases.iter().map(|alias| alias.1) {
        let address = identity.canonical(terms, slot);
        let [own, known] = [slot, *best.get(&address).unwrap_or(&address)].map(|it| path(terms, it));
        if !terms.is_local(slot) && own.root == known.root && own.steps < known.steps {
            best.insert(address, slot);
        }
    }
    best.retain(|&address, &mut name| address != name && address != Terms::NATIVE);
    best
}

struct Path {
    root: TermId,
    steps: usize,
}

fn path(terms: &Terms, address: TermId) -> Path {
    let owners = std::iter::successors(Some(address), |&it| match terms[it] {
        Term::Field(owner, _) | Term::Element(owner, _) => Some(owner),
        _ => None,
    });
    let (steps, root) = owners.enumerate().last().unwrap_or((0, address));
    Path { root, steps }
}
