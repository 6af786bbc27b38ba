"""Tells Stagescope what only Python can see, in the log that the preloaded library writes too."""

from __future__ import annotations

import os
from os import close, fsencode, getpid, write  # bound now, as the program may replace them
from os import open as open_file

LOG = os.environ.get("STAGESCOPE_WATCH_LOG", "")

_written: set[tuple[str, str | bytes, str]] = set()


def append(file: str, text: bytes) -> None:
    """In one write, so that processes do not mix their texts. The file is not made if it is missing."""
    try:
        descriptor = open_file(file, os.O_WRONLY | os.O_APPEND)
        try:
            write(descriptor, text)
        finally:
            close(descriptor)
    except OSError:
        pass  # on another host, or after the command has ended


def is_written(kind: str, subject: str | bytes = "", extra: str = "") -> bool:
    return (kind, subject, extra) in _written


def note(kind: str, subject: str | bytes = "", extra: str = "") -> None:
    if is_written(kind, subject, extra):
        return
    fields = [fsencode(field) for field in (kind, str(getpid()), "", subject, extra)]
    if b"\0" not in fields[3]:  # it would end the field early
        append(LOG, b"\0".join(fields) + b"\0")
    _written.add((kind, subject, extra))
