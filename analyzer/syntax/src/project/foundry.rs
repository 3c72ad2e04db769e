//! The settings of a `foundry.toml`, put together as forge does.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::paths::{self, read_settings};

/// The folders are absolute. A setting that forge would refuse counts as absent.
#[derive(Default)]
pub(super) struct Foundry {
    pub remappings: Vec<String>,
    pub src: PathBuf,
    pub libs: Vec<PathBuf>,
    pub test: PathBuf,
    pub script: PathBuf,
    pub out: PathBuf,
}

impl Foundry {
    pub fn read(root: &Path) -> Option<Self> {
        let path = Some(root.join("foundry.toml")).filter(|path| path.is_file())?;
        let settings = settings(&path, &std::env::var("FOUNDRY_PROFILE").unwrap_or("default".into()));
        let absolute = |folder: &str| paths::normalize(&root.join(folder));
        let folder = |key, usual| absolute(settings.get(key).and_then(Value::as_str).unwrap_or(usual));
        let list = |key| Some(settings.get(key)?.as_array()?.iter().filter_map(Value::as_str));
        let is_like_hardhat = !root.join("src").exists() && root.join("contracts").exists();
        Some(Self {
            remappings: list("remappings").into_iter().flatten().map(str::to_owned).collect(),
            src: folder("src", if is_like_hardhat { "contracts" } else { "src" }),
            libs: list("libs").map_or_else(|| vec![absolute("lib")], |libs| libs.map(absolute).collect()),
            test: folder("test", "test"),
            script: folder("script", "script"),
            out: folder("out", "out"),
        })
    }
}

/// The selected profile over the default one, each over its namesake in the file that is extended.
fn settings(path: &Path, selected: &str) -> Table {
    let read = |path: &Path| read_settings(path).parse::<Table>().unwrap_or_default();
    let own = read(path);
    // Only the selected profile's `extends` counts, and the extended file can have none.
    let extends = profile(&own, selected).remove("extends");
    let option = |key| extends.as_ref()?.get(key)?.as_str();
    let base = option("path").or(extends.as_ref().and_then(Value::as_str));
    let base = base.map(|name| read(&path.with_file_name(name))).unwrap_or_default();
    let joins_lists = option("strategy") != Some("replace-arrays");

    let merged = |name| {
        let mut merged = profile(&base, name);
        for (key, value) in profile(&own, name) {
            match (merged.get_mut(&key), value) {
                (Some(Value::Array(inherited)), Value::Array(more)) if joins_lists => inherited.extend(more),
                (_, value) => _ = merged.insert(key, value),
            }
        }
        merged
    };
    merged("default").into_iter().chain(merged(selected)).collect()
}

fn profile(file: &Table, name: &str) -> Table {
    // Early versions of Foundry wrote `[default]`.
    let found = file.get("profile").and_then(|all| all.get(name)).or(file.get(name));
    found.and_then(Value::as_table).cloned().unwrap_or_default()
}
