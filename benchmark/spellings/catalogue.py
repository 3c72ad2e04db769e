"""Reads the kinds of bug, the axes, and the Solidity that the axes draw on."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
FUNCTION = re.compile(r"function (\w+)")

# For each value of an axis, the body of each macro.
Axis = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Kind:
    name: str
    template: str


def _sections(path: Path) -> dict[str, str]:
    """A section starts at a line `//// name`."""
    _, *parts = re.split(r"^//// (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {name: text.strip() for name, text in zip(parts[::2], parts[1::2], strict=True)}


def _axis(path: Path) -> Axis:
    """What stands before the first table holds for every value that does not say otherwise."""
    entries = tomllib.loads(path.read_text(encoding="utf-8"))
    defaults = {macro: body for macro, body in entries.items() if isinstance(body, str)}
    return {value: defaults | macros for value, macros in entries.items() if value not in defaults}


KINDS = [Kind(*it) for path in sorted(HERE.glob("kinds/*.sol")) for it in _sections(path).items()]
AXES = {path.stem: _axis(path) for path in sorted(HERE.glob("axes/*.toml"))}
AXIS_OF_MACRO = {macro: name for name, axis in AXES.items() for macros in axis.values() for macro in macros}
HELPERS = _sections(HERE / "helpers.sol")
PACKAGES = _sections(HERE / "packages.sol")
