//! Runs the whole analyzer on files that a test supplies.

use std::num::NonZeroUsize;

use sctype::{Analysis, Options};
use sctype_testgen::Project;

pub fn analyze(project: &Project, threads: usize) -> Analysis {
    let folder = tempfile::tempdir().unwrap();
    project.write(folder.path()).unwrap();
    let threads = NonZeroUsize::new(threads);
    sctype::analyze(&Options { working_dir: folder.path().into(), threads, ..Options::default() }).unwrap()
}
