"""Times whole commands, taking the median of several runs."""

import os
import statistics
import subprocess
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    mebibytes: float

    def __str__(self):
        return f"{self.seconds:.3f} s, {self.mebibytes:.0f} MiB"


def measure(*command, runs=5, before=None, **options):
    costs = []
    for _ in range(runs):
        if before:
            before()
        # A child forked from Python would inherit our own peak memory; GNU time's does not.
        with tempfile.NamedTemporaryFile("r") as peak:
            start = time.perf_counter()
            timed = ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)]
            subprocess.run(timed, stdout=subprocess.DEVNULL, check=True, **options)
            costs.append((time.perf_counter() - start, int(peak.read()) / 1024))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def report(work, ours, peer, ratio):
    print(f"| {work} | {ours} | {peer} | {ratio} |", flush=True)


def heading(title):
    print(
        f"\n{title}, on {len(os.sched_getaffinity(0))} cores\n\n| Work | Ours | Peer | Ratio |\n|---|---|---|---|"
    )
