"""How fast the flame graph is drawn, and whether the lines that raised a peak are those that memray finds."""

import collections
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import memray
from program import ROOT, python, rows, stagescope
from timing import heading, report

MIB = 2**20


def flame():
    output = subprocess.check_output([ROOT / "build/tests/flame_bench", "--benchmark_format=json"])
    times = {entry["name"].split("/")[0]: entry["real_time"] for entry in json.loads(output)["benchmarks"]}
    for shape in ("even", "skewed"):
        ours, plain = times[f"{shape}_repaint"], times[f"{shape}_every_node"]
        report(
            f"Repainting a million stacks, {shape}",
            f"{ours:.1f} ms",
            f"Drawing every node: {plain:.0f} ms",
            f"{plain / ours:.0f}×",
        )
        for work in ("build", "build_bottom_up", "search"):
            report(f"{work}, {shape}", f"{times[f'{shape}_{work}']:.0f} ms", "", "")


def lines_by_memray(capture):
    """What was allocated at the peak, under the innermost line of the pipeline's own code."""
    lines = collections.Counter()
    for record in memray.FileReader(capture).get_high_watermark_allocation_records():
        own = next(
            ((Path(file).stem, line) for _, file, line in record.stack_trace() if "/before/meter/" in file),
            None,
        )
        if own:
            lines["meter.{}:{}".format(*own)] += record.size
    return lines


def peak(scratch):
    meter = shutil.copytree(ROOT / "tests/data/meter", scratch / "meter")
    python("make_data.py", "data", cwd=meter)
    folder = meter / "before"
    python("run.py", "ingest", "enrich", cwd=folder)
    stagescope("record", "--dir", "run", "--", sys.executable, "run.py", "bill", cwd=folder)
    python(
        "-m",
        "memray",
        "run",
        "-q",
        "--trace-python-allocators",
        "-o",
        "peak.bin",
        "run.py",
        "bill",
        cwd=folder,
    )
    ours = {row["site"]: row["bytes"] for row in rows("show", "peak", folder / "run")}
    for site, theirs in lines_by_memray(folder / "peak.bin").most_common(5):
        raised = ours.get(site, 0)
        report(
            f"Peak of `bill` raised at {site}",
            f"{raised / MIB:.1f} MiB",
            f"memray: {theirs / MIB:.1f} MiB",
            f"{raised / theirs:.2f}×",
        )
    largest = rows("show", "memory", folder / "run")[0]
    report(f"Estimate of the table from {largest['site']}", f"{largest['bytes'] / MIB:.1f} MiB", "", "")


if __name__ == "__main__":
    heading("Views")
    flame()
    with tempfile.TemporaryDirectory() as scratch:
        peak(Path(scratch))
