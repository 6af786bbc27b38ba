"""Bytes to read, whether they are a file, its tail, or inside another file."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO, Any, NamedTuple

BLOCK_BYTES = 1 << 20


class Source(NamedTuple):
    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    path: str = ""  # Only if the bytes are the whole of a file.
    appended_to: "Source | None" = None

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def read(self) -> bytes:
        return b"".join(self.blocks())

    def blocks(self) -> Iterator[bytes]:
        with self.open() as stream:
            while block := stream.read(BLOCK_BYTES):
                yield block

    @contextmanager
    def as_file(self, *journals: str) -> Iterator[str]:
        """A path to the bytes. A database with a journal is copied, as opening it would replay that."""
        present = [suffix for suffix in journals if self.path and os.path.exists(self.path + suffix)]
        if self.path and not present:
            yield self.path
            return

        import shutil
        import tempfile

        with tempfile.TemporaryDirectory(prefix="stagescope-") as folder:
            copy = os.path.join(folder, "content")
            with open(copy, "wb") as stream:
                stream.writelines(self.blocks())
            for suffix in present:
                shutil.copyfile(self.path + suffix, copy + suffix)
            yield copy


def path_in(text: str) -> str:
    """A request spells bytes as Latin-1."""
    return os.path.abspath(os.fsdecode(text.encode("latin-1")))


def file_source(name: str, file: dict[str, Any]) -> Source:
    path = path_in(file["path"])
    whole = Source(name, lambda: open(path, "rb"), path)  # noqa: SIM115

    def open_tail() -> IO[bytes]:
        stream = open(path, "rb")  # noqa: SIM115
        stream.seek(file["offset"])
        return stream

    return Source(name, open_tail, appended_to=whole) if file["offset"] else whole


def decode(data: bytes) -> str:
    """Loses nothing, whatever the encoding is."""
    return data.decode("utf-8", "surrogateescape")
