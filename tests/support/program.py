"""Runs the built program and the real Daffodil."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("STAGESCOPE", str(ROOT / "build/stagescope"))
SAMPLE = ROOT / "resources/sample/profile_run"
PLAIN_RUN = ROOT / "tests/data/plain/profile_run"  # the same pipeline, with only Daffodil's profiles
TUNING = ROOT / "tests/data/tuning"


def stagescope(*arguments, code=0, env=None, **options):
    options.setdefault("stdout", subprocess.PIPE)
    result = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="surrogateescape",  # a message may name a file whose name is not UTF-8
        env={**os.environ, **(env or {})},
        timeout=300,
        **options,
    )
    assert result.returncode in (code if isinstance(code, tuple) else (code,)), result.stderr
    return result


def rows(*arguments, **options):
    return json.loads(stagescope(*arguments, "--format", "json", **options).stdout)


def total_calls(*paths):
    return sum(row["calls"] for row in rows("show", "methods", *paths))


def write(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(source).lstrip("\n"))
    return path


def python(*arguments, env=None, **options):
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, **(env or {})}, **options
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def profiled(folder, stage, *arguments):
    """Runs Python under Daffodil's own profiling mode."""
    python(
        *arguments,
        env={"DAFFODIL_PROFILE": "1", "DAFFODIL_PROFILE_DIR": str(folder), "DAFFODIL_PROFILE_STAGE": stage},
    )
