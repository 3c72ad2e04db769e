"""Just enough reading of Solidity to find and rename what a file declares."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmark.manifest import Edit

COMMENT_OR_STRING = re.compile(rb"//[^\n]*|/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])*'", re.DOTALL)
IDENTIFIER = re.compile(r"[\w$]+", re.ASCII)
CONTRACT = re.compile(r"\b(abstract\s+contract|contract|library|interface)\s+([\w$]+)")
FUNCTION = re.compile(r"\bfunction\s+([\w$]+)\s*\(([^{;]*)")


@dataclass(frozen=True)
class Contract:
    # `contract`, `abstract`, `library` or `interface`.
    kind: str
    name: str
    line: int


@dataclass(frozen=True)
class Function:
    name: str
    # From its parameters up to its body.
    header: str

    @property
    def result_types(self) -> list[str]:
        match = re.search(r"\breturns\s*\((.*)\)", self.header, re.DOTALL)
        return [result.split()[0] for result in match[1].split(",") if result.strip()] if match else []


class Source:
    def __init__(self, content: bytes) -> None:
        self.content = content
        # One character for each byte, with comments and strings blanked.
        blanked = COMMENT_OR_STRING.sub(lambda match: re.sub(rb"[^\n]", b" ", match[0]), content)
        self._code = blanked.decode("latin-1")

    @staticmethod
    def read(path: Path) -> "Source":
        return Source(path.read_bytes())

    def identifiers(self) -> set[str]:
        return set(IDENTIFIER.findall(self._code))

    def contracts(self) -> list[Contract]:
        return [
            Contract(match[1].split()[0], match[2], self._code.count("\n", 0, match.start()) + 1)
            for match in CONTRACT.finditer(self._code)
        ]

    def functions(self) -> list[Function]:
        return [Function(*match.groups()) for match in FUNCTION.finditer(self._code)]

    def renaming(self, file: str, names: Mapping[str, str]) -> Iterator[Edit]:
        """The edits that rename identifiers, if this is the content of `file`."""
        for match in IDENTIFIER.finditer(self._code):
            if match[0] in names:
                yield Edit(file, match.start(), match.end(), names[match[0]])
