"""Each costly habit beside its cheaper form, and whole pipelines beside their rewrites and their patches."""

import difflib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import daffodil.daf
import pandas
from program import PROGRAM, ROOT, python, rows, stagescope
from timing import heading, measure, report

SETUP = """
import io
N = 50_000
big = Daf(cols=list("kgab"), lol=[[i, i % 40, i % 7, i % 3] for i in range(N)], keyfield="k")
small = Daf(cols=list("kv"), lol=[[i, i] for i in range(40)], keyfield="k")
one, two = (Daf(cols=["k", c], lol=[[i, i] for i in range(N)], keyfield="k") for c in "xy")
wide = Daf(cols=[f"c{i}" for i in range(24)], lol=[list(range(i, i + 24)) for i in range(N)]).to_csv_buff()
KEEP = [f"c{i}" for i in range(8)]
def filled(add, n=5000):
    table = Daf(cols=["k"], keyfield="k")
    for i in range(n):
        table.select_record(i - 1); getattr(table, add)({"k": i})
    return table.lol
def appended(**options):
    table = Daf(cols=list("ab"))
    for i in range(N): table.append({"a": i, "b": i}, **options)
    return table.lol
def looked_up():
    x, y = dict(one.lol), dict(two.lol)
    return [[*row, x.get(row[0], ""), y.get(row[0], "")] for row in big.lol]
def sums(table): return [table.groupsum_daf(c, reduce_cols=["k"]).select_cols([c, "k"]).lol for c in "gab"]
def rolled_up():
    fine = big.groupby_cols_reduce(list("gab"), Daf.sum_da, reduce_cols=["k"])
    return sums(Daf(cols=big.columns()).extend(fine.to_lod()))
def found(values): return [i in values for i in range(5000)]
df = pd.DataFrame({"k": range(5000), "g": [f"g{i % 200}" for i in range(5000)], "v": 1.5})
parts = [df.iloc[i : i + 25] for i in range(0, 5000, 25)]
def grown():
    whole = parts[0]
    for part in parts[1:]: whole = pd.concat([whole, part])
    return whole
def by_index():
    rows = df.groupby("g").indices
    return [len(df.iloc[rows.get(f"g{i}", [])]) for i in range(200)]
def read_ahead():
    k_of = dict(zip(df.index, df["k"].array))
    return [k_of[i] for i in range(5000)]
import warnings; warnings.simplefilter("ignore")
long = pd.DataFrame({"k": [i * 7919 % 200_003 for i in range(200_000)], "v": 1.5})
stamps = pd.Series(pd.date_range("2021-01-01", periods=5000, freq="97min").strftime("%m/%d/%y %H:%M"))
kinds = df.astype({"k": "category", "g": "category"})
def filled_groups(observed):
    sums = kinds.groupby(["k", "g"], observed=observed)["v"].sum()
    return list(sums[sums > 0])
def lagged(table):
    for lag in range(300): table[f"lag{lag}"] = df["v"] * lag
    return pd.DataFrame(table).shape
def shares(): total = df["v"].sum(); return [k / total for k in range(5000)]
book = io.BytesIO()
with pd.ExcelWriter(book) as writer:
    for sheet in "abcd": df.head(1000).assign(g=lambda part: part["k"].astype(str) + sheet).to_excel(writer, sheet_name=sheet)
import functools
from datetime import datetime
days = [f"2024-01-{1 + i % 28:02}" for i in range(20_000)]
def weekday(day): return datetime.strptime(day, "%Y-%m-%d").strftime("%A")
def sums_above(): return [((part := df[df["k"] > i])["v"].sum(), part["k"].sum()) for i in range(300)]
mixed = long.assign(g=long["k"] % 50, t=(long["k"] % 999).astype(str))
def written(write, read, **options):
    file = io.BytesIO(); write(file, index=False, **options); file.seek(0)
    return read(file)
def sheets(file, **options): return [pd.read_excel(file, sheet, **options).shape for sheet in "abcd"]
"""
HABITS = {
    "group-once": (
        "[big.select_where(lambda r: r['g'] == g).lol for g in range(40)]",
        "[t.lol for t in big.groupby('g').values()]",
    ),
    "key-lookup": (
        "[small.select_where(lambda r: r['k'] == i % 40).to_lod()[0] for i in range(5000)]",
        "[small.select_record(i % 40) for i in range(5000)]",
    ),
    "append-then-lookup": ("filled('append')", "filled('record_append')"),
    "cell-access": (
        "[big[i, 'a'].to_value() for i in range(N)]",
        "[big.irow_la(i)[big.hd['a']] for i in range(N)]",
    ),
    "join-chain": ("big.join(one, how='left').join(two, how='left').lol", "looked_up()"),
    "equality-filter": ("big.select_where(lambda r: r['a'] == 1).lol", "big.select_by_dict({'a': 1}).lol"),
    "one-column": ("[r['a'] for r in big.to_lod()]", "big.col_to_la('a')"),
    "deep-copy": ("big.copy('deep').lol", "big.copy('editable').lol"),
    "append-loop": ("appended()", "appended(fast=True)"),
    "row-slice": (
        "[small[i % 40].to_dict() for i in range(5000)]",
        "[small.irow(i % 40) for i in range(5000)]",
    ),
    "list-membership": ("found(list(range(0, 5000, 10)))", "found(set(range(0, 5000, 10)))"),
    "unused-columns": (
        "Daf.from_csv_buff(wide).select_cols(KEEP).lol",
        "Daf.from_csv_buff(wide, include_cols=KEEP).lol",
    ),
    "chained-filters": (
        "big.select_where(lambda r: r['a'] > 0).select_where(lambda r: r['b'] > 0).lol",
        "big.select_where(lambda r: r['a'] > 0 and r['b'] > 0).lol",
    ),
    "group-sums": ("sums(big)", "rolled_up()"),
    "iterrows": ("[r['k'] for _, r in df.iterrows()]", "[r['k'] for r in df.to_dict('records')]"),
    "apply-rows": (
        "list(df.apply(lambda r: r['k'] * r['v'], axis=1))",
        "[k * v for k, v in zip(df['k'], df['v'])]",
    ),
    "concat-loop": ("list(grown()['k'])", "list(pd.concat(parts)['k'])"),
    "filter-per-key": ("[len(df[df['g'] == f'g{i}']) for i in range(200)]", "by_index()"),
    "query-loop": (
        "[len(part.query('k > 9')) for part in parts]",
        "[len(part[part['k'] > 9]) for part in parts]",
    ),
    "cell-loop": ("[df.loc[i, 'k'] for i in range(5000)]", "read_ahead()"),
    "merge-then-filter": (
        "len(df.merge(df, on='g').pipe(lambda both: both[both['k_x'] == both['k_y']]))",
        "len(df.merge(df, on=['g', 'k']))",
    ),
    "group-function": (
        "list(df.groupby('g')['k'].agg(lambda s: s.max() - s.min()))",
        "list(df.groupby('g')['k'].max() - df.groupby('g')['k'].min())",
    ),
    "apply-cells": ("long['k'].apply(lambda k: k * 2 + 1).sum()", "(long['k'] * 2 + 1).sum()"),
    "date-format": ("pd.to_datetime(stamps).max()", "pd.to_datetime(stamps, format='%m/%d/%y %H:%M').max()"),
    "empty-groups": ("filled_groups(False)", "filled_groups(True)"),
    "sort-then-head": ("list(long.sort_values('k').head(5)['k'])", "list(long.nsmallest(5, 'k')['k'])"),
    "column-loop": ("lagged(pd.DataFrame())", "lagged({})"),
    "repeated-work": ("[k / df['v'].sum() for k in range(5000)]", "shares()"),
    "repeated-expression": (
        "[(df[df['k'] > i]['v'].sum(), df[df['k'] > i]['k'].sum()) for i in range(300)]",
        "sums_above()",
    ),
    "repeated-arguments": ("list(map(weekday, days))", "list(map(functools.cache(weekday), days))"),
    "iso-date": (
        "[datetime.strptime(day, '%Y-%m-%d') for day in days]",
        "[datetime.fromisoformat(day) for day in days]",
    ),
    "repeated-sorts": (
        "mixed.sort_values('t', kind='stable').sort_values('g', kind='stable').index[9]",
        "mixed.sort_values(['g', 't']).index[9]",
    ),
    "slow-compression": (
        "written(mixed.to_csv, bool, compression='gzip')",
        "written(mixed.to_csv, bool, compression={'method': 'gzip', 'compresslevel': 1})",
    ),
    "csv-read-back": (
        "len(written(mixed.to_csv, pd.read_csv))",
        "len(written(mixed.to_parquet, pd.read_parquet))",
    ),
    "reopened-workbook": ("sheets(book)", "sheets(pd.ExcelFile(book))"),
    "slow-workbook": ("sheets(book)", "sheets(book, engine='calamine')"),
    "unused-columns, of pandas": (
        "pd.read_csv(io.StringIO(wide))[KEEP].shape",
        "pd.read_csv(io.StringIO(wide), usecols=KEEP).shape",
    ),
}


def habits():
    names = {"Daf": daffodil.daf.Daf, "pd": pandas}
    exec(SETUP, names)
    for rule, forms in HABITS.items():
        assert eval(forms[0], names) == eval(forms[1], names), rule
        costly, cheap = (
            min(timeit.repeat(form, "import gc; gc.enable()", globals=names, number=1, repeat=5))
            for form in forms
        )
        report(f"`{rule}`", f"{cheap * 1000:.1f} ms", f"{costly * 1000:.1f} ms", f"{costly / cheap:.1f}×")


def pipeline(scratch):
    """The sample, beside what `optimize` makes of it."""
    costs, outputs = [], []
    for name in ("before", "after"):
        folder = shutil.copytree(ROOT / "resources/sample", scratch / name)
        python("make_data.py", 200_000, cwd=folder)
        if name == "after":
            subprocess.run(
                [PROGRAM, "optimize", "ballots", "--enable", "all", "--write"],
                cwd=folder,
                check=True,
                capture_output=True,
            )
        stages = 'for stage in load clean tabulate report; do "$0" -m ballots $stage || exit; done'
        costs.append(measure("sh", "-c", stages, sys.executable, cwd=folder, runs=3))
        outputs.append({file.name: file.read_bytes() for file in (folder / "data").iterdir()})
    assert outputs[0] == outputs[1]
    report(
        "The ballots pipeline, with every key on",
        costs[1],
        costs[0],
        f"{costs[0].seconds / costs[1].seconds:.2f}×",
    )


def lines_changed(before, after):
    """Those of `before` that are edited or gone in `after`, each as its file's stem and its number."""
    changed = set()
    for file in before.rglob("*.py"):
        old, new = (path.read_text().splitlines() for path in (file, after / file.relative_to(before)))
        for kind, first, last, *_ in difflib.SequenceMatcher(None, old, new).get_opcodes():
            changed |= {(file.stem, line + 1) for line in range(first, last) if kind != "equal"}
    return changed


def share_pointed_to(before, tuned, without=None):
    """Of each stage's saving, no more counts than the time of the findings on lines that the tuning changed."""
    changed = lines_changed(before, tuned)

    def is_changed(site):
        module, _, line = site.rpartition(":")
        return (module.removesuffix(".py").rpartition(".")[2], int(line)) in changed

    pointed = {}
    for row in rows("advise", "run", cwd=before):
        if any(map(is_changed, filter(None, [row["site"], row["cause"]]))):
            pointed[row["stage"]] = pointed.get(row["stage"], 0) + row["spent_seconds"]
    was, now = (
        {
            row["stage"]: row["elapsed_seconds"] - row["overhead_seconds"]
            for row in rows("show", "stages", folder / "run")
        }
        for folder in (before, tuned)
    )
    saved = {stage: max(0, was[stage] - now[stage]) for stage in was if stage != without}
    return sum(min(seconds, pointed.get(stage, 0)) for stage, seconds in saved.items()) / sum(saved.values())


def beside_tune(title, before, command, results, others):
    """Times `tune`, and what it writes beside every patch and rewrite untried. `before` has a run."""
    untried, tuned = (shutil.copytree(before, before.with_name(name)) for name in ("untried", "proven"))
    patched = [row["id"] for row in rows("advise", "run", cwd=untried) if row["patch"]]
    stagescope("advise", "run", "--apply", *patched, cwd=untried)
    stagescope("optimize", ".", "--enable", "all", "--write", cwd=untried)
    shutil.rmtree(tuned / "run")
    began = time.monotonic()
    stagescope("tune", "--write", "--", *command, cwd=tuned, stdin=subprocess.DEVNULL)
    search = time.monotonic() - began
    folders = {"before": before, "with all edits untried": untried, "after `tune`": tuned, **others}
    turns = [[measure(*command, cwd=folder, runs=1).seconds for folder in folders.values()] for _ in range(7)]
    seconds = [statistics.median(times) for times in zip(*turns, strict=True)]
    outputs = [{f.name: f.read_bytes() for f in (folder / results).iterdir()} for folder in folders.values()]
    assert all(one == outputs[0] for one in outputs)
    for name, taken in list(zip(folders, seconds, strict=True))[1:]:
        report(f"{title}, {name}", f"{taken:.2f} s", f"{seconds[0]:.2f} s", f"{seconds[0] / taken:.2f}×")
    report(
        f"{title}, the search",
        f"{search:.0f} s",
        f"{seconds[0]:.2f} s",
        f"{search / seconds[0]:.0f}× the time",
    )


def patched_pipeline(title, before, tuned, stages):
    command = ["sh", "-ec", stages]
    for folder in (before, tuned):
        stagescope("record", "--dir", "run", "--", *command, cwd=folder)
    share = share_pointed_to(before, tuned)
    beside_tune(title, before, command, "out", {"rewritten freely": tuned})
    report("The share of that saving that findings point to", f"{share:.0%}", "", "")


def patched_pipelines(scratch):
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    meter = shutil.copytree(ROOT / "tests/data/meter", scratch / "meter")
    python("make_data.py", "data", cwd=meter)
    patched_pipeline("meter", meter / "before", meter / "after", "make")
    share = share_pointed_to(meter / "before", meter / "after", without="run.py ingest")
    report("The same without `ingest`, whose tuning is of parsing text", f"{share:.0%}", "", "")
    shop = shutil.copytree(ROOT / "tests/data/shop", scratch / "shop/before")
    python("make_data.py", cwd=shop)
    tuned = shutil.copytree(shop, scratch / "shop/tuned")
    shutil.copytree(ROOT / "tests/data/shop_tuned", tuned, dirs_exist_ok=True)
    patched_pipeline("shop", shop, tuned, "python clean.py; python price.py; python report.py")
    sample = shutil.copytree(ROOT / "resources/sample", scratch / "sample/before")
    python("make_data.py", 40_000, cwd=sample)
    command = ["sh", "-ec", "for stage in load clean tabulate report; do python -m ballots $stage; done"]
    stagescope("record", "--dir", "run", "--", *command, cwd=sample)
    beside_tune("The sample", sample, command, "data", {})


if __name__ == "__main__":
    heading("Cheaper forms (ours) beside the habits (peer)")
    habits()
    with tempfile.TemporaryDirectory() as scratch:
        patched_pipelines(Path(scratch))
        pipeline(Path(scratch))
