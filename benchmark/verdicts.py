"""Judgements of the findings that match no label."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmark.manifest import Origin, Project
from benchmark.report import Finding

KINDS = ("real", "deliberate", "false")


class VerdictError(Exception):
    """An entry of the verdicts file is malformed."""


@dataclass(frozen=True)
class Verdict:
    project: str
    file: str
    line: int
    rule: str
    verdict: str
    reason: str
    # Whether an audit report mentions it, where that was looked up.
    reported: bool | None = None
    # A short name that verdicts with the same explanation share.
    cause: str | None = None

    def __str__(self) -> str:
        return f"{self.project} {self.file}:{self.line} {self.rule}"


def read(path: Path) -> list[Verdict]:
    try:
        verdicts = [Verdict(**entry) for entry in json.loads(path.read_text(encoding="utf-8"))]
    except (TypeError, ValueError) as error:
        raise VerdictError(f"{path.name}: {error}") from error
    for verdict in verdicts:
        if verdict.verdict not in KINDS:
            raise VerdictError(f"{path.name}: the verdict on {verdict} must be one of {', '.join(KINDS)}")
    return verdicts


class Verdicts:
    """A verdict belongs to the code, so it holds in every set that runs that code."""

    def __init__(self, verdicts: Sequence[Verdict], corpus: Sequence[Project]) -> None:
        self._all = verdicts
        self._corpus = corpus
        self._by_place = {
            (origin, (verdict.file, verdict.line, verdict.rule)): verdict
            for verdict in verdicts
            for origin in self._origins(verdict)
        }

    def on(self, project: Project, finding: Finding) -> Verdict | None:
        return self._by_place.get((project.origin, finding.key))

    def stale(self, ran: Iterable[Project], used: Iterable[Verdict]) -> list[Verdict]:
        """The verdicts that nothing used although their project ran, or that name no project."""
        not_run = {project.id for project in set(self._corpus).difference(ran)}
        needed = set(used)
        return [verdict for verdict in self._all if verdict not in needed and verdict.project not in not_run]

    def _origins(self, verdict: Verdict) -> set[Origin]:
        return {project.origin for project in self._corpus if project.id == verdict.project}
