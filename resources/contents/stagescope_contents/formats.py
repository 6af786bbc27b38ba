"""Chooses a file's reader, and takes digests."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TypeVar

from .parts import Part, Place, Step, Text, exact_bytes, fact, opaque, sha256
from .sources import Source, decode

T = TypeVar("T")
# A container yields the files in it, to be read in their turn.
Reader = Callable[[Source], Iterator[Part | tuple[Place, Source]]]

# By name, so that only the readers in use are imported.
BY_SIGNATURE = {
    rb".{257}ustar(  )?\0": "archives.read_tar",
    rb"\x1f\x8b|BZh\d1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd": "archives.read_compressed",
    rb"PK\x03\x04|PK\x05\x06": "archives.read_zip",
    rb"SQLite format 3\0": "databases.read_sqlite",
    rb".{8}DUCK..\0\0": "databases.read_duckdb",
    rb"PAR1\x15": "arrow.read_parquet",
    rb"ARROW1\0|\xff\xff\xff\xff": "arrow.read_arrow",
    rb"\x93NUMPY": "pickles.read_npy",
    rb"\x80[\x02-\x05]": "pickles.read_pickle",
    rb"%PDF-": "pictures.read_pdf",
}
BY_SUFFIX = {
    ".csv": "delimited.read_csv",
    ".tsv": "delimited.read_csv",
    ".json": "trees.read_json",
    ".geojson": "trees.read_json",
    ".jsonl": "trees.read_json_lines",
    ".ndjson": "trees.read_json_lines",
    ".parquet": "arrow.read_parquet",
    ".pkl": "pickles.read_pickle",
    ".pickle": "pickles.read_pickle",
    ".svg": "pictures.read_svg",
}


def read_text(source: Source) -> Iterator[Part]:
    yield Part((), source.blocks, lambda: Text(decode(source.read()).split("\n")))


def read_bytes(source: Source) -> Iterator[Part]:
    yield opaque((), "the bytes differ", source.blocks)


def reader_for(source: Source) -> Reader:
    head = source.head(4096)
    signed = (reader for start, reader in BY_SIGNATURE.items() if re.match(start, head, re.DOTALL))
    if name := next(signed, BY_SUFFIX.get(os.path.splitext(source.name)[1].lower())):
        module, function = name.split(".")
        reader: Reader = getattr(import_module(f".{module}", __package__), function)
        return reader
    return read_bytes if b"\0" in head else read_text


def ends_line(source: Source) -> bool:
    """If it does not, what is appended next joins its last row."""
    return all(block.endswith(b"\n") for block in deque(source.blocks(), maxlen=1))


def read_with(reader: Reader, source: Source, take: Callable[[Part], T], place: Place = ()) -> list[T]:
    """Takes each part while its reader still has the file open."""
    taken = []
    if source.appended_to and reader.__name__ in ("read_csv", "read_json_lines") and not ends_line(source):
        taken.append(take(fact((*place, Step("", "the end")), "the last line is left open", None)))
    for item in reader(source):
        if isinstance(item, Part):
            taken.append(take(item._replace(place=place + item.place)))
        else:
            taken += read(item[1], take, place + item[0])
    return taken


def read(source: Source, take: Callable[[Part], T], place: Place = ()) -> list[T]:
    try:
        return read_with(reader_for(source), source, take, place)
    except Exception:  # It is damaged, or its library is missing. Libraries raise all sorts.
        return read_with(read_bytes, source, take, place)


def digest(source: Source) -> str | None:
    try:
        reader = reader_for(source)
        if reader in (read_text, read_bytes):
            return None
        parts = read_with(reader, source, lambda part: (part.place, sha256(part.exact())))
    except Exception:
        return None
    if reader.__name__ == "read_csv" and len(parts) == 1:
        return parts[0][1]  # So that it is the digest of the bytes, for most files.
    return sha256([exact_bytes([(list(map(tuple, place)), content) for place, content in parts])])
