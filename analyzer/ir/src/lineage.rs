//! Each contract's bases in order, stored so that deep inheritance costs no more than shallow.
//!
//! A contract with one base has that base's order after itself. Such links form a forest, and any order
//! is a few *runs* up its trees. Only a root, which has several bases or none, stores its runs.

use std::ops::Range;

use crate::{ContractId, Program};

/// A contract and the sole bases above it, as far as one depth.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub first: ContractId,
    pub last_depth: u32,
}

pub(crate) struct Lineage {
    pub sole_base: Option<ContractId>,
    /// How many sole bases lie above it.
    pub depth: u32,
    pub root: ContractId,
    /// For a root, the order of its bases.
    pub inherited: Vec<Run>,
    /// The contracts that name it as a base.
    pub direct_heirs: Vec<ContractId>,
    /// The positions, in a depth-first walk of the forest, of itself and of all that lies below it.
    pub subtree: Range<u32>,
}

impl Lineage {
    pub fn alone(id: ContractId) -> Self {
        let (inherited, direct_heirs) = Default::default();
        Self { sole_base: None, depth: 0, root: id, inherited, direct_heirs, subtree: 0..0 }
    }
}

impl Program<'_> {
    /// The C3 order: this contract first, its most basic base last.
    pub fn linearisation(&self, id: ContractId) -> impl Iterator<Item = ContractId> + Clone {
        self.runs(id).flat_map(|run| {
            let count = self[run.first].lineage.depth - run.last_depth + 1;
            std::iter::successors(Some(run.first), |&id| self[id].lineage.sole_base).take(count as usize)
        })
    }

    /// The contracts that inherit from this one, directly or not.
    pub fn heirs(&self, id: ContractId) -> impl Iterator<Item = ContractId> {
        let mut seen = rustc_hash::FxHashSet::from_iter([id]);
        let mut pending = vec![self[id].lineage.direct_heirs.iter()];
        std::iter::from_fn(move || {
            loop {
                match pending.last_mut()?.find(|&&heir| seen.insert(heir)) {
                    Some(&heir) => {
                        pending.push(self[heir].lineage.direct_heirs.iter());
                        return Some(heir);
                    }
                    None => _ = pending.pop(),
                }
            }
        })
    }

    /// Whether `contract` is `base` or one of its heirs.
    pub fn derives_from(&self, contract: ContractId, base: ContractId) -> bool {
        self.runs(contract).any(|run| self.holds(run, base))
    }

    pub(crate) fn runs(&self, id: ContractId) -> impl Iterator<Item = Run> + Clone {
        let inherited = &self[self[id].lineage.root].lineage.inherited;
        std::iter::once(Run { first: id, last_depth: 0 }).chain(inherited.iter().copied())
    }

    /// What follows `base` in the order of `contract`.
    pub(crate) fn runs_after(&self, contract: ContractId, base: ContractId) -> impl Iterator<Item = Run> {
        let mut runs = self.runs(contract).skip_while(move |&run| !self.holds(run, base));
        let Lineage { sole_base, depth, .. } = self[base].lineage;
        let cut = runs.next().filter(|run| run.last_depth < depth);
        cut.zip(sole_base).map(|(run, first)| Run { first, ..run }).into_iter().chain(runs)
    }

    pub(crate) fn as_runs(&self, order: &[ContractId]) -> Vec<Run> {
        let chains = order.chunk_by(|&heir, &base| self[heir].lineage.sole_base == Some(base));
        let run = |chain: &[ContractId]| Run {
            first: chain[0],
            last_depth: self[chain[chain.len() - 1]].lineage.depth,
        };
        chains.map(run).collect()
    }

    fn holds(&self, run: Run, id: ContractId) -> bool {
        let Lineage { depth, subtree, .. } = &self[id].lineage;
        *depth >= run.last_depth && subtree.contains(&self[run.first].lineage.subtree.start)
    }

    /// Numbers the forest. In `bases_first`, a contract comes after its sole base.
    pub(crate) fn number_lineages(&mut self, bases_first: &[ContractId]) {
        let mut sizes = vec![1; self.contracts.len()];
        for &id in bases_first.iter().rev() {
            if let Some(base) = self[id].lineage.sole_base {
                sizes[base.0 as usize] += sizes[id.0 as usize];
            }
        }
        let (mut next_below, mut next_root) = (vec![0; self.contracts.len()], 0);
        for index in bases_first.iter().map(|id| id.0 as usize) {
            let lineage = &mut self.contracts[index].lineage;
            let next = lineage.sole_base.map_or(&mut next_root, |base| &mut next_below[base.0 as usize]);
            lineage.subtree = *next..*next + sizes[index];
            *next = lineage.subtree.end;
            next_below[index] = lineage.subtree.start + 1;
        }
    }
}
