"""Reads as much of docs/notation.md as the labels of inferred types can judge."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

NAMED_DIGITS = {"": 0, "BPS": 4, "PPM": 6, "[wad]": 18, "[ray]": 27, "[rad]": 45}
# The digits of a scale that is known, and is no power of ten.
NOT_DECIMAL = Fraction(1, 2)


@dataclass(frozen=True)
class Powers:
    amounts: Fraction = Fraction(0)
    seconds: Fraction = Fraction(0)
    blocks: Fraction = Fraction(0)


@dataclass(frozen=True)
class Type:
    # Each is None where the type leaves it open, as digits that depend on a token do.
    powers: Powers | None = None
    digits: Fraction | None = None
    # Whether it has no unit at all, unlike a ratio of two tokens.
    is_pure: bool = False


def alternatives(text: str) -> list[Type]:
    """One type, or several for `{cash} or {bond}`."""
    # One unit may be `(cash or bond)` too.
    return [_type(part.strip()) for part in re.split(r" or (?![^{}]*\})", text)]


def powers(unit: str) -> Powers:
    factors = _factors(unit)
    seconds, blocks = factors.pop("seconds", Fraction(0)), factors.pop("blocks", Fraction(0))
    # A feed's answer is a price: one amount over another.
    amounts = (power for name, power in factors.items() if not name.startswith("quote("))
    return Powers(sum(amounts, Fraction(0)), seconds, blocks)


def _type(text: str) -> Type:
    match = re.fullmatch(r"(.*)\{([^{}]*)\}[\w -]*", text)
    if not match:
        return Type(digits=_digits(text) if text.startswith("[") else None)
    scale, unit = match.groups()
    if "?" in unit:
        return Type(digits=_digits(scale))
    return Type(powers(unit), _digits(scale), is_pure=not _factors(unit))


def _digits(scale: str) -> Fraction | None:
    scale = scale.removesuffix("*")
    if scale in NAMED_DIGITS:
        return Fraction(NAMED_DIGITS[scale])
    if match := re.fullmatch(r"(?:D\{?|1e|10\*\*\(?)(-?\d+)[)}]?", scale):
        return Fraction(match[1])
    if re.fullmatch(r"10*", scale):
        return Fraction(len(scale) - 1)
    return NOT_DECIMAL if re.fullmatch(r"Q\d+|[\d e*/()-]+", scale) else None


def _factors(unit: str) -> dict[str, Fraction]:
    """The power of each name in a product."""
    found: dict[str, Fraction] = {}
    for sign, term in _terms(unit.replace("**", "^")):
        base, *exponent = (part for _, part in _split(term, "^"))
        power = sign * Fraction(exponent[0].strip("()")) if exponent else Fraction(sign)
        if base.startswith("sqrt("):
            base, power = base.removeprefix("sqrt"), power / 2
        inner = _factors(base[1:-1]) if base.startswith("(") and base.endswith(")") else {base: Fraction(1)}
        for name, times in inner.items():
            found[name] = found.get(name, Fraction(0)) + power * times
    return {name: power for name, power in found.items() if power and name not in ("1", "%")}


def _terms(product: str) -> Iterator[tuple[int, str]]:
    return ((-1 if operator == "/" else 1, term) for operator, term in _split(product, "*/"))


def _split(text: str, operators: str) -> Iterator[tuple[str, str]]:
    """The parts between operators that no bracket encloses, each with the operator before it."""
    depth, start, before = 0, 0, ""
    for position, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if depth == 0 and character in operators:
            yield before, text[start:position].strip()
            start, before = position + 1, character
    yield before, text[start:].strip()
