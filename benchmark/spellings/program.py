"""Turns a kind of bug into the files of two projects, one with the bug and its twin without."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benchmark.spellings import macros, storage
from benchmark.spellings.catalogue import AXES, FUNCTION, KINDS, PACKAGES, Kind
from benchmark.spellings.choices import Choices
from benchmark.spellings.writer import DECLARATION, HOMES, MEMBER, Writer

DEPENDENCIES = ("absent", "installed", "copied")
NAMES = ("descriptive", "neutral")
VALUES = {axis: tuple(values) for axis, values in AXES.items()} | {
    "storage": tuple(storage.STYLES),
    "helpers": tuple(HOMES),
    "dependencies": DEPENDENCIES,
    "function-names": NAMES,
}

SLIP = re.compile(r"@(slip)\b")
USE = " // use"
HEADER = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.24;\n"
DECLARED = re.compile(
    r"^(?:(?:abstract )?contract|library|interface|function|uint256 constant) (\w+)", re.MULTILINE
)
UNQUALIFIED = re.compile(r"(?<![.\w])(?<!function )[A-Za-z_]\w*")


@dataclass(frozen=True)
class Program:
    sources: Mapping[str, str]
    # By the path that imports them.
    packages: Mapping[str, str]
    are_packages_installed: bool

    def write(self, folder: Path) -> None:
        files = dict(self.sources)
        if self.are_packages_installed:
            files |= {f"node_modules/{path}": text for path, text in self.packages.items()}
        for parent in {(folder / path).parent for path in files}:
            parent.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            (folder / path).write_text(text, encoding="utf-8")


@dataclass(frozen=True)
class Pair:
    name: str
    kind: str
    choices: Mapping[str, str]
    bug: Program
    twin: Program
    # The functions that hold the slip, or use its result, as `Contract.function`.
    sites: frozenset[str]

    @property
    def sides(self) -> dict[str, Program]:
        return {"bug": self.bug, "twin": self.twin}


def sample(count: int, seed: int = 0, fixed: Mapping[str, str] | None = None) -> Iterator[Pair]:
    """Takes the kinds in turn, so a larger sample starts with the smaller one."""
    fixed = fixed or {}
    kinds = [kind for kind in KINDS if fixed.get("kind", kind.name) == kind.name]
    for index in range(count):
        number, position = divmod(index, len(kinds))
        name = f"{kinds[position].name}-{number}"
        yield _pair(name, kinds[position], Choices(f"{seed} {name}", fixed))


def _pair(name: str, kind: Kind, choices: Choices) -> Pair:
    template = kind.template
    if choices.of("function-names", NAMES) == "neutral":
        template = _with_neutral_names(template)
    sites = frozenset(
        f"{contract}.{function}"
        for _, contract, _, body in DECLARATION.findall(template)
        for member in MEMBER.findall(body)
        if SLIP.search(member) or USE in member
        for function in FUNCTION.findall(member)
    )
    twin, bug = (_program(_with_slips(template.replace(USE, ""), side), choices) for side in (0, 1))
    return Pair(name, kind.name, choices.made, bug, twin, sites)


def _with_slips(template: str, side: int) -> str:
    return macros.expand(template, lambda _, sides: sides[side], SLIP)


def _with_neutral_names(template: str) -> str:
    for number, name in enumerate(dict.fromkeys(FUNCTION.findall(template)), 1):
        # A call on `@at(...)` is to a standard's function, which may have the same name.
        template = re.sub(rf"(?<!\)\.)(?<![@\w]){name}(?=\()", f"step{number}", template)
    return template


def _program(template: str, choices: Choices) -> Program:
    writer = Writer(choices)
    writer.write(template)
    own = {f"src/{name}.sol": scope.text() for name, scope in writer.scopes.items()}
    dependencies = choices.of("dependencies", DEPENDENCIES)

    paths = sorted(PACKAGES, key=lambda path: any(it in path for it in writer.preferred))
    texts = {path: PACKAGES[path] for path in paths} | own
    homes = {symbol: path for path, text in texts.items() for symbol in _declared(path, text, own)}

    def place(path: str) -> str:
        is_local = path in own or dependencies == "copied" or path.startswith("src/")
        return f"src/{PurePosixPath(path).name}" if is_local else path

    files: dict[str, str] = {}
    pending = list(own)
    for path in pending:
        imports = []
        for symbol in sorted(set(UNQUALIFIED.findall(texts[path])) & homes.keys()):
            if (home := homes[symbol]) != path:
                target = re.sub("^src/", "./", place(home))
                imports.append(f'import {{{symbol}}} from "{target}";\n')
                pending += [home] * (home not in pending)
        files[place(path)] = "\n".join(filter(None, (HEADER, "".join(imports), _indented(texts[path]))))
    sources = {path: text for path, text in files.items() if path.startswith("src/")}
    packages = {path: text for path, text in files.items() if path not in sources}
    return Program(sources, packages, dependencies == "installed")


def _declared(path: str, text: str, own: Mapping[str, str]) -> list[str]:
    """The names that a file declares at its top level."""
    names: list[str] = DECLARED.findall(text)
    # Generated text is not yet indented, so a contract's members look like the file's.
    return names[:1] if path in own and re.match("contract|abstract|library|interface", text) else names


def _indented(text: str) -> str:
    lines, depth = [], 0
    for line in map(str.strip, text.splitlines()):
        depth -= line.startswith("}")
        lines.append(("    " * depth + " ".join(line.split())).rstrip() + "\n")
        depth += line.endswith("{")
    return "".join(lines)
