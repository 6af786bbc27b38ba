"""Indexed, streaming access to DFTracer traces."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict

from stagescope import _native

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["ArrowStream", "Selection", "TraceReader", "TraceWarning", "WorkItem"]


class TraceWarning(UserWarning):
    """A file was cut, failed its checksum or has lines that cannot be read. The rest was read."""


class Selection(TypedDict, total=False):
    """Which lines to read. Lines count from 1 and `end_line` is included. `end_byte` is not, and a line belongs
    to the range that holds its first byte. The files of a folder count as if they were joined."""

    start_line: int | None
    end_line: int | None
    start_byte: int | None
    end_byte: int | None
    query: str | None


def _select(
    start_line: int | None = None,
    end_line: int | None = None,
    start_byte: int | None = None,
    end_byte: int | None = None,
    query: str | None = None,
) -> _native.Selection:
    if any(bound is not None and bound < 0 for bound in (start_line, end_line, start_byte, end_byte)):
        raise ValueError("A range cannot be negative.")
    if start_byte is None and end_byte is None:
        return _native.Selection(False, 1 if start_line is None else start_line, end_line, query or "")
    if start_line is not None or end_line is not None:
        raise ValueError("Give a range of lines or one of bytes, not both.")
    return _native.Selection(True, start_byte or 0, end_byte, query or "")


class ArrowStream:
    """Record batches for whatever takes Arrow's stream capsule, as `pyarrow.table(stream)` does."""

    def __init__(self, export: Callable[[], object]) -> None:
        self._export = export

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._export()

    def __iter__(self) -> Iterator[Any]:
        """Yields `pyarrow.RecordBatch` objects."""
        import pyarrow

        yield from pyarrow.RecordBatchReader.from_stream(self)


class TraceReader:
    """A trace, or a folder of them. Raises OSError for input it cannot read and ValueError for a bad request.

    The index is kept in the user's cache unless `index_path` names a file, or a folder for several.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        index_path: str | os.PathLike[str] | None = None,
        checkpoint_size: int = _native.CHECKPOINT_SIZE,
    ) -> None:
        self._has_own_index = index_path is not None
        self._checkpoint_size = checkpoint_size
        index = os.fsencode(os.path.abspath(index_path)) if index_path is not None else b""
        self._reader = _native.Reader(os.fsencode(os.path.abspath(path)), index, checkpoint_size)
        self._has_warned = False

    def get_num_lines(self) -> int:
        return self._reader.lines()

    def get_max_bytes(self) -> int:
        """The uncompressed size."""
        return self._reader.bytes()

    def problems(self) -> list[str]:
        """A sentence for each cut file, failed checksum and unreadable line."""
        return [os.fsdecode(sentence) for sentence in self._reader.problems()]

    def iter_lines(self, **selection: Unpack[Selection]) -> Iterator[str]:
        """Lines as stored, without their line ends."""
        return self._lines(_select(**selection), as_json=False)

    def read_lines(self, **selection: Unpack[Selection]) -> list[str]:
        return list(self.iter_lines(**selection))

    def iter_json(self, **selection: Unpack[Selection]) -> Iterator[dict[str, Any]]:
        """The events, alike for every version of DFTracer: numbers that old ones quote are numbers."""
        return map(json.loads, self._lines(_select(**selection), as_json=True))

    def read_json(self, **selection: Unpack[Selection]) -> list[dict[str, Any]]:
        return list(self.iter_json(**selection))

    def iter_arrow_stream(
        self, batch_size: int = 10_000, flatten_objects: bool = False, **selection: Unpack[Selection]
    ) -> ArrowStream:
        """With `flatten_objects`, `args` becomes columns such as `args.ret`; otherwise it is JSON text."""
        selected = _select(**selection)
        if batch_size < 1:
            raise ValueError("The batch size must be at least 1.")

        def export() -> object:
            capsule = self._reader.arrow(selected, batch_size, flatten_objects)
            self._warn()
            return capsule

        return ArrowStream(export)

    def work_items(self, query: str | None = None) -> list[WorkItem]:
        """The pieces that may hold matching lines. Together they hold each such line once."""
        return [
            WorkItem(
                os.fsdecode(path),
                start,
                end,
                query,
                os.fsdecode(index) if self._has_own_index else None,
                self._checkpoint_size,
            )
            for path, index, start, end in self._reader.work_items(query or "")
        ]

    def _lines(self, selection: _native.Selection, as_json: bool) -> Iterator[str]:
        blocks = self._reader.blocks(selection, as_json)

        def lines() -> Iterator[str]:
            while (block := blocks.next()) is not None:
                yield from block.decode(errors="surrogateescape").split("\n")[:-1]
            self._warn()

        return lines()

    def _warn(self) -> None:
        if not self._has_warned and (problems := self.problems()):
            more = f" problems() lists {len(problems) - 1} more." if len(problems) > 1 else ""
            warnings.warn(problems[0] + more, TraceWarning, stacklevel=3)
        self._has_warned = True


@dataclass(frozen=True)
class WorkItem:
    """One checkpoint's share of one file. It can be pickled and read wherever the same path leads to that file."""

    path: str
    start_byte: int
    end_byte: int
    query: str | None
    index_path: str | None
    checkpoint_size: int

    def read_lines(self) -> list[str]:
        return self._reader().read_lines(**self._selection())

    def read_json(self) -> list[dict[str, Any]]:
        return self._reader().read_json(**self._selection())

    def iter_arrow_stream(self, batch_size: int = 10_000, flatten_objects: bool = False) -> ArrowStream:
        return self._reader().iter_arrow_stream(batch_size, flatten_objects, **self._selection())

    def _reader(self) -> TraceReader:
        return TraceReader(self.path, self.index_path, self.checkpoint_size)

    def _selection(self) -> Selection:
        return {"start_byte": self.start_byte, "end_byte": self.end_byte, "query": self.query}
