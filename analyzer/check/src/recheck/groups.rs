//! Which repairs cannot affect each other, and so can be checked in one run.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::FunctionId;

use crate::constraints::*;

/// Where the functions of one part run. Types pass from one entry to another only through storage, and
/// the entries that it links form a cluster.
#[derive(Default)]
pub struct Reach {
    runs: Vec<(FunctionId, usize)>,
    clusters: usize,
    pub constraints: usize,
}

impl Reach {
    pub fn new(constraints: &Constraints) -> Self {
        let entries = constraints.list.last().map_or(0, |last| last.entry as usize + 1);
        let mut linked = UnionFind::new(entries);
        let (mut by_family, mut runs) = (FxHashMap::default(), FxHashSet::default());
        for constraint in &constraints.list {
            let entry = constraint.entry as usize;
            for family in constraints.families(constraint) {
                linked.union(entry, *by_family.entry(family).or_insert(entry));
            }
            runs.extend(constraints.sites[constraint.site].function.map(|function| (function, entry)));
        }
        let runs = runs.into_iter().map(|(function, entry)| (function, linked.find_mut(entry)));
        Self { runs: runs.collect(), clusters: entries, constraints: constraints.list.len() }
    }

    /// One cluster is enough for a part that has nothing to repair.
    pub fn undivided(constraints: &Constraints, visited: &FxHashSet<FunctionId>) -> Self {
        let runs = visited.iter().map(|&function| (function, 0)).collect();
        Self { runs, clusters: 1, constraints: constraints.list.len() }
    }

    pub fn runs_any(&self, functions: &FxHashSet<FunctionId>) -> bool {
        self.runs.iter().any(|run| functions.contains(&run.0))
    }
}

/// An edit reaches every cluster that runs its function. Clusters that are linked so form a group.
pub struct Groups {
    /// The groups that each function runs in. One that is edited runs in one.
    of_function: FxHashMap<FunctionId, FxHashSet<usize>>,
    clusters: usize,
}

impl Groups {
    pub fn new<'r>(parts: impl Iterator<Item = &'r Reach>, edited: &FxHashSet<FunctionId>) -> Self {
        let (mut runs, mut clusters) = (Vec::new(), 0);
        for part in parts {
            runs.extend(part.runs.iter().map(|&(function, cluster)| (function, clusters + cluster)));
            clusters += part.clusters;
        }
        let (mut linked, mut first) = (UnionFind::new(clusters), FxHashMap::default());
        for &(function, cluster) in runs.iter().filter(|run| edited.contains(&run.0)) {
            linked.union(cluster, *first.entry(function).or_insert(cluster));
        }
        let mut of_function = FxHashMap::<_, FxHashSet<_>>::default();
        for (function, cluster) in runs {
            of_function.entry(function).or_default().insert(linked.find_mut(cluster));
        }
        Self { of_function, clusters }
    }

    /// A function without constraints is a group of its own.
    pub fn of(&self, function: FunctionId) -> Vec<usize> {
        match self.of_function.get(&function) {
            Some(groups) => groups.iter().copied().collect(),
            None => vec![self.clusters + function.0 as usize],
        }
    }
}
