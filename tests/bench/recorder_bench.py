"""What recording costs beside other profilers, and how near its samples come to the truth."""

import json
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from program import PROGRAM, ROOT, python, rows, write
from timing import heading, report

TOOLS = Path(sys.executable).parent
RECORD = [PROGRAM, "record", "--dir", "run", "--stage", "s", "--append", "--", sys.executable]
DAFFODILS = ["env", "DAFFODIL_PROFILE=1", "DAFFODIL_PROFILE_DIR=theirs", sys.executable]
PROFILERS = {
    "none": [sys.executable],
    "Stagescope": RECORD,
    "Daffodil": DAFFODILS,
    "py-spy": [TOOLS / "py-spy", "record", "-o", "spy.svg", "--", sys.executable],
    "memray": [TOOLS / "memray", "run", "-q", "-f", "-o", "memray.bin"],
    "Scalene": [TOOLS / "scalene", "run"],
    "cProfile": [sys.executable, "-m", "cProfile", "-o", "c.prof"],
}


def cpu_seconds(command, folder):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=folder, capture_output=True, check=command[0] != TOOLS / "py-spy")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def whole_stages(scratch):
    """The processor time of the program and the profiler together. The profilers take turns, so drift hits all alike."""
    meter = shutil.copytree(ROOT / "tests/data/meter", scratch / "meter")
    python("make_data.py", "data", cwd=meter)
    python("run.py", "ingest", "enrich", cwd=meter / "before")
    times = {name: [] for name in PROFILERS}
    for turn in range(9):
        for name, command in PROFILERS.items():
            if turn < 3 or name in ("none", "Stagescope"):
                shutil.rmtree(meter / "before/run", ignore_errors=True)
                times[name].append(
                    sum(
                        cpu_seconds([*command, "run.py", stage], meter / "before")
                        for stage in ("enrich", "bill")
                    )
                )
    plain = statistics.median(times.pop("none"))
    for name, seconds in times.items():
        median = statistics.median(seconds)
        report(
            f"CPU of `enrich` and `bill` under {name}",
            f"{median:.2f} s",
            f"No profiler: {plain:.2f} s",
            f"{median / plain:.2f}×",
        )


ROW_LOOPS = """
import json, time
import pandas as pd
df = pd.DataFrame({"a": range(4000), "b": 0.5, "c": "text"})
long = pd.concat([df] * 20)

def iterrows():
    for _, row in df.iterrows(): row["a"] * row["b"]
def itertuples():
    for row in long.itertuples(): row.a * row.b
def apply():
    df.apply(lambda row: row["a"] * row["b"], axis=1)
def loc():
    for i in range(len(df)): df.loc[i, "a"]

def seconds(work):
    began = time.thread_time()
    work()
    return time.thread_time() - began

print(json.dumps({work.__name__: min(seconds(work) for _ in range(9)) for work in (iterrows, itertuples, apply, loc)}))
"""


def pandas_loops(scratch):
    shop = shutil.copytree(ROOT / "tests/data/shop", scratch / "shop")
    python("make_data.py", cwd=shop)
    ways = [sys.executable], RECORD
    stages = "clean.py", "price.py", "report.py"
    turns = [[sum(cpu_seconds([*way, stage], shop) for stage in stages) for way in ways] for _ in range(7)]
    plain, ours = map(statistics.median, zip(*turns, strict=True))
    report(
        "CPU of the pandas pipeline", f"{ours:.2f} s", f"No profiler: {plain:.2f} s", f"{ours / plain:.2f}×"
    )
    script = write(scratch / "loops.py", ROW_LOOPS)
    turns = [
        [json.loads(subprocess.check_output([*way, script], cwd=scratch)) for way in ways] for _ in range(3)
    ]
    for work in turns[0][0]:
        plain, ours = (1000 * min(turn[way][work] for turn in turns) for way in range(2))
        report(
            f"A bare loop with `{work}`",
            f"{ours:.0f} ms",
            f"No profiler: {plain:.0f} ms",
            f"{ours / plain:.2f}×",
        )


CALLS = """
import json, time
from daffodil.daf import Daf

def appends():
    table = Daf(cols=["a", "b"])
    for i in range(50_000):
        table.append([i, i])

def reads(table=Daf(cols=["a", "b"], lol=[[1, 2]] * 100)):
    for i in range(50_000):
        table[i % 100, "a"].to_value()

def microseconds(work, depth):
    if depth:
        return microseconds(work, depth - 1)
    began = time.thread_time()
    work()
    return (time.thread_time() - began) * 20

print(json.dumps({work.__name__: min(microseconds(work, 8) for _ in range(7)) for work in (appends, reads)}))
"""


def single_calls(scratch):
    script = write(scratch / "calls.py", CALLS)
    ways = [[sys.executable], RECORD, DAFFODILS]
    turns = [
        [json.loads(subprocess.run([*way, script], cwd=scratch, capture_output=True).stdout) for way in ways]
        for _ in range(3)
    ]
    for work in ("appends", "reads"):
        plain, ours, theirs = (min(turn[way][work] for turn in turns) for way in range(3))
        ratio = f"{(ours - plain) / (theirs - plain):.2f}×"
        report(
            f"Added to each of the {work}, ten frames deep",
            f"{ours - plain:.2f} µs",
            f"Daffodil: {theirs - plain:.2f} µs",
            ratio,
        )


SHARES = """
import json, os, sys, threading, time

sink = os.open(os.devnull, os.O_WRONLY)
numbers = [n * 7919 % 100_003 for n in range(300_000)]

def loop():
    sum(n * n for n in range(30_000))

def short_write():
    os.write(sink, b"x")

def long_sort():
    sorted(numbers)

def nap():
    time.sleep(0.03)

def main():
    parts = [loop, short_write] * 40 + [long_sort, nap]
    spent = {part.__name__: 0 for part in parts}
    while sum(spent.values()) < 15:
        for part in parts:
            began = time.perf_counter()
            part()
            spent[part.__name__] += time.perf_counter() - began
    print(json.dumps(spent))

threading.Thread(target=main).start() if sys.argv[1] == "another" else main()
"""


def sampled_shares(scratch):
    """Each part of the program times itself."""
    script = write(scratch / "shares.py", SHARES)

    def worst_error(truth, profile):
        seen = {
            row["function"]: row["seconds"]
            for row in rows("show", "functions", profile)
            if row["function"] in truth
        }
        return 100 * max(
            abs(seen.get(name, 0) / sum(seen.values()) - part / sum(truth.values()))
            for name, part in truth.items()
        )

    for thread in ("the main", "another"):
        shutil.rmtree(scratch / "run", ignore_errors=True)
        ours = worst_error(
            json.loads(subprocess.check_output([*RECORD, script, thread], cwd=scratch)), scratch / "run"
        )
        spy = [
            TOOLS / "py-spy",
            "record",
            "--idle",
            "-f",
            "speedscope",
            "-o",
            "spy.json",
            "--",
            sys.executable,
        ]
        lines = subprocess.run(
            [*spy, script, thread], cwd=scratch, capture_output=True, text=True
        ).stdout.splitlines()
        theirs = worst_error(
            json.loads(next(line for line in lines if line.startswith("{"))), scratch / "spy.json"
        )
        report(
            f"Largest error of a share, in {thread} thread",
            f"{ours:.1f} points",
            f"py-spy: {theirs:.1f} points",
            "",
        )


if __name__ == "__main__":
    heading("Recording")
    with tempfile.TemporaryDirectory() as scratch:
        for work in (whole_stages, pandas_loops, single_calls, sampled_shares):
            work(Path(scratch))
