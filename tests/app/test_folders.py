"""Runs as people fetch and pass them on: in subfolders, compressed, or in archives."""

import gzip
import io
import os
import pty
import shutil
import subprocess
import tarfile
import zipfile

import pytest
from program import PLAIN_RUN, PROGRAM, ROOT, rows, stagescope, total_calls
from tracing import traced


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(PLAIN_RUN, tmp_path / "run")


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def compress(file):
    packed = file.with_name(file.name + ".gz")
    packed.write_bytes(gzip.compress(file.read_bytes()))
    file.unlink()
    return packed


def test_gzipped_profiles_are_read_and_checked(run):
    packed = [compress(file) for file in sorted(run.glob("*.md"))[1:]]
    assert stagescope("combine", run).stdout == stagescope("combine", PLAIN_RUN).stdout
    assert total_calls(*run.glob("*.md*")) == total_calls(PLAIN_RUN)
    packed[0].write_bytes(packed[0].read_bytes()[:-4])
    assert f"{packed[0].name}: the compressed data is cut" in stagescope("combine", run, code=1).stderr


def test_subfolders_are_named_and_read_on_request(run):
    (run / "stagescope.json").unlink()
    for file, folder in zip(sorted(run.glob("*.md"))[1:], ["a", "b/deep/er", "b/deep/er"], strict=True):
        (run / folder).mkdir(parents=True, exist_ok=True)
        compress(file.rename(run / folder / file.name))
    (run / "a/loop").symlink_to(run)
    (problem,) = rows("show", "problems", run)
    assert problem["cause"].endswith("not read: a, b/deep/er") and "--recursive" in problem["action"]
    assert total_calls(run) < total_calls(run, "--recursive") == total_calls(PLAIN_RUN)
    assert (
        rows("show", "problems", run, "--recursive")
        == rows("show", "problems", run, run / "a", run / "b/deep/er")
        == []
    )
    stagescope("diff", PLAIN_RUN, run, "--fail-over", "calls=0", code=1)
    stagescope("diff", PLAIN_RUN, run, "--fail-over", "calls=0", "--recursive")
    assert "--recursive" in stagescope("show", "stages", run / "b", code=1).stderr


def test_another_run_in_a_subfolder_does_not_fail_a_gate(run):
    shutil.copytree(PLAIN_RUN, run / "old")
    assert "not read: old" in stagescope("diff", PLAIN_RUN, run, "--fail-over", "calls=0").stderr


def test_a_subfolder_of_run2_is_not_taken_for_one_of_run(run):
    (run / "stagescope.json").unlink()
    run2 = run.with_name("run2")
    (run2 / "part").mkdir(parents=True)
    for file, folder in zip(sorted(run.glob("*.md"))[:2], [run2, run2 / "part"], strict=True):
        file.rename(folder / file.name)
    (problem,) = rows("show", "problems", run, run2)
    assert problem["file"] == "run2" and problem["cause"].endswith("not read: part")


def test_a_profile_under_another_name_is_named(run):
    stagescope("combine", run, "--data", run / "all.md", "-o", run / "report.md")
    assert rows("show", "problems", run) == []
    next(run.glob("daffodil*")).rename(run / "worker.md")
    assert {row["file"] for row in rows("show", "problems", run)} >= {"worker.md"}


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
@pytest.mark.parametrize("inside", [".", "night/étape"])
def test_an_archive_opens_as_its_folder_does(kind, inside, tmp_path, scratch):
    folder = shutil.copytree(PLAIN_RUN, tmp_path / "packed" / inside)
    traced(folder, "load")
    (folder / "daffodil_profile_cut.md").write_text("## info\n")
    archive = shutil.make_archive(tmp_path / "out/run", kind, tmp_path / "packed")
    for view in ("stages", "io-files", "problems"):
        assert rows("show", view, archive, "--skip-damaged") == rows("show", view, folder, "--skip-damaged")
    assert f"{archive}/daffodil_profile_cut.md:" in stagescope("combine", archive, code=1).stderr
    assert (
        "one of the inputs" in stagescope("combine", archive, "--skip-damaged", "-o", archive, code=1).stderr
    )
    assert len(os.listdir(tmp_path / "out")) == 1 and not os.listdir(scratch)


def test_the_sources_of_an_archived_run_are_found_beside_it(tmp_path):
    stagescope("sample", tmp_path / "demo")
    archive = shutil.make_archive(tmp_path / "demo/run", "zip", tmp_path / "demo", "profile_run")
    grouped = ["show", "sites", "--group", "function"]
    assert rows(*grouped, archive) == rows(*grouped, tmp_path / "demo/profile_run")


def test_bad_archives_are_refused_by_name(tmp_path, scratch):
    def tar(name, *entries):
        with tarfile.open(tmp_path / name, "w") as archive:
            for entry_name, kind in entries:
                entry = tarfile.TarInfo(entry_name)
                entry.type, entry.linkname = kind, "/etc/hostname" if kind == tarfile.SYMTYPE else ""
                archive.addfile(entry, io.BytesIO())

    tar("empty.tar", ("notes.txt", tarfile.REGTYPE))
    tar("up.tar", ("../../daffodil_profile_x.md", tarfile.REGTYPE))
    tar("link.tar", ("daffodil_profile_x.md", tarfile.SYMTYPE))
    huge = tarfile.TarInfo("job.pfw")
    huge.size = 5 << 30
    (tmp_path / "huge.tar").write_bytes(huge.tobuf() + bytes(2048))
    for kind in ("zip", "gztar"):
        whole = tmp_path / shutil.make_archive(tmp_path / "cut", kind, PLAIN_RUN)
        whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    with zipfile.ZipFile(tmp_path / "flipped.zip", "w") as archive:
        archive.write(next(PLAIN_RUN.glob("*.md")), "daffodil_profile_x.md")
    (tmp_path / "flipped.zip").write_bytes((tmp_path / "flipped.zip").read_bytes().replace(b"3.11", b"3.12"))
    causes = {
        "empty.tar": "holds no profiles",
        "up.tar": "points out of the archive",
        "link.tar": "is a link",
        "huge.tar": "limit of 4 GiB",
        **dict.fromkeys(["cut.zip", "cut.tar.gz", "flipped.zip"], "cannot be unpacked"),
    }
    for name, cause in causes.items():
        complaint = stagescope("show", "stages", name, cwd=tmp_path, code=1).stderr
        assert complaint.startswith(f"stagescope: {name}") and cause in complaint
    assert not os.listdir(scratch)


def test_what_a_killed_reader_unpacked_is_cleared_by_the_next(tmp_path, scratch):
    shutil.copytree(PLAIN_RUN, scratch / "stagescope-archive-killed")
    stagescope("show", "stages", shutil.make_archive(tmp_path / "run", "zip", PLAIN_RUN))
    assert not os.listdir(scratch)


@pytest.mark.parametrize("name", ["job.pfw", "job.pfw.gz", "data.gz", "data.json"])
@pytest.mark.parametrize("text", [b"", b"[\n]\n", b"[1, 2]\nnot a trace\n"])
def test_a_file_with_no_event_is_an_error(name, text, tmp_path):
    (tmp_path / name).write_bytes(gzip.compress(text) if name.endswith("gz") else text)
    for command in (["show", "io-calls"], ["combine"], ["--screenshot", "shot.png"]):
        assert name in stagescope(*command, name, cwd=tmp_path, code=1).stderr


def test_a_folder_whose_name_is_not_utf8_is_read_and_written(tmp_path):
    folder = shutil.copytree(PLAIN_RUN, tmp_path / "caf\udce9")
    stagescope("combine", folder, "-o", folder / "report.md", "--data", folder / "all.md")
    stagescope(folder, "--screenshot", folder / "shot.png")
    stagescope("sample", folder / "demo")
    assert total_calls(folder / "all.md") == total_calls(folder / "demo/profile_run")
    assert (folder / "report.md").read_text().startswith("# Daffodil") and (
        folder / "shot.png"
    ).stat().st_size


@pytest.mark.parametrize("form", ["text", "md", "csv", "json"])
def test_a_terminal_gets_no_escape_codes(form, run):
    file = next(run.glob("*load*.md"))
    file.write_text(file.read_text().replace("ballots.load", "\x1b[2J\x9b31m\x07"))
    ours, theirs = pty.openpty()
    subprocess.run(
        [PROGRAM, "show", "sites", run, "--filter", "2J", "--format", form], stdout=theirs, check=True
    )
    os.close(theirs)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    assert "[2J" in shown and not set(shown) & set("\x1b\x9b\x07")
    assert "\x1b[2J" in stagescope("show", "sites", run, "--format", "csv").stdout


@pytest.mark.parametrize("stored", sorted(ROOT.glob("tests/stored/*-[0-9]")), ids=lambda path: path.name)
def test_runs_stored_by_each_release_open_whole(stored):
    stages = rows("show", "stages", stored / "run")
    assert [(row["stage"], row["calls"], row["status"]) for row in stages] == [
        ("good", 6, "complete"),
        ("bad", 6, "failed"),
    ]
    assert rows("show", "stages", stored / "combined.md")[1]["status"] == "failed"


@pytest.mark.parametrize("path", ["run", "combined.md"])
def test_a_stored_recording_keeps_its_own_figures(path):
    stored = ROOT / "tests/stored/recording-1" / path
    [append] = rows("show", "calls", stored, "--stage", "good", "--filter", "append")
    assert (append["site"], append["callers"], append["on"], append["calls"]) == (
        "job.py:9",
        "job.py:13",
        "job.py:7",
        5,
    )
    assert rows("show", "memory", stored, "--stage", "good")[0]["site"] == "job.py:7"
    assert (
        rows("show", "lines", stored, "--stage", "good", "--sort", "waiting_seconds")[0]["site"]
        == "job.py:15"
    )
    assert min(row["peak_bytes"] for row in rows("show", "stages", stored)) > 30_000_000


def test_a_stored_recording_of_version_2_keeps_what_that_added():
    stages = {row["stage"]: row for row in rows("show", "stages", ROOT / "tests/stored/killed-job/run")}
    assert stages["good"]["gc_seconds"] > 0.01
    assert stages["good"]["queued_seconds"] is not None
    assert 50e6 < stages["good"]["total_peak_bytes"] < stages["good"]["peak_bytes"]
    problems = rows("show", "problems", ROOT / "tests/stored/killed-job/run")
    assert "at job.py:8 with" in problems[-1]["cause"]
    [earlier, _] = rows("show", "stages", ROOT / "tests/stored/recording-1/run")
    assert [earlier[name] for name in ("gc_seconds", "queued_seconds", "total_peak_bytes")] == [None] * 3
