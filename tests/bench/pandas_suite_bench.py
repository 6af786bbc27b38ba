"""Runs a broad part of pandas' own test suite plain and recorded, side by side, and compares how each test ends.

PYTHONS lists interpreters that have pandas, pytest and hypothesis, with colons between. It exits with 1 if any test differs.
"""

import collections
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

from pandas_suite import outcomes
from program import PROGRAM, total_calls

PARTS = os.environ.get("PARTS", "frame indexing groupby reshape copy_view").split()


def agrees(interpreter, part):
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        commands = [interpreter], [PROGRAM, "record", "--dir", "run", "--", interpreter]
        alone, ours = pool.map(lambda command: outcomes(command, [part], folder), commands)
        differing = sorted(name for name in alone | ours if alone.get(name) != ours.get(name))
        endings = dict(collections.Counter(alone.values()))
        calls = total_calls(f"{folder}/run")
        print(
            f"  {part}: {endings}; {calls:,} calls; {len(differing)} ended differently: {differing[:20]}",
            flush=True,
        )
        return bool(alone) and not differing


if __name__ == "__main__":
    results = []
    for interpreter in os.environ.get("PYTHONS", sys.executable).split(":"):
        subprocess.run(
            [interpreter, "-c", "import pandas, sys; print(pandas.__version__, sys.version.split()[0])"]
        )
        results += [agrees(interpreter, part) for part in PARTS]
    sys.exit(not all(results))
