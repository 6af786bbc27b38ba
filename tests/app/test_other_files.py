"""Files of other samplers, and files that are whole in form but cannot be right."""

import gzip
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from program import PLAIN_RUN, ROOT, python, rows, stagescope, write

SHORT_CALLS = """
    import time
    class Parser:
        def run(self): time.sleep(0.003)
    def price(): time.sleep(0.001)
    spent = {Parser().run: 0, price: 0}
    for _ in range(250):
        for step in spent:
            start = time.perf_counter()
            step()
            spent[step] += time.perf_counter() - start
    open("spent", "w").write(str(list(spent.values())))
    """


def functions_of(path):
    return {row["function"]: row for row in rows("show", "functions", path)}


@pytest.mark.parametrize(("renderer", "name"), [("session", "job.pyisession"), ("json", "job.json")])
def test_pyinstruments_own_files_keep_short_calls(tmp_path, renderer, name):
    write(tmp_path / "job.py", SHORT_CALLS)
    python("-m", "pyinstrument", "-i", "0.0002", "-r", renderer, "-o", name, "job.py", cwd=tmp_path)
    functions = functions_of(tmp_path / name)
    found = [functions[function]["seconds"] for function in ("Parser.run", "price")]
    assert found == pytest.approx(json.loads((tmp_path / "spent").read_text()), rel=0.15)
    assert "main" not in functions
    assert [row["stage"] for row in rows("show", "stages", tmp_path / name)] == ["job"]


def test_its_speedscope_file_says_what_it_lacks(tmp_path):
    write(tmp_path / "job.py", "import time; time.sleep(0.05)")
    python("-m", "pyinstrument", "-r", "speedscope", "-o", "job.speedscope.json", "job.py", cwd=tmp_path)
    assert "under 1 %" in stagescope("show", "stages", tmp_path).stderr


def test_austins_two_accounts_of_one_time_are_not_added(tmp_path):
    def profile(name, weights, unit="microseconds"):
        samples = [[frame] for frame in range(len(weights))]
        return {"type": "sampled", "name": name, "unit": unit, "samples": samples, "weights": weights}

    profiles = [
        profile("CPU time profile for 7:0:7", [1e6]),
        profile("Wall time profile for 7:0:7", [1e6, 5e5]),
        profile("Memory allocation profile for 7:0:7", [800], "bytes"),
        profile("Memory release profile for 7:0:7", [300], "bytes"),
        profile("CPU time profile for 8:0:8", [2e6]),
    ]
    frames = [{"name": name, "file": "job.py", "line": 1} for name in ("spin", "nap")]
    write(tmp_path / "s.speedscope.json", json.dumps({"shared": {"frames": frames}, "profiles": profiles}))
    processes = {
        row["pid"]: (row["stack_seconds"], row["stack_bytes"]) for row in rows("show", "processes", tmp_path)
    }
    assert processes == {7: (1.5, 800), 8: (2, None)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.collapsed", "tid:7;job.py:<module>:9;job.py:parse:2 30\ntid:7;job.py:<module>:9 5\n"),
        ("s.folded", "\ufeff<module> (job.py:9);parse (job.py:2) 30 \r\n\r\n<module> (job.py:9) 5"),
        ("s.txt", "# austin: 3\nP7;T0:7;job.py:<module>:9;job.py:parse:2 30\nP7;T0:7;job.py:<module>:9 5\n"),
    ],
)
def test_collapsed_stacks(tmp_path, name, text):
    (tmp_path / name).write_text(text, newline="")
    found = {
        row["function"]: (row["site"], row["samples"]) for row in rows("show", "functions", tmp_path / name)
    }
    assert found == {"parse": ("job.py:2", 30), "<module>": ("job.py:9", 35)}


def test_collapsed_stacks_of_the_real_py_spy(tmp_path):
    write(
        tmp_path / "job.py", "import time\ndef spin():\n    while time.process_time() < 0.5: pass\nspin()\n"
    )
    spy = Path(sys.executable).with_name("py-spy")
    subprocess.run(
        [spy, "record", "-f", "raw", "-o", "s.folded", "--", sys.executable, "job.py"], cwd=tmp_path
    )
    counts = [int(line.split()[-1]) for line in (tmp_path / "s.folded").read_text().splitlines()]
    assert rows("show", "stages", tmp_path)[0]["samples"] == sum(counts)
    assert functions_of(tmp_path)["spin"]["site"] == "job.py:3"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("s.collapsed", "a;b 3\na;b\n", "2: does not end in a blank and a count"),
        ("s.collapsed", "a;b -3\n", "1: does not end in a blank and a count"),
        ("s.collapsed", "a;" * 5000 + "b 1\n", "deeper than the limit"),
        (
            "s.pyisession",
            '{"duration": 1, "frame_records": [[["f"], -1]]}',
            "frame_records[0][1] is not a time",
        ),
        ("s.pyisession", '{"duration": 1, "frame_records": [3]}', "frame_records[0] does not start"),
    ],
    ids=range(5),
)
def test_damage_is_named(tmp_path, name, text, cause):
    assert cause in stagescope("show", "stages", write(tmp_path / name, text), code=1).stderr


@pytest.mark.parametrize(("kind", "checksum"), [("gz", -6), ("bz2", -3), ("xz", -30)])
@pytest.mark.parametrize("damage", ["checksum", "end"])
def test_an_archive_is_read_to_its_checksum(tmp_path, kind, checksum, damage):
    file = tmp_path / f"run.tar.{kind}"
    with tarfile.open(file, f"w:{kind}") as archive:
        archive.add(PLAIN_RUN, "run")
    assert rows("show", "methods", file) == rows("show", "methods", PLAIN_RUN)
    content = bytearray(file.read_bytes())
    content[checksum] ^= damage == "checksum"
    file.write_bytes(content[:-4] if damage == "end" else content)
    assert "cannot be unpacked" in stagescope("show", "methods", file, code=1).stderr


def test_a_checksum_far_behind_the_last_file_is_reached(tmp_path):
    with tarfile.open(tmp_path / "run.tar", "w") as archive:
        archive.add(PLAIN_RUN, "run")
    content = bytearray(gzip.compress((tmp_path / "run.tar").read_bytes() + bytes(3 << 20)))
    content[-6] ^= 1
    (tmp_path / "run.tgz").write_bytes(content)
    assert "checksum" in stagescope("show", "methods", tmp_path / "run.tgz", code=1).stderr


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda process: process.update(end_ns=process["start_ns"] - 1), "end_ns"),
        (lambda process: process.update(ns=10**12), ".ns"),
        (lambda process: process["samples"][0].__setitem__(0, 60_000), "samples[0][0]"),
        (lambda process: process["calls"][0].update(first_ns=9, last_ns=5), "last_ns"),
        (lambda process: process["calls"][0].update(max_rows=10**9), "max_rows"),
    ],
)
def test_a_recording_with_impossible_figures_is_damaged(tmp_path, change, place):
    [file] = (ROOT / "tests/stored/killed-job/run").glob("good_*.recording.json")
    content = json.loads(file.read_text())
    change(content["processes"][0])
    damaged = write(tmp_path / file.name, json.dumps(content))
    assert place in stagescope("show", "stages", damaged, code=1).stderr


@pytest.mark.parametrize(
    "command", ["export -o", "report -o", "combine -o", "combine --data", "--screenshot"]
)
def test_no_command_writes_its_result_over_source(tmp_path, command):
    shutil.copytree(PLAIN_RUN, tmp_path / "run")
    source = write(tmp_path / "job.py", "print(1)")
    stagescope(*command.split(), "job.py", "run", cwd=tmp_path, code=2)
    assert source.read_text() == "print(1)"


@pytest.mark.parametrize(
    "stack",
    [
        "_run (runpy.py:8);<module> (job.py:9);clean (steps/tidy.py:2);apply (pandas/core/frame.py:70) 5",
        "runpy.py:_run:8;job.py:<module>:9;tidy.py:clean:2;frame.py:DataFrame.apply:70 5",
        "<module> (certifi/core.py:16) 1\n<module> (job.py:9);clean (steps/tidy.py:2);apply (pandas/core/frame.py:70) 5",
    ],
)
def test_short_paths_are_told_apart_by_what_lies_with_the_script(tmp_path, stack):
    stacks = write(tmp_path / "s.collapsed", stack + "\n")
    assert "script is not found" in stagescope("show", "lines", stacks, cwd=tmp_path).stderr
    for file in ("job.py", "steps/tidy.py", "env/pyvenv.cfg", "env/pandas/core/frame.py"):
        write(tmp_path / file, "")
    found = {
        row["function"]: row["self_samples"]
        for row in rows("show", "lines", stacks)
        if "certifi" not in row["site"]
    }
    assert found == {"clean": 5, "<module>": 0}
