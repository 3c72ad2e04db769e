//! C3 linearisation.

use petgraph::{algo::tarjan_scc, graph::DiGraph};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ContractId, Home, Program, lineage::Lineage, scope::Item};

impl Program<'_> {
    /// Returns the contracts with each base before its heirs.
    pub(crate) fn linearise(&mut self) -> Vec<ContractId> {
        let bases: Vec<_> = self.contract_ids().map(|id| self.direct_bases(id)).collect();
        let mut graph = DiGraph::<(), ()>::new();
        bases.iter().for_each(|_| _ = graph.add_node(()));
        for (heir, bases) in bases.iter().enumerate() {
            graph.extend_with_edges(bases.iter().map(|base| (heir as u32, base.0)));
        }
        let (mut order, mut is_finished) = (Vec::new(), vec![false; bases.len()]);
        for index in tarjan_scc(&graph).into_iter().flatten().map(|node| node.index()) {
            // Bases come out first. A cycle, which solc rejects, is cut at the base that does not.
            let nearest_first: Vec<_> =
                bases[index].iter().rev().copied().filter(|base| is_finished[base.0 as usize]).collect();
            order.push(ContractId(index as u32));
            self.inherit(ContractId(index as u32), &nearest_first);
            is_finished[index] = true;
        }
        self.number_lineages(&order);
        order
    }

    fn inherit(&mut self, id: ContractId, nearest_first: &[ContractId]) {
        let lineage = if let [base] = *nearest_first {
            let Lineage { depth, root, .. } = self[base].lineage;
            Lineage { sole_base: Some(base), depth: depth + 1, root, ..Lineage::alone(id) }
        } else {
            let orders: Vec<Vec<_>> =
                nearest_first.iter().map(|&base| self.linearisation(base).collect()).collect();
            let lists = orders.iter().map(Vec::as_slice).chain([nearest_first]).collect();
            Lineage { inherited: self.as_runs(&merge(lists)), ..Lineage::alone(id) }
        };
        let mut missing = self[id].missing_bases.clone();
        missing.extend(nearest_first.iter().flat_map(|&base| &self[base].missing_bases));
        missing.sort_unstable();
        missing.dedup();
        nearest_first.iter().for_each(|base| self.contracts[base.0 as usize].lineage.direct_heirs.push(id));
        let contract = &mut self.contracts[id.0 as usize];
        (contract.lineage, contract.missing_bases) = (lineage, missing);
    }

    /// The bases that resolve. The others are recorded as missing.
    fn direct_bases(&mut self, id: ContractId) -> Vec<ContractId> {
        let (ast, home) = (self[id].ast, Home { file: self[id].file, contract: None });
        let mut found = Vec::new();
        for base in &ast.bases {
            match self.lookup_path(home, &base.name).first() {
                Some(&Item::Contract(base)) if base != id => found.push(base),
                _ => self.contracts[id.0 as usize].missing_bases.extend(base.name.last()),
            }
        }
        found
    }
}

/// Repeatedly takes the first head that is in no list's tail or, if the order is impossible, the
/// first head.
fn merge(mut lists: Vec<&[ContractId]>) -> Vec<ContractId> {
    let mut in_tails = FxHashMap::<ContractId, u32>::default();
    lists.iter().flat_map(|list| list.iter().skip(1)).for_each(|&id| *in_tails.entry(id).or_default() += 1);
    let (mut order, mut taken) = (Vec::new(), FxHashSet::default());
    loop {
        let mut heads = lists.iter().filter_map(|list| list.first().copied());
        let Some(first) = heads.clone().next() else { return order };
        let next = heads.find(|head| in_tails.get(head).is_none_or(|&count| count == 0));
        order.extend(Some(next.unwrap_or(first)).filter(|&id| taken.insert(id)));
        for list in lists.iter_mut().filter(|list| list.first() == Some(&next.unwrap_or(first))) {
            *list = &list[1..];
            if let Some(count) = list.first().and_then(|head| in_tails.get_mut(head)) {
                *count -= 1;
            }
        }
    }
}
