"""What the comparisons of tables and of text share."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import NamedTuple

from .clock import Span

DEFAULT_TOLERANCE = 1e-12
FRACTION = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][-+]?\d{1,3})?|[eE][-+]\d{1,3})")
FREE_FRACTION = re.compile(rf"(?<![\w.]){FRACTION.pattern}(?!\w|\.\d)")
WHOLE = re.compile(r"-?\d+\.0+")


class Rules(NamedTuple):
    tolerance: float
    any_order: bool
    ignored: Sequence[str]

    def ignores(self, *names: str) -> bool:
        return any(name == glob or fnmatchcase(name, glob) for glob in self.ignored for name in names)

    def rounds_alike(self, old: str, new: str) -> bool:
        if not (FRACTION.fullmatch(old) and FRACTION.fullmatch(new)):
            return False
        first, second = Decimal(old), Decimal(new)
        if self.tolerance <= DEFAULT_TOLERANCE and "e" not in (old + new).lower():
            # No rounding turns a price or a code such as 4000.10 into 4000.1. Ids turn into floats when their
            # column has a gap.
            if first == second:
                return old.lstrip("-") == new.lstrip("-")
            if WHOLE.fullmatch(old) and WHOLE.fullmatch(new):
                return False
        return abs(first - second) <= Decimal(repr(self.tolerance)) * max(abs(first), abs(second))


class Finding(NamedTuple):
    result: str
    detail: str = ""
    example: str = ""
    set_aside: frozenset[str] = frozenset()
    ignore: Sequence[str] = ()
    only_order: bool = False
    needs_leaping: bool = False


# Gives the items of one side, 0 or 1, in the order to pair them, each with a key that its mate shares.
Keying = Callable[[int, list[int]], Iterable[tuple[int, Hashable]]]


def pair_up(counts: tuple[int, int], keyings: Iterable[Keying]) -> dict[int, int]:
    """Finds old items their likely mates, by ever looser keys. The caller checks each pair."""
    mates: dict[int, int] = {}
    old, new = list(range(counts[0])), list(range(counts[1]))
    for keying in keyings:
        if not (old and new):
            break
        waiting = defaultdict(list)
        for item, key in reversed(list(keying(1, new))):
            waiting[key].append(item)
        for item, key in keying(0, old):
            if candidates := waiting.get(key):
                mates[item] = candidates.pop()
        old = [item for item in old if item not in mates]
        new = sorted(item for candidates in waiting.values() for item in candidates)
    return mates


def loosened(text: str, span: Span) -> tuple[str, float]:
    """The text without its instants and fractions, and a number to sort by that rounding barely moves."""
    text = span.without_instants(text)
    size = 0.0
    for fraction in FREE_FRACTION.findall(text):
        size = size * math.cos(0.1) + math.asinh(float(fraction) * 1e9)
    return FREE_FRACTION.sub("\1", text), size


def show_pair(old: str, new: str) -> str:
    """Both, shortened to where they begin to differ."""
    start = max(0, len(os.path.commonprefix([old, new])) - 40)
    shown = [
        ("…" if start else "") + text[start : start + 80] + ("…" if len(text) > start + 80 else "")
        for text in (old, new)
    ]
    return " → ".join(text or "(empty)" for text in shown)


def count_of(differing: int, total: int, things: str) -> str:
    return f"{differing:,} of {total:,} {things}{'s' * (total != 1)} differ{'s' * (differing == 1)}"
