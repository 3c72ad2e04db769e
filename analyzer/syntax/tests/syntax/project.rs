//! A project in a temporary folder.

use std::fs;
use std::path::PathBuf;

use sctype_syntax::{LoadError, LoadOptions, Role, Sources, load};
use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    /// Each file is `path`, or `path import import..`.
    pub fn new(files: &[&str]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for file in files {
            let mut words = file.split(' ');
            let path = words.next().unwrap();
            project.write(path, words.map(|import| format!("import '{import}';")).collect::<String>());
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn try_load(&self, working_dir: &str, path: &str) -> Result<Sources, LoadError> {
        load(&LoadOptions {
            working_dir: self.path(working_dir),
            paths: vec![path.into()],
            ..Default::default()
        })
    }

    pub fn load(&self, working_dir: &str, path: &str) -> Sources {
        self.try_load(working_dir, path).unwrap()
    }
}

pub fn names(sources: &Sources, role: Role) -> Vec<&str> {
    sources.files.iter().filter(|file| file.role == role).map(|file| file.name.as_str()).collect()
}

/// Where each import of a file leads, or `?`.
pub fn imports<'a>(sources: &'a Sources, name: &str) -> Vec<&'a str> {
    let file = sources.files.iter().find(|file| file.name == name).unwrap();
    file.ast.imports.iter().map(|import| import.file.map_or("?", |id| &sources.file(id).name)).collect()
}
