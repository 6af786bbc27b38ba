"""Turns rows of cells into a table."""

import marshal
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from typing import TypeVar

from .parts import Column, Table, named_columns

T = TypeVar("T")
ABSENT = "\ud801"  # A cell that a short row lacks. No decoded text holds this character.
SAMPLE_ROWS = 50
VALUE = re.compile(r"[-+]?\.?\d[-+\d.,:/eETZ _]*")


def batches(rows: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, 10_000)):
        yield batch


def pack(rows: Iterable[Sequence[str]], width: int) -> tuple[list[Callable[[], list[str]]], int]:
    """The columns and the number of rows. Marshalled cells take a fifth of the room of strings."""
    packed: list[tuple[int, list[bytes]]] = []
    for batch in batches(rows):
        columns = [marshal.dumps(cells) for cells in zip_longest(*batch, fillvalue=ABSENT)]
        packed.append((len(batch), columns))
        width = max(width, len(columns))

    def unpack(index: int) -> list[str]:
        cells: list[str] = []
        for size, columns in packed:
            cells += marshal.loads(columns[index]) if index < len(columns) else [ABSENT] * size
        return cells

    return [partial(unpack, index) for index in range(width)], sum(size for size, _ in packed)


def could_be_header(row: Sequence[str]) -> bool:
    numbered = [str(number) for number in range(len(row))]  # As pandas writes columns with no names.
    return not any(map(VALUE.fullmatch, row)) or list(row) in (numbered, ["", *numbered[:-1]])


def is_surely_header(sample: Sequence[Sequence[str]]) -> bool:
    """Whether a name stands above numbers. In a table of words alone, the first row may be data."""
    rows = [row for row in sample if row != sample[0]]  # A job that appends may write its header again.
    return could_be_header(sample[0]) and any(
        name and any(below) and all(re.match(r"\W{0,2}\d", cell) for cell in below if cell)
        for name, *below in zip_longest(sample[0], *rows, fillvalue="")
        if not re.search(r"\d", name) or any(map(VALUE.fullmatch, below))
    )


def grid_table(
    rows: Iterator[Sequence[str]], sample: Sequence[Sequence[str]], starts_with_sample: bool = True
) -> Table:
    """A table that may have a header. The sample is its first rows as plain text."""
    names = sample[0] if sample else []
    has_header = bool(names) and is_surely_header(sample)
    header = next(rows) if has_header and starts_with_sample else []
    cells, count = pack(rows, len(header))
    types = [*header, *[""] * len(cells)]  # A header's cell counts just as it is written.
    columns = named_columns(zip(names, types, cells, strict=False)) if has_header else []
    for index in range(len(columns), len(cells)):
        number, name = f"#{index + 1}", "".join(names[index : index + 1])
        aliases = (number, name) if re.fullmatch(r"\D+", name) else (name or number, number)
        columns.append(Column(number, number, aliases, types[index], cells[index]))
    return Table({}, columns, count)
