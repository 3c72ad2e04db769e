"""The figures of each project, which both the tables and expected_results.txt show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from benchmark import sets
from benchmark.manifest import Bug
from benchmark.measure import Judged, Reach, Result, Score
from benchmark.verdicts import KINDS

VERDICT_COLUMNS = (*KINDS, "unjudged")


@dataclass(frozen=True)
class Figure:
    """A count, or a count out of a whole."""

    count: int
    whole: int | None = None

    @staticmethod
    def share(outcomes: Iterable[bool]) -> "Figure":
        listed = list(outcomes)
        return Figure(sum(listed), len(listed))

    def __add__(self, other: "Figure") -> "Figure":
        whole = None if self.whole is None or other.whole is None else self.whole + other.whole
        return Figure(self.count + other.count, whole)

    def __str__(self) -> str:
        return str(self.count) if self.whole is None else f"{self.count}/{self.whole}"

    @property
    def percentage(self) -> str:
        return f"{self.count / self.whole:.1%}" if self.whole else "n/a"


Row = dict[str, Figure]


def ours(result: Result) -> Row:
    project, score = result.project, result.plain
    bugs = [bug for bug in project.bugs if bug.scored]
    row: Row = {}
    if project.set_name == "artifact":
        row["found"] = _found(score, bugs)
        row["bad declarations"] = Figure(score.count("declaration"))
    elif project.set_name in sets.WITH_BUGS:
        for evidence in ("code", "declared"):
            of_evidence = [bug for bug in bugs if bug.evidence == evidence]
            row[evidence] = _found(score, of_evidence)
            row[f"{evidence} first"] = _found(score, of_evidence, Reach.READ_FIRST)
        row["with types"] = _found(result.with_types or score, bugs)
        row["declarations"] = _annotations(result.with_types) if result.with_types else Figure(0)
        row["false with types"] = Figure((result.with_types or score).count("false", "unjudged"))
    elif project.set_name == "commented":
        row["comments"] = _annotations(score)
        row["bad comments"] = Figure(len(score.findings) - len(score.scored))
    else:
        row["lines"] = Figure(sum(run.lines for run in score.runs))
        row["checked"] = sum((Figure(run.checked, run.operations) for run in score.runs), Figure(0, 0))
    if project.set_name in sets.DEPLOYED:
        row["passes"] = Figure.share([all(run.passed for run in score.runs)])
    row["errors"] = Figure(score.count(*VERDICT_COLUMNS))
    row |= {kind: Figure(score.count(kind)) for kind in VERDICT_COLUMNS}
    row["warnings"] = Figure(sum(not judged.finding.is_error for judged in score.scored))
    row["skipped"] = Figure(len(score.skipped))
    return row


def the_papers(result: Result) -> Row:
    project = result.project
    row: Row = {}
    if project.set_name in ("artifact", "paper"):
        row["paper bugs"] = Figure(sum(bug.claimed_by_paper for bug in project.bugs))
    if project.set_name == "artifact":
        row["paper warnings"] = Figure(project.paper_warnings)
        row["paper false"] = Figure(project.paper_false_alarms)
    return row


def total(rows: Sequence[Row]) -> Row:
    return {column: sum((row[column] for row in rows[1:]), first) for column, first in rows[0].items()}


def details(result: Result) -> list[str]:
    """What the counts hide, so that one change cannot cancel another."""
    lines = [f"FAILED: {failure}" for failure in result.failures]
    lines += [_miss(result, bug) for bug in result.project.bugs if bug.scored and not result.plain.found(bug)]
    if result.project.set_name == "commented":
        lines += [f"warning {warning.place}" for run in result.plain.runs for warning in run.warnings]
    if result.project.set_name in (*sets.DEPLOYED, "commented"):
        lines += [f"error {_describe(error)}" for error in result.plain.errors]
    if result.with_types:
        unlabelled = [error for error in result.with_types.errors if not error.bugs]
        plain = {error.finding.key for error in result.plain.errors}
        lines += [f"error with types {_describe(e)}" for e in unlabelled if e.finding.key not in plain]
    return lines


def _miss(result: Result, bug: Bug) -> str:
    remarks = [bug.evidence]
    if result.plain.found(bug, Reach.READ_FIRST):
        remarks.append("read first")
    if result.with_types and result.with_types.found(bug):
        remarks.append("found with types")
    return f"missed {bug.id} ({', '.join(remarks)})"


def _annotations(score: Score) -> Figure:
    return Figure(sum(run.annotations for run in score.runs))


def _describe(error: Judged) -> str:
    return f"{error.finding.place} {error.finding.rule} ({error.kind})"


def _found(score: Score, bugs: Iterable[Bug], reach: Reach = Reach.ERRORS) -> Figure:
    return Figure.share(score.found(bug, reach) for bug in bugs)
