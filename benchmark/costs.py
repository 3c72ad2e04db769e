"""Measures the table of costs that sctype weighs each conflict by, and writes it into the analyzer."""

import argparse
import json
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from benchmark import command, manifest, regression, sets, verdicts
from benchmark.layout import COSTS, PRIORS, VERDICTS
from benchmark.manifest import Command, Project
from benchmark.measure import Judged, Result, measure
from benchmark.regression import Sample

# How far the data may move a weight from its prior.
SPREAD = 0.5
# What deployed code may get in 100,000 lines. Both leave room below the limits that sctype promises.
FALSE_ERRORS = 0.55
WARNINGS = 31.0
LEAST_PROTOCOLS = 3
# Code with labelled bugs has others too, so an unlabelled conflict there is less surely innocent.
UNLABELLED_WEIGHT = 0.2

HEADER = """\
# Written by scripts/costs; see docs/triage.md. Do not edit.
# The weight of a sign is what it adds to the natural logarithm of the odds of a slip.
"""


@dataclass(frozen=True)
class Conflict:
    project: Project
    judged: Judged
    sample: Sample
    has_types: bool


def main() -> int:
    parser = command.parser("scripts/costs", __doc__, "")
    parser.add_argument(
        "--dump", type=Path, metavar="FILE", help="write every conflict, with its signs, as JSON"
    )
    parser.add_argument("--dry-run", action="store_true", help="print the figures and leave the table alone")
    return command.exit_code(lambda: _measure(parser.parse_args()))


def _measure(options: argparse.Namespace) -> int:
    corpus = [_asking_why(project) for name in sets.TUNED for project in manifest.load(name)]
    command.bring_sources(corpus, options.clones)
    judgements = verdicts.Verdicts(verdicts.read(VERDICTS), corpus)
    results = measure(command.sctype(options.binary), corpus, corpus, judgements)
    if failed := [result.project.id for result in results if result.failures]:
        raise command.UsageError(f"sctype gave no report on: {', '.join(failed)}")
    if skipped := [
        place for result in results for place in result.plain.skipped if "internal error" in place
    ]:
        print(*skipped[:10], sep="\n")

    for verdict in judgements.stale(corpus, _verdicts_used(results)):
        print(f"stale verdict: {verdict}")

    conflicts = list(_conflicts(results))
    samples = [conflict.sample for conflict in conflicts]
    priors = tomllib.loads(PRIORS.read_text(encoding="utf-8"))
    margins = regression.held_out_margins(samples, priors, SPREAD)
    deployed = [result for result in results if result.project.set_name in sets.DEPLOYED]
    lines = sum(run.lines for result in deployed for run in result.plain.runs) / 100_000
    innocent = [
        margin
        for margin, conflict in zip(margins, conflicts, strict=True)
        if conflict.project.set_name in sets.DEPLOYED and not conflict.sample.is_bug
    ]
    innocent.sort(reverse=True)
    error, warning = (round(innocent[int(rate * lines)] + 0.005, 2) for rate in (FALSE_ERRORS, WARNINGS))

    print(f"{len(samples)} conflicts; thresholds {error} and {warning}. With each protocol held out:")
    print(*_recall(conflicts, margins, error, warning), sep="\n")
    if options.dump:
        rows = [
            {"set": it.project.set_name, "id": it.project.id, "types": it.has_types, "margin": margin}
            | {"directory": str(it.project.origin.directory), "bugs": it.judged.bugs, "kind": it.judged.kind}
            | asdict(it.judged.finding)
            for it, margin in zip(conflicts, margins, strict=True)
        ]
        options.dump.write_text(
            json.dumps({"error": error, "warning": warning, "conflicts": rows}), encoding="utf-8"
        )
    if not options.dry_run:
        weights = regression.fit(samples, priors, SPREAD)
        COSTS.write_text(_table(error, warning, weights, _habits(deployed)), encoding="utf-8")
    return 0


def _verdicts_used(results: Sequence[Result]) -> list[verdicts.Verdict]:
    scores = (score for result in results for _, score in result.scores())
    return [judged.verdict for score in scores for judged in score.findings if judged.verdict]


def _asking_why(project: Project) -> Project:
    commands = (Command(it.cwd, ("why", it.arguments[-1])) for it in project.commands)
    return replace(project, commands=tuple(commands))


def _conflicts(results: Sequence[Result]) -> Iterator[Conflict]:
    """Each counts once, though many sets and commits may hold its code. So does each bug."""
    seen = set()
    for result in sorted(results, key=lambda it: it.project.set_name not in sets.DEPLOYED):
        project = result.project
        for name, score in result.scores():
            matches = Counter(bug for judged in score.findings for bug in judged.bugs)
            has_types = name != project.set_name or project.set_name == "artifact"
            for judged in score.findings:
                finding, signs = judged.finding, dict(judged.finding.signs)
                key = (_protocol(project), finding.file, finding.function, finding.message, judged.bugs)
                if key in seen or finding.category == "declaration":
                    continue
                seen.add(key)
                is_sure = judged.kind != "unjudged" or project.set_name in sets.DEPLOYED
                weight = max(
                    (1 / matches[bug] for bug in judged.bugs), default=1 if is_sure else UNLABELLED_WEIGHT
                )
                sample = Sample(signs, judged.kind == "real", weight, _protocol(project))
                yield Conflict(project, judged, sample, has_types)


def _protocol(project: Project) -> str:
    return project.number or re.split(r"[-_]", project.id.removeprefix("sctype-"))[0]


def _recall(
    conflicts: Sequence[Conflict], margins: Sequence[float], error: float, warning: float
) -> Iterator[str]:
    best: dict[str, dict[str, float]] = defaultdict(dict)
    for conflict, margin in zip(conflicts, margins, strict=True):
        of_set = best[conflict.project.set_name + ("+types" if conflict.has_types else "")]
        for bug in conflict.judged.bugs:
            of_set[bug] = max(margin, of_set.get(bug, margin))
    for name, bugs in best.items():
        errors, reported = (sum(margin >= least for margin in bugs.values()) for least in (error, warning))
        if bugs:
            yield f"  {name}: {errors} bugs as errors, {reported} reported, {len(bugs)} with a conflict"


def _habits(deployed: Sequence[Result]) -> dict[str, tuple[int, int]]:
    """How often each expectation holds and breaks, if enough protocols test it."""
    held: Counter[str] = Counter()
    broken: Counter[str] = Counter()
    protocols = defaultdict(set)
    for result in deployed:
        for key, kept, missed in (habit for run in result.plain.runs for habit in run.habits):
            held[key] += kept
            broken[key] += missed
            protocols[key].add(_protocol(result.project))
    return {
        key: (held[key], broken[key]) for key in sorted(protocols) if len(protocols[key]) >= LEAST_PROTOCOLS
    }


def _table(
    error: float, warning: float, weights: Mapping[str, float], habits: Mapping[str, tuple[int, int]]
) -> str:
    lines = [HEADER, f"error = {error}", f"warning = {warning}", "", "[signs]"]
    lines += [f'"{key}" = {weight}' for key, weight in weights.items()]
    lines += [
        "",
        "# The places in deployed code that keep each expectation, and those that break it.",
        "[habits]",
    ]
    lines += [f'"{key}" = [{held}, {broken}]' for key, (held, broken) in habits.items()]
    return "\n".join(lines) + "\n"
