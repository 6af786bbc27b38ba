"""What every reader turns a file into."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Step(NamedTuple):
    """A step on the way into a file, such as a sheet. One with no kind is never shown."""

    kind: str
    name: str


Place = tuple[Step, ...]


class Column(NamedTuple):
    key: str  # Unique in its table.
    label: str  # What a stored run may call it. Empty if its name could be data.
    names: tuple[str, ...]  # What the user may ignore it by, the best last.
    type: str
    cells: Callable[[], list[str]]  # Made on demand, so that few columns take room at a time.
    raw: Callable[[], bytes] | None = None  # A quicker way to a digest than the cells.


class Table(NamedTuple):
    facts: dict[str, str]  # All that is not in a column, by what to say when it differs.
    columns: list[Column] = []
    rows: int = 0


class Text(NamedTuple):
    lines: list[str]


class Tree(NamedTuple):
    value: Any
    keys_are_ordered: bool


class Part(NamedTuple):
    """The same content in two lazy forms: bytes for a digest, and values for a comparison."""

    place: Place
    exact: Callable[[], Iterable[bytes]]
    load: Callable[[], Table | Text | Tree | list[tuple[Place, Table]]]


def sha256(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


def exact_bytes(plain: object) -> bytes:
    """Only for built-in values, whose repr leaves nothing out."""
    return ascii(plain).encode()


def fact(place: Place, if_different: str, plain: object) -> Part:
    return Part(place, lambda: [exact_bytes(plain)], lambda: Table({if_different: ascii(plain)}))


def opaque(place: Place, if_different: str, blocks: Callable[[], Iterable[bytes]]) -> Part:
    return Part(place, blocks, lambda: Table({if_different: sha256(blocks())}))


def named_columns(columns: Iterable[tuple[Any, ...]]) -> list[Column]:
    """Columns from their names, which may repeat, and their fields from the type on."""
    seen: dict[str, int] = {}
    result = []
    for name, *fields in columns:
        seen[name] = seen.get(name, 0) + 1
        result.append(Column(f"{name}\0{seen[name]}", name or "(unnamed)", (name,), *fields))
    return result
