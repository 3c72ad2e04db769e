//! Drafts the sctype.toml of a project.

mod trial;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use sctype_check::Detail;
use sctype_declare::{Draft, Suspects};
use sctype_ir::Program;
use sctype_syntax::{CONFIG_FILE, Role, Sources};

use self::trial::Trial;
use crate::{
    Error, Options,
    package::{self, Prepared},
};

/// How much of the worksheet is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The leads and the questions, which take fewer checks.
    Questions,
    Whole,
}

pub struct Drafted {
    /// The project's sctype.toml, or where it would be.
    pub path: PathBuf,
    /// What that file holds now.
    pub existing: Option<String>,
    pub draft: Draft,
    /// Whether all of the project's code was read and parsed.
    pub is_complete: bool,
}

impl Drafted {
    /// All that the file holds now, and the draft.
    pub fn text(&self) -> String {
        self.draft.text(self.existing.as_deref())
    }
}

/// Reads a project and drafts its declarations.
///
/// # Errors
///
/// As for [`crate::analyze`].
pub fn infer(options: &Options, extent: Extent) -> Result<Drafted, Error> {
    options.on_workers(|| {
        let mut sources = options.load()?;
        let (path, prepared) = subject(options, &mut sources)?;
        let is_joint = prepared.view.packages.len() > 1;
        let packages = is_joint.then(|| prepared.split(options, &sources)).transpose()?;
        let Prepared { view, declarations, .. } = &prepared;
        let read = path.exists().then(|| fs::read_to_string(&path)).transpose();
        let existing =
            read.map_err(|error| Error::Types(io::Error::other(format!("{}: {error}", path.display()))))?;
        let packages = packages.as_deref().unwrap_or(std::slice::from_ref(&prepared));
        let (outcome, trial) = rayon::join(
            || sctype_check::check_in_detail(&Program::build(view), declarations, &Detail::Draft, None),
            || Trial::new(&prepared, packages, existing.clone()),
        );
        // The whole package is inferred, but only the named paths get entries.
        let mut named = view.clone();
        let beyond = named.files.iter_mut().zip(&sources.files).filter(|(_, it)| !it.role.is_reported());
        beyond.for_each(|(file, _)| file.role = Role::Support);
        let mut draft = Draft::new(&named, declarations, &outcome.typing);
        let suspects = Suspects::new(&draft, view, &outcome.typing);
        trial.settle(&mut draft, &suspects, extent);
        let draft = if extent == Extent::Questions { draft.without_types() } else { draft };
        Ok(Drafted { path, existing, draft, is_complete: sources.problems.is_empty() })
    })
}

/// The packages to draft for, and their sctype.toml. Of several, it is the one above all the others.
fn subject(options: &Options, sources: &mut Sources) -> Result<(PathBuf, Prepared), Error> {
    let working_dir = Path::new(".").join(&options.working_dir).canonicalize().map_err(Error::Types)?;
    let mut choices = Vec::new();
    for group in package::groups(options, sources)? {
        let prepared = Prepared::new(options, sources, &group)?;
        let path = match prepared.files.config_name() {
            Some(name) => working_dir.join(name).canonicalize().map_err(Error::Types)?,
            None => home_for_config(&prepared.view, &working_dir).join(CONFIG_FILE),
        };
        choices.push((path, prepared));
    }
    let folders: Vec<_> = choices.iter().map(|(path, _)| path.with_file_name("")).collect();
    let outermost = folders.iter().position(|outer| folders.iter().all(|it| it.starts_with(outer)));
    outermost.map(|index| choices.swap_remove(index)).ok_or(Error::SeveralDrafts(folders))
}

/// The deepest folder that holds all of the packages. Files in no project go by the working directory,
/// if they are below it.
fn home_for_config<'a>(view: &'a Sources, working_dir: &'a Path) -> &'a Path {
    let loose = |file: &'a Path| if file.starts_with(working_dir) { working_dir } else { file };
    let homes = view.packages.iter().flat_map(|package| {
        package.files.iter().map(|&id| package.root.as_deref().unwrap_or_else(|| loose(&view.file(id).path)))
    });
    let homes: Vec<_> = homes.collect();
    let mut above = homes.first().into_iter().flat_map(|home| home.ancestors());
    above.find(|it| homes.iter().all(|home| home.starts_with(it)) && it.is_dir()).unwrap_or(working_dir)
}
