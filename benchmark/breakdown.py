"""Precision and recall for each rule, and for each kind of evidence, over several sets."""

from collections.abc import Callable, Iterator, Sequence

from benchmark import figures, sets, tables
from benchmark.figures import Figure
from benchmark.measure import Judged, Reach, Result
from benchmark.report import Finding


def describe(results: Sequence[Result]) -> Iterator[str]:
    # The artifact is run with type files, and is scored by another rule.
    results = [result for result in results if result.project.set_name != "artifact"]
    groupings: dict[str, Callable[[Finding], str | None]] = {
        "rule": lambda finding: finding.rule,
        "evidence": lambda finding: finding.evidence,
    }
    for title, group_of in groupings.items():
        if table := rows(results, group_of):
            header = [title, *next(iter(table.values()))]
            yield from tables.align([header, *([name, *row.values()] for name, row in table.items())])
            yield ""


def rows(results: Sequence[Result], group_of: Callable[[Finding], str | None]) -> dict[str, dict[str, str]]:
    groups = {group_of(it.finding) for result in results for it in result.plain.scored}
    return {group: _row(results, group_of, group) for group in sorted(filter(None, groups))}


def _row(results: Sequence[Result], group_of: Callable[[Finding], str | None], group: str) -> dict[str, str]:
    def members(result: Result) -> list[Judged]:
        return [it for it in result.plain.scored if group_of(it.finding) == group]

    def distinct(of: Sequence[Result], *, errors: bool) -> list[Judged]:
        """Sets overlap, so a place counts once."""
        chosen = ((r, it) for r in of for it in members(r) if it.finding.is_error == errors)
        return list({(r.project.origin, it.finding.key): it for r, it in chosen}.values())

    def recall(reach: Reach) -> Figure:
        return Figure.share(
            any(bug.id in it.bugs and it.within(reach) for it in members(result))
            for result in results
            for bug in result.project.bugs
            if bug.scored
        )

    errors, warnings = (distinct(results, errors=level) for level in (True, False))
    deployed = [result for result in results if result.project.set_name in sets.DEPLOYED]
    return {
        "errors": str(len(errors)),
        **{kind: str(sum(it.kind == kind for it in errors)) for kind in figures.VERDICT_COLUMNS},
        "precision": Figure.share(it.kind == "real" for it in errors).percentage,
        "warnings": str(len(warnings)),
        "real warnings": str(sum(it.kind == "real" for it in warnings)),
        "deployed errors": str(len(distinct(deployed, errors=True))),
        "deployed warnings": str(len(distinct(deployed, errors=False))),
        "recall": str(recall(Reach.ERRORS)),
        "read first": str(recall(Reach.READ_FIRST)),
    }
