"""The rule of corpus/README.md for when a finding counts as a labelled bug."""

from collections.abc import Iterable

from benchmark.manifest import Bug
from benchmark.report import Finding, Run

SCORED_CATEGORIES = ("unit", "scale", "meaning")
WARNINGS_READ_FIRST = 10


def read_first(findings: Iterable[Finding]) -> set[Finding]:
    """The errors, and the highest-ranked warnings."""
    scored = [finding for finding in findings if finding.category in SCORED_CATEGORIES]
    warnings = sorted((finding for finding in scored if not finding.is_error), key=lambda it: it.rank)
    return {*(finding for finding in scored if finding.is_error), *warnings[:WARNINGS_READ_FIRST]}


def in_site_functions(bug: Bug, findings: Iterable[Finding]) -> list[Finding]:
    functions = {(site.file, site.function) for site in bug.sites}
    return [f for f in findings if f.category in SCORED_CATEGORIES and (f.file, f.function) in functions]


def on_site_lines(bug: Bug, findings: Iterable[Finding]) -> list[Finding]:
    """The rule for a bug that has no fix."""
    return [
        finding
        for finding in findings
        if finding.category == bug.category
        and any(finding.file == site.file and finding.line in site.lines for site in bug.sites)
    ]


def gone_with_fix(bug: Bug, original: Run, fixed: Run) -> list[Finding]:
    """The rule for a bug that has a fix."""
    # A finding also vanishes when the fixed code is not analysed, which proves nothing.
    if fixed.failure or len(fixed.skipped) > len(original.skipped) or fixed.lines < original.lines:
        return []
    # `sctype why` also lists what is not reported, which a fix may leave on the line. Its slip is another.
    remaining = {(finding.key, finding.signs[:1]) for finding in fixed.findings}
    return [it for it in in_site_functions(bug, original.findings) if (it.key, it.signs[:1]) not in remaining]
