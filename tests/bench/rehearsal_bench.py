"""What watching and rehearsing add to a program's time, and what a whole proof costs."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from program import PROGRAM, ROOT, python, rows, stagescope, write
from timing import heading, measure, report

FILES = """
import os
os.makedirs("out", exist_ok=True)
for i in range({count}):
    with open(f"out/{{i}}.txt", "w") as file:
        file.write(str(i))
print(sum(os.stat("out/" + name).st_size for name in os.listdir("out")))
"""
TABLE = """
import numpy as np, pandas as pd
dice = np.random.default_rng(0)
pd.DataFrame({"id": range(500_000), "amount": dice.random(500_000)}).to_csv("out.csv")
"""


def compare(work, folder, *arguments, clear=lambda: None):
    command = [sys.executable, *arguments]
    alone = measure(*command, cwd=folder, before=clear).seconds
    clear()
    stagescope("record", "--dir", "run", "--repeat", 5, "--", *command, cwd=folder)
    repeats = rows("show", "repeats", folder / "run")
    elapsed = statistics.median(row["elapsed_seconds"] for row in repeats)
    judged = statistics.median(row["elapsed_seconds"] - row["queued_seconds"] for row in repeats)
    record = [PROGRAM, "record", "--dir", "again", "--replace", "--", *command]
    prove = [PROGRAM, "prove", "run", "--dir", "after", "--replace", "--repeat", 0]
    for name, seconds in [
        ("a rehearsal", elapsed),
        ("the same, less its queued time", judged),
        ("prove, with no edit and no repeats", measure(*prove, cwd=folder, runs=3).seconds),
        ("record", measure(*record, cwd=folder, before=clear).seconds),
    ]:
        report(f"{work}: {name}", f"{seconds:.2f} s", f"Alone: {alone:.2f} s", f"{seconds / alone:.2f}×")


def main(top):
    heading("Rehearsals")
    shop = shutil.copytree(ROOT / "tests/data/shop", top / "shop")
    python("make_data.py", 4000, cwd=shop)
    python("clean.py", cwd=shop)
    compare("The stage price of shop", shop, "price.py")
    compare("A CSV of 500,000 rows", write(top / "table/job.py", TABLE).parent, "job.py")
    for count in (2000, 20_000):
        folder = write(top / f"files-{count}/job.py", FILES.format(count=count)).parent
        out = folder / "out"
        compare(f"{count:,} tiny files", folder, "job.py", clear=lambda out=out: shutil.rmtree(out, True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
