//! The files that a command writes. None is ever half written, and none replaces a user's own.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
};

use sctype_report::Baseline;
use serde_json::{Map, Value};

use super::output::print;

/// How the names of sources, settings and declarations end. Even a new one would be read by the next run.
const INPUTS: [(&str, &str); 5] = [
    (".sol", "a Solidity file"),
    (".toml", "a configuration file"),
    ("remappings.txt", "a configuration file"),
    ("_types.txt", "a type file"),
    ("_ftypes.txt", "a type file"),
];

/// Parses the argument of `--json` or `--sarif`. A forgotten file name, as in `--json Vault.sol`, must not
/// cost the file that follows.
pub fn report(argument: &str) -> Result<PathBuf, String> {
    let is_named_as_report = argument.ends_with(".json") || argument.ends_with(".sarif");
    parse(argument, "report", |text| match serde_json::from_str::<Map<String, Value>>(text) {
        Ok(keys) => keys.is_empty() || keys.contains_key("runs") || keys.contains_key("success"),
        // What starts like an object may be settings with comments, or a baseline in the middle of a merge.
        Err(_) => is_named_as_report && !text.contains('{'),
    })
}

/// Parses the argument of `--write-baseline`.
pub fn baseline(argument: &str) -> Result<PathBuf, String> {
    if is_standard_output(argument.as_ref()) {
        return Err("expected the name of a file".into());
    }
    parse(argument, "baseline", |text| Baseline::parse(text).is_ok())
}

fn parse(argument: &str, kind: &str, is_replaceable: impl Fn(&str) -> bool) -> Result<PathBuf, String> {
    let path = PathBuf::from(argument);
    if is_stream(&path) {
        return Ok(path);
    }
    let target = resolve(&path);
    let name = target.to_string_lossy().to_lowercase();
    if let Some((_, input)) = INPUTS.iter().find(|(ending, _)| name.ends_with(ending)) {
        return Err(format!("expected a file to write, not {input}"));
    }
    if target.is_file() {
        let bytes = fs::read(&target).map_err(|error| format!("cannot tell what the file holds: {error}"))?;
        let text = String::from_utf8_lossy(&bytes);
        if !text.trim().is_empty() && !is_replaceable(&text) {
            return Err(format!("the file exists and is no {kind} of sctype's; name another, or delete it"));
        }
    }
    Ok(path)
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

/// The same for every spelling of a file, which need not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let through_folder = || {
        let path = Path::new(".").join(path);
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(through_folder).unwrap_or_else(|| path.to_owned())
}

/// Whatever happens, a file is left either as it was or complete.
pub fn write(path: &Path, text: &str) -> Result<(), String> {
    if is_standard_output(path) {
        return print(text);
    }
    let written = if is_stream(path) {
        File::options().append(true).open(path).and_then(|mut stream| stream.write_all(text.as_bytes()))
    } else {
        // Renaming onto a link would replace the link.
        replace(&resolve(path), text)
    };
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// A pipe, a device or an open descriptor, which renaming would destroy or miss.
fn is_stream(path: &Path) -> bool {
    is_standard_output(path)
        || ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|open| path.starts_with(open))
        || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

fn replace(target: &Path, text: &str) -> io::Result<()> {
    let permissions = fs::metadata(target).ok().map(|it| it.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let draft = target.with_added_extension(format!("{}.tmp", process::id()));
    let mut file = File::create_new(&draft)?;
    let written = (permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions)))
        .and_then(|()| file.write_all(text.as_bytes()))
        .and_then(|()| file.sync_all());
    drop(file);
    // The first error is the one that explains the failure.
    written.and_then(|()| fs::rename(&draft, target)).inspect_err(|_| _ = fs::remove_file(&draft))
}
