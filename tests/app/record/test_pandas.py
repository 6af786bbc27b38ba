"""pandas' tables in the views of a real recording."""

import shutil
import sys
import textwrap
from pathlib import Path

import pytest
from program import PROGRAM, ROOT, python, rows, stagescope, total_calls, write
from recording import DAF, all_text_of, recorded, view

PANDAS = "import numpy as np, pandas as pd\n"


def record(folder, source, head=PANDAS):
    """The source starts on line 2."""
    return recorded(folder, head + textwrap.dedent(source).lstrip())


def calls_by_line(folder):
    found = {}
    for row in rows("show", "sites", folder / "run"):
        found.setdefault(int(row["site"].rpartition(":")[2]), {})[row["method"]] = row["calls"]
    return found


WRITTEN = {
    'df = pd.DataFrame({"k": ["a", "b", "a"], "n": [1, 2, 3], "t": np.arange(3).astype("M8[D]")})': "DataFrame()",
    's = df["n"]': "[]",
    "df.k": ".column",
    'df["m"] = 1': "[]=",
    "df.m = 2": "[]=",
    'df.groupby("k").nth(0)': "groupby, groupby.nth()",
    "__import__('copy').deepcopy(df)": "deepcopy()",
    'del df["m"]': "del []",
    'df.loc[0, "n"], df.iloc[0], df.at[0, "n"], df.iat[0, 1]': "loc[], iloc[], at[], iat[]",
    'df.loc[0, "n"] = df.iloc[0, 1] = df.at[0, "n"] = df.iat[0, 1] = 1': "loc[]=, iloc[]=, at[]=, iat[]=",
    "~((s > 1) & (s != 2)), 1 + s, -s": "~, >, &, !=, +, unary -",
    "len(df), 'k' in df, df.T, s.values, np.log(s)": "len(), in, T, values, np.ufunc()",
    'df["k"].str.contains("a")': "[], str.contains",
    'df["t"].dt.year': "[], dt.year",
    'df.groupby("k")["n"].sum()': "groupby, groupby[], groupby.sum",
    "s.rolling(2).mean(), s.expanding().max()": "rolling, rolling.mean, expanding, expanding.max",
    "s.ewm(1).mean()": "ewm, ewm.mean",
    'df.resample("D", on="t").size()': "resample, resample.size",
    'pd.concat([df, df]).merge(df, on="k").to_csv("a.csv")': "concat, merge, to_csv",
    'pd.read_csv("a.csv"), pd.DataFrame.from_dict({}), pd.Series([1])': "read_csv, from_dict, Series()",
    'df.apply(lambda row: row["n"] + len(df), axis=1)': "apply",
    "df.pipe(lambda given: given.head())": "head",
    "[row for row in df.iterrows()], list(df.itertuples())": "iterrows, itertuples",
    "df.columns.str.upper(), df.index + 1, df.index.tolist(), df.shape, s.sum()": "sum",
}


def test_only_the_outermost_calls_count_and_are_named_as_written(tmp_path):
    record(tmp_path, "\n".join(WRITTEN))
    wanted = {line: dict.fromkeys(names.split(", "), 1) for line, names in enumerate(WRITTEN.values(), 2)}
    assert calls_by_line(tmp_path) == wanted
    assert {row["library"] for row in rows("show", "methods", tmp_path / "run")} == {"pandas"}
    assert not list((tmp_path / "run").glob("*.md"))


def test_tables_have_their_shapes_whatever_their_index(tmp_path):
    source = """
        df = pd.DataFrame({"a": range(500), "k": pd.Categorical(["x", "y"] * 250), "s": "text"})
        df["t"], df["i"] = np.arange(500).astype("M8[s]"), pd.arrays.IntervalArray.from_breaks(range(501))
        df.set_index("k")
        df.set_index(["k", "a"])
        df.set_index("s")
        df.set_index("t")
        df.set_index("i")
        df[df["a"] < 20]
    """
    record(tmp_path, source)
    tables = rows("show", "tables", tmp_path / "run")
    shapes = {
        row["created_at"]: (row["max_rows"], row["max_cols"]) for row in tables if row["how"] == "set_index"
    }
    assert shapes == {f"job.py:{line}": (500, 3 if line == 5 else 4) for line in range(4, 9)}
    [first] = [row for row in tables if row["how"] == "DataFrame()"]
    assert (first["max_cols"], first["ops"], first["keyed"], first["rows_b2"]) == (5, 9, None, 1)
    assert view(tmp_path, "sizes", "band")["≤1k"]["tables_by_rows"] == 8


@pytest.mark.parametrize(
    ("loop", "method"),
    [("df.iterrows()", "iterrows"), ("df.itertuples()", "itertuples"), ("df.groupby('a')", "groupby.iter()")],
)
def test_a_loop_has_the_time_in_which_it_advances_but_not_that_of_its_body(tmp_path, loop, method):
    source = f"""
        import time
        df = pd.DataFrame({{"a": np.arange(20_000) // {1 if "rows" in loop or "tuples" in loop else 10}, "b": 0.5}})
        rows, spent = iter({loop}), 0
        for number in range(20_000):
            began = time.perf_counter()
            if next(rows, None) is None: break
            spent += time.perf_counter() - began
            if number == 5: time.sleep(1)
        print(spent)
    """
    spent = float(record(tmp_path, source).stdout)
    row = view(tmp_path, "methods", "method")[method]
    assert row["calls"] == 1 and spent / 20 < row["seconds"] < spent + 0.5


MIXED = """
    table = Daf(cols=["k", "n"], lol=[[n % 3, n] for n in range(30)])
    df = table.copy().to_pandas_df()
    sums = df.copy().groupby("k", as_index=False)["n"].sum()
    sums["n"].apply(lambda n: time.sleep(0.1) or table.select_where(lambda row: len(df) and time.sleep(0.01)))
    Daf.from_pandas_df(sums).to_csv_file("sums.csv")
"""


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    record(folder, MIXED, "import time, pandas; " + DAF)
    return folder


def test_the_flow_goes_from_daf_to_pandas_and_back(mixed):
    edges = {
        (row["from"], row["method"], row["library"], row["to"]) for row in rows("show", "flow", mixed / "run")
    }
    assert edges >= {
        ("job.py:3", "to_pandas_df", "daffodil", "job.py:3"),
        ("job.py:3", "copy", "pandas", "job.py:4"),
        ("job.py:4", "groupby.sum", "pandas", "job.py:4"),
        ("job.py:4", "from_pandas_df", "daffodil", "job.py:6"),
        ("job.py:6", "to_csv_file", "daffodil", "sums.csv"),
    }
    assert not [row for row in rows("show", "origins", mixed / "run") if row["how"].startswith("(")]


def test_each_library_has_its_own_rows_and_no_time_counts_twice(mixed):
    methods = {(row["method"], row["library"]): row for row in rows("show", "methods", mixed / "run")}
    assert methods["copy", "daffodil"]["calls"] == methods["copy", "pandas"]["calls"] == 1
    assert methods["select_where", "daffodil"]["calls"] == 3 and ("len()", "pandas") not in methods
    [stage] = rows("show", "stages", mixed / "run")
    assert (
        0.3
        < methods["apply", "pandas"]["seconds"]
        < stage["seconds"] - methods["select_where", "daffodil"]["seconds"]
    )
    [process] = rows("show", "processes", mixed / "run")
    assert stage["calls"] == process["calls"] == sum(row["calls"] for row in methods.values())
    text = (
        stagescope("show", "stages", mixed / "run").stdout
        + stagescope("show", "methods", mixed / "run").stdout
    )
    assert "Time in tables" in text and "Daf " not in text


def test_daffodils_files_hold_its_calls_alone(mixed, tmp_path):
    ours = sum(row["calls"] for row in rows("show", "methods", mixed / "run") if row["library"] == "daffodil")
    [profile] = (mixed / "run").glob("*.md")
    stagescope("combine", mixed / "run", "--data", tmp_path / "all.md", "-o", tmp_path / "report.md")
    for text in (profile.read_text(), (tmp_path / "all.md").read_text()):
        assert "groupby" not in text and "| to_pandas_df | 1 | 0 |" not in text
    assert rows("show", "tables", tmp_path / "all.md") == rows("show", "tables", mixed / "run")
    (tmp_path / "all.recordings.json").unlink()
    assert total_calls(tmp_path / "all.md") == ours
    assert (
        "groupby" not in (tmp_path / "report.md").read_text().partition("# Table calls of every library")[0]
    )


def test_a_run_with_pandas_is_diffed_against_one_without(mixed, tmp_path):
    record(tmp_path, "Daf(cols=['k']).copy()", DAF)
    for pair, verdict in (((tmp_path, mixed), "new"), ((mixed, tmp_path), "gone")):
        changes = rows("diff", *(folder / "run" for folder in pair), "--view", "methods")
        assert [
            row["verdict"] for row in changes if (row["method"], row["library"]) == ("copy", "pandas")
        ] == [verdict]
        assert [row["library"] for row in changes if row["method"] == "copy"].count("daffodil") == 1


def test_views_that_share_data_count_once(tmp_path):
    source = """
        import time
        df = pd.DataFrame(np.ones((1_000_000, 4)))
        views = [df.iloc[n:] for n in range(10)]
        other = df.copy()
        words = pd.Series([str(n) * 20 for n in range(100_000)], dtype=object)
        arrow = words.astype("string[pyarrow]")
        slices = [arrow.iloc[n:] for n in range(10)]
        print(words.memory_usage(deep=True), arrow.memory_usage(deep=True))
        block = b"x" * 100_000_000
        time.sleep(1.5), len(df), time.sleep(0.1)
    """
    words, arrow = map(int, record(tmp_path, source).stdout.split())
    alive = {site: row["bytes"] for site, row in view(tmp_path, "memory", "site").items()}
    for line, size in {3: 32e6, 5: 32e6, 6: words, 7: arrow}.items():
        assert alive[f"job.py:{line}"] == pytest.approx(size, rel=0.1)
    assert alive["job.py:4"] + alive["job.py:8"] < 100_000


def test_files_are_named_and_data_is_not(tmp_path):
    source = """
        import io, pathlib
        df = pd.DataFrame({"payroll": ["cell://value"] * 5})
        df.to_csv(path_or_buf=pathlib.Path("a.csv")), df.to_parquet("a.parquet"), df.to_csv()
        with open("b.csv", "w") as file: df.to_csv(file)
        [len(chunk) for chunk in pd.read_csv("b.csv", chunksize=2)]
        pd.read_parquet("a.parquet"), pd.read_csv(io.StringIO("payroll\\n1"))
        try: pd.read_json('{"payroll": ["cell://value"]}')
        except Exception: pass
    """
    record(tmp_path, source)
    edges = {
        (row["from"], row["to"])
        for row in rows("show", "flow", tmp_path / "run")
        if row["evidence"] == "recorded"
    }
    written = {("job.py:3", name) for name in ("a.csv", "a.parquet", "b.csv")}
    assert edges == written | {("b.csv", "job.py:6"), ("a.parquet", "job.py:7")}
    assert "payroll" not in all_text_of(tmp_path / "run") and "cell:" not in all_text_of(tmp_path / "run")


def edges_of(folder):
    edges = rows("show", "flow", folder / "run")
    return {tuple(row[name].removeprefix("job.py:") for name in ("from", "method", "to")) for row in edges}


@pytest.mark.parametrize(
    ("tables", "edges"),
    [
        (
            'pd.read_csv(name).dropna() for name in ["a.csv"] * 3',
            [("a.csv", "read_csv", "3"), ("3", "dropna", "3")],
        ),
        ('map(pd.read_csv, ["a.csv"] * 3)', [("a.csv", "read_csv", "3")]),
        ('pd.read_csv("a.csv", chunksize=2)', [("a.csv", "chunks.next()", "3")]),
        ('pd.read_json("a.json", lines=True, chunksize=2)', [("a.json", "chunks.next()", "3")]),
    ],
)
def test_what_an_iterator_reads_for_concat_is_in_the_flow(tmp_path, tables, edges):
    write(tmp_path / "a.csv", "a\n1\n2\n3\n"), write(tmp_path / "a.json", '{"a": 1}\n' * 3)
    record(tmp_path, f"pd.Series([1]).tolist()\npd.concat({tables})")
    assert edges_of(tmp_path) == {*edges, ("3", "concat", "3")}
    [call] = [row for row in rows("show", "calls", tmp_path / "run") if row["method"] == "concat"]
    assert (call["tables"], call["took"].count(";")) == (1, 0) and call["seconds"] > 0


def test_a_workbook_is_in_the_flow(tmp_path):
    source = """
        with pd.ExcelWriter("a.xlsx") as book: pd.DataFrame({"a": [1]}).to_excel(book)
        pd.ExcelFile("a.xlsx").parse()
    """
    record(tmp_path, source)
    assert edges_of(tmp_path) == {("2", "to_excel", "a.xlsx"), ("a.xlsx", "ExcelFile.parse", "3")}


def test_no_arrow_joins_tables_that_have_nothing_to_do_with_each_other(tmp_path):
    source = """
        df = pd.DataFrame({"a": [1, 2]})
        df["fee"] = 0.0
        other = pd.Series([0, 1])
        other.sum(), other[0], np.where(other, 1, 0)
        keys = pd.Series([0, 1])
        df.groupby(keys), df.equals(other)
    """
    record(tmp_path, source)
    assert edges_of(tmp_path) == set()
    assert not any(row["raised"] for row in rows("show", "calls", tmp_path / "run"))


def test_a_table_from_elsewhere_is_listed_once_where_it_was_first_used(tmp_path):
    source = """
        import pickle
        sent = pickle.loads(pickle.dumps(pd.Series([1, 2])))
        pd.concat([sent])
        sent.sum()
    """
    record(tmp_path, source)
    strangers = [row for row in rows("show", "tables", tmp_path / "run") if row["how"] == "(made elsewhere)"]
    assert [(row["created_at"], row["tables"], row["max_rows"]) for row in strangers] == [("job.py:4", 1, 2)]


@pytest.mark.parametrize(
    "start", ["pd.DataFrame(np.ones((1_000_000, 5)))", "(kept := pd.DataFrame(np.ones((1_000_000, 5))))"]
)
def test_a_table_that_pipe_gave_back_is_still_followed(tmp_path, start):
    source = f"""
        import time
        df = {start}.pipe(lambda given: given.insert(0, "a", 1.0) or given).pipe(lambda given: given)
        block = b"x" * 100_000_000
        time.sleep(1.2), len(df), time.sleep(0.1)
    """
    record(tmp_path, source)
    assert view(tmp_path, "memory", "site")["job.py:3"]["bytes"] == pytest.approx(48e6, rel=0.05)
    [tables] = rows("show", "tables", tmp_path / "run")
    assert (tables["tables"], tables["max_cols"]) == (1, 6)


def test_operators_on_one_line_share_its_samples_by_their_times(tmp_path):
    source = """
        s = pd.Series(np.arange(1.0, 500_000))
        for _ in range(40): (s ** 1.37) + 1
    """
    record(tmp_path, source)
    exact = view(tmp_path, "methods", "method")
    sampled = view(tmp_path, "flame", "function")
    ratio = sampled["+"]["seconds"] / sampled["**"]["seconds"]
    assert ratio == pytest.approx(exact["+"]["seconds"] / exact["**"]["seconds"], rel=0.01)


def test_a_block_sees_what_was_imported_before_it(tmp_path):
    source = """
        from pandas import DataFrame, concat
        from stagescope_recorder import stage
        early = DataFrame({"a": [1]})
        with stage("inner", dir="run"):
            concat([early, early]).head()
    """
    package = shutil.copytree(ROOT / "recorder/stagescope_recorder", tmp_path / "stagescope_recorder")
    shutil.copy(Path(PROGRAM).parent / "recorder/_native.abi3.so", package)
    python(write(tmp_path / "job.py", source), cwd=tmp_path)
    assert calls_by_line(tmp_path) == {5: {"concat": 1, "head": 1}}


def test_the_calls_of_workers_count(tmp_path):
    source = """
        import multiprocessing
        def work(df): return df.sum()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            pool.map(work, [pd.DataFrame({"a": [n]}) for n in range(6)])
    """
    record(tmp_path, source)
    assert calls_by_line(tmp_path) == {3: {"sum": 6}, 5: {"DataFrame()": 6}}
    assert sum(row["calls"] for row in rows("show", "processes", tmp_path / "run")) == 12
    copies = view(tmp_path, "tables", "how")["(made elsewhere)"]
    assert (copies["tables"], copies["max_rows"]) == (6, 1)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = shutil.copytree(ROOT / "tests/data/shop", tmp_path_factory.mktemp("pandas") / "shop")
    for run, orders in (("small", 400), ("large", 1200)):
        python("make_data.py", orders, cwd=folder)
        for stage in ("clean", "price", "report"):
            stagescope(
                "record", "--dir", run, "--stage", stage, "--", sys.executable, f"{stage}.py", cwd=folder
            )
    return folder


def test_the_flow_of_a_pipeline_leads_from_its_input_to_its_output(shop):
    edges = [(row["from"], row["to"]) for row in rows("show", "flow", shop / "small")]
    reached = {"data/orders.csv"}
    while more := {to for start, to in edges if start in reached} - reached:
        reached |= more
    assert reached >= {"out/orders.csv", "out/priced.csv", "out/customers.csv", "out/months.csv"}
    assert not [row for row in rows("show", "origins", shop / "small") if row["how"].startswith("(")]


@pytest.mark.parametrize("name", ["methods", "sites", "tables", "memory", "flow", "origins", "calls"])
def test_every_view_is_compared_and_diffed_with_its_library(shop, name):
    for table in (
        rows("compare", name, shop / "large"),
        rows("diff", shop / "small", shop / "large", "--view", name),
    ):
        assert {row["library"] for row in table} == {"pandas"}


def test_a_gate_names_the_line_whose_calls_grew(shop):
    failed = stagescope("diff", shop / "small", shop / "large", "--fail-over", "calls=20", code=3)
    assert "price.py:16" in failed.stdout + failed.stderr
    stagescope("diff", shop / "large", shop / "small", "--fail-over", "calls=20")


def test_a_line_of_short_calls_is_given_their_whole_time(tmp_path):
    source = """
        table = pd.DataFrame({"a": range(10)})
        for _ in range(100_000): table.at[3, "a"]; len(table)
    """
    record(tmp_path, source)
    exact = sum(
        row["seconds"] for row in rows("show", "sites", tmp_path / "run") if row["site"] == "job.py:3"
    )
    functions = view(tmp_path, "functions", "function")
    assert functions["at[]"]["seconds"] + functions["len()"]["seconds"] > 0.95 * exact
