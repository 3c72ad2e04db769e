//! The arguments that decide whether a check passes.

use std::path::PathBuf;

use clap::Args;
use sctype::{
    Analysis, Options,
    findings::{Level, Rule},
};

use super::{
    destination,
    output::{Status, complain, tell},
};

#[derive(Args)]
#[command(next_help_heading = "Passing and failing")]
pub struct Gate {
    /// Report only the findings that are not in FILE
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Record today's findings in FILE, and do not fail on them
    #[arg(long, value_name = "FILE", value_parser = destination::baseline, conflicts_with = "baseline")]
    pub write_baseline: Option<PathBuf>,

    /// Set a rule to error, warning or off; may be repeated
    #[arg(long, value_name = "RULE=LEVEL", value_parser = level)]
    level: Vec<(Rule, Option<Level>)>,

    /// Fail when a smaller share of the operations was checked
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_coverage: Option<f64>,

    /// Do not fail on findings
    #[arg(long, visible_alias = "no-fail-pedantic", group = "threshold")]
    fail_none: bool,

    /// Fail on errors only, which is the default
    #[arg(long, visible_alias = "fail-medium", group = "threshold")]
    fail_high: bool,

    /// Fail on warnings too
    #[arg(long, visible_alias = "fail-low", group = "threshold")]
    fail_pedantic: bool,

    /// Do not report warnings
    #[arg(long)]
    exclude_low: bool,

    /// Do not report errors
    #[arg(long)]
    exclude_high: bool,
}

impl Gate {
    pub fn configure(&self, options: Options) -> Options {
        let hidden = [self.exclude_low.then_some(Level::Warning), self.exclude_high.then_some(Level::Error)];
        let hidden_levels = hidden.into_iter().flatten().collect();
        Options { baseline: self.baseline.clone(), levels: self.level.clone(), hidden_levels, ..options }
    }

    /// Writes the baseline, if one was asked for.
    pub fn record(&self, analysis: &Analysis) -> Result<(), String> {
        if let Some(path) = &self.write_baseline {
            // The entries for the code that was not checked would be lost.
            if !analysis.is_complete() {
                return Err(format!("{} is not written, because some code was not checked", path.display()));
            }
            destination::write(path, &analysis.report().baseline())?;
            let (count, path) = (analysis.outcome.findings.len(), path.display());
            tell(format_args!("Recorded {count} finding(s). From now on, run with `--baseline {path}`"));
        }
        Ok(())
    }

    pub fn judge(&self, analysis: &Analysis) -> Status {
        let shortfall = self.coverage_shortfall(analysis).inspect(|shortfall| _ = complain(shortfall));
        let has_faults =
            if self.fail_pedantic { !analysis.outcome.findings.is_empty() } else { analysis.has_errors() };
        let is_excused = self.fail_none || self.write_baseline.is_some();
        if !analysis.is_complete() {
            Status::Incomplete
        } else if shortfall.is_some() || has_faults && !is_excused {
            Status::Findings
        } else {
            Status::Clean
        }
    }

    /// Code with no operations counts as unchecked: a gate pointed at the wrong folder must not pass.
    fn coverage_shortfall(&self, analysis: &Analysis) -> Option<String> {
        let minimum = self.min_coverage?;
        let (checked, operations) = (analysis.report().checked(), analysis.report().operations());
        let percent = 100.0 * checked as f64 / operations.max(1) as f64;
        // Rounded down, so that what is shown is below the minimum too.
        let shown = (percent * 10.0).floor() / 10.0;
        (percent < minimum).then(|| {
            format!(
                "checked {checked} of {operations} operations ({shown}%), and --min-coverage is {minimum}%"
            )
        })
    }
}

fn level(argument: &str) -> Result<(Rule, Option<Level>), String> {
    let (rule, setting) = argument.split_once('=').ok_or("expected RULE=error, RULE=warning or RULE=off")?;
    Ok((rule.parse()?, Level::from_setting(setting)?))
}

fn percentage(argument: &str) -> Result<f64, &'static str> {
    let number = argument.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}
