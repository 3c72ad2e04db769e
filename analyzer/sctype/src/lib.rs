//! Finds accounting errors in Solidity: mixed tokens, scales and financial meanings.
//!
//! [`analyze`] runs every stage in order. The `sctype` command is a thin layer over that call.

mod error;

use std::{num::NonZeroUsize, path::PathBuf};

pub use error::Error;
use sctype_declare::Declarations;
pub use sctype_findings as findings;
use sctype_findings::{Level, Outcome};
use sctype_ir::Program;
pub use sctype_report::{Colour, Report};
pub use sctype_syntax as syntax;
use sctype_syntax::{FileId, LoadOptions, Role, Sources};

/// The stages recurse over expressions, and a sum of thousands of terms is as deep as it is long.
/// Only the pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;

/// What to check. The default is the current directory, on every core.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Relative paths start here, and so do the file names in the results.
    pub working_dir: PathBuf,
    /// Files and folders. None means the working directory.
    pub paths: Vec<PathBuf>,
    /// Type files, or folders of them, beyond those that are found with the sources.
    pub types: Vec<PathBuf>,
    /// Each is `[context:]prefix=target`, as for solc.
    pub remappings: Vec<String>,
    /// The results do not depend on it.
    pub threads: Option<NonZeroUsize>,
}

#[derive(Debug)]
pub struct Analysis {
    pub sources: Sources,
    pub outcome: Outcome,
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
        let sources = options.load()?;
        let declarations =
            Declarations::load(&options.working_dir, &options.types, &sources).map_err(Error::Types)?;
        let outcome = sctype_check::check(&Program::build(&sources), &declarations);
        Ok(Analysis { sources, outcome, target: options.target() })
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
        Report { sources: &self.sources, outcome: &self.outcome, target: &self.target }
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
        pool.map_err(Error::Threads)?.install(work)
    }

    fn load(&self) -> Result<Sources, Error> {
        let Self { working_dir, paths, remappings, .. } = self.clone();
        sctype_syntax::load(&LoadOptions { working_dir, paths, remappings }).map_err(Error::Sources)
    }

    fn target(&self) -> String {
        if self.paths.is_empty() {
            return ".".to_owned();
        }
        self.paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }
}
