//! The command line. Each subcommand is one file, with its `Arguments` and their `run`.

mod assumptions;
mod check;
mod completions;
mod destination;
mod explain;
mod gate;
mod infer;
mod input;
mod ir;
mod lsp;
pub mod output;
mod progress;
mod project;
mod show;
mod skill;
mod why;

use clap::{Parser, Subcommand};
use output::Finished;

const AFTER_HELP: &str = "\
Examples:
  sctype                            Check the project in the current folder
  sctype --detect tcheck Vault.sol  Check one file, and the project code that it uses
  sctype --types types/ src         Add what the type files in types/ declare
  sctype --write-baseline old.json  Accept today's findings
  sctype --baseline old.json        Fail only on new ones
  sctype --sarif sctype.sarif       Also write a report for code scanning
  sctype explain scale-mismatch     Describe a rule, with examples
  sctype assumptions                List what the code is correct only under

Exit codes:
  0  Everything was read, and there is no error-level finding
  1  Error-level findings, or less was checked than --min-coverage
  2  Wrong usage, no Solidity found, or project code that could not be read, parsed or analysed";

#[derive(Parser)]
#[command(version, about, after_help = AFTER_HELP, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    check: check::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Print a worksheet for sctype.toml: leads, the questions that would check the most, and inferred types
    Infer(infer::Arguments),
    /// Print a file with its inferred types, or say why a variable has its type
    Show(show::Arguments),
    /// List what the code is correct only under, such as a token having 18 decimals
    Assumptions(assumptions::Arguments),
    /// Say what is known at a line, and why it is or is not reported
    Why(why::Arguments),
    /// Print instructions for a coding agent, to save as sctype/SKILL.md among its skills
    Skill,
    /// Describe a rule, with a faulty and a repaired example
    Explain(explain::Arguments),
    /// Print a script that completes sctype's arguments in a shell
    Completions(completions::Arguments),
    /// Print the SSA form of a file
    Ir(ir::Arguments),
    /// Run the language server, on standard input and output
    Lsp(lsp::Arguments),
}

impl Arguments {
    pub fn run(self) -> Finished {
        match self.command {
            None => self.check.run(),
            Some(Command::Assumptions(arguments)) => arguments.run(),
            Some(Command::Explain(arguments)) => arguments.run(),
            Some(Command::Completions(arguments)) => arguments.run(),
            Some(Command::Infer(arguments)) => arguments.run(),
            Some(Command::Ir(arguments)) => arguments.run(),
            Some(Command::Show(arguments)) => arguments.run(),
            Some(Command::Skill) => skill::run(),
            Some(Command::Why(arguments)) => arguments.run(),
            Some(Command::Lsp(arguments)) => arguments.run(),
        }
    }
}
