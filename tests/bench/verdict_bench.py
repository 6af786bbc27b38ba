"""How often repeats give a verdict on unchanged code, and how often they miss a real 20 %."""

import contextlib
import itertools
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from program import rows, stagescope, write
from timing import heading, report

ROUNDS = int(os.environ.get("ROUNDS", 15))
REPEATS = int(os.environ.get("REPEATS", 10))
JOB = """
import sys
from daffodil.daf import Daf
table = Daf(cols=["k"], lol=[[i] for i in range(20_000)])
rows = table.to_lod()
for _ in range(int(sys.argv[1])):
    sorted(str(row["k"] * 7919 % 10_007) for row in rows)
"""
LOAD = """
import random, time
while True:
    end = time.monotonic() + random.uniform(0.1, 3)
    while time.monotonic() < end:
        sorted(range(100_000), key=str)
    time.sleep(random.uniform(0.1, 2))
"""


@contextlib.contextmanager
def other_programs(count):
    programs = [subprocess.Popen([sys.executable, "-c", LOAD]) for _ in range(count)]
    yield
    for program in programs:
        program.kill()
        program.wait()


def record(folder, passes):
    stagescope(
        "record",
        "--dir",
        folder,
        "--repeat",
        REPEATS,
        "--",
        sys.executable,
        "job.py",
        passes,
        cwd=folder.parent,
    )
    return folder


def passes_for_a_fifth_more(scratch, usual):
    """Starting Python is part of the time too."""
    short, long = (
        statistics.median(
            row["cpu_seconds"] for row in rows("show", "repeats", record(scratch / f"trial{passes}", passes))
        )
        for passes in (usual, 2 * usual)
    )
    return usual + math.ceil(0.2 * short / ((long - short) / usual))


def verdicts(runs):
    return [rows("diff", before, after)[0]["verdict"] for before, after in runs]


def measure_verdicts(scratch, machine, usual, slower):
    runs = [
        record(scratch / f"{machine}{turn}", slower if turn % 2 else usual) for turn in range(2 * ROUNDS + 2)
    ]
    unchanged = verdicts(zip(runs, runs[2:], strict=False))
    changed = verdicts(itertools.pairwise(runs[:-1]))
    wrong = sum(verdict in ("faster", "slower") for verdict in unchanged)
    found = sum(verdict == right for verdict, right in zip(changed, itertools.cycle(["slower", "faster"])))
    report(f"False verdicts, {machine}", f"{wrong} of {len(unchanged)}", "", "")
    report(f"A real 20 % found, {machine}", f"{found} of {len(changed)}", "", "")


if __name__ == "__main__":
    heading(f"Verdicts from {REPEATS} repeats")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write(scratch / "job.py", JOB)
        usual = 60
        slower = passes_for_a_fifth_more(scratch, usual)
        measure_verdicts(scratch, "quiet", usual, slower)
        with other_programs(2 * len(os.sched_getaffinity(0))):
            measure_verdicts(scratch, "busy", usual, slower)
