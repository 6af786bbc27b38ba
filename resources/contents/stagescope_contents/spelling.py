"""Spells a value as text that leaves nothing out, so that cells of every format compare alike.

Strings are quoted, so a bare number is a real one. A type with no known spelling raises an error.
"""

import datetime
from collections.abc import Callable
from typing import Any

from .parts import Table, exact_bytes, sha256

WHOLE_IN_REPR = {"Decimal", "Fraction", "UUID", "PosixPath", "PurePosixPath", "NAType", "NaTType", "Period"}


class Digits(str):
    """A number of JSON that has more digits than a float keeps."""

    def __repr__(self) -> str:
        return str(self)


SIMPLE = {str, int, float, bool, bytes, type(None), complex, bytearray, range, Digits}


def spell(value: Any, spell_inner: Callable[[Any], str] | None = None) -> str:
    kind = type(value)
    if kind in SIMPLE:
        return repr(value)
    inner = spell_inner or spell
    if kind is list:
        return f"[{', '.join(map(inner, value))}]"
    if isinstance(value, Table):
        cells = [
            sha256([column.raw() if column.raw else exact_bytes(column.cells())]) for column in value.columns
        ]
        headings = [(column.key, column.type) for column in value.columns]
        return f"table {sha256([exact_bytes((value.facts, value.rows, headings, cells))])}"
    if isinstance(value, dict):
        items = ", ".join(f"{spell(key)}: {inner(item)}" for key, item in value.items())
        return f"{{{items}}}{'' if kind is dict else kind.__name__}"
    if kind.__name__ in ("tuple", "deque"):
        return f"({', '.join(map(inner, value))}){kind.__name__}"
    if kind in (set, frozenset):
        return f"{{{', '.join(sorted(map(inner, value)))}}}{kind.__name__}"
    if kind.__name__ in WHOLE_IN_REPR:
        return repr(value)
    if isinstance(value, datetime.datetime | datetime.time):
        precision = "nanoseconds" if getattr(value, "nanosecond", 0) else "microseconds"
        return f"{value.isoformat(timespec=precision)} {kind.__name__} {value.tzinfo or ''}".rstrip()
    if isinstance(value, datetime.date | datetime.timedelta):
        return f"{value} {kind.__name__}"

    from .frames import spell_library_value

    return spell_library_value(value)
