//! Finds the members of a name among a contract's bases, without visiting the bases that lack one.

use rustc_hash::FxHashMap;
use sctype_syntax::ast::Name;
use smallvec::SmallVec;

use crate::{
    ContractId, Program,
    lineage::Run,
    scope::{Item, Items},
};

#[derive(Default)]
pub(crate) struct Members<'s> {
    declarers: Vec<Declarer<'s>>,
    /// For each name, the positions in the forest of sole bases at which its nearest declarer changes.
    nearest: FxHashMap<Name, SmallVec<[Change; 2]>>,
}

/// A position, and the declarer from there on.
type Change = (u32, Option<u32>);

/// The members of one name in one contract.
struct Declarer<'s> {
    contract: ContractId,
    items: Items<'s>,
    /// The next declarer among its sole bases.
    above: Option<u32>,
}

impl<'s> Program<'s> {
    /// Own and inherited members, the most derived first. Some that are overridden are left out.
    pub(crate) fn members(&self, contract: ContractId, name: Name) -> impl Iterator<Item = Item<'s>> {
        self.members_in(self.runs(contract), name)
    }

    pub(crate) fn members_in(
        &self,
        runs: impl Iterator<Item = Run>,
        name: Name,
    ) -> impl Iterator<Item = Item<'s>> {
        let Members { declarers, nearest } = &self.members;
        let changes = nearest.get(&name).map_or(&[][..], |changes| changes);
        runs.take_while(|_| !changes.is_empty()).flat_map(move |run| {
            let position = self[run.first].lineage.subtree.start;
            let passed = &changes[..changes.partition_point(|change| change.0 <= position)];
            let declarer = |index: Option<u32>| Some(&declarers[index? as usize]);
            let first = declarer(passed.last().and_then(|change| change.1));
            std::iter::successors(first, move |below| declarer(below.above))
                .take_while(move |declarer| self[declarer.contract].lineage.depth >= run.last_depth)
                .flat_map(|declarer| declarer.items.iter().copied())
        })
    }

    /// The members come in the order of their declarations.
    pub(crate) fn index_members(&mut self, mut declared: Vec<(ContractId, Name, Item<'s>)>) {
        let subtree = |contract: ContractId| &self[contract].lineage.subtree;
        declared.sort_by_key(|&(contract, name, _)| (name.as_ptr(), subtree(contract).start));
        let mut members = Members::default();
        for namesakes in declared.chunk_by(|a, b| a.1 == b.1) {
            let (declarers, mut changes, mut open) = (&mut members.declarers, SmallVec::new(), None);
            for own in namesakes.chunk_by(|a, b| a.0 == b.0).map(Some).chain([None]) {
                let position = own.map_or(u32::MAX, |own| subtree(own[0].0).start);
                while let Some(Declarer { contract, above, .. }) = open.map(|at: u32| &declarers[at as usize])
                    && subtree(*contract).end <= position
                {
                    open = *above;
                    changes.push((subtree(*contract).end, open));
                }
                let Some(own) = own else { break };
                let items = own.iter().map(|member| member.2).collect();
                let above = open.replace(declarers.len() as u32);
                declarers.push(Declarer { contract: own[0].0, items, above });
                changes.push((position, open));
            }
            members.nearest.insert(namesakes[0].1, changes);
        }
        self.members = members;
    }

    /// A function that each of many heirs overrides would be listed once for each of them.
    pub(crate) fn skip_overridden_members(&mut self) {
        for index in 0..self.members.declarers.len() {
            let own = &self.members.declarers[index];
            let Some(above) = own.above.map(|above| &self.members.declarers[above as usize]) else {
                continue;
            };
            if above.items.iter().all(|&old| own.items.iter().any(|&new| self.replaces(new, old))) {
                self.members.declarers[index].above = above.above;
            }
        }
    }

    /// Whether every search that would accept the old member accepts the new one.
    fn replaces(&self, new: Item, old: Item) -> bool {
        let (Item::Function(new), Item::Function(old)) = (new, old) else { return false };
        let (new, old) = (&self[new], &self[old]);
        new.parameters == old.parameters
            && new.ast.visibility == old.ast.visibility
            && (new.ast.body.is_some() || old.ast.body.is_none())
    }
}
