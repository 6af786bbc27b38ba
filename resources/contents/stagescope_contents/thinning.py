"""Makes two thinned copies of a file that a job updates, so that the job has its work to do again.

Each copy lacks every second row, and has other numbers in the rest. A table's first column, which is likely to
be its key, stays as it is.
"""

import csv
import json
import re
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from .databases import quoted
from .delimited import guess_delimiter
from .formats import reader_for
from .sources import Source, decode

NUMBER = re.compile(r"(-?\d{1,15})(\.\d+)?")


def write_text(text: str, copy: str) -> None:
    with open(copy, "wb") as stream:
        stream.write(text.encode("utf-8", "surrogateescape"))


def thin_lines(source: Source, half: int, copy: str) -> None:
    lines = decode(source.read()).splitlines(keepends=True)
    write_text("".join(lines[half::2]), copy)


def thin_csv(source: Source, half: int, copy: str) -> None:
    def other(cell: str) -> str:
        number = NUMBER.fullmatch(cell)
        return f"{int(number[1]) + 1}{number[2] or ''}" if number else cell

    delimiter = guess_delimiter(decode(source.head(1 << 16)), source.name)
    header, *rows = csv.reader(decode(source.read()).splitlines(keepends=True), delimiter=delimiter)
    with open(copy, "w", encoding="utf-8", errors="surrogateescape", newline="") as stream:
        writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
        writer.writerows([header, *([*row[:1], *map(other, row[1:])] for row in rows[half::2])])


def thin_json(source: Source, half: int, copy: str) -> None:
    def thinned(value: Any) -> Any:
        if isinstance(value, list):
            return value[half::2]
        if not isinstance(value, dict):
            return value
        # Values of one type are entries. Others are the fields of a record, which the job needs.
        if len(value) > 1 and len(set(map(type, value.values()))) == 1:
            return dict(list(value.items())[half::2])
        return {key: thinned(item) for key, item in value.items()}

    write_text(json.dumps(thinned(json.loads(source.read()))), copy)


def thin_parquet(source: Source, half: int, copy: str) -> None:
    from pyarrow import array, int64, parquet

    table = parquet.read_table(source.path)
    parquet.write_table(table.take(array(range(half, len(table), 2), int64())), copy)


def thin_table(run: Callable[[str], Any], table: str, numeric_columns: list[str], half: int) -> None:
    # A constraint may forbid any of these. Each library has its own errors.
    with suppress(Exception):
        run(f"DELETE FROM {table} WHERE rowid % 2 != {half}")
    for column in map(quoted, numeric_columns):
        with suppress(Exception):
            run(f"UPDATE {table} SET {column} = {column} + 1")


def thin_sqlite(source: Source, half: int, copy: str) -> None:
    import sqlite3

    with source.as_file("-wal", "-journal") as path:
        if path != source.path:
            with closing(sqlite3.connect(path)) as private:
                private.execute("PRAGMA wal_checkpoint").fetchall()
        shutil.copyfile(path, copy)
    with closing(sqlite3.connect(copy, isolation_level=None)) as database:
        run = database.execute
        tables = run("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        for table in [quoted(name) for (name,) in tables]:
            first_row = run(f"SELECT * FROM {table} LIMIT 1")
            names = [column[0] for column in first_row.description]
            cells = list(zip(names, next(iter(first_row.fetchall()), ()), strict=False))[1:]
            thin_table(run, table, [name for name, cell in cells if isinstance(cell, int | float)], half)


def thin_duckdb(source: Source, half: int, copy: str) -> None:
    import duckdb

    shutil.copyfile(source.path, copy)
    with suppress(FileNotFoundError):
        shutil.copyfile(source.path + ".wal", copy + ".wal")
    with duckdb.connect(copy) as database:
        run = database.execute
        numeric = (
            "SELECT column_name FROM duckdb_columns() "
            "WHERE table_oid = ? AND column_index > 1 AND numeric_precision IS NOT NULL"
        )
        for oid, schema, name in run(
            "SELECT table_oid, schema_name, table_name FROM duckdb_tables()"
        ).fetchall():
            columns = [column for (column,) in run(numeric, [oid]).fetchall()]
            thin_table(run, f"{quoted(schema)}.{quoted(name)}", columns, half)


BY_READER = {
    "read_text": thin_lines,
    "read_json_lines": thin_lines,
    "read_csv": thin_csv,
    "read_json": thin_json,
    "read_parquet": thin_parquet,
    "read_sqlite": thin_sqlite,
    "read_duckdb": thin_duckdb,
}


def thin(source: Source, half: int, copy: str) -> bool:
    """`half` is 0 or 1. Returns whether the copy could be made."""
    try:
        BY_READER[reader_for(source).__name__](source, half, copy)
    except Exception:  # It has another format, is damaged, or its library is missing.
        return False
    return True
