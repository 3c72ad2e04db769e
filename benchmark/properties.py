"""Tests on the corpus that findings depend on meaning alone."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmark import command, listings, runner, scoring, selection, tables, variants
from benchmark.command import UsageError
from benchmark.manifest import Project
from benchmark.report import Finding, Run
from benchmark.runner import Job
from benchmark.variants import Variant

EXAMPLES = """\
examples:
  scripts/properties                          all five, on every tuned set
  scripts/properties production --only path   one property, on one set
  scripts/properties --package synthetix      with a larger unrelated package
"""
PROPERTIES = ("copy", "path", "rename", "package", "draft")
QUIET_FILES_TO_NAME = 2


def main() -> int:
    parser = command.parser("scripts/properties", __doc__, EXAMPLES)
    add = parser.add_argument
    add("words", nargs="*", metavar="SET|PROJECT", help="as for scripts/benchmark")
    add("--only", action="append", choices=PROPERTIES, help="test only this property; may be repeated")
    add("--errors", action="store_true", help="compare only errors, and leave warnings out")
    add("--package", metavar="PROJECT", default="aave-v3", help="the unrelated one (default: aave-v3)")
    return command.exit_code(lambda: _test(parser.parse_args()))


def _test(options: argparse.Namespace) -> int:
    corpus = selection.load(options.words)
    # The artifact's commands name single files, and depend on type files that name functions.
    chosen = [it for it in selection.choose(corpus, options.words) if it.set_name != "artifact"]
    if not chosen:
        raise UsageError("the properties are not tested on `artifact`")
    package = selection.choose(corpus, [options.package])[0]
    binary = command.sctype(options.binary)
    command.bring_sources([*chosen, package], options.clones)

    projects: dict[Job, Project] = {}
    for project in chosen:
        projects.setdefault(Job(project.origin.directory, project.commands[0]), project)
    originals = runner.run_all(binary, projects, "checking")
    failures = [listings.line(projects[job].id, run.failure) for job, run in originals.items() if run.failure]
    sources = _sources(package)

    table = [["property", "projects", "variants", "violated", "findings lost", "findings new"]]
    for name in options.only or PROPERTIES:
        cases = [
            (projects[job], variant)
            for job, run in originals.items()
            if not run.failure and (name != "package" or projects[job].origin != package.origin)
            for variant in _variants(name, binary, job, run, sources, errors_only=options.errors)
        ]
        runs = runner.run_all(binary, (variant.job for _, variant in cases), name)
        outcomes = [_violations(it, runs[it.job], errors_only=options.errors) for _, it in cases]
        for (project, variant), violations in zip(cases, outcomes, strict=True):
            heading = (name, project.set_name, project.id, variant.description)
            failures += [listings.line(*heading, violation) for violation in violations]
        table.append([name, str(len({project for project, _ in cases})), *map(str, _counts(outcomes))])
    print(*failures, *tables.align(table), sep="\n")
    return 1 if failures else 0


def _variants(
    name: str, binary: Path, job: Job, run: Run, package: Mapping[str, bytes], *, errors_only: bool
) -> Iterator[Variant]:
    findings = _compared(run, errors_only=errors_only)
    if name == "copy":
        return variants.copied(job, findings)
    if name == "path":
        # An assumption shows that a file is reported on and has arithmetic.
        quiet = sorted(run.files_with_assumptions - {finding.file for finding in findings})
        return variants.narrowed(job, findings, quiet[:QUIET_FILES_TO_NAME])
    if name == "rename":
        return variants.renamed(job, findings)
    if name == "draft":
        return variants.declared(job, findings, runner.draft(binary, job))
    return variants.with_package(job, findings, package)


def _violations(variant: Variant, run: Run, *, errors_only: bool) -> list[str]:
    if run.failure:
        return [f"FAILED: {run.failure}"]
    return variants.violations(variant, _compared(run, errors_only=errors_only))


def _compared(run: Run, *, errors_only: bool) -> list[Finding]:
    findings = run.errors if errors_only else run.findings
    return [finding for finding in findings if finding.category in scoring.SCORED_CATEGORIES]


def _counts(outcomes: Sequence[Sequence[str]]) -> list[int]:
    words = [violation.split()[0] for violations in outcomes for violation in violations]
    return [len(outcomes), sum(map(bool, outcomes)), words.count("lost"), words.count("new")]


def _sources(package: Project) -> dict[str, bytes]:
    paths = (path for path in sorted(package.root.rglob("*.sol")) if path.is_file())
    return {path.relative_to(package.root).as_posix(): path.read_bytes() for path in paths}
