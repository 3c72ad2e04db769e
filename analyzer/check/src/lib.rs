//! Infers the unit, the scale and the financial type of every number, and reports contradictions.
//!
//! `eval` runs the program symbolically and fills an `Constraints`; `solve` solves its constraints and
//! blames the odd one out; `names` adds the slips that names alone show; `explain` puts the result in
//! words and proposes repairs, which `recheck` tries; `types` gives each name its type, if asked.
//! `stages` runs them on each part that `split` finds, and `tally` adds up the results. Nothing here
//! reads or writes a file.

mod collect;
mod constraints;
mod explain;
mod failure;
mod names;
mod recheck;
mod solve;
mod split;
mod stages;
mod tally;
mod types;

use std::mem;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sctype_declare::Declarations;
use sctype_findings::Outcome;
use sctype_ir::Program;
use sctype_syntax::Sources;
pub use split::Sizes;
pub use types::Detail;

use crate::{
    collect::{Part, Project},
    stages::{Checked, Wording},
};

/// Gives findings with their examples, but no repairs.
pub fn check(program: &Program, declarations: &Declarations) -> Outcome {
    check_in_detail(program, declarations, &Detail::None, None)
}

/// Gives the declarations for an edited copy of the sources.
pub type Redeclare<'a> = &'a dyn Fn(&Sources) -> Option<Declarations>;

/// Also fills in [`Outcome::typing`]. With `redeclare`, repairs are tried on copies of the sources,
/// and findings get those that work.
pub fn check_in_detail(
    program: &Program,
    declarations: &Declarations,
    detail: &Detail,
    redeclare: Option<Redeclare>,
) -> Outcome {
    check_in_parts(program, declarations, detail, redeclare, Sizes::default())
}

/// Like [`check_in_detail`], with a choice of when a project is split.
pub fn check_in_parts(
    program: &Program,
    declarations: &Declarations,
    detail: &Detail,
    redeclare: Option<Redeclare>,
    sizes: Sizes,
) -> Outcome {
    let (project, whole) = (Project::new(program, declarations), Part::whole(program));
    let wording = if redeclare.is_some() { Wording::Repairs } else { Wording::Examples };
    let (mut results, typing) = match split::split(&project, &whole, sizes) {
        None => {
            let mut checked = stages::check(&project, &whole, wording, detail);
            let typing = mem::take(&mut checked.typing);
            (vec![(whole, checked)], typing)
        }
        Some(parts) => {
            let mut results = check_each(&project, parts, &whole, wording);
            // A name's type is chosen among all its calls, which takes the whole project at once.
            let typed =
                (*detail != Detail::None).then(|| stages::check(&project, &whole, Wording::Brief, detail));
            let Checked { typing, tally, .. } = typed.unwrap_or_default();
            results[0].1.tally.skipped.extend(tally.skipped);
            (results, typing)
        }
    };
    let tallies = results.iter_mut().map(|result| mem::take(&mut result.1.tally));
    let mut outcome = tally::outcome(program, declarations, tallies);
    if let Some(redeclare) = redeclare {
        let parts = results.iter().map(|(part, checked)| (part, &checked.proposals[..], &checked.reach));
        recheck::attach_repairs(program, &Vec::from_iter(parts), &mut outcome, |edited, parts| {
            check_briefly(&program.edited(edited)?, &redeclare(edited)?, parts).into()
        });
    }
    Outcome { typing, ..outcome }
}

fn check_each(project: &Project, parts: Vec<Part>, whole: &Part, wording: Wording) -> Vec<(Part, Checked)> {
    let check = |part: Part| {
        let checked = stages::check(project, &part, wording, &Detail::None);
        (part, checked)
    };
    let mut results: Vec<_> = parts.into_par_iter().with_max_len(1).map(check).collect();
    // Budgets run out at other calls than in the survey, and no function may be left out for that.
    let visited: FxHashSet<_> = results.iter().flat_map(|result| &result.1.visited).collect();
    let rest: Vec<_> = whole.rest.iter().copied().filter(|id| !visited.contains(id)).collect();
    results.extend((!rest.is_empty()).then(|| check(Part { deployed: Vec::new(), rest })));
    results
}

fn check_briefly(program: &Program, declarations: &Declarations, parts: &[&Part]) -> Outcome {
    let project = Project::new(program, declarations);
    let check = |part: &&Part| stages::check(&project, part, Wording::Brief, &Detail::None).tally;
    tally::outcome(program, declarations, parts.par_iter().map(check).collect::<Vec<_>>())
}
