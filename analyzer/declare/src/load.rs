//! Gathers every kind of declaration.

use std::{
    io,
    path::{Path, PathBuf},
};

use sctype_syntax::Sources;

use crate::{
    Declarations, built_in_models, comments,
    config::{self, Config},
    file::{Candidate, at},
    index::Index,
    type_files,
};

impl Declarations {
    /// Reads the sctype.toml among `types`, which holds files or folders, or else the nearest one at
    /// or above `working_dir`; the unit comments of the sources; and the type files beside the sources,
    /// in `working_dir` and in `types`, of which the later wins. The built-in models follow.
    pub fn load(working_dir: &Path, types: &[PathBuf], sources: &Sources) -> io::Result<Self> {
        let working_dir = at(working_dir, Path::new(".").join(working_dir).canonicalize())?;
        let index = Index::new(sources);
        let type_files = type_files::candidates(&working_dir, types, sources, &index)?;
        Ok(Self::from_files(config::find(&working_dir, types, sources)?, type_files, &index))
    }

    /// Like [`Declarations::load`], for `(file name, text)` pairs.
    pub fn from_texts(files: &[(&str, &str)], sources: &Sources) -> Self {
        let candidate =
            |&(name, text): &(&str, &str)| Candidate { name: name.into(), text: text.into(), named: true };
        let (mut configs, type_files): (Vec<_>, _) =
            files.iter().map(candidate).partition(|file| config::is_config(file.name.as_ref()));
        let config = configs.pop().map(|file| Config { file, root: None });
        Self::from_files(config, type_files, &Index::new(sources))
    }

    fn from_files(config: Option<Config>, type_files: Vec<Candidate>, index: &Index) -> Self {
        let mut declarations = type_files::read(type_files, index);
        let dialects = config.map(|config| config.read(index, &mut declarations)).unwrap_or_default();
        comments::read(index, &dialects, &mut declarations);
        declarations.problems.sort_by(|a, b| a.place.cmp(&b.place));
        declarations.models.sort_by_key(|model| !model.is_trusted);
        declarations.models.extend(built_in_models());
        declarations
    }
}
