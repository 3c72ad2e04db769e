"""Compares the types that `sctype show` infers with those of corpus/labels/types.json."""

import argparse
import json
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmark import command, listings, manifest, progress, runner, selection, tables, type_labels
from benchmark.command import UsageError
from benchmark.figures import Figure
from benchmark.type_labels import OUTCOMES, Label

EXAMPLES = """\
examples:
  scripts/types                    every labelled variable
  scripts/types maple --list       one project, with each type that is wrong or unknown
"""


@dataclass(frozen=True)
class Answer:
    """What sctype shows for a labelled variable."""

    label: Label
    type: str
    basis: str = "-"
    # Why the type is unknown.
    reason: str = "-"

    @property
    def outcome(self) -> str:
        return type_labels.judge(self.label, self.type)


def main() -> int:
    parser = command.parser("scripts/types", __doc__, EXAMPLES)
    add = parser.add_argument
    add("projects", nargs="*", metavar="PROJECT", help="an id from benchmark/corpus/production.json")
    add("--list", action="store_true", help="print one tab-separated line per wrong or unknown type")
    add("--summary", action="store_true", help="print one line in place of the tables")
    return command.exit_code(lambda: _score(parser.parse_args()))


def answer(label: Label, entries: Sequence[Mapping[str, Any]]) -> Answer:
    """From the `types` that `sctype show` gives for the label's file."""
    own = [entry for entry in entries if (entry["line"], entry["name"]) == (label.line, label.name)]
    if not own:
        return Answer(label, "unknown", reason="not shown")
    shown = " or ".join(dict.fromkeys(entry["type"] for entry in own))
    return Answer(label, shown, own[0].get("basis") or "-", own[0].get("reason") or "-")


def _score(options: argparse.Namespace) -> int:
    chosen = selection.choose(manifest.load("production"), ["production", *options.projects])
    roots = {project.id: project.root for project in chosen}
    labels = [label for label in type_labels.scored() if label.project in roots]
    if not labels:
        raise UsageError("these projects have no labelled variables")
    binary = command.sctype(options.binary)
    command.bring_sources(chosen, options.clones)

    answers = _ask(binary, labels, roots)
    if options.list:
        for it in answers:
            if it.outcome != "right":
                label = it.label
                place = f"{roots[label.project].resolve() / label.file}:{label.line}"
                fields = (label.project, place, label.name, str(label), it.type, it.basis, it.reason)
                print(listings.line(it.outcome, *fields))
    if not options.summary:
        print(*_table("label", lambda it: it.label.dimension, answers), "", sep="\n")
        print(*_table("basis", lambda it: it.basis, answers), "", sep="\n")
    shares = {outcome: Figure.share(it.outcome == outcome for it in answers) for outcome in OUTCOMES}
    print("types:", ", ".join(f"{name} {share.percentage} ({share})" for name, share in shares.items()))
    return 0


def _ask(binary: Path, labels: Sequence[Label], roots: Mapping[str, Path]) -> list[Answer]:
    files = list(dict.fromkeys((label.project, label.file) for label in labels))
    pool = ThreadPoolExecutor(runner.PROCESSES)
    try:
        results = pool.map(lambda it: _show(binary, roots[it[0]], it[1]), files)
        shown = dict(zip(progress.over("showing", files, lambda it: it[0]), results, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    return [answer(label, shown[label.project, label.file]) for label in labels]


def _show(binary: Path, root: Path, file: str) -> list[Mapping[str, Any]]:
    arguments = [str(binary), "show", file, "--format", "json"]
    try:
        process = subprocess.run(
            arguments, cwd=root, capture_output=True, timeout=runner.TIME_LIMIT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise UsageError(f"in {root}: {error}") from error
    if failure := runner.failure_of(process):
        raise UsageError(f"`{' '.join(arguments)}` in {root}: {failure}")
    return list(json.loads(process.stdout)["types"])


def _table(title: str, group: Callable[[Answer], str], answers: Sequence[Answer]) -> Iterator[str]:
    counts = Counter((group(it), it.outcome) for it in answers)
    names = sorted({name for name, _ in counts})
    rows = ([name, *(str(counts[name, outcome]) for outcome in OUTCOMES)] for name in names)
    return tables.align([[title, *OUTCOMES], *rows])
