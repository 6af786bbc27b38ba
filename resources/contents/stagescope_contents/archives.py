"""Compressed files, zip and tar, without their dates, owners and order."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import IO, Any

from .parts import Part, Place, Step, fact
from .sources import Source

Items = Iterator[Part | tuple[Place, Source]]
COMPRESSIONS = {0x1F: "gzip", 0x42: "bz2", 0xFD: "lzma", 0x28: "zstd"}  # By the first byte.
EXECUTABLE = 0o100


@contextmanager
def decompressed(source: Source, compression: str) -> Iterator[IO[bytes]]:
    with source.open() as packed:
        if compression != "zstd":
            stream = import_module(compression).open(packed)
        elif find_spec("compression"):
            stream = import_module("compression.zstd").open(packed)
        else:  # Unlike the package zstandard, this one notices a file that is cut short.
            stream = import_module("pyarrow").CompressedInputStream(packed, "zstd")
        with stream:
            yield stream


def read_compressed(source: Source) -> Items:
    compression = COMPRESSIONS[source.head(1)[0]]
    stem, suffix = os.path.splitext(source.name)
    name = stem if suffix.lower() in (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd") else source.name
    whole = source.appended_to and Source(name, partial(decompressed, source.appended_to, compression))
    yield fact((Step("", "compression"),), "the compression differs", compression)
    yield (), Source(name, partial(decompressed, source, compression), appended_to=whole)


def read_members(members: list[tuple[str, object, Callable[[], Any] | None]]) -> Items:
    """Each member has a name, a kind and, if it is a file, a way to open it."""
    seen: Counter[str] = Counter()
    for name, kind, open_member in sorted(members, key=lambda member: member[0]):
        seen[name] += 1
        place = (Step("member", name), Step("", f"copy {seen[name]}"))
        yield fact((*place, Step("", "kind")), "the kind of file differs", kind)
        if open_member:
            yield place, Source(name, open_member)


def read_zip(source: Source) -> Items:
    import zipfile

    with source.as_file() as path, zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            from .workbooks import read_workbook

            yield from read_workbook(path, archive)
            return
        if min((member.header_offset for member in archive.infolist()), default=0):
            raise ValueError("other bytes come before the archive")
        yield fact((Step("", "zip"),), "the comment differs", archive.comment)
        members: list[Any] = []
        for member in archive.infolist():
            mode = member.external_attr >> 16
            is_link = mode >> 12 == 0o12
            kind = (is_link, mode & EXECUTABLE, member.comment)
            members.append((member.filename, kind, partial(archive.open, member)))
        yield from read_members(members)


def read_tar(source: Source) -> Items:
    import tarfile

    with source.as_file() as path, open(path, "rb") as stream, tarfile.open(None, "r:", stream) as archive:
        members: list[Any] = []
        for member in archive:
            kind = (member.type, member.linkname, member.mode & EXECUTABLE)
            open_member = partial(archive.extractfile, member) if member.isfile() else None
            members.append((member.name, kind, open_member))
        stream.seek(archive.offset)
        if stream.read().strip(b"\0"):
            raise ValueError("other bytes follow the archive")
        yield from read_members(members)
