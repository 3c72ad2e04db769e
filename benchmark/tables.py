"""Results as text for a reader."""

from collections.abc import Iterator, Sequence

from benchmark import figures, summary
from benchmark.measure import Result


def describe_set(results: Sequence[Result]) -> Iterator[str]:
    rows = [figures.ours(result) | figures.the_papers(result) for result in results]
    seconds = [sum(run.seconds for run in result.plain.runs) for result in results]
    total = figures.total(rows)
    names = [*(result.project.id for result in results), "total"]
    body = [
        [name, *map(str, row.values()), f"{time:.2f}"]
        for name, row, time in zip(names, [*rows, total], [*seconds, sum(seconds)], strict=True)
    ]
    yield from align([[results[0].project.set_name, *total, "seconds"], *body])
    yield from summary.lines(results)

    for result in results:
        notes = figures.details(result)
        notes += [f"skipped {place}" for place in result.plain.skipped]
        notes += [
            f"real, and in no audit report: {error.finding.place}: {verdict.reason}"
            for error in result.plain.errors
            if (verdict := error.verdict) and verdict.verdict == "real" and verdict.reported is False
        ]
        yield from (f"  {result.project.id}: {note}" for note in notes)
    yield ""


def align(table: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *cells in table:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        yield "  ".join((name.ljust(widths[0]), *padded))
