"""Times whole processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmark.command import UsageError

TIME_LIMIT_SECONDS = 600
# getrusage counts bytes on macOS and KiB elsewhere.
MAXRSS_IN_A_MIB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Process:
    arguments: Sequence[str | Path]
    cwd: Path
    # The exit codes of a run that did its work.
    codes: tuple[int, ...] = (0,)
    environment: Mapping[str, str] | None = None
    stdin: bytes = b""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float


def side_by_side(processes: Sequence[Process], runs: int) -> list[Cost]:
    """The median time and the highest memory of each. They take turns, so that load slows all alike."""
    rounds = [[once(process) for process in processes] for _ in range(runs)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.peak_mib for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def once(process: Process) -> Cost:
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(process.stdin)
        stdin.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(
            process.arguments,
            cwd=process.cwd,
            env=process.environment,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
        )
        limit = threading.Timer(TIME_LIMIT_SECONDS, child.kill)
        limit.start()
        try:
            # Unlike `wait`, this gives the memory of one child.
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            limit.cancel()
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in process.codes:
            stderr.seek(0)
            shown = " ".join(map(str, process.arguments))
            reason = f"exit code {child.returncode} after {seconds:.1f} s"
            complaint = stderr.read()[-2000:].decode(errors="replace")
            raise UsageError(f"`{shown}` in {process.cwd}: {reason}\n{complaint}")
    return Cost(seconds, usage.ru_maxrss / MAXRSS_IN_A_MIB)
