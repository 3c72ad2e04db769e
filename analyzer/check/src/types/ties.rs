//! Which numbers stand or fall together.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use sctype_units::{Form, Symbol};
use smallvec::SmallVec;

use super::Sighting;
use crate::constraints::Constraints;

/// A constraint with only two variables ties them, since either settles the other.
pub(super) struct Ties {
    classes: UnionFind<usize>,
    members: BTreeMap<usize, Vec<usize>>,
}

impl Ties {
    pub fn new(constraints: &Constraints) -> Self {
        let mut classes = UnionFind::new(constraints.symbols.variables().len());
        for constraint in &constraints.list {
            let (left, right) = (variables(&constraint.left), variables(&constraint.right));
            let own = left
                .iter()
                .filter(|it| !right.contains(it))
                .chain(right.iter().filter(|it| !left.contains(it)));
            if let [&a, &b] = SmallVec::<[_; 4]>::from_iter(own)[..] {
                classes.union(a, b);
            }
        }
        Self { classes, members: BTreeMap::new() }
    }

    pub fn add(&mut self, mention: usize, sightings: &[Sighting]) {
        for sighting in sightings {
            let [variable] = variables(&sighting.seen().form)[..] else { continue };
            let members = self.members.entry(self.classes.find_mut(variable)).or_default();
            members.extend((members.last() != Some(&mention)).then_some(mention));
        }
    }

    pub fn finish(self) -> Vec<Vec<usize>> {
        self.members.into_values().filter(|members| members.len() > 1).collect()
    }
}

fn variables(form: &Form) -> SmallVec<[usize; 4]> {
    form.symbols().filter(|it| it.is_variable()).map(Symbol::index).collect()
}
