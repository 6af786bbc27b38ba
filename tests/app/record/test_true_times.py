"""Time that a plain sampler gives to the wrong line, or to the wrong kind. Programs print the true figures."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from program import rows, stagescope, write
from recording import assert_unchanged, recorded, view

SPIN = """\
import time
def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass
"""


def near(seconds):
    return pytest.approx(seconds, rel=0.3, abs=0.08)


def lines_of(folder, *options):
    return view(folder, "lines", "site", *options)


@pytest.mark.parametrize(
    ("table", "query", "name"),
    [
        (
            "import polars as pl; t = pl.select(k=pl.int_range(n) * 7919 % 1000003).lazy()",
            "t.sort('k').unique().collect()",
            "LazyFrame.collect",
        ),
        (
            "import pyarrow as pa, numpy as np; t = pa.table({'k': np.arange(n) * 7919 % 1000003})",
            "t.group_by('k').aggregate([])",
            "group_by",
        ),
    ],
)
def test_the_work_of_native_threads_goes_to_the_line_that_waits_for_it(tmp_path, table, query, name):
    source = f"import time\nn = 6_000_000\n{table}; {query}\nstart = time.process_time()\n"
    source += f"for _ in range(3): {query}\nprint(time.process_time() - start)\ntime.sleep(0.3)\n"
    used = float(recorded(tmp_path, source).stdout)
    lines = lines_of(tmp_path)
    assert 0.6 * used < lines["job.py:5"]["working_seconds"] < 1.5 * used
    assert lines["job.py:5"]["waiting_seconds"] < 0.25 * lines["job.py:5"]["seconds"]
    assert lines["job.py:7"]["waiting_seconds"] == near(0.3)
    flame = {row["function"] for row in rows("show", "flame", tmp_path / "run") if row["depth"] == 1}
    assert any(name in function for function in flame)
    assert not any("wrapper" in function for function in flame)


def test_a_thread_that_waits_for_a_python_thread_or_a_timer_is_not_given_native_work(tmp_path):
    source = """
        import threading, time, polars as pl
        table = pl.select(k=pl.int_range(4_000_000) * 7919 % 1000003).lazy()
        thread = threading.Thread(target=lambda: [table.sort("k").unique().collect() for _ in range(6)])
        thread.start(); time.sleep(0.2)
        thread.join()
        """
    recorded(tmp_path, source)
    lines = lines_of(tmp_path)
    assert lines["job.py:3"]["working_seconds"] > 0.2
    assert lines["job.py:4"]["working_seconds"] + lines["job.py:5"]["working_seconds"] < 0.06


@pytest.mark.parametrize("setting", ["pass", "gc.disable()"])
def test_the_garbage_collector_is_a_kind_of_time(tmp_path, setting):
    source = f"""
        import gc, hashlib, os, threading, time
        {setting}
        def hash_on(block=bytes(1 << 24)):
            while True: hashlib.sha256(block)
        threading.Thread(target=hash_on, daemon=True).start()
        spent = [0.0]
        gc.callbacks.append(lambda phase, _: spent.append(time.thread_time() * (1 if phase == "stop" else -1)))
        rows = [[i, [i]] for i in range(1_000_000)]
        print(sum(spent), flush=True)
        os._exit(0)
        """
    spent = float(recorded(tmp_path, source).stdout)
    assert view(tmp_path, "stages", "stage")["s"]["gc_seconds"] == near(spent)
    collector = view(tmp_path, "functions", "function").get("(garbage collector)")
    assert (collector and collector["site"]) == ("job.py:8" if spent else None)


AWAITS = """\
import asyncio, stagescope_recorder
async def slow(): await asyncio.sleep(0.9)
async def quick(): await asyncio.sleep(0.3)
"""


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ("await slow(); await quick()", (0.9, 0.3)),
        ("await asyncio.gather(*(quick() for _ in range(10_000))); await slow()", (0.9, 0.3)),
        ("await asyncio.gather(slow(), quick())", (0.75, 0.15)),
        ("await asyncio.wait_for(slow(), 60); await asyncio.create_task(quick())", (0.9, 0.3)),
        ("await asyncio.wait([asyncio.create_task(slow()) for _ in range(200)]); await quick()", (0.9, 0.3)),
    ],
)
def test_the_wait_of_an_await_belongs_to_its_line(tmp_path, main, expected):
    recorded(tmp_path, f"{AWAITS}async def main(): {main}\nasyncio.run(main())\n")
    lines = lines_of(tmp_path)
    assert [lines[site]["self_waiting_seconds"] for site in ("job.py:2", "job.py:3")] == list(
        map(near, expected)
    )
    assert lines["job.py:5"]["self_waiting_seconds"] < 0.1
    assert lines["job.py:5"]["waiting_seconds"] == near(sum(expected))


def test_tasks_that_take_turns_keep_their_own_stages(tmp_path):
    source = f"""{AWAITS}{SPIN}\
async def part(name, wait, work):
    with stagescope_recorder.stage(name):
        await asyncio.create_task(wait())
        for _ in range(10): spin(work); await asyncio.sleep(0)
async def main(): await asyncio.gather(part("a", slow, 0.06), part("b", quick, 0.1), part("c", quick, 0.16))
asyncio.run(main())
"""
    recorded(tmp_path, source)
    stages = view(tmp_path, "stages", "stage")
    assert [stages[name]["cpu_seconds"] for name in "abc"] == [near(0.6), near(1), near(1.6)]
    assert [stages[name]["working_seconds"] for name in "abc"] == [near(0.6), near(1), near(1.6)]
    assert lines_of(tmp_path, "--stage", "b")["job.py:3"]["waiting_seconds"] == near(0.3)
    assert "job.py:3" not in lines_of(tmp_path, "--stage", "a")


def test_a_loop_with_odd_tasks_runs_as_it_would(tmp_path):
    source = """
        import asyncio, types
        @types.coroutine
        def old(): yield from asyncio.sleep(0.05)
        class Own:
            def __await__(self): return old()
        async def rows():
            await asyncio.sleep(0.05)
            yield 1
        async def main():
            await old()
            print([row async for row in rows()], await asyncio.to_thread(sum, range(9)))
            task = asyncio.create_task(asyncio.sleep(9))
            await asyncio.sleep(0.05)
            task.cancel()
            await task
        asyncio.run(main())
        """
    assert assert_unchanged(tmp_path, source, code=1) == "[1] 36\n"


NAMESAKES = f"""{SPIN}\
first = lambda: spin(0.1)
second = lambda: spin(0.4)
class Box:
    @property
    def size(self): spin(0.2)
    @size.setter
    def size(self, value): spin(0.5)
first(); second(); Box().size = Box().size
"""


def test_functions_of_one_name_stay_apart(tmp_path):
    recorded(tmp_path, NAMESAKES)
    stagescope("export", "run", "-o", "again.json", cwd=tmp_path)
    for path in ("run", "again.json"):
        for name in ("functions", "stacks", "flame"):
            found = rows("show", name, tmp_path / path)
            sites = [row["site"] for row in found if row["function"] in ("<lambda>", "Box.size")]
            assert sorted(sites) == ["job.py:11", "job.py:5", "job.py:6", "job.py:9"]
    functions = view(tmp_path, "functions", "site")
    assert [functions[f"job.py:{line}"]["working_seconds"] for line in (5, 6, 9, 11)] == list(
        map(near, (0.1, 0.4, 0.2, 0.5))
    )


def test_a_diff_follows_each_function_of_one_name_across_an_edit(tmp_path):
    recorded(tmp_path, NAMESAKES)
    (tmp_path / "run").rename(tmp_path / "before")
    recorded(tmp_path, "\n" + NAMESAKES.replace("first(); ", ""))
    found = rows("diff", "before", "run", "--view", "functions", cwd=tmp_path)
    lambdas = {
        (row["working_seconds_before"], row["working_seconds_after"])
        for row in found
        if row["function"] == "<lambda>"
    }
    assert sorted(lambdas) == [(near(0.1), None), (near(0.4), near(0.4))]


@contextmanager
def one_core(rivals):
    """Whatever is started meanwhile shares one core with this many busy programs."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(rivals)]
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
        for rival in busy:
            rival.kill()
            rival.wait()


def test_time_that_went_to_other_programs_is_shown_and_is_in_no_verdict_or_finding(tmp_path):
    source = f"{SPIN}import pandas as pd\nspin(0.4)\npd.Series([1]).map(lambda _: spin(0.3))\n"
    recorded(tmp_path, source)
    (tmp_path / "run").rename(tmp_path / "quiet")
    with one_core(rivals=4):
        recorded(tmp_path, source)
    stage = view(tmp_path, "stages", "stage")["s"]
    assert stage["queued_seconds"] == pytest.approx(stage["seconds"] - stage["cpu_seconds"], rel=0.2)
    assert "Queued" in stagescope("show", "stages", "run", cwd=tmp_path).stdout
    assert lines_of(tmp_path)["job.py:6"]["working_seconds"] == near(0.4)
    assert "for a free core" in stagescope("diff", "quiet", "run", cwd=tmp_path).stdout
    for name in ("stages", "lines", "functions", "stacks", "sites", "methods", "libraries"):
        assert "slower" not in {
            row["verdict"] for row in rows("diff", "quiet", "run", "--view", name, cwd=tmp_path)
        }
    advice = stagescope("advise", "run", cwd=tmp_path).stdout
    assert "job.py:4" in advice
    assert all(" ms:" in line for line in advice.splitlines() if "job.py:4" in line or "job.py:7" in line)


def test_threads_that_compete_for_the_global_lock_work_no_more_than_they_did(tmp_path):
    source = """import time, concurrent.futures as futures
def count(limit):
    for _ in range(limit): pass
    return time.thread_time()
with futures.ThreadPoolExecutor(2) as pool: print(sum(pool.map(count, [20_000_000, 10_000_000])))
"""
    with one_core(rivals=2):
        used = float(recorded(tmp_path, source).stdout)
    assert lines_of(tmp_path)["job.py:3"]["working_seconds"] == pytest.approx(used, rel=0.1, abs=0.05)


def test_a_line_that_really_grew_is_still_slower_on_a_busy_machine(tmp_path):
    recorded(tmp_path, f"{SPIN}spin(0.1)\n")
    (tmp_path / "run").rename(tmp_path / "quiet")
    with one_core(rivals=1):
        recorded(tmp_path, f"{SPIN}spin(1.5)\n")
    found = rows("diff", "quiet", "run", "--view", "functions", cwd=tmp_path)
    assert [row["verdict"] for row in found if row["function"] == "spin"] == ["slower"]


def test_stacks_are_sampled_in_a_sandbox_that_lacks_the_usual_calls(tmp_path):
    write(tmp_path / "job.py", f"{SPIN}spin(0.3)\n")
    faults = [f"inject={call}:error=ENOSYS" for call in ("close_range", "process_vm_readv")]
    sandbox = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-o",
        os.devnull,
        "-e",
        "close_range,process_vm_readv",
        "-e",
        faults[0],
        "-e",
        faults[1],
    ]
    stagescope("record", "--dir", "run", "--", *sandbox, sys.executable, "job.py", cwd=tmp_path)
    assert lines_of(tmp_path)["job.py:5"]["working_seconds"] == near(0.3)


def test_what_an_earlier_recorder_could_not_see_is_unknown(tmp_path):
    recorded(tmp_path, f"{SPIN}spin(0.05)\n")
    [file] = (tmp_path / "run").glob("*.recording.json")
    content = json.loads(file.read_text())
    del content["processes"][0]["sees"]
    file.write_text(json.dumps(content))
    stage = view(tmp_path, "stages", "stage")["s"]
    assert (stage["gc_seconds"], stage["queued_seconds"]) == (None, None)


def test_native_threads_that_work_beside_a_line_count_for_it_and_not_for_an_idle_thread(tmp_path):
    source = """
        import duckdb, queue, threading, time
        threading.Thread(target=lambda: queue.SimpleQueue().get(), daemon=True).start()
        duckdb.sql("create table t as select range * 7919 % 1000003 k from range(8000000)"); start = time.process_time()
        for _ in range(4): duckdb.sql("select count(distinct k) from t").fetchall()
        print(time.process_time() - start)
        """
    used = float(recorded(tmp_path, source).stdout)
    lines = lines_of(tmp_path)
    assert lines["job.py:4"]["working_seconds"] == near(used)
    assert lines["job.py:2"]["working_seconds"] < 0.2 * used


def test_an_await_in_a_generator_or_of_a_librarys_task_keeps_its_wait(tmp_path):
    source = """
        import asyncio
        async def pages():
            await asyncio.sleep(0.6)
            yield 1
        async def main():
            beat = asyncio.create_task(forever())
            async for _ in pages(): pass
            await asyncio.wait([asyncio.create_task(asyncio.sleep(0.8))])
        async def forever(): await asyncio.sleep(100)
        asyncio.run(main())
        """
    recorded(tmp_path, source)
    lines = lines_of(tmp_path)
    assert [lines[f"job.py:{line}"]["self_waiting_seconds"] for line in (3, 8)] == [near(0.3), near(0.4)]


def test_a_tasks_stage_goes_to_its_threads_and_outlasts_an_inner_block(tmp_path):
    source = f"""{AWAITS}{SPIN}\
from stagescope_recorder import stage
async def later(): await asyncio.sleep(0.05); spin(0.3)
def nested():
    with stage("inner"): pass
    spin(0.5)
async def crunch():
    with stage("crunch"):
        await asyncio.to_thread(nested)
        with stage("start"): task = asyncio.create_task(later())
        await task
async def idle():
    with stage("idle"): await quick()
async def main(): await asyncio.gather(crunch(), *(idle() for _ in range(300)))
asyncio.run(main())
"""
    recorded(tmp_path, source)
    assert lines_of(tmp_path, "--stage", "crunch")["job.py:7"]["working_seconds"] == near(0.8)
    assert "job.py:7" not in lines_of(tmp_path, "--stage", "idle")


@pytest.mark.parametrize(
    "ending",
    [
        "async def main(): await asyncio.gather(slow(), quick())\nuvloop.run(main())",
        "async def main(): await asyncio.gather(slow(), quick())\nuvloop.new_event_loop().run_until_complete(main())",
        "async def main():\n    async with trio.open_nursery() as group: group.start_soon(slow); group.start_soon(quick)\n"
        "sleep = trio.sleep; trio.run(main)",
    ],
)
def test_the_wait_of_an_await_belongs_to_its_line_in_other_loops(tmp_path, ending):
    source = "import asyncio, trio, uvloop; sleep = asyncio.sleep\n"
    source += "async def slow(): await sleep(0.9)\nasync def quick(): await sleep(0.6)\n"
    assert_unchanged(tmp_path, f"{source}{ending}\n")
    lines = lines_of(tmp_path)
    assert [lines[f"job.py:{line}"]["self_waiting_seconds"] for line in (2, 3)] == [near(0.6), near(0.3)]


@pytest.mark.parametrize(
    "ending",
    [
        "async def main(): await asyncio.gather(crunch(), idle(), outside())\n"
        "in_thread = asyncio.to_thread; uvloop.run(main())",
        "async def main():\n    async with trio.open_nursery() as group: group.start_soon(crunch); group.start_soon(idle); group.start_soon(outside)\n"
        "in_thread = trio.to_thread.run_sync; sleep = trio.sleep; trio.run(main)",
    ],
)
def test_tasks_keep_their_stages_in_other_loops(tmp_path, ending):
    source = f"""{SPIN}import asyncio, trio, uvloop; sleep = asyncio.sleep
import stagescope_recorder as recorder
async def crunch():
    with recorder.stage("crunch"):
        for _ in range(4): await sleep(0.05); spin(0.1)
        await in_thread(spin, 0.3)
async def idle():
    with recorder.stage("idle"): await sleep(2)
async def outside(): spin(0.3)
{ending}
"""
    recorded(tmp_path, source)
    assert lines_of(tmp_path, "--stage", "crunch")["job.py:4"]["working_seconds"] == near(0.7)
    assert "job.py:4" not in lines_of(tmp_path, "--stage", "idle")


def test_a_task_that_imports_stage_itself_keeps_its_stage_in_uvloop(tmp_path):
    source = f"""{SPIN}import asyncio, uvloop
async def idle():
    from stagescope_recorder import stage
    with stage("idle"): await asyncio.sleep(0.5)
async def outside(): spin(0.3)
async def main(): await asyncio.gather(idle(), outside())
uvloop.run(main())
"""
    recorded(tmp_path, source)
    assert "job.py:4" not in lines_of(tmp_path, "--stage", "idle")


@pytest.mark.parametrize("padding", [0, 90, 300])  # Python has three ways to store a column
def test_lambdas_on_one_line_stay_apart(tmp_path, padding):
    line = f"for work in [{' ' * padding}lambda: spin(0.1), lambda: spin(0.4)]: work()\n"
    recorded(tmp_path, SPIN + line)
    stagescope("export", "run", "-o", "again.json", cwd=tmp_path)
    for path in ("run", "again.json"):
        found = {row["function"] for row in rows("show", "functions", tmp_path / path)}
        names = [f"<lambda> (column {line.index(call) + 1})" for call in ("spin(0.1)", "spin(0.4)")]
        assert set(names) <= found
    functions = view(tmp_path, "functions", "function")
    assert [functions[name]["working_seconds"] for name in names] == [near(0.1), near(0.4)]


def test_the_shares_of_advice_leave_out_what_went_to_other_programs(tmp_path):
    with one_core(rivals=2):
        recorded(tmp_path, f"{SPIN}spin(1)\n")
    said = stagescope("advise", "run", cwd=tmp_path).stdout
    assert (
        int(re.search(r"lost to other programs, and other hot lines (\d+)", " ".join(said.split()))[1]) > 70
    )


def test_native_work_goes_to_the_await_that_waits_for_it(tmp_path):
    source = """
        import asyncio, time, polars as pl
        table = pl.select(k=pl.int_range(6_000_000) * 7919 % 1000003).lazy()
        async def beat(): await asyncio.sleep(100)
        async def main():
            task, start = asyncio.create_task(beat()), time.process_time()
            for _ in range(4): await table.sort("k").unique().collect_async()
            print(time.process_time() - start)
        asyncio.run(main())
        time.sleep(0.3)  # Python aborts if it ends while the thread of Polars is still handing over the result
        """
    used = float(recorded(tmp_path, source).stdout)
    lines = lines_of(tmp_path)
    assert 0.6 * used < lines["job.py:6"]["working_seconds"] < 1.5 * used
    assert lines.get("job.py:3", {}).get("working_seconds", 0) < 0.05


@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
def test_what_a_signals_handler_raises_while_tasks_are_listed_reaches_the_program(tmp_path, loop):
    source = f"""
        import asyncio, signal, uvloop
        def late(*_): raise SystemExit(7)
        signal.signal(signal.SIGALRM, late)
        class Alarming(asyncio.Task):
            def get_coro(self):
                signal.raise_signal(signal.SIGALRM)
        async def main(): await Alarming(asyncio.sleep(0.2))
        {loop}.run(main())
        """
    recorded(tmp_path, source, code=7)


@pytest.mark.parametrize(
    "line",
    [
        "with ThreadPoolExecutor(2) as pool: list(pool.map(zlib.compress, [data] * 4))",
        "with multiprocessing.pool.ThreadPool(2) as pool: pool.map(zlib.compress, [data] * 4)",
        "async def main(): await asyncio.to_thread(zlib.compress, data * 4)\nasyncio.run(main())",
    ],
)
def test_a_librarys_function_on_a_thread_works_for_the_line_that_asked(tmp_path, line):
    source = "import asyncio, multiprocessing.pool, os, time, zlib; from concurrent.futures import ThreadPoolExecutor\n"
    source += f"data = os.urandom(8 << 20); start = time.process_time()\n{line}\nprint(time.process_time() - start)\n"
    used = float(recorded(tmp_path, source).stdout)
    assert lines_of(tmp_path)["job.py:3"]["self_working_seconds"] == near(used)
