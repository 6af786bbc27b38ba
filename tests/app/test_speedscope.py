"""Speedscope files: those of the real py-spy and pyinstrument, small ones with known sums, and our own."""

import gzip
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import PLAIN_RUN, python, rows, stagescope, write
from tracing import traced

SCHEMA = "https://www.speedscope.app/file-format-schema.json"

JOB = """
    import time

    from tools import text

    def descend(depth):
        if depth:
            return descend(depth - 1)
        time.sleep(0.3)

    descend(20)
    text.churn(0.6)
"""
TEXT = """
    import json
    import time

    def churn(seconds):
        end = time.time() + seconds
        while time.time() < end:
            json.dumps([{"n": n} for n in range(2000)], indent=1)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write(folder / "job.py", JOB)
    write(folder / "tools/__init__.py", "")
    write(folder / "tools/text.py", TEXT)
    return folder


def py_spy(output, *arguments):
    command = [Path(sys.executable).with_name("py-spy"), "record", "--idle", "-f", "speedscope", "-o", output]
    # It can exit with 1 after writing its file, when the program has ended before it waits for it.
    result = subprocess.run([*command, *arguments], capture_output=True, text=True)
    assert output.exists(), result.stderr
    return output


def pyinstrument(output, script):
    # If a sample falls before the script starts, pyinstrument writes that one alone.
    for _ in range(40):
        options = ["-i", "0.005", "-r", "speedscope", "-o", output]
        python("-m", "pyinstrument", *options, script.name, cwd=script.parent)
        if any(frame["file"] == script.name for frame in json.loads(output.read_text())["shared"]["frames"]):
            break


def by(key, *arguments):
    return {row[key]: row for row in rows(*arguments)}


def sampled(path, stacks, unit="seconds", **changes):
    """`stacks` maps frames such as "main@app:3 parse@app:9" to a weight."""
    names = list(dict.fromkeys(name for stack in stacks for name in stack.split()))
    frames = []
    for name in names:
        function, module, line = name.replace(":", "@").split("@")
        frames.append({"name": function, "file": f"/project/{module}.py", "line": int(line)})
    profile = {
        "type": "sampled",
        "name": "main",
        "unit": unit,
        "samples": [[names.index(name) for name in stack.split()] for stack in stacks],
        "weights": list(stacks.values()),
    }
    return write(
        path, json.dumps({"$schema": SCHEMA, "shared": {"frames": frames}, "profiles": [profile | changes]})
    )


def evented(path, *events):
    """Each event is a type, a frame (0 for f, 1 for g) and a time in milliseconds."""
    frames = [{"name": "f", "file": "app.py", "line": 1}, {"name": "g", "file": "app.py", "line": 5}]
    listed = [dict(zip(("type", "frame", "at"), event, strict=True)) for event in events]
    profile = {"type": "evented", "name": "main", "unit": "milliseconds", "events": listed}
    return write(path, json.dumps({"$schema": SCHEMA, "shared": {"frames": frames}, "profiles": [profile]}))


def test_a_file_of_py_spy_gives_the_sums_of_its_samples(project, tmp_path):
    file = py_spy(tmp_path / "job.json", "--", sys.executable, project / "job.py")
    raw = json.loads(file.read_text())
    frames = raw["shared"]["frames"]
    samples = [
        ([frames[index] for index in stack], weight)
        for profile in raw["profiles"]
        for stack, weight in zip(profile["samples"], profile["weights"], strict=True)
    ]

    def seconds_under(name):
        return pytest.approx(
            sum(weight for stack, weight in samples if any(f["name"] == name for f in stack))
        )

    functions = by("function", "show", "functions", file)
    for name, module in [("descend", "job.py"), ("churn", "tools.text"), ("dumps", "json")]:
        assert (functions[name]["module"], functions[name]["seconds"]) == (module, seconds_under(name))
    lines = by("site", "show", "lines", file)
    assert {site.split(":")[0] for site in lines} <= {"job.py", "tools", "tools.text"}
    assert lines["job.py:8"]["self_seconds"] == lines["job.py:10"]["seconds"] > 0
    assert lines["tools.text:7"]["self_seconds"] >= functions["dumps"]["seconds"] - 1e-9
    [stage] = rows("show", "stages", file)
    assert stage["stack_seconds"] == pytest.approx(sum(weight for _, weight in samples))
    assert (stage["stage"], stage["elapsed_seconds"], lines["job.py:8"]["measured"]) == (
        "job",
        None,
        "sampled",
    )


def test_py_spys_subprocesses_are_processes_and_their_command_lines_are_not_shown(project, tmp_path):
    parent = write(
        tmp_path / "parent.py",
        f"import subprocess, sys\nsubprocess.run([sys.executable, {str(project / 'job.py')!r}, '--token=hunter2'])\n",
    )
    file = py_spy(tmp_path / "all.json", "--subprocesses", "--", sys.executable, parent)
    assert "hunter2" in file.read_text()
    assert len({row["pid"] for row in rows("show", "processes", file)}) == 2
    stagescope("export", file, "-o", tmp_path / "out.json")
    for text in (stagescope("show", "stacks", file).stdout, (tmp_path / "out.json").read_text()):
        assert "descend" in text and "hunter2" not in text


def test_a_file_of_pyinstrument_gives_its_duration(project, tmp_path):
    file = tmp_path / "job.speedscope.json"
    pyinstrument(file, project / "job.py")
    events = json.loads(file.read_text())["profiles"][0]["events"]
    [stage] = rows("show", "stages", tmp_path)
    assert stage["stack_seconds"] == pytest.approx(events[-1]["at"] - events[0]["at"])
    assert stage["elapsed_seconds"] >= stage["stack_seconds"] - 1e-9
    functions = by("function", "show", "functions", tmp_path)
    assert functions["descend"]["seconds"] + functions["churn"]["seconds"] <= stage["stack_seconds"] + 1e-9
    assert functions["descend"]["seconds"] >= functions["sleep"]["seconds"] > 0
    assert functions["churn"]["measured"] == "sampled"


def test_recursion_counts_once(tmp_path):
    file = sampled(tmp_path / "s.json", {"f@a:1 g@a:5 f@a:1 g@a:5 f@a:2": 3, "f@a:1 g@a:6": 2, "f@a:2": 1})
    figures = [
        (row["function"], row["seconds"], row["self_seconds"]) for row in rows("show", "functions", file)
    ]
    assert figures == [("f", 6, 4), ("g", 5, 2)]
    lines = {row["site"]: (row["seconds"], row["self_seconds"]) for row in rows("show", "lines", file)}
    assert lines == {"a.py:1": (5, 0), "a.py:2": (4, 4), "a.py:5": (3, 0), "a.py:6": (2, 2)}
    tree = [(row["depth"], row["function"], row["seconds"]) for row in rows("show", "stacks", file)]
    assert tree == [(0, "f", 6), (1, "g", 5), (2, "f", 3), (3, "g", 3), (4, "f", 3)]


def test_events_are_exact_and_leave_out_the_gaps_between_calls(tmp_path):
    opened = [("O", 0, 0), ("O", 1, 100), ("C", 1, 400), ("C", 0, 500), ("O", 1, 900), ("C", 1, 1000)]
    file = evented(tmp_path / "e.json", *opened)
    functions = by("function", "show", "functions", file)
    assert [
        functions[name][column] for name in "fg" for column in ("seconds", "self_seconds")
    ] == pytest.approx([0.5, 0.2, 0.4, 0.4])
    assert functions["f"]["measured"] == "exact"
    assert rows("show", "stages", file)[0]["elapsed_seconds"] == 1


@pytest.mark.parametrize("seed", range(5))
def test_random_stacks_give_a_plain_count_and_survive_an_export(seed, tmp_path):
    dice = random.Random(seed)
    frames = [
        f"{function}@{module}:{10 * number + line}"
        for module in "ab"
        for number, function in enumerate("fgh")
        for line in (1, 2)
    ]
    stacks = {
        " ".join(["main@app:1", *dice.choices(frames, k=dice.randrange(9))]): dice.randrange(1, 99)
        for _ in range(200)
    }
    file = sampled(tmp_path / "s.json", stacks)
    for row in rows("show", "functions", file):
        name = f"{row['function']}@{row['module'].removesuffix('.py')}:"
        assert row["seconds"] == sum(weight for stack, weight in stacks.items() if name in stack)
        assert row["self_seconds"] == sum(
            weight for stack, weight in stacks.items() if name in stack.split()[-1]
        )
    stagescope("export", file, "-o", tmp_path / "out.json")
    for view in ("functions", "lines", "stacks"):
        unordered = [sorted(map(str, rows("show", view, path))) for path in (file, tmp_path / "out.json")]
        assert unordered[0] == unordered[1]


def test_the_files_of_a_folder_are_stages_that_can_be_compared(tmp_path):
    sampled(tmp_path / "load.speedscope.json", {"main@app:1 read@app:5": 4})
    zipped = sampled(tmp_path / "sum.speedscope.json.gz", {"main@app:2 add@app:9": 1, "main@app:2": 2})
    zipped.write_bytes(gzip.compress(zipped.read_bytes()))
    shutil.copy(tmp_path / "load.speedscope.json", tmp_path / "load2.speedscope.json")
    table = by("function", "compare", "functions", tmp_path)
    assert {name: (row["load"], row["sum"]) for name, row in table.items()} == {
        "read": (4, None),
        "add": (None, 1),
        "main": (0, 2),
    }
    assert by("site", "compare", "lines", tmp_path, "--metric", "seconds")["app.py:2"]["sum"] == 3
    assert [(row["function"], row["load"]) for row in rows("compare", "stacks", tmp_path)][:2] == [
        ("main", 4),
        ("read", 4),
    ]
    assert "is a copy of load.speedscope.json" in stagescope("show", "problems", tmp_path).stdout
    assert "# Call stacks" in stagescope("combine", tmp_path).stdout


def test_a_diff_follows_lines_that_moved_and_judges_only_large_changes(tmp_path):
    sampled(tmp_path / "a/job.speedscope.json", {"main@app:1 slow@app:5": 8, "main@app:2 steady@app:9": 1})
    sampled(tmp_path / "b/job.speedscope.json", {"main@app:3 slow@app:7": 1, "main@app:4 steady@app:11": 1.2})
    before, after = tmp_path / "a", tmp_path / "b"
    lines = by("function", "diff", before, after, "--view", "lines")
    assert [lines["slow"][name] for name in ("site_before", "site_after", "verdict")] == [
        "app.py:5",
        "app.py:7",
        "faster",
    ]
    assert lines["steady"]["verdict"] == "unconfirmed"
    tree = rows("diff", before, after, "--view", "stacks")
    assert [(row["depth"], row["function"]) for row in tree] == [(0, "main"), (1, "slow"), (1, "steady")]
    assert "Faster: job" in stagescope("diff", before, after, "--fail-over", "stack_seconds=10").stdout
    assert (
        "Grew most: app.py:5 slow"
        in stagescope("diff", after, before, "--fail-over", "stack_seconds=10", code=3).stderr
    )
    assert "no such figure" in stagescope("diff", after, before, "--fail-over", "seconds=10", code=1).stderr


@pytest.mark.parametrize(
    ("unit", "gate", "column"), [("bytes", "stack_bytes", "bytes"), ("none", "samples", "samples")]
)
def test_a_diff_and_a_gate_need_no_time(tmp_path, unit, gate, column):
    before = sampled(tmp_path / "a/job.speedscope.json", {"main@app:1 load@app:5": 4_000_000}, unit)
    after = sampled(tmp_path / "b/job.speedscope.json", {"main@app:1 load@app:5": 12_000_000}, unit)
    assert (
        by("function", "diff", before, after, "--view", "functions")["load"][f"self_{column}_percent"] == 200
    )
    assert "app.py:5" in stagescope("diff", before, after, "--fail-over", f"{gate}=50", code=3).stderr
    stagescope("diff", after, before, "--fail-over", f"{gate}=50")


def test_stacks_join_the_profile_of_the_same_stage(tmp_path):
    run = shutil.copytree(PLAIN_RUN, tmp_path / "run")
    sampled(run / "load.speedscope.json", {"main@app:1": 2})
    stages, alone = by("stage", "show", "stages", run), by("stage", "show", "stages", PLAIN_RUN)
    assert [stages[name]["stack_seconds"] for name in ("load", "clean")] == [2, None]
    assert all(stages[name].items() >= alone[name].items() for name in alone)


def test_an_export_of_profiles_has_a_stack_for_each_call_site(tmp_path):
    file = tmp_path / "run.speedscope.json"
    stagescope("export", PLAIN_RUN, "-o", file)
    exported = by("stage", "show", "stages", file)
    for stage in rows("show", "stages", PLAIN_RUN):
        assert exported[stage["stage"]]["stack_seconds"] == pytest.approx(stage["daf_seconds"], abs=1e-3)
    top = rows("show", "sites", PLAIN_RUN)[0]
    line = rows("show", "lines", file)[0]
    assert (line["site"], line["measured"]) == (top["site"], "exact")
    stagescope("export", PLAIN_RUN, "-o", file, "--metric", "calls", "--stage", "load")
    assert [row["samples"] for row in rows("show", "stages", file)] == [
        by("stage", "show", "stages", PLAIN_RUN)["load"]["calls"]
    ]
    assert (
        "they have daf_seconds" in stagescope("export", PLAIN_RUN, "-o", file, "--metric", "x", code=2).stderr
    )


def test_an_export_of_a_trace_adds_up_to_its_calls(tmp_path):
    trace = traced(tmp_path / "run", "job")
    stagescope("export", trace, "-o", tmp_path / "io.json", "--metric", "bytes")
    written = by("name", "show", "io-calls", trace)["write"]["bytes"]
    assert by("function", "show", "functions", tmp_path / "io.json")["write"]["bytes"] == written > 0


def test_an_export_neither_overwrites_a_run_nor_counts_beside_it(tmp_path):
    file = sampled(tmp_path / "job.speedscope.json", {"main@app:1": 2})
    text = file.read_text()
    stagescope("export", tmp_path, "-o", file, code=1)
    stagescope("export", tmp_path, "-o", tmp_path / "all.speedscope.json")
    assert file.read_text() == text
    assert [row["stack_seconds"] for row in rows("show", "stages", tmp_path)] == [2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_indented_and_saved_by_an_editor_is_the_same(tmp_path, encoding):
    file = sampled(tmp_path / "job.speedscope.json", {"main@app:1 lésé@app:5": 2})
    clean = rows("show", "stacks", file)
    file.write_text(
        json.dumps(json.loads(file.read_text()), indent=2, ensure_ascii=False), encoding, newline="\r\n"
    )
    assert rows("show", "stacks", file) == clean


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"unit": "furlongs"}, "profiles[0].unit is not"),
        ({"type": "other"}, "profiles[0].type is neither"),
        ({"samples": None}, "profiles[0].samples is missing"),
        ({"samples": [[7]]}, "profiles[0].samples[0] names a frame that"),
        ({"samples": [[0] * 5000]}, "deeper than the limit of 4,096"),
        ({"weights": []}, "has 0 items for 1 samples"),
        ({"weights": [-1]}, "profiles[0].weights[0] is not a number"),
        ({"weights": [1e300]}, "more than the limit"),
    ],
)
def test_bad_samples_are_named(tmp_path, changes, cause):
    file = sampled(tmp_path / "bad.speedscope.json", {"main@app:1": 1}, **changes)
    complaint = stagescope("show", "functions", file, code=1).stderr
    assert cause in complaint and file.name in complaint


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([("O", 0, 5), ("C", 0, 4)], "events[1] has no time, or one before"),
        ([("O", 0, 0), ("C", 1, 4)], "events[1] neither opens"),
        ([("O", 0, 0), ("O", 1, 1), ("C", 1, 2)], "end before 'f' is closed"),
    ],
)
def test_bad_events_are_named(tmp_path, events, cause):
    assert cause in stagescope("show", "functions", evented(tmp_path / "bad.json", *events), code=1).stderr


def test_a_cut_file_makes_its_run_incomplete(tmp_path):
    good = sampled(tmp_path / "run/a.speedscope.json", {"main@app:1": 1})
    write(tmp_path / "run/b.speedscope.json", good.read_text()[:150])
    assert "b.speedscope.json:1: is not whole JSON" in stagescope("show", "lines", good.parent, code=1).stderr
    gate = ["--skip-damaged", "--fail-over", "stack_seconds=10"]
    assert "incomplete" in stagescope("diff", good, good.parent, *gate, code=1).stderr


def test_workers_sampled_in_another_execution_do_not_add_to_a_stages_processes(tmp_path):
    run = shutil.copytree(PLAIN_RUN, tmp_path / "run")
    file = sampled(run / "load.speedscope.json", {"main@app:1": 2})
    data = json.loads(file.read_text())
    data["profiles"] = [data["profiles"][0] | {"name": f"Process {pid} Thread 1"} for pid in (1, 2, 3)]
    file.write_text(json.dumps(data))
    load = by("stage", "show", "stages", run)["load"]
    assert load.items() >= (by("stage", "show", "stages", PLAIN_RUN)["load"] | {"stack_seconds": 6}).items()
    assert by("stage", "show", "processes", run)["load"]["stack_seconds"] == 6


def test_pyinstrument_names_the_same_code_alike_wherever_it_is_checked_out(tmp_path):
    method = "    def run(self):\n        time.sleep(0.02)\n"
    for checkout in (tmp_path / "one", tmp_path / "two"):
        write(checkout / "tools/util.py", f"import time\nclass A:\n{method}class B:\n{method}")
        write(checkout / "main.py", "from tools import util\nutil.A().run()\nutil.B().run()\n")
        pyinstrument(checkout / "s.json", checkout / "main.py")
        names = {(row["module"], row["function"]) for row in rows("show", "functions", checkout / "s.json")}
        assert names >= {("tools.util", "run"), ("tools.util", "run #2"), ("main.py", "<module>")}


def test_native_code_and_lambdas_are_part_of_the_line_that_calls_them(tmp_path):
    file = sampled(
        tmp_path / "s.json", {"start@libc:0 f@app:3 f.<locals>.<lambda>@app:3 wait4@libc:0": 2, "f@app:3": 1}
    )
    file.write_text(file.read_text().replace("libc.py", "libc.so.6"))
    assert [(row["site"], row["function"], row["self_seconds"]) for row in rows("show", "lines", file)] == [
        ("app.py:3", "f", 3)
    ]


def test_rows_that_were_weighed_in_other_units_get_no_verdict(tmp_path):
    before = sampled(tmp_path / "a/job.speedscope.json", {"main@app:1": 9})
    after = sampled(tmp_path / "b/job.speedscope.json", {"main@app:1": 9}, "none")
    for view in ("stages", "lines", "functions", "stacks"):
        assert [row["verdict"] for row in rows("diff", before, after, "--view", view)] == ["incomplete"]


def test_an_export_keeps_every_stage_and_its_status(tmp_path):
    run = tmp_path / "run"
    program = "from daffodil.daf import Daf; Daf(); exit(3)"
    stagescope("record", "--dir", run, "--stage", "s", "--", sys.executable, "-c", program, code=3)
    traced(run, "io")
    stagescope("export", run, "-o", tmp_path / "out.json", "--metric", "daf_seconds")
    stages = by("stage", "show", "stages", tmp_path / "out.json")
    assert (stages["s"]["status"], stages["io"]["stack_seconds"]) == ("failed", None)


def test_a_subfolder_of_stacks_is_no_gap_in_a_run_of_profiles(tmp_path):
    run = shutil.copytree(PLAIN_RUN, tmp_path / "run", ignore=shutil.ignore_patterns("*.json"))
    sampled(run / "stacks/load.speedscope.json", {"main@app:1": 2})
    assert stagescope("diff", run, run, "--fail-over", "calls=0").stderr == ""
