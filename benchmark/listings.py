"""Findings and misses as tab-separated lines, for `diff`, `grep` and `cut`."""

from collections.abc import Iterator, Sequence

from benchmark import scoring
from benchmark.manifest import Bug
from benchmark.measure import Reach, Result, Score


def findings(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        for set_name, score in result.scores():
            for judged in score.findings:
                finding = judged.finding
                yield line(
                    set_name,
                    result.project.id,
                    finding.place,
                    finding.function,
                    finding.rule,
                    finding.level,
                    str(finding.rank),
                    finding.evidence or "-",
                    ",".join(judged.bugs) or judged.kind,
                    finding.message,
                )


def misses(results: Sequence[Result]) -> Iterator[str]:
    """Each bug that no error stands for."""
    for result in results:
        project = result.project
        directory = project.origin.directory.resolve()
        for bug in project.bugs:
            if bug.scored and not result.plain.found(bug):
                yield line(
                    project.set_name,
                    project.id,
                    bug.id,
                    bug.category,
                    bug.evidence,
                    "names" if bug.names else "-",
                    _outcome(bug, result.plain),
                    " ".join(f"{directory / site.file}:{site.lines.start}" for site in bug.sites),
                    bug.summary,
                )


def line(*fields: str) -> str:
    return "\t".join(" ".join(field.split()) for field in fields)


def _outcome(bug: Bug, score: Score) -> str:
    """How near the run came."""
    if score.found(bug, Reach.READ_FIRST):
        return "read-first"
    if score.found(bug, Reach.ANY_LEVEL):
        return "low-warning"
    in_function = scoring.in_site_functions(bug, (judged.finding for judged in score.findings))
    return "other-finding" if in_function else "silent"
