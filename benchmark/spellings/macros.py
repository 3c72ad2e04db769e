"""The syntax of macros: `@name` or `@name(argument, ...)`, which may nest."""

import re
from collections.abc import Callable, Sequence

MACRO = re.compile(r"@(\w+)")
PARAMETER = re.compile(r"([#^])(\d)(\.?)")


def expand(text: str, evaluate: Callable[[str, list[str]], str], macro: re.Pattern[str] = MACRO) -> str:
    """Replaces each macro, innermost first, with its value. A value is not expanded again."""
    done = ""
    while match := macro.search(text):
        arguments, rest = _arguments(text[match.end() :])
        done += text[: match.start()] + evaluate(match[1], [expand(it, evaluate, macro) for it in arguments])
        text = rest
    return (done + text).strip()


def substitute(body: str, arguments: Sequence[str]) -> str:
    """`#1` is the first argument as it is, and `^1` is the same, made fit to be an operand or a receiver."""

    def argument(match: re.Match[str]) -> str:
        text, dot = arguments[int(match[2]) - 1], match[3]
        return (text if match[1] == "#" else operand(text, is_receiver=bool(dot))) + dot

    return PARAMETER.sub(argument, body)


def operand(text: str, *, is_receiver: bool = False) -> str:
    # A literal has no methods.
    if is_receiver and text[0].isdigit():
        return f"uint256({text})"
    return f"({text})" if len(_split(text, " ")[0]) > 1 else text


def _arguments(text: str) -> tuple[list[str], str]:
    return _split(text[1:], ",") if text.startswith("(") else ([], text)


def _split(text: str, separator: str) -> tuple[list[str], str]:
    """Splits outside brackets, up to a bracket that closes nothing. Also returns what follows that."""
    parts: list[str] = []
    start = depth = 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return [*parts, text[start:index]], text[index + 1 :]
        if depth == 0 and character == separator:
            parts.append(text[start:index])
            start = index + 1
    return [*parts, text[start:]], ""
