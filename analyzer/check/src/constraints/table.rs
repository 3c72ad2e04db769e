//! Gives equal items one index.

use std::hash::{BuildHasher, Hash};

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

pub struct Table<T> {
    items: Vec<T>,
    /// Each with half of its item's hash, so that growing never reads the items.
    indices: HashTable<(u32, u32)>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), indices: HashTable::new() }
    }
}

impl<T: Eq + Hash> Table<T> {
    /// The item's index, and whether it is new.
    pub fn intern(&mut self, item: T) -> (u32, bool) {
        let half = half_hash(&item);
        let is_same = |known: &(u32, u32)| self.items[known.0 as usize] == item;
        match self.indices.entry(spread(half), is_same, |known| spread(known.1)) {
            Entry::Occupied(known) => (known.get().0, false),
            Entry::Vacant(place) => {
                place.insert((self.items.len() as u32, half));
                (self.push(item), true)
            }
        }
    }

    /// Adds an item that is equal to no other.
    pub fn push(&mut self, item: T) -> u32 {
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    pub fn find(&self, item: &T) -> Option<u32> {
        let known = self.indices.find(spread(half_hash(item)), |known| self.items[known.0 as usize] == *item);
        known.map(|known| known.0)
    }

    /// An item that is changed can no longer be found by its value.
    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

fn half_hash(item: &impl Hash) -> u32 {
    FxBuildHasher.hash_one(item) as u32
}

/// The table uses both the lowest and the highest bits of a hash.
fn spread(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}
