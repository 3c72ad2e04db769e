"""expected_results.txt. Each line starts with a set and a project, so a run can replace just its own."""

from collections.abc import Sequence

from benchmark import figures, sets, summary
from benchmark.manifest import Project
from benchmark.measure import Result

HEADER = (
    "# Written by `scripts/benchmark --update`; benchmark/README.md explains the figures.\n"
    "# Labels and verdicts are model-labelled.\n"
)
TOTAL = "total"

# The lines of each set and project.
Entries = dict[tuple[str, str], list[str]]


def of(results: Sequence[Result], corpus: Sequence[Project]) -> Entries:
    entries: Entries = {
        (r.project.set_name, r.project.id): [_line(figures.ours(r)), *figures.details(r)] for r in results
    }
    for set_name in sets.TUNED:
        of_set = [result for result in results if result.project.set_name == set_name]
        if of_set and len(of_set) == sum(project.set_name == set_name for project in corpus):
            total = figures.total([figures.ours(result) for result in of_set])
            entries[set_name, TOTAL] = [_line(total), *summary.lines(of_set)]
    return entries


def parse(text: str) -> Entries:
    entries: Entries = {}
    for line in text.splitlines():
        if line and not line.startswith("#"):
            heading, _, fact = line.partition(": ")
            set_name, _, project = heading.partition(" ")
            entries.setdefault((set_name, project), []).append(fact)
    return entries


def render(entries: Entries, corpus: Sequence[Project]) -> str:
    """In the order of the manifests, with each set's total first. Fresh batches are left out."""
    sections = [HEADER]
    for set_name in sets.TUNED:
        names = [TOTAL, *(project.id for project in corpus if project.set_name == set_name)]
        lines = (f"{set_name} {n}: {fact}\n" for n in names for fact in entries.get((set_name, n), []))
        sections.append("".join(lines))
    return "\n".join(filter(None, sections))


def _line(row: figures.Row) -> str:
    return ", ".join(f"{column} {figure}" for column, figure in row.items())
