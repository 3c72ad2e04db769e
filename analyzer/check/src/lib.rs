//! Infers the unit, the scale and the financial type of every number, and reports contradictions.
//!
//! `eval` runs the program symbolically and fills an `Evidence`; `solve` solves its equations and
//! blames the odd one out; `explain` puts the result in words; `types` gives each name its type, if
//! asked. Nothing here reads or writes a file.

mod eval;
mod evidence;
mod explain;
mod solve;
mod types;

use sctype_declare::Declarations;
use sctype_findings::Outcome;
use sctype_ir::Program;
pub use types::Detail;

pub fn check(program: &Program, declarations: &Declarations) -> Outcome {
    check_in_detail(program, declarations, &Detail::None)
}

/// Also fills in [`Outcome::typing`].
pub fn check_in_detail(program: &Program, declarations: &Declarations, detail: &Detail) -> Outcome {
    let mut evidence = eval::evaluate(program, declarations, *detail != Detail::None);
    let mut solution = solve::solve(program, &mut evidence);
    let outcome = explain::outcome(program, declarations, &evidence, &solution);
    Outcome { typing: types::typing(program, &mut evidence, &mut solution, detail), ..outcome }
}
