import csv
import io
import os
import re
import resource
import shutil
import signal
import struct
import subprocess

import pytest
from program import PLAIN_RUN, PROGRAM, rows, stagescope, total_calls


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(PLAIN_RUN, tmp_path / "run")


def sentence(result):
    assert re.fullmatch(r"stagescope: [^\n]+\.\n", result.stderr), result.stderr
    return result.stderr


def test_show_sorts_filters_and_cuts():
    methods = rows("show", "methods", PLAIN_RUN)
    assert [row["seconds"] for row in methods] == sorted((row["seconds"] for row in methods), reverse=True)
    by_calls = sorted(row["calls"] for row in methods)
    assert [
        row["calls"] for row in rows("show", "methods", PLAIN_RUN, "--sort", "calls", "--reverse", "--top", 3)
    ] == by_calls[:3]
    sites = rows("show", "sites", PLAIN_RUN, "--stage", "load", "--filter", "JOIN", "--sort", "site")
    assert [(row["site"], row["calls"]) for row in sites] == [("ballots.load:13", 1), ("ballots.load:14", 1)]
    assert "\n  ballots.load:13 " in stagescope("show", "sites", PLAIN_RUN, "--group", "module").stdout


@pytest.mark.parametrize("view", ["stages", "processes", "methods", "sites", "tables", "ops", "sizes"])
def test_every_format_has_the_same_rows(view):
    exact = rows("show", view, PLAIN_RUN)
    table = list(csv.DictReader(io.StringIO(stagescope("show", view, PLAIN_RUN, "--format", "csv").stdout)))
    assert [list(row) for row in table] == [list(row) for row in exact]
    assert len(stagescope("show", view, PLAIN_RUN).stdout.splitlines()) == len(exact) + 1
    assert len(stagescope("show", view, PLAIN_RUN, "--format", "md").stdout.splitlines()) == len(exact) + 2


def test_compare_puts_stages_side_by_side():
    compared = rows(
        "compare", "methods", PLAIN_RUN, "--metric", "calls", "--stage", "load", "--stage", "report"
    )
    by_method = {row.pop("method"): row for row in compared}
    assert by_method["join"] == {"load": 2, "report": None, "difference": -2, "ratio": None}
    assert by_method["from_csv"] == {"load": 3, "report": 3, "difference": 0, "ratio": 1}
    assert sum(row["clean"] or 0 for row in rows("compare", "sites", PLAIN_RUN, "--share")) == pytest.approx(
        1
    )


def test_a_damaged_file_stops_the_job_and_nothing_is_written(run, tmp_path):
    whole = total_calls(run)
    victim = next(run.glob("*_load_*"))
    lost = total_calls(victim)
    victim.write_bytes(victim.read_bytes()[:-30])
    report = tmp_path / "report.md"
    report.write_text("old")
    result = stagescope("combine", run, "-o", report, "--data", tmp_path / "data.md", code=1)
    assert re.search(rf"{victim.name}:\d+: .*cut short.*--skip-damaged", sentence(result))
    assert report.read_text() == "old" and not (tmp_path / "data.md").exists()

    stagescope("combine", run, "-o", report, "--skip-damaged")
    body, notes = report.read_text().split("\n# Notes\n")
    assert f"Counted calls: {whole - lost:,}." in body and victim.name in notes and str(tmp_path) not in notes


def test_an_output_never_replaces_an_input(run):
    victim = next(run.glob("*_load_*"))
    before = victim.read_bytes()
    for option in ("-o", "--data"):
        assert "one of the inputs" in sentence(stagescope("combine", run, option, victim, code=1))
    assert "two outputs" in sentence(stagescope("combine", ".", "-o", "x", "--data", "./x", cwd=run, code=1))
    assert victim.read_bytes() == before


def test_input_that_cannot_be_used_gets_one_sentence(run, tmp_path):
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe")
    stagescope("combine", run, "-o", tmp_path / "report.md")
    for name, cause in [
        ("missing", "No such file"),
        ("empty", "holds no profiles"),
        ("report.md", "is a report"),
        ("pipe", "not a regular file"),
        (".", "subfolders that do: run"),
    ]:
        assert cause in sentence(stagescope("combine", tmp_path / name, code=1))
    assert "its stages are load, clean" in sentence(stagescope("show", "sites", run, "--stage", "x", code=1))


def test_an_unreadable_file_is_named(run):
    victim = next(run.glob("*_load_*"))
    victim.chmod(0)

    # Root reads anything until it gives up that right.
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    result = subprocess.run([*unprivileged, PROGRAM, "combine", run], capture_output=True, text=True)
    assert result.returncode == 1 and f"{victim.name}: cannot be read: Permission denied" in sentence(result)


def test_output_that_cannot_be_written_gets_one_sentence(tmp_path):
    with open("/dev/full", "w") as full:
        assert "No space left" in sentence(stagescope("show", "sizes", PLAIN_RUN, stdout=full, code=1))
    read_end, write_end = os.pipe()
    os.close(read_end)
    assert "Broken pipe" in sentence(stagescope("combine", PLAIN_RUN, stdout=write_end, code=1))
    os.close(write_end)

    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    report = tmp_path / "report.md"
    report.write_text("old")
    assert "cannot be written" in sentence(
        stagescope("combine", PLAIN_RUN, "-o", report, preexec_fn=fill_the_disk, code=1)
    )
    assert report.read_text() == "old" and list(tmp_path.iterdir()) == [report]


@pytest.mark.parametrize(
    "arguments",
    [
        ["combine"],
        ["combine", PLAIN_RUN, "--top", "-1"],
        ["show", "nothing", PLAIN_RUN],
        ["show", "sites", PLAIN_RUN, "--sort", "nothing"],
        ["show", "sites", PLAIN_RUN, "--format", "xml"],
        ["compare", "stages", PLAIN_RUN],
        ["compare", "sites", PLAIN_RUN, "--metric", "site"],
        ["--stage", "load", "show", "sites", PLAIN_RUN],
        ["--size", "big"],
        ["--view", "nothing"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    assert sentence(stagescope(*arguments, code=2))


@pytest.mark.parametrize("name", ["my run", "[1,2]", "a*[b]", "données 数", "show"])
def test_any_folder_name_works(name, tmp_path):
    shutil.copytree(PLAIN_RUN, tmp_path / name)
    stagescope("combine", name, "-o", f"{name}/{name}", cwd=tmp_path)
    assert (tmp_path / name / name).read_text() + "\n" == stagescope("combine", PLAIN_RUN).stdout


def test_neither_locale_nor_threads_change_the_result(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=german) == b"1,0"
    for command in (["combine", PLAIN_RUN], ["show", "sites", PLAIN_RUN, "--format", "csv"]):
        plain = stagescope(*command).stdout
        for env in (german, {"LC_ALL": "C"}, {"STAGESCOPE_THREADS": "1"}, {"STAGESCOPE_THREADS": "7"}):
            assert stagescope(*command, env=env).stdout == plain
    for name, env in [("de.png", german), ("c.png", {"LC_ALL": "C.UTF-8"})]:
        stagescope(PLAIN_RUN, "--view", "methods", "--screenshot", tmp_path / name, env=env)
    assert (tmp_path / "de.png").read_bytes() == (tmp_path / "c.png").read_bytes()


def test_without_a_display():
    assert "no display" in sentence(stagescope(PLAIN_RUN, code=1))


def test_screenshots_follow_the_options(tmp_path):
    shots = set()
    for options in ([], ["--theme", "dark"], ["--view", "tables"], ["--stage", "clean"]):
        stagescope("--sample", "--size", "1100x700", "--screenshot", tmp_path / "s.png", *options)
        png = (tmp_path / "s.png").read_bytes()
        assert struct.unpack(">II", png[16:24]) == (1100, 700)
        shots.add(png)
    assert len(shots) == 4
    assert (
        "no stage"
        in stagescope("--sample", "--stage", "x", "--screenshot", tmp_path / "x.png", code=1).stderr
    )
