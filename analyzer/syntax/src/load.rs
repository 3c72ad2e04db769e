//! Reads the packages around the named paths, then whatever they import.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use crate::ast::ContractKind;
use crate::packages::{self, Node};
use crate::project::{Discovery, Exclusion, Found, Included, Resolver, paths};
use crate::{
    FileId, Kind, LeftOut, LoadError, Package, Problem, Role, SourceFile, Sources, SyntaxError, text,
};

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Relative paths start here, and so do the names of the files.
    pub working_dir: PathBuf,
    /// Files and folders. None means the working directory.
    pub paths: Vec<PathBuf>,
    /// Each is `[context:]prefix=target`. They come before the project's own.
    pub remappings: Vec<String>,
    pub unsaved: Unsaved,
}

/// Texts to read in place of the files at these canonical paths, which need not exist yet.
pub type Unsaved = BTreeMap<PathBuf, Arc<str>>;

/// Finds and parses a project, in parallel on the current rayon pool.
pub fn load(options: &LoadOptions) -> Result<Sources, LoadError> {
    load_including(options, &|_| Vec::new())
}

/// Like [`load`]. `included` is given each package's sctype.toml, and answers with the canonical paths
/// that are project code whatever their names.
pub fn load_including(options: &LoadOptions, included: Included) -> Result<Sources, LoadError> {
    let working_dir = Path::new(".").join(&options.working_dir).canonicalize();
    let working_dir =
        working_dir.map_err(|error| LoadError::BadPath { path: options.working_dir.clone(), error })?;
    let names = if options.paths.is_empty() { &[PathBuf::from(".")] } else { &options.paths[..] };
    let mut discovery = Discovery::new(&working_dir, names, &options.unsaved, included)?;
    let (entries, needed) = read_all(&working_dir, options, &mut discovery);

    let ids = number(&entries);
    let indices = |paths: &[PathBuf]| paths.iter().map(|path| ids[path].0 as usize).collect();
    let node = |entry: &Entry| Node {
        found: discovery.files.get(&entry.file.path).cloned().unwrap_or_default(),
        imports: indices(&entry.own_imports),
        implementations: indices(&entry.implementations),
    };
    let mut nodes: Vec<_> = entries.iter().map(node).collect();
    let (mut files, errors): (Vec<_>, Vec<_>) = entries.into_iter().map(|entry| entry.link(&ids)).unzip();
    let packages = packages::gather(&mut files, &mut nodes, |found| needed.covers(found));
    discovery.files.extend(files.iter().zip(nodes).map(|(file, node)| (file.path.clone(), node.found)));

    for (name, path) in names.iter().zip(&discovery.named) {
        discovery.require_code(&working_dir, name, path)?;
    }
    if discovery.unreadable.is_empty() && !files.iter().any(|file| file.role.is_reported()) {
        return Err(LoadError::NoSolidity { paths: names.to_vec() });
    }
    let mut sources = Sources { files, packages, ..Sources::default() };
    let reported = (0..sources.files.len()).filter(|&index| sources.files[index].role.is_reported());
    let used = sources.imported_by(reported);
    sources.left_out = left_out(&working_dir, &discovery, used.iter().map(|&index| &sources.files[index]));
    sources.problems.extend(discovery.unreadable.into_iter().map(|(path, reason)| Problem {
        file: paths::display_from(&working_dir, &path),
        line: 1,
        reason,
    }));
    sources.note_gaps(errors, used);
    Ok(sources)
}

/// The packages that are read whole: those with a file that may be reported on, and those that share
/// their sctype.toml.
#[derive(Default)]
struct Needed {
    roots: FxHashSet<PathBuf>,
    configs: FxHashSet<PathBuf>,
}

impl Needed {
    fn add(&mut self, found: &Found) {
        if found.exclusion.is_none() && found.package.as_ref().is_some_and(|it| !self.roots.contains(it)) {
            self.roots.extend(found.package.clone());
            self.configs.extend(found.config.clone());
        }
    }

    fn covers(&self, found: &Found) -> bool {
        found.is_named
            || found.package.as_ref().is_some_and(|root| self.roots.contains(root))
            || found.config.as_ref().is_some_and(|config| self.configs.contains(config))
    }
}

/// In the order of their paths, which is the same from every working directory.
fn read_all(working_dir: &Path, options: &LoadOptions, discovery: &mut Discovery) -> (Vec<Entry>, Needed) {
    let mut resolver = Resolver::new(working_dir, &options.remappings, discovery);
    let mut texts = options.unsaved.clone();
    texts.extend(discovery.verified.iter().flat_map(|verified| verified.files.clone()));
    let beside_named_files = siblings(&discovery.named);
    let mut needed = Needed::default();
    discovery.files.values().filter(|found| found.is_named).for_each(|found| needed.add(found));

    // Comparing paths by their components is slow, and canonical ones are equal only as equal text.
    let mut entries = BTreeMap::<OsString, Entry>::new();
    let mut imported = Vec::<PathBuf>::new();
    loop {
        let due = discovery.files.iter().filter(|(_, it)| it.exclusion.is_none() && needed.covers(it));
        let wave = due.map(|(path, _)| path).chain(&imported).map(|path| path.as_os_str());
        let wave: BTreeSet<_> = wave.filter(|&path| !entries.contains_key(path)).collect();
        if wave.is_empty() {
            return (entries.into_values().collect(), needed);
        }
        let read: Vec<_> =
            wave.par_iter().map(|path| Entry::read(working_dir, path.into(), &texts)).collect();
        imported.clear();
        for mut entry in read {
            entry.follow_imports(&mut resolver, discovery, &beside_named_files);
            entry.own_imports.iter().for_each(|path| needed.add(&discovery.files[path]));
            imported.extend(entry.imported.iter().flatten().chain(&entry.implementations).cloned());
            entries.insert(entry.file.path.clone().into(), entry);
        }
    }
}

/// What is not checked in the named paths, and among the files that the reported ones use.
fn left_out<'a>(
    working_dir: &Path,
    discovery: &Discovery,
    used: impl Iterator<Item = &'a SourceFile>,
) -> Vec<LeftOut> {
    let describe = |path: &Path, ending: &str, Exclusion { kind, culprit, reason }: &Exclusion| LeftOut {
        file: paths::display_from(working_dir, path) + ending,
        kind: *kind,
        reason: format!("`{}` {reason}", paths::name(culprit)),
    };
    let imported = used.filter(|file| file.role == Role::Support).filter_map(|file| {
        let found = &discovery.files[&file.path];
        let reason = "only dependencies import it".into();
        let unjudged = || LeftOut { file: file.name.clone(), kind: Kind::Dependency, reason };
        (!found.is_named)
            .then(|| found.exclusion.as_ref().map_or_else(unjudged, |it| describe(&file.path, "", it)))
    });
    let named = discovery.files.iter().filter(|(_, found)| found.is_named);
    let named = named.filter_map(|(path, found)| Some(describe(path, "", found.exclusion.as_ref()?)));
    let folders = discovery.unsearched.iter().filter(|(folder, _)| !folder.ends_with(".git"));
    let mut all: Vec<_> = named.chain(imported).chain(folders.map(|it| describe(it.0, "/", it.1))).collect();
    all.sort();
    all
}

/// The other Solidity files in the folder of each named file and just below it, by their stems in lower case.
fn siblings(named: &[PathBuf]) -> FxHashMap<String, PathBuf> {
    let files: FxHashSet<_> = named.iter().filter(|path| path.is_file()).collect();
    let folders: BTreeSet<_> = files.iter().filter_map(|file| file.parent()).collect();
    let beside = folders
        .into_iter()
        .flat_map(|folder| WalkDir::new(folder).max_depth(2).sort_by_file_name())
        .flatten()
        .map(DirEntry::into_path);
    beside
        .filter(|path| path.extension().is_some_and(|ending| ending == "sol") && !files.contains(path))
        .filter_map(|path| Some((path.file_stem()?.to_str()?.to_lowercase(), path)))
        .collect()
}

/// A call through `IPool` reaches `Pool.sol`, though nothing imports it.
fn implementations(file: &SourceFile, candidates: &FxHashMap<String, PathBuf>) -> Vec<PathBuf> {
    let interfaces = file.ast.contracts.iter().filter(|contract| contract.kind == ContractKind::Interface);
    interfaces
        .filter_map(|interface| candidates.get(interface.name.to_lowercase().strip_prefix('i')?).cloned())
        .collect()
}

impl Sources {
    /// Parses `(name, text)` pairs as the targets of one package. Imports lead only to each other, by name.
    pub fn from_texts(files: &[(&str, &str)]) -> Sources {
        let entry = |&(name, text): &(&str, &str)| {
            let path = paths::normalize(Path::new(name));
            let mut entry =
                Entry::new(SourceFile::parse(name.to_owned(), path, text::decode(text.as_bytes())));
            entry.file.role = Role::Target;
            for import in &entry.file.ast.imports {
                let relative = paths::relative_import(&entry.file.path, &import.path);
                entry.imported.push(Some(relative.unwrap_or_else(|| import.path.clone().into())));
            }
            entry
        };
        let mut entries: Vec<_> = files.iter().map(entry).collect();
        entries.sort_by(|a, b| a.file.name.cmp(&b.file.name));
        let ids = number(&entries);
        let (files, errors): (Vec<_>, _) = entries.into_iter().map(|entry| entry.link(&ids)).unzip();
        let all = 0..files.len();
        let package =
            Package { files: all.clone().map(|it| FileId(it as u32)).collect(), ..Package::default() };
        let mut sources = Sources { files, packages: vec![package], ..Sources::default() };
        sources.note_gaps(errors, all);
        sources
    }

    /// Lists the syntax errors of the reported files, and the imports of the `used` ones that lead nowhere.
    fn note_gaps(&mut self, errors: Vec<Vec<SyntaxError>>, used: impl IntoIterator<Item = usize>) {
        for (file, errors) in self.files.iter().zip(errors).filter(|(file, _)| file.role.is_reported()) {
            self.problems.extend(errors.into_iter().map(|error| file.problem(error)));
        }
        self.problems.sort();
        self.problems.dedup();
        let imports = used.into_iter().flat_map(|index| &self.files[index].ast.imports);
        let missing: BTreeSet<_> = imports.filter(|it| it.file.is_none()).map(|it| it.path.clone()).collect();
        self.missing_imports = missing.into_iter().collect();
    }
}

/// A file whose imports are still paths.
struct Entry {
    file: SourceFile,
    errors: Vec<SyntaxError>,
    /// Where each import leads.
    imported: Vec<Option<PathBuf>>,
    /// Those of them that are no dependencies.
    own_imports: Vec<PathBuf>,
    implementations: Vec<PathBuf>,
}

impl Entry {
    fn new((file, errors): (SourceFile, Vec<SyntaxError>)) -> Self {
        Self { file, errors, imported: Vec::new(), own_imports: Vec::new(), implementations: Vec::new() }
    }

    /// A file that cannot be read is an empty one with an error.
    fn read(working_dir: &Path, path: PathBuf, texts: &Unsaved) -> Self {
        let decoded = match texts.get(&path) {
            Some(text) => text::check_size(text.len() as u64).map(|()| text::decode(text.as_bytes())),
            None => text::read(&path),
        };
        let name = paths::display_from(working_dir, &path);
        let parse = |decoded| Self::new(SourceFile::parse(name, path, decoded));
        match decoded {
            Ok(decoded) => parse(decoded),
            Err(message) => {
                Self { errors: vec![SyntaxError { offset: 0, message }], ..parse(Default::default()) }
            }
        }
    }

    fn follow_imports(
        &mut self,
        resolver: &mut Resolver,
        discovery: &mut Discovery,
        beside_named_files: &FxHashMap<String, PathBuf>,
    ) {
        let path = &self.file.path;
        let is_own = discovery.files.get(path).is_some_and(|found| !found.is_dependency());
        for import in &self.file.ast.imports {
            let resolved = resolver.resolve(path, &import.path);
            let own =
                resolved.as_ref().filter(|it| is_own && discovery.follow(path, &it.route, &it.canonical));
            self.own_imports.extend(own.map(|it| it.canonical.clone()));
            self.imported.push(resolved.map(|resolved| resolved.canonical));
        }
        self.implementations = implementations(&self.file, beside_named_files);
        self.implementations.retain(|other| is_own && discovery.follow(path, other, other));
    }

    /// Points the imports at the numbers of their files.
    fn link(mut self, ids: &FxHashMap<PathBuf, FileId>) -> (SourceFile, Vec<SyntaxError>) {
        for (import, path) in Arc::make_mut(&mut self.file.ast).imports.iter_mut().zip(self.imported) {
            import.file = path.and_then(|path| ids.get(&path).copied());
        }
        (self.file, self.errors)
    }
}

fn number(entries: &[Entry]) -> FxHashMap<PathBuf, FileId> {
    entries.iter().map(|entry| entry.file.path.clone()).zip((0..).map(FileId)).collect()
}
