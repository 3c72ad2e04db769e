//! Which project and commit a report speaks of.

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    process::{Command, Stdio},
    thread,
};

use sctype::{
    Commit, Project,
    syntax::{SourceFile, Sources, display_from},
};

/// Folders whose names say nothing of the project.
const NAMELESS: [&str; 4] = ["src", "contracts", "packages", "solidity"];

pub fn identify(sources: &Sources) -> Project {
    let files: Vec<_> = sources.files.iter().filter(|file| file.role.is_reported()).collect();
    let Some(folder) = common_folder(sources) else { return Project::default() };
    let mut names = folder.iter().rev().map(|name| name.to_string_lossy());
    let name = names.find(|name| !NAMELESS.contains(&name.as_ref())).unwrap_or_default();
    Project { name: name.into_owned(), commit: commit(folder, &files) }
}

/// The innermost folder that holds the whole package of each file that is reported on.
fn common_folder(sources: &Sources) -> Option<&Path> {
    let folders = sources.packages.iter().flat_map(|package| {
        let files = package.files.iter().map(|&id| sources.file(id)).filter(|file| file.role.is_reported());
        files.filter_map(|file| package.root.as_deref().or(file.path.parent()))
    });
    folders.reduce(|a, b| a.ancestors().find(|above| b.starts_with(above)).unwrap_or(a))
}

/// Absent without git, and for code that only lies inside some checkout, such as an ignored download.
///
/// It compares the texts itself, because `git status` would run the filters that the checkout configures.
fn commit(folder: &Path, files: &[&SourceFile]) -> Option<Commit> {
    let head = git(folder).args(["rev-parse", "--verify", "HEAD"]).output().ok()?;
    let id = String::from_utf8(head.stdout).ok().filter(|_| head.status.success())?.trim().to_owned();

    let names = files.iter().map(|file| display_from(folder, &file.path).replace('\n', " "));
    let requests: String = names.map(|name| format!("{id}:./{name}\n")).collect();
    let mut reader = git(folder).args(["cat-file", "--batch"]).stdin(Stdio::piped()).spawn().ok()?;
    let (mut input, mut output) = (reader.stdin.take()?, BufReader::new(reader.stdout.take()?));
    let matches: Vec<_> = thread::scope(|scope| {
        // git answers as it reads, so writing everything first could fill both pipes.
        scope.spawn(move || input.write_all(requests.as_bytes()));
        files.iter().filter_map(|file| Some(is_same(&next_object(&mut output)?, &file.text))).collect()
    });
    _ = reader.wait();
    let changed = files.len() - matches.iter().filter(|&&is_same| is_same).count();
    (!matches.is_empty()).then_some(Commit { id, changed })
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // With no protocol allowed, a partial clone cannot fetch what it lacks.
    git.arg("-C").arg(folder).args(["-c", "core.fsmonitor=false"]).env("GIT_ALLOW_PROTOCOL", "");
    git.stdout(Stdio::piped()).stderr(Stdio::null());
    git
}

/// An answer is `ID TYPE SIZE`, the bytes and a line break, or else `NAME missing`.
fn next_object(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let size: u64 = header.trim_end().rsplit(' ').next()?.parse().ok()?;
    let mut bytes = Vec::new();
    output.take(size + 1).read_to_end(&mut bytes).ok()?;
    bytes.pop();
    Some(bytes)
}

/// A checkout may change line ends, and the loaded text has no byte order mark.
fn is_same(committed: &[u8], text: &str) -> bool {
    let committed = String::from_utf8_lossy(committed);
    committed.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n") == text
}
