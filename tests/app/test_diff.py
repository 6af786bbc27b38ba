import re
import shutil
import sys

import pytest
from program import PLAIN_RUN, TUNING, rows, stagescope, write

BEFORE = """
from daffodil.daf import Daf

def fill(table):
    for i in range(300):
        table.append([i, i % 3])

def search(table):
    for key in range(200):
        table.select_where(lambda row: row["k"] == key)

table = Daf(cols=["k", "v"], keyfield="k")
fill(table)
search(table)
table.col("k")
table.col("v")
"""
AFTER = """
# The search uses the key now, and has changed places with the filling.
from daffodil.daf import Daf

def search(table):
    for key in range(50):
        table.select_record(key)

def fill(table):
    for i in range(300):
        table.append([i, i % 3])

table = Daf(cols=["k", "v"], keyfield="k")
fill(table)
search(table)
values = table.col("v")
"""


@pytest.fixture(scope="module")
def loop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop")
    for name, source in [("before", BEFORE), ("after", AFTER)]:
        write(folder / "job.py", source)
        command = ["record", "--dir", name, "--stage", "s", "--", sys.executable, "job.py"]
        stagescope(*command, cwd=folder, env={"XDG_CACHE_HOME": str(folder / ".cache")})
    return folder


def pairs(*arguments, **options):
    return {
        (r["site_before"], r["site_after"], r["method"]): r
        for r in rows("diff", *arguments, "--view", "sites", **options)
    }


def test_sites_are_followed_across_an_edit(loop):
    sites = pairs("before", "after", cwd=loop)
    assert {key: (row["calls_before"], row["calls_after"], row["verdict"]) for key, row in sites.items()} == {
        ("job.py:5", "job.py:10", "append"): (300, 300, "unconfirmed"),
        ("job.py:9", None, "select_where"): (200, None, "gone"),
        (None, "job.py:6", "select_record"): (None, 50, "new"),
        ("job.py:11", "job.py:12", "__init__"): (1, 1, "unconfirmed"),
        ("job.py:14", None, "col"): (1, None, "gone"),
        ("job.py:15", "job.py:15", "col"): (1, 1, "unconfirmed"),
    }
    assert sites["job.py:5", "job.py:10", "append"]["matched_by"] == "source"
    tables = rows("diff", "before", "after", "--view", "tables", cwd=loop)
    assert [(row["created_at_before"], row["created_at_after"]) for row in tables] == [
        ("job.py:9", None),
        ("job.py:11", "job.py:12"),
    ]


def test_without_fingerprints_the_edited_file_is_not_taken_for_both(loop, tmp_path):
    shutil.copytree(loop, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json"))
    assert (
        pairs("before", "after", cwd=tmp_path)["job.py:5", "job.py:10", "append"]["matched_by"] == "sequence"
    )


def test_functions_follow_the_edit_too(loop):
    groups = stagescope("show", "sites", "before", "--group", "function", cwd=loop).stdout
    assert re.search(r"\nfill \(job.py\) .*\n  job.py:5 ", groups)


def test_gates(loop):
    stagescope("diff", "before", "after", "--fail-over", "calls=0", "--fail-over", "tables=0", cwd=loop)
    result = stagescope(
        "diff", "after", "before", "--fail-over", "calls=10", "--format", "md", cwd=loop, code=3
    )
    assert (
        "Stage s: calls grew from 352 to 503 (+42.9%)" in result.stderr and "### Call sites" in result.stdout
    )
    assert re.search(r"Over a limit.* Grew most: job.py:9 select_where \(\+200\)", result.stdout)
    stagescope("diff", "after", "before", "--fail-over", "calls=43", cwd=loop)
    for wrong in ("calls", "calls=x", "rows=1", "calls=-1", "calls=nan"):
        stagescope("diff", "before", "after", "--fail-over", wrong, cwd=loop, code=2)


def test_a_failed_stage_passes_no_gate(loop, tmp_path):
    program = "import daffodil.daf; exit(1)"
    stagescope("record", "--dir", tmp_path, "--stage", "s", "--", sys.executable, "-c", program, code=1)
    assert (
        "Stage s failed"
        in stagescope("diff", loop / "before", tmp_path, "--fail-over", "calls=10", code=1).stderr
    )


@pytest.mark.parametrize(("factor", "code"), [(1.17, 0), (1.45, 0), (1.8, 3)])
def test_time_with_equal_counts_must_pass_the_noise(factor, code, tmp_path):
    slower = scaled(PLAIN_RUN, tmp_path / "slower", factor)
    result = stagescope("diff", PLAIN_RUN, slower, "--fail-over", "seconds=10", code=code)
    assert "Unconfirmed" in result.stdout and "slower" not in result.stdout.lower()
    assert ("but that could be noise" in result.stderr) == (code == 0)


@pytest.mark.parametrize("with_sources", [True, False])
def test_a_tuning_pass_by_hand(with_sources, tmp_path):
    before, after, repeat = (
        shutil.copytree(TUNING / name, tmp_path / str(n))
        for n, name in enumerate(["before/profile_run", "after/profile_run", "before/repeat"])
    )
    sources = (
        ["--source", TUNING / "after/src", "--baseline-source", TUNING / "before/src"] if with_sources else []
    )
    sites = pairs(before, after, *sources, cwd=tmp_path)
    for module, was, now, method in [
        ("load", 9, 15, "select_cols"),
        ("tabulate", 11, 14, "append"),
        ("tabulate", 29, 29, "append"),
    ]:
        row = sites[f"ballots.{module}:{was}", f"ballots.{module}:{now}", method]
        assert row["matched_by"] == ("source" if with_sources else "sequence")
    gates = ["--fail-over=calls=10", "--fail-over=tables=10", "--fail-over=seconds=10"]
    assert "Faster: load" in stagescope("diff", before, after, *gates).stdout
    for one, other in [(before, repeat), (repeat, before)]:
        assert not re.search("slower|faster", stagescope("diff", one, other, *gates).stdout, re.I)


def scaled(source, folder, seconds=1.0):
    """A copy of a run's profiles, whose processes took longer by this factor."""
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.json"))
    for file in folder.glob("*.md"):
        lines = file.read_text().split("\n")
        row = lines.index("## info") + 5
        *cells, wall, _ = lines[row].split("|")
        lines[row] = "|".join([*cells, str(float(wall) * seconds), ""])
        file.write_text("\n".join(lines))
    return folder


def test_a_slight_recount_does_not_confirm_noise(tmp_path):
    for name, count in [("a", 1000), ("b", 1001)]:
        program = f"from daffodil.daf import Daf; t = Daf(); [len(t) for _ in range({count})]"
        stagescope("record", "--dir", tmp_path / name, "--stage", "s", "--", sys.executable, "-c", program)
    wall = {name: rows("show", "stages", tmp_path / name)[0]["seconds"] for name in "ab"}
    before = scaled(tmp_path / "a", tmp_path / "before", 10 / wall["a"])
    for seconds, verdict in [(7, "unconfirmed"), (14, "unconfirmed"), (4, "faster"), (25, "slower")]:
        after = scaled(tmp_path / "b", tmp_path / str(seconds), seconds / wall["b"])
        assert rows("diff", before, after)[0]["verdict"] == verdict


@pytest.mark.parametrize(("added", "summary"), [(0.1, r"Faster: s \(-.* in Daf\)"), (1, r"Slower: s \(\+")])
def test_the_jitter_of_starting_python_does_not_decide_a_verdict(tmp_path, added, summary):
    for name, count, seconds in [("a", 100, 1), ("b", 0, 1 + added)]:
        program = (
            "import time; from daffodil.daf import Daf; t = Daf(cols=['a'], lol=[[1]]); "
            f"[t.select_where(lambda _: time.sleep(0.001)) for _ in range({count})]"
        )
        stagescope("record", "--dir", tmp_path / name, "--stage", "s", "--", sys.executable, "-c", program)
        scaled(
            tmp_path / name,
            tmp_path / (name * 2),
            seconds / rows("show", "stages", tmp_path / name)[0]["seconds"],
        )
    assert re.search(summary, stagescope("diff", tmp_path / "aa", tmp_path / "bb").stdout)


def test_missing_figures_are_never_called_a_gain(loop, tmp_path):
    program = "import daffodil.daf; exit(1)"
    stagescope(
        "record", "--dir", tmp_path / "failed", "--stage", "s", "--", sys.executable, "-c", program, code=1
    )
    damaged = shutil.copytree(loop / "after", tmp_path / "damaged")
    (damaged / "daffodil_profile_s_h_1.md").write_text(next(damaged.glob("*.md")).read_text()[:300])
    for run in (tmp_path / "failed", damaged):
        assert rows("diff", loop / "before", run, "--skip-damaged")[0]["verdict"] == "incomplete"
        stagescope("diff", loop / "before", run, "--skip-damaged", "--fail-over", "calls=10", code=1)
    assert rows("show", "problems", damaged)[0]["kind"] == "damaged"


def test_each_stage_has_its_own_script_of_the_same_name(tmp_path):
    for stage in "ab":
        source = f"from daffodil.daf import Daf\ndef in_{stage}():\n    Daf()\nin_{stage}()\n"
        write(tmp_path / stage / "main.py", source)
        stagescope(
            "record",
            "--dir",
            "../run",
            "--stage",
            stage,
            "--",
            sys.executable,
            "main.py",
            cwd=tmp_path / stage,
        )
    for stage in "ab":
        group, site = rows("show", "sites", tmp_path / "run", "--stage", stage, "--group", "function")
        assert (group["depth"], site["depth"], site["parent"]) == (0, 1, f"in_{stage} ({stage}/main.py)")
