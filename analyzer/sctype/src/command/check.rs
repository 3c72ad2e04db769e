//! `sctype` with no subcommand: check, report, and pass or fail.

use std::{collections::HashSet, path::PathBuf};

use clap::{ArgAction, Args, ValueEnum};
use sctype::{Detail, Options, Report};
use sctype_report::slither_failure;

use super::{
    destination, explain,
    gate::Gate,
    input::{self, Input},
    output::{Finished, Output, Status, colour, complain, print},
    project,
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
    #[arg(long, value_name = "FILE", value_parser = destination::report)]
    sarif: Option<PathBuf>,

    /// Also write Slither's JSON to FILE, or only to standard output with `-`
    #[arg(long, value_name = "FILE", value_parser = destination::report)]
    json: Option<PathBuf>,

    /// List the files that are not checked, each with the reason, before a text or short report
    #[arg(long)]
    list_left_out: bool,

    /// List each declaration with its effect, before a text or short report
    #[arg(long)]
    list_declarations: bool,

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

    /// No finding has that impact
    #[arg(long, visible_aliases = ["exclude-informational", "exclude-optimization"], action = ArgAction::Count)]
    exclude_medium: u8,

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
    /// One offline page, with the source and its types
    Html,
}

impl Arguments {
    pub fn run(self) -> Finished {
        if self.slither.list_detectors {
            return Ok(Output::clean(format!(
                "The one detector, tcheck, has these rules:\n\n{}",
                explain::list()
            )));
        }
        if (self.list_left_out || self.list_declarations)
            && !matches!(self.format, Format::Text | Format::Short)
        {
            return Err(
                "a list goes with `--format text` or `short`; `--format json` has both lists already".into(),
            );
        }
        let mut places = HashSet::new();
        let mut written = self.json.iter().chain(&self.sarif).chain(&self.gate.write_baseline);
        if let Some(path) = written.find(|path| !places.insert(destination::resolve(path))) {
            return Err(format!("two options cannot write to the same place, {}", path.display()).into());
        }
        let detail = if matches!(self.format, Format::Html) { Detail::Types } else { Detail::None };
        let options = Options { detail, ..self.input.clone().into_options() };
        let analysis = match input::analyze(&self.gate.configure(options)) {
            Ok(analysis) => analysis,
            Err(error) => {
                let failure = slither_failure(&error.to_string());
                self.json
                    .iter()
                    .filter_map(|path| destination::write(path, &failure).err())
                    .for_each(|it| _ = complain(it));
                return Err(error.into());
            }
        };
        let report = analysis.report();
        let is_replaced =
            self.json.iter().chain(&self.sarif).any(|path| destination::is_standard_output(path));
        // One that cannot be written does not cost the others. The report is first, so that it does
        // not scroll away what is said on standard error.
        let writes = [
            (!is_replaced).then(|| print(&self.render(&report))),
            self.json.as_ref().map(|path| destination::write(path, &report.slither())),
            self.sarif.as_ref().map(|path| destination::write(path, &report.sarif())),
            Some(self.gate.record(&analysis)),
        ];
        let failures = writes.into_iter().flatten().filter_map(Result::err).map(complain);
        Ok(Output { text: String::new(), status: failures.fold(self.gate.judge(&analysis), Status::max) })
    }

    fn render(&self, report: &Report) -> String {
        let left_out = self.list_left_out.then(|| report.left_out());
        let declarations = self.list_declarations.then(|| report.declarations());
        let lists: String = left_out.into_iter().chain(declarations).collect();
        match self.format {
            Format::Text => lists + &report.text(colour(self.disable_color)),
            Format::Short => lists + &report.short(),
            Format::Json => report.json(),
            Format::Sarif => report.sarif(),
            Format::Github => report.github(),
            Format::Html => report.html(&project::identify(report.sources)),
        }
    }
}
