//! Key-value stores: mappings that keep all kinds of number, each under a hash of its name.

use super::*;

/// A table of one kind of thing seldom spells out this many of its keys.
const MIN_NAMES: usize = 6;

impl Collector<'_, '_> {
    /// Notes that a mapping is reached by a constant key.
    pub(super) fn note_label(&mut self, mapping: FamilyId, label: TermId) {
        if matches!(self.out.terms[label], Term::Text(_) | Term::Named(_) | Term::Pair(..)) {
            self.labels.entry(mapping).or_default().insert(label);
        }
    }

    /// A key whose name is out of sight may be any of a store's, so it shares its type with no other.
    pub(super) fn separate_unnamed_keys(&mut self) {
        let stores = self.labels.iter().filter(|it| it.1.len() >= MIN_NAMES).map(|it| *it.0);
        let unnamed = self.out.symbols.dissolve_elements(&stores.collect());
        // Points in time are counted for a whole family at once.
        self.out
            .times
            .retain(|it| it.instants.iter().flat_map(Form::symbols).all(|it| !unnamed.contains(&it)));
    }
}
