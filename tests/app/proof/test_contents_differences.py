"""Files that hold something else, however slightly, never pass as the same."""

import pickle
import sqlite3
import zipfile
from contextlib import closing

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_contents import Outputs


@pytest.fixture
def outputs(tmp_path):
    return Outputs(tmp_path)


def parquet(values, type_=None):
    return lambda path: pq.write_table(pa.table({"a": pa.array(values, type_)}), path)


def frame_pickle(*values, **options):
    return pd.DataFrame({"a": values}, **options).to_pickle


def sql(connect, script):
    def write(path):
        with closing(connect(path)) as database:
            getattr(database, "executescript", database.execute)(script)

    return write


def workbook(change):
    def write(path):
        book = openpyxl.Workbook()
        book.active.append([1, "=A1", "text"])
        change(book.active)
        book.save(path)

    return write


def zipped(*names):
    def write(path):
        with zipfile.ZipFile(path, "w") as archive:
            for name in names:
                archive.writestr(name, "x")

    return write


LONG = np.arange(5000)
TABLE = "CREATE TABLE t(a INTEGER); INSERT INTO t VALUES (1);"
# No two in a list hold the same.
DIFFERENT = {
    "a.csv": [
        b"a,b\n1,\n",
        b'a,b\n1,""\n',
        b"a,b\n1\n",
        b"a;b\n1;\n",
        b"b,a\n,1\n",
        b"a,b\n1.0,\n",
        b"a,b\n01,\n",
        b"a,b\n1,\n\n",
        b"\xef\xbb\xbfa,b\n1,\n",
        b"a,b\n1,\xe9\n",
        b"a,b\n1,\xe8\n",
        b'"a,b"\n"1,"\n',
        b'a,b\n1,"x\r\ny"\n',
        b'a,b\n1,"x\ny"\n',
        b"a,b\n10000000000001.0,\n",
        b"a,b\n10000000000002.0,\n",
        b'a,b\n1,"',
        b"",
    ],
    "a.json": [
        b"1",
        b"1.0",
        b"true",
        b'"1.0"',
        b'"1.00000000000001"',
        b"null",
        b"NaN",
        b'""',
        b"[]",
        b"{}",
        b"[{}]",
        b"[{},{}]",
        b'[{"a":null}]',
        b'{"a":{}}',
        b'{"a":1,"a":2}',
        b'{"a":2}',
        b"[1,2]",
        b"[2,1]",
        b"1\n2",
        b"1e400",
        b"2e400",
        b'["1.1"]',
        b'["1.10"]',
    ],
    "a.parquet": [
        parquet([1]),
        parquet([1], pa.int32()),
        parquet([1.0]),
        parquet([None], pa.float64()),
        parquet([float("nan")]),
        parquet(["ab", "c"]),
        parquet(["a", "bc"]),
        parquet([[1], [2]]),
        parquet([[1, 2], []]),
        parquet([[1, 2], None]),
        parquet([{"x": 1}, None]),
        parquet([{"x": 1}, {"x": None}]),
        parquet([1], pa.timestamp("ns")),
        parquet([2], pa.timestamp("ns")),
        parquet([2], pa.timestamp("ns", "UTC")),
        parquet([1], pa.duration("ns")),
        parquet([[("k", 1)]], pa.map_(pa.string(), pa.int8())),
        parquet([[("k", 2)]], pa.map_(pa.string(), pa.int8())),
        parquet([None]),
        pd.DataFrame({"a": [1]}, index=[5]).to_parquet,
        pd.DataFrame({"a": [1]}, dtype="Int64").to_parquet,
        pd.DataFrame({"a": pd.Categorical(["x"], ["x", "y"])}).to_parquet,
        pd.DataFrame({"a": pd.Categorical(["x"])}).to_parquet,
    ],
    "a.pkl": [
        frame_pickle(1),
        frame_pickle(1, index=[5]),
        frame_pickle(1, dtype="Int64"),
        frame_pickle(True),
        frame_pickle(None),
        frame_pickle(pd.NA),
        frame_pickle(LONG),
        frame_pickle(np.where(LONG == 2500, 0, LONG)),
        frame_pickle(pd.Timestamp(1)),
        frame_pickle(pd.Timestamp(2)),
        frame_pickle(pd.Timestamp(1, tz="Europe/Paris")),
        frame_pickle(pd.Timestamp(2, tz="Europe/Paris")),
        frame_pickle("x", dtype="category"),
        frame_pickle(pd.Period("2020-01")),
        pd.Series([1], name="a").to_pickle,
        *map(
            pickle.dumps,
            ([1], (1,), {1}, {1: 1}, {"1": 1}, {1: 1, 2: 2}, {2: 2, 1: 1}, LONG, LONG.reshape(2, -1)),
        ),
        pickle.dumps([1]) * 2,
    ],
    "a.db": [
        sql(sqlite3.connect, TABLE + more)
        for more in (
            "",
            "CREATE INDEX i ON t(a)",
            "CREATE VIEW v AS SELECT 1",
            "PRAGMA user_version = 2",
            "UPDATE t SET a = x'31'",
            "UPDATE t SET a = NULL",
            "UPDATE t SET a = 'None'",
        )
    ],
    "a.duckdb": [
        sql(duckdb.connect, TABLE + more)
        for more in (
            "",
            "CREATE VIEW v AS SELECT 1",
            "CREATE MACRO m(x) AS x",
            "CREATE TABLE u AS SELECT ['a, b'] x",
            "CREATE TABLE u AS SELECT ['a', 'b'] x",
            "CREATE TABLE u AS SELECT make_timestamp_ns(1) x",
            "CREATE TABLE u AS SELECT make_timestamp_ns(2) x",
        )
    ],
    "a.xlsx": [
        workbook(change)
        for change in (
            lambda sheet: None,
            lambda sheet: setattr(sheet, "title", "Other"),
            lambda sheet: setattr(sheet["A1"], "value", True),
            lambda sheet: setattr(sheet["B1"], "value", "=A2"),
            lambda sheet: setattr(sheet["B1"], "data_type", "s"),
            lambda sheet: setattr(sheet["A1"], "number_format", "0%"),
            lambda sheet: setattr(sheet["C1"], "number_format", "0%"),
            lambda sheet: setattr(sheet.column_dimensions["A"], "width", 30),
            lambda sheet: setattr(sheet.row_dimensions[1], "hidden", True),
            lambda sheet: sheet.merge_cells("C1:D1"),
        )
    ],
    "a.zip": [zipped("a"), zipped("b"), zipped("a", "b"), zipped()],
    "a.bin": [b"\0a", b"\0b"],
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_files_that_hold_something_else_are_never_the_same(outputs, name):
    files = [outputs.file(name, content) for content in DIFFERENT[name]]
    digests = [outputs.digest(file) for file in files]
    assert digests.count(None) <= {"a.csv": 1, "a.json": 1, "a.bin": 2}.get(name, 0)
    assert len({digest or file for digest, file in zip(digests, files, strict=True)}) == len(files)
    for index, old in enumerate(files):
        for new in files[index + 1 :]:
            assert outputs.compare(old, None, new)["result"] == "changed", (old, new)


@pytest.mark.parametrize(
    ("connect", "start"), [(sqlite3.connect, "PRAGMA journal_mode = WAL;"), (duckdb.connect, "")]
)
def test_a_journal_counts_and_is_left_alone(outputs, connect, start):
    def unfinished(value):
        live, copy = outputs.file("a.db", sql(connect, start + TABLE)), outputs.file("a.db", b"")
        with closing(connect(live)) as database:
            database.execute(f"INSERT INTO t VALUES ({value})")
            database.commit()
            for file in live.parent.iterdir():
                (copy.parent / file.name).write_bytes(file.read_bytes())
        return live, copy

    (finished, old), (_, new) = unfinished(2), unfinished(3)
    before = {file: file.read_bytes() for file in outputs.folder.glob("*/*")}
    assert outputs.digest(finished) == outputs.digest(old) != outputs.digest(new)
    assert outputs.compare(old, finished, new)["detail"].startswith("table t, column a: 1 of 2 rows")
    assert {file: file.read_bytes() for file in outputs.folder.glob("*/*")} == before
