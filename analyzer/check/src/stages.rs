//! Runs the stages on one part of a project.

use rustc_hash::FxHashSet;
use sctype_findings::Typing;
use sctype_ir::FunctionId;

use crate::{
    Detail,
    collect::{Part, Project},
    explain::{self, Scenes},
    failure, names,
    recheck::{Proposal, Reach},
    solve,
    tally::Tally,
    types,
};

/// How much to say of each finding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wording {
    /// The same findings, in poorer words.
    Brief,
    Examples,
    Repairs,
}

#[derive(Default)]
pub struct Checked {
    pub tally: Tally,
    pub visited: FxHashSet<FunctionId>,
    pub proposals: Vec<Proposal>,
    pub reach: Reach,
    pub typing: Typing,
}

/// The evidence is dropped here, and only the results are kept.
pub fn check(project: &Project, part: &Part, wording: Wording, detail: &Detail) -> Checked {
    failure::attempt(|| run(project, part, wording, detail)).unwrap_or_else(|| {
        let loss = "the part of the project that starts here was not checked";
        let skipped = vec![failure::skipped(part.place(project.program), loss)];
        Checked { tally: Tally { skipped, ..Tally::default() }, ..Checked::default() }
    })
}

fn run(project: &Project, part: &Part, wording: Wording, detail: &Detail) -> Checked {
    let program = project.program;
    let (mut constraints, visited) = project.evaluate(part, *detail != Detail::None);
    failure::on_request(program, visited.iter().copied(), "sctype_fails_a_part");
    let mut solution = solve::solve(program, &mut constraints);

    let mut losses = Vec::new();
    or_lose(&mut losses, "names were not compared", || {
        names::add_faults(program, &project.vocabulary, &visited, &mut constraints, &solution)
    });
    let scenes = match wording {
        Wording::Brief => Scenes::default(),
        _ => or_lose(&mut losses, "findings have no examples", || {
            Scenes::new(project, part, &mut constraints, &mut solution)
        }),
    };
    let mut tally = explain::tally(program, &constraints, &solution, &scenes);
    let (mut proposals, mut reach) = Default::default();
    if wording == Wording::Repairs {
        proposals = explain::proposals(program, &constraints, &solution, &scenes, &mut tally.skipped);
        reach = match Vec::is_empty(&proposals) {
            true => Reach::undivided(&constraints, &visited),
            false => Reach::new(&constraints),
        };
    }
    let typing = or_lose(&mut losses, "no types are shown", || {
        types::typing(program, &mut constraints, &mut solution, detail)
    });
    tally.skipped.extend(losses.into_iter().map(|loss| failure::skipped(part.place(program), loss)));
    Checked { tally, visited, proposals, reach, typing }
}

fn or_lose<T: Default>(losses: &mut Vec<&'static str>, loss: &'static str, work: impl FnOnce() -> T) -> T {
    failure::attempt(work).unwrap_or_else(|| {
        losses.push(loss);
        T::default()
    })
}
