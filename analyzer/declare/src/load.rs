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
        Self::load_with(working_dir, types, sources, None)
    }

    /// Like [`Declarations::load`], as if sctype.toml held this text.
    pub fn load_with(
        working_dir: &Path,
        types: &[PathBuf],
        sources: &Sources,
        text: Option<&str>,
    ) -> io::Result<Self> {
        let working_dir = at(working_dir, Path::new(".").join(working_dir).canonicalize())?;
        let index = Index::new(sources);
        let type_files = type_files::candidates(&working_dir, types, sources, &index)?;
        let path = config::find(&working_dir, types, sources)?;
        let file = match (text, &path) {
            (Some(text), _) => {
                Some(Candidate { name: config::FILE_NAME.into(), text: text.into(), named: true })
            }
            (None, path) => {
                path.as_ref().map(|path| Candidate::read(path, &working_dir, true)).transpose()?
            }
        };
        // Its paths start from its folder, unless that is outside the project.
        let holds_sources = |folder: &&Path| sources.files.iter().any(|file| file.path.starts_with(folder));
        let root = path.as_deref().and_then(Path::parent).filter(holds_sources).unwrap_or(&working_dir);
        Ok(Self::from_files(
            file.map(|file| Config { file, root: Some(root.to_owned()) }),
            type_files,
            &index,
        ))
    }

    /// The sctype.toml that [`Declarations::load`] reads, with its text, or else where it would be.
    pub fn config_file(
        working_dir: &Path,
        types: &[PathBuf],
        sources: &Sources,
    ) -> io::Result<(PathBuf, Option<String>)> {
        let working_dir = at(working_dir, Path::new(".").join(working_dir).canonicalize())?;
        Ok(match config::find(&working_dir, types, sources)? {
            Some(path) => (path.clone(), Some(at(&path, std::fs::read_to_string(&path))?)),
            None => {
                let elsewhere =
                    config::common_folder(sources).filter(|folder| !folder.starts_with(&working_dir));
                (elsewhere.unwrap_or(working_dir).join(config::FILE_NAME), None)
            }
        })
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
        let read_own = || {
            let mut declarations = type_files::read(type_files, index);
            let dialects = config.map(|config| config.read(index, &mut declarations)).unwrap_or_default();
            comments::read(index, &dialects, &mut declarations);
            declarations
        };
        let (mut declarations, built_in) = rayon::join(read_own, built_in_models);
        declarations.problems.sort_by(|a, b| a.place.cmp(&b.place));
        declarations.models.sort_by_key(|model| !model.is_trusted);
        declarations.models.extend(built_in);
        declarations
    }
}
