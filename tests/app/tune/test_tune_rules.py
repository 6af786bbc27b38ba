"""`tune` and `advise --apply all` on the patches of rules, with the real libraries."""

import runpy
import shutil
import subprocess
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest
from daffodil.daf import Daf
from program import PLAIN_RUN, ROOT, python, rows, stagescope
from recording import all_text_of, recorded
from tuning import patch_file, tuned

CELLS = """\
from daffodil.daf import Daf
table = Daf(cols=["k"], lol=[[i] for i in range(60_000)])
print(sum([table[i, "k"].to_value() for i in range(len(table))]))
"""

# Its patch is right only while every part has the columns in one order.
APPENDS = """\
both = Daf()
for names in (["a", "b"], ["b", "a"]):
    for row in Daf(cols=names, lol=[[1, 2]] * 20_000).to_lod():
        both.append(row)
print(len(both))
"""


def test_a_wrong_value_is_caught_although_it_reaches_no_output(tmp_path):
    result = tuned(tmp_path, CELLS + APPENDS)
    assert result["outcomes"].items() >= {("cell-access", "kept"), ("append-loop", "differs")}
    assert "the value that it is to keep has other cells" in result["details"]["append-loop"]
    assert (
        "irow_la" in result["diff"]
        and "fast=True" not in result["diff"]
        and "stagescope" not in result["diff"]
    )


def test_the_next_form_is_tried_when_the_first_fails(tmp_path):
    source = f"""
        import pandas as pd
        sales = pd.DataFrame(dict(item="cup", price=range(100_000)))
        taxed = "tax" in sales
        sales["due"] = sales.apply(lambda r: {" + ".join(['r["price"]'] * 8)} + (r["tax"] if taxed else 0), axis=1)
        print(sales["due"].sum())
        """
    result = tuned(tmp_path, source)
    assert [(one["form"], one["outcome"]) for one in result["candidates"]] == [(1, "fails"), (2, "kept")]
    assert "KeyError" in result["candidates"][0]["example"] and "to_dict" in result["diff"]


def test_a_patch_is_not_blamed_for_the_calls_that_another_spares(tmp_path):
    source = """
        from daffodil.daf import Daf
        table = Daf(cols=["k"], lol=[[i] for i in range(60_000)])
        def cell(i):
            return table[i, "k"].to_value()
        import time
        print(sum([cell(i) for i in range(60_000)]))
        print([time.sleep(0.5) or cell(0)])
        """
    source = textwrap.dedent(source).lstrip()
    result = tuned(tmp_path, source, *patch_file(tmp_path, "a", source, "time.sleep(0.5) or cell(0)", "0"))
    assert [(one["round"], one["outcome"]) for one in result["candidates"]] == [(1, "kept"), (1, "kept")]


def test_a_later_round_patches_the_line_that_the_first_rewrote(tmp_path):
    source = "import time\n" + CELLS.replace("print(", "print(time.sleep(0.9), ")
    result = tuned(tmp_path, source, "--write", *patch_file(tmp_path, "a", source, "time.sleep(0.9)", "None"))
    assert [(one["round"], one["outcome"]) for one in result["candidates"]] == [
        (1, "kept"),
        (1, "untried"),
        (2, "kept"),
    ]
    assert "print(None, sum([table.irow_la(i)" in (tmp_path / "job.py").read_text()


def test_only_a_trial_bears_a_patch_out_and_it_is_not_made_twice(tmp_path):
    recorded(tmp_path, CELLS)
    assert "Borne out" not in stagescope("advise", "run", cwd=tmp_path).stdout
    tuned(tmp_path, None, "run")
    (finding,) = [row for row in rows("advise", "run", cwd=tmp_path) if row["patch"]]
    assert finding["borne_out"].startswith("Yes. A trial") and finding["measured_seconds"] > 0
    assert "Measured saving" in stagescope("advise", "run", cwd=tmp_path).stdout
    said = stagescope("advise", "run", "--apply", "all", cwd=tmp_path).stderr
    assert "Applied" in said and "Rehearsing" not in said and "irow_la" in (tmp_path / "job.py").read_text()


def test_apply_all_leaves_out_what_fails_its_trial_and_an_id_is_applied_as_asked(tmp_path):
    printed = recorded(tmp_path, CELLS + APPENDS + "print(sum(both.col('a')))\n").stdout
    said = stagescope("advise", "run", "--all", "--apply", "all", cwd=tmp_path).stderr
    assert "Applied" in said and "(append-loop at job.py:7). It gave another result" in said
    assert python("job.py", cwd=tmp_path) == printed
    (wrong,) = [row for row in rows("advise", "run", "--all", cwd=tmp_path) if row["patch"]]
    assert "It is untried" in stagescope("advise", "run", "--apply", wrong["id"], cwd=tmp_path).stderr
    assert python("job.py", cwd=tmp_path) != printed


def test_apply_all_applies_none_where_the_run_cannot_be_run_again(tmp_path):
    copy = shutil.copytree(PLAIN_RUN.parent, tmp_path / "plain")
    before = {file: file.read_bytes() for file in copy.rglob("*.py")}
    said = stagescope("advise", "profile_run", "--apply", "all", cwd=copy, code=1).stderr
    assert "No patch was applied" in said and before == {
        file: file.read_bytes() for file in copy.rglob("*.py")
    }


def test_an_untidy_pipeline_keeps_its_files_and_no_right_patch_is_refused(tmp_path):
    shop = shutil.copytree(ROOT / "tests/data/shop", tmp_path / "shop")
    python("make_data.py", 2400, cwd=shop)
    stages = ["sh", "-c", 'for stage in clean price report; do "$0" $stage.py || exit; done', sys.executable]
    stagescope("record", "--dir", "run", "--", *stages, cwd=shop)
    before = {file.name: file.read_bytes() for file in (shop / "out").iterdir()}
    outcomes = [one["outcome"] for one in tuned(shop, None, "run", "--write")["candidates"]]
    assert outcomes.count("kept") >= 3 and not {"differs", "fails"} & set(outcomes)
    shutil.rmtree(shop / "out")
    subprocess.run(stages, cwd=shop, check=True)
    assert {file.name: file.read_bytes() for file in (shop / "out").iterdir()} == before


def test_a_hot_line_comes_with_its_source_callers_and_tables(tmp_path):
    source = """
        import time, pandas as pd
        def order(table):
            return table.sort_values(
                "a")
        table = pd.DataFrame({"a": range(200_000, 0, -1), "b": 1})
        while time.process_time() < 2: len(order(table))
        """
    recorded(tmp_path, source)
    (hot,) = [
        row
        for row in rows("advise", "run", cwd=tmp_path)
        if (row["rule"], row["site"]) == ("hot-line", "job.py:3")
    ]
    assert (hot["file"], hot["callers"]) == ("job.py", "job.py:6")
    assert hot["source"] == '    return table.sort_values(\n        "a")'
    assert "made at job.py:5 by DataFrame(): 200,000 rows × 2 columns" in hot["tables"]


Summary = runpy.run_path(ROOT / "recorder/stagescope_recorder/_value_summary.py")["Summary"]
PARTS = ["types", "index", "missing", "cells", "fractions"]
FRAME = pd.DataFrame({"a": [1, 2], "b": [0.5, np.nan], "c": ["x", "y"]})


def differing_parts(old, new, columns=None):
    figures = (Summary.of(value, columns).figures() for value in (old, new))
    return {part for part, was, now in zip(PARTS, *figures, strict=False) if was != now}


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        (1, 1.0, "types"),
        (None, float("nan"), "missing"),
        (pd.NA, None, "missing"),
        (np.float32(0.5), 0.5, "types"),
        ([1, 2], [2, 1], "cells"),
        ({"a": 1}, {"b": 1}, "index"),
        (FRAME, FRAME.astype({"a": "Int64"}), "types"),
        (FRAME, FRAME.set_axis([1, 2]), "index"),
        (FRAME, FRAME.fillna(0), "missing"),
        (FRAME, FRAME.assign(c=["x", "z"]), "cells"),
        (FRAME["b"], FRAME["b"] * 2, "fractions"),
        (Daf(cols=["a"], lol=[["1"]]), Daf(cols=["a"], lol=[[1]]), "types"),
    ],
)
def test_what_tells_two_values_apart(old, new, part):
    assert part in differing_parts(old, new)


@pytest.mark.parametrize(
    ("old", "new", "columns"),
    [
        (np.int64(1), 1, None),
        ({"a", "b"}, {"b", "a"}, None),
        (object(), object(), None),
        (FRAME, FRAME.iloc[[0, 1]], None),
        (FRAME, FRAME[["c", "a"]], ["a", "c"]),
        (Daf(cols=["a", "b"], lol=[[1, 2]]), Daf(cols=["b"], lol=[[2]]), ["b"]),
    ],
)
def test_what_does_not(old, new, columns):
    assert differing_parts(old, new, columns) == set() and "unreadable" not in Summary.of(old, columns).types


@pytest.mark.parametrize("form", ["%m/%d/%y %H:%M", "%d-%b-%y %I:%M %p"])
def test_the_format_of_dates_is_learnt_in_a_rehearsal_and_stays_out_of_the_run(tmp_path, form):
    source = f"""
        import pandas as pd
        stamps = pd.Series(pd.date_range("2021-01-01", periods=20_000, freq="97min").strftime({form!r}))
        print(pd.to_datetime(stamps).max())
        """
    recorded(tmp_path, source)
    result = tuned(tmp_path, None, "run")
    assert result["outcomes"]["date-format"] == "kept" and f'format="{form}"' in result["diff"].replace(
        "'", '"'
    )
    assert form not in all_text_of(tmp_path / "run")


def test_a_slow_function_runs_once_for_each_distinct_row(tmp_path):
    source = """
        import pandas as pd
        rates = pd.DataFrame({"zone": list("abc"), "rate": [1.5, 2.5, 4]})
        trips = pd.DataFrame({"id": range(4500), "zone": ["a", "b", "c"] * 1500, "km": [1, None] * 2250})
        def fare(trip):
            return rates.set_index("zone").loc[trip["zone"], "rate"] * trip["km"]
        trips["fare"] = trips.apply(fare, axis=1)
        print(trips.to_csv())
        """
    assert "distinct = arguments.drop_duplicates(" in tuned(tmp_path, source)["diff"]


def test_the_format_of_dates_is_learnt_for_a_reader_too(tmp_path):
    stamps = pd.date_range("2021-01-01", periods=20_000, freq="97min").strftime("%m/%d/%y %H:%M")
    pd.DataFrame({"when": stamps, "n": 1}).to_csv(tmp_path / "in.csv", sep=";", index=False)
    source = (
        "import pandas as pd\nprint(pd.read_csv('in.csv', sep=';', parse_dates=['when']).max().tolist())\n"
    )
    assert "parse_dates=['when'], date_format='%m/%d/%y %H:%M')" in tuned(tmp_path, source)["diff"]


def test_only_a_helper_whose_plain_arguments_repeat_gets_a_cache(tmp_path):
    helpers = "".join(
        f"def {name}(key):\n    return sum([len(str(key)) * i for i in range(25_000)])\n" for name in "abc"
    )
    calls = "class Key(list): __hash__ = lambda self: hash(list(self))\nprint(sum(a(i % 3) + b(i) + c(Key([1])) for i in range(400)))\n"
    result = tuned(tmp_path, helpers + calls, "--write")
    assert [one["outcome"] for one in result["candidates"] if one["name"] == "repeated-arguments"] == ["kept"]
    assert any("equal arguments" in (one["equal_when"] or "") for one in result["candidates"])
    assert (tmp_path / "job.py").read_text().startswith("import functools\n\n\n@functools.cache\ndef a(key):")


def test_patches_at_two_callers_of_a_helper_do_not_share_their_gains(tmp_path):
    source = """
        from daffodil.daf import Daf
        table = Daf(cols=["k"], lol=[[i % 200] for i in range(9000)])
        def rows_with(table, key):
            return table.select_where(lambda row: row["k"] == key)
        for key in range(150): print(len(rows_with(table, key)))
        for key in range(25): print(len(rows_with(table, key)))
        """
    saved = {one["site"]: one["saved_seconds"] for one in tuned(tmp_path, source)["candidates"]}
    assert saved["job.py:5"] > 2 * saved["job.py:6"]


def test_a_patch_is_not_blamed_for_the_columns_that_another_leaves_out(tmp_path):
    columns = {"key": [row % 600 for row in range(30_000)], **dict.fromkeys("abcdefgh", "some text"), "n": 1}
    pd.DataFrame(columns).to_csv(tmp_path / "in.csv", index=False)
    source = """
        import pandas as pd
        df = pd.read_csv("in.csv")
        for key in df["key"].unique():
            part = df[df["key"] == key]
            print(part["n"].sum())
        """
    outcomes = tuned(tmp_path, source)["outcomes"]
    assert {outcomes["filter-per-key"], outcomes["unused-columns"]} <= {"kept", "slower"}
