//! Small helpers for paths.

use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..` as solc does: by the text alone.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// Where an import that starts with `./` or `../` leads. Absent for any other import.
pub(crate) fn relative_import(importer: &Path, import: &str) -> Option<PathBuf> {
    let is_relative = import.starts_with("./") || import.starts_with("../");
    is_relative.then(|| normalize(&importer.with_file_name(import)))
}

/// The deepest folder that holds both paths.
pub(crate) fn common_ancestor<'a>(first: &'a Path, second: &Path) -> &'a Path {
    first.ancestors().find(|ancestor| second.starts_with(ancestor)).unwrap_or(Path::new(""))
}

/// The way from `folder` to `path`, with `/`.
pub fn display_from(folder: &Path, path: &Path) -> String {
    let shared = common_ancestor(folder, path).components().count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let steps: Vec<_> = up.chain(path.iter().skip(shared).map(|name| name.to_string_lossy())).collect();
    if steps.is_empty() { ".".into() } else { steps.join("/") }
}

/// The last component, or nothing if that is not text.
pub(crate) fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("")
}

/// The text of a configuration file. One that is absent or cannot be read says nothing.
pub(crate) fn read_settings(path: &Path) -> String {
    crate::text::read(path).unwrap_or_default().text
}
