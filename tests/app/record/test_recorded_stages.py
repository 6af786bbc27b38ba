"""Stages from one driver and from `with stage():`, under `stagescope record`."""

import re
import sys

import pytest
from program import rows, stagescope, write
from recorders import assert_clean
from recording import DAF, recorded, view

WORK = (
    DAF
    + "import sys\ndef work(n):\n    table = Daf(cols=['a'])\n    for i in range(n - 1):\n        table.append([i])\n"
)


def drive(folder, script, *options, code=0):
    write(
        folder / "run.py",
        WORK + "if __name__ == '__main__':\n    work(len(sys.argv[-1]))\n    sys.exit('fail' in sys.argv)\n",
    )
    command = ["sh", "-ec", script.replace("python", sys.executable)]
    return stagescope("record", "--dir", "run", *options, "--", *command, cwd=folder, code=code)


def calls(folder):
    return [(row["stage"], row["calls"]) for row in rows("show", "stages", folder / "run")]


def test_each_python_command_is_a_stage_in_the_order_they_ran(tmp_path):
    script = (
        "python run.py load; python -u -m run --n=3 sum; DAFFODIL_PROFILE_STAGE=own python run.py abcde; "
    )
    drive(
        tmp_path,
        script
        + "python run.py --password hunter; python run.py -u bob secret; python run.py in/a.csv; python -c pass; python run.py load",
    )
    assert calls(tmp_path) == [("run.py load", 8), ("run sum", 3), ("own", 5), ("run.py", 20), ("python", 0)]
    assert {row["status"] for row in rows("show", "stages", tmp_path / "run")} == {"complete"}
    assert_clean(tmp_path / "run")


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_workers_belong_to_the_command_that_started_them(tmp_path, method):
    pool = f"import multiprocessing, run\nif __name__ == '__main__':\n    with multiprocessing.get_context({method!r}).Pool(1) as pool:\n"
    write(tmp_path / "pool.py", pool + "        pool.map(run.work, [5, 5])\n")
    drive(tmp_path, "python pool.py go")
    assert [
        (row["stage"], row["calls"], row["processes"], row["status"])
        for row in rows("show", "stages", tmp_path / "run")
    ] == [("pool.py go", 10, 2, "complete")]


def test_the_stage_that_failed_is_named_and_can_be_recorded_again(tmp_path):
    drive(tmp_path, "python run.py load; python run.py sum fail", code=1)
    assert {name: row["status"] for name, row in view(tmp_path, "stages", "stage").items()} == {
        "run.py load": "complete",
        "run.py sum": "failed",
    }
    assert "--replace" in drive(tmp_path, "python run.py sum", code=1).stderr
    drive(tmp_path, "python run.py sum", "--replace")
    drive(tmp_path, "python run.py last", "--append")
    assert calls(tmp_path) == [("run.py load", 4), ("run.py sum", 3), ("run.py last", 4)]
    stagescope("diff", "run", "run", "--fail-over", "calls=0", cwd=tmp_path)
    assert_clean(tmp_path / "run")


def test_a_driver_that_fails_by_itself_leaves_the_run_incomplete(tmp_path):
    drive(tmp_path, "python run.py load; exit 4", code=4)
    assert (
        "Stage sh failed with exit code 4"
        in stagescope("diff", "run", "run", "--fail-over", "calls=0", cwd=tmp_path, code=1).stderr
    )


def test_traces_go_to_the_stage_of_their_process(tmp_path):
    write(tmp_path / "save.py", "import sys\nopen(sys.argv[1], 'w').write(sys.argv[1])\n")
    drive(tmp_path, "python save.py one; python save.py three", "--io")
    for name in ("one", "three"):
        assert view(tmp_path, "io-files", "file", "--stage", f"save.py {name}")[name]["bytes_written"] == len(
            name
        )


def test_blocks_divide_a_process_and_take_its_threads_and_children_with_them(tmp_path):
    source = WORK + "import os, subprocess, threading, time\nfrom stagescope_recorder import stage\nwork(1)\n"
    source += "for _ in range(2):\n    with stage('load'):\n        work(5)\n        with stage('inner'):\n            work(100); time.sleep(0.3)\n"
    source += "with stage('workers'):\n    thread = threading.Thread(target=work, args=[1000]); thread.start(); thread.join()\n"
    source += f"    subprocess.run([sys.executable, '-c', {DAF + 'Daf()'!r}])\n    if not os.fork():\n        work(20); os._exit(0)\n    os.wait()\n"
    source += (
        "try:\n    with stage('broken'):\n        work(3); 1 / 0\nexcept ZeroDivisionError:\n    work(1)\n"
    )
    assert recorded(tmp_path, source).stderr == ""
    assert calls(tmp_path) == [("s", 2), ("load", 10), ("inner", 200), ("workers", 1021), ("broken", 3)]
    stages = view(tmp_path, "stages", "stage")
    assert [name for name, row in stages.items() if row["status"] != "complete"] == ["broken"]
    assert stages["inner"]["seconds"] >= 0.6
    assert_clean(tmp_path / "run")
    recorded(tmp_path, source.replace("1 / 0", ""), "--replace")
    assert calls(tmp_path)[1:4] == [("load", 10), ("inner", 200), ("workers", 1021)]


def test_a_table_keeps_its_origin_in_a_later_block(tmp_path):
    source = (
        DAF
        + "from stagescope_recorder import stage\nwith stage('make'):\n    table = Daf(cols=['a'])\nwith stage('use'):\n    table.append([1])\n"
    )
    recorded(tmp_path, source)
    assert view(tmp_path, "calls", "method", "--stage", "use")["append"]["on"] == "job.py:4"
    assert [view(tmp_path, "stages", "stage")[name]["tables"] for name in ("make", "use")] == [1, 0]


THREADS = (
    WORK
    + """
import threading, time
from stagescope_recorder import stage
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass
"""
)


def test_a_block_of_another_thread_takes_none_of_the_main_threads_work(tmp_path):
    source = (
        THREADS
        + """
entered, done = threading.Event(), threading.Event()
def background():
    with stage("background"):
        entered.set(); work(3); done.wait()
thread = threading.Thread(target=background); thread.start(); entered.wait()
work(50); burn(0.5); done.set(); thread.join()
"""
    )
    recorded(tmp_path, source)
    stages = view(tmp_path, "stages", "stage")
    assert calls(tmp_path) == [("s", 50), ("background", 3)]
    assert stages["s"]["cpu_seconds"] >= 0.5 and stages["background"]["cpu_seconds"] < 0.1


def test_threads_may_share_one_stage_object(tmp_path):
    source = (
        THREADS
        + """
shared, first_in, second_in, first_out = stage("shared"), *(threading.Event() for _ in range(3))
def second():
    first_in.wait()
    with shared:
        second_in.set(); first_out.wait(); work(7)
thread = threading.Thread(target=second); thread.start()
with shared:
    first_in.set(); second_in.wait()
work(2); first_out.set(); thread.join()
"""
    )
    recorded(tmp_path, source)
    assert calls(tmp_path) == [("s", 2), ("shared", 7)]


@pytest.mark.parametrize(
    "step", ["with stage('short'): burn(0.001)", "burn(0.001); os.fork() or os._exit(0); os.wait()"]
)
def test_work_between_frequent_stops_of_the_sampler_is_sampled(tmp_path, step):
    source = THREADS + f"import os\nfor _ in range(300):\n    {step}\n"
    recorded(tmp_path, source)
    assert view(tmp_path, "functions", "function")["burn"]["seconds"] > 0.1


POOLS = {
    **{
        method: f"import multiprocessing; pool = multiprocessing.get_context({method!r}).Pool(2); run = pool.map"
        for method in ("fork", "forkserver", "spawn")
    },
    "futures": "import concurrent.futures; run = concurrent.futures.ProcessPoolExecutor(2).map",
    "joblib": "import joblib; run = lambda f, items: joblib.Parallel(2)(map(joblib.delayed(f), items))",
}


@pytest.mark.parametrize("pool", POOLS)
def test_the_workers_of_a_pool_go_from_block_to_block_with_their_tasks(tmp_path, pool):
    write(tmp_path / "tasks.py", WORK)
    source = f"""
        import time
        from stagescope_recorder import stage
        from tasks import work
        if __name__ == "__main__":
            with stage("first"):
                {POOLS[pool]}
                list(run(work, [5, 5]))
            with stage("second"):
                list(run(work, [100] * 3))
            list(run(work, [7]))
            time.sleep(1.5)
    """
    recorded(tmp_path, source)
    assert calls(tmp_path) == [("s", 7), ("first", 10), ("second", 300)]
    ends = {name: view(tmp_path, "processes", "end", "--stage", name) for name in ("s", "second")}
    pids = {row["pid"] for row in rows("show", "processes", tmp_path / "run")}
    stagescope("report", "run", "-o", "r.md", cwd=tmp_path)
    assert f" {len(pids)} processes" in (tmp_path / "r.md").read_text()
    assert max(ends["second"]) < max(ends["s"]) - 0.5
    assert {row["status"] for row in rows("show", "stages", tmp_path / "run")} == {"complete"}


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_any_other_process_stays_in_the_block_that_started_it(tmp_path, method):
    source = f"""
import multiprocessing
from stagescope_recorder import stage
def later(started, go, n):
    started.set(); go.wait(); work(n)
if __name__ == "__main__":
    context = multiprocessing.get_context({method!r})
    go, started, processes = context.Event(), [context.Event() for _ in range(2)], []
    for number, name in enumerate(["first", "second"]):
        with stage(name):
            processes.append(context.Process(target=later, args=[started[number], go, 3 + number]))
            processes[-1].start(); started[number].wait()
    go.set(); [process.join() for process in processes]
"""
    recorded(tmp_path, WORK + source)
    assert calls(tmp_path) == [("s", 0), ("first", 3), ("second", 4)]


@pytest.mark.parametrize("options", [[], ["--io"]])
def test_a_stage_that_comes_and_goes_has_only_its_own_elapsed_time(tmp_path, options):
    source = """
        import multiprocessing, time
        from stagescope_recorder import stage
        start, quick = time.monotonic(), 0
        pool = multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1)
        for _ in range(3):
            with stage("quick"):
                began = time.monotonic(); pool.apply(time.sleep, [0.05]); quick += time.monotonic() - began
            with stage("slow"):
                time.sleep(0.5)
        time.sleep(1)
        pool.close(), pool.join()
        print(quick, time.monotonic() - start)
    """
    quick, whole = map(float, recorded(tmp_path, source, *options).stdout.split())
    assert quick <= view(tmp_path, "stages", "stage")["quick"]["elapsed_seconds"] < quick + 0.5
    summary = stagescope("diff", "run", "run", cwd=tmp_path).stdout
    assert float(re.search(r"Elapsed: ([\d.]+) s", summary)[1]) > whole - 0.2


BUSY = "import time\nwhile time.process_time() < 0.3: pass\ntime.sleep(1.2)\n"


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("python -I", "-I"),
        ("python -X dev -uE", "-E"),
        ("python -S", "-S"),
        ("PYTHONPATH=src python", "PYTHONPATH replaced"),
        ("env -i python", "cleared environment"),
    ],
)
def test_a_python_that_shuts_the_recorder_out_leaves_its_stage_partial(tmp_path, start, cause):
    write(tmp_path / "busy.py", BUSY)
    assert cause in drive(tmp_path, f"python run.py load; {start} busy.py", "--stage", "s").stderr
    assert view(tmp_path, "stages", "stage")["s"]["status"] == "partial"
    assert cause in stagescope("diff", "run", "run", "--fail-over", "calls=0", cwd=tmp_path, code=1).stderr
    assert_clean(tmp_path / "run")


def test_it_is_the_stage_that_started_it_which_is_partial(tmp_path):
    write(tmp_path / "busy.py", BUSY)
    write(
        tmp_path / "driver.py", "import subprocess, sys\nsubprocess.run([sys.executable, 'busy.py'], env={})"
    )
    drive(tmp_path, "python run.py load; python driver.py")
    assert {name: row["status"] for name, row in view(tmp_path, "stages", "stage").items()} == {
        "run.py load": "complete",
        "driver.py": "partial",
    }


def test_making_an_environment_leaves_a_stage_complete(tmp_path):
    assert drive(tmp_path, "python -m venv made", "--stage", "s").stderr == ""


def test_a_probe_an_installed_tool_and_a_longer_path_leave_it_complete(tmp_path):
    tool = write(tmp_path / "bin/tool", BUSY)
    write(tmp_path / "work/busy.py", BUSY)
    script = (
        f"python -I -c pass; python -E {tool} & PYTHONPATH=$PYTHONPATH:src python -Wignore busy.py -I; wait"
    )
    assert drive(tmp_path / "work", script, "--stage", "s").stderr == ""
    assert view(tmp_path / "work", "stages", "stage")["s"]["status"] == "complete"
