"""Memory that threads take, that processes share or map, and that gets a job killed."""

import json
import signal
import sys

import pytest
from program import rows, stagescope, write
from recording import recorded, view

MIB = 1 << 20


def mebibytes(amount, slack=25):
    return pytest.approx(amount * MIB, abs=slack * MIB)


def test_each_thread_answers_for_the_memory_that_it_took(tmp_path):
    source = """
        import hashlib, threading, time
        kept, block = [], b"x" * (1 << 20)
        def gather():
            for _ in range(40):
                kept.append(b"r" * (8 << 20))
                time.sleep(0.01)
        def others():
            for _ in range(20): kept.append(b"s" * (5 << 20))
        threads = [threading.Thread(target=work) for work in (gather, others)]
        for thread in threads: thread.start()
        while threads[0].is_alive(): hashlib.sha256(block).digest()
        """
    recorded(tmp_path, source)
    raised = {site: row["bytes"] for site, row in view(tmp_path, "peak", "site").items()}
    assert (raised["job.py:5"], raised["job.py:8"]) == (mebibytes(320, 50), mebibytes(100))
    assert raised.get("job.py:11", 0) < 20 * MIB


@pytest.mark.parametrize(("work", "together"), [("pass", 220), ("own = b'o' * (100 << 20)", 620)])
def test_what_processes_share_counts_once(tmp_path, work, together):
    source = f"""
        import multiprocessing, time
        forking = multiprocessing.get_context("fork")
        lookup, all_there = b"k" * (200 << 20), forking.Barrier(4)
        def work():
            {work}
            all_there.wait(); time.sleep(1.5)
        workers = [forking.Process(target=work) for _ in range(4)]
        for worker in workers: worker.start()
        """
    recorded(tmp_path, source)
    assert view(tmp_path, "stages", "stage")["s"]["total_peak_bytes"] == mebibytes(together, 30)
    (tmp_path / "run/stagescope.json").unlink()
    assert rows("show", "stages", tmp_path / "run")[0]["total_peak_bytes"] is None


def test_mapped_files_are_told_apart_and_other_programs_count(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 200 * MIB)
    source = """
        import mmap, subprocess
        file = open("big", "rb")
        mapped = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        mapped.find(b"y")
        subprocess.run("dd if=/dev/zero bs=100M count=1 | sleep 1.5", shell=True)
        """
    recorded(tmp_path, source)
    stage = view(tmp_path, "stages", "stage")["s"]
    assert (stage["mapped_bytes"], stage["total_peak_bytes"]) == (mebibytes(205), mebibytes(110))


def test_stages_that_run_side_by_side_each_have_their_own_total(tmp_path):
    write(tmp_path / "job.py", "import sys, time\nheld = b'x' * (int(sys.argv[1]) << 20)\ntime.sleep(1)\n")
    write(tmp_path / "other.py", "import job")
    command = f"{sys.executable} job.py 100 & {sys.executable} other.py 250; wait"
    stagescope("record", "--dir", "run", "--", "sh", "-c", command, cwd=tmp_path)
    totals = sorted(row["total_peak_bytes"] for row in rows("show", "stages", tmp_path / "run"))
    assert totals == [mebibytes(110), mebibytes(260)]


@pytest.mark.parametrize(
    "column",
    [
        "pd.arrays.SparseArray(np.arange(n) % 3 * 1.0, fill_value=0)",
        "pd.arrays.SparseArray(np.arange(n) % 2 * 1.0, fill_value=0, kind='block')",
        "pd.arrays.ArrowExtensionArray(words)",
        "pd.arrays.ArrowExtensionArray(pa.StructArray.from_arrays([words], ['w']))",
        "pd.arrays.ArrowExtensionArray(pa.ListArray.from_arrays(pa.array(range(n + 1), pa.int32()), words))",
    ],
)
def test_sparse_columns_and_arrow_dictionaries_are_counted_whole(tmp_path, column):
    source = f"""
        import time, numpy as np, pandas as pd, pyarrow as pa
        n = 200_000
        words = pa.array([f"customer number {{i}}" for i in range(n)]).dictionary_encode()
        table = pd.DataFrame({{"x": {column}}})
        size = table.x.array.nbytes
        peak = b"x" * (100 << 20)
        for _ in range(30): table.head(0); time.sleep(0.02)
        print(size)
        """
    size = int(recorded(tmp_path, source).stdout)
    assert max(row["bytes"] for row in rows("show", "memory", tmp_path / "run")) == pytest.approx(
        size, rel=0.05
    )


KILLED = """
    import multiprocessing, os, threading, time
    import numpy as np, pandas as pd
    def kill_when_large():
        while int(open("/proc/self/statm").read().split()[1]) * 4096 < 700 << 20: time.sleep(0.01)
        os.kill(os.getpid(), 9)
    def work():
        threading.Thread(target=kill_when_large, daemon=True).start()
        facts = pd.DataFrame({"k": np.arange(2_500_000) % 100})
        time.sleep(0.3)
        facts.merge(pd.DataFrame({"k": np.arange(4000) % 100}), on="k")
    """


def test_a_killed_job_is_one_stage_that_says_where_it_was(tmp_path):
    write(tmp_path / "job.py", KILLED + "work()")
    said = stagescope(
        "record", "--dir", "run", "--", sys.executable, "job.py", cwd=tmp_path, code=-signal.SIGKILL
    ).stderr
    shown = stagescope("show", "stages", "run", "--format", "json", cwd=tmp_path)
    assert [(row["stage"], row["status"]) for row in json.loads(shown.stdout)] == [
        ("job.py", "failed, partial")
    ]
    for text in (said, shown.stderr):
        assert "but not by the kernel for lack of memory" in text
        assert "at job.py:10 in DataFrame.merge with " in text
    assert "DataFrame.merge" in view(tmp_path, "functions", "function")

    manifest = tmp_path / "run/stagescope.json"
    manifest.write_text(
        manifest.read_text().replace('"killed_for_memory": false', '"killed_for_memory": true')
    )
    assert "was killed by the kernel for lack" in stagescope("show", "stages", "run", cwd=tmp_path).stderr


def test_a_killed_job_lasts_until_it_was_killed(tmp_path):
    source = "import os, time\ntime.sleep(1.15)\nprint(time.time(), flush=True)\nos.kill(os.getpid(), 9)\n"
    killed_at = float(recorded(tmp_path, source, code=-signal.SIGKILL).stdout)
    ((end, process),) = view(tmp_path, "processes", "end").items()
    assert end == pytest.approx(killed_at, abs=0.3)
    assert process["seconds"] == pytest.approx(end - process["start"], abs=0.01)
    (tmp_path / "all").mkdir()
    stagescope("combine", "run", "--data", "all/all.md", cwd=tmp_path)
    (combined,) = rows("show", "processes", tmp_path / "all")
    assert combined["seconds"] == pytest.approx(process["seconds"])


def test_the_time_until_a_kill_counts_only_in_the_innermost_block(tmp_path):
    source = "import os, time\nfrom stagescope_recorder import stage\n"
    recorded(
        tmp_path,
        source + "with stage('outer'), stage('inner'): time.sleep(2); os.kill(os.getpid(), 9)\n",
        code=-signal.SIGKILL,
    )
    seconds = {name: row["seconds"] for name, row in view(tmp_path, "stages", "stage").items()}
    assert seconds["inner"] > 1.7 and seconds["outer"] < 0.5


def test_a_killed_worker_is_named_although_its_parent_goes_on(tmp_path):
    recorded(tmp_path, KILLED + "multiprocessing.get_context('fork').Process(target=work).start()")
    shown = stagescope("show", "stages", "run", cwd=tmp_path)
    assert "partial" in shown.stdout
    assert "failed" not in shown.stdout
    assert "at job.py:10 in DataFrame.merge" in shown.stderr


def test_a_block_of_shared_memory_counts_once(tmp_path):
    source = """
        import mmap, os, time
        block = mmap.mmap(-1, 300 << 20)
        for _ in range(300): block.write(b"x" * (1 << 20))
        for _ in range(3):
            if os.fork() == 0: time.sleep(0.2); block.find(b"y", 0); time.sleep(0.5); os._exit(0)
        for _ in range(3): os.wait()
        """
    recorded(tmp_path, source)
    assert view(tmp_path, "stages", "stage")["s"]["total_peak_bytes"] == mebibytes(340, 60)
