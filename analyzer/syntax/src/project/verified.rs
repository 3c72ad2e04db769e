//! A verified contract in one file: solc's standard JSON, or what Etherscan wraps around it.
//!
//! Its sources get paths below the file's own, as if it were a folder.

use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::config::{self, Remapping};
use super::layout::Exclusion;
use super::paths;
use crate::{Kind, text};

pub(crate) struct Verified {
    pub root: PathBuf,
    pub files: Vec<(PathBuf, Arc<str>)>,
    /// The contract at the address, where Etherscan names it.
    main: Option<String>,
    remappings: Vec<Remapping>,
}

/// Also by content, because a download is often saved as `.sol`. No Solidity starts with `{`.
pub(super) fn is_verified(path: &Path) -> bool {
    let starts_with_brace = || {
        let mut start = Vec::new();
        std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
            && text::decode(&start).text.trim_start().starts_with('{')
    };
    path.is_file() && (path.extension().is_some_and(|it| it == "json") || starts_with_brace())
}

impl Verified {
    pub fn read(root: &Path) -> Result<Self, String> {
        let document = parse(&text::read(root)?.text)?;
        let answer = document.pointer("/result/0").unwrap_or(&document);
        let main = answer["ContractName"].as_str().map(str::to_owned);
        let input = match answer["SourceCode"].as_str().map(str::trim_start) {
            Some("") => return Err("Etherscan has no verified source for this contract".into()),
            Some(code) if code.starts_with('{') => parse(code)?,
            Some(code) => json!({ format!("{}.sol", main.as_deref().unwrap_or("Main")): {"content": code} }),
            None => document,
        };
        if let Some(language) = input["language"].as_str().filter(|&it| it != "Solidity") {
            return Err(format!("it holds {language}, not Solidity"));
        }
        // For older contracts, Etherscan gives the table of sources alone.
        let sources = input.get("sources").unwrap_or(&input).as_object();
        let sources = sources.filter(|all| all.values().any(|source| source.get("content").is_some()));
        let sources = sources.ok_or("expected Solidity, or JSON with `sources` that have a `content`")?;
        let file = |(name, source): (&String, &Value)| match source["content"].as_str() {
            Some(content) => Ok((inside(root, name.as_ref()), content.into())),
            None => Err(format!("the source `{name}` has no `content`")),
        };
        let lines = input["settings"]["remappings"].as_array().into_iter().flatten();
        let lines = lines.filter_map(Value::as_str);
        let mut remappings: Vec<_> = lines.filter_map(|line| Remapping::parse("".as_ref(), line)).collect();
        config::sort_by_preference(&mut remappings);
        let files = sources.iter().map(file).collect::<Result<_, _>>()?;
        Ok(Self { root: root.to_owned(), files, main, remappings })
    }

    /// Where an import that is not relative leads from a file in `folder`.
    pub fn resolve(&self, folder: &Path, import: &str) -> Option<PathBuf> {
        let folder = folder.strip_prefix(&self.root).ok()?;
        let remapped = self.remappings.iter().find_map(|remapping| remapping.apply(folder, import));
        Some(inside(&self.root, &remapped.unwrap_or_else(|| import.into())))
    }

    /// One for each file. All of them are deployed, so only dependencies are left out, and not even
    /// those if the contract is one of them, as a proxy is.
    pub fn exclusions(&self) -> Vec<Option<Exclusion>> {
        let exclusions: Vec<_> = self.files.iter().map(|(path, _)| self.dependency(path)).collect();
        let is_main = |path: &Path| path.file_stem().and_then(|stem| stem.to_str()) == self.main.as_deref();
        let mut judged = self.files.iter().zip(&exclusions);
        if judged.clone().all(|it| it.1.is_some()) || judged.any(|it| it.1.is_some() && is_main(&it.0.0)) {
            return vec![None; self.files.len()];
        }
        exclusions
    }

    fn dependency(&self, file: &Path) -> Option<Exclusion> {
        let is_installed = |folder: &&Path| match paths::name(folder) {
            "lib" | "dependencies" | "npm" | "https:" | "hardhat" => folder.parent() == Some(&self.root),
            name => name == "node_modules" || name.starts_with('@'),
        };
        let culprit = file.ancestors().skip(1).take_while(|it| *it != self.root).find(is_installed)?;
        Some(Exclusion {
            kind: Kind::Dependency,
            culprit: culprit.into(),
            reason: "holds installed packages",
        })
    }
}

/// Etherscan puts a second pair of braces around standard JSON.
fn parse(text: &str) -> Result<Value, String> {
    let text = text.trim();
    let inner = text.strip_prefix('{').and_then(|it| it.strip_suffix('}')).filter(|it| it.starts_with('{'));
    serde_json::from_str(inner.unwrap_or(text)).map_err(|error| format!("it is not valid JSON: {error}"))
}

/// A source's name may be absolute, or start with `..`.
fn inside(root: &Path, name: &Path) -> PathBuf {
    let name = paths::normalize(name);
    root.components().chain(name.components().filter(|it| matches!(it, Component::Normal(_)))).collect()
}
