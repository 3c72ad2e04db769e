"""The figures of a whole set: recall, precision and rates of alarms."""

from collections.abc import Callable, Sequence

from benchmark import figures, sets
from benchmark.figures import Figure
from benchmark.manifest import Bug
from benchmark.measure import Reach, Result

RATE_LINES = 100_000
SPLITS: dict[str, Callable[[Bug], bool]] = {
    "code": lambda bug: bug.evidence == "code",
    "all": lambda bug: True,
    "names": lambda bug: bug.names,
    "no names": lambda bug: not bug.names,
}


def lines(results: Sequence[Result]) -> list[str]:
    """What follows a set's table."""
    set_name, total = results[0].project.set_name, _total(results)
    found = []
    if set_name in sets.WITH_BUGS:
        for split in _splits(results):
            recalls = ((reach, _recall(results, split, reach)) for reach in Reach)
            shown = (f"{reach.value} {recall.percentage} ({recall})" for reach, recall in recalls)
            found.append(f"recall, {split}: {', '.join(shown)}")
    if set_name in sets.DEPLOYED:
        found.append(f"in {RATE_LINES:,} lines: {_rates(total)}")
        found.append(f"projects that pass: {total['passes'].percentage} ({total['passes']})")
    if "checked" in total:
        found.append(f"operations checked: {total['checked'].percentage}")
    if total["errors"].count:
        precision = Figure(total["real"].count, total["errors"].count)
        found.append(f"precision: {precision.percentage} ({precision})")
    return found


def one_line(results: Sequence[Result]) -> str:
    set_name, total = results[0].project.set_name, _total(results)
    parts = []
    if set_name in sets.WITH_BUGS:
        for split in _splits(results):
            errors, first = (_recall(results, split, reach) for reach in (Reach.ERRORS, Reach.READ_FIRST))
            parts.append(f"{split} {errors} (first {first.count})")
    parts += [
        f"{column} {total[column]}" for column in ("found", "with types", "comments") if column in total
    ]
    verdicts = ", ".join(f"{kind} {total[kind]}" for kind in figures.VERDICT_COLUMNS)
    parts += [f"errors {total['errors']} ({verdicts})", f"warnings {total['warnings']}"]
    if set_name in sets.DEPLOYED:
        parts += [f"in {RATE_LINES:,} lines: {_rates(total)}", f"pass {total['passes']}"]
    if "checked" in total:
        parts.append(f"checked {total['checked'].percentage}")
    return f"{set_name}: {'; '.join(parts)}"


def _total(results: Sequence[Result]) -> figures.Row:
    return figures.total([figures.ours(result) for result in results])


def _splits(results: Sequence[Result]) -> list[str]:
    # The older sets have no `names` label.
    has_names = any(bug.names for result in results for bug in result.project.bugs)
    return list(SPLITS) if has_names else ["code", "all"]


def _recall(results: Sequence[Result], split: str, reach: Reach) -> Figure:
    return Figure.share(
        result.plain.found(bug, reach)
        for result in results
        for bug in result.project.bugs
        if bug.scored and SPLITS[split](bug)
    )


def _rates(total: figures.Row) -> str:
    counts = {
        "errors": total["errors"].count,
        "false or unjudged": total["false"].count + total["unjudged"].count,
        "warnings": total["warnings"].count,
    }
    size = max(total["lines"].count, 1)
    return ", ".join(f"{count * RATE_LINES / size:.1f} {name}" for name, count in counts.items())
