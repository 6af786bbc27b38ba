"""The flame, the flow and memory of a real recording of the untidy pipeline."""

import shutil
import sys
import textwrap

import pytest
from program import ROOT, SAMPLE, python, rows, stagescope, write
from recording import DAF, recorded, view

STAGES = ("ingest", "enrich", "bill", "report")
VIEWS = ("time", "callers", "libraries", "flame", "bottom-up", "calls", "origins", "flow", "memory", "peak")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    meter = shutil.copytree(ROOT / "tests/data/meter", tmp_path_factory.mktemp("views") / "meter")
    python("make_data.py", "data", cwd=meter)
    for stage in STAGES:
        stagescope(
            "record",
            "--dir",
            "run",
            "--stage",
            stage,
            "--",
            sys.executable,
            "run.py",
            stage,
            cwd=meter / "before",
        )
    return meter / "before/run"


def test_the_kinds_of_time_make_up_each_stage(run):
    for stage in rows("show", "stages", run):
        kinds = {row["kind"]: row["seconds"] for row in rows("show", "time", run, "--stage", stage["stage"])}
        assert sum(kinds.values()) >= 0.999 * stage["seconds"]
        if stage["stage"] == "enrich":
            assert sum(kinds.values()) == pytest.approx(stage["seconds"], rel=0.02)
            # The exact time of a call includes what it lost to the collector and to other programs.
            most = kinds["Table calls"] + kinds["Garbage collector"] + kinds["Queued"]
            assert kinds["Table calls"] / 1.3 <= stage["daf_seconds"] <= most / 0.7


def test_the_hottest_line_of_ingest_is_the_regex(run):
    assert (
        rows("show", "lines", run, "--stage", "ingest", "--sort", "self_working_seconds")[0]["site"]
        == "meter.ingest:15"
    )


def test_the_helpers_callers_have_all_its_calls(run):
    callers = {
        row["caller"]: row["table_calls"]
        for row in rows("show", "callers", run)
        if row["site"] == "meter.util:17"
    }
    [site] = [row for row in rows("show", "sites", run) if row["site"] == "meter.util:17"]
    callers = {caller: calls for caller, calls in callers.items() if calls}
    assert (set(callers), sum(callers.values())) == (
        {"meter.util:21", "meter.bill:24", "meter.bill:25"},
        site["calls"],
    )


def test_table_calls_are_leaves_with_the_exact_counts(run):
    flame = rows("show", "flame", run)
    parents = {row["parent"] for row in flame}
    assert not any(row["calls"] and row["id"] in parents for row in flame)
    prefixes = {"daffodil": "Daf.", "pandas": ""}
    methods = {prefixes[row["library"]] + row["method"]: row["calls"] for row in rows("show", "methods", run)}
    for tree in (flame, [row for row in rows("show", "bottom-up", run) if row["depth"] == 0]):
        assert {
            name: sum(row["calls"] or 0 for row in tree if row["function"] == name) for name in methods
        } == methods


def test_a_sample_inside_a_generator_keeps_its_callers(run):
    roots = {
        row["function"]: row["seconds"]
        for row in rows("show", "flame", run, "--stage", "bill")
        if row["depth"] == 0
    }
    assert (
        sum(seconds for name, seconds in roots.items() if "Daf" in name or "genexpr" in name)
        <= 0.01 * roots["run.py"]
    )


def test_the_import_of_pandas_is_told_from_its_work(run):
    [pandas] = [row for row in rows("show", "libraries", run) if row["library"] == "pandas"]
    assert pandas["import_seconds"] > 0 and pandas["working_seconds"] > 0
    assert ("import pandas", "meter.report:2") in {
        (row["function"], row["site"]) for row in rows("show", "flame", run)
    }


def test_the_peak_of_bill_comes_from_explode_hops(run):
    assert rows("show", "peak", run, "--stage", "bill")[0]["function"] == "Biller.explode_hops"
    assert rows("show", "memory", run, "--stage", "bill")[0]["site"] == "meter.bill:11"
    slices = rows("show", "timeline", run, "--stage", "bill")
    [stage] = rows("show", "stages", run, "--stage", "bill")
    assert max(row["resident_bytes"] or 0 for row in slices) == pytest.approx(stage["peak_bytes"], rel=0.1)


def test_the_flow_leads_from_the_first_stage_to_the_last(run):
    edges = [
        ((row["from"], row["from_callers"]), (row["to"], row["to_callers"]))
        for row in rows("show", "flow", run)
    ]
    reached = {("out/events.csv", None)}
    for _ in edges:
        reached |= {target for source, target in edges if source in reached}
    assert {"out/priced.csv", "out/invoices.csv", "out/daily.csv"} <= {name for name, _ in reached}
    loaded = [row for row in rows("show", "origins", run) if row["site"] == "meter.util:9"]
    assert len(loaded) == 6 and max(row["bytes"] or 0 for row in loaded) > 5e6


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_is_compared_and_diffed(run, name):
    assert any(row["bill"] for row in rows("compare", name, run))
    assert {row["verdict"] for row in rows("diff", run, run, "--view", name)} == {"same"}
    assert rows("show", name, SAMPLE)


def test_a_diff_follows_call_paths_across_an_edit(tmp_path):
    source = (
        DAF
        + "def make():\n    return Daf(cols=['a'], lol=[[1]])\ndef main():\n    make().copy().to_csv_file('out.csv')\nmain()\n"
    )
    for name, top in (("before", ""), ("after", "# moved\n\n")):
        (tmp_path / name).mkdir()
        recorded(tmp_path / name, top + source)
    for name in ("flow", "origins", "calls", "callers"):
        verdicts = {
            row["verdict"]
            for row in rows("diff", tmp_path / "before/run", tmp_path / "after/run", "--view", name)
        }
        assert verdicts <= {"same", "unconfirmed"} and verdicts, name


def test_a_file_is_one_node_whichever_folder_a_stage_started_in(tmp_path):
    write(tmp_path / "one/job.py", DAF + "Daf(cols=['a'], lol=[[1]]).to_csv_file('../both.csv')\n")
    write(tmp_path / "next.py", DAF + "Daf.from_csv('both.csv')\n")
    stagescope(
        "record", "--dir", "../run", "--stage", "a", "--", sys.executable, "job.py", cwd=tmp_path / "one"
    )
    stagescope("record", "--dir", "run", "--stage", "b", "--", sys.executable, "next.py", cwd=tmp_path)
    edges = view(tmp_path, "flow", "method")
    assert edges["to_csv_file"]["to"] == edges["from_csv"]["from"]


FREED = """
    import time
    from daffodil.daf import Daf
    def main():
        early = b"x" * 40_000_000
        time.sleep(0.1)
        table = Daf(cols=["a"], lol=[[n] for n in range(20_000)])
        kept = b"x" * 20_000_000
        time.sleep(0.1)
        del early
        time.sleep(0.1)
        late = [bytes([n % 256]) * 400 for n in range(200_000)]
        pins = late[::50]
        time.sleep(0.1)
        return pins, kept
    held = main()
    time.sleep(0.1)
    trifle = b"x" * 300_000
    time.sleep(0.1)
"""


def test_the_peak_is_explained_by_what_was_there_at_the_time(tmp_path):
    recorded(tmp_path, FREED)
    raised = view(tmp_path, "peak", "site")

    def raised_by(*lines):
        return sum(raised.get(f"job.py:{line}", {"bytes": 0})["bytes"] for line in lines)

    # What the imports take depends on the installation, so they are left out.
    assert 100_000_000 < raised_by(*range(6, 14)) < 130_000_000
    assert raised_by(4, 5) < 20_000_000
    assert view(tmp_path, "memory", "site")["job.py:6"]["rows"] == 20_000


def test_the_flow_goes_through_groups_and_names_tables_that_came_from_elsewhere(tmp_path):
    source = """
        import pickle
        table = Daf.from_lod([{"k": n % 3} for n in range(9)])
        for group in table.groupby("k").values():
            group.to_csv_file("out.csv")
        rows, out = table.to_lod(), Daf()
        out.append(pickle.loads(pickle.dumps(table)))
    """
    recorded(tmp_path, DAF + textwrap.dedent(source).lstrip())
    assert {(row["from"], row["method"], row["to"]) for row in rows("show", "flow", tmp_path / "run")} == {
        ("job.py:3", "groupby", "job.py:4"),
        ("job.py:4", "to_csv_file", "out.csv"),
        ("job.py:7", "append", "job.py:6"),
    }


@pytest.mark.parametrize("name", ["peak", "memory"])
def test_the_peaks_of_several_stages_are_not_added_up(run, name):
    of_stages = [row for stage in STAGES for row in rows("show", name, run, "--stage", stage)]
    assert all(row in of_stages for row in rows("show", name, run))


def test_bottom_up_gives_self_time_to_the_function_that_spent_it(run):
    tree = rows("show", "bottom-up", run)
    assert all(row["self_seconds"] == (None if row["depth"] else row["seconds"]) for row in tree)


@pytest.mark.parametrize("name", ["calls", "flow"])
def test_rows_of_one_line_are_told_apart_by_what_is_shown(tmp_path, name):
    source = """
        def narrow(name):
            return Daf.from_csv(name).select_cols(["a"])
        for name in ("a.csv", "b.csv"): open(name, "w").write("a\\n1\\n"); narrow(name)
        narrow("a.csv")
    """
    recorded(tmp_path, DAF + textwrap.dedent(source).lstrip())
    lines = stagescope("show", name, tmp_path / "run", "--format", "md").stdout.splitlines()
    titles = [title.strip() for title in lines[0].split("|")]
    names = [tuple(line.split("|")[: titles.index("Calls")]) for line in lines[2:]]
    assert len(set(names)) == len(names) == 5


def test_an_export_keeps_libraries_apart_from_own_code(run, tmp_path):
    stagescope("export", run, "-o", tmp_path / "run.speedscope.json")
    sites = {row["site"] for row in rows("show", "lines", tmp_path / "run.speedscope.json")}
    assert sites == {row["site"] for row in rows("show", "lines", run) if row["seconds"] is not None}


def test_a_function_of_a_library_leads_to_the_users_line(run):
    functions = {row["function"]: row["site"] for row in rows("show", "functions", run)}
    assert functions["Daf.select_where"] == "meter.util:17"


def test_the_start_of_a_spawned_worker_is_not_the_users_code(tmp_path):
    source = """
        import multiprocessing, time
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.map(time.sleep, [0.1])
    """
    recorded(tmp_path, source)
    assert {site.partition(":")[0] for site in view(tmp_path, "lines", "site")} == {"job.py"}
