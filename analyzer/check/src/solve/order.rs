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
    pub fn order<'f>(&mut self, rows: impl ExactSizeIterator<Item = (&'f Form, u32)>) -> Vec<u32> {
        let count = rows.len();
        // For each unknown, a linked list of the rows that wait for it. The links of a row are neighbours.
        let (mut heads, mut links) = (vec![UNKNOWN; self.costs.len()], Vec::with_capacity(2 * count));
        let (mut waiting, mut ready) = (Vec::with_capacity(count), Queue::default());
        for ((form, mut cost), row) in rows.zip(0..) {
            let first_link = links.len() as u32;
            for variable in form.symbols().filter(|it| it.is_variable()).map(|it| it.index()) {
                if self.costs[variable] == UNKNOWN {
                    let next = std::mem::replace(&mut heads[variable], links.len() as u32);
                    links.push(Link { variable: variable as u32, row, next });
                } else {
                    cost = cost.saturating_add(self.costs[variable]);
                }
            }
            let unknowns = links.len() as u32 - first_link;
            waiting.push(Waiting { unknowns, cost, first_link });
            if unknowns <= 1 {
                ready.initial.push(Queue::key(cost, row));
            }
        }
        ready.initial.sort_unstable();
        let (mut order, mut unready) = (Vec::with_capacity(count), 0..count as u32);
        let mut stuck = unready.next();
        loop {
            let (row, cost) = match ready.pop() {
                Some((cost, row)) if cost < waiting[row as usize].cost => {
                    ready.push(waiting[row as usize].cost, row);
                    continue;
                }
                Some((cost, row)) => {
                    order.push(row);
                    (row, cost.min(UNKNOWN - 1))
                }
                None => {
                    stuck =
                        stuck.into_iter().chain(&mut unready).find(|&it| waiting[it as usize].unknowns > 1);
                    let Some(row) = stuck else { return order };
                    (row, 0)
                }
            };
            let Waiting { unknowns: 1.., first_link, .. } = waiting[row as usize] else { continue };
            let mut variables = links[first_link as usize..].iter().map(|link| link.variable as usize);
            let Some(variable) = variables.find(|&it| self.costs[it] == UNKNOWN) else { continue };
            self.costs[variable] = cost;
            let mut link = heads[variable];
            while let Some(&Link { row: other, next, .. }) = links.get(link as usize) {
                let state = &mut waiting[other as usize];
                (state.unknowns, state.cost) = (state.unknowns - 1, state.cost.saturating_add(cost));
                if state.unknowns == 1 {
                    ready.push(state.cost, other);
                }
                link = next;
            }
        }
    }
}

struct Link {
    variable: u32,
    row: u32,
    next: u32,
}

struct Waiting {
    unknowns: u32,
    cost: u32,
    first_link: u32,
}

/// Rows by their costs, and then by their positions. Most are there from the start, and sorting those is
/// cheaper than a heap.
#[derive(Default)]
struct Queue {
    initial: Vec<Reverse<u64>>,
    later: BinaryHeap<Reverse<u64>>,
}

impl Queue {
    fn key(cost: u32, row: u32) -> Reverse<u64> {
        Reverse(u64::from(cost) << 32 | u64::from(row))
    }

    fn push(&mut self, cost: u32, row: u32) {
        self.later.push(Self::key(cost, row));
    }

    fn pop(&mut self) -> Option<(u32, u32)> {
        let Reverse(key) =
            self.initial.pop_if(|it| Some(&*it) > self.later.peek()).or_else(|| self.later.pop())?;
        Some(((key >> 32) as u32, key as u32))
    }
}
