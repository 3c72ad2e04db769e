"""What the scripts share: options, errors, and the programs and sources that they run."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmark import progress, sources, verdicts
from benchmark.layout import REPOSITORY
from benchmark.manifest import Project


class UsageError(Exception):
    """The command line asks for something that does not exist, or a program that it needs failed."""


def parser(name: str, description: str | None, examples: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=name,
        description=description,
        epilog=examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--binary", metavar="PATH", help="use this sctype instead of building one")
    parser.add_argument(
        "--clones",
        metavar="DIR",
        type=Path,
        default=os.environ.get("SCTYPE_CLONES") or None,
        help="look for git clones here before downloading (default: $SCTYPE_CLONES)",
    )
    return parser


def exit_code(work: Callable[[], int]) -> int:
    try:
        return work()
    except (UsageError, sources.SourceError, verdicts.VerdictError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def bring_sources(projects: Iterable[Project], clones: Path | None) -> None:
    origins = dict.fromkeys(project.origin for project in projects)
    lacking = [origin for origin in origins if not sources.is_cached(origin)]
    for origin in progress.over("bringing sources", lacking, lambda origin: origin.directory.name):
        sources.bring(origin, clones)


def write_lines(file: Path | None, lines: Iterable[str]) -> None:
    """Writes the file of an option, if the option was given."""
    if file:
        file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def sctype(binary: str | None) -> Path:
    if binary is None:
        return build("sctype", "release")
    found = shutil.which(binary)
    if found is None:
        raise UsageError(f"`{binary}` is not an executable file")
    return Path(found).resolve()


def build(package: str, profile: str) -> Path:
    # Cargo names the executable, wherever its target folder is configured to be.
    flags = ["--profile", profile, "--bin", package, "--message-format=json-render-diagnostics"]
    messages = map(json.loads, output("cargo", "build", *flags).splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def output(*command: str | Path, cwd: Path = REPOSITORY) -> str:
    """What a program prints. Its complaints go straight to the user."""
    process = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if process.returncode != 0:
        raise UsageError(f"`{' '.join(map(str, command))}` failed")
    return process.stdout
