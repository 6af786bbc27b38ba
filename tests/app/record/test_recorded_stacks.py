"""Sampled stacks, times and memory. Only bounds that hold on a busy machine are asserted."""

import json

import pytest
from program import rows, stagescope, write
from recording import DAF, processes_in, recorded, view

MIB = 2**20

SPIN = "import threading, time\ndef spin(seconds):\n    end = time.thread_time() + seconds\n    while time.thread_time() < end: sum(range(2000))\n"


def test_a_stage_without_tables_shows_each_threads_work_waiting_and_imports(tmp_path):
    write(tmp_path / "slow.py", "import time\ntime.sleep(0.4)\n")
    source = (
        SPIN
        + "import slow\ntime.sleep(0.5)\nworker = threading.Thread(target=lambda: spin(0.5))\nworker.start()\nworker.join()\n"
    )
    assert recorded(tmp_path, source).stderr == ""
    lines = view(tmp_path, "lines", "site")
    assert lines["job.py:6"]["waiting_seconds"] > 0.3
    assert lines["job.py:9"]["waiting_seconds"] > 0.3
    assert lines["job.py:4"]["self_seconds"] > max(0.3, 2 * lines["job.py:4"]["waiting_seconds"])
    assert lines["job.py:7"]["seconds"] >= lines["job.py:4"]["seconds"] - 1e-9
    [stage] = rows("show", "stages", tmp_path / "run")
    assert stage["status"] == "complete" and stage["import_seconds"] > 0.25
    assert 0.5 <= stage["cpu_seconds"] < stage["elapsed_seconds"] - 0.8
    kinds = ("working_seconds", "waiting_seconds", "import_seconds", "queued_seconds", "overhead_seconds")
    assert sum(stage[kind] for kind in kinds) == pytest.approx(stage["stack_seconds"])


def test_samples_know_when_they_were_taken(tmp_path):
    recorded(tmp_path, "import time\ntime.sleep(0.4)\ntime.sleep(0.4)\n")
    [process] = processes_in(tmp_path / "run")

    def slices_at(line):
        places = [(slice_, process["paths"][path]) for slice_, path, *_ in process["samples"]]
        return [
            slice_
            for slice_, (_, function, at) in places
            if (process["functions"][function][0], at) == ("job.py", line)
        ]

    assert min(slices_at(2)) < max(slices_at(2)) <= min(slices_at(3)) < max(slices_at(3))


def test_a_line_that_holds_the_global_lock_is_seen_itself(tmp_path):
    recorded(
        tmp_path,
        "many = list(range(3_000_000))\nfor _ in range(20):\n    found = -1 in many\n    found = not found\n",
    )
    lines = view(tmp_path, "lines", "site")
    assert lines["job.py:3"]["self_seconds"] > 10 * lines.get("job.py:4", {"self_seconds": 0})["self_seconds"]


def test_a_process_has_its_exact_start_end_and_peak(tmp_path):
    source = "import time\nprint(time.time())\nblock = b'x' * 200_000_000\ntime.sleep(0.3)\ndel block\n"
    source += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0], time.time())\n"
    first, kibibytes, last = map(float, recorded(tmp_path, source).stdout.split())
    [process] = rows("show", "processes", tmp_path / "run")
    assert (
        process["start"]
        < first
        < last
        < process["end"]
        == pytest.approx(process["start"] + process["seconds"], abs=1e-3)
    )
    assert process["peak_bytes"] == pytest.approx(kibibytes * 1024, rel=0.02)
    assert view(tmp_path, "lines", "site")["job.py:3"]["raised_bytes"] > 0
    assert sum(row["self_raised_bytes"] for row in rows("show", "lines", tmp_path / "run")) > 190_000_000
    resident = [size for size in processes_in(tmp_path / "run")[0]["memory"]["resident"] if size]
    assert max(resident) > 200_000_000


TABLES = """
    import time, tracemalloc
    from daffodil.daf import Daf
    def make(rows):
        return Daf(cols=["a", "b", "c"], lol=[[n + 1000, str(n) * 9, n / 3] for n in range(rows)])
    make(20_000)
    tracemalloc.start()
    kept = make(100_000)
    print(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    view = kept.select_where(lambda row: True)
    block = b"x" * 150_000_000
    time.sleep(0.3)
    del block, kept, view
    late = make(30_000)
"""


def test_the_tables_alive_at_the_peak_count_shared_rows_once(tmp_path):
    truth = int(recorded(tmp_path, TABLES).stdout)
    alive = {(row["site"], row["callers"]): row for row in rows("show", "memory", tmp_path / "run")}
    assert alive.keys() == {("job.py:4", "job.py:7"), ("job.py:10", None)}
    assert alive["job.py:4", "job.py:7"]["bytes"] == pytest.approx(truth, rel=0.15)
    assert (alive["job.py:10", None]["rows"], alive["job.py:10", None]["bytes"]) == (
        100_000,
        pytest.approx(800_000, rel=0.3),
    )


def test_a_gate_on_memory_names_the_line(tmp_path):
    for name, size in [("a", 10_000_000), ("b", 150_000_000)]:
        recorded(tmp_path / name, f"import time\nblock = [b'x' * {size}, time.sleep(0.3)]\n")
    gate = ["diff", tmp_path / "a/run", tmp_path / "b/run", "--fail-over", "peak_bytes=50"]
    assert "Grew most: job.py:2" in stagescope(*gate, code=3).stderr


def test_the_file_stays_bounded_and_the_counts_exact_however_many_paths_there_are(tmp_path):
    source = DAF + "table = Daf()\ndef branch(depth):\n    if not depth:\n        return len(table)\n"
    recorded(tmp_path, source + "    branch(depth - 1)\n    branch(depth - 1)\nbranch(18)\n")
    [process] = processes_in(tmp_path / "run")
    assert len(process["paths"]) < 101_000 and len(process["calls"]) < 101_000
    assert view(tmp_path, "sites", "site")["job.py:5"]["calls"] == 2**18


def test_deep_recursion_keeps_its_innermost_frames(tmp_path):
    source = "import time\ndef down(n):\n    return down(n - 1) if n else time.sleep(0.3)\ndown(900)\n"
    recorded(tmp_path, source)
    assert view(tmp_path, "lines", "site")["job.py:3"]["self_seconds"] > 0.15


def test_combining_keeps_every_figure_and_counts_each_process_once(tmp_path):
    source = (
        SPIN
        + DAF
        + "import os\nchild = os.fork()\ntable = Daf(cols=['a'], lol=[[n] for n in range(50_000)])\nspin(0.1)\nchild and os.wait()\n"
    )
    recorded(tmp_path, source)
    run = tmp_path / "run"

    def figures(*paths):
        views = [rows("show", name, *paths) for name in ("stages", "lines", "calls", "memory")]
        return json.loads(json.dumps(views), parse_float=lambda text: round(float(text), 6))

    whole = figures(run)
    (tmp_path / "out/deep").mkdir(parents=True)
    for combined in (run / "all.md", tmp_path / "out/deep/all.md"):
        stagescope("combine", run, "--data", combined)
        assert figures(combined) == figures(combined.parent) == figures(run, combined) == whole
    recorded(tmp_path, "pass", "--replace")
    assert [row["processes"] for row in rows("show", "stages", run)] == [1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "is cut short"),
        (lambda text: "", "is empty"),
        (lambda text: text.replace('"version":2', '"version":3'), "needs a later Stagescope"),
        (
            lambda text: text.replace('"paths":[[null,0', '"paths":[[null,999'),
            "processes[0].paths[0][1] refers to",
        ),
        (
            lambda text: text.replace('"calls":1', '"calls":-1'),
            "processes[0].calls[0].calls is missing, or is not",
        ),
    ],
)
def test_a_damaged_recording_is_named_and_fails_a_gate(tmp_path, damage, cause):
    recorded(tmp_path, DAF + "Daf()")
    [file] = (tmp_path / "run").glob("*.recording.json")
    file.write_text(damage(file.read_text()))
    assert (
        f"{file.name}: " in (said := stagescope("show", "stages", file.parent, code=1).stderr)
        and cause in said
    )
    file.unlink()
    assert (
        "is missing" in stagescope("diff", file.parent, file.parent, "--fail-over", "calls=1", code=1).stderr
    )


@pytest.mark.parametrize("every", [7, 101, 1009])
def test_a_few_huge_cells_do_not_inflate_a_tables_bytes(tmp_path, every):
    source = (
        DAF
        + f"import time\nrows = [[str(i) * (10 * {every} if i % {every} == 0 else 1)] for i in range(1000, 300_000)]\n"
    )
    recorded(tmp_path, source + "table = Daf(cols=['a'], lol=rows)\ntime.sleep(0.1)\n")
    estimate = view(tmp_path, "memory", "site")["job.py:4"]["bytes"]
    assert 30e6 < estimate <= view(tmp_path, "stages", "stage")["s"]["peak_bytes"]


def test_every_gate_on_time_names_the_line_that_began_to_wait(tmp_path):
    for name, pause in (("before", 0), ("after", 3)):
        (tmp_path / name).mkdir()
        recorded(tmp_path / name, DAF + f"import time\nDaf()\ntime.sleep({pause})\n")
    for column in ("waiting_seconds", "seconds", "elapsed_seconds"):
        gate = ["diff", tmp_path / "before/run", tmp_path / "after/run", "--fail-over", f"{column}=10"]
        assert "Grew most: job.py:4" in stagescope(*gate, code=3).stderr


def test_combining_a_run_without_table_calls_says_which_file_has_the_data(tmp_path):
    recorded(tmp_path, "pass\n")
    assert "all.recordings.json" in stagescope("combine", "run", "--data", "all.md", cwd=tmp_path).stderr
    assert [row["stage"] for row in rows("show", "stages", tmp_path / "all.recordings.json")] == ["s"]
