"""Runs the chosen projects and works out which bug or verdict each finding stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from benchmark import scoring, sets
from benchmark.layout import TYPE_FILES
from benchmark.manifest import Bug, Command, Project
from benchmark.report import Finding, Run
from benchmark.runner import Job, run_all
from benchmark.verdicts import Verdict, Verdicts


class Reach(Enum):
    """How far down a report its reader goes."""

    ERRORS = "errors"
    READ_FIRST = "read first"
    ANY_LEVEL = "any level"


@dataclass(frozen=True)
class Judged:
    finding: Finding
    bugs: tuple[str, ...]
    # Only for a finding that matches no bug.
    verdict: Verdict | None
    read_first: bool = True

    def within(self, reach: Reach) -> bool:
        if reach is Reach.ERRORS:
            return self.finding.is_error
        return self.read_first or reach is Reach.ANY_LEVEL

    @property
    def kind(self) -> str:
        """A verdict's kind, `unjudged`, or `declaration` for a complaint about a type file."""
        if self.finding.category not in scoring.SCORED_CATEGORIES:
            return "declaration"
        if self.bugs:
            return "real"
        return self.verdict.verdict if self.verdict else "unjudged"


@dataclass(frozen=True)
class Score:
    """What a project's commands gave, either with or without our type files."""

    runs: tuple[Run, ...]
    findings: tuple[Judged, ...]

    @property
    def scored(self) -> list[Judged]:
        return [judged for judged in self.findings if judged.kind != "declaration"]

    @property
    def errors(self) -> list[Judged]:
        return [judged for judged in self.findings if judged.finding.is_error]

    def found(self, bug: Bug, reach: Reach = Reach.ERRORS) -> bool:
        return any(bug.id in judged.bugs and judged.within(reach) for judged in self.findings)

    def count(self, *kinds: str) -> int:
        """The errors of these kinds."""
        return sum(error.kind in kinds for error in self.errors)

    @property
    def skipped(self) -> list[str]:
        return sorted({place for run in self.runs for place in run.skipped})


@dataclass(frozen=True)
class Result:
    project: Project
    plain: Score
    with_types: Score | None = None

    def scores(self) -> Iterator[tuple[str, Score]]:
        yield self.project.set_name, self.plain
        if self.with_types:
            yield f"{self.project.set_name}+types", self.with_types

    @property
    def failures(self) -> list[str]:
        return [run.failure for _, score in self.scores() for run in score.runs if run.failure]


def measure(
    binary: Path, chosen: Sequence[Project], corpus: Sequence[Project], verdicts: Verdicts
) -> list[Result]:
    typed = {project: variant for project in chosen if (variant := _with_type_files(project))}
    projects = [*chosen, *typed.values()]
    labels = {project: labels_for(project, corpus) for project in projects}

    runs = run_all(binary, (job for project in projects for job in _jobs(project)), "checking")
    fixed_jobs = [
        replace(job, edits=bug.fix)
        for project in projects
        for job in _jobs(project)
        for bug in labels[project]
        if bug.fix and scoring.in_site_functions(bug, runs[job].findings)
    ]
    runs |= run_all(binary, fixed_jobs, "checking with a fix")

    scores = {project: _score(project, labels[project], runs, verdicts) for project in projects}
    return [Result(p, scores[p], scores[typed[p]] if p in typed else None) for p in chosen]


def labels_for(project: Project, corpus: Sequence[Project]) -> list[Bug]:
    """The bugs in the project's code, whichever set labels them."""
    return [bug for other in corpus if other.origin == project.origin for bug in other.bugs if bug.scored]


def _with_type_files(project: Project) -> Project | None:
    folder = next((parent / project.id for parent in TYPE_FILES if (parent / project.id).is_dir()), None)
    if project.set_name not in sets.WITH_BUGS or folder is None:
        return None
    commands = (Command(c.cwd, (*c.arguments, "--types", str(folder))) for c in project.commands)
    return replace(project, commands=tuple(commands))


def _jobs(project: Project) -> list[Job]:
    # The artifact's script has commands for two projects that its repository lacks.
    if project.bugs and all(bug.absent for bug in project.bugs):
        return []
    return [Job(project.origin.directory, command) for command in project.commands]


def _score(project: Project, labels: list[Bug], runs: dict[Job, Run], verdicts: Verdicts) -> Score:
    jobs = _jobs(project)
    bugs_of: dict[Finding, set[str]] = {finding: set() for job in jobs for finding in runs[job].findings}
    for job in jobs:
        for bug in labels:
            for finding in _matches(project, bug, job, runs):
                bugs_of[finding].add(bug.id)
    first = scoring.read_first(bugs_of)
    judged = (
        Judged(
            finding, tuple(sorted(bugs)), None if bugs else verdicts.on(project, finding), finding in first
        )
        for finding, bugs in sorted(bugs_of.items())
    )
    return Score(tuple(runs[job] for job in jobs), tuple(judged))


def _matches(project: Project, bug: Bug, job: Job, runs: dict[Job, Run]) -> list[Finding]:
    run = runs[job]
    if project.set_name == "artifact":
        return scoring.in_site_functions(bug, run.findings)
    if not bug.fix:
        return scoring.on_site_lines(bug, run.findings)
    fixed = runs.get(replace(job, edits=bug.fix))
    return scoring.gone_with_fix(bug, run, fixed) if fixed else []
