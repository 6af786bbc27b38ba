"""Loads what one execution wrote as tables and texts, less what the user ignores."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from .formats import read, read_text, read_with, reader_for
from .grids import ABSENT
from .judging import Rules
from .parts import Column, Part, Place, Step, Table, Text, Tree, exact_bytes, sha256
from .sources import Source
from .spelling import spell

Path = tuple[Any, ...]  # The keys that lead to a value in a tree.


def is_records(value: Any) -> bool:
    return type(value) is list and bool(value) and all(type(item) is dict for item in value)


def names_on(path: Path) -> tuple[str, ...]:
    return tuple(key for key in path if isinstance(key, str))


def spell_path(path: Path) -> str:
    return "".join(f"[{spell(key)}]" for key in path)


class Content:
    def __init__(self, source: Source, is_stream: bool, rules: Rules) -> None:
        self.rules = rules
        self.parts: dict[Place, Table | Text] = {}
        self.ignored: list[str] = []  # What was left out, to tell whether that made any difference.
        self.given_order: list[str] = []  # The same, for what was sorted.
        loaded = read_with(read_text, source, self.load) if is_stream else read(source, self.load)
        for parts in loaded:
            self.parts.update(parts)

    def load(self, part: Part) -> list[tuple[Place, Table | Text]]:
        content = part.load()
        pieces: Iterable[tuple[Place, Table | Text]]
        if isinstance(content, Tree):
            pieces = self.tables_of(content)
        else:
            pieces = content if isinstance(content, list) else [((), content)]
        kept = []
        for inner_place, piece in pieces:
            place = part.place + inner_place
            if self.rules.ignores(*(step.name for step in place if step.kind)):
                self.ignored.append(
                    sha256(map(exact_bytes, piece.lines)) if isinstance(piece, Text) else spell(piece)
                )
            else:
                kept.append((place, self.without_ignored(piece) if self.rules.ignored else piece))
        return kept

    def without_ignored(self, piece: Table | Text) -> Table | Text:
        if isinstance(piece, Text):
            lines: list[str] = []
            for line in piece.lines:
                (self.ignored if self.rules.ignores(line.rstrip("\r")) else lines).append(line)
            return Text(lines)
        columns = []
        for column in piece.columns:
            if self.rules.ignores(*column.names):
                self.ignored.append(spell(Table({}, [column])))
            else:
                columns.append(column)
        return piece._replace(columns=columns)

    def items(self, mapping: dict[Any, Any], keys_are_ordered: bool) -> list[tuple[Any, Any]]:
        items = []
        for key, value in mapping.items():
            if self.rules.ignored and isinstance(key, str) and self.rules.ignores(key):
                self.ignored.append(spell([key, value]))
            else:
                items.append((key, value))
        if keys_are_ordered and self.rules.any_order:
            self.given_order.append(spell([key for key, _ in items]))
            items.sort(key=lambda item: spell(item[0]))
        return items

    def tables_of(self, tree: Tree) -> Iterator[tuple[Place, Table]]:
        """A table for each list of records, and one of a single row for all the other values."""

        def spell_kept(value: Any) -> str:
            if type(value) is dict:
                value = dict(self.items(value, tree.keys_are_ordered))
            elif self.rules.any_order and is_records(value):
                records = list(map(spell_kept, value))
                self.given_order += records
                return f"[{', '.join(sorted(records))}]"
            return spell(value, spell_kept)

        def leaves(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
            if not isinstance(value, dict) or not (items := self.items(value, tree.keys_are_ordered)):
                yield path, value
                return
            if type(value) is not dict:
                yield (*path, type), type(value).__name__
            for key, item in items:
                yield from leaves(item, (*path, key))

        def records_table(records: list[dict[Any, Any]]) -> Table:
            fields: dict[tuple[type, Any], dict[int, str]] = defaultdict(dict)
            for row, record in enumerate(records):
                for key, value in self.items(record, tree.keys_are_ordered):
                    fields[type(key), key][row] = spell_kept(value)
            columns = [
                Column(
                    spell(key), str(key) or "(unnamed)", (str(key),), "", partial(filled, cells, len(records))
                )
                for (_, key), cells in fields.items()
            ]
            return Table({}, columns if tree.keys_are_ordered else sorted(columns), len(records))

        values = []
        pending = deque(leaves(tree.value, ()))
        while pending:
            path, value = pending.popleft()
            if isinstance(value, Table) or is_records(value):
                table = value if isinstance(value, Table) else records_table(value)
                yield (Step("", f"at {spell_path(path)}"),), table
            elif type(value) in (list, tuple) and any(isinstance(item, Table) for item in value):
                pending += leaves({type: type(value).__name__, **dict(enumerate(value))}, path)
            else:
                values.append(Column(spell_path(path), "", names_on(path), "", [spell_kept(value)].copy))
        yield (), Table({}, values, 1)


def filled(cells: dict[int, str], rows: int) -> list[str]:
    return [cells.get(row, ABSENT) for row in range(rows)]


def rows_of(source: Source) -> dict[Place, int]:
    parts = Content(source, False, Rules(0, False, [])).parts
    return {place: len(part.lines) if isinstance(part, Text) else part.rows for place, part in parts.items()}


def filled_tables(source: Source) -> list[str]:
    """The names of those that have rows, if the file is a database."""
    if reader_for(source).__name__ not in ("read_sqlite", "read_duckdb"):
        return []
    return [
        place[0][1] for place, rows in rows_of(source).items() if rows and place and place[0][0] == "table"
    ]


def has_fewer_rows(source: Source, other: Source) -> bool:
    """In any table or text that both have."""
    rows_of_other = rows_of(other)
    return any(rows < rows_of_other.get(place, 0) for place, rows in rows_of(source).items())
