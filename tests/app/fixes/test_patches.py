"""Findings of recordings, and their patches applied to programs that then run on the real libraries."""

import subprocess
import sys

import pytest
from habits import BIG, DAF, PANDAS, WIDE, cases_of
from program import python, rows, stagescope, write
from recording import recorded
from tuning import apply_patches_untried


def findings(folder, rule=None):
    return [row for row in rows("advise", "run", "--all", cwd=folder) if rule in (None, row["rule"])]


def line_of(source, text):
    return f"job.py:{len(source[: source.index(text) + 1].splitlines())}"


HELPER = (
    DAF
    + """
def where(table, column, value):
    return table.select_where(lambda r: r[column] == value)
for k in range(30):
    print(where(t, "k", k).lol)
for g in range(40):
    print(len(where(t, "g", g)))
"""
)


def test_one_helper_is_a_lookup_for_one_caller_and_wants_a_grouping_for_another(tmp_path):
    recorded(tmp_path, HELPER)
    site = line_of(HELPER, "select_where")
    assert {(row["rule"], row["site"], row["cause"]) for row in findings(tmp_path) if row["seconds"]} == {
        ("key-lookup", site, line_of(HELPER, 'where(t, "k"')),
        ("group-once", site, line_of(HELPER, 'where(t, "g"')),
    }


def test_a_shared_line_is_not_patched_for_one_of_its_callers(tmp_path):
    recorded(
        tmp_path,
        DAF
        + 'def cell(table, row):\n    return table[row, "k"].to_value()\n'
        + "print([cell(t, i) for i in range(300)])\n"
        + 't.set_keyfield("b")\nprint(cell(t, "x7"))\n',
    )
    assert {row["fix"] for row in findings(tmp_path, "cell-access")} == {"none"}


@pytest.mark.parametrize("leaving", ["break", "return", "raise StopIteration"])
def test_a_loop_that_stops_early_still_makes_only_the_rows_that_it_reads(tmp_path, leaving):
    search = f"def search():\n    for _, row in df.iterrows():\n        if row['k'] > 9: {leaving}\n"
    recorded(tmp_path, PANDAS + search + "try: search()\nexcept StopIteration: pass\n")
    (finding,) = findings(tmp_path, "iterrows")
    assert "to_dict" not in finding["patch"]


def test_unused_columns_beside_an_index_by_place_are_found_and_not_patched(tmp_path):
    recorded(tmp_path, PANDAS + WIDE + 'print(pd.read_csv("wide.csv", index_col=0)["c"].sum())\n')
    (finding,) = findings(tmp_path, "unused-columns")
    assert finding["fix"] == "none" and 'usecols=["c"])  # add the index' in finding["cheaper"]


def test_the_work_of_a_function_given_to_apply_is_its_own(tmp_path):
    source = PANDAS + "def slow(row):\n    return sum(range(60_000)) + row['k']\ndf.apply(slow, axis=1)\n"
    recorded(tmp_path, source)
    (applying,) = findings(tmp_path, "apply-rows")
    hot = {row["site"]: row["spent_seconds"] for row in findings(tmp_path, "hot-line")}
    assert (
        hot[line_of(source, "return sum")] > applying["spent_seconds"] and "own work" in applying["evidence"]
    )


def test_a_table_that_grows_by_loc_is_told_to_collect_its_rows(tmp_path):
    loop = "out = pd.DataFrame(columns=['k'])\nfor i in range(300):\n    k = df.at[i, 'k']\n    out.loc[len(out)] = [k]\n"
    recorded(tmp_path, PANDAS + loop)
    (finding,) = findings(tmp_path, "cell-loop")
    assert "out = pd.DataFrame(rows" in finding["cheaper"]


def test_a_table_that_a_loop_is_going_through_is_not_idle(tmp_path):
    loop = "kept = []\nfor row in big:\n    kept.append(row['a'] * 20 + str(sum(range(100))))\nprint(len(kept))\n"
    recorded(tmp_path, DAF + BIG + loop)
    assert findings(tmp_path, "held-table") == []


def test_a_table_of_an_earlier_block_is_described_with_its_rows(tmp_path):
    block = "from stagescope_recorder import stage\nwith stage('later'):\n"
    recorded(tmp_path, PANDAS + block + "    for g in df.g.unique(): print(len(df[df.g == g]))\n")
    assert "of up to 600 rows" in findings(tmp_path, "filter-per-key")[0]["evidence"]


def test_waiting_for_joblibs_workers_is_no_hot_line(tmp_path):
    source = "import joblib\ndef work():\n    return sum(range(30_000_000))\n"
    recorded(tmp_path, source + "joblib.Parallel(2)(joblib.delayed(work)() for _ in range(2))\n")
    hot = findings(tmp_path, "hot-line")
    assert "job.py:3" in [row["site"] for row in hot] and "waiting in joblib" not in str(hot)


def test_a_merge_that_is_mostly_filtered_away_is_found(tmp_path):
    source = PANDAS + 'both = df.merge(df, on="g")\nprint(both[both["k_x"] == both["k_y"]].to_csv())\n'
    recorded(tmp_path, source)
    (finding,) = findings(tmp_path, "merge-then-filter")
    assert "12,000 rows" in finding["evidence"] and "kept 600" in finding["evidence"]


def test_a_hot_line_is_named_with_what_it_does_and_no_saving(tmp_path):
    recorded(
        tmp_path,
        """
        import fractions, time
        end = time.process_time() + 0.5
        while time.process_time() < end:
            sum(map(fractions.Fraction, ["1/3"] * 500))
        """,
    )
    finding = rows("advise", "run", cwd=tmp_path)[0]
    assert (finding["rule"], finding["site"], finding["seconds"]) == ("hot-line", "job.py:4", None)
    assert "fractions." in finding["evidence"]
    assert "other hot lines" in stagescope("advise", "run", cwd=tmp_path).stdout


def test_workers_side_by_side_cannot_save_more_than_the_time_that_passed(tmp_path):
    recorded(
        tmp_path,
        DAF
        + """
import multiprocessing
def work(_):
    return [len(t.select_where(lambda r: r["g"] == g)) for g in range(60)]
with multiprocessing.get_context("fork").Pool(6) as pool:
    pool.map(work, range(6), 1)
""",
    )
    (stage,) = rows("show", "stages", tmp_path / "run")
    assert 0 < sum(row["seconds"] or 0 for row in findings(tmp_path)) < stage["elapsed_seconds"]


def test_printing_a_patch_changes_nothing_and_gives_what_applying_does(tmp_path):
    recorded(tmp_path, HELPER)
    diff = stagescope("advise", "run", "--all", "--patch", "all", cwd=tmp_path).stdout
    assert (tmp_path / "job.py").read_text() == HELPER
    other = write(tmp_path / "other/job.py", HELPER)
    subprocess.run(["git", "apply", "-"], input=diff, text=True, cwd=other.parent, check=True)
    apply_patches_untried(tmp_path)
    assert (tmp_path / "job.py").read_text() == other.read_text() != HELPER


def test_a_patch_is_applied_once_and_a_wrong_id_changes_nothing(tmp_path):
    recorded(tmp_path, cases_of("cell-access")["patched"])
    (finding,) = findings(tmp_path, "cell-access")
    refusal = stagescope("advise", "run", "--apply", finding["id"], "nothing", cwd=tmp_path, code=2)
    assert "No finding has the id 'nothing'" in refusal.stderr
    assert (tmp_path / "job.py").read_text() == cases_of("cell-access")["patched"]
    stagescope("advise", "run", "--apply", finding["id"], cwd=tmp_path)
    again = stagescope("advise", "run", "--apply", finding["id"], cwd=tmp_path, code=2)
    assert "edited since the run" in again.stderr


def test_a_patch_keeps_line_ends_and_tabs(tmp_path):
    source = cases_of("group-once")["patched"].replace("    ", "\t").replace("\n", "\r\n").encode()
    (tmp_path / "job.py").write_bytes(source)
    printed = stagescope("record", "--dir", "run", "--", sys.executable, "job.py", cwd=tmp_path).stdout
    apply_patches_untried(tmp_path)
    patched = (tmp_path / "job.py").read_bytes()
    assert patched != source and patched.count(b"\n") == patched.count(b"\r\n") and b"    " not in patched
    assert python("job.py", cwd=tmp_path) == printed
