//! `sctype assumptions`

use clap::Args;

use super::{
    input::{self, Input},
    output::{Finished, Output, Status},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let analysis = input::analyze(&self.input.into_options())?;
        let status = Status::complete_if(analysis.is_complete());
        Ok(Output { text: analysis.report().assumptions(), status })
    }
}
