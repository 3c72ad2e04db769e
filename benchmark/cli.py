"""Scores sctype on real projects and compares the result with expected_results.txt."""

import argparse
import difflib
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from benchmark import breakdown, command, expected, listings, selection, sets, summary, tables, verdicts
from benchmark.layout import EXPECTED, VERDICTS
from benchmark.manifest import Project
from benchmark.measure import measure

EXAMPLES = """\
examples:
  scripts/benchmark                 every tuned set
  scripts/benchmark paper contests  two sets
  scripts/benchmark 52              contest 52, in every set that has it
  scripts/benchmark paper tracer    one project of one set
  scripts/benchmark --summary       one line for each set
"""


def main() -> int:
    return command.exit_code(lambda: _benchmark(_parser().parse_args()))


def _parser() -> argparse.ArgumentParser:
    parser = command.parser("scripts/benchmark", __doc__, EXAMPLES)
    add = parser.add_argument
    add(
        "only", nargs="*", metavar="SET|PROJECT", help=f"{', '.join(sets.ALL)}, or a project's name or number"
    )
    add("--update", action="store_true", help="rewrite this run's part of expected_results.txt")
    add("--summary", action="store_true", help="print only one line for each set")
    add("--rules", action="store_true", help="with --summary, also print the figures of each rule")
    add("--findings", metavar="FILE", type=Path, help="write one tab-separated line per error or warning")
    add("--misses", metavar="FILE", type=Path, help="write one tab-separated line per missed bug")
    return parser


def _benchmark(options: argparse.Namespace) -> int:
    corpus = selection.load(options.only)
    chosen = selection.choose(corpus, options.only)
    judgements = verdicts.Verdicts(verdicts.read(VERDICTS), corpus)
    binary = command.sctype(options.binary)

    command.bring_sources(chosen, options.clones)

    results = measure(binary, chosen, corpus, judgements)
    command.write_lines(options.findings, listings.findings(results))
    command.write_lines(options.misses, listings.misses(results))
    for _, group in groupby(results, lambda result: result.project.set_name):
        of_set = list(group)
        _print([summary.one_line(of_set)] if options.summary else tables.describe_set(of_set))
    if options.rules or not options.summary:
        _print(breakdown.describe(results))

    difference = _difference(expected.of(results, corpus), corpus, update=options.update)
    if not options.summary:
        _print(_conclusion(difference, updated=options.update))
    if failed := [result.project.id for result in results if result.failures]:
        print(f"sctype crashed or timed out on: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed or (difference and not options.update) else 0


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def _difference(measured: expected.Entries, corpus: Sequence[Project], *, update: bool) -> list[str]:
    recorded = expected.parse(EXPECTED.read_text(encoding="utf-8")) if EXPECTED.exists() else {}
    before, after = expected.render(recorded, corpus), expected.render(recorded | measured, corpus)
    if update:
        EXPECTED.write_text(after, encoding="utf-8")
    old, new = before.splitlines(), after.splitlines()
    return list(difflib.unified_diff(old, new, EXPECTED.name, "this run", n=0, lineterm=""))


def _conclusion(difference: Sequence[str], *, updated: bool) -> list[str]:
    if updated:
        return [f"Updated {EXPECTED.name}."]
    if not difference:
        return [f"The result matches {EXPECTED.name}."]
    advice = "If that is intended, run again with --update."
    return [*difference, f"The result differs from {EXPECTED.name}. {advice}"]
