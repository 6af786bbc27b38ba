"""Which pieces of code an edit changed, and which of them then ran."""

import json
import os
import py_compile
import subprocess
import sys

import pytest
from program import ROOT, python, write


def answer_for(*files):
    program = f"import sys; sys.path[0] = {str(ROOT / 'resources/contents')!r}; import stagescope_edits"
    request = {
        "unedited": [],
        "files": [{"path": str(path), "old": old, "new": new} for path, old, new in files],
    }
    return json.loads(python("-B", "-c", program + "; stagescope_edits.main()", input=json.dumps(request)))


def lines_not_run(folder, old, new, *arguments):
    """Edits job.py, and runs it or the given command."""
    (folder / "job.py").write_bytes(new.encode("latin-1"))
    answer = answer_for((folder / "job.py", old, new))
    assert answer["pieces"]
    variables = {
        "PYTHONPATH": str(ROOT / "recorder/stagescope_recorder/hook"),
        "PYTHONPYCACHEPREFIX": "",
        "STAGESCOPE_WATCH_LOG": str(write(folder / "log", "")),
        "STAGESCOPE_PIECES": str(write(folder / "pieces", json.dumps(answer))),
    }
    python("-B", *(arguments or ["job.py"]), env=variables, cwd=folder, stdin=subprocess.DEVNULL)
    fields = (folder / "log").read_bytes().split(b"\0")
    ran = {int(subject) for kind, subject in zip(fields[::5], fields[3::5], strict=False) if kind == b"ran"}
    return sorted({piece["line"] for number, piece in enumerate(answer["pieces"]) if number not in ran})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x = f(1, 'a')\n", '# why\r\nx = f(\r\n    0x1,\r\n    u"a",\r\n)\r\n'),
        ("def f():\n    'Old.'\n    return 1\n", "'New.'\ndef f(): return (1)\n"),
        ("x = '\xc3\xa9'\n", "# coding: latin-1\nx = '\xe9'\n"),
        ("x = 1\n", "\xef\xbb\xbfx = 1\n"),
        ("def f(): pass\nx = 1\n", "x = 1\n"),
        ("def f():\n    return x\n", "def f():\n    global x\n    return x\n    dead()\n"),
    ],
)
def test_what_is_no_edit(old, new):
    assert answer_for(("a", old, new)) == {
        "pieces": [],
        "deleted": [],
        "unreadable": [],
        "risk_of_set_order": "none",
    }


def test_a_new_file_is_all_edited_and_a_broken_one_is_named():
    answer = answer_for(("new\xff", None, "x = 1\ny = 2\n"), ("broken", "", "x = ("), ("nul", "", "\0"))
    assert [(piece["path"], piece["line"]) for piece in answer["pieces"]] == [("new\xff", 1), ("new\xff", 2)]
    assert answer["unreadable"] == ["broken", "nul"]


# In each, OLD becomes NEW. The edit runs if `on` is true, and is skipped otherwise.
SKIPPABLE = {
    "statement": "if on: x = OLD",
    "arm": "x = OLD if on else 5",
    "other arm": "x = 5 if not on else str(OLD)",
    "arm in a test": "if (on < OLD if on else on): x = 1",
    "operand": "x = on and str(OLD)",
    "operand in a test": "if not on or on < OLD: x = 1",
    "chained comparison": "x = 0 < on < OLD",
    "lambda": "f = lambda: OLD; on and f()",
    "one of two lambdas": "f, g = lambda: OLD, lambda: 7; g(); on and f()",
    "element": "x = [v + OLD for v in [1, 2] if on]",
    "condition": "x = {v: v for v in [1] * on if v > OLD}",
    "value": "def f(): return {v2: vOLD for v2, v3 in [(1, 1)] * on}\nf()",
    "inner loop": "def f(): return [w for v3, v2 in [('a', 'a')] * on for w in vOLD]\nf()",
    "generator": "x = (OLD for v in [1]); on and list(x)",
    "default": "def f(a=OLD): return a\non and f()",
    "decorator": "@(lambda n: lambda f: f)(OLD)\ndef f(): 'Empty.'\non and f()",
    "function on one line": "def f(): return OLD\non and f()",
    "handler": "try: 1 / (not on)\nexcept (ZeroDivisionError, OSError)[:OLD]: pass",
    "elif": "if not on: x = 1\nelif on > OLD: x = 2",
    "guard": "match on:\n    case 1 if on < OLD: x = 1",
    "end of a case": "match 1:\n    case 1:\n        if on: x = OLD\n    case _: pass",
    "end of a finally": "try:\n    try: 1 / 0\n    finally:\n        if on: x = OLD\nexcept Exception: pass",
    "after a yield": "def f(): x = (yield) or OLD\ng = f(); next(g); on and next(g, 0)",
}


@pytest.mark.parametrize("name", SKIPPABLE)
def test_a_piece_ran_only_if_it_was_not_skipped(tmp_path, name):
    old, new = (f"import sys; on = len(sys.argv) - 1\n{SKIPPABLE[name]}\n".replace("OLD", n) for n in "23")
    assert lines_not_run(tmp_path, old, new) != []
    assert lines_not_run(tmp_path, old, new, "job.py", "on") == []


EDITS = {
    "an untouched fallback": ("x = str(1) or exit()", "x = str(2) or exit()", []),
    "an untouched body": ("if not id:\n    exit()", "if not len:\n    exit()", []),
    "swapped arms": ("x = 1 if id else 2", "x = 2 if id else 1", [1]),
    "indented": ("if not id:\n    x = 1\ny = 2", "if not id:\n    x = 1\n    y = 2", [3]),
    "moved": (
        "def f():\n    x = 1\ndef g():\n    y = 1\nf()",
        "def f():\n    pass\ndef g():\n    x = 1\nf()",
        [4],
    ),
    "deleted where it is reached": ("x = 1\ny = 2\nz = 3", "x = 1\nz = 3", []),
    "deleted where it is not": ("if not id:\n    x = 1\n    y = 2", "if not id:\n    x = 1", [2]),
    "deleted after a return": (
        "def f():\n    if id: return\n    x = 1\n    y = 2\nf()",
        "def f():\n    if id: return\n    y = 2\nf()",
        [3],
    ),
    "functions that change places": ("def f(): x = 1\ndef g(): y = 2", "def g(): y = 2\ndef f(): x = 1", []),
    "a jump": (
        "for v in 1, 2:\n    if v > 5:\n        continue\n    if v:\n        continue\n    x = 1",
        "for v in 1, 2:\n    if v > 5:\n        break\n    if v:\n        break\n    x = 1",
        [3],
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_what_an_edit_needs(tmp_path, name):
    old, new, expected = EDITS[name]
    assert lines_not_run(tmp_path, old, new) == expected


JOB = """import concurrent.futures as futures, multiprocessing, os, sys
def work(_=0):
    return OLD
def unused():
    return OLD
if __name__ == "__main__":
    """
POOL = "with multiprocessing.get_context('{}').Pool(1) as pool: pool.apply(work)"
WAYS = {
    "thread": ("futures.ThreadPoolExecutor().submit(work).result()", "job.py"),
    **{method: (POOL.format(method), "job.py") for method in ("fork", "spawn", "forkserver")},
    "joblib": ("import joblib; joblib.Parallel(2)([joblib.delayed(work)()])", "job.py"),
    "link": ("work()", "link.py"),
    "module": ("work()", "-m", "job"),
    "runpy": ("os.chdir('/'); work()", "-c", "import runpy; runpy.run_path('job.py', run_name='__main__')"),
    "exec": ("os.chdir('/'); work()", "-c", "exec(compile(open('job.py').read(), './job.py', 'exec'))"),
}


@pytest.mark.parametrize("name", WAYS)
def test_code_is_followed_wherever_it_runs(tmp_path, name):
    start, *command = WAYS[name]
    (tmp_path / "link.py").symlink_to("job.py")
    old, new = ((JOB + start).replace("OLD", value) for value in "12")
    assert lines_not_run(tmp_path, old, new, *command) == [5]


def test_other_code_is_not_taken_for_the_edit(tmp_path):
    write(tmp_path / "copy.py", "x = 2")
    assert lines_not_run(tmp_path, "x = 1", "x = 2", "copy.py") == [1]
    stale = tmp_path / f"__pycache__/job.{sys.implementation.cache_tag}.pyc"
    never_checked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(write(tmp_path / "job.py", "x = 1"), stale, invalidation_mode=never_checked)
    assert lines_not_run(tmp_path, "x = 1", "x = 2", "-c", "import job; assert job.x == 1") == [1]


def test_tracing_ends_when_nothing_is_pending(tmp_path):
    check = "\nimport sys\nassert not sys.gettrace()\n"
    check += "assert sys.version_info < (3, 12) or not sys.monitoring.get_events(4)"
    assert lines_not_run(tmp_path, "x = 1" + check, "x = 2" + check) == []


def test_a_long_file_with_many_edits_takes_little_time():
    old, new = ("".join(f"x = f({n}, {value})\nprint(x)\n" for n in range(2500)) for value in "ab")
    before = os.times().children_user
    assert [piece["line"] for piece in answer_for(("a", old, new))["pieces"]] == list(range(1, 5000, 2))
    assert os.times().children_user - before < 5
