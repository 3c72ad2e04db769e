//! Reads remappings from the configuration files in one folder.
//!
//! A file that is malformed adds nothing; its imports then show up as missing.

use std::path::{Path, PathBuf};

use super::foundry::Foundry;
use super::paths::{self, read_settings};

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
    pub foundry: Option<Foundry>,
    /// Where Brownie installs packages, which is for the user and not in the project.
    pub brownie_packages: Option<PathBuf>,
}

impl Config {
    pub fn read(root: &Path) -> Self {
        let mut config = Self::default();
        config.add(root, read_settings(&root.join("remappings.txt")).lines());
        let foundry = Foundry::read(root);
        config.add(root, foundry.iter().flat_map(|it| &it.remappings).map(String::as_str));
        let brownie = ["brownie-config.yaml", "brownie-config.yml"].map(|name| root.join(name));
        if let Some(path) = brownie.iter().find(|path| path.is_file()) {
            config.brownie_packages = std::env::home_dir().map(|home| home.join(".brownie/packages"));
            config.add_brownie(root, &read_settings(path));
        }
        sort_by_preference(&mut config.remappings);
        Self { foundry, ..config }
    }

    /// Foundry's `libs`, but for `node_modules`, which is too large to list.
    pub fn library_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.foundry.iter().flat_map(|it| &it.libs).filter(|it| !it.ends_with("node_modules")).cloned()
    }

    fn add<'a>(&mut self, root: &Path, lines: impl IntoIterator<Item = &'a str>) {
        self.remappings.extend(lines.into_iter().filter_map(|line| Remapping::parse(root, line)));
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
        if let Some(packages) = self.brownie_packages.clone() {
            self.add(&packages, entries);
        }
    }
}
