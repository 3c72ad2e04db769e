"""The variables of corpus/labels/types.json, and the corpus page's rule for judging a type."""

import json
from dataclasses import dataclass

from benchmark import notation
from benchmark.layout import TYPE_LABELS

UNSCORED = ("other", "generic", "digits", "unsure")
OUTCOMES = ("right", "wrong", "unknown")


@dataclass(frozen=True)
class Label:
    """A variable in a project of `production`. Its file is relative to the project's root."""

    project: str
    file: str
    line: int
    name: str
    # A product of `amount`, `ratio`, `seconds` and `blocks`.
    dimension: str
    digits: int | None = None
    # False for a ratio that converts one unit to another.
    pure: bool | None = None

    def __str__(self) -> str:
        purity = {True: " pure", False: " converts", None: ""}[self.pure]
        return f"{self.dimension}{purity}" + ("" if self.digits is None else f" D{self.digits}")


def scored() -> list[Label]:
    labels = (Label(**entry) for entry in json.loads(TYPE_LABELS.read_text(encoding="utf-8")))
    return [label for label in labels if label.dimension not in UNSCORED]


def judge(label: Label, shown: str) -> str:
    """One of `OUTCOMES`. A type that depends on the caller is as bad as its worst alternative."""
    outcomes = {_judge(label, inferred) for inferred in notation.alternatives(shown)}
    return next(outcome for outcome in ("wrong", "unknown", "right") if outcome in outcomes)


def _judge(label: Label, inferred: notation.Type) -> str:
    pairs: list[tuple[object, object]] = [
        (notation.powers(label.dimension.replace("ratio", "1")), inferred.powers)
    ]
    if label.digits is not None:
        pairs.append((label.digits, inferred.digits))
    if any(ours is not None and ours != theirs for theirs, ours in pairs):
        return "wrong"
    if any(ours is None for _, ours in pairs) or (label.pure is False and inferred.is_pure):
        return "unknown"
    return "right"
