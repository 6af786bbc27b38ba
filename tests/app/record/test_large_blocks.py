"""The Peak view, for jobs whose large blocks come and go."""

import pytest
from recording import assert_unchanged, recorded, view

MIB = 1 << 20
START = "import hashlib, threading, time, numpy as np; kept = []\n"


def raised_in(folder, *options):
    return {site: row["bytes"] / MIB for site, row in view(folder, "peak", "site", *options).items()}


@pytest.mark.parametrize("make", ["b'x' * (SIZE << 20)", "np.zeros(SIZE << 17).__iadd__(1)"])
@pytest.mark.parametrize(
    "loop",
    [
        "for _ in range(20): keep(); scratch()",
        "def churn():\n    while len(kept) < 20: scratch()\n"
        "threading.Thread(target=churn).start()\nfor _ in range(20): keep(); time.sleep(0.02)",
    ],
)
def test_a_temporary_in_a_loop_is_not_taken_for_what_the_loop_keeps(tmp_path, make, loop):
    keep = f"def keep(): kept.append({make.replace('SIZE', '30')})\n"
    recorded(tmp_path, f"{START}{keep}def scratch(): hashlib.md5({make.replace('SIZE', '120')})\n{loop}\n")
    raised = raised_in(tmp_path)
    assert 470 < raised["job.py:2"] < 620
    assert raised.get("job.py:3", 0) < 150


def test_a_step_that_is_shorter_than_a_sample_keeps_its_memory(tmp_path):
    source = "for _ in range(150):\n    kept.append(b'x' * (1 << 20))\n    hashlib.md5(b'y' * (8 << 20))\n"
    recorded(tmp_path, START + source)
    assert raised_in(tmp_path)["job.py:3"] == pytest.approx(150, abs=15)


def test_each_line_that_enlarges_a_block_answers_for_its_part(tmp_path):
    source = """\
text = bytearray(b"x") * (200 << 20); time.sleep(0.2)
for _ in range(800): text += b"y" * (1 << 17)
untouched, only_read = np.empty(1 << 27), np.zeros(1 << 26); only_read.sum(); time.sleep(0.2)
last = b"z" * (50 << 20); time.sleep(0.2)
"""
    recorded(tmp_path, START + source)
    raised = raised_in(tmp_path)
    assert [raised.get(f"job.py:{line}", 0) for line in (2, 3, 4, 5)] == pytest.approx(
        [200, 100, 0, 50], abs=15
    )


def test_a_block_belongs_to_the_stage_that_asked_for_it(tmp_path):
    source = """\
from stagescope_recorder import stage
with stage("a"): early, gone = b"x" * (100 << 20), b"y" * (80 << 20); time.sleep(0.2)
with stage("b"):
    del gone; time.sleep(0.1)
    late = b"z" * (150 << 20); time.sleep(0.2)
"""
    recorded(tmp_path, START + source)
    raised = raised_in(tmp_path, "--stage", "b")
    assert [raised.get(f"job.py:{line}", 0) for line in (3, 5, 6)] == pytest.approx([0, 0, 150], abs=10)


@pytest.mark.parametrize("tracing", ["", "1"])
def test_a_program_that_watches_its_own_memory_runs_as_it_would(tmp_path, monkeypatch, tracing):
    monkeypatch.setenv("PYTHONTRACEMALLOC", tracing)
    source = """\
import tracemalloc
early = bytes(5 << 20)
tracemalloc.stop(); tracemalloc.start()
array = np.ones(1 << 20); array.resize(1 << 21, refcheck=False)
print(tracemalloc.get_traced_memory()[0] >> 20, np._core.multiarray.get_handler_name(array), flush=True)
tracemalloc.stop()
threading.Thread(target=lambda: [np.ones(1 << 16) for _ in range(2000)], daemon=True).start()
del early, array
try: bytearray(1 << 60)
except MemoryError: print("refused")
"""
    assert assert_unchanged(tmp_path, START + source) == "16 default_allocator\nrefused\n"


def test_a_list_of_small_objects_is_not_taken_for_the_table_that_it_becomes(tmp_path):
    source = """\
import pyarrow
for _ in range(8):
    texts = [str(number) * 3 for number in range(400_000)]
    kept.append(pyarrow.array(texts))
    del texts
"""
    recorded(tmp_path, START + source)
    raised = raised_in(tmp_path)
    assert raised.get("job.py:4", 0) < 50 and raised["job.py:5"] > 55


def test_the_package_may_be_imported_twice(tmp_path):
    source = """\
import os, sys
for _ in range(2):
    import stagescope_recorder
    sys.path.append(os.path.dirname(stagescope_recorder.__path__[0]))
    with stagescope_recorder.stage("inner"): block = bytes(1 << 20)
    for name in [name for name in sys.modules if name.startswith("stagescope_recorder")]: del sys.modules[name]
    if os.fork() == 0: os._exit(0)
print("done")
"""
    assert recorded(tmp_path, source).stdout == "done\n"


def test_a_loop_that_keeps_nothing_does_not_take_the_memory_of_earlier_lines(tmp_path):
    source = """\
import pandas as pd
held = [str(number).ljust(1000) for number in range(100_000)]
for batch in range(30):
    frame = pd.DataFrame({"k": np.arange(500_000) % 1000, "v": np.ones(500_000), "w": np.zeros(500_000)})
    frame.groupby("k").sum()
last = b"x" * (40 << 20); time.sleep(0.1)
"""
    recorded(tmp_path, START + source)
    raised = raised_in(tmp_path)
    assert raised["job.py:3"] == pytest.approx(100, abs=12)
    assert raised.get("job.py:5", 0) < 60


def test_blocks_that_reuse_the_room_of_a_temporary_belong_to_their_own_line(tmp_path):
    source = """\
import json
for batch in range(8):
    text = json.dumps([{"number": number, "name": "x" * 40} for number in range(40_000)])
    kept.append([str(number).ljust(1000) for number in range(10_000)])
time.sleep(0.1)
"""
    recorded(tmp_path, START + source)
    assert raised_in(tmp_path)["job.py:5"] == pytest.approx(80, abs=15)


def test_the_notes_of_the_recorder_do_not_keep_freed_memory_resident(tmp_path):
    source = """
        held = lambda: int(open("/proc/self/statm").read().split()[1]) >> 8
        before = held()
        texts = [str(number) * 200 for number in range(100_000)]
        del texts
        print(held() - before < 20)
        """
    assert assert_unchanged(tmp_path, source) == "True\n"


def test_the_results_of_a_pool_belong_to_the_line_that_waits_for_them(tmp_path):
    source = "import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n    kept = pool.map(np.ones, [2 << 20] * 12, 1)\n"
    recorded(tmp_path, START + source)
    assert raised_in(tmp_path)["job.py:4"] > 150
