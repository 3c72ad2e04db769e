//! The command line. Each subcommand is one file, with its `Arguments` and their `run`.

mod assumptions;
mod check;
mod input;
mod ir;
pub mod output;

use clap::{Parser, Subcommand};
use output::Finished;

const AFTER_HELP: &str = "\
Examples:
  sctype                            Check the project in the current folder
  sctype --detect tcheck Vault.sol  Check one file, and the project code that it uses
  sctype --types types/ src         Add what the type files in types/ declare
  sctype --format json > out.json   Write a report for other programs
  sctype assumptions                List what the code is correct only under

Exit codes:
  0  Everything was read, and there is no error-level finding
  1  Error-level findings
  2  Wrong usage, no Solidity found, or project code that could not be read or parsed";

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
    /// List what the code is correct only under, such as a token having 18 decimals
    Assumptions(assumptions::Arguments),
    /// Print the SSA form of a file
    Ir(ir::Arguments),
}

impl Arguments {
    pub fn run(self) -> Finished {
        match self.command {
            None => self.check.run(),
            Some(Command::Assumptions(arguments)) => arguments.run(),
            Some(Command::Ir(arguments)) => arguments.run(),
        }
    }
}
