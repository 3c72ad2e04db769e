"""Plants one slip at a time in deployed code, and counts those that sctype reports."""

import argparse
import codecs
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benchmark import command, manifest, runner, selection, tables
from benchmark.layout import MANIFESTS
from benchmark.manifest import Edit, Project
from benchmark.report import Finding, Run
from benchmark.runner import Job

SITES = MANIFESTS / "mutant-sites.json"
SETS = ("clean", "production")
GROUPS = {
    "dropped": ("drop-scale", "drop-fixed-point"),
    "misapplied": ("double-scale", "bare-decimals", "swap-mul-div"),
    # A list of words finds these with no types at all, so they stay out of the score.
    "named": ("swap-token", "swap-conversion"),
}
EXAMPLES = """\
examples:
  scripts/mutants                                         every mutant of the clean set
  scripts/mutants production --kind dropped --sample 150  the same 150 dropped scales each time
  scripts/mutants aave-v3 --survivors out                 one project, with a list of what was missed
"""


@dataclass(frozen=True)
class Mutant:
    project: Project
    kind: str
    line: int
    function_lines: range
    edit: Edit

    def is_near(self, finding: Finding) -> bool:
        return finding.file == self.edit.file and finding.line in self.function_lines

    def describe(self) -> str:
        """Project, place, kind, the mutated line and the text that was replaced, with tabs between."""
        edit = self.edit
        content = (self.project.origin.directory / edit.file).read_bytes()
        mutated = content[: edit.start] + edit.text.encode() + content[edit.end :]
        texts = (mutated.split(b"\n")[self.line - 1], b"was " + content[edit.start : edit.end])
        shown = (" ".join(text.decode(errors="replace").split()) for text in texts)
        return "\t".join((self.project.id, f"{edit.file}:{self.line}", self.kind, *shown))


@dataclass(frozen=True)
class Outcome:
    mutant: Mutant
    mutated: Run
    unmutated: Run

    @property
    def new(self) -> list[Finding]:
        """A warning that becomes an error is new, and an error that becomes a warning is not."""
        errors = {it.key for it in self.unmutated.errors}
        known = {it.key for it in self.unmutated.findings}
        return [it for it in self.mutated.findings if it.key not in (errors if it.is_error else known)]

    @property
    def reports(self) -> list[Finding]:
        return [finding for finding in self.new if self.mutant.is_near(finding)]

    @property
    def problem(self) -> str | None:
        skipped = set(self.mutated.skipped) - set(self.unmutated.skipped)
        return self.mutated.failure or self.unmutated.failure or min(skipped, default=None)

    def describe(self) -> str:
        elsewhere = f"reported at {self.new[0].place}" if self.new else "silent"
        return f"{self.mutant.describe()}\t{elsewhere}"


COLUMNS: dict[str, Callable[[Outcome], object]] = {
    "reported": lambda it: it.reports,
    "as errors": lambda it: any(finding.is_error for finding in it.reports),
    "only elsewhere": lambda it: it.new and not it.reports,
}


def main() -> int:
    parser = command.parser("scripts/mutants", __doc__, EXAMPLES)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="`clean` (the default), `production`, or a project in them")
    kinds = [*GROUPS, *(kind for group in GROUPS.values() for kind in group)]
    add("--kind", choices=kinds, metavar="KIND", help=f"only this group or kind: {', '.join(kinds)}")
    add("--sample", metavar="N", type=int, help="run only N mutants, chosen at random")
    add("--seed", type=int, default=0, help="chooses the sample (default: 0)")
    add("--survivors", metavar="FILE", type=Path, help="write one tab-separated line per survivor")
    add("--testgen", metavar="PATH", type=Path, help="use this sctype-testgen instead of building one")
    return command.exit_code(lambda: _score(parser.parse_args()))


def _score(options: argparse.Namespace) -> int:
    corpus = [project for name in SETS for project in manifest.load(name)]
    named_sets = [name for name in options.names if name in SETS]
    projects = selection.choose(
        corpus, [*options.names, *(named_sets or SETS)] if options.names else ["clean"]
    )
    binary = command.sctype(options.binary)
    testgen = options.testgen.resolve() if options.testgen else command.build("sctype-testgen", "quick")
    command.bring_sources(projects, options.clones)

    sites = [mutant for project in projects for mutant in _enumerate(testgen, project)]
    outcomes = _run(binary, _select(sites, options))
    command.write_lines(options.survivors, (it.describe() for it in outcomes if not it.reports))

    problems = list(_changed_counts(projects, sites))
    problems += [f"{it.mutant.describe()}: {it.problem}" for it in outcomes if it.problem]
    print(*_tables(outcomes), *problems, sep="\n")
    return 1 if problems else 0


def _enumerate(testgen: Path, project: Project) -> Iterator[Mutant]:
    root = project.commands[0].cwd
    listing = command.output(testgen, "mutants", project.origin.directory / root)
    for site in map(json.loads, listing.splitlines()):
        file, original = str(PurePosixPath(root, site["file"])), site["original"].encode()
        content = (project.origin.directory / file).read_bytes()
        start, end = (file_offset(content, site["start"] + length) for length in (0, len(original)))
        if content[start:end].replace(b"\r\n", b"\n") != original:
            raise command.UsageError(f"{project.id}: the bytes of {file} are not its text")
        edit = Edit(file, start, end, site["replacement"])
        first, last = site["function_lines"]
        yield Mutant(project, site["kind"], site["line"], range(first, last + 1), edit)


def file_offset(content: bytes, text_offset: int) -> int:
    """A file's text has no byte order mark, and no carriage return before a line feed."""
    offset = text_offset + (len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0)
    for line_end in re.finditer(b"\r\n", content):
        if line_end.start() >= offset:
            break
        offset += 1
    return offset


def _select(sites: Sequence[Mutant], options: argparse.Namespace) -> list[Mutant]:
    kinds = GROUPS.get(options.kind, (options.kind,))
    mutants = [site for site in sites if options.kind is None or site.kind in kinds]
    if options.sample is not None:
        # Shuffled whole, so that a larger sample holds the smaller one.
        order = random.Random(options.seed).sample(range(len(mutants)), len(mutants))
        mutants = [mutants[i] for i in sorted(order[: max(0, options.sample)])]
    if not mutants:
        present = ", ".join(sorted({site.kind for site in sites})) or "none"
        raise command.UsageError(f"no mutant was chosen; the kinds in these projects: {present}")
    return mutants


def _run(binary: Path, mutants: Sequence[Mutant]) -> list[Outcome]:
    def job(mutant: Mutant, *edits: Edit) -> Job:
        return Job(mutant.project.origin.directory, mutant.project.commands[0], edits)

    runs = runner.run_all(binary, (it for m in mutants for it in (job(m), job(m, m.edit))), "mutants")
    return [Outcome(it, runs[job(it, it.edit)], runs[job(it)]) for it in mutants]


def _tables(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """By project, and then by kind, so that the score comes last."""

    def of_kinds(*kinds: str) -> list[Outcome]:
        return [it for it in outcomes if it.mutant.kind in kinds]

    scored = of_kinds(*GROUPS["dropped"], *GROUPS["misapplied"])
    projects = sorted({it.mutant.project.id for it in scored})
    sections = {
        "project": {name: [it for it in scored if it.mutant.project.id == name] for name in projects},
        "found by name": {kind: of_kinds(kind) for kind in GROUPS["named"]},
        "kind": {kind: of_kinds(kind) for kind in (*GROUPS["dropped"], *GROUPS["misapplied"])}
        | {"score": scored},
    }
    table: list[list[str]] = []
    for title, groups in sections.items():
        if rows := [_row(name, group) for name, group in groups.items() if group]:
            table += [[""] * (len(COLUMNS) + 2), [title, "mutants", *COLUMNS], *rows]
    return map(str.rstrip, tables.align(table[1:]))


def _row(name: str, outcomes: Sequence[Outcome]) -> list[str]:
    counts = (sum(bool(test(it)) for it in outcomes) for test in COLUMNS.values())
    return [name, str(len(outcomes)), *(f"{count} {count / len(outcomes):4.0%}" for count in counts)]


def _changed_counts(projects: Sequence[Project], sites: Sequence[Mutant]) -> Iterator[str]:
    """Guards the denominator: a score means little if sites can go missing."""
    recorded: Mapping[str, Mapping[str, int]] = json.loads(SITES.read_text(encoding="utf-8"))
    for project in projects:
        found = Counter(site.kind for site in sites if site.project.id == project.id)
        if found != recorded.get(project.id):
            yield f'The sites differ from {SITES.name}: "{project.id}": {json.dumps(found, sort_keys=True)}'
