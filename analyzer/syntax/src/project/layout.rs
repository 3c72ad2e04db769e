//! Tells project code from the rest by where it lies: by the framework's settings, and then by names.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::paths;
use super::roots::{Roots, SOURCE_FOLDERS};
use crate::Kind;

/// Why a file or folder is not project code.
#[derive(Clone)]
pub(crate) struct Exclusion {
    pub kind: Kind,
    /// The file itself, or a folder above it.
    pub culprit: PathBuf,
    /// Ends a sentence that starts with the culprit's name.
    pub reason: &'static str,
}

type Verdict = Option<(Kind, &'static str)>;

const TEST_NAME: Verdict = Some((Kind::Test, "is named for tests"));
const MOCK_NAME: Verdict = Some((Kind::Mock, "is named for mocks"));
const SCRIPT_NAME: Verdict = Some((Kind::Script, "is named for scripts"));
const OUTPUT_NAME: Verdict = Some((Kind::Output, "is named for build output"));
const INSTALLED: Verdict = Some((Kind::Dependency, "holds installed packages"));

/// Judges what lies below one folder, which itself is taken to be wanted.
pub(super) struct Layout {
    base: PathBuf,
    /// Whoever names `test/` means the tests in it.
    pub wanted: Vec<Kind>,
    is_in_package: bool,
}

impl Layout {
    pub fn below(base: &Path, roots: &mut Roots) -> Self {
        // Outside any package, the folders far above say nothing about this one.
        let is_in_package = roots.at(base).package.is_some();
        let within = base.ancestors().take(if is_in_package { usize::MAX } else { 2 });
        let within: Vec<_> = within.take_while(|folder| !roots.at(folder).is_root).collect();
        let wanted = within.into_iter().filter_map(|folder| Some(judge_folder(folder, roots)?.0));
        Self { base: base.to_owned(), wanted: wanted.collect(), is_in_package }
    }

    /// Judges a file by all of its path below the base. A dependency is one whatever else it is.
    pub fn path(&self, file: &Path, roots: &mut Roots) -> Option<Exclusion> {
        let folders = file.ancestors().skip(1).take_while(|&folder| folder != self.base);
        let exclusions = folders.filter_map(|folder| self.folder(folder, roots));
        exclusions.max_by_key(|it| it.kind == Kind::Dependency).or_else(|| self.file(file))
    }

    /// Judges one folder, whatever the folders above it are.
    pub fn folder(&self, folder: &Path, roots: &mut Roots) -> Option<Exclusion> {
        let (kind, reason) = judge_folder(folder, roots)?;
        let is_wanted = match kind {
            // Whoever names a folder of dependencies means those in it, but not theirs.
            Kind::Dependency => {
                folder.parent() == Some(&self.base)
                    && matches!(paths::name(&self.base), "lib" | "node_modules")
                    && !paths::name(folder).starts_with('.')
            }
            _ => self.is_in_package && self.wanted.contains(&kind),
        };
        (!is_wanted).then(|| Exclusion { kind, culprit: folder.into(), reason })
    }

    /// Judges a file by its name alone.
    pub fn file(&self, file: &Path) -> Option<Exclusion> {
        let (kind, reason) = judge_file_name(paths::name(file))?;
        (!self.wanted.contains(&kind)).then(|| Exclusion { kind, culprit: file.into(), reason })
    }
}

/// No installer puts a Solidity file directly into `lib`. Where one lies, the project keeps code of its
/// own there, which may be anything that is in no package.
pub(super) fn is_loose(file: &Path, exclusion: &Exclusion, roots: &mut Roots) -> bool {
    let mut between = file.ancestors().skip(1).take_while(|&folder| folder != exclusion.culprit);
    exclusion.culprit.ends_with("lib")
        && roots.at(&exclusion.culprit).holds.solidity
        && between.all(|folder| !roots.at(folder).holds.package())
}

fn judge_folder(folder: &Path, roots: &mut Roots) -> Verdict {
    let (parent, name) = (folder.parent()?, paths::name(folder));
    let around = roots.at(parent);
    if let Some(foundry) = &around.foundry {
        if foundry.src.starts_with(folder) {
            return None;
        }
        // Some projects build with Hardhat, and give forge their `contracts` as a library for its tests.
        let libs = foundry.libs.iter().filter(|_| !SOURCE_FOLDERS.contains(&name));
        let libs = libs.map(|lib| (lib, Kind::Dependency, "is among Foundry's `libs`"));
        let mut settings = libs.chain([
            (&foundry.test, Kind::Test, "is Foundry's `test` folder"),
            (&foundry.script, Kind::Script, "is Foundry's `script` folder"),
            (&foundry.out, Kind::Output, "is Foundry's `out` folder"),
        ]);
        if let Some((_, kind, reason)) = settings.find(|setting| setting.0 == folder) {
            return Some((kind, reason));
        }
    }
    if name.starts_with('.') {
        return Some((Kind::Dependency, "is hidden"));
    }
    if matches!(name, "node_modules" | "site-packages") {
        return INSTALLED;
    }
    let holds = roots.at(folder).holds;
    if holds.python_environment || name.starts_with('@') && !is_workspace_scope(folder, roots) {
        return INSTALLED;
    }
    let is_package = if around.is_in_sources { holds.manifest() } else { holds.package() };
    if is_package && paths::name(parent) == "lib" && !around.holds.framework && !around.holds.npm_manifest {
        return Some((Kind::Dependency, "is a package in `lib`"));
    }
    // In the sources, and for a package of a monorepo, these are ordinary words.
    let is_ordinary = around.is_in_sources || holds.framework || holds.npm_manifest && holds.source_folder;
    match name.to_ascii_lowercase().as_str() {
        "flattened" | "crytic-export" => OUTPUT_NAME,
        _ if is_ordinary => judge_folder_words(name),
        "lib" if around.holds.library_list => INSTALLED,
        "deps" | "dependencies" => INSTALLED,
        "out" | "artifacts" | "cache" | "build" | "flat" | "flats" | "flatten" => OUTPUT_NAME,
        "script" | "scripts" => SCRIPT_NAME,
        _ => judge_folder_words(name),
    }
}

/// `packages/@acme` holds a monorepo's own packages, whereas `contracts/@openzeppelin` is a copy.
fn is_workspace_scope(folder: &Path, roots: &mut Roots) -> bool {
    let children = std::fs::read_dir(folder).into_iter().flatten().flatten();
    folder.parent().is_some_and(|parent| parent.ends_with("packages"))
        || children.map(|child| roots.at(&child.path())).any(|child| child.holds.framework)
}

/// `forge-test` and `testFoundry` count, and `attestations` does not.
fn judge_folder_words(name: &str) -> Verdict {
    words(name).iter().find_map(|word| match word.as_str() {
        "test" | "tests" | "testing" | "testcontracts" | "testhelpers" | "testutils" => TEST_NAME,
        "echidna" | "medusa" | "crytic" | "certora" | "halmos" => TEST_NAME,
        "fuzz" | "fuzzing" | "harness" | "harnesses" => TEST_NAME,
        "mock" | "mocks" | "mockups" => MOCK_NAME,
        _ => None,
    })
}

fn judge_file_name(name: &str) -> Verdict {
    let name = name.strip_suffix(".sol").unwrap_or(name);
    let (words, lower) = (words(name), name.to_ascii_lowercase());
    match (&Vec::from_iter(words.iter().map(String::as_str))[..], lower.rsplit_once(['.', '_', '-'])) {
        _ if lower.ends_with(".t") => TEST_NAME,
        _ if lower.ends_with(".s") => SCRIPT_NAME,
        _ if is_named_as_mock(name) => MOCK_NAME,
        // A lone `Test.sol` is as often what a user wants to try out.
        (["test", _, ..], _) => TEST_NAME,
        ([.., "flattened"], _) | (_, Some((_, "flat" | "flatten"))) => OUTPUT_NAME,
        _ => None,
    }
}

pub(super) fn is_named_as_mock(name: &str) -> bool {
    let words = words(name);
    words.first().into_iter().chain(words.last()).any(|word| matches!(word.as_str(), "mock" | "mocks"))
}

/// In lower case and without digits. `ERC20Mock` and `USDCMock` end in `mock`, and `Hammock` does not.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase());
        if letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Editors keep locks and backups in hidden files such as `.#Vault.sol`.
pub(super) fn is_solidity(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sol") && !paths::name(path).starts_with('.')
}

/// Whether there is a Solidity file at any depth.
pub fn holds_solidity(folder: &Path) -> bool {
    let mut entries = WalkDir::new(folder).into_iter().flatten();
    entries.any(|entry| entry.file_type().is_file() && is_solidity(entry.path()))
}
