import collections
import json
import os
import random
import shutil
import sys
from pathlib import Path

from program import rows, stagescope, write
from tracing import traced


def by(key, *arguments):
    return {row[key]: row for row in rows(*arguments)}


def test_the_totals_of_a_real_trace_aggregated_or_not(tmp_path):
    exact = by("name", "show", "io-calls", traced(tmp_path, "plain"))
    summed = by(
        "name",
        "show",
        "io-calls",
        traced(tmp_path, "summed", ENABLE_AGGREGATION="1", AGGREGATION_TYPE="FULL"),
    )
    assert (exact["write"]["calls"], exact["write"]["bytes"]) == (3, 300_000)
    assert [summed[name][key] for name in ("read", "write") for key in ("calls", "bytes")] == [
        exact[name][key] for name in ("read", "write") for key in ("calls", "bytes")
    ]
    blocks = by("file", "show", "io-files", tmp_path, "--stage", "plain")["blocks.bin"]
    assert (blocks["bytes_read"], blocks["bytes_written"]) == (300_000, 300_000)
    assert by("name", "compare", "io-calls", tmp_path, "--metric", "bytes")["write"]["difference"] == 0


def test_diff_gates_and_the_report(tmp_path):
    for name, size in [("before", 10), ("after", 5_000_000)]:
        program = f"open('out.bin', 'wb').write(b'x' * {size})"
        stagescope(
            "record", "--io", "--dir", name, "--stage", "s", "--", sys.executable, "-c", program, cwd=tmp_path
        )
    before, after = tmp_path / "before", tmp_path / "after"
    assert by("file", "diff", before, after, "--view", "io-files")["out.bin"]["bytes_change"] == 4_999_990
    assert "bytes grew" in stagescope("diff", before, after, "--fail-over", "bytes=10", code=3).stderr
    assert (
        "Transfer sizes"
        in stagescope("diff", after, before, "--fail-over", "bytes=10", "--fail-over", "calls=10").stdout
    )
    assert "no such figure" in stagescope("diff", before, after, "--fail-over", "tables=10", code=1).stderr
    stagescope("combine", after, "-o", after / "report.md", "--compare-stages")
    assert all(
        text in (after / "report.md").read_text()
        for text in ("## I/O calls", "out.bin", "## Callers", "4.8 MiB")
    )


def test_broken_traces_are_problems_that_stop_nothing(tmp_path):
    trace = traced(tmp_path, "job")
    trace.write_bytes(trace.read_bytes()[:-200])
    write(tmp_path / "job-2.pfw", "")
    write(tmp_path / "job-3.pfw", "oops\noops\n")
    for _ in range(2):
        complaints = stagescope("show", "io-calls", tmp_path).stderr
        for text in (
            "cut short",
            "job-2.pfw: the file is empty",
            "job-3.pfw:1: no line of the file is an event",
        ):
            assert text in complaints
    assert "job-2.pfw" in stagescope("combine", tmp_path / "job-2.pfw", code=1).stderr


def test_the_summary_cache_is_never_trusted_when_stale_or_damaged(tmp_path):
    trace = traced(tmp_path, "job")
    first = rows("show", "io-calls", trace)
    cache = Path(os.environ["XDG_CACHE_HOME"], "stagescope")
    shutil.rmtree(cache / "index")
    assert rows("show", "io-calls", trace) == first and not (cache / "index").exists()
    (summary,) = (cache / "summary").iterdir()
    summary.write_bytes(summary.read_bytes().replace(b"write", b"wrote"))
    assert rows("show", "io-calls", trace) == first
    trace.write_bytes(trace.read_bytes() * 2)
    assert by("name", "show", "io-calls", trace)["write"]["calls"] == 6


def test_the_totals_of_many_ranks_equal_a_plain_count_of_their_events(tmp_path):
    dice = random.Random(1)
    expected = collections.defaultdict(lambda: [0, 0, 0])
    for rank in range(1, 25):
        lines = ["["]
        for number in range(300):
            name, size, micros = dice.choice(["pread", "write"]), dice.randrange(2**33), dice.randrange(900)
            event = {
                "name": name,
                "cat": "POSIX",
                "pid": rank,
                "tid": rank,
                "ts": 1000 * number,
                "dur": micros,
            }
            arguments = {"fname": f"/data/{number % 7}", "ret": size}
            # Old releases end each line with a comma.
            lines.append(json.dumps({**event, "ph": "X", "args": arguments}) + "," * (rank % 2))
            for place, amount in enumerate((1, size, micros)):
                expected[name][place] += amount
        write(tmp_path / f"job-{rank}.pfw", "\n".join(lines) + "\n")
    calls = rows("show", "io-calls", tmp_path)
    assert {r["name"]: [r["calls"], r["bytes"], round(r["seconds"] * 1e6)] for r in calls} == expected
    assert sum(row["bytes"] for row in rows("show", "io-files", tmp_path)) == sum(r["bytes"] for r in calls)
    files = rows("trace", "info", tmp_path)
    assert [(file["lines"], file["unreadable"], file["status"]) for file in files] == [(301, 0, "whole")] * 24


def test_files_of_one_relative_name_in_two_folders_are_told_apart(tmp_path):
    for stage in "ab":
        (tmp_path / stage).mkdir()
        program = f"open('out.txt', 'w').write('x' * 10); open('only-{stage}', 'w').write('x')"
        command = ["record", "--io", "--dir", "../run", "--stage", stage, "--", sys.executable, "-c", program]
        assert stagescope(*command, cwd=tmp_path / stage).stderr == ""
    written = {row["file"]: row["bytes_written"] for row in rows("show", "io-files", tmp_path / "run")}
    assert [written[name] for name in (f"{tmp_path}/a/out.txt", f"{tmp_path}/b/out.txt", "only-a")] == [
        10,
        10,
        1,
    ]


def test_an_index_replaces_only_an_index(tmp_path):
    trace = traced(tmp_path, "job")
    for name in ("data.csv", "report.md", "notes"):
        kept = write(tmp_path / name, "mine")
        assert "is not an index" in stagescope("trace", "index", trace, "--index", kept, code=1).stderr
        assert kept.read_text() == "mine"
    index = tmp_path / "index"
    stagescope("trace", "index", trace, "--index", index)
    whole = index.read_bytes()
    for size in (0, 5, len(whole) // 2):
        index.write_bytes(whole[:size])
        stagescope("trace", "index", trace, "--index", index)
        assert index.stat().st_size == len(whole)
