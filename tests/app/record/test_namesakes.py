"""Files of one name in one stage, such as extract/main.py and report/main.py, keep their own figures."""

import shutil
import sys

import pytest
from program import rows, stagescope, write
from tuning import patch_file, tuned

TABLES = {
    "daffodil": "from daffodil.daf import Daf\nfor _ in range({count}): Daf(cols=['a'], lol=[[1]]).to_lod()\n",
    "pandas": "import pandas as pd\nfor _ in range({count}): pd.DataFrame(dict(a=[1])).head()\n",
}
IN_TURN = ["sh", "-c", '"$0" extract/main.py && (cd report && "$0" main.py)', sys.executable]
IN_ONE_PROCESS = [sys.executable, "both.py"]


@pytest.mark.parametrize("library", TABLES)
@pytest.mark.parametrize(
    ("command", "file", "module"),
    [(IN_TURN, "main.py", "main.py"), (IN_TURN, "steps.py", "steps"), (IN_ONE_PROCESS, "main.py", "main.py")],
    ids=["scripts", "modules", "one process"],
)
def test_each_has_its_own_calls(tmp_path, library, command, file, module):
    write(
        tmp_path / "both.py",
        "import runpy\nfor one in ('extract', 'report'): runpy.run_path(one + '/main.py', run_name='__main__')\n",
    )
    for folder, count in (("extract", 3), ("report", 5)):
        write(tmp_path / folder / "main.py", "import steps\n")
        write(tmp_path / folder / file, TABLES[library].format(count=count))
    stagescope("record", "--dir", "run", "--stage", "s", "--", *command, cwd=tmp_path)
    sites = rows("show", "sites", tmp_path / "run")
    assert {row["site"]: row["calls"] for row in sites if row["method"].endswith(("to_lod", "head"))} == {
        f"extract/{module}:2": 3,
        f"report/{module}:2": 5,
    }
    assert rows("show", "problems", tmp_path / "run") == []


def test_a_patch_to_the_second_is_judged_by_its_own_lines(tmp_path):
    source = "import time\ntime.sleep(0.5)\nprint(2)\n"
    write(tmp_path / "extract/main.py", "import time\ntime.sleep(0.2)\nprint(1)\n")
    write(tmp_path / "report/main.py", source)
    stagescope("record", "--dir", "run", "--stage", "s", "--", *IN_TURN, cwd=tmp_path)
    result = tuned(
        tmp_path, None, "run", *patch_file(tmp_path, "a", source, "0.5", "0", file="report/main.py")
    )
    assert result["outcomes"] == {"a": "kept"} and "its lines went from" in result["details"]["a"]


def test_they_stay_apart_in_an_archive_behind_a_link_and_once_combined(tmp_path):
    project = tmp_path / "project"
    for file, count in (("main.py", 3), ("report/main.py", 5)):
        write(project / file, TABLES["pandas"].format(count=count))
    command = ["sh", "-c", '"$0" main.py && "$0" report/main.py', sys.executable]
    stagescope("record", "--dir", "runs/one", "--stage", "s", "--", *command, cwd=project)
    (tmp_path / "link").symlink_to(project / "runs/one")
    shutil.make_archive(project / "runs/one", "gztar", project / "runs", "one")
    (tmp_path / "combined").mkdir()
    stagescope("combine", project / "runs/one", "--data", tmp_path / "combined/all.md")
    for run in (project / "runs/one.tar.gz", tmp_path / "link", tmp_path / "combined"):
        calls = {row["site"]: row["calls"] for row in rows("show", "sites", run) if row["method"] == "head"}
        assert calls == {"main.py:2": 3, "report/main.py:2": 5}, run


@pytest.mark.parametrize("other", ["pass\n", "import time\ntime.sleep(0.3)\n"], ids=["unseen", "a copy"])
def test_a_file_has_its_folder_whatever_its_namesake_does(tmp_path, other):
    write(tmp_path / "extract/main.py", "import time\ntime.sleep(0.3)\n")
    write(tmp_path / "report/main.py", other)
    stagescope("record", "--dir", "run", "--stage", "s", "--", *IN_TURN, cwd=tmp_path)
    hot = {row["site"]: row["file"] for row in rows("advise", "run", cwd=tmp_path)}
    assert hot["extract/main.py:2"] == "extract/main.py"


def test_two_checkouts_give_them_the_same_names_and_a_profile_opens_by_itself(tmp_path):
    command = ["sh", "-c", '"$0" main.py && "$0" report/main.py', sys.executable]
    for checkout in (tmp_path / "v1", tmp_path / "v2"):
        for file, count in (("main.py", 3), ("report/main.py", 5)):
            write(checkout / file, TABLES["daffodil"].format(count=count))
        stagescope("record", "--dir", "run", "--stage", "s", "--", *command, cwd=checkout)
    both = rows("show", "sites", "v1/run", "v2/run", cwd=tmp_path)
    calls = {row["site"]: row["calls"] for row in both if row["method"] == "to_lod"}
    assert calls == {"main.py:2": 6, "report/main.py:2": 10}
    assert rows("show", "sites", next(tmp_path.glob("v1/run/*.md")), "--skip-damaged")


def record_in_stages(folder, run, *stages):
    """Each stage is a list of scripts."""
    for number, scripts in enumerate(stages):
        command = ["sh", "-c", 'for script; do "$0" $script; done', sys.executable, *scripts]
        stagescope("record", "--dir", run, "--stage", number, "--", *command, cwd=folder)


@pytest.mark.parametrize("are_copies", [False, True])
def test_each_file_has_one_name_however_the_stages_share_them_out(tmp_path, are_copies):
    files = [f"{region}/{step}/main.py" for region in ("eu", "us") for step in ("load", "clean")]
    counts = {file: 2 if are_copies else place + 1 for place, file in enumerate(files)}
    for file, count in counts.items():
        write(tmp_path / file, TABLES["daffodil"].format(count=count))
    record_in_stages(tmp_path, "run", files[:2], files[2:3], files[3:])
    sites = rows("show", "sites", tmp_path / "run")
    assert {row["site"][:-2]: row["calls"] for row in sites if row["method"] == "to_lod"} == counts


@pytest.mark.parametrize("view", ["sites", "lines", "functions"])
def test_a_file_is_followed_when_a_new_namesake_lengthens_its_name(tmp_path, view):
    for folder in ("old", "new"):
        write(
            tmp_path / folder / "main.py",
            TABLES["daffodil"].format(count=3) + "import time; time.sleep(0.2)\n",
        )
    record_in_stages(tmp_path, "before", ["old/main.py"])
    record_in_stages(tmp_path, "after", ["old/main.py", "new/main.py"])
    changes = rows("diff", "before", "after", "--view", view, cwd=tmp_path)
    assert [row for row in changes if "old/main.py" in str(row)]
    assert not [
        row
        for row in changes
        if "main.py" in str(row) and "new/main.py" not in str(row) and row["verdict"] in ("gone", "new")
    ]


def test_a_script_that_is_run_by_its_bare_name_after_a_change_of_folder(tmp_path):
    driver = "import os, runpy\nfor one in 'ab':\n    os.chdir(one); runpy.run_path('main.py', run_name='__main__'); os.chdir('..')\n"
    write(tmp_path / "main.py", driver)
    for folder, count in (("a", 3), ("b", 5)):
        write(tmp_path / folder / "main.py", TABLES["pandas"].format(count=count))
    stagescope("record", "--dir", "run", "--", sys.executable, "main.py", cwd=tmp_path)
    calls = {
        row["site"]: row["calls"]
        for row in rows("show", "sites", tmp_path / "run")
        if row["method"] == "head"
    }
    assert calls == {"a/main.py:2": 3, "b/main.py:2": 5}


def test_two_such_scripts_from_one_template_have_their_own_samples(tmp_path):
    write(
        tmp_path / "all.py",
        "import os, runpy\nfor one in 'ab':\n    os.chdir(one); runpy.run_path('run.py'); os.chdir('..')\n",
    )
    for folder, seconds in (("a", 0.2), ("b", 0.4)):
        write(tmp_path / folder / "run.py", f"import time\ntime.sleep({seconds})\n")
    stagescope("record", "--dir", "run", "--", sys.executable, "all.py", cwd=tmp_path)
    assert {"a/run.py:2", "b/run.py:2"} <= {row["site"] for row in rows("show", "lines", tmp_path / "run")}
