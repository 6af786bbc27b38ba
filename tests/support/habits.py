"""The rules' fixtures, and the starts of other small programs with costly habits."""

import re

from program import ROOT

DAF = """\
from daffodil.daf import Daf
t = Daf(cols=list("kgab"), lol=[[i, i % 9, i % 2, f"x{i}"] for i in range(6000)])
"""
PANDAS = """\
import pandas as pd
df = pd.DataFrame({"k": range(600), "g": [f"g{i % 30}" for i in range(600)], "v": [i / 4 for i in range(600)]})
"""
WIDE = """\
with open("wide.csv", "w") as file:
    file.write("a,b,c,d,e,f\\n" + "".join(f"{i},x{i % 7},3,4,5,6\\n" for i in range(500)))
"""
BIG = 'big = Daf(cols=list("ab"), lol=[[f"a{i}", f"b{i}"] for i in range(200_000)])\n'

RULES = ROOT / "model/advice/rules"
FIXTURES = {file.stem.replace("_", "-"): file for file in sorted(RULES.glob("*/fixtures/*.py"))}


def cases_of(rule):
    """By its title, a program for each `# %%` part of the fixture. It has the fixture's start and line numbers."""
    start, *parts = re.split(r"^(?=# %% )", FIXTURES[rule].read_text(), flags=re.M)
    cases = {}
    skipped = 0
    for part in parts:
        cases[part.splitlines()[0].removeprefix("# %% ")] = start + "#\n" * skipped + part
        skipped += part.count("\n")
    return cases
