"""Runs parts of the test suite that ships with pandas."""

import os
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree


def outcomes(command, parts, folder):
    """How each test ended, by its name. `command` starts a Python, and `parts` are below pandas/tests."""
    modules = ["pandas.tests." + part.removesuffix(".py").replace("/", ".") for part in parts]
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results.xml")
        options = [
            "-q",
            "--tb=no",
            "-p",
            "no:cacheprovider",
            "-m",
            "not network and not db and not clipboard",
        ]
        subprocess.run(
            [*command, "-m", "pytest", *options, f"--junitxml={results}", "--pyargs", *modules],
            cwd=folder,
            env=os.environ | {"PYTHONHASHSEED": "0"},
            capture_output=True,
        )
        cases = ElementTree.parse(results).iter("testcase")
        return {
            (case.get("classname"), case.get("name")): case[0].tag if len(case) else "passed"
            for case in cases
        }
