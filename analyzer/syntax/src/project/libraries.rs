//! The libraries that Foundry finds without a remapping.

use std::cell::OnceCell;
use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::config::Config;
use super::paths;
use super::roots::SOURCE_FOLDERS;

/// Folders whose children are packages: Foundry's, Soldeer's and hand-copied ones.
const LIBRARY_FOLDERS: [&str; 3] = ["lib", "dependencies", "deps"];

/// What is installed for one project.
pub(super) struct Libraries {
    /// Its own, and then theirs.
    packages: Vec<(PathBuf, Config)>,
    /// The `libs` of its `foundry.toml`.
    configured: Vec<PathBuf>,
    /// Each folder that a name may stand for, at any depth. Few imports need this long search.
    nested: OnceCell<Vec<(String, PathBuf)>>,
}

impl Libraries {
    pub fn find(root: &Path, config: &Config) -> Self {
        let configured = config.foundry.as_ref().map_or_else(Vec::new, |foundry| foundry.libs.clone());
        // The root of the file system has a `lib` of another kind.
        let usual = LIBRARY_FOLDERS.iter().filter(|_| root.parent().is_some()).map(|name| root.join(name));
        let packages = find_packages(config.library_folders().chain(usual).collect());
        Self { packages, configured, nested: OnceCell::new() }
    }

    pub fn contains(&self, folder: &Path) -> bool {
        self.packages.iter().any(|(package, _)| package == folder)
    }

    /// Where an import from a file in `from` may lead, the likeliest first.
    pub fn candidates(&self, from: &Path, import: &str) -> Vec<PathBuf> {
        let Some((name, rest)) = import.split_once('/') else { return Vec::new() };
        let named = self.packages.iter().filter(|(package, _)| paths::name(package) == name);
        let sources = named.flat_map(|(package, config)| {
            let configured = config.foundry.as_ref().map(|foundry| foundry.src.clone());
            configured.into_iter().chain(["src", "contracts", ""].map(|it| package.join(it)))
        });
        let remappings = self.packages.iter().flat_map(|(_, config)| &config.remappings);
        let remapped = remappings.filter_map(|remapping| remapping.apply(from, import));
        sources.map(|folder| paths::normalize(&folder.join(rest))).chain(remapped).collect()
    }

    /// The same, for libraries and source folders that lie deeper, as in a library that is a monorepo.
    pub fn nested_candidates(&self, import: &str) -> Vec<PathBuf> {
        let Some((name, rest)) = import.split_once('/') else { return Vec::new() };
        let nested = self.nested.get_or_init(|| self.configured.iter().flat_map(|it| search(it)).collect());
        let named = nested.iter().filter(|(own, _)| own == name);
        named.map(|(_, folder)| paths::normalize(&folder.join(rest))).collect()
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
            let config = Config::read(&package);
            library_folders.extend(config.library_folders().chain([package.join("lib")]));
            packages.push((package, config));
        }
    }
    packages
}

/// A child of any `lib` or `node_modules` gives its name to itself and to the source folders below it.
fn search(library_folder: &Path) -> Vec<(String, PathBuf)> {
    let is_library = |folder: &&Path| {
        folder.parent().is_some_and(|it| it == library_folder || it.ends_with("lib") || is_npm(it))
    };
    let is_searched = |entry: &DirEntry| {
        let name = paths::name(entry.path());
        // The packages of npm are many, and keep their sources at the top.
        let is_deep_in_npm = entry.depth() > 2 && entry.path().ancestors().nth(3).is_some_and(is_npm);
        entry.file_type().is_dir()
            && !(name.starts_with('.') || matches!(name, "test" | "tests" | "demo") || is_deep_in_npm)
    };
    let folders = WalkDir::new(library_folder).min_depth(1).into_iter().filter_entry(is_searched).flatten();
    let named = folders.map(DirEntry::into_path).filter_map(|folder| {
        let library = folder.ancestors().find(is_library)?;
        let name = paths::name(library).to_owned();
        (library == folder || SOURCE_FOLDERS.contains(&paths::name(&folder))).then_some((name, folder))
    });
    let mut named: Vec<_> = named.collect();
    named.sort_by_cached_key(|(_, folder)| (folder.components().count(), folder.clone()));
    named
}

fn is_npm(folder: &Path) -> bool {
    folder.ends_with("node_modules")
}
