//! Finds the Solidity files below the paths that the user named.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::layout::{self, LeftOut};
use super::paths;
use crate::{LoadError, Unsaved};

/// All paths are canonical, so a file that is reached in two ways appears once.
#[derive(Default)]
pub(crate) struct Discovery {
    pub targets: BTreeSet<PathBuf>,
    /// Solidity that is not project code. Dependencies are not searched.
    pub left_out: FxHashSet<PathBuf>,
    /// Places that may hold project code and could not be read, with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
    /// The named folders, and the folders of the named files.
    bases: BTreeSet<PathBuf>,
}

impl Discovery {
    pub fn new(working_dir: &Path, named: &[PathBuf], unsaved: &Unsaved) -> Result<Self, LoadError> {
        let mut discovery = Self::default();
        for name in named {
            let path = working_dir.join(name);
            let path = if unsaved.contains_key(&path) { Ok(path) } else { path.canonicalize() };
            let path = path.map_err(|error| LoadError::BadPath { path: name.clone(), error })?;
            if path.is_dir() {
                let is_new = |file: &&PathBuf| file.starts_with(&path) && !file.exists();
                let new =
                    unsaved.keys().filter(is_new).filter(|file| layout::classify(&path, file).is_none());
                discovery.targets.extend(new.cloned());
                discovery.add_folder(working_dir, name, path)?;
            } else {
                discovery.bases.extend(path.parent().map(Path::to_owned));
                discovery.targets.insert(path);
            }
        }
        if discovery.targets.is_empty() && discovery.unreadable.is_empty() {
            return Err(LoadError::NoSolidity { paths: named.to_vec() });
        }
        Ok(discovery)
    }

    /// Judges an imported file from the nearest of the named paths.
    pub fn is_project_code(&self, file: &Path) -> bool {
        let shared = self.bases.iter().map(|base| paths::common_ancestor(base, file));
        let nearest = shared.max_by_key(|folder| folder.as_os_str().len());
        nearest.is_some_and(|base| layout::classify(base, file).is_none())
    }

    fn add_folder(&mut self, working_dir: &Path, name: &Path, folder: PathBuf) -> Result<(), LoadError> {
        let found = Walk::run(&folder);
        if found.project_code.is_empty() && found.unreadable.is_empty() {
            let dependencies = found.dependency_folders.iter().filter(|folder| holds_solidity(folder));
            let dependencies = dependencies.map(|folder| (folder, LeftOut::Dependency));
            let left_out: Vec<_> = found
                .left_out
                .iter()
                .map(|(_, kind, culprit)| (culprit, *kind))
                .chain(dependencies)
                .collect();
            if let Some((example, _)) = left_out.first() {
                let kinds: BTreeSet<_> = left_out.iter().map(|&(_, kind)| kind).collect();
                return Err(LoadError::OnlyLeftOut {
                    path: name.to_owned(),
                    kinds: kinds.into_iter().map(LeftOut::plural).collect(),
                    example: paths::display_from(working_dir, example),
                });
            }
        }
        self.targets.extend(found.project_code);
        self.left_out.extend(found.left_out.into_iter().map(|(file, ..)| file));
        self.unreadable.extend(found.unreadable);
        self.bases.insert(folder);
        Ok(())
    }
}

/// What one named folder holds.
#[derive(Default)]
struct Walk {
    project_code: Vec<PathBuf>,
    /// Each file, why it is left out, and the folder or file whose name says so.
    left_out: Vec<(PathBuf, LeftOut, PathBuf)>,
    dependency_folders: Vec<PathBuf>,
    unreadable: Vec<(PathBuf, String)>,
    /// The folders outside that links have led to.
    linked: FxHashSet<PathBuf>,
    follows_links: bool,
}

impl Walk {
    fn run(base: &Path) -> Self {
        let mut walk = Self::default();
        // The outermost left-out folder around the current entry.
        let mut enclosing: Option<(PathBuf, LeftOut)> = None;
        let mut entries = WalkDir::new(base).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let path = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()));
            enclosing.take_if(|(folder, _)| path.is_some_and(|path| !path.starts_with(folder)));
            match entry {
                Err(error) if enclosing.is_none() => walk.failure(base, &error),
                Err(_) => {}
                Ok(entry) if entry.depth() == 0 => {}
                Ok(entry) if !entry.file_type().is_dir() => walk.file(base, entry, &enclosing),
                Ok(entry) if entry.path_is_symlink() && !walk.follow(base, entry.path()) => {
                    entries.skip_current_dir();
                }
                Ok(entry) => match layout::classify_folder(base, entry.path()) {
                    Some(LeftOut::Dependency) => {
                        entries.skip_current_dir();
                        walk.dependency_folders.push(entry.into_path());
                    }
                    Some(kind) if enclosing.is_none() => enclosing = Some((entry.into_path(), kind)),
                    _ => {}
                },
            }
        }
        walk
    }

    /// A link is followed only to a new folder that is neither inside `base` nor around it.
    fn follow(&mut self, base: &Path, link: &Path) -> bool {
        let Ok(target) = link.canonicalize() else { return false };
        let is_new = !target.starts_with(base) && !base.starts_with(&target) && self.linked.insert(target);
        self.follows_links |= is_new;
        is_new
    }

    fn file(&mut self, base: &Path, entry: DirEntry, enclosing: &Option<(PathBuf, LeftOut)>) {
        if !is_solidity(entry.path()) || !entry.file_type().is_file() {
            return;
        }
        let path = entry.path();
        let by_name = || layout::classify_file(base, path).map(|kind| (path.to_owned(), kind));
        let resolved = (self.follows_links || entry.path_is_symlink()).then(|| path.canonicalize().ok());
        let canonical = resolved.flatten().unwrap_or_else(|| path.to_owned());
        match enclosing.clone().or_else(by_name) {
            Some((culprit, kind)) => self.left_out.push((canonical, kind, culprit)),
            None => self.project_code.push(canonical),
        }
    }

    fn failure(&mut self, base: &Path, error: &walkdir::Error) {
        // A loop of links has no I/O error, and loses nothing.
        let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { return };
        let matters = match path.is_dir() {
            true => path == base || layout::classify_folder(base, path).is_none(),
            false => is_solidity(path) && layout::classify_file(base, path).is_none(),
        };
        if matters {
            self.unreadable.push((path.to_owned(), format!("cannot be read: {cause}")));
        }
    }
}

/// Editors keep locks and backups in hidden files such as `.#Vault.sol`.
fn is_solidity(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sol") && !paths::name(path).starts_with('.')
}

fn holds_solidity(folder: &Path) -> bool {
    WalkDir::new(folder)
        .into_iter()
        .flatten()
        .any(|entry| entry.file_type().is_file() && is_solidity(entry.path()))
}
