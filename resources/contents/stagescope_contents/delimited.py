"""CSV and TSV, whatever their quoting and line ends."""

import csv
import io
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from .grids import SAMPLE_ROWS, batches, grid_table
from .parts import Part, Table
from .sources import Source, decode

# Polars, DuckDB and PostgreSQL write null as nothing and an empty string as "". The csv module
# reads both alike, so the second is given a character that no decoded text holds.
EMPTY_STRING = "\ud800"


def guess_delimiter(head: str, name: str) -> str:
    """A wrong guess loses nothing, as the real delimiters then stay within the cells."""
    first_line = re.sub(r'"[^"]*"', "", head).partition("\n")[0]
    candidates = "\t,;|" if name.lower().endswith(".tsv") else ",\t;|"
    return max(candidates, key=lambda mark: (first_line.count(mark), mark in head))


def whole_lines(source: Source) -> Iterator[bytes]:
    """Blocks that end where a line does."""
    pending: list[bytes] = []
    for block in source.blocks():
        end = block.rfind(b"\n") + 1
        if end:
            yield b"".join([*pending, block[:end]])
            pending.clear()
        pending.append(block[end:])
    if rest := b"".join(pending):
        yield rest + b"\n"


def parse(blocks: Iterable[bytes], delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(sys.maxsize)
    empty_string = re.compile(f'""(?<![^{delimiter}\n]"")(?=[{delimiter}\r\n])')
    texts = (io.StringIO(empty_string.sub(EMPTY_STRING, decode(block)), newline="") for block in blocks)
    return csv.reader(chain.from_iterable(texts), delimiter=delimiter, strict=True)


def canonical(source: Source, delimiter: str) -> Iterator[bytes]:
    """The file with the least quoting, and with \\n to end each line."""
    blocks = whole_lines(source)
    for block in blocks:
        if b'"' not in block:
            yield block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
            continue
        for rows in batches(parse(chain([block], blocks), delimiter)):
            text = io.StringIO()
            csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
            yield text.getvalue().replace(EMPTY_STRING, '""').encode("utf-8", "surrogateescape")


def read_csv(source: Source) -> Iterator[Part]:
    whole = source.appended_to or source
    head = whole.head(1 << 16)
    if b"\0" in head:
        raise ValueError("UTF-16, or no text at all")
    delimiter = guess_delimiter(decode(head), source.name)

    def load() -> Table:
        start = csv.reader(io.StringIO(decode(head).lstrip("\ufeff"), newline=""), delimiter=delimiter)
        blocks = whole_lines(source)
        first = next(blocks, b"")
        rows = parse(chain([first.removeprefix(BOM_UTF8) if whole is source else first], blocks), delimiter)
        table = grid_table(rows, list(islice(start, SAMPLE_ROWS)), starts_with_sample=whole is source)
        return table._replace(
            facts={
                "the delimiter differs": delimiter,
                "only one has a byte order mark": str(head.startswith(BOM_UTF8)),
            }
        )

    yield Part((), lambda: canonical(source, delimiter), load)
