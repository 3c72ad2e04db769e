"""Turns a project of the corpus into one that forge can build with a single compiler."""

import re
import shutil
from pathlib import Path

from benchmark.manifest import NpmPackage, Project

# The one dependency that is supplied, since the corpus leaves dependencies out.
OPENZEPPELIN = NpmPackage("openzeppelin-4", "@openzeppelin/contracts@4.9.6")
SOURCE_FOLDERS = ("src", "contracts")
TESTS = ("test", "tests", "*.t.sol")
PRAGMA = re.compile(rb"pragma solidity[^;]*;")
CONFIGURATION = """\
[profile.default]
src = "{sources}"
offline = true
remappings = ["@openzeppelin/contracts/=lib/openzeppelin/"]
"""


def export(project: Project, folder: Path) -> None:
    """Writes the project's sources, without tests and with any version of the compiler allowed."""
    name = next((name for name in SOURCE_FOLDERS if (project.root / name).is_dir()), None)
    sources = folder / (name or "src")
    shutil.copytree(project.root / (name or ""), sources, ignore=shutil.ignore_patterns(*TESTS))
    imports_openzeppelin = False
    for file in sources.rglob("*.sol"):
        content = file.read_bytes()
        file.write_bytes(PRAGMA.sub(b"pragma solidity >=0.8.0;", content))
        imports_openzeppelin |= b'"@openzeppelin/contracts/' in content
    if imports_openzeppelin:
        shutil.copytree(OPENZEPPELIN.directory, folder / "lib" / "openzeppelin")
    (folder / "foundry.toml").write_text(CONFIGURATION.format(sources=sources.name))
