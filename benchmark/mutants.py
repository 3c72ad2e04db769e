"""Plants one slip at a time in the `clean` packages, and counts those that sctype reports."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benchmark import command, manifest, runner, selection, tables
from benchmark.layout import MANIFESTS
from benchmark.manifest import Edit, Project
from benchmark.report import Run
from benchmark.runner import Job

SITES = MANIFESTS / "mutant-sites.json"
EXAMPLES = """\
examples:
  scripts/mutants                         every mutant
  scripts/mutants --sample 200            the same 200 each time
  scripts/mutants aave-v3 --survivors out one package, with a list of what was missed
"""


@dataclass(frozen=True)
class Mutant:
    project: Project
    kind: str
    line: int
    edit: Edit

    def describe(self) -> str:
        """Package, place, kind, the mutated line and the text that was replaced, with tabs between."""
        edit = self.edit
        content = (self.project.origin.directory / edit.file).read_bytes()
        mutated = content[: edit.start] + edit.text.encode() + content[edit.end :]
        texts = (mutated.split(b"\n")[self.line - 1], b"was " + content[edit.start : edit.end])
        shown = (" ".join(text.decode(errors="replace").split()) for text in texts)
        return "\t".join((self.project.id, f"{edit.file}:{self.line}", self.kind, *shown))


def main() -> int:
    parser = command.parser("scripts/mutants", __doc__, EXAMPLES)
    add = parser.add_argument
    add("packages", nargs="*", metavar="PACKAGE", help="an id from benchmark/corpus/clean.json")
    add("--kind", help="only this kind of slip")
    add("--sample", metavar="N", type=int, help="run only N mutants, chosen at random")
    add("--seed", type=int, default=0, help="chooses the sample (default: 0)")
    add("--survivors", metavar="FILE", type=Path, help="write one tab-separated line per survivor")
    return command.exit_code(lambda: _score(parser.parse_args()))


def is_reported(mutated: Run, unmutated: Run) -> bool:
    return bool({error.key for error in mutated.errors} - {error.key for error in unmutated.errors})


def _score(options: argparse.Namespace) -> int:
    projects = selection.choose(manifest.load("clean"), ["clean", *options.packages])
    binary = command.sctype(options.binary)
    testgen = command.build("sctype-testgen", "quick")
    command.bring_sources(projects, options.clones)

    sites = [mutant for project in projects for mutant in _enumerate(testgen, project)]
    mutants = _select(sites, options)
    unmutated = runner.run_all(binary, (_job(mutant.project) for mutant in mutants), "unmutated")
    runs = _run_all(binary, mutants)
    survivors = [it for it in mutants if not is_reported(runs[it], unmutated[_job(it.project)])]

    command.write_lines(options.survivors, (it.describe() for it in survivors))
    print(*_table("kind", lambda it: it.kind, mutants, survivors), "", sep="\n")
    print(*_table("package", lambda it: it.project.id, mutants, survivors), sep="\n")

    problems = list(_changed_counts(projects, sites))
    problems += [f"{job.directory.name}: {run.failure}" for job, run in unmutated.items() if run.failure]
    for mutant, run in runs.items():
        if failure := run.failure or set(run.skipped) - set(unmutated[_job(mutant.project)].skipped):
            problems.append(f"{mutant.describe()}: {failure}")
    for problem in problems:
        print(problem)
    return 1 if problems else 0


def _enumerate(testgen: Path, project: Project) -> Iterator[Mutant]:
    root = project.commands[0].cwd
    listing = command.output(testgen, "mutants", project.origin.directory / root)
    for site in map(json.loads, listing.splitlines()):
        file, start, original = (
            str(PurePosixPath(root, site["file"])),
            site["start"],
            site["original"].encode(),
        )
        if not (project.origin.directory / file).read_bytes().startswith(original, start):
            raise command.UsageError(f"{project.id}: the bytes of {file} are not its text")
        edit = Edit(file, start, start + len(original), site["replacement"])
        yield Mutant(project, site["kind"], site["line"], edit)


def _select(sites: Sequence[Mutant], options: argparse.Namespace) -> list[Mutant]:
    mutants = [site for site in sites if options.kind in (None, site.kind)]
    if options.sample is not None:
        size = max(0, min(options.sample, len(mutants)))
        mutants = [mutants[i] for i in sorted(random.Random(options.seed).sample(range(len(mutants)), size))]
    if not mutants:
        kinds = ", ".join(sorted({site.kind for site in sites})) or "none"
        raise command.UsageError(f"no mutant was chosen; the kinds in these packages: {kinds}")
    return mutants


def _job(project: Project, *edits: Edit) -> Job:
    return Job(project.origin.directory, project.commands[0], edits)


def _run_all(binary: Path, mutants: Sequence[Mutant]) -> dict[Mutant, Run]:
    jobs = {mutant: _job(mutant.project, mutant.edit) for mutant in mutants}
    runs = runner.run_all(binary, jobs.values(), "mutants")
    return {mutant: runs[job] for mutant, job in jobs.items()}


def _table(
    title: str, group: Callable[[Mutant], str], mutants: Sequence[Mutant], survivors: Sequence[Mutant]
) -> Iterator[str]:
    planted, missed = Counter(map(group, mutants)), Counter(map(group, survivors))
    counts = [(name, planted[name], missed[name]) for name in sorted(planted)]
    rows = [
        [name, str(total), str(total - lost), f"{1 - lost / total:.1%}"]
        for name, total, lost in (*counts, ("total", len(mutants), len(survivors)))
    ]
    return tables.align([[title, "mutants", "reported", "share"], *rows])


def _changed_counts(projects: Sequence[Project], sites: Sequence[Mutant]) -> Iterator[str]:
    """Guards the denominator: a score means little if sites can go missing."""
    recorded: Mapping[str, Mapping[str, int]] = json.loads(SITES.read_text(encoding="utf-8"))
    for project in projects:
        found = Counter(site.kind for site in sites if site.project.id == project.id)
        if found != recorded.get(project.id):
            yield f'The sites differ from {SITES.name}: "{project.id}": {json.dumps(found, sort_keys=True)}'
