//! Reads remappings from the configuration files in one folder.
//!
//! A file that is malformed adds nothing; its imports then show up as missing.

use std::fs;
use std::path::{Path, PathBuf};

use super::paths;

/// `context:prefix=target`, with paths relative to `root`.
pub(super) struct Remapping {
    root: PathBuf,
    context: String,
    prefix: String,
    target: String,
}

impl Remapping {
    pub fn parse(root: &Path, line: &str) -> Option<Self> {
        let (from, target) = line.trim().split_once('=')?;
        // The colon of `https://host/=lib/` does not end a context.
        let with_context = from.split_once(':').filter(|(_, prefix)| !prefix.starts_with("//"));
        let (context, prefix) = with_context.unwrap_or(("", from));
        (!prefix.is_empty()).then(|| Self {
            root: root.to_owned(),
            context: context.trim_start_matches("./").to_owned(),
            prefix: prefix.trim().to_owned(),
            target: target.trim().to_owned(),
        })
    }

    /// Where `import` leads from a file in `folder`, if this remapping applies.
    pub fn apply(&self, folder: &Path, import: &str) -> Option<PathBuf> {
        let rest = import.strip_prefix(&self.prefix)?;
        if !self.context.is_empty()
            && !(paths::display_from(&self.root, folder) + "/").starts_with(&self.context)
        {
            return None;
        }
        // Foundry forgives a target that lacks the closing slash of its prefix.
        let slash = if self.prefix.ends_with('/') && !self.target.is_empty() { "/" } else { "" };
        Some(paths::normalize(&self.root.join(format!("{}{slash}{rest}", self.target))))
    }
}

/// Orders remappings as solc prefers them: longest context, then longest prefix.
pub(super) fn sort_by_preference(remappings: &mut [Remapping]) {
    remappings.sort_by_key(|it| std::cmp::Reverse((it.context.len(), it.prefix.len())));
}

#[derive(Default)]
pub(super) struct Config {
    /// In order of preference.
    pub remappings: Vec<Remapping>,
    /// The `libs` of `foundry.toml`.
    pub library_folders: Vec<String>,
}

impl Config {
    pub fn read(root: &Path) -> Self {
        let read = |name: &str| {
            let path = root.join(name);
            let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
        };
        let mut config = Self::default();
        config.add(root, read("remappings.txt").lines());
        config.add_foundry(root, &read("foundry.toml"));
        config.add_brownie(root, &(read("brownie-config.yaml") + &read("brownie-config.yml")));
        sort_by_preference(&mut config.remappings);
        config
    }

    fn add<'a>(&mut self, root: &Path, lines: impl IntoIterator<Item = &'a str>) {
        self.remappings.extend(lines.into_iter().filter_map(|line| Remapping::parse(root, line)));
    }

    fn add_foundry(&mut self, root: &Path, text: &str) {
        let Ok(table) = text.parse::<toml::Table>() else { return };
        // Early versions of Foundry wrote `[default]`.
        let profile = table.get("profile").and_then(|all| all.get("default")).or(table.get("default"));
        let strings = |key: &str| {
            let list = profile.and_then(|profile| profile.get(key)?.as_array());
            list.into_iter().flatten().filter_map(toml::Value::as_str)
        };
        self.add(root, strings("remappings"));
        self.library_folders.extend(strings("libs").map(str::to_owned));
    }

    /// Reads the one YAML list that matters, in block or inline form.
    fn add_brownie(&mut self, root: &Path, text: &str) {
        let lines = text.lines().filter_map(|line| line.split('#').next()).map(str::trim);
        let mut lines = lines.skip_while(|line| !line.starts_with("remappings:"));
        let Some(inline) = lines.next().and_then(|line| line.strip_prefix("remappings:")) else { return };
        let block = lines.take_while(|line| line.is_empty() || line.starts_with(['-', '"', '\'', '[']));
        let entries = std::iter::once(inline).chain(block).flat_map(|line| line.split(','));
        let entries: Vec<_> =
            entries.map(|entry| entry.trim_matches([' ', '-', '"', '\'', '[', ']'])).collect();
        self.add(root, entries.iter().copied());
        // Brownie installs packages for the user and not in the project.
        if let Some(home) = std::env::home_dir() {
            self.add(&home.join(".brownie/packages"), entries);
        }
    }
}
