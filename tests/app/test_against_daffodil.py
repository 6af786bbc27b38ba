"""Programs of ours are profiled by the real Daffodil; its combine and ours must agree."""

import re

import pytest
from daffodil.lib import daf_profile
from markdown_it import MarkdownIt
from program import PLAIN_RUN, TUNING, profiled, python, rows, stagescope, total_calls, write

BUSY = """
    import sys
    from daffodil.daf import Daf

    size = int(sys.argv[1])
    table = Daf(cols=["k", "v"], keyfield="k")
    for i in range(size):
        table.append({"k": i, "v": i % 7})
    for value in range(3):
        part = table.select_where(lambda row: row["v"] == value)
        part.col("k"), len(part), part[0, "k"].to_value()
    halves = [Daf(cols=["a"], lol=[[0]] * n) for n in (2, 3)]
    wide = Daf(cols=[f"c{i}" for i in range(150)], lol=[[0] * 150])
    for _ in range(1500):
        wide.select_records_daf([]) if wide.keyfield else wide.calc_cols(include_cols=["c1"])
        wide.select_first_row_by_dict({"c1": 0}), wide.select_by_dict({"c1": 0})
        wide.select_where_idxs(lambda row: True), wide.valuecounts_for_colname("c1")
    exec("Daf(cols=['x'])")
    exec("Daf(cols=['y'])", {"Daf": Daf, "__name__": "company." + "p" * 90 + ".mod"})
"""
STAGES = ["load", "load", "", "all", "a|b", "étape_数", "__init__", "<b>&amp;*x* `y` [z](w) #", "two\nlines"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("peer")
    script = write(folder / "busy.py", BUSY)
    for number, stage in enumerate(STAGES):
        profiled(folder / "run", stage, script, 9 * 2**number)
    profiled(folder / "run", "idle", "-c", "import daffodil.daf")
    return folder / "run"


def as_written(report):
    """Daffodil's lines and cells, taken literally."""
    texts = []
    for line in report.splitlines():
        if line.startswith("|") and not re.fullmatch(r"[-|: ]+", line):
            texts += [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
        elif line and not line.startswith("|"):
            texts.append(line.lstrip("#").strip())
    return texts


def as_rendered(report):
    """The text that a Markdown viewer shows for each line and cell."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(report)
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= {"text", "code_inline"}
    return ["".join(child.content for child in children) for children in inlines]


def loaded(path):
    return {kind: (table.columns(), table.lol) for kind, table in daf_profile.load(str(path)).items()}


def assert_agrees(paths, tmp_path, *options):
    theirs = python(
        "-m", "daffodil.lib.daf_profile", "combine", *paths, "--data", tmp_path / "theirs.md", *options
    )
    ours = stagescope("combine", *paths, "--data", tmp_path / "ours.md", *options).stdout
    assert as_rendered(ours) == as_written(theirs)
    assert loaded(tmp_path / "ours.md") == loaded(tmp_path / "theirs.md")
    assert (tmp_path / "ours.md").read_bytes() == (tmp_path / "theirs.md").read_bytes()
    return ours, theirs


@pytest.mark.parametrize("top", [0, 1, 4, 30])
def test_reports_and_data_agree(run, tmp_path, top):
    assert_agrees([run], tmp_path, "--top", top)


def test_they_agree_on_single_files_and_on_the_order_given(run, tmp_path):
    files = sorted(run.iterdir(), reverse=True)
    for paths in (files, files[:1], [PLAIN_RUN]):
        assert_agrees(paths, tmp_path)


def test_a_report_with_no_awkward_name_is_the_same_bytes(run, tmp_path):
    ours, theirs = assert_agrees(list(run.glob("*idle*")), tmp_path)
    assert ours == theirs


def test_every_stage_can_be_named(run):
    for stage in STAGES:
        assert len(rows("show", "processes", run, "--stage", stage)) == STAGES.count(stage)


def test_the_manuals_recipe_does_not_count_combine_itself(tmp_path):
    profiled(tmp_path, "load", "-c", "from daffodil.daf import Daf; Daf()")
    profiled(
        tmp_path, "", "-m", "daffodil.lib.daf_profile", "combine", tmp_path, "-o", tmp_path / "report.md"
    )
    assert len(list(tmp_path.glob("daffodil_profile_*"))) > 1
    assert total_calls(tmp_path) == total_calls(*tmp_path.glob("*.md")) == 1
    assert "own combine command" in stagescope("combine", tmp_path).stdout.split("# Notes")[1]


def test_forks_that_dump_are_an_upper_bound(tmp_path):
    script = """
        import os, sys
        from daffodil.daf import Daf
        from daffodil.lib import daf_profile
        table = Daf(cols=["a"])
        for i in range(1000):
            table.append([i])
        for _ in range(4):
            if os.fork() == 0:
                table.append([0])
                daf_profile.dump(daf_profile.default_file_name(sys.argv[1]))
                os._exit(0)
            os.wait()
    """
    profiled(tmp_path, "mp", write(tmp_path / "forks.py", script), tmp_path)
    assert "stagescope record" in stagescope("combine", tmp_path).stderr
    assert [row["status"] for row in rows("show", "stages", tmp_path)] == ["upper bound"]


@pytest.mark.parametrize("version", ["before", "after"])
def test_they_agree_on_a_whole_pipeline(version, tmp_path):
    assert_agrees([TUNING / version / "profile_run"], tmp_path)


def test_they_agree_on_threads_and_groups(tmp_path):
    script = """
        import threading
        from daffodil.daf import Daf
        def group():
            table = Daf(cols=["g", "v"], lol=[[i % 5, i] for i in range(200)])
            for part in table.groupby("g").values():
                part.col("v")
        threads = [threading.Thread(target=group) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
    """
    profiled(tmp_path / "run", "s", write(tmp_path / "threads.py", script))
    assert_agrees([tmp_path / "run"], tmp_path)


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_profiles_that_an_editor_saved_give_the_same_report(run, tmp_path, encoding, line_end):
    for file in run.iterdir():
        (tmp_path / file.name).write_text(file.read_text(), encoding=encoding, newline=line_end)
    assert stagescope("combine", tmp_path).stdout == stagescope("combine", run).stdout


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[: len(text) // 2], lambda text: "", lambda text: text.replace("1500", "15o0")],
)
def test_a_damaged_profile_is_named_with_its_line(run, tmp_path, damage):
    file = next(run.glob("*load*"))
    (tmp_path / file.name).write_text(damage(file.read_text()))
    assert re.search(re.escape(file.name) + r":\d+: ", stagescope("combine", tmp_path, code=1).stderr)
