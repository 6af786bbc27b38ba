"""Work that is missing from a run must never pass for work that was saved."""

import gzip
import json
import shutil
import sys

import pytest
from program import rows, stagescope, write

JOB = """
import multiprocessing, sys
from daffodil.daf import Daf

def work():
    table = Daf(cols=["a"])
    for i in range(500):
        table.append([i])

if __name__ == "__main__":
    work()
    worker = multiprocessing.get_context("fork").Process(target=work)
    worker.start()
    worker.join()
"""


def record(folder, stage, *options, python=()):
    command = ["record", "--dir", folder, "--stage", stage, *options, "--", sys.executable, *python]
    stagescope(*command, folder.parent / "job.py")


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gates") / "before"
    write(folder.parent / "job.py", JOB)
    record(folder, "one", "--io")
    record(folder, "two")
    return folder


@pytest.fixture
def after(baseline, tmp_path):
    shutil.copy(baseline.parent / "job.py", tmp_path)
    return shutil.copytree(baseline, tmp_path / "after")


def largest_trace(run):
    return max(run.glob("*.pfw.gz"), key=lambda file: file.stat().st_size)


def edit_manifest(run, edit):
    manifest = json.loads((run / "stagescope.json").read_text())
    edit(manifest)
    (run / "stagescope.json").write_text(json.dumps(manifest))


def remove_stage_two(run):
    for file in run.glob("*two_*"):
        file.unlink()
    edit_manifest(run, lambda manifest: manifest["recordings"].pop())


def cut_trace(run, keep):
    largest_trace(run).write_bytes(keep(largest_trace(run).read_bytes()))


def first_lines(packed):
    return gzip.compress(b"".join(gzip.decompress(packed).splitlines(keepends=True)[:40]))


def lose_recording_of_two(run):
    next(run.glob("two_*.recording.json")).unlink()


LOSSES = {
    "cut short": lambda run: cut_trace(run, lambda packed: packed[: len(packed) // 2]),
    "no end event": lambda run: cut_trace(run, first_lines),
    "the file is empty": lambda run: cut_trace(run, lambda packed: b""),
    "stage one and is missing": lambda run: largest_trace(run).unlink(),
    "stage two and is missing": lose_recording_of_two,
    "left no profile": lambda run: (remove_stage_two(run), record(run, "two", python=["-I"])),
    "command left no profile": lambda run: record(run, "two", "--append", python=["-I"]),
    "is not JSON": lambda run: (run / "stagescope.json").write_text("{"),
    "no valid 'traces'": lambda run: edit_manifest(
        run, lambda manifest: manifest["recordings"][0].pop("traces")
    ),
}


@pytest.mark.parametrize("cause", LOSSES)
def test_an_incomplete_run_fails_every_gate_and_gets_no_verdict(cause, baseline, after):
    LOSSES[cause](after)
    for runs in ([baseline, after], [after, baseline]):
        result = stagescope("diff", *runs, "--fail-over", "calls=10", "--allow-gone", "two", code=1)
        assert cause in result.stderr.splitlines()[-1] and result.stdout == ""
    summary = stagescope("diff", baseline, after).stdout
    assert "later run is incomplete" in summary and "Elapsed:" not in summary
    assert "incomplete" in {row["verdict"] for row in rows("diff", baseline, after)}
    assert {row["verdict"] for row in rows("diff", baseline, after, "--view", "sites")} == {"incomplete"}


def test_a_gap_survives_combining_and_concerns_its_own_stage(baseline, after, tmp_path):
    lose_recording_of_two(after)
    stagescope("combine", after, "--data", tmp_path / "all.md")
    for run in (after, tmp_path / "all.md"):
        statuses = {row["stage"]: row["status"] for row in rows("show", "stages", run)}
        assert statuses == {"one": "complete", "two": "incomplete"}
        stagescope("diff", baseline, run, "--fail-over", "calls=10", code=1)
        stagescope("diff", baseline, run, "--fail-over", "calls=10", "--stage", "one")


def test_a_stage_may_be_gone_only_by_name(baseline, after):
    remove_stage_two(after)
    gate = ["diff", baseline, after, "--fail-over", "calls=10"]
    assert "--allow-gone two" in stagescope(*gate, code=1).stderr
    stagescope(*gate, "--allow-gone", "one", code=1)
    assert "Stages that are gone: two" in stagescope(*gate, "--allow-gone", "two").stdout


def test_a_figure_that_one_run_did_not_record_is_not_zero(baseline, after):
    shutil.rmtree(after)
    record(after, "one")
    record(after, "two", "--io", python=["-I"])
    for gate, stage in [("bytes=10", "one"), ("calls=10", "two")]:
        for runs in ([baseline, after], [after, baseline]):
            assert (
                f"stage {stage}"
                in stagescope("diff", *runs, "--fail-over", gate, "--stage", stage, code=1).stderr
            )
    assert {row["verdict"] for row in rows("diff", baseline, after, "--view", "io-files")} == {"incomplete"}


def test_files_that_were_only_repacked_are_not_missing(baseline, after):
    trace = largest_trace(after)
    trace.with_suffix("").write_bytes(gzip.decompress(trace.read_bytes()))
    trace.unlink()
    parts = list(after.glob("*_two_*.md"))
    stagescope("combine", *parts, "--data", after / "daffodil_profile_all.md")
    for part in parts:
        part.unlink()
    gates = ["--fail-over", "calls=0", "--fail-over", "bytes=0"]
    assert stagescope("diff", baseline, after, *gates).stderr == ""


def test_a_file_that_was_moved_into_a_subfolder_is_not_missing_once_that_is_read(baseline, after):
    (after / "node").mkdir()
    for file in (*after.glob("*_two_*.md"), *after.glob("two_*.recording.json")):
        file.rename(after / "node" / file.name)
    gate = ["diff", baseline, after, "--fail-over", "calls=10"]
    assert "with --stage" in stagescope(*gate, code=1).stderr
    stagescope(*gate, "--recursive")
