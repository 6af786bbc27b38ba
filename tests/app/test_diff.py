import re
import shutil
import sys

import pytest
from program import SAMPLE, SHARED, needs_shared, rows, stagescope, write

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
    stagescope("diff", "after", "before", "--fail-over", "calls=43", cwd=loop)
    for wrong in ("calls", "calls=x", "rows=1", "calls=-1", "calls=nan"):
        stagescope("diff", "before", "after", "--fail-over", wrong, cwd=loop, code=2)


def test_a_failed_stage_passes_no_gate(loop, tmp_path):
    program = "import daffodil.daf; exit(1)"
    stagescope("record", "--dir", tmp_path, "--stage", "s", "--", sys.executable, "-c", program, code=1)
    assert (
        "marked failed"
        in stagescope("diff", loop / "before", tmp_path, "--fail-over", "calls=10", code=1).stderr
    )


@pytest.mark.parametrize(("factor", "code"), [(1.17, 0), (2, 3)])
def test_time_with_equal_counts_must_pass_the_noise(factor, code, tmp_path):
    for file in SAMPLE.glob("*.md"):
        lines = file.read_text().split("\n")
        *cells, wall, _ = lines[5].split("|")
        lines[5] = "|".join([*cells, str(float(wall) * factor), ""])
        (tmp_path / file.name).write_text("\n".join(lines))
    summary = stagescope("diff", SAMPLE, tmp_path, "--fail-over", "seconds=10", code=code).stdout
    assert "Unconfirmed" in summary and "slower" not in summary.lower()


@needs_shared
@pytest.mark.parametrize("with_sources", [True, False])
def test_the_shared_tuning_pass(with_sources, tmp_path):
    ballots = SHARED / "profiles/ballots"
    before, after, repeat = (
        shutil.copytree(ballots / name, tmp_path / str(n))
        for n, name in enumerate(["before/profile_run", "after/profile_run", "before/repeat"])
    )
    sources = (
        ["--source", ballots / "after/src", "--baseline-source", ballots / "before/src"]
        if with_sources
        else []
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
