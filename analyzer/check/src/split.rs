//! Splits a large project into parts that share no storage, and so no unknowns.
//!
//! Parts are checked in parallel, and only a few parts' constraints are held at once. Finding them takes
//! one more evaluation, and what is inferred from the habits of a whole project, such as its pegs, is
//! then inferred for each part. So a project of an ordinary size stays whole.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::{ContractId, FunctionId, Program};

use crate::{
    collect::{Footprint, Part, Project},
    failure,
};

/// When to split, and how finely.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// A project with no more SSA values than this stays whole. OpenZeppelin has a fifth as many.
    pub whole_values: usize,
    /// Independent pieces are packed together until they have this many constraints.
    pub part_equations: usize,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { whole_values: 100_000, part_equations: 12_000 }
    }
}

/// How many contracts one collector surveys. It is fixed, so that the parts do not depend on the threads.
const SURVEYED_TOGETHER: usize = 32;

/// Gives nothing if the project is better checked as a whole.
pub fn split(project: &Project, whole: &Part, sizes: Sizes) -> Option<Vec<Part>> {
    if !is_worth_splitting(project.program, whole, sizes) {
        return None;
    }
    // If the survey fails, the check of the whole reports what it cannot do.
    let pieces = failure::attempt(|| pieces(project, whole))?;
    Some(pack(pieces, sizes)).filter(|parts| parts.len() > 1)
}

/// A contract cannot be split, so little is gained where one holds most of the code.
fn is_worth_splitting(program: &Program, whole: &Part, sizes: Sizes) -> bool {
    let values = |&id: &FunctionId| program[id].body.as_ref().map_or(0, |body| body.types.len());
    let total: usize = whole.rest.iter().map(values).sum();
    if total <= sizes.whole_values {
        return false;
    }
    let own: Vec<usize> = program.contracts.iter().map(|it| it.functions.iter().map(values).sum()).collect();
    let with_bases =
        |id: ContractId| program.linearisation(id).map(|base| own[base.0 as usize]).sum::<usize>();
    whole.deployed.iter().all(|&id| with_bases(id) <= total / 2)
}

/// Each deployed contract, and then each contract's functions that none of those reached.
fn pieces(project: &Project, whole: &Part) -> Vec<(Part, Footprint)> {
    let deployed = whole.deployed.iter().map(|&id| Part { deployed: vec![id], rest: Vec::new() });
    let (mut pieces, visited) = survey(project, deployed.collect());
    let rest: Vec<_> = whole.rest.iter().copied().filter(|id| !visited.contains(id)).collect();
    let by_home = rest.chunk_by(|&a, &b| project.program[a].home == project.program[b].home);
    let rest = by_home.map(|rest| Part { deployed: Vec::new(), rest: rest.to_vec() });
    pieces.extend(survey(project, rest.collect()).0);
    pieces
}

fn survey(project: &Project, pieces: Vec<Part>) -> (Vec<(Part, Footprint)>, FxHashSet<FunctionId>) {
    let (footprints, visited): (Vec<_>, Vec<_>) =
        pieces.par_chunks(SURVEYED_TOGETHER).map(|pieces| project.survey(pieces)).unzip();
    (
        pieces.into_iter().zip(footprints.into_iter().flatten()).collect(),
        visited.into_iter().flatten().collect(),
    )
}

/// Pieces with a keeper in common go into one part. Each part keeps the order of its pieces.
fn pack(pieces: Vec<(Part, Footprint)>, sizes: Sizes) -> Vec<Part> {
    let (mut linked, mut first) = (UnionFind::new(pieces.len()), FxHashMap::default());
    for (index, (_, footprint)) in pieces.iter().enumerate() {
        for keeper in &footprint.keepers {
            linked.union(index, *first.entry(keeper).or_insert(index));
        }
    }
    let groups = linked.into_labeling();
    let mut constraints = vec![0; pieces.len()];
    pieces.iter().zip(&groups).for_each(|(piece, &group)| constraints[group] += piece.1.constraints);

    let (mut numbers, mut number, mut filled) = (FxHashMap::default(), 0, 0);
    let mut parts = BTreeMap::<usize, Part>::new();
    for ((piece, _), group) in pieces.into_iter().zip(groups) {
        let own = *numbers.entry(group).or_insert_with(|| {
            if filled >= sizes.part_equations {
                (number, filled) = (number + 1, 0);
            }
            filled += constraints[group];
            number
        });
        let part = parts.entry(own).or_default();
        part.deployed.extend(piece.deployed);
        part.rest.extend(piece.rest);
    }
    parts.into_values().collect()
}
