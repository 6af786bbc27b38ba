"""The table calls that the recorder counts, against Daffodil's own profiler and against known programs."""

import http.server
import shutil
import sys
import threading
from pathlib import Path

import pytest
from program import profiled, python, rows, stagescope, total_calls, write
from recording import DAF, all_text_of, recorded, view

VARIED = """
    import copy, pickle, threading
    from daffodil.daf import Daf

    class Mine(Daf):
        def wider(self):
            return self.select_cols(["k"])

    def fill(rows):
        table = Daf(cols=["k", "g"], keyfield="k")
        for i in range(rows):
            table.append({"k": i, "g": i % 7})
        return table

    table = fill(1500)
    for part in table.split_where(lambda row: row["g"] > 1):
        len(part), bool(part), part[0, "k"].to_value(), [row for row in part]
    table.select_where(lambda row: len(table) > row["k"]).join(fill(20), how="left")
    table.split_where(lambda row: row["g"] > 3)[0].num_rows()
    Mine(cols=["k"], lol=[[1]]).wider(), Daf.from_lod([{"a": 1}]), str(table), table == table, 3 in table
    pickle.loads(pickle.dumps(table)).num_rows(), copy.deepcopy(table).col("k")
    try:
        table.col("missing")
    except Exception:
        pass
    threads = [threading.Thread(target=fill, args=[30]) for _ in range(3)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    exec("Daf(cols=['x'])")
"""


def counts(run, name):
    """Every row, without its times."""
    untimed = (
        {key: value for key, value in row.items() if "seconds" not in key and key != "share"}
        for row in rows("show", name, run)
    )
    return sorted(map(str, untimed))


def test_the_counts_equal_those_of_daffodils_profiler(tmp_path):
    recorded(tmp_path, VARIED)
    profiled(tmp_path / "theirs", "s", tmp_path / "job.py")
    for name in ("methods", "sites", "tables", "ops", "sizes"):
        assert counts(tmp_path / "run", name) == counts(tmp_path / "theirs", name), name
    by_path = rows("show", "calls", tmp_path / "run")
    assert sum(row["calls"] for row in by_path) == total_calls(tmp_path / "theirs") > 1600
    assert [(row["method"], row["calls"]) for row in by_path if row["raised"]] == [("col", 0)]
    report = python("-m", "daffodil.lib.daf_profile", "combine", tmp_path / "run")
    assert f"Counted calls: {total_calls(tmp_path / 'theirs'):,}." in report


HELPERS = """
    from pathlib import Path
    from daffodil.daf import Daf
    def load(name):
        return Daf.from_csv(name, keyfield="k")
    def first(table):
        return table.select_where(lambda row: row["k"] == "1")
    small = load("data/small.csv")
    large = load(Path("data/large.csv").resolve())
    first(small)
    first(large), first(large)
    large.join(small, how="left").to_csv_file(file_path="out.csv")
"""


@pytest.mark.parametrize("version", ["0.5.13", "0.6.0", "current"])
def test_a_call_is_known_by_its_callers_its_tables_and_its_file(tmp_path, version):
    write(tmp_path / "data/small.csv", "k,a\n1,2\n")
    write(tmp_path / "data/large.csv", "k,b\n1,2\n2,3\n3,4\n")
    old = Path(sys.prefix, "old-daffodil", version)
    recorded(tmp_path, HELPERS, env={"PYTHONPATH": str(old)})
    assert view(tmp_path, "processes", "stage")["s"]["daffodil"] == (
        "0.9.1" if version == "current" else version
    )
    calls = {(row["method"], row["callers"]): row for row in rows("show", "calls", tmp_path / "run")}

    def facts(method, callers, *names):
        return [calls[method, callers][name] for name in names]

    assert facts("from_csv", "job.py:7", "site", "read", "rows", "tables") == [
        "job.py:4",
        "data/small.csv",
        1,
        1,
    ]
    assert facts("from_csv", "job.py:8", "read", "rows") == ["data/large.csv", 3]
    assert facts("select_where", "job.py:9", "calls", "rows", "on_path") == [1, 1, "job.py:4 ← job.py:7"]
    assert facts("select_where", "job.py:10", "calls", "rows", "on_path") == [2, 6, "job.py:4 ← job.py:8"]
    assert facts("join", None, "on_path", "took", "tables") == [
        "job.py:4 ← job.py:8",
        "job.py:4 ← job.py:7",
        1,
    ]
    assert facts("to_csv_file", None, "on", "wrote") == ["job.py:11", "out.csv"]


@pytest.mark.parametrize(
    ("renaming", "name"),
    [
        ("os.replace('draft', 'final.csv')", "final.csv"),
        ("pathlib.Path('draft').rename('final.csv')", "final.csv"),
        ("shutil.move(os.path.abspath('draft'), pathlib.Path('final.csv'))", "final.csv"),
        ("with contextlib.suppress(OSError): os.rename('draft', 'no/folder')", "draft"),
    ],
)
def test_a_file_that_is_written_and_renamed_has_its_final_name(tmp_path, renaming, name):
    recorded(
        tmp_path, DAF + f"import contextlib, os, pathlib, shutil\nDaf().to_csv_file('draft')\n{renaming}\n"
    )
    assert view(tmp_path, "calls", "method")["to_csv_file"]["wrote"] == name


def test_no_value_variable_argument_or_credential_is_stored(tmp_path):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"k\nsecret-cell\n")

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        place = f"127.0.0.1:{server.server_port}/rows.csv"
        source = (
            DAF
            + f"Daf.from_csv('http://user:secret-word@{place}?token=secret-token#secret').to_csv_file('o.csv')\n"
        )
        source += "Daf.from_csv_buff('secret-buffer,b')\ntry: Daf.from_csv('secret-text,b')\nexcept Exception: pass\n"
        command = [sys.executable, write(tmp_path / "job.py", source), "--key", "secret", "SeCrEt9x8y7"]
        stagescope(
            "record",
            "--dir",
            "run",
            "--",
            *command,
            cwd=tmp_path,
            env={"KEY": "secret-variable", "no_proxy": "*"},
        )
        server.shutdown()
    stored = all_text_of(tmp_path / "run")
    assert f"http://{place}" in stored
    assert "secret" not in stored.lower() and str(tmp_path) not in stored


@pytest.mark.parametrize(
    "start",
    [
        DAF + "from daffodil.lib import daf_profile as p; p.start(stage='own', data_dir='run')\n",
        "import os; os.environ.update(DAFFODIL_PROFILE='1', DAFFODIL_PROFILE_DIR='run')\n"
        + DAF
        + "from daffodil.lib import daf_profile as p\n",
    ],
)
def test_with_daffodils_profiler_on_too_nothing_counts_twice(tmp_path, start):
    source = start + "t = Daf(cols=['a'])\nt.append([1])\nprint(p.report())\np.stop()\nt.append([2])\n"
    assert "Counted calls: 2." in recorded(tmp_path, source).stdout
    sites = {(row["site"], row["method"]): row["calls"] for row in rows("show", "sites", tmp_path / "run")}
    line = start.count("\n")
    assert sites == {
        (f"job.py:{line + 1}", "__init__"): 1,
        (f"job.py:{line + 2}", "append"): 1,
        (f"job.py:{line + 5}", "append"): 1,
    }
    assert list(view(tmp_path, "stages", "stage")) == ["s"]


def test_greenlets_that_take_turns_inside_calls_are_each_counted(tmp_path):
    source = "from gevent import monkey; monkey.patch_all()\nimport gevent, subprocess\n" + DAF
    source += "scan = lambda: Daf(cols=['a'], lol=[[1]]).select_where(lambda row: gevent.sleep(0.01))\n"
    source += "gevent.joinall([gevent.spawn(scan) for _ in range(5)])\nprint(subprocess.check_output(['echo', 'hi']))\n"
    assert recorded(tmp_path, source).stdout == "b'hi\\n'\n"
    assert view(tmp_path, "methods", "method")["select_where"]["calls"] == 5
    assert [(row["processes"], row["status"]) for row in rows("show", "stages", tmp_path / "run")] == [
        (1, "complete")
    ]


FILL = "def fill():\n    table = Daf(cols=['a'])\n    for i in range(7):\n        table.append([i])\n"


def appends_by_site(run):
    return {row["site"]: row["calls"] for row in rows("show", "sites", run) if row["method"] == "append"}


def functions_in(run):
    return " ".join(str(row["site"]) for row in rows("show", "sites", run, "--group", "function"))


def test_joblibs_workers_name_the_scripts_lines(tmp_path):
    main = "from joblib import Parallel, delayed\nfill()\nParallel(n_jobs=2)(delayed(fill)() for _ in range(2))\n"
    recorded(tmp_path, DAF + FILL + main)
    assert appends_by_site(tmp_path / "run") == {"job.py:5": 21}


def test_a_long_module_name_is_kept_whole(tmp_path):
    module = ".".join(["a_rather_long_package_name"] * 4 + ["work"])
    write(tmp_path / f"{module.replace('.', '/')}.py", DAF + FILL)
    recorded(tmp_path, f"import {module} as work\nwork.fill()\n")
    assert appends_by_site(tmp_path / "run") == {f"{module}:5": 7}
    assert "fill" in functions_in(tmp_path / "run")


def test_files_of_one_name_in_two_stages_stay_apart(tmp_path):
    for stage, name in [("alpha", "fill"), ("beta", "stock")]:
        write(tmp_path / stage / "util.py", DAF + FILL.replace("fill", name))
        write(tmp_path / stage / "main.py", f"import util\nutil.{name}()\n")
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
    assert appends_by_site(tmp_path / "run") == {"alpha/util:5": 7, "beta/util:5": 7}
    assert {row["callers"] for row in rows("show", "calls", tmp_path / "run")} == {
        "alpha/main.py:2",
        "beta/main.py:2",
    }
    assert "fill" in functions_in(tmp_path / "run") and "stock" in functions_in(tmp_path / "run")


def test_the_source_of_a_zipapp_is_read_from_it(tmp_path):
    write(tmp_path / "app/work.py", DAF + FILL)
    write(tmp_path / "app/__main__.py", "import work\nwork.fill()\n")
    python("-m", "zipapp", "--compress", "app", cwd=tmp_path)
    shutil.rmtree(tmp_path / "app")
    stagescope("record", "--dir", "run", "--", sys.executable, "app.pyz", cwd=tmp_path)
    assert appends_by_site(tmp_path / "run") == {"work:5": 7}
    assert "fill" in functions_in(tmp_path / "run")


def test_a_notebooks_cells_are_named_by_number_and_matched_across_an_edit(tmp_path):
    for folder, cell in [("before", DAF + FILL), ("after", DAF + "# Edited.\n" + FILL)]:
        source = "from IPython.core.interactiveshell import InteractiveShell\nshell = InteractiveShell.instance()\n"
        source += f"for cell in [{cell!r}, 'fill()']:\n    shell.run_cell(cell, store_history=True)\n"
        recorded(tmp_path / folder, source, env={"IPYTHONDIR": str(tmp_path)})
    sites = rows("diff", tmp_path / "before/run", tmp_path / "after/run", "--view", "sites")
    assert [(row["site_before"], row["site_after"]) for row in sites if row["method"] == "append"] == [
        ("<cell 1>:5", "<cell 1>:6")
    ]


def test_a_table_that_a_finalizer_uses_as_its_cycle_is_freed_counts_once(tmp_path):
    source = (
        DAF
        + """import gc
class Owner:
    def __init__(self): self.table, self.cycle = Daf(cols=['a']), self
    def __del__(self): self.table.append([1])
for _ in range(50):
    Owner(); gc.collect()
"""
    )
    recorded(tmp_path, source)
    stage = view(tmp_path, "stages", "stage")["s"]
    assert (stage["tables"], stage["calls"]) == (50, 100)


def test_a_recording_is_whole_without_the_profile_beside_it(tmp_path):
    source = """
        import pandas as pd
        from daffodil.daf import Daf
        table = Daf(cols=["k", "v"], keyfield="k", lol=[[k, k] for k in range(50)])
        for k in range(20): table.select_where(lambda row: row["k"] > k).copy()
        table.to_pandas_df().copy()
        """
    recorded(tmp_path, source)

    def figures():
        shown = [
            rows("show", name, tmp_path / "run")
            for name in ("stages", "methods", "sites", "tables", "ops", "sizes")
        ]
        rounded = [
            {name: round(cell, 6) if isinstance(cell, float) else cell for name, cell in row.items()}
            for table in shown
            for row in table
        ]
        return sorted(rounded, key=str)

    before = figures()
    next((tmp_path / "run").glob("*.md")).unlink()
    assert figures() == before
    assert stagescope("combine", "run", cwd=tmp_path).stderr == ""
