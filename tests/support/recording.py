"""Records small scripts, and reads back what was recorded."""

import json
import os
import subprocess
import sys

from program import rows, stagescope, write

DAF = "from daffodil.daf import Daf\n"


def recorded(folder, source, *options, code=0, **more):
    """Records the source as job.py, in stage s of folder/run."""
    write(folder / "job.py", source)
    command = ["record", "--dir", "run", "--stage", "s", *options, "--", sys.executable, "job.py"]
    return stagescope(*command, cwd=folder, code=code, **more)


def assert_unchanged(folder, source, code=0):
    """The program prints the same and ends the same way, recorded or not. Returns what it printed."""
    ours = recorded(folder, source, code=code)
    alone = subprocess.run(
        [sys.executable, "job.py"], cwd=folder, env=os.environ, text=True, capture_output=True
    )
    assert (ours.stdout, ours.stderr, code) == (alone.stdout, alone.stderr, alone.returncode)
    return ours.stdout


def view(folder, name, key, *options):
    return {row[key]: row for row in rows("show", name, folder / "run", *options)}


def processes_in(run):
    files = sorted(run.glob("*.recording.json"))
    return [process for file in files for process in json.loads(file.read_text())["processes"]]


def all_text_of(run):
    return "".join(file.name + file.read_text() for file in run.iterdir())
