"""What the real DFTracer writes for each call, against what the call did."""

import subprocess
import sys
from pathlib import Path

import pytest
from program import rows, stagescope
from tracing import traced

BYTES = {
    **{"write": 100, "writev": 30, "pwrite": 200, "pwritev": 30},
    **{"read": 50, "readv": 30, "pread": 60, "preadv": 30},
    **{"sendfile": 300, "copy_file_range": 40},
    **{"fputs": 4, "fwrite": 8, "vfprintf": 6, "fputc": 1, "putc": 1, "putw": 4},
    **{"fgets": 4, "getline": 4, "getdelim": 6, "fgetc": 1, "getc": 1, "getw": 4, "fread": 4},
}


@pytest.fixture(scope="module")
def every_call(tmp_path_factory):
    program = tmp_path_factory.mktemp("c") / "every_call"
    source = Path(__file__).parents[2] / "support/every_call.c"
    subprocess.run(["gcc", "-O0", "-fno-builtin", "-w", source, "-o", program], check=True)
    return [program]


def by(key, view, path):
    return {row[key]: row for row in rows("show", view, path)}


def test_each_call_moves_its_bytes_and_only_a_failure_fails(every_call, tmp_path):
    trace = traced(tmp_path, "job", every_call)
    calls = by("name", "io-calls", trace)
    assert {name: row["bytes"] for name, row in calls.items() if row["bytes"] != 0} == BYTES
    assert {name: row["failures"] for name, row in calls.items() if row["failures"]} == {"lseek": 1}
    assert calls["open"]["failures"] is None
    files = {
        name: (row["bytes_read"], row["bytes_written"]) for name, row in by("file", "io-files", trace).items()
    }
    assert files == {"raw.bin": (170 + 340, 360), "copy.bin": (0, 340), "text.txt": (24, 24)}
    assert rows("show", "problems", trace) == []


def test_an_aggregate_is_right_or_unknown(every_call, tmp_path):
    trace = traced(tmp_path, "job", every_call, ENABLE_AGGREGATION="1", AGGREGATION_TYPE="FULL")
    found = {name: row["bytes"] for name, row in by("name", "io-calls", trace).items() if name in BYTES}
    known = {name: size for name, size in found.items() if size is not None}
    assert known.items() <= BYTES.items()
    assert BYTES.keys() - known.keys() <= {"fwrite", "getline", "fgetc", "getw"}


def test_dftracers_default_has_no_sizes(every_call, tmp_path):
    trace = traced(tmp_path, "job", every_call, INC_METADATA="0")
    calls = by("name", "io-calls", trace)
    assert {calls[name]["bytes"] for name in BYTES} == {row["failures"] for row in calls.values()} == {None}
    assert "DFTRACER_INC_METADATA=1" in stagescope("show", "stages", trace).stderr
    assert "no such figure" in stagescope("diff", trace, trace, "--fail-over", "bytes=10", code=1).stderr


def test_a_copy_in_python_reads_its_source_whatever_its_name(tmp_path):
    source = 'in "a"\nb\udce9'
    (tmp_path / source).write_bytes(b"x" * 5000)
    trace = traced(
        tmp_path, "job", [sys.executable, "-c", f"import shutil; shutil.copyfile({source!a}, 'out')"]
    )
    files = by("file", "io-files", trace)
    # DFTracer 2.2 writes a space for a quote or a line break.
    assert (files["in  a  b\\xe9"]["bytes_read"], files["out"]["bytes_written"]) == (5000, 5000)
