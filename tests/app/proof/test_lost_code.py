"""Edits that delete a branch, a function or a method, which must have run or be named no more."""

import pytest
from program import write
from proving import NOT_PROVEN, PROVEN, proof
from recording import recorded

LOOP = "out = []\nfor text in ['1', '2']:\n{}print(out)\n"
APPEND = "    out.append(int(text))\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "    if text: out.append(int(text))\n    else: out.append(0)\n",
            "    if text: out.append(int(text))\n",
        ),
        ("    out.append(int(text) if text.isdigit() else -1)\n", APPEND),
        ("    out.append(int(text or '0'))\n", APPEND),
        ("    try: out.append(int(text))\n    except ValueError: out.append(0)\n", APPEND),
        ("    if not text.strip(): continue\n    out.append(int(text[:]))\n", APPEND),
        ("    if not text: continue\n    out.append(int(text[:]))\n", APPEND),
    ],
)
def test_a_branch_that_is_lost_in_an_edit_must_have_run(tmp_path, old, new):
    recorded(tmp_path, LOOP.format(old))
    assert "did not run" in proof(tmp_path, LOOP.format(new), code=NOT_PROVEN)


def test_a_guard_may_move_into_a_comprehension(tmp_path):
    recorded(tmp_path, LOOP.format("    if not text.strip(): continue\n" + APPEND))
    proof(tmp_path, "print([int(text) for text in ['1', '2'] if text.strip()])")


HELPERS = (
    "def rare(): pass\nclass A:\n    def close(self): pass\nclass B:\n    size = 1\n    def close(s): pass\n"
)


@pytest.mark.parametrize(
    ("start", "use", "code"),
    [
        ("import helpers as h", "h.rare()", NOT_PROVEN),
        ("import helpers", "from helpers import rare", NOT_PROVEN),
        ("from helpers import *", "rare()", NOT_PROVEN),
        ("import helpers", "helpers.B().close()", NOT_PROVEN),
        ("import everything", "everything.rare()", NOT_PROVEN),
        ("import helpers", "sys.rare()", PROVEN),
    ],
)
def test_a_deleted_function_that_another_file_still_names(tmp_path, start, use, code):
    write(tmp_path / "helpers.py", HELPERS)
    write(tmp_path / "everything.py", "from helpers import *\n")
    recorded(tmp_path, f"import sys; {start}\nif len(sys.argv) > 1:\n    {use}\nprint('done')\n")
    write(tmp_path / "helpers.py", "".join(HELPERS.splitlines(True)[1:-1]))
    assert ("job.py:3" in proof(tmp_path, code=code)) == (code == NOT_PROVEN)


def test_the_methods_of_a_renamed_class_are_not_lost(tmp_path):
    source = "import sys\nclass Rep:\n    def write(self): print(1)\nRep().write()\nif not sys.argv: sys.stderr.write('')\n"
    recorded(tmp_path, source)
    proof(tmp_path, source.replace("Rep", "Report"))


def test_a_method_that_moves_to_an_unrelated_class_is_lost(tmp_path):
    method = "    def label(self): pass\n"
    classes = "class Order:\n    size = 1\n{}class Printer:\n    size = 2\n{}"
    use = "import sys\nif not sys.argv: Order().label()\nprint(1)\n"
    recorded(tmp_path, classes.format(method, "") + use)
    assert "job.py:7" in proof(
        tmp_path, classes.format("", method) + "Printer().label(); " + use, code=NOT_PROVEN
    )
