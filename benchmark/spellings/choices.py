"""The value that one program takes on each axis."""

import random
from collections.abc import Iterable, Mapping


class Choices:
    """An axis is drawn when first asked for, so `made` holds only those that shaped the program."""

    def __init__(self, seed: str, fixed: Mapping[str, str]) -> None:
        self._seed = seed
        self._fixed = fixed
        self.made: dict[str, str] = {}

    def of(self, axis: str, values: Iterable[str]) -> str:
        if axis not in self.made:
            # A generator for each axis, so that a new axis leaves the others as they were.
            drawn = random.Random(f"{self._seed} {axis}").choice(list(values))
            self.made[axis] = self._fixed.get(axis, drawn)
        return self.made[axis]
