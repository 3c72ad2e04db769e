//! Which repairs cannot affect each other, and so can be checked in one run.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::FunctionId;

use crate::evidence::*;

/// Types pass from one entry to another only through storage, and an edit reaches every entry that
/// runs its function. Entries that are linked in either way form a group.
pub struct Groups {
    /// The groups that each function runs in. One that is edited runs in one.
    of_function: FxHashMap<FunctionId, FxHashSet<usize>>,
    entries: usize,
}

impl Groups {
    pub fn new(evidence: &Evidence, edited: &FxHashSet<FunctionId>) -> Self {
        let entries = evidence.equations.last().map_or(0, |last| last.entry as usize + 1);
        let mut linked = UnionFind::new(entries);
        let (mut by_family, mut by_function, mut runs) =
            (FxHashMap::default(), FxHashMap::default(), FxHashSet::default());
        for equation in &evidence.equations {
            let entry = equation.entry as usize;
            let variables =
                equation.left.symbols().chain(equation.right.symbols()).filter(|symbol| symbol.is_variable());
            for (family, _) in
                variables.filter_map(|variable| evidence.symbols.variables()[variable.index()].cell)
            {
                linked.union(entry, *by_family.entry(family).or_insert(entry));
            }
            if let Some(function) = evidence.sites[equation.site].function
                && runs.insert((function, entry))
                && edited.contains(&function)
            {
                linked.union(entry, *by_function.entry(function).or_insert(entry));
            }
        }
        let mut of_function = FxHashMap::<_, FxHashSet<_>>::default();
        for (function, entry) in runs {
            of_function.entry(function).or_default().insert(linked.find_mut(entry));
        }
        Self { of_function, entries }
    }

    /// A function without equations is a group of its own.
    pub fn of(&self, function: FunctionId) -> Vec<usize> {
        match self.of_function.get(&function) {
            Some(groups) => groups.iter().copied().collect(),
            None => vec![self.entries + function.0 as usize],
        }
    }
}
