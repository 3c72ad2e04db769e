//! The files that a check writes.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
};

use super::output::print;

/// Parses an argument. A forgotten file name, as in `--json Vault.sol`, must not cost the source.
pub fn parse(argument: &str) -> Result<PathBuf, &'static str> {
    if argument.ends_with(".sol") {
        Err("expected a file to write, not a Solidity file")
    } else {
        Ok(argument.into())
    }
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn write(path: &Path, text: &str) -> Result<(), String> {
    if is_standard_output(path) {
        return print(text);
    }
    fs::write(path, text).map_err(|error| describe(path, &error))
}

/// Whatever happens, the file is left either as it was or complete.
pub fn replace(path: &Path, text: &str) -> Result<(), String> {
    // Renaming onto a link would replace the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = target.with_added_extension(format!("{}.tmp", process::id()));
    let mut file = File::create_new(&draft).map_err(|error| describe(path, &error))?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, &target)).map_err(|error| {
        // The first error is the one that explains the failure.
        let _ = fs::remove_file(&draft);
        describe(path, &error)
    })
}

fn describe(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}
