"""Each costly habit beside its cheaper form on the installed Daffodil, and a whole pipeline beside its rewrite."""

import os
import shutil
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import daffodil.daf
from program import PROGRAM, ROOT, SHARED
from timing import heading, measure, report

SETUP = """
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
def appended():
    table = Daf(cols=list("ab"))
    for i in range(N): table.append([i, i])
    return table.lol
def looked_up():
    x, y = dict(one.lol), dict(two.lol)
    return [[*row, x.get(row[0], ""), y.get(row[0], "")] for row in big.lol]
def sums(table): return [table.groupsum_daf(c, reduce_cols=["k"]).select_cols([c, "k"]).lol for c in "gab"]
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
    "append-loop": ("appended()", "Daf(cols=list('ab'), lol=[[i, i] for i in range(N)]).lol"),
    "unused-columns": (
        "Daf.from_csv_buff(wide).select_cols(KEEP).lol",
        "Daf.from_csv_buff(wide, include_cols=KEEP).lol",
    ),
    "chained-filters": (
        "big.select_where(lambda r: r['a'] > 0).select_where(lambda r: r['b'] > 0).lol",
        "big.select_where(lambda r: r['a'] > 0 and r['b'] > 0).lol",
    ),
    "group-sums": ("sums(big)", "sums(big.groupby_cols_reduce(list('gab'), Daf.sum_da, reduce_cols=['k']))"),
}


def habits():
    names = {"Daf": daffodil.daf.Daf}
    exec(SETUP, names)
    for rule, forms in HABITS.items():
        assert eval(forms[0], names) == eval(forms[1], names), rule
        costly, cheap = (
            min(timeit.repeat(form, "import gc; gc.enable()", globals=names, number=1, repeat=5))
            for form in forms
        )
        report(f"`{rule}`", f"{cheap * 1000:.1f} ms", f"{costly * 1000:.1f} ms", f"{costly / cheap:.1f}×")


def pipeline(scratch):
    """The shared ballots pipeline if it is here, or else the sample, which is made from it."""
    ballots = SHARED / "profiles/ballots"
    costs, outputs = [], []
    for name in ("before", "after"):
        folder = scratch / name
        shutil.copytree(
            ballots / "before/src" if ballots.is_dir() else ROOT / "resources/sample",
            folder,
            copy_function=shutil.copyfile,
        )
        folder.chmod(0o755), (folder / "ballots").chmod(0o755)
        make_data = [ballots / "make_data.py", "data"] if ballots.is_dir() else ["make_data.py"]
        subprocess.run([sys.executable, *make_data], cwd=folder, check=True)
        if name == "after":
            subprocess.run(
                [PROGRAM, "optimize", "ballots", "--enable", "all", "--write"],
                cwd=folder,
                check=True,
                capture_output=True,
            )
        stages = 'for stage in load clean tabulate report; do "$0" -m ballots $stage || exit; done'
        env = {**os.environ, "BALLOTS_IN": "data", "BALLOTS_OUT": "data"}
        costs.append(measure("sh", "-c", stages, sys.executable, cwd=folder, env=env, runs=3))
        outputs.append({file.name: file.read_bytes() for file in (folder / "data").iterdir()})
    assert outputs[0] == outputs[1]
    report(
        "The ballots pipeline, with every key on",
        costs[1],
        costs[0],
        f"{costs[0].seconds / costs[1].seconds:.2f}×",
    )


if __name__ == "__main__":
    heading("Cheaper forms (ours) beside the habits (peer)")
    habits()
    with tempfile.TemporaryDirectory() as scratch:
        pipeline(Path(scratch))
