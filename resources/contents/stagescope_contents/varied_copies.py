"""Makes a copy of a file with one of the variations of variations.py."""

import csv
import json
import pickle
import re
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from .databases import quoted
from .delimited import guess_delimiter
from .formats import read_text, reader_for
from .named_values import MOST_VALUES
from .sources import Source, decode
from .variations import OPPOSITES, VARIATIONS, YEARS_BACK, Variation, kind_of

Run = Callable[..., Any]

KEY = re.compile(r"""\s*(?:- )?[\w"'](?:[^=:,;|\t]*[=:,;|\t]|\S* )""")  # with the sign that ends it
MOST_SETTINGS = 20  # A longer text is taken for a list.
WORD = re.compile(r"[\w.-]*\w")


def write_text(text: str, copy: str) -> None:
    with open(copy, "wb") as stream:
        stream.write(text.encode("utf-8", "surrogateescape"))


def other_setting(line: str) -> str:
    """Changes each word after the line's key. The signs between them stay, so that it can still be read."""

    def other(word: re.Match[str]) -> str:
        variation = VARIATIONS["even rows" if kind_of(word[0]) == "digits" else "other text"]
        return OPPOSITES.get(word[0]) or str(variation.other(word[0])).strip()

    if kind_of(line.strip()) == "digits":
        return WORD.sub(other, line)
    key = KEY.match(line)
    return key[0] + WORD.sub(other, line[key.end() :]) if key else line


def vary_lines(source: Source, variation: Variation, copy: str) -> None:
    text = decode(source.read())
    is_open_ended = bool(text) and not text.endswith("\n")
    lines = variation.kept((text + "\n" * is_open_ended).splitlines(keepends=True))
    if variation.changes_text:
        lines = [
            (f" {line.swapcase()}" if number % 2 else line).replace("\n", "x\n")
            for number, line in enumerate(lines)
        ]
    elif variation.rewinds and len(lines) <= MOST_SETTINGS:
        lines = [WORD.sub(lambda word: variation.other(word[0]), line) for line in lines]
    elif variation.changes_settings:
        lines = [other_setting(line) for line in lines]
    planted = [f"{value}\n" for value in (variation.planted or {}).get("text", [])]
    text = "".join([*lines[:1], *planted, *lines[1:]])
    write_text(text.removesuffix("\n") if is_open_ended else text, copy)


def vary_csv(source: Source, variation: Variation, copy: str) -> None:
    delimiter = guess_delimiter(decode(source.head(1 << 16)), source.name)
    header, *rows = csv.reader(decode(source.read()).splitlines(keepends=True), delimiter=delimiter)
    with open(copy, "w", encoding="utf-8", errors="surrogateescape", newline="") as stream:
        csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(
            [header, *variation.of_rows(rows)]
        )


def vary_json(source: Source, variation: Variation, copy: str) -> None:
    write_text(json.dumps(variation.of_tree(json.loads(source.read()))), copy)


def vary_json_lines(source: Source, variation: Variation, copy: str) -> None:
    records = [json.loads(line) for line in source.read().splitlines() if line.strip()]
    write_text("".join(json.dumps(record) + "\n" for record in variation.of_tree(records)), copy)


def vary_arrow_table(table: Any, variation: Variation) -> Any:
    import pyarrow

    rows_at_once = 20_000  # They take far more memory as Python's objects.
    variation = variation.of_table(len(table))
    table = table.take(pyarrow.array(variation.kept(range(len(table))), pyarrow.int64()))
    parts = [table[:0]]
    for start in range(0, len(table), rows_at_once):
        rows = enumerate(table[start : start + rows_at_once].to_pylist(), start)
        parts.append(pyarrow.Table.from_pylist([variation.of_record(*row) for row in rows], table.schema))
    return pyarrow.concat_tables(parts)


def vary_parquet(source: Source, variation: Variation, copy: str) -> None:
    from pyarrow import parquet

    parquet.write_table(vary_arrow_table(parquet.read_table(source.path), variation), copy)


def vary_feather(source: Source, variation: Variation, copy: str) -> None:
    from pyarrow import feather

    feather.write_feather(vary_arrow_table(feather.read_table(source.path), variation), copy)


def vary_pickle(source: Source, variation: Variation, copy: str) -> None:
    value = pickle.loads(source.read())
    if type(value).__module__.startswith("pandas"):
        import pyarrow

        value = vary_arrow_table(pyarrow.Table.from_pandas(value), variation).to_pandas()
    with open(copy, "wb") as stream:
        pickle.dump(variation.of_tree(value), stream)


def vary_workbook(source: Source, variation: Variation, copy: str) -> None:
    import openpyxl

    with source.open() as stream:
        book = openpyxl.load_workbook(stream)
    for sheet in book.worksheets:
        rows = variation.of_rows(list(sheet.iter_rows(min_row=2, values_only=True)))
        sheet.delete_rows(2, sheet.max_row)
        for cells in rows:
            sheet.append(cells)
    book.save(copy)


def vary_table(run: Run, table: str, row: str, others: dict[str, str | None], variation: Variation) -> None:
    """`row` is SQL for a row's number, and `others` has SQL for the other value of each column."""
    variation = variation.of_table(run(f"SELECT count(*) FROM {table}").fetchone()[0])
    if variation.copies > 1:
        # If the rows have a key, the database is likely to give that.
        for key in (None, *others):
            columns = ", ".join(column for column in others if column != key)
            with suppress(Exception):
                run(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {table}")
                break
    if not variation.changes_cells:
        return  # Its rows have no order.
    kept = variation.rows
    statements = [f"DELETE FROM {table} WHERE {kept.stop == 0} OR {row} % {kept.step} != {kept.start}"]
    for place, (column, other) in enumerate(others.items()):
        kinds = [str(kind) for kind in range(3) if place >= variation.steady_columns(kind, len(others))]
        if variation.makes_gaps:
            turn = f"{row} % {len(others) - 1} = {len(others) - 1 - place}"
            statements += [f"UPDATE {table} SET {column} = NULL WHERE {turn}"] if place > 0 else []
        elif other and kinds:
            statements.append(
                f"UPDATE {table} SET {column} = {other} WHERE {row} % 3 IN ({', '.join(kinds)})"
            )
    first = next(iter(others))
    for number, text in enumerate(variation.first_cells):
        literal = "'" + text.replace("'", "''") + "'"
        statements.append(
            f"UPDATE {table} SET {first} = {literal} WHERE lower(typeof({first})) IN ('text', 'varchar') "
            f"AND {row} = (SELECT {row} FROM {table} ORDER BY 1 LIMIT 1 OFFSET {number})"
        )
    for statement in statements:
        with suppress(Exception):  # A constraint may forbid it. Each library has its own errors.
            run(statement)


def empty_table(run: Run, table: str, variation: Variation) -> None:
    with suppress(Exception):  # Another table may refer to it.
        run(f"{'DROP TABLE' if variation.drops_it else 'DELETE FROM'} {table}")


def vary_sqlite(source: Source, variation: Variation, copy: str) -> None:
    import sqlite3

    with source.as_file("-wal", "-journal") as path:
        if path != source.path:
            with closing(sqlite3.connect(path)) as private:
                private.execute("PRAGMA wal_checkpoint").fetchall()
        shutil.copyfile(path, copy)
    with closing(sqlite3.connect(copy, isolation_level=None)) as database:
        numbers: dict[tuple[Any, ...], int] = {}  # Of the rows of a table, by their keys.
        database.create_function("other", 2, variation.other)
        database.create_function("number_of", -1, lambda *key: numbers.get(key, 0))
        run = database.execute
        entries = run("SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'").fetchall()
        for kind, name, sql in entries:
            if kind == "index" and variation.rows.stop == 0 and "UNIQUE" not in sql.upper():
                run(f"DROP INDEX {quoted(name)}")  # The job may be what made it.
            if kind == "table":
                columns = [quoted(one) for (one,) in run("SELECT name FROM pragma_table_info(?)", [name])]
                keys = ["rowid"]
                if re.search(r"WITHOUT\s+ROWID", sql, re.IGNORECASE):
                    keys = [
                        quoted(one)
                        for (one,) in run("SELECT name FROM pragma_table_info(?) WHERE pk", [name])
                    ]
                row = f"number_of({', '.join(keys)})"
                found = run(f"SELECT {', '.join(keys)} FROM {quoted(name)}")
                numbers.clear()
                numbers.update((key, number) for number, key in enumerate(found))
                others: dict[str, str | None] = {column: f"other({column}, {row})" for column in columns}
                vary_table(run, quoted(name), row, others, variation)
        if variation.emptied_table:
            empty_table(run, quoted(variation.emptied_table), variation)


def vary_duckdb(source: Source, variation: Variation, copy: str) -> None:
    import duckdb

    def other(first_rows: list[int], column: str, kind: str, is_number: bool) -> str | None:
        if variation.statuses:
            words = [repr(word) for word in variation.statuses]
            fits = kind == "VARCHAR" if type(variation.statuses[0]) is str else is_number
            return (
                f"CASE WHEN {column} IN ({', '.join(words)}) THEN {words[0]} ELSE {column} END"
                if fits
                else None
            )
        if variation.unmarks_since:
            is_date = kind.startswith(("DATE", "TIMESTAMP"))
            return f"CASE WHEN {column} < '{variation.unmarks_since}' THEN {column} END" if is_date else None
        values = (variation.planted or {}).get(
            "number" if is_number else "text" if kind == "VARCHAR" else "date"
        )
        if values:
            texts = ", ".join("'" + str(value).replace("'", "''") + "'" for value in values)
            planted = f"TRY_CAST([{texts}][list_position({first_rows}, rowid)] AS {kind})"
            return f"coalesce({planted}, {column}{' + 1' * is_number})"
        if not variation.changes_text and kind == "BOOLEAN":
            return f"NOT {column}"
        if not variation.changes_text and is_number:
            return "0" if variation.rewinds else f"CASE {column} WHEN 1 THEN 0 ELSE {column} + 1 END"
        if kind.startswith(("DATE", "TIMESTAMP")) and (variation.changes_text or variation.rewinds):
            return f"{column} - INTERVAL {YEARS_BACK} YEAR"
        return f"{column} || 'x'" if kind == "VARCHAR" and variation.changes_text else None

    shutil.copyfile(source.path, copy)
    with suppress(FileNotFoundError):
        shutil.copyfile(source.path + ".wal", copy + ".wal")
    with duckdb.connect(copy) as database:
        run = database.execute
        tables = run("SELECT table_oid, schema_name, table_name FROM duckdb_tables()").fetchall()
        for oid, schema, name in tables:
            columns = run(
                "SELECT column_name, data_type, numeric_precision IS NOT NULL FROM duckdb_columns() "
                "WHERE table_oid = ? ORDER BY column_index",
                [oid],
            ).fetchall()
            table = f"{quoted(schema)}.{quoted(name)}"
            first_rows = [row for (row,) in run(f"SELECT rowid FROM {table} LIMIT {MOST_VALUES}").fetchall()]
            others = {
                quoted(column): other(first_rows, quoted(column), *traits) for column, *traits in columns
            }
            vary_table(run, table, "rowid", others, variation)
            if variation.emptied_table == (name if schema == "main" else f"{schema}.{name}"):
                empty_table(run, table, variation)


BY_READER = {
    "read_text": vary_lines,
    "read_json_lines": vary_json_lines,
    "read_csv": vary_csv,
    "read_json": vary_json,
    "read_parquet": vary_parquet,
    "read_arrow": vary_feather,
    "read_pickle": vary_pickle,
    "read_zip": vary_workbook,
    "read_sqlite": vary_sqlite,
    "read_duckdb": vary_duckdb,
}


def make_copy(source: Source, variation: Variation, copy: str) -> bool:
    """Returns whether it could be made."""
    try:
        BY_READER[reader_for(source).__name__](source, variation, copy)
    except Exception:  # It has another format, is damaged, or its library is missing.
        leaves_most = variation.rewinds or variation == VARIATIONS["as it is"]
        return leaves_most and bool(shutil.copyfile(source.path, copy))
    return True


def is_plain_text(source: Source) -> bool:
    return reader_for(source) is read_text


def is_telling(source: Source, variation: Variation, copy: str) -> bool:
    """Whether the copy holds other values than the job has put there, so that it must write them again."""
    if not is_plain_text(source):
        return (
            variation.changes_cells
            and variation.rows.stop != 0
            and not (variation.rewinds or variation.statuses or variation.unmarks_since)
        )
    with open(copy, "rb") as stream:
        return (variation.changes_text or variation.changes_settings) and stream.read() != source.read()
