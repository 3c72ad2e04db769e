//! `sctype` with no subcommand: check, report, and pass or fail.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sctype::Report;
use sctype_report::slither_failure;

use super::{
    destination, explain,
    gate::Gate,
    input::{self, Input},
    output::{Finished, Output, colour, complain},
};

#[derive(Args)]
#[group(id = "check")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,

    /// How to write the report to standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Also write SARIF to FILE, or only to standard output with `-`
    #[arg(long, value_name = "FILE", value_parser = destination::parse)]
    sarif: Option<PathBuf>,

    /// Also write Slither's JSON to FILE, or only to standard output with `-`
    #[arg(long, value_name = "FILE", value_parser = destination::parse)]
    json: Option<PathBuf>,

    /// Never use colour. Setting NO_COLOR does the same
    #[arg(long)]
    disable_color: bool,

    #[command(flatten)]
    gate: Gate,

    #[command(flatten)]
    slither: SlitherSpellings,
}

#[derive(Args)]
#[command(next_help_heading = "Accepted so that Slither's commands work")]
struct SlitherSpellings {
    /// There is one detector
    #[arg(long, value_name = "DETECTOR", value_parser = ["tcheck"])]
    detect: Option<String>,

    /// Always on
    #[arg(long)]
    exclude_dependencies: bool,

    /// List the detector and its rules
    #[arg(long)]
    list_detectors: bool,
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
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Arguments {
    pub fn run(self) -> Finished {
        if self.slither.list_detectors {
            return Ok(Output::clean(format!(
                "The one detector, tcheck, has these rules:\n\n{}",
                explain::list()
            )));
        }
        if self.json.is_some() && self.json == self.sarif {
            return Err("--json and --sarif cannot write to the same place".into());
        }
        let analysis = match input::analyze(&self.gate.configure(self.input.clone().into_options())) {
            Ok(analysis) => analysis,
            Err(error) => {
                let status = complain(&error);
                let text = deliver(self.json.as_ref(), || slither_failure(&error.to_string()))?;
                return Ok(Output { text: text.unwrap_or_default(), status });
            }
        };
        let report = analysis.report();
        // A file that cannot be written must not cost the user the report.
        let mut failure = self.gate.record(&analysis).err().map(complain);
        let mut text = None;
        for delivery in [
            deliver(self.json.as_ref(), || report.slither()),
            deliver(self.sarif.as_ref(), || report.sarif()),
        ] {
            match delivery {
                Ok(printed) => text = text.or(printed),
                Err(error) => failure = Some(complain(error)),
            }
        }
        let text = text.unwrap_or_else(|| self.render(&report));
        Ok(Output { text, status: failure.unwrap_or(self.gate.judge(&analysis)) })
    }

    fn render(&self, report: &Report) -> String {
        match self.format {
            Format::Text => report.text(colour(self.disable_color)),
            Format::Short => report.short(),
            Format::Json => report.json(),
            Format::Sarif => report.sarif(),
            Format::Github => report.github(),
        }
    }
}

/// Writes a document to its file, or gives it back if it is for standard output.
fn deliver(path: Option<&PathBuf>, document: impl FnOnce() -> String) -> Result<Option<String>, String> {
    match path {
        None => Ok(None),
        Some(path) if destination::is_standard_output(path) => Ok(Some(document())),
        Some(path) => destination::write(path, &document()).map(|()| None),
    }
}
