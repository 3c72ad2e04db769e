//! C3 linearisation.

use petgraph::{algo::tarjan_scc, graph::DiGraph};
use rustc_hash::FxHashMap;

use crate::{ContractId, Home, Program, scope::Item};

impl Program<'_> {
    pub(crate) fn linearise(&mut self) {
        let bases: Vec<_> = self.contract_ids().map(|id| self.direct_bases(id)).collect();
        let mut graph = DiGraph::<(), ()>::new();
        bases.iter().for_each(|_| _ = graph.add_node(()));
        for (heir, bases) in bases.iter().enumerate() {
            graph.extend_with_edges(bases.iter().map(|base| (heir as u32, base.0)));
        }
        // Bases come out first. In a cycle, which solc rejects, some base is simply not finished.
        for index in tarjan_scc(&graph).into_iter().flatten().map(|node| node.index()) {
            let id = ContractId(index as u32);
            let nearest_first: Vec<_> = bases[index].iter().rev().copied().collect();
            let mut lists: Vec<&[_]> = nearest_first.iter().map(|&base| &*self[base].linearisation).collect();
            lists.push(&nearest_first);
            let mut inherited = merge(lists);
            inherited.retain(|&base| base != id);
            let mut missing = self[id].missing_bases.clone();
            missing.extend(nearest_first.iter().flat_map(|&base| &self[base].missing_bases));
            missing.sort_unstable();
            missing.dedup();
            inherited.iter().for_each(|base| self.contracts[base.0 as usize].heirs.push(id));
            self.contracts[index].linearisation.extend(inherited);
            self.contracts[index].missing_bases = missing;
        }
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
    let mut order = Vec::new();
    loop {
        let mut heads = lists.iter().filter_map(|list| list.first().copied());
        let Some(first) = heads.clone().next() else { return order };
        let next = heads.find(|head| in_tails.get(head).is_none_or(|&count| count == 0));
        if next.is_some() || !order.contains(&first) {
            order.push(next.unwrap_or(first));
        }
        for list in lists.iter_mut().filter(|list| list.first() == Some(&next.unwrap_or(first))) {
            *list = &list[1..];
            if let Some(count) = list.first().and_then(|head| in_tails.get_mut(head)) {
                *count -= 1;
            }
        }
    }
}
