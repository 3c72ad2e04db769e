//! `sctype` with no subcommand: check, report, and pass or fail.

use clap::{Args, ValueEnum};

use super::{
    input::{self, Input},
    output::{Finished, Output, Status, colour},
};

#[derive(Args)]
#[group(id = "check")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,

    /// How to write the report to standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Never use colour. Setting NO_COLOR does the same
    #[arg(long)]
    disable_color: bool,

    /// Accepted so that the original ScType's commands work; there is one detector
    #[arg(long, value_name = "DETECTOR", value_parser = ["tcheck"])]
    detect: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// Each finding with its source
    #[default]
    Text,
    /// One line per finding
    Short,
    /// For other programs
    Json,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let analysis = input::analyze(&self.input.into_options())?;
        let text = match self.format {
            Format::Text => analysis.report().text(colour(self.disable_color)),
            Format::Short => analysis.report().short(),
            Format::Json => analysis.report().json(),
        };
        let status = if !analysis.is_complete() {
            Status::Incomplete
        } else if analysis.has_errors() {
            Status::Findings
        } else {
            Status::Clean
        };
        Ok(Output { text, status })
    }
}
