"""Judges what sctype said about each bug and its twin, and tabulates the failures."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from benchmark import tables
from benchmark.report import Finding, Run
from benchmark.spellings.program import VALUES, Pair


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    bug: Run
    twin: Run

    @property
    def is_found_as_error(self) -> bool:
        return bool(self.pair.sites & _new_in(self.bug.errors, self.twin.errors))

    @property
    def is_found(self) -> bool:
        return self.is_found_as_error or bool(self.pair.sites & self._blamed)

    @property
    def is_misplaced(self) -> bool:
        return not self.is_found and bool(self._blamed)

    @property
    def _blamed(self) -> set[str]:
        return _new_in(self.bug.findings, self.twin.findings)

    @property
    def fails(self) -> bool:
        return not self.is_found or bool(self.twin.errors)

    @property
    def problems(self) -> list[str]:
        return [it for run in (self.bug, self.twin) for it in (run.failure, *run.skipped) if it]

    def describe(self) -> Iterator[str]:
        yield f"sites: {', '.join(sorted(self.pair.sites))}"
        yield from (f"{axis}: {value}" for axis, value in sorted(self.pair.choices.items()))
        for side, run in (("bug", self.bug), ("twin", self.twin)):
            yield from (
                f"{side}/{it.place}: {it.level} in {it.function}: {it.message}" for it in run.findings
            )
        yield from self.problems


def _new_in(findings: Iterable[Finding], known: Iterable[Finding]) -> set[str]:
    """The functions with a new finding. Lines cannot be compared, since a slip may move them."""
    old = {(_site(it), it.rule) for it in known}
    return {_site(it) for it in findings if (_site(it), it.rule) not in old}


def _site(finding: Finding) -> str:
    # Each contract has a file of its own name.
    return f"{PurePosixPath(finding.file).stem}.{finding.function}"


Test = Callable[[Outcome], object]
TOTALS: dict[str, Test] = {
    "bugs found as errors": lambda it: it.is_found_as_error,
    "bugs found at any level": lambda it: it.is_found,
    "bugs reported only elsewhere": lambda it: it.is_misplaced,
    "twins with an error": lambda it: it.twin.errors,
    "twins with a warning": lambda it: it.twin.warnings,
}
COLUMNS: dict[str, Test] = {
    "failing": lambda it: it.fails,
    "missed": lambda it: not it.is_found,
    "elsewhere": lambda it: it.is_misplaced,
    "only warned": lambda it: it.is_found and not it.is_found_as_error,
    "twin error": lambda it: it.twin.errors,
    "twin warning": lambda it: it.twin.warnings,
}
FAILING = COLUMNS["failing"]


def totals(outcomes: Sequence[Outcome]) -> Iterator[str]:
    counts = {title: _count(outcomes, test) for title, test in TOTALS.items()}
    total = len(outcomes)
    return tables.align([[title, f"{n} of {total}", f"{n / total:.1%}"] for title, n in counts.items()])


def causes(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """A table for the kinds and one for each axis, with the worst row first."""
    groups: dict[str, dict[str, list[Outcome]]] = {axis: defaultdict(list) for axis in ("kind", *VALUES)}
    for outcome in outcomes:
        for axis, value in {"kind": outcome.pair.kind, **outcome.pair.choices}.items():
            groups[axis][value].append(outcome)

    usual = {kind: _share(group, FAILING) for kind, group in groups["kind"].items()}

    def excess(group: Sequence[Outcome]) -> float:
        """How much more often these fail than their kinds do, since the kinds differ more than any axis."""
        return sum(it.fails - usual[it.pair.kind] for it in group) / len(group)

    table: list[list[str]] = []
    for axis, values in groups.items():
        if values:
            table += [[""] * (len(COLUMNS) + 3), [axis.upper(), "pairs", *COLUMNS, "excess"]]
        badness = (lambda group: _share(group, FAILING)) if axis == "kind" else excess
        for value, group in sorted(values.items(), key=lambda it: -badness(it[1])):
            shares = (_share(group, test) for test in COLUMNS.values())
            cells = (f"{share:.0%}" if share else "." for share in shares)
            points = round(100 * excess(group))
            table.append([value, str(len(group)), *cells, f"{points:+}" if points else "."])
    return map(str.rstrip, tables.align(table))


def _share(outcomes: Sequence[Outcome], test: Test) -> float:
    return _count(outcomes, test) / len(outcomes)


def _count(outcomes: Iterable[Outcome], test: Test) -> int:
    return sum(bool(test(outcome)) for outcome in outcomes)
