"""Runs every worker and signal case many times, looking for hangs and miscounts. RUNS sets how often."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from workers import CASES, check


def fault_of(case):
    with tempfile.TemporaryDirectory() as folder:
        try:
            check(case, Path(folder))
        except Exception as error:
            return repr(error)


if __name__ == "__main__":
    runs, failed = int(os.environ.get("RUNS", 200)), False
    for name, case in CASES.items():
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            faults = list(filter(None, pool.map(fault_of, [case] * runs)))
        print(f"{name}: {runs - len(faults)} of {runs} exact", *set(faults), flush=True)
        failed = failed or bool(faults)
    sys.exit(failed)
