"""Runs sctype on the cached sources, as they are or with edits applied."""

import json
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from benchmark import copies, progress, report
from benchmark.layout import CACHE
from benchmark.manifest import Command, Edit
from benchmark.report import Run

PROCESSES = 2
TIME_LIMIT_SECONDS = 60
# Enough to make copying cheap, and few enough to share one project's jobs among the processes.
JOBS_FOR_A_COPY = 40


@dataclass(frozen=True)
class Job:
    directory: Path
    command: Command
    edits: tuple[Edit, ...] = ()


def run_all(binary: Path, jobs: Iterable[Job], title: str) -> dict[Job, Run]:
    """Runs each distinct job once."""
    groups = list(_groups(dict.fromkeys(jobs)))
    pool = ThreadPoolExecutor(PROCESSES)
    try:
        results = pool.map(lambda group: _run_group(binary, group), groups)
        runs: dict[Job, Run] = {}
        for group in progress.over(title, groups, lambda group: group[0].directory.name):
            runs.update(zip(group, next(results), strict=True))
        return runs
    finally:
        pool.shutdown(cancel_futures=True)


def draft(binary: Path, job: Job) -> bytes:
    """What `sctype infer` prints."""
    arguments, folder = ("infer", *job.command.arguments), job.directory / job.command.cwd
    return subprocess.run([binary, *arguments], cwd=folder, capture_output=True, check=False).stdout


def _groups(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    """Jobs that edit one directory share a copy of it. Any other job stands alone."""
    editing: dict[Path, list[Job]] = {}
    for job in jobs:
        if job.edits:
            editing.setdefault(job.directory, []).append(job)
        else:
            yield [job]
    for group in editing.values():
        yield from (group[i : i + JOBS_FOR_A_COPY] for i in range(0, len(group), JOBS_FOR_A_COPY))


def _run_group(binary: Path, jobs: Sequence[Job]) -> list[Run]:
    if not jobs[0].edits:
        return [_call(binary, job.directory, job.command) for job in jobs]
    runs = []
    with copies.linked(jobs[0].directory, CACHE) as copy:
        for job in jobs:
            with copy.edited(job.edits):
                runs.append(_call(binary, copy.directory, job.command))
    return runs


def _call(binary: Path, directory: Path, command: Command) -> Run:
    started = time.perf_counter()
    try:
        process = subprocess.run(
            [binary, *command.arguments, "--format", "json"],
            cwd=directory / command.cwd,
            capture_output=True,
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Run(failure=f"no result after {TIME_LIMIT_SECONDS} s", seconds=TIME_LIMIT_SECONDS)
    seconds = time.perf_counter() - started

    if failure := failure_of(process):
        return Run(failure=failure, seconds=seconds)
    run = report.read(json.loads(process.stdout), command.cwd)
    return replace(run, passed=process.returncode == 0, seconds=seconds)


def failure_of(process: subprocess.CompletedProcess[bytes]) -> str | None:
    """Why a finished sctype left no JSON to read, if it did not."""
    if process.returncode in (0, 1, 2) and process.stdout.startswith(b"{"):
        return None
    complaint = " ".join(process.stderr.decode(errors="replace").split())[:200]
    return f"exit code {process.returncode}: {complaint}"
