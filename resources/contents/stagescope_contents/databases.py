"""SQLite and DuckDB: the schema, and the rows of each table in their stored order."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any
from urllib.parse import quote

from .grids import pack
from .parts import Part, Step, Table, exact_bytes, fact, named_columns
from .sources import Source, decode

SCHEMA = (Step("", "schema"),)
DUCKDB_SCHEMA = (
    "schema_name FROM duckdb_schemas() WHERE NOT internal",
    "schema_name, sql, comment FROM duckdb_views() WHERE NOT internal",
    "schema_name, sql, comment FROM duckdb_indexes()",
    "schema_name, sql, comment FROM duckdb_sequences()",
    "schema_name, type_name, logical_type, labels FROM duckdb_types() WHERE NOT internal",
    "schema_name, function_name, parameters, macro_definition FROM duckdb_functions() WHERE NOT internal",
    "table_name, column_name, comment FROM duckdb_columns() WHERE comment IS NOT NULL",
)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def without_layout(sql: str) -> list[str]:
    """Its words, signs and quoted texts. SQLite keeps a definition as it was typed."""
    return re.findall(r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|--.*|\w+|\S""", sql)


def table_part(
    name: str,
    definition: object,
    spellers: Sequence[tuple[str, Callable[[Any], str]]],
    select: Callable[[], Any],
) -> Part:
    """The spellers are the name of each column, and how to make text of its values."""

    def batches() -> Iterator[list[tuple[Any, ...]]]:
        cursor = select()
        while rows := cursor.fetchmany(10_000):
            yield rows

    def exact() -> Iterator[bytes]:
        yield exact_bytes(definition)
        yield from map(exact_bytes, batches())

    def spelled(batch: list[tuple[Any, ...]]) -> Iterator[tuple[str, ...]]:
        columns = zip(spellers, zip(*batch, strict=True), strict=True)
        return zip(*(map(speller, values) for (_, speller), values in columns), strict=True)

    def load() -> Table:
        cells, count = pack((row for batch in batches() for row in spelled(batch)), len(spellers))
        columns = named_columns((column, "", cells[index]) for index, (column, _) in enumerate(spellers))
        return Table({"the definition differs": ascii(definition)}, columns, count)

    return Part((Step("table", name),), exact, load)


def read_sqlite(source: Source) -> Iterator[Part]:
    import sqlite3

    with source.as_file("-wal", "-journal") as path:
        # Only an immutable database is sure to get no file beside it.
        uri = f"file:{quote(os.fsencode(path))}{'?immutable=1' if path == source.path else ''}"
        with closing(sqlite3.connect(uri, uri=True)) as database:
            database.text_factory = decode
            run = database.execute
            versions = [run(f"PRAGMA {name}").fetchall() for name in ("user_version", "application_id")]
            yield fact(SCHEMA, "the version of the schema differs", versions)
            entries = run("SELECT type, name, sql, rootpage FROM sqlite_master ORDER BY 1, 2").fetchall()
            for kind, name, written, root_page in entries:
                sql = without_layout(written or "")
                if kind != "table" or not root_page:  # A virtual table keeps its rows in other tables.
                    yield fact((Step(kind, name),), "the definition differs", sql)
                    continue
                select = partial(run, f"SELECT * FROM {quoted(name)} NOT INDEXED")
                yield table_part(name, sql, [(column[0], repr) for column in select().description], select)


def duckdb_column(name: str, type_: str) -> tuple[str, Callable[[Any], str]]:
    """How to select and spell a column. Python's own types would drop nanoseconds."""
    if type_ in ("VARCHAR", "BLOB", "DOUBLE", "FLOAT", "BOOLEAN", "INTEGER", "BIGINT"):
        return quoted(name), repr
    if type_.endswith("]") or type_.startswith(("STRUCT", "MAP", "UNION", "VARIANT")):
        return f"to_json({quoted(name)})::VARCHAR", str
    return f"{quoted(name)}::VARCHAR", str if type_.startswith("DECIMAL") or type_.endswith("INT") else repr


def read_duckdb(source: Source) -> Iterator[Part]:
    import duckdb

    settings: Any = {"temp_directory": "", "autoinstall_known_extensions": False}
    with source.as_file(".wal") as path, duckdb.connect(path, read_only=True, config=settings) as database:
        run = database.execute
        run("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        schema = [run(f"SELECT {query} ORDER BY ALL").fetchall() for query in DUCKDB_SCHEMA]
        yield fact(SCHEMA, "the schema differs", schema)
        tables = run("SELECT schema_name, table_name, sql, comment FROM duckdb_tables() ORDER BY ALL")
        for schema_name, name, *definition in tables.fetchall():
            table = f"{quoted(schema_name)}.{quoted(name)}"
            described = run(f"DESCRIBE {table}").fetchall()
            columns = {column: duckdb_column(column, type_) for column, type_, *_ in described}
            query = f"SELECT {', '.join(expression for expression, _ in columns.values())} FROM {table}"
            spellers = [(column, speller) for column, (_, speller) in columns.items()]
            full_name = name if schema_name == "main" else f"{schema_name}.{name}"
            yield table_part(full_name, definition, spellers, partial(run, query))
