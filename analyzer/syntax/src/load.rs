//! Reads the named files, then whatever they import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use crate::ast::ContractKind;
use crate::project::{Discovery, Resolver, paths};
use crate::{FileId, Problem, Role, SourceFile, Sources, SyntaxError, parse};

const MAX_FILE_MIB: u64 = 16;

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

#[derive(Debug)]
pub enum LoadError {
    BadPath {
        path: PathBuf,
        error: io::Error,
    },
    NoSolidity {
        paths: Vec<PathBuf>,
    },
    /// A named folder holds Solidity, but no project code.
    OnlyLeftOut {
        path: PathBuf,
        kinds: Vec<&'static str>,
        /// A path that would be checked if it were named.
        example: String,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BadPath { path, error } if error.kind() == io::ErrorKind::NotFound => {
                write!(f, "`{}` does not exist", path.display())
            }
            Self::BadPath { path, error } => write!(f, "cannot read `{}`: {error}", path.display()),
            Self::NoSolidity { paths } => {
                let quoted: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
                write!(f, "no Solidity files found in {}", quoted.join(", "))
            }
            Self::OnlyLeftOut { path, kinds, example } => write!(
                f,
                "no Solidity project code found in `{}`, only {}, which are left out; \
                 to check them, name their path, as in `sctype {example}`",
                path.display(),
                kinds.join(" and "),
            ),
        }
    }
}

impl std::error::Error for LoadError {}

/// Finds and parses a project, in parallel on the current rayon pool.
pub fn load(options: &LoadOptions) -> Result<Sources, LoadError> {
    let working_dir = Path::new(".").join(&options.working_dir).canonicalize();
    let working_dir =
        working_dir.map_err(|error| LoadError::BadPath { path: options.working_dir.clone(), error })?;
    let named = if options.paths.is_empty() { &[PathBuf::from(".")] } else { &options.paths[..] };
    let discovery = Discovery::new(&working_dir, named, &options.unsaved)?;
    let mut resolver = Resolver::new(&working_dir, &options.remappings, &discovery.targets);

    let beside_named_files = siblings(&working_dir, named);

    // Comparing paths by their components is slow, and canonical ones are equal only as equal text.
    let targets: FxHashSet<_> = discovery.targets.iter().map(|path| path.as_os_str()).collect();
    let mut entries = BTreeMap::new();
    let mut wave = discovery.targets.clone();
    while !wave.is_empty() {
        let read: Vec<_> =
            wave.into_par_iter().map(|path| Entry::read(&working_dir, path, &options.unsaved)).collect();
        let mut imported = Vec::new();
        for mut entry in read {
            for import in &entry.file.ast.imports {
                let resolved = resolver.resolve(&entry.file.path, &import.path);
                if let Some(resolved) =
                    resolved.as_ref().filter(|it| !targets.contains(it.canonical.as_os_str()))
                {
                    imported.push(resolved.canonical.clone());
                    entry.routes.push((resolved.route.clone(), resolved.canonical.clone()));
                }
                entry.imported.push(resolved.map(|resolved| resolved.canonical));
            }
            for path in implementations(&entry.file, &beside_named_files) {
                imported.push(path.clone());
                entry.routes.push((path.clone(), path));
            }
            entries.insert(entry.file.path.clone(), entry);
        }
        wave = imported.into_iter().filter(|path| !entries.contains_key(path)).collect();
    }
    assign_roles(&mut entries, &discovery);

    let is_support =
        |path: &&PathBuf| entries.get(*path).is_none_or(|entry| entry.file.role == Role::Support);
    let left_out = discovery.left_out.iter().chain(entries.keys()).filter(is_support);
    let left_out = left_out.collect::<FxHashSet<_>>().len();
    let unreadable = discovery.unreadable.into_iter().map(|(path, reason)| Problem {
        file: paths::display_from(&working_dir, &path),
        line: 1,
        reason,
    });
    Ok(Sources { left_out, ..link(entries.into_values().collect(), unreadable.collect()) })
}

/// The other Solidity files in the folder of each named file and just below it, by their stems in lower case.
fn siblings(working_dir: &Path, named: &[PathBuf]) -> FxHashMap<String, PathBuf> {
    let files: Vec<_> = named
        .iter()
        .filter_map(|path| working_dir.join(path).canonicalize().ok())
        .filter(|path| path.is_file())
        .collect();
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
    /// Parses `(name, text)` pairs as targets. Imports lead only to each other, by name.
    pub fn from_texts(files: &[(&str, &str)]) -> Sources {
        let entry = |&(name, text): &(&str, &str)| {
            let mut entry = Entry::parse(name.to_owned(), paths::normalize(Path::new(name)), text.to_owned());
            entry.file.role = Role::Target;
            for import in &entry.file.ast.imports {
                let relative = paths::relative_import(&entry.file.path, &import.path);
                entry.imported.push(Some(relative.unwrap_or_else(|| import.path.clone().into())));
            }
            entry
        };
        link(files.iter().map(entry).collect(), BTreeSet::new())
    }
}

/// A file whose imports are still paths.
struct Entry {
    file: SourceFile,
    errors: Vec<SyntaxError>,
    /// Where each import leads.
    imported: Vec<Option<PathBuf>>,
    /// For each imported file that is no target: the path as imported, and the canonical one.
    routes: Vec<(PathBuf, PathBuf)>,
}

impl Entry {
    /// A file that cannot be read is an empty one with an error.
    fn read(working_dir: &Path, path: PathBuf, unsaved: &Unsaved) -> Self {
        let name = paths::display_from(working_dir, &path);
        match read_text(&path, unsaved) {
            Ok(text) => Self::parse(name, path, text),
            Err(message) => Self {
                errors: vec![SyntaxError { offset: 0, message }],
                ..Self::parse(name, path, String::new())
            },
        }
    }

    fn parse(name: String, path: PathBuf, mut text: String) -> Self {
        // Excerpts and fingerprints must not depend on the editor that saved the file.
        if text.starts_with('\u{feff}') || text.contains('\r') {
            text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        }
        let (ast, errors) = parse(&text);
        let line_starts = crate::sources::line_starts(&text);
        let file =
            SourceFile { name, path, text: text.into(), role: Role::Support, ast: ast.into(), line_starts };
        Self { file, errors, imported: Vec::new(), routes: Vec::new() }
    }
}

fn read_text(path: &Path, unsaved: &Unsaved) -> Result<String, String> {
    if let Some(text) = unsaved.get(path) {
        return check_size(text.len() as u64).map(|()| text.to_string());
    }
    let unreadable = |error: io::Error| format!("cannot be read: {error}");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("cannot be read: not a regular file".into());
    }
    check_size(metadata.len())?;
    let text = String::from_utf8(fs::read(path).map_err(unreadable)?);
    Ok(text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

fn check_size(bytes: u64) -> Result<(), String> {
    if bytes > MAX_FILE_MIB << 20 {
        Err(format!("larger than the limit of {MAX_FILE_MIB} MiB"))
    } else {
        Ok(())
    }
}

/// Marks the targets and the project code that they reach. The rest stays support.
fn assign_roles(entries: &mut BTreeMap<PathBuf, Entry>, discovery: &Discovery) {
    let mut pending: Vec<_> = discovery.targets.iter().map(|path| (path.clone(), Role::Target)).collect();
    let mut judged = FxHashSet::default();
    while let Some((path, role)) = pending.pop() {
        let Some(entry) = entries.get_mut(&path) else { continue };
        entry.file.role = role;
        for (route, canonical) in std::mem::take(&mut entry.routes) {
            // A link in `node_modules` or `lib` leads to a dependency, wherever that is kept.
            if judged.insert(route.clone())
                && discovery.is_project_code(&route)
                && (route == canonical || discovery.is_project_code(&canonical))
            {
                pending.push((canonical, Role::Imported));
            }
        }
    }
}

/// Numbers the files and points their imports at each other.
fn link(mut entries: Vec<Entry>, mut problems: BTreeSet<Problem>) -> Sources {
    entries.sort_by(|a, b| a.file.name.cmp(&b.file.name));
    let ids: FxHashMap<_, _> =
        entries.iter().map(|entry| entry.file.path.clone()).zip((0..).map(FileId)).collect();
    let mut missing_imports = BTreeSet::new();
    let mut files = Vec::with_capacity(entries.len());
    for Entry { mut file, errors, imported, .. } in entries {
        for (import, path) in Arc::make_mut(&mut file.ast).imports.iter_mut().zip(imported) {
            import.file = path.and_then(|path| ids.get(&path).copied());
            if import.file.is_none() {
                missing_imports.insert(import.path.clone());
            }
        }
        if file.role != Role::Support {
            problems.extend(errors.into_iter().map(|error| Problem {
                file: file.name.clone(),
                line: file.position(error.offset).0,
                reason: error.message,
            }));
        }
        files.push(file);
    }
    Sources {
        files,
        problems: problems.into_iter().collect(),
        missing_imports: missing_imports.into_iter().collect(),
        left_out: 0,
    }
}
