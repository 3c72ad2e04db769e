//! Infers the unit, the scale and the financial type of every number, and reports contradictions.
//!
//! `eval` runs the program symbolically and fills an `Evidence`; `solve` solves its equations and
//! blames the odd one out; `explain` puts the result in words and proposes repairs, which `recheck`
//! tries; `types` gives each name its type, if asked. Nothing here reads or writes a file.

mod eval;
mod evidence;
mod explain;
mod recheck;
mod solve;
mod types;

use sctype_declare::Declarations;
use sctype_findings::Outcome;
use sctype_ir::Program;
use sctype_syntax::Sources;
pub use types::Detail;

use crate::explain::Scenes;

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
    let mut evidence = eval::evaluate(program, declarations, *detail != Detail::None);
    let mut solution = solve::solve(program, &mut evidence);
    let scenes = Scenes::new(program, declarations, &mut evidence, &mut solution);
    let mut outcome = explain::outcome(program, declarations, &evidence, &solution, &scenes);
    if let Some(redeclare) = redeclare {
        let proposals = explain::proposals(program, &evidence, &solution, &scenes);
        recheck::attach_repairs(program, &evidence, &proposals, &mut outcome, |edited| {
            Some(check_briefly(&Program::build(edited), &redeclare(edited)?))
        });
    }
    Outcome { typing: types::typing(program, &mut evidence, &mut solution, detail), ..outcome }
}

/// The same findings, in poorer words.
fn check_briefly(program: &Program, declarations: &Declarations) -> Outcome {
    let mut evidence = eval::evaluate(program, declarations, false);
    let solution = solve::solve(program, &mut evidence);
    explain::outcome(program, declarations, &evidence, &solution, &Scenes::default())
}
