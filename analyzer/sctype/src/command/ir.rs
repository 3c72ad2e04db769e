//! `sctype ir`

use std::path::PathBuf;

use clap::Args;
use sctype_report::printable;

use super::{
    input::Reading,
    output::{Finished, Output, Status, complain},
};

#[derive(Args)]
pub struct Arguments {
    /// A Solidity file
    file: PathBuf,

    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let (sources, listing) = sctype::lower(&self.reading.into_options(vec![self.file]))?;
        for problem in &sources.problems {
            complain(format_args!("{}:{}: {}", problem.file, problem.line, problem.reason));
        }
        let text = listing.lines().map(|line| printable(line) + "\n").collect();
        Ok(Output { text, status: Status::complete_if(sources.problems.is_empty()) })
    }
}
