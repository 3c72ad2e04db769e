//! Finds the file that an import means.
//!
//! There is no single project root: a monorepo has many, and the user may stand anywhere. So every
//! folder above the importing file is asked in turn, and the first file that exists wins.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::config::{self, Config, Remapping};
use super::paths;

/// Folders whose children are packages: Foundry's, Soldeer's and hand-copied ones.
const LIBRARY_FOLDERS: [&str; 3] = ["lib", "dependencies", "deps"];

#[derive(Clone)]
pub(crate) struct Resolved {
    /// The path by which the import reaches the file, links included.
    pub route: PathBuf,
    pub canonical: PathBuf,
}

pub(crate) struct Resolver {
    /// From the command line.
    remappings: Vec<Remapping>,
    folders: FxHashMap<PathBuf, Rc<Folder>>,
    /// The canonical form of each path tried, if it is a file.
    files: FxHashMap<PathBuf, Option<PathBuf>>,
    /// Answers by importing folder and import.
    answers: FxHashMap<(PathBuf, String), Option<Resolved>>,
}

impl Resolver {
    /// `known` lists canonical paths of files, which spares asking the disk about them.
    pub fn new(working_dir: &Path, remappings: &[String], known: &BTreeSet<PathBuf>) -> Self {
        let lines = remappings.iter().flat_map(|list| list.split_whitespace());
        let mut remappings: Vec<_> = lines.filter_map(|line| Remapping::parse(working_dir, line)).collect();
        config::sort_by_preference(&mut remappings);
        let files = known.iter().map(|path| (path.clone(), Some(path.clone()))).collect();
        Self { remappings, folders: FxHashMap::default(), files, answers: FxHashMap::default() }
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
        let above: Vec<_> = from.ancestors().map(|path| self.folder(path)).collect();
        // A project's remappings overrule those that its libraries bring along.
        let is_library = |at: usize| above.get(at + 2).is_some_and(|root| root.has_package(&above[at].path));
        let project = (0..above.len()).rfind(|&at| is_library(at)).map_or(0, |library| library + 1);
        let (libraries, projects) = above.split_at(project);
        let configured = projects.iter().chain(libraries).flat_map(|folder| &folder.config.remappings);

        let remapped = self.remappings.iter().chain(configured).filter_map(|it| it.apply(from, import));
        let remapped: Vec<_> = remapped.collect();
        let direct = above.iter().flat_map(|folder| folder.direct_candidates(import));
        let automatic = above.iter().flat_map(|folder| folder.package_candidates(from, import));
        self.first_file(remapped.into_iter().chain(direct).chain(automatic))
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
    has_node_modules: bool,
    /// Installed libraries, and then theirs, as Foundry finds them without being told.
    packages: Vec<(PathBuf, Config)>,
}

impl Folder {
    fn read(path: &Path) -> Self {
        let config = Config::read(path);
        let configured =
            config.library_folders.iter().map(String::as_str).filter(|&name| name != "node_modules");
        // The root of the file system has a `lib` of another kind.
        let usual = LIBRARY_FOLDERS.into_iter().filter(|_| path.parent().is_some());
        let packages = find_packages(configured.chain(usual).map(|name| path.join(name)).collect());
        Self { path: path.to_owned(), config, has_node_modules: path.join("node_modules").is_dir(), packages }
    }

    fn has_package(&self, folder: &Path) -> bool {
        self.packages.iter().any(|(package, _)| package == folder)
    }

    fn direct_candidates(&self, import: &str) -> impl Iterator<Item = PathBuf> {
        let installed = self.has_node_modules.then(|| self.path.join("node_modules").join(import));
        [self.path.join(import)].into_iter().chain(installed).map(|path| paths::normalize(&path))
    }

    fn package_candidates(&self, from: &Path, import: &str) -> Vec<PathBuf> {
        let Some((name, rest)) = import.split_once('/') else { return Vec::new() };
        let named = self.packages.iter().filter(|(package, _)| paths::name(package) == name);
        let inside =
            named.flat_map(|(package, _)| ["src", "contracts", ""].map(|it| package.join(it).join(rest)));
        let remappings = self.packages.iter().flat_map(|(_, config)| &config.remappings);
        let remapped = remappings.filter_map(|remapping| remapping.apply(from, import));
        inside.map(|path| paths::normalize(&path)).chain(remapped).collect()
    }
}

/// Breadth first, so that a project's own copy of a library comes before its libraries' copies.
fn find_packages(mut library_folders: VecDeque<PathBuf>) -> Vec<(PathBuf, Config)> {
    let mut packages = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some(folder) = library_folders.pop_front() {
        if !folder.is_dir() || !folder.canonicalize().is_ok_and(|canonical| seen.insert(canonical)) {
            continue;
        }
        let children = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for package in children.filter(|child| child.is_dir()).collect::<BTreeSet<_>>() {
            library_folders.push_back(package.join("lib"));
            let config = Config::read(&package);
            packages.push((package, config));
        }
    }
    packages
}
