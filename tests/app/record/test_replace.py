"""`record --replace` leaves the old stage or the new one, whatever happens."""

import collections
import json
import os
import re
import shutil
import signal
import sys

import pytest
from program import profiled, rows, stagescope, write
from recorders import assert_clean, held, manifest, under_strace
from workers import appends, record, statuses

RECORD = ["record", "--dir", "run", "--stage", "s"]
CHANGING_CALLS = "/^(mkdir|rename|unlink|rmdir|write|symlink|link)(at|at2)?$"


def contents(run):
    return {file.name: file.read_bytes() for file in run.iterdir()}


def figures(run):
    result = stagescope("show", "stages", run, "--format", "json")
    problems = [line for line in result.stderr.splitlines() if "is left over from replacing" not in line]
    watched_from_outside = dict.fromkeys(
        ("total_peak_bytes", "mapped_bytes")
    )  # copied files do not bring them
    return [stage | watched_from_outside for stage in json.loads(result.stdout)], problems


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
def test_a_fault_at_any_step_leaves_the_old_stage_or_the_new(fault, tmp_path):
    run, original, fresh = tmp_path / "run", tmp_path / "original", tmp_path / "fresh"
    record(tmp_path, "work(100); fork(work)", "--io")
    run.rename(fresh)
    record(tmp_path, "work(1); fork(work)", "--io")
    run.rename(original)
    # Copying ready files is much quicker than starting Python. One has the name of an old file.
    next(fresh.glob("*.md")).rename(fresh / next(original.glob("*.md")).name)
    copy = 'cp fresh/*.md fresh/*.recording.json "$STAGESCOPE_RECORD_DIR" && cp fresh/*.gz "$STAGESCOPE_RECORD_STAGING/traces"'

    def replace(*options):
        shutil.rmtree(run, ignore_errors=True)
        shutil.copytree(original, run)
        return under_strace(tmp_path, options, *RECORD, "--replace", "--", "sh", "-c", copy)

    old, new = figures(original), figures(fresh)
    assert replace("-e", f"trace={CHANGING_CALLS}").returncode == 0
    assert figures(run) == new != old
    assert_clean(run)
    calls = collections.Counter(re.findall(r"^(\w+)\(", (tmp_path / "strace.log").read_text(), re.MULTILINE))
    outcomes = set()
    for call, count in calls.items():
        for number in range(1, count + 1):
            step = f"inject={call}:{fault}:when={number}"
            result = replace("-e", f"trace={call}", "-e", step)
            shown = figures(run)
            assert shown in (old, new), step
            outcomes.add(shown == new)
            if fault == "signal=KILL":
                assert result.returncode == -signal.SIGKILL, step
            else:
                assert result.returncode == (0 if shown == new else 1), step
                assert shown == new or "No space left" in result.stderr, step
            stagescope(*RECORD, "--replace", "--", "false", cwd=tmp_path, code=1)
            assert_clean(run)
            assert figures(run) == shown, step
    assert outcomes == {False, True}


NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("work(); raise ValueError", 1),
        ("work(); sys.exit(7)", 7),
        ("work(); os.kill(os.getpid(), 9)", -9),
        (f"work(); fork(lambda: (work(), exec({NO_ROOM!r})))", 1),
    ],
)
def test_a_program_that_fails_or_loses_figures_replaces_nothing(body, code, tmp_path):
    record(tmp_path, "work(1)")
    before = contents(tmp_path / "run")
    assert "earlier recording is kept" in record(tmp_path, body, "--replace", code=code).stderr
    assert contents(tmp_path / "run") == before


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["--", "true"], 1),
        (["--", "no-such-program"], 127),
        (["--io", "--", sys.executable, "typo.py"], 2),
        (["--io", "--", sys.executable, "-I", "-c", "pass"], 1),
    ],
)
def test_a_command_that_leaves_no_profile_replaces_nothing(arguments, code, tmp_path):
    record(tmp_path, "work(1)")
    before = contents(tmp_path / "run")
    result = stagescope(*RECORD, "--replace", *arguments, cwd=tmp_path, code=code)
    assert "earlier recording is kept" in result.stderr
    assert contents(tmp_path / "run") == before


def test_the_old_stage_is_whole_meanwhile_and_after_ctrl_c(tmp_path):
    record(tmp_path, "work(1)")
    before = contents(tmp_path / "run")
    with held(tmp_path, 10, "--replace", code=-signal.SIGINT) as recorder:
        assert (appends(tmp_path), statuses(tmp_path)) == (1, ["complete"])
        os.killpg(recorder.pid, signal.SIGINT)
        recorder.wait()
    assert contents(tmp_path / "run") == before


def test_of_two_at_once_the_later_to_finish_wins(tmp_path):
    record(tmp_path, "work(1)")
    with held(tmp_path, 10, "--replace"):
        record(tmp_path, "work(100)", "--replace")
        assert appends(tmp_path) == 100
        assert "is being replaced" in record(tmp_path, "work()", "--append", code=1).stderr
        record(tmp_path, "work(1000)", stage="other")
    assert (appends(tmp_path), statuses(tmp_path)) == (1010, ["complete", "complete"])
    assert_clean(tmp_path / "run")


@pytest.mark.parametrize("options", [[], ["--append"], ["--replace"]])
def test_a_first_recording_is_in_sight_and_cannot_be_replaced_until_it_ends(options, tmp_path):
    with held(tmp_path, 10, *options):
        assert statuses(tmp_path) == ["partial"]
        result = record(tmp_path, "print('ran')", "--replace", code=1)
        assert "is being recorded" in result.stderr and result.stdout == ""
    assert (appends(tmp_path), statuses(tmp_path)) == (10, ["complete"])


def test_the_command_of_a_killed_recorder_does_not_add_itself_to_the_replacement(tmp_path):
    with held(tmp_path, 10, code=-signal.SIGKILL) as recorder:
        recorder.kill()
        recorder.wait()
        record(tmp_path, "work(100)", "--replace")
        recorder.stdin.close()
        recorder.stdout.read()  # until the command has ended
    assert (appends(tmp_path), statuses(tmp_path)) == (100, ["complete"])
    assert_clean(tmp_path / "run")


def test_every_file_of_the_old_stage_goes(tmp_path):
    run = tmp_path / "run"
    record(tmp_path, "work(1)")
    next(run.glob("*.md")).write_text("damaged")
    profiled(run, "s", tmp_path / "job.py")
    next(file for file in run.glob("*.md") if file.stat().st_size > 10).rename(
        run / os.fsdecode(b"daffodil_profile_\xff.md")
    )
    record(tmp_path, "work(10)", "--replace")
    assert appends(tmp_path) == 10
    assert_clean(run)


def test_traces_replace_a_stage_of_traces(tmp_path):
    for size in (10, 20):
        program = f"open('out', 'w').write('x' * {size})"
        stagescope(*RECORD, "--io", "--replace", "--", sys.executable, "-c", program, cwd=tmp_path)
    assert sum(row["bytes_written"] for row in rows("show", "io-files", tmp_path / "run")) == 20


def test_clearing_up_spares_what_is_not_ours(tmp_path):
    run = tmp_path / "run"
    record(tmp_path, "work(1)")
    others = [write(run / name, "mine") for name in ("notes.txt", ".recording-notes/a", ".replaced-x/a")]
    (run / "stagescope.json").write_text(json.dumps({**manifest(run), "leftovers": ["notes.txt", ".."]}))
    assert ".replaced-x: holds a stage" in record(tmp_path, "work()", "--replace").stderr
    assert all(file.exists() for file in others)
