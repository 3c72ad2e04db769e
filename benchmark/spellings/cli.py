"""Writes elementary bugs and their correct twins in many spellings, and scores sctype on them."""

import argparse
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmark import command, runner
from benchmark.manifest import Command
from benchmark.runner import Job
from benchmark.spellings import program, score
from benchmark.spellings.catalogue import KINDS
from benchmark.spellings.program import Pair
from benchmark.spellings.score import Outcome

EXAMPLES = """\
examples:
  scripts/spellings                       the same 400 pairs each time
  scripts/spellings --keep failing        also write the pairs that fail
  scripts/spellings kind=wrong-key        every other axis, for one kind
  scripts/spellings storage=plain arithmetic=operators
"""
# The programs are too small to gain from threads, and several run at once.
CHECK = Command(".", ("--threads", "1", "."))


def main() -> int:
    parser = command.parser("scripts/spellings", __doc__, EXAMPLES)
    add = parser.add_argument
    add("fixed", nargs="*", metavar="AXIS=VALUE", help="hold an axis, or the kind, at one value")
    add("--count", metavar="N", type=int, default=400, help="how many pairs (default: 400)")
    add("--seed", type=int, default=0, help="chooses the sample (default: 0)")
    add("--at-least", metavar="N", type=int, default=0, help="fail if fewer than N bugs are found")
    add("--keep", metavar="DIR", type=Path, help="write each failing pair, and its findings, below DIR")
    return command.exit_code(lambda: _score(parser.parse_args()))


def _score(options: argparse.Namespace) -> int:
    if options.count < 1:
        raise command.UsageError("--count must be at least 1")
    if options.keep and options.keep.exists() and any(options.keep.iterdir()):
        raise command.UsageError(f"`{options.keep}` is not empty")
    pairs = list(program.sample(options.count, options.seed, _fixed(options.fixed)))
    outcomes = _run(command.sctype(options.binary), pairs)

    if options.keep:
        for outcome in (it for it in outcomes if it.fails or it.problems):
            folder = options.keep / outcome.pair.name
            _write(outcome.pair, folder)
            command.write_lines(folder / "outcome.txt", outcome.describe())
    problems = [f"{it.pair.name}: {problem}" for it in outcomes for problem in it.problems]
    if (found := sum(it.is_found for it in outcomes)) < options.at_least:
        problems.append(f"Recall fell: {found} bugs were found, and {options.at_least} must be.")
    print(*score.totals(outcomes), *score.causes(outcomes), *problems, sep="\n")
    return 1 if problems else 0


def _fixed(words: Iterable[str]) -> dict[str, str]:
    known = {"kind": tuple(kind.name for kind in KINDS)} | program.VALUES
    fixed = {axis: value for axis, _, value in (word.partition("=") for word in words)}
    for axis, value in fixed.items():
        if axis not in known:
            raise command.UsageError(f"no axis `{axis}`; the axes: {', '.join(known)}")
        if value not in known[axis]:
            raise command.UsageError(f"no {axis} `{value}`; the values: {', '.join(known[axis])}")
    return fixed


def _write(pair: Pair, folder: Path) -> None:
    for side, it in pair.sides.items():
        it.write(folder / side)


def _run(binary: Path, pairs: Sequence[Pair]) -> list[Outcome]:
    with tempfile.TemporaryDirectory(prefix="spellings-") as scratch:
        jobs: dict[tuple[str, str], Job] = {}
        for pair in pairs:
            _write(pair, Path(scratch, pair.name))
            jobs |= {(pair.name, side): Job(Path(scratch, pair.name, side), CHECK) for side in pair.sides}
        runs = runner.run_all(binary, jobs.values(), "programs")
    return [Outcome(pair, runs[jobs[pair.name, "bug"]], runs[jobs[pair.name, "twin"]]) for pair in pairs]
