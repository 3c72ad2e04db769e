"""A contract, a library or a file's top level, while it is being written."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Scope:
    name: str
    # Empty for the top level of a file.
    keyword: str
    bases: list[str] = field(default_factory=list)
    usings: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    # The members of each struct, and the statements of each function, that grow with their uses.
    blocks: dict[str, list[str]] = field(default_factory=dict)
    parameters: list[str] = field(default_factory=list)
    constructor: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    # The contracts that it holds in state variables, by the variable's name, with the variable's type.
    handles: dict[str, str] = field(default_factory=dict)

    def extend(self, header: str, line: str) -> None:
        add(self.blocks.setdefault(header, []), line)

    def text(self) -> str:
        parts = ["\n".join(self.usings), "\n".join(self.members)]
        if self.constructor:
            parts.append(block(f"constructor({', '.join(self.parameters)})", self.constructor))
        parts += [block(header, lines) for header, lines in self.blocks.items()]
        body = "\n\n".join(part for part in (*parts, *self.functions) if part)
        bases = f" is {', '.join(self.bases)}" if self.bases else ""
        return block(f"{self.keyword} {self.name}{bases}", [body]) if self.keyword else body


def add(items: list[str], item: str) -> None:
    if item not in items:
        items.append(item)


def block(header: str, lines: Iterable[str]) -> str:
    return "\n".join((f"{header} {{", *lines, "}"))
