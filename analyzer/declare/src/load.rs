//! Gathers every kind of declaration.

use std::{
    io,
    path::{Path, PathBuf},
};

use sctype_syntax::{CONFIG_FILE, Sources};

use crate::{
    Declarations, built_in_models, comments,
    config::{self, Config},
    file::{Candidate, canonical_folder},
    index::Index,
    type_files,
};

/// The sctype.toml and the type files that apply to some packages.
#[derive(Clone)]
pub struct Files {
    config: Option<Config>,
    type_files: Vec<Candidate>,
}

impl Files {
    /// `types` holds the files and folders that the user named. `docs/declarations.md` and
    /// `docs/type-files.md` say where the rest are looked for.
    pub fn find(working_dir: &Path, types: &[PathBuf], sources: &Sources) -> io::Result<Self> {
        let working_dir = canonical_folder(working_dir)?;
        let type_files = type_files::candidates(&working_dir, types, sources, &Index::new(sources))?;
        let read = |path: PathBuf| {
            // Its paths start from its folder, unless that is outside the project.
            let holds_sources = |folder: &&Path| sources.files.iter().any(|it| it.path.starts_with(folder));
            let root = Some(path.parent().filter(holds_sources).unwrap_or(&working_dir).to_owned());
            Candidate::read(&path, &working_dir, true).map(|file| Config { file, root, is_shared: false })
        };
        let config = config::find(&working_dir, types, sources)?.map(read).transpose()?;
        Ok(Self { config, type_files })
    }

    /// For one of several packages under one sctype.toml. Its names are then not looked for on disk,
    /// so its problems must come from a reading with all of them.
    pub fn sharing_config(mut self) -> Self {
        self.config.iter_mut().for_each(|config| config.is_shared = true);
        self
    }

    /// As if sctype.toml held this text.
    pub fn with_config(&self, text: &str) -> Self {
        let file = Candidate { name: CONFIG_FILE.into(), text: text.into(), named: true };
        let root = self.config.as_ref().and_then(|config| config.root.clone());
        Self { config: Some(Config { file, root, is_shared: false }), type_files: self.type_files.clone() }
    }

    /// Relative to the working directory.
    pub fn config_name(&self) -> Option<&str> {
        self.config.as_ref().map(|config| config.file.name.as_str())
    }

    /// Those of the sctype.toml and of the type files, but not of drafts or misnamed ones.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_read = |it: &&Candidate| it.named || type_files::contract_of(&it.name).is_some();
        let type_files = self.type_files.iter().filter(is_read).map(|file| file.name.as_str());
        self.config_name().into_iter().chain(type_files)
    }

    /// What these files and the unit comments of the sources declare. The built-in models follow.
    pub fn read(&self, sources: &Sources) -> Declarations {
        let index = &Index::new(sources);
        let read_own = || {
            let mut declarations = type_files::read(self.type_files.clone(), index);
            let dialects = self.config.as_ref().map(|config| config.read(index, &mut declarations));
            comments::read(index, &dialects.unwrap_or_default(), &mut declarations);
            declarations
        };
        let (mut declarations, built_in) = rayon::join(read_own, built_in_models);
        declarations.problems.sort_by(|a, b| a.place.cmp(&b.place));
        declarations.models.sort_by_key(|model| !model.is_trusted);
        declarations.models.extend(built_in);
        declarations
    }
}

impl Declarations {
    /// Like [`Files::read`], for `(file name, text)` pairs.
    pub fn from_texts(files: &[(&str, &str)], sources: &Sources) -> Self {
        let candidate =
            |&(name, text): &(&str, &str)| Candidate { name: name.into(), text: text.into(), named: true };
        let (mut configs, type_files): (Vec<_>, _) =
            files.iter().map(candidate).partition(|file| config::is_config(file.name.as_ref()));
        let config = configs.pop().map(|file| Config { file, root: None, is_shared: false });
        Files { config, type_files }.read(sources)
    }
}
