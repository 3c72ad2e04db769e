"""Compiles samples of the generated projects and spellings with solc, to show that they are Solidity."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmark import command, peers
from benchmark.spellings import program
from benchmark.spellings.catalogue import KINDS

AWKWARD_SHAPES = ("huge-function", "call-chain", "diamonds", "inheritance", "branches", "findings")
# Enough lines for every protocol, and for every fault among the findings.
SAMPLE = (("mixed", 4000), *((shape, 600 if shape == "findings" else 250) for shape in AWKWARD_SHAPES))
# Every kind three times, which is enough to reach every value of every axis.
SPELLINGS = 3 * len(KINDS)


def generate(testgen: Path, folder: Path, seed: int, shape: str, lines: int) -> None:
    flags = (f"--seed={seed}", f"--shape={shape}", f"--lines={lines}", f"--out={folder}")
    command.output(testgen, "generate", *flags)


def main() -> int:
    return command.exit_code(_compile_sample)


def _compile_sample() -> int:
    testgen = command.build("sctype-testgen", "dev")
    with tempfile.TemporaryDirectory() as scratch:
        for seed, (shape, lines) in enumerate(SAMPLE):
            generate(testgen, Path(scratch, shape), seed, shape, lines)
        sources = peers.solc_sources(Path(scratch))
    sources |= spelling_sources(SPELLINGS)
    errors = list(_errors(sources))
    print(*errors, f"{len(errors)} errors in {len(sources)} generated files", sep="\n")
    return 1 if errors else 0


def spelling_sources(count: int) -> dict[str, dict[str, str]]:
    """Every program in a folder of its own, and the packages that they share."""
    files: dict[str, str] = {}
    for pair in program.sample(count):
        for side, it in pair.sides.items():
            files |= {f"{pair.name}/{side}/{path}": text for path, text in it.sources.items()}
            files |= it.packages
    return {path: {"content": text} for path, text in files.items()}


def _errors(sources: dict[str, dict[str, str]]) -> Iterator[str]:
    settings = {"outputSelection": {"*": {"*": ["evm.bytecode.object"]}}}
    request = json.dumps({"language": "Solidity", "sources": sources, "settings": settings}).encode()
    solc = [str(peers.SOLC), "--standard-json"]
    answer = json.loads(subprocess.check_output(solc, input=request, env=peers.solc_environment()))
    return (it["formattedMessage"] for it in answer.get("errors", []) if it["severity"] == "error")
