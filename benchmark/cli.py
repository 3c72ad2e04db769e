"""Scores sctype on real projects and compares the result with expected_results.txt."""

import argparse
import difflib
import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from benchmark import command, expected, manifest, tables, verdicts
from benchmark.command import UsageError
from benchmark.layout import EXPECTED, MISSES, VERDICTS
from benchmark.manifest import SETS, Project
from benchmark.measure import Result, measure

EXAMPLES = """\
examples:
  scripts/benchmark                 every set
  scripts/benchmark paper contests  two sets
  scripts/benchmark 52              contest 52, in every set that has it
  scripts/benchmark paper tracer    one project of one set
"""


def main() -> int:
    return command.exit_code(lambda: _benchmark(_parser().parse_args()))


def choose(corpus: Sequence[Project], words: Sequence[str]) -> list[Project]:
    """The projects that the words name, within the sets that they name."""
    sets = [word for word in words if word in SETS] or SETS
    names = {word for word in words if word not in SETS}
    projects = [project for project in corpus if project.set_name in sets]
    known = {name for project in projects for name in (project.id, project.number) if name}
    if unknown := sorted(names - known):
        nearest = difflib.get_close_matches(unknown[0], [*known, *SETS], n=1)
        hint = f"; did you mean `{nearest[0]}`?" if nearest else ""
        raise UsageError(f"no project `{unknown[0]}` in {', '.join(sets)}{hint}")
    return [project for project in projects if not names or names & {project.id, project.number}]


def _parser() -> argparse.ArgumentParser:
    parser = command.parser("scripts/benchmark", __doc__, EXAMPLES)
    add = parser.add_argument
    add("only", nargs="*", metavar="SET|PROJECT", help=f"{', '.join(SETS)}, or a project's name or number")
    add("--update", action="store_true", help="rewrite this run's part of expected_results.txt")
    add("--findings", metavar="FILE", type=Path, help="write one tab-separated line per error")
    return parser


def _benchmark(options: argparse.Namespace) -> int:
    corpus = [project for set_name in SETS for project in manifest.load(set_name)]
    chosen = choose(corpus, options.only)
    judgements = verdicts.Verdicts(verdicts.read(VERDICTS), corpus)
    miss_reasons = json.loads(MISSES.read_text(encoding="utf-8"))
    binary = command.sctype(options.binary)

    command.bring_sources(chosen, options.clones)

    results = measure(binary, chosen, corpus, judgements)
    if options.findings:
        lines = tables.list_findings(results)
        options.findings.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    for _, of_set in groupby(results, lambda result: result.project.set_name):
        print(*tables.describe_set(list(of_set), miss_reasons), "", sep="\n")
    for verdict in judgements.stale(chosen, _verdicts_used(results)):
        print(f"stale verdict: {verdict}")

    as_expected = _compare(expected.of(results, corpus, miss_reasons), corpus, update=options.update)
    if failed := [result.project.id for result in results if result.failures]:
        print(f"sctype crashed or timed out on: {', '.join(failed)}")
    return 0 if as_expected and not failed else 1


def _verdicts_used(results: Sequence[Result]) -> list[verdicts.Verdict]:
    scores = (score for result in results for _, score in result.scores())
    return [error.verdict for score in scores for error in score.errors if error.verdict]


def _compare(measured: expected.Entries, corpus: Sequence[Project], *, update: bool) -> bool:
    recorded = expected.parse(EXPECTED.read_text(encoding="utf-8")) if EXPECTED.exists() else {}
    before, after = expected.render(recorded, corpus), expected.render(recorded | measured, corpus)
    if update:
        EXPECTED.write_text(after, encoding="utf-8")
        print(f"Updated {EXPECTED.name}.")
    elif before == after:
        print(f"The result matches {EXPECTED.name}.")
    else:
        old, new = before.splitlines(), after.splitlines()
        print(*difflib.unified_diff(old, new, EXPECTED.name, "this run", n=0, lineterm=""), sep="\n")
        print(f"The result differs from {EXPECTED.name}. If that is intended, run again with --update.")
    return update or before == after
