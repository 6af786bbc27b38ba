"""What keeps a loop from having an index, and that the calls which do not are harmless on the real Daffodil."""

import contextlib
import io
import itertools
import re
import warnings

import pytest
from daf_programs import program
from daffodil.daf import Daf
from program import stagescope, write
from rewriting import rewritten

BARRIERS = {
    "two(g)": "two() is not known to be harmless",
    "t.strip()": "t.strip() is not known to be harmless",
    "t.update_record_irow(0, {'g': 'z'})": "t.update_record_irow() is not known",
    "t.lol[0][1] = 'b'": "assigning to t.lol[0][1] may change a table",
    "t.keyfield = 'g'": "assigning to t.keyfield may change a table",
    "t.keys(astype='view')": "t.keys() is not known",
    "two.append(g)": "two.append() is not known",
    "two += [g]": "updating two in place may change a row",
    "with two: pass": "the 'with' block may run other code",
    "yield g": "the 'yield' may run other code",
    "print(two.size)": "reading two.size may run other code",
    "print(list(map(job, 'ab')))": "job is not plain data",
    "del t.lol[0]": "may run other code",
    "import csv": "may run other code",
}


@pytest.mark.parametrize("statement", BARRIERS)
def test_a_barrier_is_named_and_leaves_the_loop_without_an_index(tmp_path, statement):
    body = f"for g in one.col('k'):\n    print(t.select_where(lambda r: r['g'] == g))\n    {statement}\n"
    after, said = rewritten(tmp_path, program(body), "--enable", "all")
    assert "daf_shortcuts.where_equal(t, " in after and "Index" not in after
    assert "no index, as at line 9, " in said and BARRIERS[statement] in said


def untidy_table(size=3):
    rows = [["b ", "2", None], ["a", " 1", 2.5], ["a", "", 3]]
    return Daf(cols=["k", "g", "v"], lol=rows[:size], keyfield="k", dtypes={"k": str, "g": int, "v": float})


ARGUMENTS = [
    lambda: "k",
    lambda: "v",
    lambda: "a",
    lambda: 0,
    lambda: ["g"],
    lambda: [1, 0],
    lambda: {"k": "a"},
    lambda: lambda row: True,
    untidy_table,
]


def state(table):
    return repr((table.lol, table.hd, table.keyfield, table.dtypes))


def try_method(name):
    """Whether any call of it succeeded, and whether any changed its table or one that it was given."""
    succeeded = changed = False
    calls = itertools.chain.from_iterable(itertools.product(ARGUMENTS, repeat=n) for n in range(3))
    for makers, size in itertools.product(calls, (1, 3)):
        table, arguments = untidy_table(size), [make() for make in makers]
        tables = [one for one in (table, *arguments) if type(one) is Daf]
        before = list(map(state, tables))
        with contextlib.suppress(Exception):
            result = getattr(table, name)(*arguments)
            if hasattr(result, "__next__"):
                list(result)
            succeeded = True
        changed |= list(map(state, tables)) != before
    return succeeded, changed


def test_every_method_that_a_loop_may_call_leaves_a_real_table_unchanged(tmp_path, monkeypatch):
    names = [name for name in dir(Daf) if not name.startswith("_") and callable(getattr(Daf, name))]
    loop = "def try_{0}(t, u, keys):\n    for g in keys:\n        t.select_where(lambda r: r['g'] == g)\n        u.{0}(g)\n"
    job = write(tmp_path / "job.py", "".join(map(loop.format, names)))
    stagescope("optimize", job, "--enable", "bundle_entity_vars", "--write")
    allowed = set(re.findall(r"def try_(\w+)\(.*\n +daf_index =", job.read_text()))

    monkeypatch.chdir(tmp_path)  # some methods write files
    monkeypatch.setenv("PYTHONBREAKPOINT", "0")  # and some stop in the debugger
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        results = {name: try_method(name) for name in names}
    changing = {name for name, (_, changed) in results.items() if changed}
    assert {"strip", "append", "apply_dtypes", "sort_by_colname"} <= changing
    assert {"col", "select_record", "groupby"} <= allowed
    assert not allowed & changing
    assert [name for name in allowed if not results[name][0]] == []


def test_a_loop_does_not_own_the_items_that_its_dict_unpacked(tmp_path):
    body = """
        kept = {**{'first': t.lol[0]}}
        for g in one.col('k'):
            print(t.select_where(lambda r: r['g'] == g))
            kept['first'].append(g)
    """
    after, said = rewritten(tmp_path, program(body), "--enable", "all")
    assert "Index" not in after and "kept['first'].append() is not known" in said


def test_unpacking_a_dict_is_no_barrier(tmp_path):
    body = """
        for row in one.to_lod():
            print({**row, 'found': t.select_where(lambda r: r['g'] == row['k'])})
    """
    assert "daf_index.where_equal(t, " in rewritten(tmp_path, program(body), "--enable", "all")[0]
