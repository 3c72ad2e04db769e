"""The figures of each set, which both the tables and expected_results.txt show."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from benchmark.manifest import Bug
from benchmark.measure import SETS_WITH_FIXES, Judged, Result, Score
from benchmark.verdicts import KINDS


@dataclass(frozen=True)
class Figure:
    """A count, or a count out of a whole."""

    count: int
    whole: int | None = None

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
    elif project.set_name in SETS_WITH_FIXES:
        for evidence in ("code", "declared"):
            row[evidence] = _found(score, [bug for bug in bugs if bug.evidence == evidence])
        row["with types"] = _found(result.with_types or score, bugs)
        row["declarations"] = _annotations(result.with_types) if result.with_types else Figure(0)
        row["false with types"] = Figure((result.with_types or score).count("false", "unjudged"))
    elif project.set_name == "commented":
        row["comments"] = _annotations(score)
        row["warnings"] = Figure(sum(len(run.warnings) for run in score.runs))
    else:
        row["lines"] = Figure(sum(run.lines for run in score.runs))
        row["checked"] = sum((Figure(run.checked, run.operations) for run in score.runs), Figure(0, 0))
    row["errors"] = Figure(score.count(*KINDS, "unjudged"))
    row |= {kind: Figure(score.count(kind)) for kind in (*KINDS, "unjudged")}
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


def shares(row: Row) -> list[str]:
    lines = []
    if "checked" in row:
        lines.append(f"operations checked: {row['checked'].percentage}")
    if row["errors"].count:
        precision = Figure(row["real"].count, row["errors"].count)
        lines.append(f"precision: {precision.percentage} ({precision})")
    return lines


def details(result: Result, miss_reasons: Mapping[str, str]) -> list[str]:
    """What the counts hide, so that one change cannot cancel another."""
    lines = [f"FAILED: {failure}" for failure in result.failures]
    for bug in result.project.bugs:
        if bug.scored and not result.plain.found(bug):
            typed = ", found with types" if result.with_types and result.with_types.found(bug) else ""
            is_explained = typed and bug.evidence == "declared"
            reason = miss_reasons.get(bug.id, "needs a declaration" if is_explained else "no reason recorded")
            lines.append(f"missed {bug.id} ({bug.evidence}{typed}): {reason}")
    if result.project.set_name == "commented":
        lines += [f"warning {place}" for run in result.plain.runs for place in run.warnings]
    if result.project.set_name in ("clean", "commented"):
        lines += [f"error {_describe(error)}" for error in result.plain.errors]
    if result.with_types:
        unlabelled = [error for error in result.with_types.errors if not error.bugs]
        plain = {error.finding.key for error in result.plain.errors}
        lines += [f"error with types {_describe(e)}" for e in unlabelled if e.finding.key not in plain]
    return lines


def _annotations(score: Score) -> Figure:
    return Figure(sum(run.annotations for run in score.runs))


def _describe(error: Judged) -> str:
    return f"{error.finding.file}:{error.finding.line} {error.finding.rule} ({error.kind})"


def _found(score: Score, bugs: Iterable[Bug]) -> Figure:
    return sum((Figure(int(score.found(bug)), 1) for bug in bugs), Figure(0, 0))
