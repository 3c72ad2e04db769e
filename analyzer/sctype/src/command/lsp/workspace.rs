//! The open documents, and the analysis of each project that one of them belongs to.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use lsp_types::Uri;
use sctype::{
    Analysis, Detail, Options,
    syntax::{CONFIG_FILE, FileId, config_above},
};

use super::uri;

pub struct Workspace {
    folders: Vec<PathBuf>,
    /// By canonical path, as the analysis knows files.
    documents: BTreeMap<PathBuf, Document>,
    /// By what is checked: a folder, or a file that is in no such folder.
    projects: BTreeMap<PathBuf, Project>,
    /// The bytes of the sctype.toml of each open document, when they were last analysed.
    configs: BTreeMap<PathBuf, Vec<u8>>,
    is_stale: bool,
}

struct Document {
    /// As the editor spells it, which may be through a link.
    uri: Uri,
    version: i32,
    text: Arc<str>,
}

pub struct Project {
    pub options: Options,
    pub analysis: Result<Analysis, String>,
}

impl Workspace {
    pub fn new(folders: &[Uri]) -> Self {
        let folders = folders.iter().filter_map(canonical).collect();
        let (documents, projects, configs) = Default::default();
        Self { folders, documents, projects, configs, is_stale: false }
    }

    pub fn add_folder(&mut self, uri: &Uri) {
        self.folders.extend(canonical(uri));
        self.invalidate();
    }

    pub fn remove_folder(&mut self, uri: &Uri) {
        let removed = canonical(uri);
        self.folders.retain(|folder| Some(folder) != removed.as_ref());
        self.invalidate();
    }

    pub fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        if let Some(path) = canonical(&uri).filter(|path| path.extension().is_some_and(|it| it == "sol")) {
            self.documents.insert(path, Document { uri, version, text: text.into() });
            self.invalidate();
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.retain(|_, document| document.uri != *uri);
        self.invalidate();
    }

    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    pub fn poll(&mut self) {
        self.is_stale |= self.read_configs() != self.configs;
    }

    /// Brings every project up to date, and gives the failures that are new. Absent if nothing has changed.
    pub fn analyze(&mut self) -> Option<Vec<String>> {
        if !std::mem::take(&mut self.is_stale) {
            return None;
        }
        self.configs = self.read_configs();
        let before = std::mem::take(&mut self.projects);
        let mut failures = Vec::new();
        for root in self.documents.keys().map(|path| self.root(path)).collect::<BTreeSet<_>>() {
            let project = Project::new(self.options(&root));
            if let Err(failure) = &project.analysis
                && before.get(&root).is_none_or(|old| old.analysis.as_ref().err() != Some(failure))
            {
                failures.push(failure.clone());
            }
            self.projects.insert(root, project);
        }
        Some(failures)
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.projects.values()
    }

    /// The analysis that holds a document, and its number there.
    pub fn find(&self, uri: &Uri) -> Option<(&Analysis, FileId)> {
        let path = canonical(uri)?;
        let analysis = self.projects.get(&self.root(&path))?.analysis.as_ref().ok()?;
        Some((analysis, analysis.sources.find(&path)?))
    }

    /// A further analysis of a document's project, for what is too slow to work out after every key.
    pub fn analyze_again(&self, uri: &Uri, adjust: impl FnOnce(&mut Options)) -> Option<Analysis> {
        let mut options = self.options(&self.root(&canonical(uri)?));
        adjust(&mut options);
        Project::new(options).analysis.ok()
    }

    pub fn open_uris(&self) -> impl Iterator<Item = &Uri> {
        self.documents.values().map(|document| &document.uri)
    }

    pub fn version(&self, uri: &Uri) -> Option<i32> {
        self.documents.values().find(|document| document.uri == *uri).map(|document| document.version)
    }

    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.documents.get(path).map(|document| document.uri.clone()).or_else(|| uri::from_path(path))
    }

    /// The nearest folder that has an sctype.toml or is open in the editor. Without one, the file itself:
    /// the analysis knows its package, if it has one.
    fn root(&self, file: &Path) -> PathBuf {
        let is_root = |folder: &&Path| {
            self.configs.contains_key(&folder.join(CONFIG_FILE))
                || self.folders.iter().any(|open| open == folder)
        };
        file.ancestors().skip(1).find(is_root).unwrap_or(file).to_owned()
    }

    fn options(&self, root: &Path) -> Options {
        let is_lone_file = self.documents.contains_key(root);
        Options {
            working_dir: root.parent().filter(|_| is_lone_file).unwrap_or(root).to_owned(),
            paths: Vec::from_iter(is_lone_file.then(|| root.to_owned())),
            unsaved: self
                .documents
                .iter()
                .map(|(path, document)| (path.clone(), document.text.clone()))
                .collect(),
            detail: Detail::TypesIn(self.documents.keys().cloned().collect()),
            skips_repairs: true,
            ..Options::default()
        }
    }

    fn read_configs(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = self.documents.keys().filter_map(|path| config_above(path.parent()?));
        // The analysis reports one that cannot be read.
        paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
    }
}

impl Project {
    fn new(options: Options) -> Self {
        let analysis = sctype::analyze(&options).map_err(|error| error.to_string());
        Self { options, analysis }
    }
}

/// A file that has never been saved has a canonical path through the nearest folder that exists.
fn canonical(uri: &Uri) -> Option<PathBuf> {
    let path = uri::to_path(uri)?;
    path.ancestors().find_map(|part| {
        let (mut found, rest) = (part.canonicalize().ok()?, path.strip_prefix(part).ok()?);
        found.extend(rest);
        Some(found)
    })
}
