"""The commands that the manual shows must work."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM, ROOT, python, stagescope, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_in_shell(blocks, folder):
    path = os.pathsep.join([str(Path(PROGRAM).parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["bash", "-ex", "-c", "".join(blocks)],
        cwd=folder,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0 and "+ stagescope" in result.stderr, result.stderr


@pytest.mark.parametrize("page", ["commands", "advice", "flow", "recording", "stacks", "traces"])
def test_its_commands_run_in_a_copy_of_the_sample(tmp_path, page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    stagescope("sample", tmp_path / "sample")
    python("make_data.py", 2000, cwd=tmp_path / "sample")
    run_in_shell(blocks, tmp_path / "sample")


def test_the_commands_of_the_guide_to_pandas_run(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/pandas.md").read_text(), re.DOTALL)
    run_in_shell(blocks, shutil.copytree(ROOT / "tests/data/shop", tmp_path / "shop"))


def test_the_loop_of_the_readme_runs(tmp_path):
    loop = re.findall(r"```sh\n(stagescope record.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = write(
        tmp_path / "load.py",
        """
        from daffodil.daf import Daf
        table = Daf(cols=["k"], lol=[[i] for i in range(900)])
        for k in range(900):
            table.select_where(lambda row: row["k"] == k)
        """,
    )
    run_in_shell(loop, tmp_path)
    assert "daf_shortcuts" in script.read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or re.search(f"(?im)^#+ {anchor.replace('-', '.')}$", target.read_text())
