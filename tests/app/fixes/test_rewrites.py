"""Each rewrite of a Daf program, run before and after on the real Daffodil."""

import gc
import io
import sys
import textwrap
import weakref

import daf_shortcuts
import pytest
from daf_programs import REWRITTEN, program, tables
from daffodil.daf import Daf
from program import PLAIN_RUN, python, rows, stagescope, write
from rewriting import daffodil_lines, loaded, outcome, reasons, rewritten

pytestmark = pytest.mark.usefixtures("eager_shortcuts")

ALWAYS_FAIL = {"scan of a missing column"}


@pytest.mark.parametrize("name", REWRITTEN)
def test_a_rewrite_gives_the_same_tables_with_less_work(tmp_path, name):
    sign, body = REWRITTEN[name]
    before = program(body)
    after, _ = rewritten(tmp_path, before, "--enable", "all")
    assert sign in after
    assert after.count("# kept") == before.count("# kept")
    assert after.count("\n") <= before.count("\n") + 2
    jobs = [loaded(source)["job"] for source in (before, after)]
    cases = [(seed, None) for seed in range(120)] + [(seed, 150) for seed in range(6)]
    for case in cases:
        assert outcome(jobs[1], *tables(*case)) == outcome(jobs[0], *tables(*case)), (case, after)
    work = [sum(daffodil_lines(job, *tables(seed, 150)) for seed in (1, 3, 5)) for job in jobs]
    assert work[1] < work[0] or name in ALWAYS_FAIL


NEAR_MISSES = {
    "return [t.select_where(lambda r: r['v'] >= v) for v in two]": "does not start with row[column] == value",
    "return [t.select_where(lambda r: r['g'] == g or r['v']) for g in two]": "does not start with row[column]",
    "return [t.select_where(test) for test in two]": "its test is not a lambda",
    "return t.select_where(lambda r: r['g'] == 'a')": "nothing here repeats the scan",
    "return t.select_where(lambda r: print(r)).select_where(lambda r: two(r))": "does more with the row",
    "return t.select_where(lambda r: lambda: r['v']).select_where(two)": "does more with the row",
    "return f'{t.select_where(lambda r: r[1] == two)=}'": "inside a formatted string",
    "return t.join(one, how='inner')": "not sure to be a left join",
    "return t.join(one, how=two)": "not sure to be a left join",
    "return t.join(one, how='left', tag_other=True)": "arguments other than a table and 'how'",
    "return t.groupsum_daf('g')": "just a column, by position, and reduce_cols=",
    "return Daf.from_csv('wide.csv')": "callers that may use any column",
    "print([row.get('style') for row in Daf.from_csv('wide.csv')])": "other code may use any column",
    "print(Daf.from_csv('wide.csv', noheader=True).select_cols(SUMS))": "options other than keyfield",
    "print(two.from_csv('wide.csv').select_cols(SUMS))": "not sure to be Daf's from_csv",
    "for row in t:\n    row['k'] in one.keys() or one.append(row)": "test 'in' on the table itself",
    "for k in two:\n    k in one or one.append([k])": "if one is a table, annotate it",
    "return t.join(two(), how='left')": "an argument runs code",
    "return t.join(two['x'], how='left')": "an argument runs code",
    "return t.groupsum_daf(two.key, reduce_cols=SUMS)": "an argument runs code",
    "return [t.select_where(lambda r, g=f(): r['g'] == g) for f in two]": "an argument runs code",
    "return (t\n    .copy()\n    .join(one, how='left'))": "a later step of a chain",
    "print(Daf.from_csv('wide.csv').col('a', unique=True))": "col() is given more than the columns",
    "return [t.select_by_dict({'g': g}) for g in two]": "only select_where has a shortcut",
    "daf_shortcuts = 1\nreturn t.join(one, how='left')": "daf_shortcuts means something else",
}


@pytest.mark.parametrize("body", NEAR_MISSES)
def test_a_near_miss_is_left_alone_with_its_reason(tmp_path, body):
    said = reasons(tmp_path, program(body + "\n"))
    line = 7 + body.count("\n")
    assert any(f"job.py:{line}: left" in one and NEAR_MISSES[body] in one for one in said.splitlines()), said


def test_reasons_are_counted_until_they_are_asked_for(tmp_path):
    source = program("a = t.join(one, how='inner')\nb = t.groupsum_daf('g')\nreturn ', '.join(two)\n")
    _, said = rewritten(tmp_path, source, "--enable", "all")
    assert "Left 2 lines alone (bundle_entity_vars 1, main_id_addition_approach 1); --reasons" in said
    assert "job.py:" not in said


def test_a_rewrite_keeps_the_users_names_quotes_and_layout(tmp_path):
    source = program(
        """
        for county in one.col("k"):  # each
            here = t.select_where(
                lambda ballot: ballot['g'] == county
            )
        return here.join(two, how="left")
        """
    )
    expected = program(
        """
        daf_index = daf_shortcuts.Index(lambda: (one, t))
        for county in one.col("k"):  # each
            here = daf_index.where_equal(
                t, lambda ballot: ballot['g'] == county
            )
        return daf_shortcuts.join(here, two, how="left")
        """
    ).replace("import Daf\n", "import Daf\nimport daf_shortcuts\n")
    assert rewritten(tmp_path, source, "--enable", "all")[0] == expected


def test_calls_of_several_lines_stay_readable(tmp_path):
    source = program(
        """
        mine = Daf.from_csv(two)
        joined = mine.join(
            two(),
            how="left",
        )
        return (
            t.select_where(lambda r: r["v"])  # not the blanks
            # Finance asked for this one.
            .select_where(lambda r: r["g"] != "a")
            .join(one, how="left")
        )
        """
    )
    expected = program(
        """
        mine = Daf.from_csv(two)
        joined = daf_shortcuts.join(
            mine,
            two(),
            how="left",
        )
        return (
            daf_shortcuts.where(t, lambda r: r["v"],  # not the blanks
                # Finance asked for this one.
                lambda r: r["g"] != "a")
            .join(one, how="left")
        )
        """
    ).replace("import Daf\n", "import Daf\nimport daf_shortcuts\n")
    assert rewritten(tmp_path, source, "--enable", "all")[0] == expected


@pytest.mark.parametrize("gap", ["", "\n    "])
def test_joining_filters_leaves_no_stray_space(tmp_path, gap):
    chain = f"t.select_where(lambda r: r['v']){gap}.select_where(\n    lambda r: r['g']\n)"
    after, _ = rewritten(tmp_path, program(f"return (\n{chain})\n"), "--enable", "all")
    assert "select_where" not in after and " \n" not in after


def test_the_name_of_a_caught_error_does_not_stop_an_index(tmp_path):
    handler = "except KeyError as error:\n    print(error)\n"
    loop = "try:\n    print(len(t.select_where(lambda r: r['g'] == g)))\n" + handler
    source = program("for g in two:\n" + textwrap.indent(loop, "    ") + "try:\n    pass\n" + handler)
    assert "Index(lambda: (two, t))" in rewritten(tmp_path, source, "--enable", "all")[0]


def test_other_files_do_not_change_what_is_rewritten(tmp_path):
    source = program(REWRITTEN["scan for each key"][1])
    alone, _ = rewritten(tmp_path, source, "--enable", "all")
    write(
        tmp_path / "other.py",
        """
        class Odd:
            def select_where(self, test):
                yield self.lol.clear()
        """,
    )
    assert rewritten(tmp_path, source, "--enable", "all")[0] == alone


def test_an_index_keeps_no_table_alive(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.StringIO())  # pytest's own is not a plain stream
    table = Daf(cols=["k"], lol=[[n] for n in range(100)])
    index = daf_shortcuts.Index(lambda: ())
    for key in range(20):
        assert index.where_equal(table, lambda row, key=key: row["k"] == key).lol == [[key]]
    assert index._known
    alive = weakref.ref(table)
    del table
    gc.collect()
    assert alive() is None and not index._known


@pytest.mark.parametrize("first_line", ["", "import daf_shortcuts  # before Daffodil\n"])
def test_a_rewritten_scan_is_recorded_at_its_line_and_passes_the_gates(tmp_path, first_line):
    source = program(REWRITTEN["scan for each value"][1])
    source += "job(Daf(cols=['g', 'h'], lol=[[i, i] for i in range(200)]), None, None)\n"
    write(tmp_path / "job.py", source)
    for run in ("before", "after"):
        stagescope("record", "--dir", run, "--stage", "s", "--", sys.executable, "job.py", cwd=tmp_path)
        write(tmp_path / "job.py", first_line + rewritten(tmp_path, source, "--enable", "all")[0])
    busiest = rows("show", "sites", tmp_path / "after", "--sort", "calls")[0]
    assert (busiest["method"], busiest["calls"]) == ("daf_shortcuts.Index.where_equal", 201)
    assert busiest["site"].startswith("job.py:")
    stagescope("diff", "before", "after", "--fail-over", "calls=10", "--fail-over", "tables=10", cwd=tmp_path)


def test_the_sample_is_rewritten_where_it_costs_time_and_writes_the_same_files(tmp_path):
    outputs, lines = [], []
    for name in ("before", "after"):
        folder = tmp_path / name
        stagescope("sample", folder)
        own_files = list((folder / "ballots").glob("*.py"))
        idle = write(folder / "ballots/idle.py", program(REWRITTEN["chained filters"][1]))
        if name == "after":
            diff = stagescope(
                "optimize", "ballots", "--enable", "all", "--profile", PLAIN_RUN, cwd=folder
            ).stdout
            assert all(f"daf_shortcuts.{sign}(" in diff for sign in ("join", "groupsum_daf", "read_cols"))
            assert idle.name not in diff
            stagescope("optimize", "ballots", "--enable", "all", "--write", cwd=folder)
        python("make_data.py", 2000, cwd=folder)
        for stage in ("load", "clean", "tabulate", "report"):
            python("-m", "ballots", stage, cwd=folder)
        outputs.append({file.name: file.read_bytes() for file in (folder / "data").iterdir()})
        lines.append(sum(file.read_text().count("\n") for file in own_files))
    assert outputs[0] == outputs[1]
    assert lines[0] < lines[1] <= lines[0] + 10
