"""Brings the pinned sources into the cache, from git or npm."""

import hashlib
import io
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from benchmark.layout import CACHE, CORPUS
from benchmark.manifest import GitFolder, NpmPackage, Origin

CONFIGURATION = (
    "foundry.toml",
    "remappings.txt",
    "package.json",
    "hardhat.config.*",
    "truffle-config.js",
    "truffle.js",
    "brownie-config.y*ml",
)
REGULAR_FILE_MODES = ("100644", "100755")


class SourceError(Exception):
    """A project's sources could not be had."""


def is_cached(origin: Origin) -> bool:
    stamp = _stamp(origin)
    return origin.directory.is_dir() and stamp.is_file() and stamp.read_text() == repr(origin)


def bring(origin: Origin, clones: Path | None) -> None:
    """Replaces the origin's directory with its pinned files."""
    _stamp(origin).unlink(missing_ok=True)
    shutil.rmtree(origin.directory, ignore_errors=True)
    origin.directory.mkdir(parents=True)
    files = _git_files(origin, clones) if isinstance(origin, GitFolder) else _npm_files(origin)
    for path, content in files:
        destination = origin.directory / path
        destination.parent.mkdir(parents=True, exist_ok=True)
        destination.write_bytes(content)
    if isinstance(origin, GitFolder) and origin.folder == ".":
        # A clone has one, and sctype takes it for the root of a project that has no other sign of one.
        (origin.directory / ".git").mkdir()
    # Written last, so that an interrupted export is done again.
    _stamp(origin).parent.mkdir(exist_ok=True)
    _stamp(origin).write_text(repr(origin))


def is_wanted(name: str) -> bool:
    """Whether sctype could read this file. The artifact alone has 1.6 million that it could not."""
    if not name.endswith((".sol", "types.txt")) and "node_modules/" in name:
        return False
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or path.parts.count("node_modules") > 1:
        return False
    return name.endswith((".sol", "types.txt")) or any(map(path.match, CONFIGURATION))


def _stamp(origin: Origin) -> Path:
    name = origin.directory.relative_to(CORPUS).as_posix()
    return CORPUS / ".complete" / hashlib.sha256(name.encode()).hexdigest()[:16]


def _git_files(origin: GitFolder, clones: Path | None) -> Iterator[tuple[str, bytes]]:
    clone = _local_clone(origin, clones) or _download(origin)
    listing = _run(clone, "git", "ls-tree", "-rz", "--full-tree", origin.commit, "--", origin.folder)
    blobs = []
    for entry in listing.split(b"\0")[:-1]:
        header, path = entry.decode(errors="surrogateescape").split("\t", 1)
        name = path.removeprefix(f"{origin.folder}/")
        mode, _, blob = header.split()
        if mode in REGULAR_FILE_MODES and is_wanted(name):
            blobs.append((name, blob))

    request = "".join(f"{blob}\n" for _, blob in blobs).encode()
    answer = io.BytesIO(_run(clone, "git", "cat-file", "--batch", stdin=request))
    for name, _ in blobs:
        size = answer.readline().split()[-1]
        if size == b"missing":
            raise SourceError(f"the clone of {origin.repo} lacks {origin.folder}/{name}")
        yield name, answer.read(int(size))
        answer.readline()


def _local_clone(origin: GitFolder, clones: Path | None) -> Path | None:
    if clones is None:
        return None
    owner, name = origin.repo.split("/")
    layouts = (f"{owner}+{name}/repo", f"{owner}/{name}", f"{owner}/{name}.git", name, f"{name}.git")
    return next((clones / layout for layout in layouts if _has_commit(clones / layout, origin)), None)


def _has_commit(clone: Path, origin: GitFolder) -> bool:
    probe = ["git", "-C", str(clone), "cat-file", "-e", origin.commit]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def _download(origin: GitFolder) -> Path:
    clone = CACHE / "clones" / origin.repo
    if not _has_commit(clone, origin):
        clone.mkdir(parents=True, exist_ok=True)
        _run(clone, "git", "init", "--bare", ".")
        _run(clone, "git", "config", "remote.origin.url", f"https://github.com/{origin.repo}.git")
        _run(clone, "git", "fetch", "--depth=1", "--filter=blob:limit=1m", "origin", origin.commit)
    return clone


def _npm_files(package: NpmPackage) -> Iterator[tuple[str, bytes]]:
    with tempfile.TemporaryDirectory() as scratch:
        _run(Path(scratch), "npm", "pack", "--ignore-scripts", package.spec)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            for member in archive:
                # npm wraps every package in one top folder.
                name = member.name.partition("/")[2]
                if member.isfile() and is_wanted(name) and (content := archive.extractfile(member)):
                    yield name, content.read()


def _run(cwd: Path, *command: str, stdin: bytes = b"") -> bytes:
    try:
        return subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, check=True).stdout
    except FileNotFoundError as error:
        raise SourceError(f"{command[0]} is not installed") from error
    except subprocess.CalledProcessError as error:
        reason = error.stderr.decode(errors="replace").strip()
        raise SourceError(f"`{' '.join(command)}` failed: {reason}") from error
