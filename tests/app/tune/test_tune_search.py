"""How `tune` judges edits. The jobs sleep, so that a gain is the same on any machine."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest
from program import PROGRAM, python, rows, stagescope, write
from proving import files_in
from recording import recorded
from tuning import patch_file, tuned

JOB = """\
import time
def first():
    time.sleep(0.4)
    return 1
def second():
    time.sleep(0.1 * 3)
    return 2
open("out.txt", "w").write(str(first() + second()))
"""
FASTER = ("0.4", "0.01")


def test_a_gain_is_printed_as_a_diff_that_git_takes_and_no_file_is_edited(tmp_path):
    recorded(tmp_path, JOB)
    options = patch_file(tmp_path, "a.diff", JOB, *FASTER)
    before = files_in(tmp_path, but=())
    result = stagescope("tune", "run", *options, cwd=tmp_path)
    assert files_in(tmp_path, but=()) == before
    assert "kept    a.diff: its lines went from" in result.stderr and "Proven: each output" in result.stderr
    subprocess.run(["git", "apply", "-"], input=result.stdout, text=True, cwd=tmp_path, check=True)
    assert (tmp_path / "job.py").read_text() == JOB.replace(*FASTER)


def test_each_kind_of_bad_patch_is_dropped_and_the_good_one_is_written(tmp_path):
    source = JOB + "".join(f"step = {number}\n" for number in range(10, 16))
    edits = {
        "kept": FASTER,
        "differs": ("return 2", "return 3"),
        "slower": ("0.1 * 3", "0.1 * 6"),
        "idle": ("step = 10", "step = 9 + 1"),
        "raises": ("step = 11", "step = 1 / 0"),
        "broken": ("step = 12", "step = ("),
        "hangs": ("step = 13", "while True: time.sleep(1)"),
        "eats": ("step = 14", "step = [time.sleep(0.01) or b'x' * 2**25 for _ in range(90)]"),
    }
    options = [word for name, edit in edits.items() for word in patch_file(tmp_path, name, source, *edit)]
    result = tuned(tmp_path, source, "--write", *options, code=3)
    failing = dict.fromkeys(["raises", "broken", "hangs", "eats"], "fails")
    assert result["outcomes"] == {
        "kept": "kept",
        "differs": "differs",
        "slower": "slower",
        "idle": "slower",
        **failing,
    }
    assert "out.txt" in result["details"]["differs"] and "had not ended" in result["details"]["hangs"]
    assert "was stopped" in result["details"]["eats"]
    assert (tmp_path / "job.py").read_text() == source.replace(*FASTER)
    assert (tmp_path / "out.txt").read_text() == "3"
    assert result["gain"]["speedup"] > 1 and result["written"]


@pytest.mark.parametrize(
    ("source", "edit", "detail"),
    [
        (
            "import time\npause = 0.5\ndef work():\n    time.sleep(pause)\nwork()\nprint(1)\n",
            ("0.5", "0"),
            "its stage took",
        ),
        (
            "import time\none = b'x' * 2**27\nprint(len(one))\npass\ntwo = b'y' * 2**27\nprint(len(two))\n",
            ("pass", "del one"),
            "peak of memory fell",
        ),
    ],
    ids=["time", "memory"],
)
def test_a_gain_on_other_lines_is_found_and_an_idle_patch_does_not_share_it(tmp_path, source, edit, detail):
    options = patch_file(tmp_path, "good", source, *edit) + patch_file(
        tmp_path, "idle", source, "import time", "import os, time"
    )
    result = tuned(tmp_path, source, *options, code=3)
    assert result["outcomes"] == {"good": "kept", "idle": "slower"} and detail in result["details"]["good"]


def test_a_patch_that_only_moves_its_cost_is_not_hidden_by_a_good_one(tmp_path):
    source = (
        "import time\nitems = [time.sleep(0.1) for _ in range(4)]\nprint(len(list(items)))\ntime.sleep(0.9)\n"
    )
    options = patch_file(
        tmp_path, "lazy", source, "[time.sleep(0.1) for _ in range(4)]", "map(time.sleep, [0.1] * 4)"
    )
    options += patch_file(tmp_path, "good", source, "0.9", "0")
    assert tuned(tmp_path, source, *options, code=3)["outcomes"] == {"lazy": "slower", "good": "kept"}


def test_a_patch_that_pays_for_memory_with_time_does_not_take_a_good_one_with_it(tmp_path):
    source = "import time\nprint(len(b'x' * 2**27))\ntime.sleep(0.3)\n"
    options = patch_file(tmp_path, "small", source, "len(b'x' * 2**27)", "time.sleep(0.9) or 2**27")
    options += patch_file(tmp_path, "good", source, "0.3", "0")
    assert tuned(tmp_path, source, *options, code=3)["outcomes"] == {"small": "slower", "good": "kept"}


def test_a_new_decorator_is_judged_by_its_function_and_counts_once(tmp_path):
    source = "import functools, time\ndef work():\n    time.sleep(0.1)\nprint([work() for _ in range(4)])\n"
    edit = ("def work", "@functools.cache\ndef work")
    result = tuned(
        tmp_path,
        source,
        *patch_file(tmp_path, "a", source, *edit),
        *patch_file(tmp_path, "b", source, *edit),
        code=3,
    )
    assert result["outcomes"] == {"a": "kept", "b": "untried"} and "its lines went" in result["details"]["a"]


def test_a_patch_that_hangs_only_in_a_second_execution_is_stopped(tmp_path):
    source = "import os, time\ntime.sleep(0.1)\nos.path.exists('out')\nopen('out', 'w').write('1')\n"
    options = patch_file(tmp_path, "a", source, "time.sleep(0.1)", "time.sleep(9999 * os.path.exists('out'))")
    assert tuned(tmp_path, source, *options, code=3)["diff"] == ""


def test_a_diff_from_git_in_a_subfolder_may_add_a_package_and_edit_above(tmp_path):
    def git(*words, **options):
        return subprocess.run(
            ["git", *words], cwd=tmp_path, check=True, capture_output=True, text=True, **options
        ).stdout

    write(tmp_path / "work/keep", "")
    write(tmp_path / "src/job.py", JOB)
    git("init")
    git("add", ".")
    write(tmp_path / "src/job.py", JOB.replace("time.sleep(0.4)", "import rápido.core"))
    write(tmp_path / "src/rápido/__init__.py", "")
    write(tmp_path / "src/rápido/core.py", "x = 1\n")
    git("add", "-N", ".")
    git("apply", "-R", write(tmp_path / "work/my.diff", git("diff")))
    command = ["tune", "--write", "--patch", "my.diff", "--", sys.executable, "../src/job.py"]
    diff = stagescope(*command, cwd=tmp_path / "work", stdin=subprocess.DEVNULL).stdout
    assert sorted(file.name for file in (tmp_path / "src/rápido").iterdir()) == ["__init__.py", "core.py"]
    git("apply", "-R", "-", input=diff)
    assert (tmp_path / "src/job.py").read_text() == JOB


def test_an_edit_that_did_not_run_is_not_proven_unless_it_is_accepted(tmp_path):
    source = JOB + "if not time:\n    print(1)\n"
    options = patch_file(tmp_path, "a", source, *FASTER, "print(1)", "print(2)")
    result = tuned(tmp_path, source, *options, code=3)
    assert result["outcomes"] == {"a": "untried"} and "job.py:10 did not run" in result["details"]["a"]
    assert result["diff"] == ""
    assert tuned(tmp_path, None, *options, "--accept-unrun", "job.py:10")["outcomes"] == {"a": "kept"}


def test_a_rival_gets_its_turn_only_if_the_first_is_dropped(tmp_path):
    rivals = {"wrong": "time.sleep(0); print(1)", "right": "pass", "late": "time.sleep(0)"}
    options = [
        word
        for name, new in rivals.items()
        for word in patch_file(tmp_path, name, JOB, "time.sleep(0.4)", new)
    ]
    assert tuned(tmp_path, JOB, *options, code=3)["outcomes"] == {
        "wrong": "differs",
        "right": "kept",
        "late": "untried",
    }


@contextlib.contextmanager
def counting_server(held_up=0):
    """Yields code that reports a name to it, and the names that it has got. It answers one report late."""
    names = []
    with socket.create_server(("127.0.0.1", 0)) as server:

        def serve():
            with contextlib.suppress(OSError):
                while True:
                    with server.accept()[0] as client:
                        names.append(client.recv(99).decode())
                        time.sleep(0.5 * (len(names) == held_up))

        threading.Thread(target=serve, daemon=True).start()
        yield (
            f"import socket; s = socket.create_connection({server.getsockname()}); s.send(__file__[-6:].encode()); s.recv(1)\n",
            names,
        )


def test_one_slow_moment_does_not_hide_a_gain(tmp_path):
    with counting_server(held_up=2) as (report, _):  # The first is the patch's trial, and the next times it.
        options = patch_file(tmp_path, "a", JOB, "time.sleep(0.4)\n", report)
        assert tuned(tmp_path, JOB, "--allow-network", *options)["outcomes"] == {"a": "kept"}


def test_many_candidates_take_few_executions_and_skip_the_commands_that_they_do_not_touch(tmp_path):
    with counting_server() as (report, names):
        source = (
            report
            + "import time\n"
            + "".join(f"time.sleep(0.08); step = {n}\n" for n in range(10, 22))
            + "print(step)\n"
        )
        write(tmp_path / "far.py", report + "print(1)\n")
        recorded(tmp_path, source)
        stagescope("record", "--dir", "run", "--stage", "far", "--", sys.executable, "far.py", cwd=tmp_path)
        options = patch_file(tmp_path, "bad", source, "time.sleep(0.08); step = 21", "step = 1 / 0")
        for n in range(10, 21):
            options += patch_file(tmp_path, str(n), source, f"time.sleep(0.08); step = {n}", f"step = {n}")
        assert "--allow-network" in stagescope("tune", "run", *options, cwd=tmp_path, code=1).stderr
        names.clear()
        result = tuned(tmp_path, None, "run", "--allow-network", *options, code=3)
    assert list(result["outcomes"].values()) == ["fails"] + ["kept"] * 11
    assert names.count("far.py") < names.count("job.py") <= 12 + 2 * result["gain"]["pairs"]


def test_a_patch_may_edit_several_files_and_add_one(tmp_path):
    source = "import helper\nprint(helper.work())\n"
    helper = "import time\ndef work():\n    time.sleep(0.4)\n    return 1\n"
    write(tmp_path / "helper.py", helper)
    python("-c", "import helper", cwd=tmp_path, env={"PYTHONDONTWRITEBYTECODE": ""})
    compiled = files_in(tmp_path / "__pycache__")
    options = patch_file(tmp_path, "a", helper, "time.sleep(0.4)", "import quick", file="helper.py")
    with (tmp_path / "a").open("a") as diff:
        diff.write("--- /dev/null\n+++ b/quick.py\n@@ -0,0 +1 @@\n+x = 1\n")
    result = tuned(tmp_path, source, *options, "--dir", "after")
    assert files_in(tmp_path / "__pycache__") == compiled and not (tmp_path / "quick.py").exists()
    assert (
        rows("show", "stages", tmp_path / "after")[0]["waiting_seconds"] or 0
    ) < 0.3  # None if no sample fell
    subprocess.run(["git", "apply", "-"], input=result["diff"], text=True, cwd=tmp_path, check=True)
    assert (tmp_path / "quick.py").read_text() == "x = 1\n"


def test_a_run_whose_code_was_edited_since_is_tuned_as_it_is_today(tmp_path):
    recorded(tmp_path, JOB)
    today = "# a new line\n" + JOB.replace("return 2", "return 5")
    assert tuned(tmp_path, today, "run", "--write", *patch_file(tmp_path, "a", today, *FASTER))[
        "outcomes"
    ] == {"a": "kept"}
    assert (tmp_path / "job.py").read_text() == today.replace(*FASTER)


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("import os; print(os.urandom(9).hex())", "Nothing can be proven, even with no edit"),
        ("raise SystemExit(4)", "exit code 4"),
    ],
)
def test_where_nothing_can_be_proven_nothing_is_written(tmp_path, ending, said):
    source = f"{JOB}{ending}\n"
    write(tmp_path / "job.py", source)
    command = ["tune", "--write", *patch_file(tmp_path, "a", source, *FASTER), "--", sys.executable, "job.py"]
    result = stagescope(*command, cwd=tmp_path, code=1, stdin=subprocess.DEVNULL)
    assert said in result.stderr and result.stdout == "" and (tmp_path / "job.py").read_text() == source


def test_with_nothing_to_try_the_command_runs_once(tmp_path):
    with counting_server() as (report, names):
        result = tuned(tmp_path, report + "print(1)\n", "--allow-network")
    assert (result["candidates"], result["diff"], names) == ([], "", ["job.py"])


def test_a_budget_ends_the_search_but_not_the_real_execution(tmp_path):
    result = tuned(tmp_path, JOB, "--budget", "0.01", *patch_file(tmp_path, "a", JOB, *FASTER), code=3)
    assert (result["cut_short"], result["outcomes"]) == ("The budget ran out.", {"a": "untried"})
    assert (tmp_path / "out.txt").read_text() == "3"


@pytest.mark.parametrize("step", ["Timing", "as it is", "compared with", "Trying", "Measuring", "Proving"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_at_each_step_leaves_all_whole(tmp_path, step, number):
    recorded(tmp_path, JOB)
    command = [PROGRAM, "tune", "run", "--write", *patch_file(tmp_path, "a", JOB, *FASTER)]
    before = files_in(tmp_path)
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as tuning:
        assert any(step in line for line in tuning.stderr)
        os.killpg(tuning.pid, number)
        tuning.communicate(timeout=60)
    is_proven = (step, number) == ("Timing", signal.SIGINT)
    assert tuning.returncode == (0 if is_proven else 3 if number == signal.SIGINT else -number)
    assert (tmp_path / "job.py").read_text() == (JOB.replace(*FASTER) if is_proven else JOB)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    "arguments",
    [[], ["run", "--", "true"], ["python", "job.py"], ["run", "--budget", "0"], ["run", "--budget", "soon"]],
)
def test_wrong_usage(tmp_path, arguments):
    assert stagescope("tune", *arguments, cwd=tmp_path, code=2).stdout == ""
