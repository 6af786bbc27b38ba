"""What `optimize --write` does to the user's files, and where it puts its own."""

import os
import resource
import subprocess

import pytest
from program import ROOT, python, stagescope, write

JOB = """
from daffodil.daf import Daf


def job():
    table = Daf(cols=['k'], lol=[[n] for n in range(20)], keyfield='k')
    return len(table.join(table, how='left'))
"""
WRITE = ("--enable", "all", "--write")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_file_keeps_its_owner_links_and_attributes(tmp_path):
    file = write(tmp_path / "src/job.py", JOB)
    os.link(file, tmp_path / "linked.py")
    file.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(file, 1234, 1234)
    before = file.stat()
    stagescope("optimize", file.parent, *WRITE)
    # Attributes and access lists belong to the inode.
    for field in ("st_ino", "st_uid", "st_gid", "st_mode", "st_nlink"):
        assert getattr(file.stat(), field) == getattr(before, field)
    assert "daf_shortcuts.join" in (tmp_path / "linked.py").read_text()


def test_a_link_that_leads_out_of_the_folder_is_not_followed(tmp_path):
    write(tmp_path / "outside/job.py", JOB)
    write(tmp_path / "src/main.py", JOB)
    (tmp_path / "src/job.py").symlink_to(tmp_path / "outside/job.py")
    (tmp_path / "src/more").symlink_to(tmp_path / "outside")
    before = contents(tmp_path / "outside")
    assert "job.py: is a link that leads out" in stagescope("optimize", tmp_path / "src", *WRITE).stderr
    assert contents(tmp_path / "outside") == before


def test_no_file_changes_if_one_cannot_be_written(tmp_path):
    limit = 64 * 1024
    write(tmp_path / "a.py", JOB)
    write(tmp_path / "b.py", JOB + "#" * (limit - len(JOB) - 1) + "\n")
    write(tmp_path / "c.py", JOB)
    before = contents(tmp_path)
    said = stagescope(
        "optimize",
        tmp_path,
        *WRITE,
        code=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    ).stderr
    assert "b.py" in said and "No file was changed" in said
    assert contents(tmp_path) == before


def test_the_diff_makes_what_write_makes(tmp_path):
    for name in ("written", "patched"):
        write(tmp_path / name / "job.py", JOB)
    diff = stagescope("optimize", ".", "--enable", "all", cwd=tmp_path / "patched").stdout
    subprocess.run(["patch", "-p1"], input=diff, text=True, cwd=tmp_path / "patched", check=True)
    stagescope("optimize", tmp_path / "written", *WRITE)
    assert sorted(contents(tmp_path / "patched").values()) == sorted(contents(tmp_path / "written").values())
    shortcuts = (ROOT / "resources/python/daf_shortcuts.py").read_text()
    assert (tmp_path / "written/daf_shortcuts.py").read_text() == shortcuts


LAYOUTS = {
    "scripts side by side": (
        {"a.py": JOB, "b.py": JOB, "main.py": "import a, b\nprint(a.job(), b.job())"},
        ".",
    ),
    "a package with one below it": (
        {
            "pipe/__init__.py": "",
            "pipe/a.py": JOB,
            "pipe/steps/__init__.py": "",
            "pipe/steps/b.py": JOB,
            "main.py": "import pipe.a, pipe.steps.b\nprint(pipe.a.job(), pipe.steps.b.job())",
        },
        "pipe",
    ),
    "a package that names itself": (
        {
            "pipe/__init__.py": "",
            "pipe/util.py": "",
            "pipe/a.py": "from pipe import util\n" + JOB,
            "main.py": "import pipe.a\nprint(pipe.a.job())",
        },
        "pipe",
    ),
    "a folder with no __init__.py": (
        {"pipe/a.py": JOB, "main.py": "from pipe import a\nprint(a.job())"},
        "pipe",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_shortcuts_are_added_once_where_the_code_can_import_them(tmp_path, name):
    files, home = LAYOUTS[name]
    for file, text in files.items():
        write(tmp_path / file, text)
    before = python("main.py", cwd=tmp_path)
    stagescope("optimize", tmp_path, *WRITE)
    assert list(tmp_path.rglob("daf_shortcuts.py")) == [tmp_path / home / "daf_shortcuts.py"]
    assert python("main.py", cwd=tmp_path) == before


def test_a_file_of_the_users_with_that_name_is_never_overwritten(tmp_path):
    write(tmp_path / "job.py", JOB)
    write(tmp_path / "daf_shortcuts.py", "mine = 1\n")
    before = contents(tmp_path)
    assert "differs from this version's" in stagescope("optimize", tmp_path, *WRITE, "--reasons").stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("init", [True, False])
@pytest.mark.parametrize(("folder", "target"), [(".", "."), (".", "tools"), ("tools", ".")])
def test_a_file_that_may_be_run_in_several_ways_still_runs_in_each(tmp_path, init, folder, target):
    write(tmp_path / "pyproject.toml", "")
    write(tmp_path / "tools/job.py", JOB + "\n\nif __name__ == '__main__':\n    print(job())\n")
    write(tmp_path / "tools/main.py", "import job\nprint(job.job())")
    if init:
        write(tmp_path / "tools/__init__.py", "")
    stagescope("optimize", target, *WRITE, cwd=tmp_path / folder)
    for way in (["tools/job.py"], ["-m", "tools.job"], ["tools/main.py"]):
        assert python(*way, cwd=tmp_path) == "20\n"

    job = tmp_path / "tools/job.py"
    job.write_text(job.read_text() + "\n\ndef later(a, b):\n    return a.join(b, how='left')\n")
    stagescope("optimize", target, *WRITE, cwd=tmp_path / folder)
    assert (job.read_text().count("daf_shortcuts.join"), job.read_text().count("__package__")) == (2, 1)


@pytest.mark.parametrize("target", [".", "steps"])
@pytest.mark.parametrize(
    "load",
    [
        "import runpy\njob = runpy.run_path('steps/job.py')['job']",
        "import importlib.util as u\nspec = u.spec_from_file_location('job', 'steps/job.py')\n"
        "module = u.module_from_spec(spec)\nspec.loader.exec_module(module)\njob = module.job",
        "exec(open('steps/job.py').read())",
    ],
)
def test_a_file_that_is_loaded_by_its_path_is_left_with_the_reason(tmp_path, load, target):
    write(tmp_path / "steps/job.py", JOB)
    write(tmp_path / "main.py", load + "\nprint(job())\n")
    assert (
        "loads files by their path"
        in stagescope("optimize", target, *WRITE, "--reasons", cwd=tmp_path).stderr
    )
    assert python("main.py", cwd=tmp_path) == "20\n"


@pytest.mark.parametrize(
    "names",
    [
        "[m.name for m in pkgutil.iter_modules(['steps'])]",
        "[n[:-3] for n in os.listdir('steps') if n[0] != '_']",
    ],
)
def test_a_folder_of_plug_ins_gets_no_new_module(tmp_path, names):
    write(tmp_path / "steps/job.py", JOB)
    write(tmp_path / "steps/__init__.py", "")
    loop = f"for name in {names}:\n    print(importlib.import_module('steps.' + name).job())\n"
    write(tmp_path / "main.py", "import importlib, os, pkgutil\n" + loop)
    assert "loader of plug-ins" in stagescope("optimize", tmp_path, *WRITE, "--reasons").stderr
    assert python("main.py", cwd=tmp_path) == "20\n"


@pytest.mark.parametrize(
    ("name", "text"), [("setup.py", "setup(py_modules=[{}])"), ("pyproject.toml", "py-modules = [{}]")]
)
def test_a_list_of_modules_to_install_must_name_the_new_one(tmp_path, name, text):
    job = write(tmp_path / "job.py", JOB)
    write(tmp_path / name, text.format("'job'"))
    assert f"{name} lists the modules" in stagescope("optimize", tmp_path, *WRITE, "--reasons").stderr
    assert "daf_shortcuts" not in job.read_text()
    write(tmp_path / name, text.format("'job', 'daf_shortcuts'"))
    stagescope("optimize", tmp_path, *WRITE)
    assert "daf_shortcuts" in job.read_text()
