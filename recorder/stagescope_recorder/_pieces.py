"""Finds the instructions that show that an edited piece of code ran. stagescope_edits.py lists the pieces."""

from __future__ import annotations

import dis
import json
import warnings
from os import stat  # bound now, as the program may replace it
from types import CodeType, FrameType
from typing import Any

from stagescope_recorder._positions import Span, Spans, spans_in

Witnesses = dict[int, set[int]]  # by an instruction's offset, the numbers of the pieces that it is part of
FileId = tuple[int, int]

# Every expression has an instruction with one of these in its name. A constant that is only tested leaves a NOP.
MAKES_OR_TAKES_VALUE = ("LOAD", "BUILD", "CONST", "NOP", "TO_BOOL", "APPEND", "_ADD", "YIELD", "GET_ITER")
UNWINDING = ("COPY", "POP_EXCEPT", "RERAISE")


def id_of(file: str | bytes) -> FileId | None:
    """The same under every name that the file has."""
    try:
        status = stat(file)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def content_of(code: CodeType) -> object:
    """Tells the edited code from other code under its file's name, such as that of a stale .pyc."""
    constants = tuple(constant for constant in code.co_consts if not isinstance(constant, CodeType))
    return code.co_name, code.co_firstlineno, code.co_code, code.co_names, code.co_linetable, constants


def is_within(inner: Span, outer: list[int]) -> bool:
    return (outer[0], outer[1]) <= inner[:2] and inner[2:] <= (outer[2], outer[3])


def can_show(operation: str, piece: Any) -> bool:
    """What skips a piece, or tidies up after it, is sometimes given that piece's place."""
    if piece["is_expression"]:
        return any(word in operation for word in MAKES_OR_TAKES_VALUE)
    return "function" not in piece and operation not in UNWINDING


def witnesses_in(code: CodeType, spans: Spans, by_line: dict[int, dict[int, Any]]) -> Witnesses:
    witnesses: Witnesses = {}
    if (
        code.co_name == "__annotate__"
    ):  # it runs when annotations are asked for, and not with their statements
        return witnesses
    here = by_line.get(code.co_firstlineno, {})
    called = {
        number for number in here if here[number].get("function") == [code.co_name, code.co_firstlineno]
    }
    offsets = []
    for step in dis.get_instructions(code):
        offsets.append(step.offset)
        if step.opname == "EXTENDED_ARG":  # a tracer may be told of this in place of the next
            continue
        numbers = set(called)
        span = spans.get(step.offset)
        for number, piece in by_line.get(span[0], {}).items() if span else ():
            if span and is_within(span, piece["span"]) and can_show(step.opname, piece):
                numbers.add(number)
        if numbers:
            witnesses.update(dict.fromkeys(offsets, numbers))
        offsets = []
    return witnesses


def witnesses_by_content(path: bytes, by_line: dict[int, dict[int, Any]]) -> dict[object, Witnesses]:
    try:
        with open(path, "rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            codes = list(spans_in(file.read()))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return {}  # then this Python cannot run it either
    found: dict[object, Witnesses] = {}
    for code, spans in codes:
        own = witnesses_in(code, spans, by_line)
        # Python 3.10 cannot tell equal lambdas on one line apart, so they show only what all of them would.
        other = found.get(content_of(code), own)
        found[content_of(code)] = {offset: own[offset] & other[offset] for offset in own if offset in other}
    return found


class Pieces:
    def __init__(self, listing: str) -> None:
        with open(listing, "rb") as file:
            pieces = json.load(file)["pieces"]
        self.pending = set(range(len(pieces)))
        by_path: dict[bytes, dict[int, dict[int, Any]]] = {}
        for number, piece in enumerate(pieces):
            by_line = by_path.setdefault(piece["path"].encode("latin-1"), {})
            for line in range(piece["span"][0], piece["span"][2] + 1):
                by_line.setdefault(line, {})[number] = piece
        self._by_file = {id_of(path): witnesses_by_content(path, lines) for path, lines in by_path.items()}
        self._ids: dict[str, FileId | None] = {}

    def witnesses_for(self, frame: FrameType) -> Witnesses:
        code, name = frame.f_code, frame.f_code.co_filename
        if name == "<dynamic-code>":  # as cloudpickle calls the file of a function that it sends
            name = str(frame.f_globals.get("__file__"))
        # A relative name means what it did when its module began, wherever the program has gone since.
        if code.co_name == "<module>" or name not in self._ids:
            self._ids[name] = id_of(name)
        by_content = self._by_file.get(self._ids[name])
        return by_content.get(content_of(code), {}) if by_content else {}
