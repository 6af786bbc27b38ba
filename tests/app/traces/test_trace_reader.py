import gzip
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from program import PROGRAM, ROOT, python, rows, stagescope, write
from stagescope import TraceReader, TraceWarning
from tracing import traced

BLOCKS = 'cat == "POSIX" and ret in [50000, 100000] and count == 50000 or name == "write" and ret == 100000'


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return traced(tmp_path_factory.mktemp("real") / "traces", "job")


@pytest.fixture(scope="module")
def text(trace):
    return gzip.decompress(trace.read_bytes()).decode()


def test_the_command_reads_what_dftracer_wrote(trace, text):
    lines = text.splitlines(keepends=True)
    assert stagescope("trace", "cat", trace.parent).stdout == text
    assert stagescope("trace", "cat", trace, "--lines", "3:5").stdout == "".join(lines[2:5])
    assert stagescope("trace", "cat", trace, "--bytes", "1:").stdout == "".join(lines[1:])
    (info,) = rows("trace", "info", trace, "--query", BLOCKS)
    assert (info["lines"], info["bytes"], info["selected"], info["status"]) == (
        len(lines),
        len(text),
        9,
        "whole",
    )
    assert "column 5" in stagescope("trace", "cat", trace, "--query", "dur = 1", code=2).stderr
    for wrong in ("0:1", "5:2", "3", "a:b", "-1:"):
        stagescope("trace", "cat", trace, f"--lines={wrong}", code=2)


def test_the_cache_is_shared_bounded_and_away_from_the_traces(trace, tmp_path):
    before = sorted(trace.parent.iterdir())
    racers = [
        subprocess.Popen([PROGRAM, "trace", "index", trace], stdout=subprocess.DEVNULL) for _ in range(4)
    ]
    assert [racer.wait() for racer in racers] == [0] * 4
    cache = Path(os.environ["XDG_CACHE_HOME"], "stagescope/index")
    assert len(list(cache.iterdir())) == 1 and sorted(trace.parent.iterdir()) == before

    for number in range(9):
        write(tmp_path / f"{number}.pfw", "{}")
    stagescope("trace", "index", tmp_path, env={"STAGESCOPE_CACHE_MB": "0.02"})
    assert 0 < sum(file.stat().st_blocks * 512 for file in cache.iterdir()) <= 0.02 * 2**20
    unwritable = {"XDG_CACHE_HOME": str(tmp_path / "0.pfw")}
    assert stagescope("trace", "cat", tmp_path, "--lines", "8:", env=unwritable).stdout == "{}\n{}"
    assert "cannot be written" in stagescope("trace", "index", tmp_path, env=unwritable, code=1).stderr


def test_python_reads_lines_and_json(trace, text):
    reader = TraceReader(trace.parent, checkpoint_size=5000)
    assert (reader.get_num_lines(), reader.get_max_bytes()) == (text.count("\n"), len(text))
    assert reader.read_lines() == text.splitlines()
    assert list(reader.iter_lines(start_line=40, end_line=41)) == text.splitlines()[39:41]
    assert reader.read_json() == [json.loads(line) for line in text.splitlines()]
    assert sum(event["args"]["ret"] for event in reader.read_json(query=BLOCKS)) == 600_000
    with pytest.raises(ValueError, match="column 6"):
        reader.iter_lines(query="dur >")
    with pytest.raises(OSError, match="missing"):
        TraceReader(trace.parent / "missing")
    assert "libQt" not in python("-c", "import stagescope; print(open('/proc/self/maps').read())")


def test_python_warns_of_what_it_could_not_read(tmp_path):
    with pytest.warns(TraceWarning, match=r"t\.pfw:2: the line is not"):
        assert TraceReader(write(tmp_path / "t.pfw", '{"a":1}\noops\n')).read_json() == [{"a": 1}]


def test_pyarrow_reads_the_batches(trace, tmp_path):
    reader = TraceReader(trace, checkpoint_size=5000)
    assert [batch.num_rows for batch in reader.iter_arrow_stream(batch_size=4, query=BLOCKS)] == [4, 4, 1]
    table = pa.table(reader.iter_arrow_stream(batch_size=7, flatten_objects=True))
    table.validate(full=True)
    assert table["args.ret"].to_pylist() == [event["args"].get("ret") for event in reader.read_json()]

    odd = '{"n":1,"h":1,"m":1,"args":{"b":true,"o":{"x":[1]}}}\n{"n":0.5,"h":18446744073709551615,"m":"x","z":null}\n'
    reader = TraceReader(write(tmp_path / "odd.pfw", odd))
    assert pa.table(reader.iter_arrow_stream(flatten_objects=True)).to_pydict() == {
        "n": [1.0, 0.5],
        "h": [1, 2**64 - 1],
        "m": ["1", "x"],
        "args.b": [True, None],
        "args.o": ['{"x":[1]}', None],
        "z": [None, None],
    }
    assert pa.table(reader.iter_arrow_stream())["args"].to_pylist() == ['{"b":true,"o":{"x":[1]}}', None]


def test_work_items_are_pruned_and_can_be_pickled(trace, text):
    reader = TraceReader(trace, checkpoint_size=2000)
    items = pickle.loads(pickle.dumps(reader.work_items()))
    assert [line for item in items for line in item.read_lines()] == text.splitlines()
    assert len(reader.work_items('name == "end"')) == 1 < len(items)


def test_the_documented_dask_example(trace, tmp_path):
    example = next(
        code
        for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/trace-reader.md").read_text(), re.S)
        if "dask" in code
    )
    output = python(write(tmp_path / "example.py", example), cwd=trace.parent.parent)
    assert int(output) == 300_000


def test_a_c_program_builds_against_the_installed_package(trace, text, tmp_path):
    example = re.search(r"```c\n(.*?)```", (ROOT / "docs/trace-reader.md").read_text(), re.S)[1]
    write(tmp_path / "main.c", example)
    project = "cmake_minimum_required(VERSION 3.20)\nproject(user C)\nfind_package(Stagescope 0.1 REQUIRED)\n"
    write(
        tmp_path / "CMakeLists.txt",
        project + "add_executable(user main.c)\ntarget_link_libraries(user Stagescope::trace)",
    )
    for command in (
        ["--install", Path(PROGRAM).parent, "--prefix", tmp_path / "usr"],
        ["-GNinja", "-Bout", "-DCMAKE_PREFIX_PATH=usr"],
        ["--build", "out"],
    ):
        subprocess.run(["cmake", *command], cwd=tmp_path, check=True, stdout=sys.stderr)
    # A sanitizer that the library alone brings does not know its threads, and takes their memory for lost.
    unchecked = os.environ | {"LSAN_OPTIONS": "detect_leaks=0"}
    assert subprocess.check_output([tmp_path / "out/user", trace], text=True, env=unchecked) == "".join(
        text.splitlines(True)[:100]
    )
