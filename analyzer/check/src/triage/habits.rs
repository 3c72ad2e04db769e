//! Counts how often this project keeps each expectation.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sctype_lexicon::{ClueId, Lexicon};

use super::{Costs, twins::Twins};
use crate::constraints::*;

/// Deployed code as a whole counts for as much as this many places of the project.
const PRIOR_PLACES: f64 = 20.0;

pub struct Habit {
    pub key: String,
    pub held: usize,
    pub broken: usize,
}

type Key = (Expectation, Option<ClueId>);

/// For each expectation and word, the sites where it held and those where it broke. Copies count once.
#[derive(Default)]
pub(super) struct Habits(BTreeMap<Key, [FxHashSet<SiteId>; 2]>);

impl Habits {
    pub fn note(&mut self, twins: &Twins, constraint: &Constraint, is_broken: bool) {
        if let Some(expectation) = constraint.expectation() {
            self.0.entry((expectation, constraint.clue)).or_default()[usize::from(is_broken)]
                .insert(twins.original(constraint.site));
        }
    }

    /// The logarithm of the odds that an expectation holds, going by every other place.
    pub fn trust(&self, lexicon: &Lexicon, constraint: &Constraint, own: SiteId) -> Option<f64> {
        let key = (constraint.expectation()?, constraint.clue);
        let prior = Costs::measured().reliability(&name(lexicon, key));
        let others = |sites: &FxHashSet<SiteId>| (sites.len() - usize::from(sites.contains(&own))) as f64;
        let [held, broken] = self.0.get(&key).map_or([0.0; 2], |sites| sites.each_ref().map(others));
        Some(((PRIOR_PLACES * prior + held) / (PRIOR_PLACES * (1.0 - prior) + broken)).ln())
    }

    pub fn list(&self, lexicon: &Lexicon) -> Vec<Habit> {
        let habit = |(&key, [held, broken]): (&Key, &[FxHashSet<SiteId>; 2])| Habit {
            key: name(lexicon, key),
            held: held.difference(broken).count(),
            broken: broken.len(),
        };
        self.0.iter().map(habit).collect()
    }
}

fn name(lexicon: &Lexicon, (expectation, clue): Key) -> String {
    match clue {
        Some(clue) => format!("{expectation:?} {}", lexicon[clue].key()),
        None => format!("{expectation:?}"),
    }
}
