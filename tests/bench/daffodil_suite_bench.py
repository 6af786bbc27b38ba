"""Runs Daffodil's own test suite plain, recorded and under Daffodil's profiler, and compares the results.

PYTHONS lists the interpreters, with colons between. With ASAN=1 the recorder is built under AddressSanitizer and
UndefinedBehaviorSanitizer. It exits with 1 if any test ends differently or any count differs.
"""

import collections
import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from program import ROOT, python, rows

SANITIZERS = "-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all"
IS_SANITIZED = os.environ.get("ASAN") == "1"


def fetch_suite(scratch):
    release = f"daffodil=={importlib.metadata.version('daffodil')}"
    python("-m", "pip", "download", "-q", "--no-deps", "--no-binary", "daffodil", "-d", scratch, release)
    with tarfile.open(next(scratch.glob("daffodil-*.tar.gz"))) as archive:
        archive.extractall(scratch / "source")
    return release, next((scratch / "source").iterdir())


def build_wheel(scratch):
    flags = dict.fromkeys(["CXXFLAGS", "LDFLAGS"], SANITIZERS) if IS_SANITIZED else {}
    source = shutil.copytree(ROOT / "recorder", scratch / "recorder")
    python("-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, source, env=flags)
    return next(scratch.glob("stagescope_recorder-*.whl"))


def outcomes(command, suite, **variables):
    # The tests of Daffodil's profiler stop it, and it makes those of SqlDaf fail, so it can count neither.
    options = [
        "-m",
        "pytest",
        "-q",
        "-rA",
        "--tb=no",
        "-p",
        "no:cacheprovider",
        "--continue-on-collection-errors",
        "tests",
    ]
    if "DAFFODIL_PROFILE_DIR" in variables:
        options += ["--ignore-glob=*profile*", "--ignore-glob=*sqldaf*"]
    output = subprocess.run(
        [*command, *options], cwd=suite, env=os.environ | variables, capture_output=True, text=True
    )
    return sorted(re.findall(r"^(PASSED|FAILED|ERROR) (tests\S+)", output.stdout, re.M))


def calls_in(run):
    return collections.Counter(
        {
            (row["site"], row["method"]): row["calls"]
            for row in rows("show", "sites", run)
            if row.get("library") != "pandas"
        }
    )


def agrees(interpreter, scratch, wheel, release, suite):
    place = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run([interpreter, "-m", "venv", place], check=True)
    plain = [place / "bin/python"]
    subprocess.run(
        [
            *plain,
            "-m",
            "pip",
            "install",
            "-q",
            "--disable-pip-version-check",
            wheel,
            release,
            "pytest",
            "pandas",
            "xlsxwriter",
        ],
        check=True,
    )
    if IS_SANITIZED:
        runtimes = [
            subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
            for name in ("libasan.so", "libstdc++.so")
        ]
        plain = [
            "setarch",
            "-R",
            "env",
            f"LD_PRELOAD={':'.join(runtimes)}",
            "ASAN_OPTIONS=detect_leaks=0",
            "PYTHONMALLOC=malloc",
            *plain,
        ]

    def recorded(name):
        return [*plain, "-m", "stagescope_recorder", "--dir", place / name, "--stage", "s"]

    alone, ours = outcomes(plain, suite), outcomes(recorded("whole"), suite)
    outcomes(recorded("ours"), suite, DAFFODIL_PROFILE_DIR="")
    outcomes(plain, suite, DAFFODIL_PROFILE="1", DAFFODIL_PROFILE_DIR=str(place / "theirs"))
    counted, theirs = calls_in(place / "ours"), calls_in(place / "theirs")
    version = rows("show", "processes", place / "ours")[0]["python"]
    endings = dict(collections.Counter(ending for ending, _ in alone))
    print(f"{version}: {endings}; ended differently: {sorted(set(alone) ^ set(ours))}", flush=True)
    print(
        f"  {counted.total():,} calls; only ours: {dict(counted - theirs)}; only Daffodil's: {dict(theirs - counted)}",
        flush=True,
    )
    return bool(alone) and alone == ours and counted == theirs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        wheel, (release, suite) = build_wheel(scratch), fetch_suite(scratch)
        results = [
            agrees(one, scratch, wheel, release, suite)
            for one in os.environ.get("PYTHONS", sys.executable).split(":")
        ]
    sys.exit(not all(results))
