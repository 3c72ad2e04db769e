"""Runs sctype on the cached sources, as they are or with a bug's fix applied."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmark import progress
from benchmark.layout import CACHE
from benchmark.manifest import Command, Edit

PROCESSES = 2
TIME_LIMIT_SECONDS = 60


@dataclass(frozen=True)
class Job:
    directory: Path
    command: Command
    fix: tuple[Edit, ...] = ()


@dataclass(frozen=True, order=True)
class Finding:
    """An error-level finding. Its file is relative to the job's directory."""

    file: str
    line: int
    column: int
    rule: str
    category: str
    function: str
    message: str

    @property
    def key(self) -> tuple[str, int, str]:
        """What stays the same under a fix, which may move columns but never lines."""
        return self.file, self.line, self.rule


@dataclass(frozen=True)
class Run:
    errors: tuple[Finding, ...] = ()
    skipped: tuple[str, ...] = ()
    lines: int = 0
    operations: int = 0
    checked: int = 0
    annotations: int = 0
    warnings: tuple[str, ...] = ()
    seconds: float = 0.0
    # Why there is no report: a crash or a time-out.
    failure: str | None = None


def run_all(binary: Path, jobs: Iterable[Job], title: str) -> dict[Job, Run]:
    """Runs each distinct job once."""
    distinct = list(dict.fromkeys(jobs))
    pool = ThreadPoolExecutor(PROCESSES)
    try:
        pending = {job: pool.submit(run, binary, job) for job in distinct}
        return {job: pending[job].result() for job in progress.over(title, distinct, _describe)}
    finally:
        pool.shutdown(cancel_futures=True)


def run(binary: Path, job: Job) -> Run:
    if not job.fix:
        return _call(binary, job.directory, job.command)
    # Hard links need the copy on the file system of the cache.
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="fixed-", dir=CACHE) as scratch:
        copy = Path(scratch) / job.directory.name
        make_fixed_copy(job.directory, copy, job.fix)
        return _call(binary, copy, job.command)


def make_fixed_copy(original: Path, copy: Path, fix: tuple[Edit, ...]) -> None:
    shutil.copytree(original, copy, copy_function=os.link)
    for edit in reversed(fix):
        apply(edit, copy)


def apply(edit: Edit, copy: Path) -> None:
    path = copy / edit.file
    content = path.read_bytes()
    # Writing through the link would change the original too.
    path.unlink()
    path.write_bytes(content[: edit.start] + edit.text.encode() + content[edit.end :])


def _describe(job: Job) -> str:
    return job.directory.name


def _call(binary: Path, directory: Path, command: Command) -> Run:
    started = time.perf_counter()
    try:
        process = subprocess.run(
            [binary, "--format", "json", *command.arguments],
            cwd=directory / command.cwd,
            capture_output=True,
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Run(failure=f"no result after {TIME_LIMIT_SECONDS} s", seconds=TIME_LIMIT_SECONDS)
    seconds = time.perf_counter() - started

    if process.returncode not in (0, 1, 2) or not process.stdout.startswith(b"{"):
        complaint = " ".join(process.stderr.decode(errors="replace").split())[:200]
        return Run(failure=f"exit code {process.returncode}: {complaint}", seconds=seconds)
    return _read_report(json.loads(process.stdout), command.cwd, seconds)


def _read_report(report: dict[str, Any], cwd: str, seconds: float) -> Run:
    def file_of(entry: dict[str, Any]) -> str:
        return Path(os.path.normpath(Path(cwd) / entry["file"])).as_posix()

    summary = report["summary"]
    return Run(
        errors=tuple(
            Finding(file_of(f), f["line"], f["column"], f["rule"], f["class"], f["function"], f["message"])
            for f in report["findings"]
            if f["level"] == "error"
        ),
        skipped=tuple(f"{file_of(s)}:{s['line']}: {s['reason']}" for s in summary["skipped"]),
        lines=summary["lines"],
        operations=summary["operations"],
        checked=summary["checked"],
        annotations=summary["annotations"],
        warnings=tuple(f"{file_of(f)}:{f['line']}" for f in report["findings"] if f["level"] == "warning"),
        seconds=seconds,
    )
