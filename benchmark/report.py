"""What one run of sctype reported."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True, order=True)
class Finding:
    """Its file is relative to the directory of the project's origin."""

    file: str
    line: int
    column: int
    rule: str
    category: str
    function: str
    message: str
    level: str = "error"
    # 1 is the likeliest to be a bug. Commands that overlap rank one finding differently.
    rank: int = field(default=1, compare=False)
    # What the finding rests on, if the report says.
    evidence: str | None = None
    # What `sctype why` weighs it by, each with its amount.
    signs: tuple[tuple[str, float], ...] = field(default=(), compare=False)

    @property
    def key(self) -> tuple[str, int, str]:
        """What stays the same under a fix, which may move columns but never lines."""
        return self.file, self.line, self.rule

    @property
    def is_error(self) -> bool:
        return self.level == "error"

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Run:
    findings: tuple[Finding, ...] = ()
    skipped: tuple[str, ...] = ()
    # The files and folders that are not project code, such as tests.
    left_out: tuple[str, ...] = ()
    lines: int = 0
    operations: int = 0
    checked: int = 0
    annotations: int = 0
    files_with_assumptions: frozenset[str] = frozenset()
    # From `sctype why`: each expectation, with the places that keep it and that break it.
    habits: tuple[tuple[str, int, int], ...] = ()
    # Whether the exit code was 0.
    passed: bool = False
    seconds: float = 0.0
    # Why there is no report: a crash or a time-out.
    failure: str | None = None

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_error]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_error]


def read(report: dict[str, Any], cwd: str) -> Run:
    """From the output of `--format json`, run in the folder `cwd` of an origin."""

    def file_of(entry: dict[str, Any]) -> str:
        return Path(os.path.normpath(Path(cwd) / entry["file"])).as_posix()

    summary = report["summary"]
    return Run(
        findings=tuple(
            Finding(
                file_of(entry),
                entry["line"],
                entry["column"],
                entry["rule"],
                entry["class"],
                entry["function"] or "",
                entry["message"],
                entry["level"] or "dismissed",
                rank=entry.get("rank") or position,
                evidence=entry.get("evidence"),
                signs=tuple((sign["key"], sign["amount"]) for sign in entry.get("signs", ())),
            )
            for position, entry in enumerate(report.get("findings") or report.get("conflicts", ()), 1)
        ),
        skipped=tuple(f"{file_of(s)}:{s['line']}: {s['reason']}" for s in summary["skipped"]),
        left_out=tuple(file_of(entry) for entry in summary.get("left_out_paths", ())),
        lines=summary["lines"],
        operations=summary["operations"],
        checked=summary["checked"],
        annotations=summary["annotations"],
        files_with_assumptions=frozenset(map(file_of, report.get("assumptions", ()))),
        habits=tuple((it["key"], it["held"], it["broken"]) for it in report.get("habits", ())),
    )
