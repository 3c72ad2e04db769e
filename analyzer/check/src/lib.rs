//! Infers the unit, the scale and the financial type of every number, and reports contradictions.
//!
//! `eval` runs the program symbolically and fills an `Evidence`; `solve` solves its equations and
//! blames the odd one out; `explain` puts the result in words. Nothing here reads or writes a file.

mod eval;
mod evidence;
mod explain;
mod solve;

use sctype_declare::Declarations;
use sctype_findings::Outcome;
use sctype_ir::Program;

pub fn check(program: &Program, declarations: &Declarations) -> Outcome {
    let mut evidence = eval::evaluate(program, declarations);
    let solution = solve::solve(program, &mut evidence);
    explain::outcome(program, declarations, &evidence, &solution)
}
