"""Each form that a function is translated to gives what the function did, on other data than the recorded.

PYTHON_WITH_PANDAS may name a Python that has another release of pandas.
"""

import os
import subprocess
import sys
import textwrap

from program import rows, stagescope, write

OF_CELLS = {
    "n": [
        "x * 2 + 1", "-x ** 2", "(x - 1) / (x + 0.5)", "x // 3 - x % 4", "10 - (x - LIMIT)", "abs(x - 5)", "float(x)",
        "1 if x > 4 else 0", "x > 2 and x < 7 or x == 9", "2 < x <= 6", "not x % 2", "(x > 2) + (x > 5)",
        "x in (1, 2)", "x not in CODES", "CODES[x % 2]", "'a' if x > 4 else None", "max(x, 4)", "str(x) + '!'",
        "'a' if x < 3 else 'b' if x < 6 else 'c'", "1 if x < 3 else 2.5 if x < 6 else -1", "x if x < 3 else 3",
        "'a' if x < 3 else np.nan if x < 6 else 'c'", "math.sqrt(x)", "np.log(x) / 2", "f'{x:03}'",
    ],
    "v": ["x * 2", "x > 0", "0 if pd.isna(x) else x", "x if x > 0 else -x", "'up' if x > 0 else 'down'", "f'{x:.1f}'"],
    "t": [
        "x.strip().lower()", "x[:2]", "x.split(' ')[0]", "len(x)", "x.startswith('a')", "'b' in x", "x + '-' + x",
        "x.replace('.', '')", "x == 'a b' or x.isupper()", "x.encode().hex()",
        '''"monitor, or any other screen that is as large" if """24" wide""" in x else "any other product"''',
    ],
    "d": ["x.year", "x.weekday() > 4", "x.strftime('%Y/%m')", "(x - pd.Timestamp('2020-01-01')).days", "x.date()"],
    "s": ["pd.to_datetime(x)", "datetime.strptime(x, '%Y-%m-%d')", "int(x[:4])", "pd.Timestamp(x).month"],
}  # fmt: skip
OF_ROWS = [
    "r['n'] * r.w", "r.v / r.w", "r.n + r.k", "r.t + ' ' + str(r.n)", "r.v if r.b else r.w", "r.n > 3 and r.v < 1",
    "'a' if r.v > 0 else 'b' if r.v < 0 else 'c'", "min(r.n, r.k)", "r.t.upper() * r.n", "score(r)", "digits(r)",
]  # fmt: skip
OF_COLUMN_GROUPS = [
    "s.sum()", "len(s)", "s.nunique()", "len(s.unique())", "s.max() - s.min()", "np.std(s)", "s.quantile(0.25)",
    "(s > 0).sum()", "s.isna().mean()", "s[s > 0].sum()", "s[s > 0].mean()", "len(s[s > 0])", "s.count() / len(s)",
    "((s > 0) + (s < 1)).sum()", "(s > s.mean()).any()", "round(s.mean(), 3)", "s.sum() if len(s) > 2 else 0.5",
]  # fmt: skip
OF_TRANSFORMS = [
    "s - s.mean()", "s.fillna(s.median())", "(s - s.min()) / s.count()", "s.sum()", "s.cumsum() - s", "s.rank()",
    "s.shift().rolling(2, min_periods=1).mean()", "s.expanding().max()",
]  # fmt: skip
OF_TABLE_GROUPS = [
    "(g.n * g.w).sum() / g.w.sum()", "np.average(g['n'], weights=g['w'])", "g.shape[0]", "g['w'].iloc[-1]",
    "g[g.b]['n'].sum()", "g.loc[g.n > 4, 'v'].max()", "g.t.str.contains('a').sum()", "sum(g.n)",
    "pd.Series({'rows': len(g), 'mean': g.v.mean()})", "pd.Series({'rows': len(g), 'kinds': g.t.nunique()})",
]  # fmt: skip
QUERIES = [
    "n > 3 & v < 1 | b", "not (2 < n <= @LIMIT + 4)", "t == ['AB', 'é'] or k in [0]", "m != 'p' and ~b", "v != v",
    "`n` % 2 == 0 and t.str.contains('a')", "v.isna() | w * 2 > k", "d > '2020-06-01' and d.dt.month < 9",
]  # fmt: skip
TURNS = [
    "out.append(r['n'] * 2 + r['k'])",
    "if r.v > 0: out.append(r.t.upper())",
    "if not r['b']: continue\nhalf = r['w'] / 2\nout.append(half * half)",
    "if r.n < 3: out.append('a')\nelif r.n < 6: out.append('b')\nelse: out.append('c')",
    "if r['b']: total += r['w'] * r['n']",
    "df.at[i, 'w'] = r['w'] * r['n']",
    "if r['v'] < 0: df.loc[i, 'v'] = 0.0",
]
CASES = [
    *(f"df[{column!r}].apply(lambda x: {body})" for column, bodies in OF_CELLS.items() for body in bodies),
    *(f"df.apply(lambda r: {body}, axis=1)" for body in OF_ROWS[:-2]),
    *(f"df.apply({body[:-3]}, axis=1)" for body in OF_ROWS[-2:]),
    *(f"df.groupby({keys})['v'].agg(lambda s: {body})" for keys in ("'m'", "['k', 't'], sort=False") for body in OF_COLUMN_GROUPS),
    *(f"df.groupby({keys})['v'].transform(lambda s: {body})" for keys in ("'t'", "['k', 'b']") for body in OF_TRANSFORMS),
    *(f"df.groupby('m').apply(lambda g: {body})" for body in OF_TABLE_GROUPS),
    "df.groupby('k').filter(lambda g: len(g) > 2 and g.w.max() > 1)",
    "df.groupby('m').agg(a=('v', lambda s: (s > 0).sum()), b=('t', 'first'), c=('n', 'sum'))",
    "df.groupby('m').agg({'v': lambda s: s.max() - s.min(), 'n': 'mean'})",
]  # fmt: skip

START = """\
import math
from datetime import datetime

import numpy as np
import pandas as pd

LIMIT = 3
CODES = {0: "even", 1: "odd"}


def score(row):
    points = row["w"] * 2
    if row["b"]:
        points += 1
    if row["t"] == "AB":
        return 0.5
    return points


def digits(row):
    return sum(map(int, str(row["n"])))


def table(seed, size):
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2019-12-25") + pd.to_timedelta(random.integers(0, 900, size), "D")
    columns = {
        "k": random.integers(0, 4, size),
        "m": ["p", *random.choice(np.array(["p", "q", "", None]), size - 1)],
        "n": random.integers(1, 10, size),
        "v": random.choice([-1.5, 0, 0.25, 2, np.nan], size),
        "w": random.random(size) + 0.5,
        "t": random.choice(["a b", " x.y", "AB", "é"], size),
        "b": random.random(size) < 0.5,
        "d": days,
        "s": days.strftime("%Y-%m-%d"),
    }
    return pd.DataFrame(columns).set_axis(random.permutation(size) * 2)
"""
COMPARE = """\
import warnings
import pandas.testing, job, old
warnings.simplefilter("ignore")
for name in dir(old):
    for seed, size in enumerate([30, 40, 60] * name.startswith("case")):
        was, now = (getattr(source, name)(old.table(seed, size)) for source in (old, job))
        try:
            (pandas.testing.assert_frame_equal if was.ndim == 2 else pandas.testing.assert_series_equal)(now, was, rtol=1e-12)
        except AssertionError as error:
            print(name, seed, error)
"""


def compared(folder, python):
    result = subprocess.run([python, "-c", COMPARE], cwd=folder, capture_output=True, text=True)
    return result.stdout + result.stderr


def test_each_query_gives_the_same_as_a_mask(tmp_path):
    python = os.environ.get("PYTHON_WITH_PANDAS", sys.executable)
    source = START + "".join(
        f"\n\ndef case_{place}(df):\n    return df.query({query!r})\n" for place, query in enumerate(QUERIES)
    )
    source += f"\nif __name__ == '__main__':\n    for place in list(range({len(QUERIES)})) * 20:\n"
    source += "        print(vars()[f'case_{place}'](table(99, 9)))\n"
    for name in ("job.py", "old.py"):
        write(tmp_path / name, source)
    stagescope("record", "--dir", "run", "--", python, "job.py", cwd=tmp_path)
    found = [row["id"] for row in rows("advise", "run", "--all", cwd=tmp_path) if row["rule"] == "query-loop"]
    stagescope("advise", "run", "--apply", *found, cwd=tmp_path)
    assert "query" not in (tmp_path / "job.py").read_text() and compared(tmp_path, python) == ""


def test_each_loop_gives_the_same_as_columns(tmp_path):
    """Only `tune` makes these forms."""
    python = os.environ.get("PYTHON_WITH_PANDAS", sys.executable)
    source = START
    for place, turn in enumerate(TURNS):
        source += f"\n\ndef case_{place}(df):\n    out, total = [], 0\n    for i, r in df.iterrows():\n"
        source += textwrap.indent(turn, " " * 8) + "\n    return pd.Series([*out, total, *df.v, *df.w])\n"
    source += "\nif __name__ == '__main__':\n"
    source += "".join(f"    print(case_{place}(table(99, 6000)).tolist())\n" for place in range(len(TURNS)))
    for name in ("job.py", "old.py"):
        write(tmp_path / name, source)
    stagescope("tune", "--write", "--", python, "job.py", cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert " r in " not in (tmp_path / "job.py").read_text() and compared(tmp_path, python) == ""


def test_each_translation_gives_the_same_on_other_data(tmp_path):
    python = os.environ.get("PYTHON_WITH_PANDAS", sys.executable)
    source = START + "".join(
        f"\n\ndef case_{place}(df):\n    return {case}\n" for place, case in enumerate(CASES)
    )
    source += "\n\nif __name__ == '__main__':\n    for name in [name for name in dir() if name.startswith('case')]:\n"
    source += "        print(vars()[name](table(99, 50)))\n"
    for name in ("job.py", "old.py"):
        write(tmp_path / name, source)
    stagescope("record", "--dir", "run", "--", python, "job.py", cwd=tmp_path)
    rules = ("apply-cells", "apply-rows", "group-function")
    patched = [
        row for row in rows("advise", "run", "--all", cwd=tmp_path) if row["patch"] and row["rule"] in rules
    ]
    assert set(CASES) - {row["source"].removeprefix("    return ") for row in patched} == set()
    stagescope("advise", "run", "--apply", *(row["id"] for row in patched), cwd=tmp_path)
    edited = (tmp_path / "job.py").read_text()
    assert "lambda" not in edited and all(len(line) <= 110 or '"""' in line for line in edited.splitlines())
    assert compared(tmp_path, python) == ""
