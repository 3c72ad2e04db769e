//! What the current path has written, with a trail to undo a branch.

use super::*;

/// A copy in memory, or none for storage, and a location in it.
pub type Key = (Option<TermId>, TermId);

pub struct Write {
    pub key: Key,
    pub content: Use,
}

/// What the current path has written.
#[derive(Default)]
pub struct Heap {
    contents: FxHashMap<Key, Use>,
    trail: Vec<(Key, Option<Use>)>,
}

impl Heap {
    pub fn get(&self, key: Key) -> Option<&Use> {
        self.contents.get(&key)
    }

    pub fn write(&mut self, key: Key, content: Use) {
        self.trail.push((key, self.contents.insert(key, content)));
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// What a callee wrote is known to its caller by the call, which may lie in another file.
    pub fn move_to(&mut self, mark: usize, call: Span) {
        for (key, _) in &self.trail[mark..] {
            self.contents.entry(*key).and_modify(|content| content.span = call);
        }
    }

    /// Undoes the writes since the mark, and returns the last to each key, sorted.
    pub fn rewind(&mut self, mark: usize) -> Vec<Write> {
        let mut writes = Vec::new();
        for (key, before) in self.trail.drain(mark..).rev() {
            let last = match before {
                Some(before) => self.contents.insert(key, before),
                None => self.contents.remove(&key),
            };
            writes.extend(last.map(|content| Write { key, content }));
        }
        writes.sort_by_key(|write| write.key);
        writes.dedup_by_key(|write| write.key);
        writes
    }
}
