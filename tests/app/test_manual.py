"""The commands that the manual shows must work."""

import re
import shutil

import pytest
from manual import commands_of, run_commands_of
from program import ROOT, python, stagescope, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page",
    [
        "advice",
        "ci",
        "commands",
        "flow",
        "proving",
        "recording",
        "rehearsals",
        "reports",
        "stacks",
        "traces",
        "tuning",
    ],
)
def test_its_commands_run_in_a_copy_of_the_sample(tmp_path, page):
    stagescope("sample", tmp_path / "sample")
    python("make_data.py", 2000, cwd=tmp_path / "sample")
    run_commands_of(f"docs/{page}.md", tmp_path / "sample")


def test_no_page_has_commands_that_no_test_runs():
    tests = "".join(file.read_text() for file in (ROOT / "tests/app").rglob("test_*.py"))
    assert [
        page.name
        for page in PAGES
        if commands_of(page) and not re.search(f'"{page.stem}"|{page.name}"', tests)
    ] == []


def test_the_tutorial_ends_in_a_proof(tmp_path):
    printed = run_commands_of("docs/tutorial.md", tmp_path)
    assert (
        "Outputs: 9 identical." in printed
        and "ballots.tabulate:11 (stage ballots tabulate): group-once" in printed
    )
    assert "daf_shortcuts.join" in (tmp_path / "demo/ballots/load.py").read_text()
    assert "Outputs: 9 identical." in (tmp_path / "demo/report.html").read_text()


def test_the_commands_of_the_guide_to_pandas_run(tmp_path):
    run_commands_of("docs/pandas.md", shutil.copytree(ROOT / "tests/data/shop", tmp_path / "shop"))


def test_the_loop_of_the_readme_runs(tmp_path):
    script = write(
        tmp_path / "load.py",
        """
        from daffodil.daf import Daf
        table = Daf(cols=["k"], lol=[[i] for i in range(90_000)])
        print(sum([table[i, "k"].to_value() for i in range(len(table))]))
        """,
    )
    assert "Outputs: 1 identical." in run_commands_of("README.md", tmp_path)
    assert "irow_la" in script.read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or re.search(f"(?im)^#+ {anchor.replace('-', '.')}$", target.read_text())
