"""Combining many workers' profiles beside Daffodil, and a million rows beside Qt's proxy model."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from daffodil.daf import Daf
from daffodil.lib.daf_profile import TABLE_COLS
from program import PROGRAM, ROOT, SAMPLE, rows
from timing import heading, measure, report

METHODS = [name for name in vars(Daf) if name.startswith(("select_", "to_", "from_"))][:30]


def worker_text(stage, dice, package="pipeline"):
    """About 100 KB in Daffodil's own layout, with marks where a worker's pid and timings go."""
    lines = dice.sample(range(420), 330)
    calls = [
        (f"{package}.step{n % 12}:{n}", METHODS[n % len(METHODS)], dice.randrange(1, 5000)) for n in lines
    ]
    totals = {method: sum(n for _, m, n in calls if m == method) for _, method, _ in calls}
    timing = "@" * 20
    lols = {
        "info": [[stage, "node", "PIDPIDPID", "3.11.2", "0.9.1", "2026-03-01T10:00:00", 60.5]],
        "tables": [[stage, s, m, n, 0, 9 * n, 9, 4, n, *[0] * 6, n, *[0] * 6] for s, m, n in calls[:180]],
        "ops": [[stage, s, m, op, n] for s, m, n in calls[:180] for op in METHODS[:2]],
        "methods": [[stage, m, n, timing, 9, n, *[0] * 6] for m, n in totals.items()],
        "sites": [[stage, s, m, n, timing] for s, m, n in calls],
    }
    return Daf.dodaf_to_md({kind: Daf(lol=lol, cols=TABLE_COLS[kind]) for kind, lol in lols.items()}).split(
        timing
    )


def make_run(folder, workers):
    dice = random.Random(1)
    shapes = [worker_text(f"stage{n % 8}", dice) for n in range(40)]
    folder.mkdir()
    for pid in range(workers):
        first, *rest = shapes[pid % len(shapes)]
        text = first.replace("PIDPIDPID", f"{pid:9}") + "".join(
            f"{dice.random() / 9!r:>20}{piece}" for piece in rest
        )
        (folder / f"daffodil_profile_stage{pid % 8}_node_{pid}.md").write_text(text)
    return folder


def combining(scratch):
    small = make_run(scratch / "small", 1000)
    heading(f"Profiles of {next(small.iterdir()).stat().st_size // 1000} KB")
    ours = measure(PROGRAM, "combine", small, "-o", scratch / "ours.md", runs=9)
    peer = measure(
        sys.executable, "-m", "daffodil.lib.daf_profile", "combine", small, "-o", scratch / "peer.md", runs=3
    )
    assert (scratch / "ours.md").read_text() == (scratch / "peer.md").read_text()
    ratio = (
        f"{peer.seconds / ours.seconds:.0f}× the speed, {ours.mebibytes / peer.mebibytes:.2f} of the memory"
    )
    report("`combine`, 1,000 files", ours, f"Daffodil: {peer}", ratio)

    env = {
        **os.environ,
        "QT_QPA_PLATFORM": "offscreen",
        "XDG_CONFIG_HOME": str(scratch),
        "XDG_RUNTIME_DIR": str(scratch),
    }
    shot = ["--size", "1280x720", "--screenshot", scratch / "shot.png"]
    empty, full = measure(PROGRAM, *shot, env=env), measure(PROGRAM, small, *shot, env=env)
    ratio = f"{(full.seconds - empty.seconds) / ours.seconds:.1f}× `combine`, after the empty window's time"
    report("Start to a drawn Overview, 1,000 files", full, f"Empty window: {empty}", ratio)

    large = measure(PROGRAM, "combine", make_run(scratch / "large", 10_000), "-o", scratch / "ours.md")
    ratio = (
        f"{large.seconds / ours.seconds:.1f}× the time, {large.mebibytes / ours.mebibytes:.1f}× the memory"
    )
    report("`combine`, 10,000 files", large, "Ours on 1,000", ratio)


def copies_of_recordings(folder, count):
    """The sample's processes, each many times over under another id and pid."""
    folder.mkdir()
    processes = []
    for file in sorted(SAMPLE.glob("*.recording.json")):
        (process,) = json.loads(file.read_text())["processes"]
        processes.append(
            (process, file.read_text(), next(SAMPLE.glob(f"daffodil_*{process['id']}*")).read_text())
        )
    for number in range(count):
        process, *texts = processes[number % len(processes)]
        for name, text in zip(
            [f"{number}.recording.json", f"daffodil_profile_{number}.md"], texts, strict=True
        ):
            text = re.sub(rf"(?<![\d.]){process['pid']}(?![\d.])", str(100_000 + number), text, count=1)
            (folder / name).write_text(text.replace(process["id"], f"{number:024x}"))
    return folder


def recordings(scratch):
    env = {**os.environ, "XDG_CONFIG_HOME": str(scratch), "XDG_RUNTIME_DIR": str(scratch)}
    shot = ["--size", "1280x720", "--screenshot", scratch / "shot.png"]
    empty = measure(PROGRAM, *shot, env=env)
    few, many = (copies_of_recordings(scratch / f"{count}-recordings", count) for count in (1000, 10_000))
    assert len(rows("show", "processes", few)) == 1000
    combined = measure(PROGRAM, "combine", few, "-o", scratch / "ours.md")
    small, large = (measure(PROGRAM, run, "--view", "flame", *shot, env=env, runs=3) for run in (few, many))
    ratio = f"{small.seconds / combined.seconds:.1f}× `combine`"
    report("Start to a drawn flame graph, 1,000 recordings", small, f"Our `combine`: {combined}", ratio)
    ratio = f"{(large.seconds - empty.seconds) / (small.seconds - empty.seconds):.1f}× the time, after the empty window's"
    report("The same, 10,000 recordings", large, "Ours on 1,000", ratio)


def comparing(scratch):
    """No two stages share a call site, so nearly all the cells of the comparison are absent."""
    dice = random.Random(1)
    results = {}
    for stages in (20, 200):
        folder = scratch / f"{stages}-stages"
        folder.mkdir()
        for number in range(stages):
            text = f"{0.01:20}".join(worker_text(f"stage{number}", dice, f"package{number}"))
            (folder / f"daffodil_profile_stage{number}_node_1.md").write_text(text.replace("PIDPIDPID", "1"))
        results[stages] = measure(PROGRAM, "compare", "sites", folder, "--top", 30)
    few, many = results[20], results[200]
    ratio = f"{many.seconds / few.seconds:.1f}× the time, {many.mebibytes / few.mebibytes:.1f}× the memory"
    report("`compare sites`, 200 stages", many, f"Ours on 20: {few}", ratio)


def call_stacks(scratch):
    dice = random.Random(1)
    frames = [{"name": f"f{n // 5}", "file": f"/app/m{n // 50}.py", "line": n % 50 + 1} for n in range(5000)]
    stacks = [[0]]
    while len(stacks) < 50_000:
        stacks.append([*dice.choice(stacks[len(stacks) // 2 :]), dice.randrange(len(frames))])
    samples = dice.choices(stacks, k=500_000)
    profile = {"type": "sampled", "unit": "seconds", "samples": samples, "weights": [0.01] * len(samples)}
    file = scratch / "job.speedscope.json"
    file.write_text(json.dumps({"shared": {"frames": frames}, "profiles": [profile]}, separators=(",", ":")))
    ours = measure(PROGRAM, "show", "functions", file, "--top", 30)
    peer = measure(sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1]))", file)
    ratio = (
        f"{peer.seconds / ours.seconds:.1f}× the speed, {ours.mebibytes / peer.mebibytes:.2f} of the memory"
    )
    work = f"`show functions`, 500,000 samples in {file.stat().st_size // 10**6} MB"
    report(work, ours, f"Python's `json.load` alone: {peer}", ratio)


def million_rows():
    output = subprocess.check_output([ROOT / "build/tests/table_bench", "--benchmark_format=json"])
    results = {entry["name"].split("/")[0]: entry for entry in json.loads(output)["benchmarks"]}
    for work in ("sort", "filter", "clear"):
        ours, peer = results[f"panel_{work}"], results[f"proxy_{work}"]
        report(
            f"A million call sites: {work}",
            f"{ours['real_time']:.0f} ms; the UI thread held for {ours['longest_stall_ms']:.0f} ms at most",
            f"`QSortFilterProxyModel`: {peer['real_time']:.0f} ms",
            f"{peer['real_time'] / ours['real_time']:.0f}× the speed",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for work in (combining, recordings, comparing, call_stacks):
            work(Path(scratch))
    million_rows()
