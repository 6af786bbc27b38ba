"""The report to share, as Markdown and as a page that is clicked in Chromium."""

import re
import shutil
import sys

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright
from program import PLAIN_RUN, SAMPLE, rows, stagescope, write

NAME = "<img src=x onerror=alert(1)> *[a](b)* &amp; {x}"
JOB = """
import os, sys
from daffodil.daf import Daf

def cells(table):  # </script><b>a comment</b>
    return [table[i, "k"].to_value() for i in range(len(table))]

table = Daf(cols=["k", "v"], lol=[[i, "cell" + "value"] for i in range(40_000)])
table.to_csv_file(os.path.expanduser("~/a rather long name for a file of rows.csv"))
table.to_csv_file("</title>.csv".replace("/", ""))
open("sum.txt", "w").write(str(sum(cells(table))))  # as in /home/someone/notes or file:///home/someone
"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """Has the runs `before` and `after` a patch, and reports on them."""
    folder = tmp_path_factory.mktemp("work")
    env = {"HOME": str(tmp_path_factory.mktemp("private-home"))}
    write(folder / "job.py", JOB)
    for stage in ("first", NAME):
        command = [
            "record",
            "--dir",
            "before",
            "--stage",
            stage,
            "--",
            sys.executable,
            "job.py",
            "--key=hunter2",
        ]
        stagescope(*command, cwd=folder, env=env)
    for suffix in ("html", "md"):
        stagescope("report", "before", "-o", f"report.{suffix}", cwd=folder, env=env)
        stagescope("report", "before", "--no-source", "-o", f"bare.{suffix}", cwd=folder, env=env)
    patched = [row["id"] for row in rows("advise", "before", cwd=folder, env=env) if row["patch"]]
    stagescope("advise", "before", "--apply", *patched, cwd=folder, env=env)
    stagescope("prove", "before", "--dir", "after", cwd=folder, env=env)
    for suffix in ("html", "md"):
        stagescope("report", "after", "--baseline", "before", "-o", f"proof.{suffix}", cwd=folder, env=env)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("this system has no Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, work):
    """Fails the test if the page fetches anything, opens a dialog or logs an error."""
    page = browser.new_page(offline=True)
    faults = []
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    for event in ("dialog", "console", "pageerror"):
        page.on(event, lambda fault: faults.append(fault))
    page.goto((work / "report.html").as_uri())
    yield page
    page.close()
    assert faults == []


SECTIONS = ["Summary", "Advice", "Stages compared", "Time", "Tables", "Memory", "Source"]


def test_both_formats_have_the_same_sections_and_the_proof_comes_first(work):
    for name, sections in [("report", SECTIONS), ("bare", SECTIONS[:-1]), ("proof", ["Proof", "Summary"])]:
        in_html = re.findall(r"<h2.*?>(.*?)</h2>", (work / f"{name}.html").read_text())
        assert in_html == re.findall(r"^## (.*)", (work / f"{name}.md").read_text(), re.M)
        assert in_html[: len(sections)] == sections and ("Source" in in_html) == (name != "bare")
    assert "- Outputs: 3 identical." in (work / "proof.md").read_text()
    assert re.search(r"```diff\n.*\+    return \[table.irow_la", (work / "report.md").read_text(), re.S)


def test_no_report_holds_a_cell_a_command_line_or_a_home_folder(work):
    reports = [*work.glob("*.html"), *work.glob("*.md")]
    assert len(reports) == 6
    for report in reports:
        text = report.read_text()
        assert not re.search("cellvalue|hunter2|private-home|someone|pytest-of", text) and "(home)" in text
        assert ("irow_la(i)" in text and "a comment" in text) == (report.stem != "bare")
        assert report.stem != "bare" or "table[" not in text


def test_names_stay_text(page, work):
    rendered = (
        MarkdownIt("commonmark", {"html": True}).enable("table").render((work / "report.md").read_text())
    )
    for show in (lambda: None, lambda: page.set_content(rendered)):
        show()
        assert page.locator("img, em, a[href='b']").count() == 0
        assert NAME in page.locator("td").all_text_contents()
        assert "# </script><b>a comment</b>" in page.locator("body").text_content()


def test_a_table_sorts_by_a_click_on_its_header(page):
    table = page.locator("h3:text-is('Methods') + div table")
    names = table.locator("td:first-child")
    table.get_by_role("button", name="Method", exact=True).click()
    ascending = names.all_text_contents()
    assert ascending == sorted(ascending) and len(ascending) > 3
    table.get_by_role("button", name="Method", exact=True).click()
    assert names.all_text_contents() == ascending[::-1]
    table.get_by_role("button", name="Calls", exact=True).click()
    calls = [int(text.replace(",", "")) for text in table.locator("td:nth-child(2)").all_text_contents()]
    assert calls == sorted(calls, reverse=True) and calls[0] == 80_000


def test_the_flame_graph_zooms_and_leads_to_the_source(page):
    bars = page.locator(".bars button")
    cells = bars.filter(has_text=re.compile("^cells$")).first
    whole, before = bars.first.bounding_box()["width"], cells.bounding_box()["width"]
    cells.click()
    assert before < whole == pytest.approx(cells.bounding_box()["width"], abs=1)
    assert page.locator(".bars button:visible", has_text="to_csv_file").count() == 0
    bars.first.click()
    assert cells.bounding_box()["width"] == pytest.approx(before, abs=1)
    cells.click()
    page.get_by_role("link", name="Show the source").click()
    assert ".to_value()" in page.locator(":target").text_content()


def test_a_line_in_a_table_and_a_box_of_the_flow_lead_to_the_source(page):
    page.locator("td a", has_text="job.py:5").first.click()
    assert ".to_value()" in page.locator(":target").text_content()
    page.locator("a.box", has=page.locator("text:text-is('job.py:7')")).first.click()
    assert "table = Daf(" in page.locator(":target").text_content()


def test_it_fits_a_phone_and_follows_dark_mode_except_on_paper(page):
    def lightness(name):
        return int(re.findall(r"\d+", page.evaluate(f"getComputedStyle(document.body).{name}"))[0])

    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(color_scheme="dark")
    assert lightness("backgroundColor") < 60 < 200 < lightness("color")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 720, "height": 1000})
    assert lightness("color") < 60 and not page.locator("nav").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 720


def test_any_kind_of_run_gives_a_small_report(tmp_path):
    trace = '{"name":"read","cat":"POSIX","pid":1,"tid":1,"ts":1,"dur":9,"ph":"X","args":{"fname":"/home/someone/x","ret":5}}\n'
    for run, section in [
        (SAMPLE, "Flow"),
        (PLAIN_RUN, "Call sites"),
        (write(tmp_path / "a.pfw", trace), "I/O"),
    ]:
        stagescope("report", run, "-o", tmp_path / "report.html")
        text = (tmp_path / "report.html").read_text()
        assert f">{section}</h" in text and "someone" not in text and len(text) < 500_000
    assert ".html or .md" in stagescope("report", SAMPLE, "-o", tmp_path / "report.pdf", code=2).stderr


@pytest.mark.parametrize("saved", [("utf-8", "\n"), ("latin-1", "\r\n"), ("cp1252", "\r")])
def test_the_proof_shows_an_edit_to_a_module_that_took_no_time(tmp_path, saved):
    write(tmp_path / "job.py", "from daffodil.daf import Daf\nimport app.settings\nDaf()\n")
    (tmp_path / "app").mkdir()
    for run, word in [("before", "thé"), ("after", "café")]:
        text = f"# coding: {saved[0]}\nDRINK = '{word}'\n"
        (tmp_path / "app/settings.py").write_text(text, encoding=saved[0], newline=saved[1])
        stagescope("record", "--dir", run, "--", sys.executable, "job.py", cwd=tmp_path)
    stagescope("report", "after", "--baseline", "before", "-o", "r.md", cwd=tmp_path)
    report = (tmp_path / "r.md").read_text()
    assert "b/app/settings.py" in report and "-DRINK = 'thé'\n+DRINK = 'café'\n```" in report


def test_the_proof_shows_the_edit_to_whoever_recorded_both_runs(tmp_path):
    for run, count in [("before", "2 * 21"), ("after", "42")]:
        write(tmp_path / "job.py", f"from daffodil.daf import Daf\nDaf()\nprint({count})\n")
        stagescope("record", "--dir", run, "--", sys.executable, "job.py", cwd=tmp_path)
    write(tmp_path / "job.py", "edited = 'again'\n")

    def proof(*options, **env):
        stagescope("report", "after", "--baseline", "before", "-o", "r.md", *options, cwd=tmp_path, env=env)
        return (tmp_path / "r.md").read_text()

    assert "-print(2 * 21)\n+print(42)" in proof()
    assert "print(" not in proof("--no-source")
    assert "not at hand, are in job.py." in proof(XDG_STATE_HOME=str(tmp_path / "someone else"))
    assert "2 * 21" not in "".join(file.read_text() for file in (tmp_path / "before").iterdir())
