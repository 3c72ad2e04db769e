//! The `exports` of an npm package, through which Hardhat 3 resolves imports.

use std::path::Path;

use serde_json::{Map, Value};

use super::paths::read_settings;

#[derive(Default)]
pub(super) struct Exports(Map<String, Value>);

/// The package that an import names, and the path within it.
pub(super) fn split(import: &str) -> Option<(&str, &str)> {
    let (at, _) = import.match_indices('/').nth(usize::from(import.starts_with('@')))?;
    Some((&import[..at], &import[at + 1..]))
}

impl Exports {
    pub fn read(package: &Path) -> Self {
        let manifest = serde_json::from_str::<Value>(&read_settings(&package.join("package.json")));
        Self(manifest.ok().and_then(|it| it.get("exports")?.as_object().cloned()).unwrap_or_default())
    }

    /// As in Node, an exact key wins, and then the pattern with the most text before its `*`.
    pub fn resolve(&self, subpath: &str) -> Option<String> {
        let subpath = format!("./{subpath}");
        if let Some(exact) = self.0.get(&subpath) {
            return target(exact).map(str::to_owned);
        }
        let matching = self.0.iter().filter_map(|(key, value)| {
            let (before, after) = key.split_once('*')?;
            Some(((before.len(), key.len()), subpath.strip_prefix(before)?.strip_suffix(after)?, value))
        });
        let (_, matched, value) = matching.max_by_key(|(precedence, ..)| *precedence)?;
        Some(target(value)?.replace('*', matched))
    }
}

/// Hardhat sets no conditions, which leaves `default`.
fn target(value: &Value) -> Option<&str> {
    match value {
        Value::Array(choices) => choices.iter().find_map(target),
        Value::Object(conditions) => target(conditions.get("default")?),
        other => other.as_str(),
    }
}
