"""Runs the commands that a page of the manual shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

from program import PROGRAM, ROOT


def commands_of(page):
    """Without those that build the project and run these tests."""
    return "".join(re.findall(r"```sh\n(?!scripts/)(.*?)```", (ROOT / page).read_text(), re.DOTALL))


def run_commands_of(page, folder):
    path = os.pathsep.join([str(Path(PROGRAM).parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["bash", "-ex", "-c", commands_of(page)],
        cwd=folder,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0 and "+ stagescope" in result.stderr, result.stderr
    return result.stdout
