"""Programs that a rewrite could change in rare ways. Each must print the same after `optimize`."""

import pytest
from program import python, stagescope, write

ORDERS = """\
from daffodil.daf import Daf
def orders(**more):
    return Daf(cols=["id", "cust", "n"], keyfield="id", lol=[[i, f"c{i % 300}", i % 9] for i in range(6000)], **more)
"""

PROGRAMS = {
    "a keyword that touches a bracket": """
def of(cust):
    return(old if cust else new).select_where(lambda r: r["cust"] == cust)
def either(cust):
    return 0 if not cust else(old).select_where(lambda r: r["cust"] == cust)
old = new = orders()
print(len(of("c7")), len(either("c8")))
""",
    "attrs that cannot be copied": """
import threading
table = orders(attrs={"lock": threading.Lock()})
refunds = Daf(cols=["id", "refund"], keyfield="id", lol=[[1, 5]])
print(table.join(refunds, how="left").lol[:2])
""",
    "a column with a blank name": """
table = Daf()
for i in range(200):
    table.append({"": i, "n": i % 9})
print(table.select_where(lambda r: r["n"] > 7).select_where(lambda r: r["Unnamed0"] < 50).lol)
""",
    "files that are closed by the end of a function": """
def report(table, custs):
    body, foot = open("report.txt", "a"), open("report.txt", "a")
    for cust in custs:
        print(len(table.select_where(lambda r: r["cust"] == cust)), file=body)
    print("end", file=foot)
open("report.txt", "w").close()
report(orders(), ["c1", "c2"])
print(open("report.txt").read())
""",
    "an iterator that the loop makes": """
table = Daf(cols=["phone"], lol=[["" if i % 500 == 499 else str(i)] for i in range(5000)])
for typed in "12345678":
    digits = (ch for ch in typed if ch.isdigit())
    print(len(table.select_where(lambda r: r["phone"] == "".join(digits))))
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_rewritten_program_prints_the_same(tmp_path, name):
    source = write(tmp_path / "main.py", ORDERS + PROGRAMS[name])
    before = python(source, cwd=tmp_path)
    stagescope("optimize", ".", "--enable", "all", "--write", cwd=tmp_path)
    assert "daf_shortcuts" in source.read_text()
    assert python(source, cwd=tmp_path) == before


@pytest.mark.parametrize(
    "body",
    [
        "stack = [1, 2]\n    form = '%s %s'\n    print(form % (stack, stack.pop()))",
        "a = 10\n    b = 50\n    c = 100\n    d = 250\n    print(list({a, b, c, d}), {a + 1990, b + 1958, c + 1916})",
    ],
)
def test_a_constant_is_not_put_where_python_compiles_a_literal_otherwise(tmp_path, body):
    source = write(tmp_path / "main.py", f"def main():\n    {body}\nmain()\n")
    stagescope("optimize", "main.py", "--enable", "all", "-o", "generated.py", cwd=tmp_path)
    assert python("generated.py", cwd=tmp_path) == python(source, cwd=tmp_path)
