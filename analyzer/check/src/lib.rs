//! Infers the unit, the scale and the financial type of every number, and reports contradictions.
//!
//! `collect` runs the program symbolically and states `constraints`; `solve` solves them; `triage` weighs
//! each conflict; `explain` puts the verdicts in words and proposes repairs, which `recheck` tries; `types`
//! gives each name its type, if asked. `stages` runs them on each package, and `tally` adds up the
//! results. Nothing here reads or writes a file.

mod collect;
mod constraints;
mod explain;
mod failure;
mod recheck;
mod solve;
mod stages;
mod tally;
mod triage;
mod types;

use std::mem;

use rayon::prelude::*;
use sctype_declare::Declarations;
use sctype_findings::Outcome;
use sctype_ir::Program;
use sctype_syntax::Sources;
pub use types::Detail;

use crate::{
    collect::{Part, Project},
    stages::Wording,
};

/// Reads the embedded tables, which the first check would otherwise wait for.
pub fn warm_up() {
    sctype_declare::built_in_models();
    sctype_lexicon::Lexicon::built_in();
    triage::Costs::measured();
}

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
    let project = Project::new(program, declarations, declarations.lexicon());
    let wording = if redeclare.is_some() { Wording::Repairs } else { Wording::Examples };
    let parts = project.parts();
    let results = parts.par_iter().with_max_len(1).map(|part| stages::check(&project, part, wording, detail));
    let mut results: Vec<_> = results.collect();
    let mut outcome =
        tally::outcome(program, declarations, results.iter_mut().map(|it| mem::take(&mut it.tally)));
    if let Some(redeclare) = redeclare {
        let parts = parts.iter().zip(&results).map(|(part, it)| (part, &it.proposals[..], &it.reach));
        recheck::attach_repairs(program, &Vec::from_iter(parts), &mut outcome, |edited, parts| {
            check_briefly(&program.edited(edited)?, &redeclare(edited)?, parts).into()
        });
    }
    let (typings, reasonings): (Vec<_>, Vec<_>) =
        results.into_iter().map(|it| (it.typing, it.reasoning)).unzip();
    Outcome {
        typing: sctype_findings::Typing::merged(typings, |_| true),
        reasoning: reasonings.into_iter().collect(),
        ..outcome
    }
}

fn check_briefly(program: &Program, declarations: &Declarations, parts: &[&Part]) -> Outcome {
    let project = Project::new(program, declarations, declarations.lexicon());
    let check = |part: &&Part| stages::check(&project, part, Wording::Brief, &Detail::None).tally;
    tally::outcome(program, declarations, parts.par_iter().map(check).collect::<Vec<_>>())
}
