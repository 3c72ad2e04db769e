//! `sctype assumptions`

use clap::Args;

use super::{
    input::{self, Input},
    output::{Finished, Format, Output, Status},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,

    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let analysis = input::analyze(&self.input.into_options())?;
        let status = Status::complete_if(analysis.is_complete());
        let text = match self.format {
            Format::Text => analysis.report().assumptions(),
            Format::Json => analysis.report().assumptions_json(),
        };
        Ok(Output { text, status })
    }
}
