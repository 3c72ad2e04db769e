//! Finds the file that an import means.
//!
//! There is no single project root: a monorepo has many, and the user may stand anywhere. So every
//! folder above the importing file is asked in turn, and the first file that exists wins.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::config::{self, Config, Remapping};
use super::exports::{self, Exports};
use super::libraries::Libraries;
use super::verified::Verified;
use super::{Discovery, paths};

#[derive(Clone)]
pub(crate) struct Resolved {
    /// The path by which the import reaches the file, links included.
    pub route: PathBuf,
    pub canonical: PathBuf,
}

pub(crate) struct Resolver {
    /// From the command line.
    remappings: Vec<Remapping>,
    verified: Vec<Rc<Verified>>,
    folders: FxHashMap<PathBuf, Rc<Folder>>,
    /// The canonical form of each path tried, if it is a file.
    files: FxHashMap<PathBuf, Option<PathBuf>>,
    /// Answers by importing folder and import.
    answers: FxHashMap<(PathBuf, String), Option<Resolved>>,
}

impl Resolver {
    pub fn new(working_dir: &Path, remappings: &[String], discovery: &Discovery) -> Self {
        let lines = remappings.iter().flat_map(|list| list.split_whitespace());
        let mut remappings: Vec<_> = lines.filter_map(|line| Remapping::parse(working_dir, line)).collect();
        config::sort_by_preference(&mut remappings);
        // This spares asking the disk, where some of them are not.
        let files = discovery.files.keys().map(|path| (path.clone(), Some(path.clone()))).collect();
        let verified = discovery.verified.clone();
        Self { remappings, verified, folders: FxHashMap::default(), files, answers: FxHashMap::default() }
    }

    pub fn resolve(&mut self, importer: &Path, import: &str) -> Option<Resolved> {
        if let Some(path) = paths::relative_import(importer, import) {
            return self.first_file([path]);
        }
        let key = (importer.parent()?.to_owned(), import.to_owned());
        if let Some(answer) = self.answers.get(&key) {
            return answer.clone();
        }
        let answer = self.search(&key.0, import);
        self.answers.insert(key, answer.clone());
        answer
    }

    fn search(&mut self, from: &Path, import: &str) -> Option<Resolved> {
        if let Some(path) = self.verified.iter().find_map(|verified| verified.resolve(from, import)) {
            return self.first_file([path]);
        }
        let above: Vec<_> = from.ancestors().map(|path| self.folder(path)).collect();
        // A project's remappings overrule those that its libraries bring along.
        let is_library =
            |at: usize| above.get(at + 2).is_some_and(|root| root.libraries.contains(&above[at].path));
        let project = (0..above.len()).rfind(|&at| is_library(at)).map_or(0, |library| library + 1);
        let (libraries, projects) = above.split_at(project);
        let configured = projects.iter().chain(libraries).flat_map(|folder| &folder.config.remappings);

        let remapped = self.remappings.iter().chain(configured).filter_map(|it| it.apply(from, import));
        let remapped: Vec<_> = remapped.collect();
        let direct = above.iter().flat_map(|folder| folder.direct_candidates(import));
        let automatic = above.iter().flat_map(|folder| folder.libraries.candidates(from, import));
        let nested = above.iter().flat_map(|folder| folder.libraries.nested_candidates(import));
        self.first_file(remapped.into_iter().chain(direct).chain(automatic).chain(nested))
    }

    fn first_file(&mut self, candidates: impl IntoIterator<Item = PathBuf>) -> Option<Resolved> {
        let look = |path: &PathBuf| path.is_file().then(|| path.canonicalize().ok()).flatten();
        candidates.into_iter().find_map(|route| {
            let canonical = self.files.entry(route.clone()).or_insert_with_key(look).clone()?;
            Some(Resolved { route, canonical })
        })
    }

    fn folder(&mut self, path: &Path) -> Rc<Folder> {
        self.folders.entry(path.to_owned()).or_insert_with(|| Rc::new(Folder::read(path))).clone()
    }
}

/// What one folder offers to the imports of the files below it.
struct Folder {
    path: PathBuf,
    config: Config,
    node_modules: Option<PathBuf>,
    /// By the name of the npm package.
    exports: RefCell<FxHashMap<String, Exports>>,
    libraries: Libraries,
}

impl Folder {
    fn read(path: &Path) -> Self {
        let config = Config::read(path);
        let node_modules = Some(path.join("node_modules")).filter(|it| it.is_dir());
        let libraries = Libraries::find(path, &config);
        Self { path: path.to_owned(), config, node_modules, exports: RefCell::default(), libraries }
    }

    fn direct_candidates(&self, import: &str) -> impl Iterator<Item = PathBuf> {
        let installed =
            self.node_modules.iter().chain(&self.config.brownie_packages).map(move |it| it.join(import));
        let candidates = [self.path.join(import)].into_iter().chain(self.exported(import)).chain(installed);
        candidates.map(|path| paths::normalize(&path))
    }

    fn exported(&self, import: &str) -> Option<PathBuf> {
        let (name, subpath) = exports::split(import)?;
        let package = self.node_modules.as_ref()?.join(name);
        let mut known = self.exports.borrow_mut();
        let exports = known.entry(name.to_owned()).or_insert_with(|| Exports::read(&package));
        Some(package.join(exports.resolve(subpath)?))
    }
}
