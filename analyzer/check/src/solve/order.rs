//! Puts rows in the order in which each unknown gets its shortest derivation.
//!
//! Elimination gives the same solution in any order, but not the same unsat cores. Going outwards from
//! what is known keeps a core short, local, and free of the order of the source.

use std::{cmp::Reverse, collections::BinaryHeap};

use sctype_units::Form;

const UNKNOWN: u32 = u32::MAX;

/// Knuth's generalisation of Dijkstra's algorithm: a row with one unknown left derives it, at the cost of
/// the row and of its other variables. Where no row can, one unknown is taken as given.
pub struct Derivations {
    costs: Vec<u32>,
}

impl Derivations {
    pub fn new(variables: usize) -> Self {
        Self { costs: vec![UNKNOWN; variables] }
    }

    /// Takes each row with its cost, and gives their positions. Later calls build on earlier ones.
    pub fn order(&mut self, rows: &[(&Form, u32)]) -> Vec<u32> {
        let variables =
            |row: u32| rows[row as usize].0.symbols().filter(|it| it.is_variable()).map(|it| it.index());
        // For each unknown, a linked list of the rows that wait for it.
        let (mut heads, mut links) = (vec![UNKNOWN; self.costs.len()], Vec::with_capacity(2 * rows.len()));
        let (mut waiting, mut ready) = (Vec::with_capacity(rows.len()), BinaryHeap::new());
        for row in 0..rows.len() as u32 {
            let (mut unknowns, mut cost) = (0u32, rows[row as usize].1);
            for variable in variables(row) {
                if self.costs[variable] == UNKNOWN {
                    links.push((row, std::mem::replace(&mut heads[variable], links.len() as u32)));
                    unknowns += 1;
                } else {
                    cost = cost.saturating_add(self.costs[variable]);
                }
            }
            waiting.push((unknowns, cost));
            ready.extend((unknowns <= 1).then_some(Reverse((cost, row))));
        }
        let (mut order, mut unready) = (Vec::with_capacity(rows.len()), 0..rows.len() as u32);
        let mut stuck = unready.next();
        loop {
            let (row, cost) = match ready.pop() {
                Some(Reverse((cost, row))) if cost < waiting[row as usize].1 => {
                    ready.push(Reverse((waiting[row as usize].1, row)));
                    continue;
                }
                Some(Reverse((cost, row))) => {
                    order.push(row);
                    (row, cost.min(UNKNOWN - 1))
                }
                None => {
                    stuck = stuck.into_iter().chain(&mut unready).find(|&row| waiting[row as usize].0 > 1);
                    let Some(row) = stuck else { return order };
                    (row, 0)
                }
            };
            let Some(variable) = variables(row).find(|&it| self.costs[it] == UNKNOWN) else { continue };
            self.costs[variable] = cost;
            let mut link = heads[variable];
            while let Some(&(other, next)) = links.get(link as usize) {
                let state = &mut waiting[other as usize];
                *state = (state.0 - 1, state.1.saturating_add(cost));
                ready.extend((state.0 == 1).then_some(Reverse((state.1, other))));
                link = next;
            }
        }
    }
}
