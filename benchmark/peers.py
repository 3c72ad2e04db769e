"""Installs solc, forge and Slither into the cache, each at a pinned version."""

import json
import os
import sys
from functools import cache
from pathlib import Path

from benchmark.command import output
from benchmark.layout import CACHE, REPOSITORY

SOLC = REPOSITORY / "benchmark" / "solc"
SOLC_PACKAGE = "solc@0.8.39"
FORGE_PACKAGE = "@foundry-rs/forge@1.7.1"
SLITHER_PACKAGE = "slither-analyzer==0.11.6"


@cache
def solc_environment() -> dict[str, str]:
    """The environment in which `SOLC` runs."""
    modules = _npm_install(SOLC_PACKAGE)
    answers = modules.parent / "answers"
    answers.mkdir(exist_ok=True)
    version = output("node", "--print", 'require("solc").version()', cwd=modules.parent).strip()
    script = str(SOLC.with_suffix(".js"))
    return dict(
        os.environ, NODE_PATH=str(modules), SOLC_CACHE=str(answers), SOLC_SCRIPT=script, SOLC_VERSION=version
    )


def solc_sources(folder: Path) -> dict[str, dict[str, str]]:
    """The `sources` of solc's standard JSON input."""
    files = sorted(folder.rglob("*.sol"))
    return {str(file.relative_to(folder)): {"content": file.read_text(encoding="utf-8")} for file in files}


def forge() -> Path:
    # The native program. The package's own entry point would add Node's start-up to every timing.
    return next(_npm_install(FORGE_PACKAGE).glob("@foundry-rs/forge-*/bin/forge"))


def slither(folder: Path, request: Path) -> list[str | Path]:
    """The command that checks a folder. It writes the compiler's input to `request`."""
    environment = _home(SLITHER_PACKAGE)
    program = environment / "bin" / "slither"
    if not program.exists():
        output(sys.executable, "-m", "venv", environment)
        output(environment / "bin" / "pip", "install", "--disable-pip-version-check", SLITHER_PACKAGE)
    # Without the optimizer, Aave is too deep for the stack.
    settings = {"optimizer": {"enabled": True}}
    request.write_text(
        json.dumps({"language": "Solidity", "sources": solc_sources(folder), "settings": settings})
    )
    return [program, request, "--compile-force-framework", "solc-json", "--solc", SOLC, "--fail-none"]


def _npm_install(package: str) -> Path:
    home = _home(package)
    if not (home / "package-lock.json").exists():
        home.mkdir(parents=True, exist_ok=True)
        output("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", home, package)
    return home / "node_modules"


def _home(package: str) -> Path:
    return CACHE / "tools" / package.replace("/", "+").replace("==", "@")
