"""A program that uses pandas does the same, recorded or not."""

import sys

import pytest
from pandas_suite import outcomes
from program import PROGRAM, total_calls
from recording import assert_unchanged, recorded

HEAD = """
import copy, gc, inspect, pickle, warnings, weakref
import numpy as np, pandas as pd
warnings.simplefilter("always")
df = pd.DataFrame({"a": [1.0, None, 3.0], "b": [4, 5, 6]})
"""

CHAINED = """
def main(local):
    df["a"][0] = 9
    df["a"].loc[0] = 9
    df["a"].iat[0] = 9
    df["a"].fillna(0, inplace=True)
    df[["a"]].replace(1, 2, inplace=True)
    df["a"].update(df["b"])
    df["a"].fillna(*[0], **{"inplace": True})
    bound = df["a"].clip
    bound(0, 1, inplace=True)
    local.fillna(0, inplace=True)
    df.fillna(0, inplace=True)
    df["b"].apply(lambda _: df["a"].ffill(inplace=True))
    holder = [df.copy()]
    holder[0].where(df > 1, inplace=True)
    holder[0]["c"] = 1
with warnings.catch_warnings(record=True) as seen:
    main(df.copy())
print([(warning.category.__name__, warning.filename[-6:], warning.lineno) for warning in seen], df)
"""

PROGRAMS = {
    "query reads the caller's names": """
def above(limit):
    return df.query("b > @limit"), df.eval("b + @limit"), pd.eval("limit + 1")
print(above(4))
""",
    "a traceback has the same frames": """
import traceback
for work in (lambda: df["x"], lambda: df.x, lambda: df.loc[9], lambda: list(df.groupby(lambda _: 1 / 0))):
    try: work()
    except Exception: print(traceback.format_exc())
""",
    "nothing is consolidated, built or kept": """
for name in "cdefg": df[name] = 1.0
df.head(), len(df), df["a"], df.set_index(["a", "b"]).index._cache
print(df._mgr.nblocks, sorted(df.index._cache), sorted(df.columns._cache))
gone = weakref.ref(df.copy().groupby("b").obj), weakref.ref(next(df.iterrows())[1])
print([one() for one in gone])
""",
    "iterators pass for what they were": """
rows, tuples = df.iterrows(), df.itertuples(index=False, name=None)
print(inspect.isgenerator(rows), isinstance(tuples, zip), iter(rows) is rows, rows.gi_running, weakref.ref(rows)() is rows)
print(next(rows)[0], rows.send(None)[0], rows.close(), list(rows), pd.DataFrame(df.itertuples()).shape)
def delegating(): yield from df.items()
print([name for name, _ in delegating()], dict(iter(df.groupby("b"))).keys())
cycle = [df.copy()]
cycle[0].attrs["rows"], gone = cycle[0].iterrows(), weakref.ref(cycle[0])
del cycle
gc.collect()
print(gone())
""",
    "an iterator that concat drains fails as it did": """
import traceback
try: pd.concat(df[name] for name in "abx")
except KeyError: print(traceback.format_exc())
""",
    "functions pass for what they were": """
for function in (pd.read_csv, pd.concat, pd.DataFrame.merge, pd.Series.sum, pd.DataFrame.from_dict, df.head):
    print(function.__name__, function.__module__, len(function.__doc__), len(inspect.signature(function).parameters))
    print(type(pickle.loads(pickle.dumps(function))) is type(function))
from pandas.core.reshape.concat import concat
print(concat is pd.concat, df.agg(pd.Series.sum), copy.deepcopy(df), pickle.loads(pickle.dumps(df)))
""",
    "a subclass is asked nothing more": """
class Mine(pd.DataFrame):
    _constructor = property(lambda self: Mine)
    def __len__(self): return print("len") or super().__len__()
    def __getattr__(self, name): return print(name) or super().__getattr__(name)
    def __radd__(self, other): return "mine"
print(Mine(df).head(1).shape, df + Mine(df), Mine.__new__(Mine).__class__)
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_program_does_the_same(tmp_path, name):
    assert assert_unchanged(tmp_path, HEAD + PROGRAMS[name])
    assert total_calls(tmp_path / "run") > 0


def test_chained_assignment_warns_on_the_same_lines(tmp_path):
    assert assert_unchanged(tmp_path, HEAD + CHAINED).count("job.py") >= 8


def test_the_recorder_does_not_import_pandas(tmp_path):
    assert recorded(tmp_path, "import sys; print({'pandas', 'numpy'} & set(sys.modules))").stdout == "set()\n"


def test_a_slice_of_its_own_tests_ends_the_same(tmp_path):
    files = [
        "copy_view/test_chained_assignment_deprecation.py",
        "copy_view/test_setitem.py",
        "frame/test_iteration.py",
    ]
    files += [
        "frame/test_query_eval.py",
        "frame/test_subclass.py",
        "indexing/test_at.py",
        "groupby/test_api.py",
    ]
    files += ["indexing/test_chaining_and_caching.py", "reshape/test_melt.py"]
    alone = outcomes([sys.executable], files, tmp_path)
    ours = outcomes([PROGRAM, "record", "--dir", "run", "--", sys.executable], files, tmp_path)
    assert ours == alone and list(alone.values()).count("passed") > 300
    assert total_calls(tmp_path / "run") > 2000
