"""Scores sctype on real projects and compares the result with expected_results.txt."""

import argparse
import difflib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from benchmark import expected, manifest, progress, sources, tables, verdicts
from benchmark.layout import EXPECTED, MISSES, REPOSITORY, VERDICTS
from benchmark.manifest import SETS, Project
from benchmark.measure import Result, measure

EXAMPLES = """\
examples:
  scripts/benchmark                 every set
  scripts/benchmark paper contests  two sets
  scripts/benchmark 52              contest 52, in every set that has it
  scripts/benchmark paper tracer    one project of one set
"""


class UsageError(Exception):
    """The command line asks for something that does not exist."""


def main() -> int:
    try:
        return _benchmark(_parser().parse_args())
    except (UsageError, sources.SourceError, verdicts.VerdictError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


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
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("only", nargs="*", metavar="SET|PROJECT", help=f"{', '.join(SETS)}, or a project's name or number")
    add("--update", action="store_true", help="rewrite this run's part of expected_results.txt")
    add("--binary", metavar="PATH", help="use this sctype instead of building one")
    add("--findings", metavar="FILE", type=Path, help="write one tab-separated line per error")
    add(
        "--clones",
        metavar="DIR",
        type=Path,
        default=os.environ.get("SCTYPE_CLONES") or None,
        help="look for git clones here before downloading (default: $SCTYPE_CLONES)",
    )
    return parser


def _benchmark(options: argparse.Namespace) -> int:
    corpus = [project for set_name in SETS for project in manifest.load(set_name)]
    chosen = choose(corpus, options.only)
    judgements = verdicts.Verdicts(verdicts.read(VERDICTS), corpus)
    miss_reasons = json.loads(MISSES.read_text(encoding="utf-8"))
    binary = _find(options.binary) if options.binary else _build()

    lacking = [origin for origin in dict.fromkeys(p.origin for p in chosen) if not sources.is_cached(origin)]
    for origin in progress.over("bringing sources", lacking, lambda origin: origin.directory.name):
        sources.bring(origin, options.clones)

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


def _find(binary: str) -> Path:
    found = shutil.which(binary)
    if found is None:
        raise UsageError(f"`{binary}` is not an executable file")
    return Path(found).resolve()


def _build() -> Path:
    # Cargo names the executable, wherever its target folder is configured to be.
    command = ["cargo", "build", "--release", "--bin", "sctype", "--message-format=json-render-diagnostics"]
    build = subprocess.run(command, cwd=REPOSITORY, stdout=subprocess.PIPE, check=False)
    if build.returncode != 0:
        raise UsageError("`cargo build --release` failed")
    messages = map(json.loads, build.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))
