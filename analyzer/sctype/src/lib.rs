//! Finds accounting errors in Solidity: mixed tokens, scales and financial meanings.
//!
//! [`analyze`] runs every stage in order. The `sctype` command is a thin layer over that call.

mod baseline;
mod draft;
mod error;
mod filter;
mod merge;
mod package;
mod suppression;

use std::{
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::mpsc::Sender,
};

pub use draft::{Drafted, Extent, infer};
pub use error::Error;
pub use sctype_check::Detail;
use sctype_declare::{given_config, included_paths};
pub use sctype_findings as findings;
use sctype_findings::{Finding, Level, Outcome, Rule};
use sctype_ir::Program;
pub use sctype_report::{Colour, Commit, Project, Report, Triage};
pub use sctype_syntax as syntax;
use sctype_syntax::{FileId, LoadOptions, Role, Sources, Unsaved, holds_solidity};

/// The stages recurse over expressions, and a sum of thousands of terms is as deep as it is long.
/// Only the pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;

/// What to check. The default is the current directory, on every core.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Relative paths start here, and so do the file names in the results.
    pub working_dir: PathBuf,
    /// The files and folders to report on. None means the working directory.
    pub paths: Vec<PathBuf>,
    /// Type files, or folders of them, beyond those that are found with the sources.
    pub types: Vec<PathBuf>,
    /// Each is `[context:]prefix=target`, as for solc.
    pub remappings: Vec<String>,
    /// Regular expressions. A file whose name matches one is not reported on.
    pub filter_paths: Vec<String>,
    /// No level turns a rule off. These overrule the project's own, and the last for a rule wins.
    pub levels: Vec<(Rule, Option<Level>)>,
    /// The findings at these levels are dropped.
    pub hidden_levels: Vec<Level>,
    /// A file written by [`Report::baseline`]. The findings that it lists are set aside.
    pub baseline: Option<PathBuf>,
    /// The results do not depend on it.
    pub threads: Option<NonZeroUsize>,
    /// What an editor holds, which is read in place of the files.
    pub unsaved: Unsaved,
    /// How much of [`Outcome::typing`] to fill in.
    pub detail: Detail,
    /// Trying a repair takes a further check, which an editor cannot afford after every key.
    pub skips_repairs: bool,
    /// Is sent each stage as it starts.
    pub progress: Option<Sender<Stage>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Reading,
    Checking { files: usize },
}

#[derive(Debug)]
pub struct Analysis {
    pub sources: Sources,
    /// Its findings are those that are left after suppressions, levels and the baseline, by rank.
    pub outcome: Outcome,
    pub triage: Triage,
    target: String,
}

/// Reads a project and checks it.
///
/// ```
/// let options = sctype::Options { working_dir: "../../examples/vault".into(), ..Default::default() };
/// let analysis = sctype::analyze(&options)?;
///
/// assert_eq!(analysis.outcome.findings[0].rule, sctype::findings::Rule::ScaleMismatch);
/// print!("{}", analysis.report().json());
/// # Ok::<(), sctype::Error>(())
/// ```
///
/// # Errors
///
/// Fails when there is nothing to check, or when a path in `options` cannot be read. Code that does not
/// parse is no error: the rest is checked, and [`Sources::problems`] says what was not.
pub fn analyze(options: &Options) -> Result<Analysis, Error> {
    options.on_workers(|| {
        let accepted =
            options.baseline.as_ref().map(|path| baseline::read(&options.working_dir, path)).transpose()?;
        let mut sources = options.load()?;
        options.announce(Stage::Checking { files: sources.files.len() });
        let (outcome, triage) = package::check_all(options, &mut sources)?;
        let mut analysis = Analysis { sources, outcome, triage, target: options.target() };
        if let Some(accepted) = accepted {
            baseline::apply(accepted, &options.working_dir, &mut analysis);
        }
        let is_hidden = |finding: &mut Finding| options.hidden_levels.contains(&finding.level);
        analysis.triage.excluded = analysis.outcome.findings.extract_if(.., is_hidden).count();
        analysis.outcome.findings.sort_by(|a, b| a.rank_key().cmp(&b.rank_key()));
        Ok(analysis)
    })
}

/// Reads a project, and gives its sources with the SSA form of the files that `options` names.
///
/// # Errors
///
/// As for [`analyze`].
pub fn lower(options: &Options) -> Result<(Sources, String), Error> {
    options.on_workers(|| {
        let sources = options.load()?;
        let listing = {
            let program = Program::build(&sources);
            let targets = (0..).map(FileId).zip(&sources.files).filter(|(_, file)| file.role == Role::Target);
            targets.map(|(id, _)| sctype_ir::print(&program, id)).collect()
        };
        Ok((sources, listing))
    })
}

impl Analysis {
    /// The results, ready to print in any format.
    pub fn report(&self) -> Report<'_> {
        Report { sources: &self.sources, outcome: &self.outcome, triage: &self.triage, target: &self.target }
    }

    /// Whether all of the project's code was read, parsed and analysed.
    pub fn is_complete(&self) -> bool {
        self.sources.problems.is_empty() && self.outcome.skipped.is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.outcome.findings.iter().any(|finding| finding.level == Level::Error)
    }
}

impl Options {
    fn on_workers<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let threads = self.threads.map_or(0, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(Error::Threads)?;
        catch_unwind(AssertUnwindSafe(|| pool.install(work))).unwrap_or(Err(Error::Internal))
    }

    fn load(&self) -> Result<Sources, Error> {
        rayon::spawn(sctype_check::warm_up);
        let Self { working_dir, paths, remappings, unsaved, .. } = self.clone();
        self.announce(Stage::Reading);
        let given = given_config(&self.working_dir, &self.types).map_err(Error::Types)?;
        let included = |own: Option<&Path>| {
            let Some(config) = given.as_deref().or(own) else { return Vec::new() };
            // The paths of a file that is kept apart from the code start from the working directory.
            let root = config.parent().filter(|folder| given.is_none() || holds_solidity(folder));
            included_paths(config, root.unwrap_or(&Path::new(".").join(&self.working_dir)))
        };
        let options = LoadOptions { working_dir, paths, remappings, unsaved };
        let mut sources = sctype_syntax::load_including(&options, &included).map_err(Error::Sources)?;
        filter::leave_out(&self.filter_paths, &mut sources)?;
        Ok(sources)
    }

    fn announce(&self, stage: Stage) {
        // The receiver may have lost interest.
        self.progress.iter().for_each(|progress| _ = progress.send(stage));
    }

    fn target(&self) -> String {
        if self.paths.is_empty() {
            return ".".to_owned();
        }
        self.paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }
}
