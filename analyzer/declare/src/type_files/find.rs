//! Finds type files, and decides which contract each is for.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use sctype_findings::{Finding, Place};
use sctype_syntax::Sources;
use walkdir::WalkDir;

use super::{Dialect, TypeFile, record};
use crate::index::{Index, words};
use crate::{
    file::{Candidate, at, may_describe},
    nearest::nearest,
    problem::problem,
};

const SUFFIXES: [(&str, Dialect); 2] = [("_types.txt", Dialect::Units), ("_ftypes.txt", Dialect::Meanings)];

/// How many edits away from a type file's name another name is taken for a slip.
const SLIP: usize = 4;

/// The files to read, in rising order of precedence.
pub(crate) fn candidates(
    working_dir: &Path,
    types: &[PathBuf],
    sources: &Sources,
    index: &Index,
) -> io::Result<Vec<Candidate>> {
    let list = |folder: &Path| listing(folder, index).unwrap_or_default();
    let own = sources.packages.iter().flat_map(|package| &package.files);
    let own: BTreeSet<_> = own.filter_map(|&id| sources.file(id).path.parent()).collect();
    let mut found = Vec::new();
    for folder in sources.files.iter().filter_map(|file| file.path.parent()).collect::<BTreeSet<_>>() {
        // Beside another package's code, a file is for the contracts there and not for their namesakes.
        let is_meant = |path: &PathBuf| {
            let name = path.to_string_lossy();
            let mut homes =
                index.scopes.iter().filter(|scope| contract_of(&name) == Some(scope.name.as_str()));
            own.contains(folder) || homes.any(|scope| scope.file.path.starts_with(folder))
        };
        found.extend(list(folder).into_iter().filter(is_meant));
    }
    found.extend(sources.packages.iter().filter_map(|package| package.root.as_deref()).flat_map(list));
    found.extend(
        Some(list(working_dir))
            .filter(|it| !it.is_empty() && may_describe(working_dir, sources))
            .into_iter()
            .flatten(),
    );
    let mut paths: Vec<_> = found.into_iter().map(|path| (path, false)).collect();
    for given in types {
        let path = at(given, working_dir.join(given).canonicalize())?;
        if path.is_dir() {
            paths.extend(at(given, listing(&path, index))?.into_iter().map(|path| (path, false)));
        } else if !crate::config::is_config(&path) {
            paths.push((path, true));
        }
    }

    let mut seen = BTreeSet::new();
    let mut candidates = Vec::new();
    for (path, named) in paths.iter().rev().filter(|entry| seen.insert(&entry.0)) {
        let candidate = Candidate::read(path, working_dir, *named)?;
        let is_for_another_run = !named
            && parts(&candidate.name).is_some_and(|(contract, _)| {
                !index.has_contract(contract)
                    && path
                        .parent()
                        .into_iter()
                        .chain([working_dir])
                        .any(|folder| is_declared_nearby(contract, folder))
            });
        if !is_for_another_run {
            candidates.push(candidate);
        }
    }
    candidates.reverse();
    Ok(candidates)
}

/// Separates the type files from the misnamed ones, which are reported.
pub(super) fn identify(candidates: Vec<Candidate>, index: &Index) -> (Vec<TypeFile>, Vec<Finding>) {
    let present: BTreeSet<_> =
        candidates.iter().map(|candidate| base_name(&candidate.name).to_owned()).collect();
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for source in candidates {
        let parts = parts(&source.name);
        let dialect = parts.map_or(Dialect::Units, |parts| parts.1);
        let header = source.lines().find(|line| line.1[0] == "[*c]").and_then(|line| line.1.get(1).copied());
        let mut claimed = parts.map(|parts| parts.0).into_iter().chain(header.filter(|_| source.named));
        if let Some(contract) = claimed.find(|contract| index.has_contract(contract)) {
            files.push(TypeFile { contract: contract.into(), dialect, source });
            continue;
        }
        let name = base_name(&source.name);
        let stated = header.zip(parts).map(|(header, (stem, _))| name.replacen(stem, header, 1));
        let intended = nearest_file_name(stated.as_deref().unwrap_or(name), index);
        // `Vault_types2.txt` beside `Vault_types.txt` is a draft or a backup.
        let is_draft = intended.as_ref().is_some_and(|intended| present.contains(intended));
        let first_record = source.lines().find(|line| record::is_tag(line.1[0])).map(|line| line.0);
        if source.named || parts.is_some() || first_record.is_some() && !is_draft {
            let place = first_record.unwrap_or(Place::Line {
                file: source.name.clone(),
                line: 1,
                text: String::new(),
            });
            let hint =
                intended.map(|intended| format!("; the nearest name is `{intended}`")).unwrap_or_default();
            problems
                .push(problem(place, format!("`{name}` is not named after a contract that was read{hint}")));
        }
    }
    (files, problems)
}

/// The files of a folder that are named like a type file, or nearly so.
fn listing(folder: &Path, index: &Index) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_near = |intended: String| {
            name.len().abs_diff(intended.len()) <= SLIP
                && strsim::osa_distance(&name, &intended.to_lowercase()) <= SLIP
        };
        let may_be_meant = name.ends_with(".txt") || name.contains("type") && !name.ends_with(".sol");
        if may_be_meant
            && entry.path().is_file()
            && (parts(&name).is_some() || file_names(index).any(is_near))
        {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// The names that the project's type files may have.
fn file_names(index: &Index) -> impl Iterator<Item = String> {
    index.contract_names().flat_map(|contract| SUFFIXES.map(|(suffix, _)| format!("{contract}{suffix}")))
}

fn nearest_file_name(name: &str, index: &Index) -> Option<String> {
    let names: Vec<_> = file_names(index).collect();
    nearest(name, names.iter().map(String::as_str)).map(str::to_owned)
}

/// Whether the project has such a contract or struct, although this run did not read it.
pub(crate) fn is_declared_nearby(contract: &str, folder: &Path) -> bool {
    let declares = |text: &str| {
        let is_keyword = |word| matches!(word, "contract" | "library" | "interface" | "struct");
        text.contains(contract)
            && words(text).zip(words(text).skip(1)).any(|pair| is_keyword(pair.0) && pair.1 == contract)
    };
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != "node_modules");
    entries
        .flatten()
        .filter(|entry| {
            entry.file_type().is_file() && entry.path().extension().is_some_and(|own| own == "sol")
        })
        .any(|entry| fs::read(entry.path()).is_ok_and(|bytes| declares(&String::from_utf8_lossy(&bytes))))
}

/// The contract that a type file of this name is for.
pub fn contract_of(name: &str) -> Option<&str> {
    parts(name).map(|(contract, _)| contract)
}

/// The contract and the dialect that a file's name gives.
fn parts(name: &str) -> Option<(&str, Dialect)> {
    SUFFIXES.iter().find_map(|&(suffix, dialect)| Some((base_name(name).strip_suffix(suffix)?, dialect)))
}

fn base_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}
