//! Decides which files make up each package, and which of them are reported on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::project::contents::{Harnesses, Uses};
use crate::project::{Exclusion, Found};
use crate::{FileId, Kind, Package, Role, SourceFile, Sources};

/// What is known of a file that was read, besides its text.
pub(crate) struct Node {
    pub found: Found,
    /// The files that it imports, but for dependencies.
    pub imports: Vec<usize>,
    /// The files that its interfaces are named after.
    pub implementations: Vec<usize>,
}

/// Sets the role of each file, and settles the exclusion of each node. A package that was not read
/// whole is no part of the result.
pub(crate) fn gather(
    files: &mut [SourceFile],
    nodes: &mut [Node],
    is_read_whole: impl Fn(&Found) -> bool,
) -> Vec<Package> {
    exclude_harnesses(files, nodes);
    let mut members = BTreeMap::<_, BTreeSet<_>>::new();
    for (index, Node { found, .. }) in nodes.iter().enumerate() {
        if found.exclusion.is_none() && is_read_whole(found) {
            members.entry((found.package.clone(), found.config.clone())).or_default().insert(index);
        }
    }
    members.values_mut().for_each(|members| adopt(members, files, nodes));
    for &index in members.values().flatten() {
        nodes[index].found.exclusion = None;
        files[index].role = if nodes[index].found.is_named { Role::Target } else { Role::Context };
    }
    let mut pending: Vec<_> = (0..files.len()).filter(|&index| files[index].role == Role::Target).collect();
    while let Some(index) = pending.pop() {
        for &used in nodes[index].imports.iter().chain(&nodes[index].implementations) {
            if files[used].role == Role::Context {
                files[used].role = Role::Imported;
                pending.push(used);
            }
        }
    }
    let package = |((root, config), members): ((Option<PathBuf>, _), BTreeSet<usize>)| Package {
        root,
        config,
        files: members.into_iter().map(|index| FileId(index as u32)).collect(),
    };
    members.into_iter().map(package).collect()
}

fn exclude_harnesses(files: &[SourceFile], nodes: &mut [Node]) {
    let harnesses = Harnesses::find(files);
    for (index, (file, Node { found, .. })) in files.iter().zip(nodes).enumerate() {
        if found.exclusion.is_none() && !found.is_wanted {
            found.exclusion = harnesses.judge(index, file, found.is_in_sources).map(|kind| {
                let reason =
                    if kind == Kind::Test { "inherits forge's `Test`" } else { "inherits forge's `Script`" };
                Exclusion { kind, culprit: file.path.clone(), reason }
            });
        }
    }
}

/// Adds the files in no package that the members use, and the left-out ones whose code they deploy.
fn adopt(members: &mut BTreeSet<usize>, files: &[SourceFile], nodes: &[Node]) {
    let (mut uses, mut scanned) = (Uses::default(), BTreeSet::new());
    loop {
        let reached = reachable(members.iter().copied(), |index| {
            let Node { imports, implementations, found } = &nodes[index];
            imports.iter().chain(implementations.iter().filter(|_| found.package.is_none())).copied()
        });
        let (left_out, checked): (Vec<usize>, Vec<usize>) =
            reached.difference(members).partition(|&&index| nodes[index].found.exclusion.is_some());
        if !left_out.is_empty() {
            members.iter().filter(|&&index| scanned.insert(index)).for_each(|&index| uses.add(&files[index]));
        }
        let before = members.len();
        members.extend(checked.into_iter().filter(|&index| nodes[index].found.package.is_none()));
        members.extend(left_out.into_iter().filter(|&index| uses.need(&files[index])));
        if members.len() == before {
            return;
        }
    }
}

fn reachable<Next: Iterator<Item = usize>>(
    starts: impl Iterator<Item = usize>,
    next: impl Fn(usize) -> Next,
) -> BTreeSet<usize> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(index) = pending.pop() {
        if reached.insert(index) {
            pending.extend(next(index));
        }
    }
    reached
}

impl Sources {
    /// Some packages as inference sees them, which is the same whatever paths were named: all of their
    /// code is a target, and what they import from elsewhere is support. Every other file is nameless
    /// and empty, so that a [`FileId`] means the same here as there.
    pub fn view(&self, packages: &[Package]) -> Self {
        let own = packages.iter().flat_map(|package| &package.files).map(|id| id.0 as usize);
        let own: BTreeSet<_> = own.collect();
        let seen = self.imported_by(own.iter().copied());
        let blank = SourceFile::parse(String::new(), PathBuf::new(), Default::default()).0;
        let files = self.files.iter().enumerate().map(|(index, file)| {
            let is_own = own.contains(&index) && file.role != Role::Support;
            let role = if is_own { Role::Target } else { Role::Support };
            SourceFile { role, ..if seen.contains(&index) { file.clone() } else { blank.clone() } }
        });
        let packages = packages.to_vec();
        Self { files: files.collect(), problems: self.problems.clone(), packages, ..Self::default() }
    }

    /// These files and all that they import, directly or not.
    pub(crate) fn imported_by(&self, files: impl Iterator<Item = usize>) -> BTreeSet<usize> {
        reachable(files, |index| {
            self.files[index].ast.imports.iter().filter_map(|it| Some(it.file?.0 as usize))
        })
    }
}
