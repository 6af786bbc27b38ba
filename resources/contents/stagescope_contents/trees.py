"""JSON and JSON Lines, whatever their spacing and order of keys."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from .delimited import whole_lines
from .parts import Part, Step, Tree, exact_bytes
from .sources import Source
from .spelling import Digits


def parse_fraction(text: str) -> float | Digits:
    value = float(text)
    return value if repr(value) == text or Decimal(repr(value)) == Decimal(text) else Digits(text)


def parse_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(sorted(pairs))
    if len(result) != len(pairs):
        raise ValueError("a key is repeated")
    return result


DECODER = json.JSONDecoder(parse_float=parse_fraction, object_pairs_hook=parse_object)


def read_json_lines(source: Source) -> Iterator[Part]:
    def records() -> Iterator[Any]:
        for block in whole_lines(source):
            yield from (DECODER.decode(line) for line in block.decode().split("\n") if line.strip())

    yield Part(
        (Step("", "lines"),),
        lambda: (exact_bytes(record) + b"\n" for record in records()),
        lambda: Tree(list(records()), keys_are_ordered=False),
    )


def read_json(source: Source) -> Iterator[Part]:
    try:
        value = DECODER.decode(source.read().decode())
    except json.JSONDecodeError:
        yield from read_json_lines(source)  # These are often named .json too.
    else:
        yield Part((), lambda: [exact_bytes(value)], lambda: Tree(value, keys_are_ordered=False))
