"""A rehearsal sees what a plain run would, and changes no real path."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from program import PROGRAM, rows, stagescope, write
from proving import DIFFERS, NOT_PROVEN, SALES, files_in, proof
from recorders import for_strace
from recording import recorded

START = """\
import glob, mmap, os, pathlib, shutil, socket, sqlite3, subprocess, sys, tempfile
def attempt(call, *arguments):
    try:
        call(*arguments)
    except OSError as error:
        print(error.strerror)
"""

# What the job then sees is printed, so a rehearsal that departs from the real files differs.
REPORT = """
for folder, folders, files in sorted(os.walk("data")):
    for name in sorted(folders + files):
        path = pathlib.Path(folder, name)
        print(path, oct(path.lstat().st_mode), path.is_file() and path.read_bytes()[:20])
"""

DEEDS = {
    "overwrite": "open('data/a', 'w').write('new')",
    "append": "open('data/a', 'a').write('more')",
    "update": "f = open('data/a', 'r+b'); mmap.mmap(f.fileno(), 0)[:1] = b'X'",
    "truncate": "os.truncate('data/a', 2)",
    "delete": "os.remove('data/a'); attempt(open, 'data/a'); attempt(os.remove, 'data/a')",
    "delete a tree": "attempt(os.rmdir, 'data/deep'); shutil.rmtree('data/deep')",
    "make it anew": "shutil.rmtree('data/deep'); os.makedirs('data/deep/er'); open('data/deep/c', 'x').close()",
    "rename": "os.rename('data/a', 'data/deep/b')",
    "rename a folder": "os.rename('data/deep', 'data/moved'); open('data/moved/b', 'a').write('more')",
    "write through a link": "open('data/link', 'w').write('through')",
    "link": "os.symlink('deep', 'data/s'); os.link('data/a', 'data/s/hard'); print(os.readlink('data/s'))",
    "change a mode": "os.chmod('data/a', 0o600); os.utime('data/a', (5, 5)); print(os.stat('data/a').st_mtime)",
    "copy a tree": "shutil.copytree('data/deep', 'data/copy')",
    "enter a new folder": "os.mkdir('data/n'); os.chdir('data/n'); open('f', 'w').write(os.getcwd()[-6:]); os.chdir('../..')",
    "run a new script": "open('data/s', 'w').write('#!/bin/sh\\necho 7 > data/a'); os.chmod('data/s', 0o755); subprocess.run('data/s')",
    "use the shell": "os.system('cd data && mkdir -p x/y && cp a x/y && mv x z && rm -r deep && ls -R . && sed -i s/a/b/ a')",
    "use a database": "c = sqlite3.connect('data/db'); c.execute('pragma journal_mode=wal'); c.execute('create table t(a)'); c.close()",
    "fail as usual": "attempt(os.mkdir, 'data/a'); attempt(open, 'data/no/f', 'w'); attempt(open, 'data', 'w'); attempt(os.rename, 'data/a', 'data/deep')",
    "use a pipe": "os.mkfifo('p'); subprocess.Popen('echo 1 > p', shell=True); print(open('p').read()); os.remove('p')",
    "use a socket": "s = socket.socket(socket.AF_UNIX); s.bind('s'); s.listen(); socket.socket(socket.AF_UNIX).connect('s'); os.remove('s')",
    "share memory": "import multiprocessing as m; print(m.get_context('fork').Pool(2).map(abs, [-1]), m.Manager().list([1])[0])",
}


def fill(folder):
    write(folder / "data/a", "aaaa")
    write(folder / "data/deep/b", "bbbb")
    (folder / "data/link").symlink_to("deep/b")


@pytest.mark.parametrize("deed", DEEDS)
def test_a_wrong_edit_sees_its_own_changes_and_leaves_none(tmp_path, deed):
    source = START + DEEDS[deed] + REPORT
    fill(tmp_path / "plain")
    expected = subprocess.run(
        [sys.executable, "-c", source], cwd=tmp_path / "plain", capture_output=True, text=True, check=True
    ).stdout
    work = tmp_path / "work"
    fill(work)
    recorded(work, "print('nothing')")
    files = files_in(work)
    proof(work, source, "--keep-differing", tmp_path / "kept", code=DIFFERS)
    assert (tmp_path / "kept/new/s (standard output)").read_text() == expected
    assert files_in(work) == files


def test_appended_rows_stay_as_one_run_left_them(tmp_path):
    write(tmp_path / "work/ledger.csv", "earlier\n")
    source = SALES + "import sqlite3\ndf.to_sql('t', sqlite3.connect('../w.db'), if_exists='append')\n"
    recorded(tmp_path / "work", source + "df.to_csv('ledger.csv', mode='a', header=False)", "--repeat", 3)
    files = files_in(tmp_path)
    assert "Proven" in proof(tmp_path / "work")
    assert files_in(tmp_path) == files and len(rows("show", "repeats", tmp_path / "work/after")) == 3
    assert len((tmp_path / "work/ledger.csv").read_text().splitlines()) == 21


@pytest.mark.parametrize("clearing", ["os.remove(f)", "os.rename(f, 'done.csv')", "open(f, 'w').close()"])
def test_a_stage_that_consumed_its_inputs_is_not_run_again(tmp_path, clearing):
    write(tmp_path / "inbox/a.csv", "1,2\n")
    source = f"""
        import glob, os
        files = glob.glob("inbox/*")
        open("orders.csv", "w").write("".join(open(f).read() for f in files))
        for f in files: {clearing}
    """
    assert "consumed its inputs" in recorded(tmp_path, source, "--repeat", 2).stderr
    assert "inbox/a.csv" in proof(tmp_path, code=NOT_PROVEN)
    assert (tmp_path / "orders.csv").read_text() == "1,2\n"
    assert rows("show", "stages", tmp_path / "run")[0]["status"] == "complete"


def test_a_program_that_goes_straight_to_the_kernel_changes_nothing_either(tmp_path):
    write(
        tmp_path / "static.c", '#include <stdio.h>\nint main(void) { remove("a"); return !fopen("b", "w"); }'
    )
    subprocess.run(["cc", "-static", "static.c", "-o", "static"], cwd=tmp_path, check=True)
    write(tmp_path / "a", "kept"), write(tmp_path / "b", "kept")
    recorded(tmp_path, "print(1)")
    files = files_in(tmp_path)
    assert "could not be watched" in proof(
        tmp_path, "import os; os.system('./static'); print(1)", code=NOT_PROVEN
    )
    assert files_in(tmp_path) == files


def test_a_write_that_cannot_be_private_fails_the_rehearsal(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    recorded(tmp_path, "print(1)")
    source = "try: open('pipe', 'w')\nexcept OSError: print(1)"
    assert "which a rehearsal denies" in proof(tmp_path, source, code=NOT_PROVEN)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_it_ends_the_files_are_whole_and_the_layer_is_gone(tmp_path, ending):
    work, temporary = tmp_path / "work", tmp_path / "temporary"
    temporary.mkdir()
    recorded(work, "open('out', 'w').write('whole')")
    files = files_in(work)
    write(
        work / "job.py",
        "import time; open('out', 'w').write('half'); print('in', flush=True); time.sleep(99)",
    )
    with subprocess.Popen(
        [PROGRAM, "prove", "run", "--dir", "after"],
        cwd=work,
        env={**os.environ, "TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as prover:
        assert "in\n" in iter(prover.stderr.readline, "")
        os.killpg(prover.pid, ending)
    assert prover.returncode == -ending and files_in(work) == files
    assert eventually(lambda: not any("out" in files for _, _, files in os.walk(temporary)))


def test_a_rehearsal_that_would_not_fit_is_not_begun(tmp_path):
    with open(tmp_path / "huge", "wb") as sparse:
        sparse.truncate(2 * shutil.disk_usage(tmp_path).free)
    source = "open('huge', 'r+b').close(); print(1)"
    said = recorded(tmp_path, source, "--repeat", 1, env={"TMPDIR": str(tmp_path)}).stderr
    assert "set TMPDIR to a folder with more" in said and "the recording is kept" in said


@pytest.mark.skipif(os.geteuid() != 0, reason="all the other tests are run by such a user")
def test_it_needs_no_privilege():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        home = Path(name)
        shutil.copy(PROGRAM, home / "stagescope")
        write(
            home / "work/job.py",
            "import os; os.rename('a', 'b'); os.rename('b', 'a'); open('a/f', 'a').write('1')",
        )
        write(home / "work/a/f", "")
        subprocess.run(["chown", "-R", "nobody", home], check=True)
        script = "../stagescope record --dir run --repeat 2 -- python3 job.py && ../stagescope prove run --dir after"
        variables = {"HOME": name, "PATH": "/usr/bin:/bin"}
        result = subprocess.run(
            script,
            shell=True,
            cwd=home / "work",
            env=variables,
            user="nobody",
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0 and "over the repeats" in result.stdout, result.stderr
        assert (home / "work/a/f").read_text() == "1"


def test_where_the_kernel_cannot_enforce_it_nothing_runs_again_unless_in_place(tmp_path):
    def without_landlock(*arguments):
        refusing = ["strace", "-f", "-o", "/dev/null", "-e", "inject=landlock_create_ruleset:error=ENOSYS"]
        command = [*refusing, PROGRAM, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=for_strace(), capture_output=True, text=True)

    write(tmp_path / "job.py", "open('log', 'a').write('x')")
    result = without_landlock("record", "--dir", "run", "--repeat", "2", "--", sys.executable, "job.py")
    assert result.returncode == 0 and "Give --in-place" in result.stderr
    assert without_landlock("prove", "run", "--dir", "after").returncode == NOT_PROVEN
    assert (tmp_path / "log").read_text() == "x"
    assert without_landlock("prove", "run", "--dir", "after", "--in-place").returncode == 0
    assert (tmp_path / "log").read_text() == "xxxx"
    write(tmp_path / "job.py", "open('log', 'a').write('y')")
    stagescope("prove", "run", "--dir", "other", "--in-place", cwd=tmp_path, code=DIFFERS)
