"""The projects and labelled bugs of corpus/*.json, whose keys corpus/README.md explains.

Every path here is relative to the directory of the project's origin, so that sets which run the same
code from different folders share their labels and verdicts.
"""

import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from benchmark.layout import CORPUS, MANIFESTS

WEB3BUGS = "ZhangZhuoSJTU/Web3Bugs"


@dataclass(frozen=True)
class Site:
    """A place where a bug may fairly be reported."""

    file: str
    function: str
    lines: range


@dataclass(frozen=True)
class Edit:
    """Replaces the bytes from `start` up to `end` of a pinned file."""

    file: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Bug:
    id: str
    category: str
    evidence: str
    sites: tuple[Site, ...]
    fix: tuple[Edit, ...] = ()
    absent: bool = False
    claimed_by_paper: bool = False
    # Whether ordinary names or comments state the intended unit.
    names: bool = False
    summary: str = ""

    @property
    def scored(self) -> bool:
        return not self.absent and "none" not in (self.category, self.evidence)


@dataclass(frozen=True)
class GitFolder:
    """A folder at a pinned commit that holds all that a project can import."""

    repo: str
    commit: str
    folder: str

    @property
    def directory(self) -> Path:
        return CORPUS / f"{self.repo.replace('/', '+')}@{self.commit[:10]}" / self.folder


@dataclass(frozen=True)
class NpmPackage:
    id: str
    spec: str

    @property
    def directory(self) -> Path:
        return CORPUS / "npm" / self.id


Origin = GitFolder | NpmPackage


@dataclass(frozen=True)
class Command:
    """One call of sctype."""

    cwd: str
    arguments: tuple[str, ...] = (".",)


@dataclass(frozen=True)
class Project:
    set_name: str
    id: str
    origin: Origin
    commands: tuple[Command, ...]
    bugs: tuple[Bug, ...] = ()
    # The number of the Code4rena contest, where there is one.
    number: str | None = None
    paper_warnings: int = 0
    paper_false_alarms: int = 0

    @property
    def root(self) -> Path:
        """Where its first command runs."""
        return self.origin.directory / self.commands[0].cwd


def load(set_name: str) -> list[Project]:
    manifest = json.loads((MANIFESTS / f"{set_name}.json").read_text(encoding="utf-8"))
    if set_name == "web3bugs":
        pin = {"repo": manifest["repo"], "commit": manifest["commit"]}
        manifest = [pin | {"id": str(n), "root": f"contracts/{n}"} for n in manifest["contests"]]
    return [_project(set_name, entry) for entry in manifest]


def _project(set_name: str, entry: dict[str, Any]) -> Project:
    root = PurePosixPath(entry["root"])
    if "npm" in entry:
        return Project(set_name, entry["id"], NpmPackage(entry["id"], entry["npm"]), (Command(str(root)),))

    # Web3Bugs and the artifact keep many projects in one repository, two levels down.
    in_web3bugs = entry["repo"] == WEB3BUGS
    folder = "/".join(root.parts[:2]) if in_web3bugs or set_name == "artifact" else "."
    root = root.relative_to(folder)
    runs = tuple(
        Command(str(root / run["cwd"]), ("--detect", "tcheck", run["target"]))
        for run in entry.get("runs", [])
    )
    upstream = entry.get("upstream", {})
    return Project(
        set_name,
        entry["id"],
        GitFolder(entry["repo"], entry["commit"], folder),
        commands=runs or (Command(str(root)),),
        bugs=tuple(_bug(bug, root) for bug in entry.get("bugs", [])),
        number=PurePosixPath(folder).name if in_web3bugs else None,
        paper_warnings=upstream.get("warnings", 0),
        paper_false_alarms=upstream.get("false_positives", 0),
    )


def _bug(entry: dict[str, Any], root: PurePosixPath) -> Bug:
    return Bug(
        entry["id"],
        entry["class"],
        entry["evidence"],
        sites=tuple(
            Site(str(root / site["file"]), site["function"], range(site["lines"][0], site["lines"][1] + 1))
            for site in entry["sites"]
        ),
        fix=tuple(
            Edit(str(root / edit["file"]), edit["bytes"][0], edit["bytes"][1], edit["text"])
            for edit in entry.get("fix", [])
        ),
        absent=entry.get("absent", False),
        claimed_by_paper=entry.get("upstream") == "TP",
        names=entry.get("names", False),
        summary=entry["summary"],
    )
