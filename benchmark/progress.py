"""Progress on standard error: one changing line on a terminal, a line every few seconds in a log."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

CLEAR_LINE = "\r\x1b[K"
LOG_INTERVAL_SECONDS = 5


def over(title: str, items: Sequence[T], describe: Callable[[T], str]) -> Iterator[T]:
    on_terminal = sys.stderr.isatty()
    next_log = time.monotonic() + LOG_INTERVAL_SECONDS
    for number, item in enumerate(items, 1):
        line = f"{title} {number}/{len(items)}: {describe(item)}"
        if on_terminal:
            print(CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
        elif time.monotonic() >= next_log:
            print(line, file=sys.stderr)
            next_log = time.monotonic() + LOG_INTERVAL_SECONDS
        yield item
    if on_terminal:
        print(CLEAR_LINE, end="", file=sys.stderr, flush=True)
