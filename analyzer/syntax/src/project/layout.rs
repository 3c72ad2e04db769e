//! Tells project code from tests, mocks, scripts, build output and dependencies.

use std::path::Path;

use super::paths;

/// Why a file or folder is not project code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LeftOut {
    Test,
    Mock,
    Script,
    Output,
    Dependency,
}

impl LeftOut {
    pub fn plural(self) -> &'static str {
        match self {
            Self::Test => "tests",
            Self::Mock => "mocks",
            Self::Script => "scripts",
            Self::Output => "build output",
            Self::Dependency => "dependencies",
        }
    }
}

/// Files that mark the root of a project. A `package.json` does not: source folders have them too.
const ROOT_MARKERS: [&str; 10] = [
    "foundry.toml",
    "remappings.txt",
    ".gitmodules",
    "hardhat.config.js",
    "hardhat.config.ts",
    "hardhat.config.cjs",
    "brownie-config.yaml",
    "brownie-config.yml",
    "truffle-config.js",
    "truffle.js",
];

const SOURCE_FOLDERS: [&str; 2] = ["src", "contracts"];

/// Judges a file by the part of its path below `base`.
pub(super) fn classify(base: &Path, file: &Path) -> Option<LeftOut> {
    let folders = file.ancestors().skip(1).take_while(|&folder| folder != base);
    folders.filter_map(|folder| classify_folder(base, folder)).last().or_else(|| classify_file(base, file))
}

/// Judges one folder below `base`, whatever the folders between them are.
pub(super) fn classify_folder(base: &Path, folder: &Path) -> Option<LeftOut> {
    let parent = folder.parent()?;
    let name = paths::name(folder).to_ascii_lowercase();
    let is_dependency = match name.as_str() {
        "node_modules" => true,
        "lib" => is_project_root(parent),
        "deps" | "dependencies" => !is_in_sources(parent),
        "out" | "artifacts" | "cache" | "build" if !is_in_sources(parent) => return Some(LeftOut::Output),
        _ if name.starts_with('.') => true,
        // Whoever names the folder of dependencies means those in it.
        _ if name.starts_with('@') => parent != base || paths::name(base) != "node_modules",
        _ => parent != base && paths::name(parent) == "lib" && is_package(folder),
    };
    if is_dependency { Some(LeftOut::Dependency) } else { classify_folder_name(folder) }
}

fn classify_folder_name(folder: &Path) -> Option<LeftOut> {
    let name = snake_case(paths::name(folder));
    match name.as_str() {
        "script" | "scripts" => return Some(LeftOut::Script),
        "flat" | "flats" | "flatten" | "flattened" | "crytic-export" => return Some(LeftOut::Output),
        "testcontracts" | "testhelpers" | "testutils" => return Some(LeftOut::Test),
        _ => {}
    }
    // By whole words, so that `forge-test` and `testFoundry` count and `attestations` does not.
    name.split(['-', '_', '.']).find_map(|word| match word {
        "test" | "tests" | "testing" | "echidna" | "medusa" | "certora" | "halmos" => Some(LeftOut::Test),
        "fuzz" | "fuzzing" | "harness" | "harnesses" => Some(LeftOut::Test),
        "mock" | "mocks" | "mockups" => Some(LeftOut::Mock),
        _ => None,
    })
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (previous, letter) in std::iter::once('_').chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// Judges a file below `base` by its name alone.
pub(super) fn classify_file(base: &Path, file: &Path) -> Option<LeftOut> {
    let name = paths::name(file).to_ascii_lowercase();
    let stem = name.strip_suffix(".sol").unwrap_or(&name);
    let last_word = stem.rsplit_once(['.', '_', '-']).map(|(_, word)| word);
    let kind = match last_word {
        _ if stem.ends_with(".t") => LeftOut::Test,
        _ if stem.ends_with(".s") => LeftOut::Script,
        _ if stem.starts_with("mock") || stem.ends_with("mock") => LeftOut::Mock,
        _ if stem.ends_with("flattened") => LeftOut::Output,
        Some("flat" | "flatten") => LeftOut::Output,
        _ => return None,
    };
    // Whoever names `test/` means the `*.t.sol` in it.
    let is_wanted = |folder: &Path| classify_folder_name(folder) == Some(kind);
    let mut named = base.ancestors().take_while(|folder| !is_project_root(folder)).take(2);
    (!named.any(is_wanted)).then_some(kind)
}

fn is_project_root(folder: &Path) -> bool {
    has_root_marker(folder) || !SOURCE_FOLDERS.contains(&paths::name(folder)) && has_source_folder(folder)
}

/// Whether a source folder is nearer above than the root of a project.
fn is_in_sources(folder: &Path) -> bool {
    let mut below_root = folder.ancestors().take_while(|folder| !is_project_root(folder));
    below_root.any(|folder| SOURCE_FOLDERS.contains(&paths::name(folder)))
}

fn is_package(folder: &Path) -> bool {
    has_root_marker(folder) || folder.join("package.json").exists() || folder.join("src").is_dir()
}

fn has_root_marker(folder: &Path) -> bool {
    ROOT_MARKERS.iter().any(|marker| folder.join(marker).exists())
}

fn has_source_folder(folder: &Path) -> bool {
    SOURCE_FOLDERS.iter().any(|name| folder.join(name).is_dir())
}
