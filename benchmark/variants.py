"""Changes to a project that keep its meaning, each with the findings that it must then have."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path, PurePosixPath

from benchmark.layout import MODELS
from benchmark.manifest import Command, Edit
from benchmark.report import Finding
from benchmark.runner import Job
from benchmark.solidity import Function, Source

PACKAGE_FOLDER = "unrelated"
DRAFT_FILE = "inferred.toml"
NO_NUMBER = re.compile(r"bool|address|string|bytes\d*")
# Names that a standard fixes, or that say what a parameter is.
TELLING_NAME = re.compile(r"^_*(set|update|change)|transfer|mint|burn|approve|permit|callback", re.IGNORECASE)


@dataclass(frozen=True)
class Variant:
    description: str
    job: Job
    expected: Sequence[Finding]
    # The files in which any other finding is a violation.
    is_judged: Callable[[str], bool] = lambda file: True
    # Findings that may be there or not.
    optional: Sequence[Finding] = ()


def copied(job: Job, findings: Sequence[Finding]) -> Iterator[Variant]:
    """Each file with a finding gets a V2 beside it."""
    for file in _files(findings):
        source, path = Source.read(job.directory / file), PurePosixPath(file)
        contracts = source.contracts()
        twins = ((f"V{n}", path.with_stem(f"{path.stem}V{n}")) for n in count(2))
        suffix, twin = next((v, str(twin)) for v, twin in twins if not (job.directory / twin).exists())
        names = {it.name: it.name + suffix for it in contracts if it.kind != "interface"}
        # Edits apply last first, so the text arrives before it is renamed.
        edits = (*source.renaming(twin, names), _new_file(twin, source.content))

        own = [finding for finding in findings if finding.file == file]
        # Nothing calls or inherits the copy, so only a contract that stands alone must repeat its findings.
        repeated = [
            replace(finding, file=twin)
            for finding in own
            if [it.kind for it in contracts if it.line <= finding.line][-1:] == ["contract"]
        ]
        yield Variant(f"{file} copied", replace(job, edits=edits), [*own, *repeated], lambda _: False)


def narrowed(job: Job, findings: Sequence[Finding], quiet_files: Sequence[str]) -> Iterator[Variant]:
    """Each file is the PATH. The code that it inherits or calls may be reported on too."""
    for file in (*_files(findings), *quiet_files):
        if PurePosixPath(file).is_relative_to(job.command.cwd):
            command = Command(job.command.cwd, (str(PurePosixPath(file).relative_to(job.command.cwd)),))
            own = [finding for finding in findings if finding.file == file]
            yield Variant(f"{file} named", replace(job, command=command), own, optional=findings)


def renamed(job: Job, findings: Sequence[Finding]) -> Iterator[Variant]:
    """In each file with a finding, the functions whose names are no evidence get neutral ones."""
    sources = _sources(job.directory) if findings else {}
    identifiers = {file: source.identifiers() for file, source in sources.items()}
    for file in _files(findings):
        functions = sources[file].functions()
        fixed = {it.name for it in functions if _name_is_evidence(it)}
        # Before Solidity 0.5, a function with its contract's name is the constructor.
        fixed |= {it.name for it in sources[file].contracts()}
        # A name that other code uses may belong to an outside protocol.
        own_files = (PurePosixPath(file).name, f"I{PurePosixPath(file).name}")
        for other, used in identifiers.items():
            if PurePosixPath(other).name not in own_files:
                fixed |= used
        # The new names sort the other way round.
        old = sorted({it.name for it in functions} - fixed, reverse=True)
        names = {name: f"step{number:03}" for number, name in enumerate(old)}
        users = (other for other, used in identifiers.items() if not used.isdisjoint(names))
        if edits := tuple(edit for other in users for edit in sources[other].renaming(other, names)):
            yield Variant(f"functions of {file} renamed", replace(job, edits=edits), findings)


def with_package(job: Job, findings: Sequence[Finding], package: Mapping[str, bytes]) -> Iterator[Variant]:
    """A Foundry project with these sources, which nothing imports, is put below the root."""
    folder = PurePosixPath(job.command.cwd, PACKAGE_FOLDER)
    edits = [_new_file(str(folder / "src" / file), content) for file, content in package.items()]
    edits.append(_new_file(str(folder / "foundry.toml"), b"[profile.default]\n"))
    yield Variant(
        "package added",
        replace(job, edits=tuple(edits)),
        findings,
        is_judged=lambda file: not PurePosixPath(file).is_relative_to(folder),
    )


def declared(job: Job, findings: Sequence[Finding], draft: bytes) -> Iterator[Variant]:
    """The types that sctype infers are declared."""
    edit = _new_file(str(PurePosixPath(job.command.cwd, DRAFT_FILE)), draft)
    command = Command(job.command.cwd, (*job.command.arguments, "--types", DRAFT_FILE))
    yield Variant("inferred types declared", replace(job, command=command, edits=(edit,)), findings)


def violations(variant: Variant, findings: Sequence[Finding]) -> list[str]:
    def described(of: Sequence[Finding]) -> set[str]:
        return {f"{finding.level} {finding.place} {finding.rule}" for finding in of}

    lost = described(variant.expected) - described(findings)
    judged = [finding for finding in findings if variant.is_judged(finding.file)]
    new = described(judged) - described([*variant.expected, *variant.optional])
    return [*(f"lost {it}" for it in sorted(lost)), *(f"new {it}" for it in sorted(new))]


def _name_is_evidence(function: Function) -> bool:
    gives_a_number = not all(NO_NUMBER.fullmatch(result) for result in function.result_types)
    return gives_a_number or bool(TELLING_NAME.search(function.name)) or function.name in _modelled_names()


@cache
def _modelled_names() -> frozenset[str]:
    """Under another name, a hook such as ERC-4626's `_deposit` would override nothing."""
    files = (tomllib.loads(path.read_text(encoding="utf-8")) for path in MODELS.glob("*.toml"))
    signatures = (it for file in files for model in file["model"] for it in model.get("functions", ()))
    return frozenset(re.findall(r"\w+(?=\()", " ".join(signatures)))


def _files(findings: Sequence[Finding]) -> list[str]:
    return sorted({finding.file for finding in findings})


def _sources(directory: Path) -> dict[str, Source]:
    paths = (path for path in sorted(directory.rglob("*.sol")) if path.is_file())
    return {path.relative_to(directory).as_posix(): Source.read(path) for path in paths}


def _new_file(file: str, content: bytes) -> Edit:
    return Edit(file, 0, 0, content.decode(errors="surrogateescape"))
