//! Finds the Solidity files below the paths that the user named, and those of the packages around them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use super::layout::{Exclusion, Layout, holds_solidity, is_loose, is_solidity};
use super::paths;
use super::roots::{Roots, is_communal};
use super::verified::{Verified, is_verified};
use crate::{Kind, LoadError, Unsaved};

/// Gives the paths that are project code whatever their names, for a package with this sctype.toml.
pub(crate) type Included<'a> = &'a dyn Fn(Option<&Path>) -> Vec<PathBuf>;

pub(crate) struct Discovery<'a> {
    /// By canonical path, so a file that is reached in two ways appears once.
    pub files: FxHashMap<PathBuf, Found>,
    /// Folders of dependencies in the named paths. They are not searched.
    pub unsearched: BTreeMap<PathBuf, Exclusion>,
    /// Places in the named paths that may hold project code and could not be read, with the reason.
    pub unreadable: BTreeMap<PathBuf, String>,
    pub verified: Vec<Rc<Verified>>,
    /// Canonical, in the user's order.
    pub named: Vec<PathBuf>,
    named_set: FxHashSet<PathBuf>,
    roots: Roots,
    walked: FxHashSet<PathBuf>,
    configs: FxHashSet<Option<PathBuf>>,
    unsaved: &'a Unsaved,
    included: Included<'a>,
}

#[derive(Clone, Default)]
pub(crate) struct Found {
    /// The root of its package, if it is in one.
    pub package: Option<PathBuf>,
    pub config: Option<PathBuf>,
    pub exclusion: Option<Exclusion>,
    /// Whether it is, or lies in, one of the named paths.
    pub is_named: bool,
    /// Whether the user wants it even if it turns out to hold tests or scripts.
    pub is_wanted: bool,
    pub is_in_sources: bool,
    /// Whether it lies among the dependencies, but may be the project's own.
    is_loose: bool,
}

impl Found {
    pub fn is_dependency(&self) -> bool {
        is_dependency(&self.exclusion) && !self.is_loose
    }
}

impl<'a> Discovery<'a> {
    pub fn new(
        working_dir: &Path,
        names: &[PathBuf],
        unsaved: &'a Unsaved,
        included: Included<'a>,
    ) -> Result<Self, LoadError> {
        let canonical = |name: &PathBuf| {
            let path = working_dir.join(name);
            let path = if unsaved.contains_key(&path) { Ok(path) } else { path.canonicalize() };
            path.map_err(|error| LoadError::BadPath { path: name.clone(), error })
        };
        let named: Vec<_> = names.iter().map(canonical).collect::<Result<_, _>>()?;
        let (files, unsearched, unreadable, verified, roots, walked, configs) = Default::default();
        let mut discovery = Self {
            named_set: named.iter().cloned().collect(),
            named: named.clone(),
            files,
            unsearched,
            unreadable,
            verified,
            roots,
            walked,
            configs,
            unsaved,
            included,
        };
        for (name, path) in names.iter().zip(&named) {
            if !unsaved.contains_key(path) && is_verified(path) {
                let bad = |reason| LoadError::BadJson { path: name.clone(), reason };
                discovery.add_verified(Verified::read(path).map_err(bad)?);
            } else {
                discovery.add(path);
                discovery.add_package_around(if path.is_dir() { path } else { folder_of(path) });
            }
        }
        Ok(discovery)
    }

    /// Takes note of a file that project code imports, and says whether it may be project code too.
    pub fn follow(&mut self, importer: &Path, route: &Path, canonical: &Path) -> bool {
        let mut judge = |path| {
            let base = paths::common_ancestor(folder_of(importer), path);
            Layout::below(base, &mut self.roots).path(path, &mut self.roots)
        };
        // A link in `node_modules` or `lib` leads to a dependency, wherever that is kept.
        let linked = (route != canonical).then(|| judge(route)).filter(is_dependency);
        let is_linked = linked.is_some();
        if !self.files.contains_key(canonical) {
            let exclusion = linked.unwrap_or_else(|| judge(canonical));
            if exclusion.is_none() {
                self.add_package_around(folder_of(canonical));
            }
            let is_loose = exclusion.as_ref().is_some_and(|it| is_loose(canonical, it, &mut self.roots));
            self.files.entry(canonical.to_owned()).or_insert(Found {
                exclusion,
                is_loose,
                ..Found::default()
            });
        }
        !is_linked && !self.files[canonical].is_dependency()
    }

    /// Fails if a named folder holds Solidity, but none that is checked.
    pub fn require_code(&self, working_dir: &Path, name: &Path, path: &Path) -> Result<(), LoadError> {
        let is_inside = |other: &PathBuf| other.starts_with(path);
        let files = || self.files.iter().filter(|(file, _)| is_inside(file)).map(|(_, it)| &it.exclusion);
        if !path.is_dir() || files().any(Option::is_none) || self.unreadable.keys().any(is_inside) {
            return Ok(());
        }
        let unsearched = self.unsearched.iter().filter(|it| is_inside(it.0) && holds_solidity(it.0));
        let left_out = files().flatten().chain(unsearched.map(|(_, exclusion)| exclusion));
        let left_out: BTreeSet<_> = left_out.map(|it| (it.kind, &it.culprit)).collect();
        let Some((_, example)) = left_out.first() else { return Ok(()) };
        Err(LoadError::OnlyLeftOut {
            path: name.to_owned(),
            kinds: left_out.iter().map(|&(kind, _)| kind).collect(),
            example: paths::display_from(working_dir, example),
        })
    }

    fn add_package_around(&mut self, folder: &Path) {
        let context = self.roots.at(folder);
        // One sctype.toml may speak of several packages, and is judged against them all.
        let configured = context.config.as_deref().map(folder_of).filter(|folder| !is_communal(folder));
        context.package.as_deref().into_iter().chain(configured).for_each(|root| self.add(root));
    }

    fn add_verified(&mut self, verified: Verified) {
        let config = self.roots.at(folder_of(&verified.root)).config.clone();
        let package = Some(verified.root.clone());
        let found = Found { package, config, is_named: true, is_wanted: true, ..Found::default() };
        for ((path, _), exclusion) in verified.files.iter().zip(verified.exclusions()) {
            self.files.insert(path.clone(), Found { exclusion, ..found.clone() });
        }
        self.verified.push(Rc::new(verified));
    }

    /// Adds a file or a folder that is wanted whatever its own name.
    fn add(&mut self, path: &Path) {
        if !self.walked.insert(path.to_owned()) {
            return;
        }
        if !path.is_dir() {
            return self.insert(path, path.to_owned(), None, true);
        }
        let layout = Layout::below(path, &mut self.roots);
        self.walk(path, &layout);
        for file in self.unsaved.keys().filter(|file| file.starts_with(path) && !file.exists()) {
            let exclusion = layout.path(file, &mut self.roots);
            self.insert(file, file.clone(), exclusion, false);
        }
    }

    fn walk(&mut self, base: &Path, layout: &Layout) {
        let wants_tests = layout.wanted.iter().any(|kind| matches!(kind, Kind::Test | Kind::Script));
        let mut linked = FxHashSet::default();
        // The outermost left-out folder around the current entry.
        let mut enclosing: Option<Exclusion> = None;
        let mut entries = WalkDir::new(base).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let path = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()));
            enclosing.take_if(|it| path.is_some_and(|path| !path.starts_with(&it.culprit)));
            match entry {
                Err(error) if enclosing.is_none() => self.failure(base, layout, &error),
                Ok(entry) if entry.depth() > 0 && entry.file_type().is_dir() => {
                    let (path, exclusion) = (entry.path(), layout.folder(entry.path(), &mut self.roots));
                    if let Some(dependency) = exclusion.clone().filter(|it| it.kind == Kind::Dependency) {
                        entries.skip_current_dir();
                        self.unsearched.extend(self.is_named(path).then(|| (path.to_owned(), dependency)));
                        continue;
                    }
                    enclosing = enclosing.or(exclusion);
                    // Only checked code may use up a link's one visit.
                    if entry.path_is_symlink()
                        && (enclosing.is_some() || !self.link(base, path).is_some_and(|it| linked.insert(it)))
                    {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) if entry.file_type().is_file() && is_solidity(entry.path()) => {
                    let path = entry.path();
                    let resolved =
                        (!linked.is_empty() || entry.path_is_symlink()).then(|| path.canonicalize());
                    let canonical = resolved.and_then(Result::ok).unwrap_or_else(|| path.to_owned());
                    self.insert(
                        path,
                        canonical,
                        enclosing.clone().or_else(|| layout.file(path)),
                        wants_tests,
                    );
                }
                _ => {}
            }
        }
    }

    /// Where a link to a folder leads, if that is worth following. The walk judges what is inside `base`
    /// anyway, but a link from the sources makes project code of it.
    fn link(&mut self, base: &Path, link: &Path) -> Option<PathBuf> {
        let target = link.canonicalize().ok().filter(|target| !link.starts_with(target))?;
        (!target.starts_with(base) || self.roots.at(folder_of(link)).is_in_sources).then_some(target)
    }

    fn insert(&mut self, route: &Path, canonical: PathBuf, exclusion: Option<Exclusion>, is_wanted: bool) {
        let (context, is_named) = (self.roots.at(folder_of(route)), self.is_named(route));
        let is_direct = route.as_os_str() == canonical.as_os_str();
        let mut found = Found {
            package: context.package.clone(),
            config: context.config.clone(),
            exclusion,
            is_named,
            is_wanted,
            is_in_sources: context.is_in_sources,
            is_loose: false,
        };
        // Of two ways to a file, one that checks it wins, and then the one without links.
        if let Some(known) = self.files.remove(&canonical) {
            let (is_named, is_wanted) = (is_named || known.is_named, is_wanted || known.is_wanted);
            let is_better = found.exclusion.is_none() && (is_direct || known.exclusion.is_some());
            found = Found { is_named, is_wanted, ..if is_better { found } else { known } };
        }
        self.files.insert(canonical, found);
        if !self.configs.contains(&context.config) {
            self.configs.insert(context.config.clone());
            (self.included)(context.config.as_deref()).iter().for_each(|path| self.add(path));
        }
    }

    fn is_named(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.named_set.contains(part))
    }

    fn failure(&mut self, base: &Path, layout: &Layout, error: &walkdir::Error) {
        // A loop of links has no I/O error, and loses nothing.
        let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { return };
        let matters = match path.is_dir() {
            true => path == base || layout.folder(path, &mut self.roots).is_none(),
            false => is_solidity(path) && layout.file(path).is_none(),
        };
        if matters && self.is_named(path) {
            self.unreadable.insert(path.to_owned(), format!("cannot be read: {cause}"));
        }
    }
}

fn is_dependency(exclusion: &Option<Exclusion>) -> bool {
    exclusion.as_ref().is_some_and(|exclusion| exclusion.kind == Kind::Dependency)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
