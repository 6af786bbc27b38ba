"""Each format, from files that its own library wrote to digests and comparisons of what they hold."""

import csv
import datetime
import gzip
import hashlib
import io
import json
import os
import pickle
import sqlite3
import subprocess
import sys
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from daffodil.daf import Daf

FOLDER = Path(__file__).parents[3] / "resources/contents"
sys.path.append(str(FOLDER))
from stagescope_contents import answer  # noqa: E402

SPANS = [(1_800_000_000.0 + start, 1_800_000_003.0 + start) for start in (0, 100, 200)]


class Outputs:
    """Files as three executions would leave them, and the answers about them."""

    def __init__(self, folder):
        self.folder = folder
        self.count = 0

    def file(self, name, content):
        self.count += 1
        path = self.folder / str(self.count) / name
        path.parent.mkdir()
        path.write_bytes(content) if isinstance(content, bytes) else content(path)
        return path

    def entry(self, path, offset=0):
        return {"path": os.fsencode(path).decode("latin-1"), "name": path.name, "offset": offset}

    def digest(self, path, offset=0):
        return answer({"job": "digest", "files": [self.entry(path, offset)]})["digests"][0]

    def compare(self, *paths, offset=0, ignored=(), is_stream=False, any_order=False, tolerance=1e-12):
        output = {"name": paths[0].name, "is_stream": is_stream, "ignored": ignored}
        for role, path, (begin, end) in zip(("old", "old_again", "new"), paths, SPANS, strict=True):
            output[role] = path and self.entry(path, offset) | {"begin": begin, "end": end}
        request = {"job": "compare", "tolerance": tolerance, "any_order": any_order, "outputs": [output]}
        return answer(request)["comparisons"][0]


def sales(rate=1.2):
    return pd.DataFrame({"region": list("nsew") * 50, "amount": range(200), "gross": np.arange(200) * rate})


@pytest.fixture
def outputs(tmp_path):
    return Outputs(tmp_path)


def write_sqlite(frame, path, again):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA page_size = {512 if again else 4096}")
        frame.to_sql("sales", database, index=False)


def write_duckdb(frame, path, again):
    with duckdb.connect(path) as database:
        if again:
            database.execute("CREATE TABLE gone AS FROM range(9999); CHECKPOINT; DROP TABLE gone")
        database.execute("CREATE TABLE sales AS FROM frame")


def write_zip(frame, path, again):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.csv", (2020 + again, 1, 1, 0, 0, 0)), frame.to_csv(index=False))


def write_tar(frame, path, again):
    data = frame.to_parquet()
    member = tarfile.TarInfo("a.parquet")
    member.size, member.mtime, member.uid = len(data), again, again
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))


def write_xlsx(frame, path, again, engine="xlsxwriter"):
    with pd.ExcelWriter(path, engine=engine) as writer:
        created = datetime.datetime(2020 + again, 1, 1)
        if engine == "xlsxwriter":
            writer.book.set_properties({"created": created})
        else:
            writer.book.properties.created = created
        frame.to_excel(writer, sheet_name="Sales", index=False)


def write_zstd(frame, path, again):
    with pa.CompressedOutputStream(str(path), "zstd") as stream:
        stream.write(frame.to_csv(index=False, lineterminator="\r\n" if again else "\n").encode())


def pickled(convert):
    return lambda frame, path, again: path.write_bytes(pickle.dumps(convert(frame), 5 if again else 3))


def as_csv(**options):
    return lambda frame, path, again: frame.to_csv(
        path, index=False, quoting=csv.QUOTE_ALL if again else csv.QUOTE_MINIMAL, **options
    )


def as_json_lines(frame, path, again):
    path.write_text("".join(json.dumps(row, sort_keys=again) + "\n" for row in frame.to_dict("records")))


# Each writes other bytes for the same table when 'again' is set. The text is where the table is.
FORMATS = {
    "a.csv": (as_csv(lineterminator="\r\n"), ""),
    "semicolons.csv": (as_csv(sep=";"), ""),
    "a.tsv": (as_csv(sep="\t"), ""),
    "a.csv.gz": (as_csv(), ""),
    "a.csv.bz2": (as_csv(), ""),
    "a.csv.xz": (as_csv(), ""),
    "a.csv.zst": (write_zstd, ""),
    "a.json": (lambda f, p, again: p.write_text(json.dumps({"k": f.to_dict("records")}, indent=again)), ""),
    "a.jsonl": (as_json_lines, ""),
    "a.zip": (write_zip, "member a.csv, "),
    "a.tgz": (write_tar, "member a.parquet, "),
    "a.xlsx": (write_xlsx, "sheet Sales, "),
    "openpyxl.xlsx": (lambda f, p, again: write_xlsx(f, p, again, "openpyxl"), "sheet Sales, "),
    "a.db": (write_sqlite, "table sales, "),
    "duck.db": (write_duckdb, "table sales, "),
    "a.parquet": (
        lambda f, p, again: (
            pl.from_pandas(f).write_parquet(p, row_group_size=7) if again else f.to_parquet(p)
        ),
        "",
    ),
    "a.feather": (lambda f, p, again: f.to_feather(p, chunksize=7 if again else None), ""),
    "pandas.pkl": (pickled(lambda frame: {"sales": frame}), ""),
    "polars.pkl": (pickled(pl.from_pandas), ""),
    "daffodil.pkl": (pickled(lambda f: Daf(lol=f.values.tolist(), cols=list(f), dtypes={"amount": int})), ""),
    "records.pkl": (pickled(lambda frame: frame.to_dict("records")), ""),
    "a.npz": (
        lambda f, p, again: (np.savez_compressed if again else np.savez)(
            p, a=f[["amount", "gross"]].to_records(index=False)
        ),
        "member a.npy, ",
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_table_is_compared_by_what_it_holds(outputs, name):
    write, where = FORMATS[name]

    def file(frame, again=False):
        return outputs.file(name, lambda path: write(frame, path, again))

    old, rewritten, wrong = file(sales()), file(sales(), again=True), file(sales(1.3))
    assert old.read_bytes() != rewritten.read_bytes()
    assert outputs.digest(old) == outputs.digest(rewritten) != outputs.digest(wrong)
    same = outputs.compare(old, rewritten, rewritten)
    assert (same["result"], same["set_aside"], same["follows_clock"]) == ("same", [], False)

    changed = outputs.compare(old, rewritten, wrong)
    assert changed["result"] == "changed"
    assert changed["detail"] == where + "column gross: 199 of 200 rows differ, by up to 19.9"
    assert outputs.compare(old, old, wrong, ignored=["gr*"])["set_aside"] == ["ignored"]

    rounded = sales(1.2 * (1 + 1e-14))
    assert outputs.compare(old, old, file(rounded))["set_aside"] == ["rounding"]
    shuffled = file(rounded.sample(frac=1, random_state=0).reset_index(drop=True))
    assert outputs.compare(old, old, shuffled)["only_order"]
    assert outputs.compare(old, old, shuffled, any_order=True)["set_aside"] == ["rounding", "order"]


@pytest.mark.parametrize("data", [b"a,b\n1,2\n", b'a,b\n"1,5","say ""x"""\n"two\nlines",\xe9\n', b'a\n""\n'])
def test_the_digest_of_a_canonical_csv_is_that_of_its_bytes(outputs, data):
    data *= 100_000
    assert outputs.digest(outputs.file("a.csv", data)) == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(("name", "pack"), [("a.csv", bytes), ("a.csv.gz", gzip.compress)])
def test_only_what_was_appended_counts(outputs, name, pack):
    start = pack(b"id,gross\n1,1.5\n")
    old, new = (outputs.file(name, start + pack(tail)) for tail in (b"2,2.5\n", b"2,3.5\n"))
    assert outputs.digest(old, offset=len(start)) == outputs.digest(outputs.file(name, pack(b"2,2.5\n")))
    detail = outputs.compare(old, old, new, offset=len(start))["detail"]
    assert detail == "column gross: 1 of 1 row differs, by up to 1"


@pytest.mark.parametrize("name", ["a.pdf", "a.svg", "reportlab.pdf"])
def test_pictures_are_compared_without_dates_and_ids(outputs, monkeypatch, name):
    from matplotlib.figure import Figure
    from reportlab.pdfgen.canvas import Canvas

    def picture(height, moment):
        def draw(path):
            monkeypatch.setenv("SOURCE_DATE_EPOCH", str(moment))
            if name == "reportlab.pdf":
                canvas = Canvas(str(path))
                canvas.drawString(10, height, "total")
                canvas.save()
            else:
                figure = Figure()
                figure.subplots().plot([1, height, 2], "o-")
                figure.savefig(path)

        return outputs.file(name, draw)

    old, again, new = picture(3, 10**9), picture(3, 2 * 10**9), picture(4, 10**9)
    assert old.read_bytes() != again.read_bytes()
    assert outputs.digest(old) == outputs.digest(again) != outputs.digest(new)
    assert [outputs.compare(old, again, file)["result"] for file in (again, new)] == ["same", "changed"]


def test_a_pickle_runs_no_code(outputs):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(outputs.folder / "made"),)

    assert outputs.digest(outputs.file("a.pkl", pickle.dumps(MakesFolder()))) is None
    assert not (outputs.folder / "made").exists()


@pytest.mark.parametrize(
    "name", ["a.csv.gz", "a.csv.zst", "a.json", "a.xlsx", "a.db", "a.parquet", "pandas.pkl"]
)
def test_a_damaged_file_is_its_bytes(outputs, name):
    whole = outputs.file(name, lambda path: FORMATS[name][0](sales(), path, False))
    cut = outputs.file(name, whole.read_bytes()[: whole.stat().st_size // 2])
    assert outputs.digest(cut) is None
    assert [outputs.compare(cut, cut, new)["result"] for new in (cut, whole)] == ["same", "changed"]


def test_the_program_answers_without_any_library(outputs):
    odd = outputs.file(os.fsdecode(b"caf\xe9.csv"), b"a\n1\n")
    files = [
        odd,
        outputs.file("a.parquet", sales().to_parquet),
        outputs.file("a.txt", b"x"),
        odd.parent / "gone.csv",
    ]
    request = {"job": "digest", "files": [outputs.entry(file) for file in files]}
    code = f"import sys; sys.path[0] = {str(FOLDER)!r}; import stagescope_contents as c; c.main()"
    printed = subprocess.check_output([sys.executable, "-BS", "-c", code], input=json.dumps(request).encode())
    assert json.loads(printed) == {"digests": [hashlib.sha256(b"a\n1\n").hexdigest(), None, None, None]}
