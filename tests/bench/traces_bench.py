"""Reading 2 GB of events beside `zcat | wc -l` and dftracer-utils."""

import gzip
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from program import PROGRAM
from stagescope import TraceReader
from timing import heading, measure, report

START, STEP = 1_790_000_000_000_000, 40
PEER = """
import sys
from dftracer.utils import TraceViewer
TraceViewer(sys.argv[1], sys.argv[2]).group_by("cat", "name").agg("count", "sum:dur", "sum:ret").collect()
"""


def members(size):
    """One process's events as DFTracer 2.2 writes them, in members of 16 MiB: I/O calls inside functions."""
    dice = random.Random(1)
    hashes = [f"{dice.getrandbits(64):016x}" for _ in range(500)]
    common = '"type":3,"pid":4242,"tid":4242'
    lines = [
        f'{{"name":"FH","cat":"dftracer",{common},"ph":4,"args":{{"name":"/data/part{n % 9}/{n}.bin","value":"{h}"}}}}\n'
        for n, h in enumerate(hashes)
    ]
    number = 0
    while size > 0:
        while len(lines) < 78_000:
            file, began = dice.choice(hashes), START + number * STEP
            for name in ["open64", *[dice.choice(["read", "write", "pread"])] * 17, "close"]:
                count = dice.choice([4096, 65536, 1048576])
                moved = "" if name in ("open64", "close") else f'"ret":{count},"count":{count},'
                lines.append(
                    f'{{"id":{number},"name":"{name}","cat":"POSIX",{common},"ts":{START + number * STEP + dice.randrange(9)},'
                    f'"dur":{dice.randrange(30)},"ph":1,"args":{{"hhash":"6882804a826580cd",{moved}"fhash":"{file}"}}}}\n'
                )
                number += 1
            lines.append(
                f'{{"id":{number},"name":"step{number % 7}","cat":"app",{common},"ts":{began},"dur":{20 * STEP - 1},"ph":1,"args":{{"hhash":"6882804a826580cd"}}}}\n'
            )
            number += 1
        text = "".join(lines).encode()
        size -= len(text)
        lines = []
        yield gzip.compress(text, 6)


def make_trace(file, size):
    file.parent.mkdir()
    with file.open("wb") as output:
        output.writelines(members(size))
    return file


def in_process(work, runs=21):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


def main(scratch):
    os.environ.update(
        XDG_CACHE_HOME=str(scratch / "cache"), XDG_CONFIG_HOME=str(scratch), XDG_RUNTIME_DIR=str(scratch)
    )
    kept = Path(os.environ.get("TRACE", scratch / "large/job-1.pfw.gz"))
    trace = kept if kept.exists() else make_trace(kept, 2 * 10**9)

    def cold(*command, runs=3):
        return measure(
            *command, runs=runs, before=lambda: shutil.rmtree(scratch / "cache", ignore_errors=True)
        )

    zcat = measure("sh", "-c", 'zcat "$0" | wc -l', trace, runs=3)
    peer = cold(sys.executable, "-c", PEER, trace, scratch / "cache/peer", runs=2)
    small = cold(PROGRAM, "trace", "index", make_trace(scratch / "small/job-1.pfw.gz", 10**8))
    first = cold(PROGRAM, "trace", "index", trace)
    (info,) = json.loads(subprocess.check_output([PROGRAM, "trace", "info", trace, "--format", "json"]))
    heading(
        f"{info['events']:,} events, {info['bytes'] / 1e9:.2f} GB, {info['compressed_bytes'] / 1e6:.0f} MB compressed"
    )
    peers = f"`zcat`: {zcat.seconds:.1f} s; `dftracer-utils`: {peer}"

    def beside_peers(work, cost):
        report(
            work,
            cost,
            peers,
            f"{zcat.seconds / cost.seconds:.1f}× and {peer.seconds / cost.seconds:.1f}× the speed",
        )

    beside_peers("First parsing pass, with the index", first)
    report("The same on 0.1 GB", small, "", f"{small.mebibytes / first.mebibytes:.2f} of the memory")
    report(
        "Index",
        f"{info['index_bytes'] / 1e6:.1f} MB",
        "",
        f"{info['index_bytes'] / info['compressed_bytes']:.1%} of the compressed size",
    )
    dice = random.Random(2)
    lines = in_process(
        lambda: TraceReader(trace).read_lines(
            start_line=(n := dice.randrange(1, info["lines"])), end_line=n + 99
        )
    )
    report(
        "Open, and 100 lines from anywhere",
        f"{lines * 1000:.1f} ms",
        "",
        f"{lines / first.seconds:.2%} of the first pass",
    )
    middle = START + info["lines"] // 2 * STEP
    query = measure(
        PROGRAM, "trace", "cat", trace, "--query", f"ts >= {middle} and ts < {middle + 100 * STEP}"
    )
    report(
        "A query that matches one chunk, as a command",
        query,
        "",
        f"{query.seconds / first.seconds:.1%} of the first pass",
    )

    sight = cold(PROGRAM, "show", "io-calls", trace)
    beside_peers("`show io-calls`, first sight", sight)
    allowed = (100e6 + 28 * info["events"]) / 2**20
    report(
        "Its memory",
        f"{sight.mebibytes:.0f} MiB",
        f"100 MB and 28 bytes an event: {allowed:.0f} MiB",
        f"{sight.mebibytes / allowed:.2f}",
    )
    again = measure(PROGRAM, "show", "io-calls", trace)
    report("`show io-calls` again", again, "", f"{sight.seconds / again.seconds:.0f}× the first time")
    shot = ["--size", "1280x720", "--screenshot", scratch / "shot.png"]
    empty, warm = measure(PROGRAM, *shot), measure(PROGRAM, trace, *shot)
    window = cold(PROGRAM, trace, *shot)
    ratio = f"{window.seconds / warm.seconds:.0f}× the first time; {(window.seconds - empty.seconds) / (warm.seconds - empty.seconds):.0f}× without the empty window's"
    report(
        "The Overview again, saved as a PNG",
        warm,
        f"First time: {window.seconds:.2f} s; empty window: {empty.seconds:.3f} s",
        ratio,
    )
    for page in ("timeline", "events"):
        cost = cold(PROGRAM, trace, "--view", page, *shot, runs=1)
        report(f"The page `{page}`, first sight", cost, f"Empty window: {empty}", "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
