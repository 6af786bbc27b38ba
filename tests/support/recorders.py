"""Looks into run folders, and holds or breaks recorders at chosen points."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

from program import PROGRAM


def manifest(run):
    return json.loads((run / "stagescope.json").read_text())


def assert_clean(run):
    """The folder holds the manifest and the files that it lists, and nothing else."""
    listed = [name for entry in manifest(run)["recordings"] for name in entry["profiles"] + entry["traces"]]
    assert sorted(os.listdir(run)) == sorted([*listed, "stagescope.json"])
    assert manifest(run)["leftovers"] == []


@contextmanager
def held(folder, appends, *options, code=0):
    """Records stage s into folder/run. The command has made its appends, and ends when the block does."""
    script = f"from daffodil.daf import Daf; import sys; table = Daf(cols=['a'])\nfor i in range({appends}): "
    script += "table.append([i])\nprint(flush=True); sys.stdin.read()"
    command = [
        PROGRAM,
        "record",
        "--dir",
        "run",
        "--stage",
        "s",
        *options,
        "--",
        sys.executable,
        "-c",
        script,
    ]
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    ) as recorder:
        assert recorder.stdout.readline() == b"\n"
        yield recorder
    assert recorder.returncode == code


def for_strace():
    """The environment without the leak check, which is a tracer too."""
    return {**os.environ, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}


def under_strace(folder, options, *arguments):
    """Runs the program in the folder. Its children are not traced, so only it meets the injected faults."""
    return subprocess.run(
        ["strace", "-o", "strace.log", *options, PROGRAM, *map(str, arguments)],
        cwd=folder,
        env={**for_strace(), "TMPDIR": str(folder)},
        capture_output=True,
        text=True,
    )
