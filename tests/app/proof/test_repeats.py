"""Repeats, and the verdicts and gates that rest on them."""

import json
import re
import shutil
import sys

import pytest
from program import ROOT, rows, stagescope, write
from proving import proof
from recording import DAF, recorded

TIMED = """
import sys, time
block = b"x" * (30_000_000 if "stagescope_recorder._native" in sys.modules else 90_000_000)
open("steady.txt", "w").write("steady")
open("stamp.txt", "w").write(str(time.time_ns()))
time.sleep(0.1)
print("once")
"""


def test_repeats_run_with_no_recorder_and_show_which_outputs_vary(tmp_path):
    result = recorded(tmp_path, TIMED, "--repeat", 3)
    assert (result.stdout, result.stderr) == ("once\n", "")
    repeats = rows("show", "repeats", tmp_path / "run")
    assert [row["repeat"] for row in repeats] == [1, 2, 3]
    for row in repeats:
        assert 0 < row["cpu_seconds"] < row["elapsed_seconds"] - 0.05 and 90e6 < row["peak_bytes"] < 115e6
    noted = rows("show", "outputs", tmp_path / "run")
    assert [row["file"] for row in noted if row["note"] == "unstable"] == ["stamp.txt"]
    proof(tmp_path)
    assert len(rows("show", "repeats", tmp_path / "after")) == 3


def test_each_stage_of_one_command_has_its_own_repeats(tmp_path):
    write(tmp_path / "short.py", "")
    write(
        tmp_path / "long.py",
        """
        import time
        from stagescope_recorder import stage
        with stage("nap"):
            time.sleep(0.2)
        time.sleep(0.1)
        """,
    )
    command = ["sh", "-c", '"$0" short.py && "$0" long.py', sys.executable]
    stagescope("record", "--dir", "run", "--repeat", 2, "--", *command, cwd=tmp_path)
    times = {
        (row["stage"], row["repeat"]): row["elapsed_seconds"]
        for row in rows("show", "repeats", tmp_path / "run")
    }
    assert len(times) == 6 and 0.2 <= times["nap", 2] <= times["long.py", 2] - 0.1
    assert not (tmp_path / "profile_run").exists()


@pytest.mark.parametrize(
    ("instead", "words"),
    [
        ("exit('it is there')", "Repeat 1 ended with exit code 1, and said it is there"),
        ("exit()", "skipped some of the work"),
    ],
)
def test_a_repeat_that_fails_or_skips_the_work_is_not_counted(tmp_path, instead, words):
    write(tmp_path / "state", "new")
    source = f"if open('state').read() == 'done': {instead}\nopen('state', 'w').write('done')"
    assert words in recorded(tmp_path, source, "--repeat", 2).stderr
    assert rows("show", "repeats", tmp_path / "run") == []
    assert rows("show", "stages", tmp_path / "run")[0]["status"] == "complete"


@pytest.mark.parametrize("method", ["fork", "forkserver"])
def test_the_repeats_of_a_block_have_the_work_of_a_pool_that_outlives_it(tmp_path, method):
    source = f"""
        import multiprocessing, time
        from stagescope_recorder import stage
        def burn(seconds):
            block, end = b"x" * 80_000_000, time.process_time() + seconds
            while time.process_time() < end: pass
        if __name__ == "__main__":
            pool = multiprocessing.get_context({method!r}).Pool(1)
            with stage("heavy"):
                pool.apply(burn, [0.3])
    """
    recorded(tmp_path, source, "--repeat", 1)
    (repeat,) = rows("show", "repeats", tmp_path / "run", "--stage", "heavy")
    assert repeat["cpu_seconds"] > 0.25 and repeat["peak_bytes"] > 80e6


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_worker_that_grows_fails_the_gate(tmp_path, method):
    source = f"""
        import multiprocessing, sys
        from concurrent.futures import ProcessPoolExecutor
        def work(megabytes):
            return len(b"x" * (megabytes << 20)) > 0
        if __name__ == "__main__":
            with ProcessPoolExecutor(1, multiprocessing.get_context({method!r})) as pool:
                print(pool.submit(work, 50).result())
    """
    recorded(tmp_path, source, "--repeat", 2)
    said = proof(tmp_path, source.replace("50", "300"), "--fail-over", "peak_bytes=20", code=3)
    assert "peak_bytes grew" in said and "Proven" in said


def test_time_between_the_stages_counts_in_the_total_and_its_gate(tmp_path):
    write(tmp_path / "job.py", "")
    for run, pause in [("a", 0), ("b", 0.5)]:
        command = ["sh", "-c", f'"$0" job.py one; sleep {pause}; "$0" job.py two', sys.executable]
        stagescope("record", "--dir", run, "--repeat", 5, "--", *command, cwd=tmp_path)
    summary = stagescope("diff", "a", "b", "--fail-over", "elapsed_seconds=50", cwd=tmp_path, code=3).stdout
    assert "All stages together: elapsed_seconds grew" in summary and re.search(
        "repeats: .*× slower", summary
    )


def with_repeats(run, folder, elapsed, queued=0.0):
    """A copy of the run whose repeats took these times."""
    shutil.copytree(run, folder)
    manifest = json.loads((folder / "stagescope.json").read_text())
    manifest["recordings"][0]["repeats"] = manifest["recordings"][0]["command_repeats"] = [
        {"elapsed_seconds": time + queued, "queued_seconds": queued, "cpu_seconds": time, "peak_bytes": 1e8}
        for time in elapsed
    ]
    (folder / "stagescope.json").write_text(json.dumps(manifest))
    return folder


USUAL = [2.0, 2.1, 1.9, 2.05, 1.95]


@pytest.mark.parametrize(
    ("elapsed", "queued", "verdict", "words", "code"),
    [
        ([time / 2.3 for time in USUAL], 0, "faster", "Faster: s is 2.3× faster (2.1 to 2.5).", 0),
        ([time * 1.2 for time in USUAL], 0, "slower", "Slower: s is 1.20× slower (1.11 to 1.30).", 3),
        ([2.0, 2.1, 1.9, 2.05, 9.0], 0, "unconfirmed", "the speed", 0),
        ([1.5, 2.0, 2.6, 3.3, 3.9], 0, "unconfirmed", "the speed", 0),
        (USUAL, 2.0, "unconfirmed", "1.00× the speed", 0),
        (USUAL, 0, "same", "1.00× the speed (0.92 to 1.08)", 0),
    ],
)
def test_verdicts_and_time_gates_come_from_the_repeats(tmp_path, elapsed, queued, verdict, words, code):
    recorded(tmp_path, "")
    runs = (
        with_repeats(tmp_path / "run", tmp_path / "a", USUAL),
        with_repeats(tmp_path / "run", tmp_path / "b", elapsed, queued),
    )
    (stage,) = rows("diff", *runs)
    assert (stage["verdict"], stage["judged_by"]) == (verdict, "elapsed_seconds")
    assert stage["speedup_low"] < stage["speedup"] < stage["speedup_high"]
    assert words in stagescope("diff", *runs, "--fail-over", "elapsed_seconds=10", code=code).stdout
    assert "only one run has repeats: s." in stagescope("diff", tmp_path / "run", runs[1]).stdout


@pytest.mark.parametrize(
    "damage", [{"repeats": [{"elapsed_seconds": -1}]}, {"repeats": 3}, {"outputs": [{"file": 1}]}]
)
def test_damaged_notes_are_named(tmp_path, damage):
    recorded(tmp_path, "")
    manifest = json.loads((tmp_path / "run/stagescope.json").read_text())
    manifest["recordings"][0] |= damage
    (tmp_path / "run/stagescope.json").write_text(json.dumps(manifest))
    assert f"no valid '{next(iter(damage))}'" in stagescope("show", "stages", tmp_path / "run").stderr


def test_a_stored_run_keeps_its_outputs_and_repeats():
    run = ROOT / "tests/stored/outputs-and-repeats/run"
    assert [
        (row["stage"], row["file"], row["bytes"], row["note"]) for row in rows("show", "outputs", run)
    ] == [
        ("job.py one", "one.txt", 3, None),
        ("job.py two", "(standard output)", 20, "unstable"),
        ("job.py two", "two.txt", 3, None),
    ]
    assert len(rows("show", "repeats", run)) == 4
    assert "Elapsed, over the repeats" in stagescope("diff", run, run).stdout


def test_a_line_that_is_no_longer_met_by_a_sample_is_faster_and_not_gone(tmp_path):
    source = "import time\nPAUSE = 0.6\nif PAUSE:\n    time.sleep(PAUSE)\ntime.sleep(0.1)\nprint(1)\n"
    recorded(tmp_path, source)
    write(tmp_path / "job.py", "# tuned\n" + source.replace("0.6", "0"))
    lines = rows("prove", "run", "--dir", "after", "--view", "lines", cwd=tmp_path)
    assert [lines[0][name] for name in ("site_before", "site_after", "verdict")] == [
        "job.py:4",
        "job.py:5",
        "faster",
    ]
    assert rows("diff", "after", "run", "--view", "lines", cwd=tmp_path)[0]["verdict"] == "slower"


def test_work_that_only_moves_out_of_a_table_call_is_no_gain(tmp_path):
    source = DAF + "import time\nt = Daf(cols=['a'], lol=[[1]])\ndef work(row):\n"
    source += "    end = time.monotonic() + 0.5\n    while time.monotonic() < end: pass\nprint(1)\n"
    recorded(tmp_path, source + "t.select_where(work)\n")
    write(tmp_path / "job.py", source + "work(t.lol[0])\n")
    assert rows("prove", "run", "--dir", "after", cwd=tmp_path)[0]["judged_by"] == "seconds"


def test_rows_scanned_counts_the_calls_that_go_through_a_table(tmp_path):
    recorded(
        tmp_path,
        DAF
        + """\
t = Daf(cols=["k"], lol=[[i] for i in range(100)], keyfield="k")
[t.select_where(lambda r: r["k"] == k) for k in range(7)]
[(t.select_record(k), t[k, "k"], len(t)) for k in range(50)]
t.to_csv_file("t.csv")
Daf.from_csv("t.csv"), Daf.from_csv("t.csv")
""",
    )
    lines = {row["site"]: row["self_rows_scanned"] for row in rows("show", "lines", tmp_path / "run")}
    assert [lines[f"job.py:{line}"] for line in range(2, 7)] == [0, 700, 0, 100, 200]
    assert rows("show", "stages", tmp_path / "run")[0]["rows_scanned"] == 1000


TUNED = (
    DAF
    + """\
import functools
table = Daf(cols=["k", "v"], lol=[[i, i % 5] for i in range(2000)])
@functools.cache
def count(v):
    return len(table.select_where(lambda r: r["v"] == v))
counts = [count(i % 5) for i in range(19)]
known = set(range(12_000))
hits = sum(-i in known for i in range(12_000))
big = Daf(cols=["text"], lol=[[str(i) * 200] for i in range(40_000)])
rows = len(big)
del big
block = b"x" * 50_000_000
import time; time.sleep(0.05)
print(counts, hits, rows)
"""
)
REGRESSIONS = {
    "a dropped cache": (
        "@functools.cache",
        "",
        r"rows_scanned grew.*Grew most: job.py:6 count \(\+28,000\)\.",
    ),
    "a set turned into a list": ("set(range", "list(range", r"cpu_seconds grew.*Grew most: job.py:9 [^,]*\."),
    "a table kept alive": ("del big", "pass", r"peak_bytes grew.*Grew most: job.py:1[03] "),
}


@pytest.mark.parametrize("regression", REGRESSIONS)
def test_the_recipe_of_the_manual_catches(tmp_path, regression):
    old, new, complaint = REGRESSIONS[regression]
    gates = re.findall(
        r"--fail-over \S+=\d+", (ROOT / "docs/ci.md").read_text().split("```sh")[2].split("```")[0]
    )
    for run, source in [("baseline", TUNED), ("current", TUNED.replace(old, new))]:
        write(tmp_path / "job.py", source)
        stagescope("record", "--dir", run, "--repeat", 5, "--", sys.executable, "job.py", cwd=tmp_path)
    result = stagescope(
        "diff",
        "baseline",
        "current",
        "--same-outputs",
        *" ".join(gates).split(),
        cwd=tmp_path,
        code=3,
    )
    assert re.search(complaint, result.stdout) and result.stdout.startswith("Outputs: 1 identical")
