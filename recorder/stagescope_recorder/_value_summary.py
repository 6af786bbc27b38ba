"""Digests a value by its types, its index, its missing values and its cells. It imports no library of tables."""

from __future__ import annotations

import math
import re
import sys
from hashlib import blake2b

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PLAIN = {str, int, bool, bytes}
MISSING = {"NoneType", "NAType", "NaTType"}
ADDRESS = re.compile(r"0x[0-9a-f]{6,}")
GOLDEN_RATIO = 0.6180339887498949  # its multiples give each place a weight of its own


def digest_of(parts: list[Any]) -> int:
    if not parts:
        return 0
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest(), "little")


def digest_of_array(array: Any) -> bytes:
    return blake2b(array.tobytes(), digest_size=8).digest()


def is_instance(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


class Summary:
    def __init__(self) -> None:
        self.types: list[Any] = []
        self.index: list[Any] = []
        self.missing: list[Any] = []
        self.cells: list[Any] = []
        # Fractions may differ by rounding. So besides their digest there is a sum, with the scale of its error.
        self.fractions: list[Any] = []
        self.sum = self.scale = 0.0
        self.place = 0

    @staticmethod
    def of(value: object, columns: list[str] | None = None) -> Summary:
        summary = Summary()
        try:
            summary.add(value, columns)
        except Exception:  # a value that holds itself, or whose repr fails
            summary.types.append("unreadable")
        return summary

    def figures(self) -> tuple[Any, ...]:
        parts = (self.types, self.index, self.missing, self.cells, self.fractions)
        return (*map(digest_of, parts), self.sum, self.scale)

    def add(self, value: Any, columns: list[str] | None = None) -> None:
        self.place += 1
        kind = type(value)
        if kind in PLAIN:
            self.types.append(kind.__name__)
            self.cells.append(value)
        elif kind is float:
            self.add_fraction(value)
        elif kind.__name__ in MISSING:
            self.missing.append((self.place, kind.__name__))
        elif is_instance(value, "numpy", "generic") and value.dtype.kind in "biufU":
            # A row gives NumPy's numbers where a dict gives Python's. Only a narrow fraction acts otherwise at once.
            self.types += [str(value.dtype)] if value.dtype.kind == "f" and value.itemsize != 8 else []
            self.place -= 1
            self.add(value.item())
        else:
            self.types.append(kind.__name__)
            self.add_parts(value, columns)

    def add_fraction(self, value: float) -> None:
        if math.isnan(value):
            self.missing.append((self.place, "nan"))
            return
        self.types.append("float")
        if math.isinf(value):
            self.cells.append((self.place, value))
            return
        term = math.asinh(value) * (1 + self.place * GOLDEN_RATIO % 1)
        self.fractions.append(value)
        self.sum += term
        self.scale += abs(term)

    def add_parts(self, value: Any, columns: list[str] | None) -> None:
        if isinstance(value, (list, tuple)):
            self.add_items(value)
        elif isinstance(value, dict):
            self.index.append(Summary.of(list(value)).figures())
            self.add_items(list(value.values()))
        elif isinstance(value, (set, frozenset)):
            self.cells.append(sorted(Summary.of(item).figures() for item in value))
        elif is_instance(value, "pandas", "DataFrame"):
            self.add_frame(value, columns)
        elif is_instance(value, "pandas", "Series"):
            self.add_index(value.index)
            self.add_column(value)
        elif is_instance(value, "numpy", "ndarray"):
            self.index.append(value.shape)
            self.add_column(value.ravel())
        elif is_instance(value, "daffodil.daf", "Daf"):
            self.add_daf(value, columns)
        else:
            self.cells.append(ADDRESS.sub("", repr(value)))

    def add_items(self, items: Any) -> None:
        self.cells.append(len(items))
        kinds = set(map(type, items))
        if len(kinds) == 1 and kinds <= PLAIN:  # the usual case, at the speed of C
            self.types.append(kinds.pop().__name__)
            self.cells.append(digest_of(list(items)))
            self.place += len(items)
            return
        for item in items:
            self.add(item)

    def add_column(self, column: Any) -> None:
        """Of a Series, an Index or a flat array."""
        numpy = sys.modules["numpy"]
        self.types.append(repr(column.dtype))
        if not isinstance(column.dtype, numpy.dtype) or column.dtype.hasobject:
            self.add_items(column.tolist())
            return
        array = numpy.asarray(column)
        if array.dtype.kind != "f":
            self.cells.append(digest_of_array(array))
            return
        is_finite = numpy.isfinite(array)
        finite = numpy.where(is_finite, array, 0).astype(float)
        terms = numpy.arcsinh(finite) * (1 + (self.place + numpy.arange(len(array))) * GOLDEN_RATIO % 1)
        self.missing.append(digest_of_array(numpy.flatnonzero(numpy.isnan(array))))
        self.cells.append(digest_of_array(numpy.where(numpy.isinf(array), array, 0)))
        self.fractions.append(digest_of_array(finite))
        self.sum += float(terms.sum())
        self.scale += float(abs(terms).sum())
        self.place += len(array)

    def add_index(self, index: Any) -> None:
        labels = Summary()
        for level in range(index.nlevels):
            labels.add_column(index.get_level_values(level))
        self.index.append((list(index.names), labels.figures()))

    def add_frame(self, frame: Any, columns: list[str] | None) -> None:
        self.add_index(frame.index)
        for name, place in named_places(frame.columns, columns):
            self.index.append(name)
            self.add_column(frame.iloc[:, place])

    def add_daf(self, table: Any, columns: list[str] | None) -> None:
        self.index.append(table.keyfield)
        places = named_places(table.hd, columns)
        self.index.append([name for name, _ in places])
        for row in table.lol:
            self.add_items(row if columns is None else [row[place : place + 1] for _, place in places])


def named_places(names: Any, wanted: list[str] | None) -> list[tuple[Any, int]]:
    """A read of some columns may give them in another order."""
    places = [(name, place) for place, name in enumerate(names)]
    return places if wanted is None else sorted(entry for entry in places if entry[0] in wanted)
