//! Finds the package that a folder belongs to. The answer never depends on where sctype runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::foundry::Foundry;
use super::paths::{self, read_settings};

pub const CONFIG_FILE: &str = "sctype.toml";

pub(super) const SOURCE_FOLDERS: [&str; 2] = ["src", "contracts"];

/// The nearest sctype.toml at or above this canonical folder, within its repository.
pub fn config_above(folder: &Path) -> Option<PathBuf> {
    Roots::default().at(folder).config.clone()
}

#[derive(Default)]
pub(super) struct Roots(FxHashMap<PathBuf, Rc<Context>>);

/// What a folder and those above it say about the files in it.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// The canonical root of the package.
    pub package: Option<PathBuf>,
    /// Whether a configuration file marks that root, rather than a source folder or a repository.
    is_configured: bool,
    /// The nearest sctype.toml.
    pub config: Option<PathBuf>,
    pub foundry: Option<Rc<Foundry>>,
    /// Whether a source folder is nearer above than a framework's configuration.
    pub is_in_sources: bool,
    pub is_root: bool,
    pub holds: Holds,
}

/// What lies directly in a folder.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds {
    /// The configuration of a framework.
    pub framework: bool,
    /// Remappings or submodules, which is how libraries get into `lib`.
    pub library_list: bool,
    pub npm_manifest: bool,
    pub source_folder: bool,
    pub python_environment: bool,
    pub git: bool,
    pub solidity: bool,
    config: bool,
}

impl Roots {
    pub fn at(&mut self, folder: &Path) -> Rc<Context> {
        if let Some(known) = self.0.get(folder) {
            return known.clone();
        }
        let holds = Holds::read(folder);
        // What is installed or cached inside a project is no part of it.
        let name = paths::name(folder);
        let is_top = name.starts_with('.') || name == "node_modules" || holds.git && !is_submodule(folder);
        let around = folder.parent().filter(|_| !is_top).map(|parent| self.at(parent)).unwrap_or_default();
        let context = Rc::new(around.enter(folder, holds));
        self.0.insert(folder.to_owned(), context.clone());
        context
    }
}

impl Context {
    fn enter(&self, folder: &Path, holds: Holds) -> Self {
        let canonical = || folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let is_configured = holds.framework || holds.config;
        let looks_like_root = holds.source_folder || holds.library_list || holds.git;
        let is_root = (is_configured || looks_like_root && !self.is_configured) && !is_communal(folder);
        let foundry = if holds.framework { Foundry::read(folder).map(Rc::new) } else { self.foundry.clone() };
        let is_source_folder = self.package.is_some() && SOURCE_FOLDERS.contains(&paths::name(folder));
        Self {
            package: if is_root { Some(canonical()) } else { self.package.clone() },
            is_configured: self.is_configured || is_root && is_configured,
            config: if holds.config { Some(canonical().join(CONFIG_FILE)) } else { self.config.clone() },
            is_in_sources: foundry.as_ref().is_some_and(|foundry| foundry.src == folder)
                || !holds.framework && (self.is_in_sources || is_source_folder),
            foundry,
            is_root,
            holds,
        }
    }
}

impl Holds {
    pub fn manifest(self) -> bool {
        self.framework || self.library_list || self.npm_manifest
    }

    /// Whether it looks like something that was installed.
    pub fn package(self) -> bool {
        self.manifest() || self.source_folder || self.git
    }

    fn read(folder: &Path) -> Self {
        let mut holds = Self::default();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            match entry.file_name().to_str().unwrap_or_default() {
                "foundry.toml" | "truffle-config.js" | "truffle.js" => holds.framework = true,
                "brownie-config.yaml" | "brownie-config.yml" | "ape-config.yaml" => holds.framework = true,
                name if name.starts_with("hardhat.config.") => holds.framework = true,
                "remappings.txt" | ".gitmodules" => holds.library_list = true,
                "package.json" => holds.npm_manifest = true,
                "pyvenv.cfg" => holds.python_environment = true,
                ".git" => holds.git = true,
                CONFIG_FILE => holds.config = entry.path().is_file(),
                name if SOURCE_FOLDERS.contains(&name) => holds.source_folder |= entry.path().is_dir(),
                name => holds.solidity |= name.ends_with(".sol"),
            }
        }
        holds
    }
}

/// A submodule belongs to the repository around it. A work tree has a `.git` file too, and does not.
fn is_submodule(folder: &Path) -> bool {
    let link = read_settings(&folder.join(".git"));
    link.rfind("/modules/") > link.rfind("/worktrees/")
}

/// These hold unrelated things, and would take long to search.
pub(super) fn is_communal(folder: &Path) -> bool {
    let private = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
    ["/", "/usr", "/usr/local"].iter().any(|system| folder == Path::new(system))
        || private.filter_map(|it| it.canonicalize().ok()).any(|it| it == folder)
}
