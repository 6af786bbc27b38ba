"""What `record` notes of the files and streams of a stage, and what `diff` says of them."""

import hashlib
import os
import pty
import re
import subprocess
import sys

import pytest
from program import PLAIN_RUN, PROGRAM, rows, stagescope, write
from proving import NOT_PROVEN, SALES, proof
from recording import recorded


def outputs(run):
    return {row["file"]: row for row in rows("show", "outputs", run)}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def record_command(*options, run="run"):
    return [PROGRAM, "record", "--dir", run, "--stage", "s", *options, "--", sys.executable, "job.py"]


def test_each_file_that_was_written_is_noted_however_it_was(tmp_path):
    write(tmp_path / "elsewhere/input.txt", "read only")
    work = tmp_path / "work"
    write(work / "same.txt", "again")
    write(work / "helper.py", "")
    (work / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/loop").symlink_to(work)
    recorded(
        work,
        """
        import os, shutil, helper
        open("same.txt", "w").write("again")
        os.makedirs("out/deep"), os.mkdir(".cache"), os.mkfifo("fifo")
        os.system("printf shell > 'out/deep/by shell.txt'")
        shutil.copy2("linked/input.txt", "linked/copy.txt")
        open("draft", "w").close(), os.rename("draft", "empty")
        open("gone", "w").close(), os.remove("gone")
        open(".cache/x", "w").close()
        open("../elsewhere.txt", "w").write("far")
        print("hello")
        """,
    )
    expected = {
        "same.txt": "again",
        "out/deep/by shell.txt": "shell",
        "linked/copy.txt": "read only",
        "empty": "",
        ".cache/x": "",
        "../elsewhere.txt": "far",
        "(standard output)": "hello\n",
    }
    assert {file: (row["bytes"], row["sha256"]) for file, row in outputs(work / "run").items()} == {
        file: (len(text), sha256(text)) for file, text in expected.items()
    }


def test_a_file_that_another_program_saves_meanwhile_is_an_output_only_if_it_is_named(tmp_path):
    write(tmp_path / "job.py", "print(flush=True), input()")
    command = record_command("--outputs", "out/**/{a,b}.csv")
    write(tmp_path / "out/old/a.csv", "")
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as recorder:
        recorder.stdout.readline()
        for name in ("out/a.csv", "out/deep/er/b.csv", "out/c.csv", "notes.md"):
            write(tmp_path / name, name)
        recorder.communicate(b"\n")
    assert {file for file in outputs(tmp_path / "run") if "standard" not in file} == {
        "out/a.csv",
        "out/deep/er/b.csv",
    }


READERS = {
    "pandas": ("df.to_csv(F)", "pd.read_csv(F)"),
    "pyarrow": ("df.to_parquet(F)", "import pyarrow.parquet as pq; pq.read_table(F)"),
    "sqlite": (
        "import sqlite3; df.to_sql('t', sqlite3.connect(F))",
        "import sqlite3; list(sqlite3.connect(F).execute('select * from t'))",
    ),
    "polars": ("import polars; polars.from_pandas(df).write_csv(F)", "import polars; polars.read_csv(F)"),
    "duckdb": (
        "import duckdb; duckdb.sql('select 1').to_csv(F)",
        "import duckdb; duckdb.read_csv(F).fetchall()",
    ),
    "a child": ("os.system('echo 1 > ' + F)", "os.system('cat ' + F)"),
}


@pytest.mark.parametrize("library", READERS)
def test_what_any_library_writes_and_reads_is_seen_wherever_it_lies(tmp_path, library):
    start = SALES + "F = '../data'\n"
    writing, reading = READERS[library]
    recorded(tmp_path / "writes", start + writing)
    recorded(tmp_path / "reads", start + reading)
    assert "../data" in outputs(tmp_path / "writes/run") and "../data" not in outputs(tmp_path / "reads/run")
    assert [
        (row["stage"], row["file"], row["bytes"]) for row in rows("show", "inputs", tmp_path / "reads/run")
    ] == [("s", "../data", (tmp_path / "data").stat().st_size)]


def test_temporary_files_and_pythons_own_do_not_count(tmp_path):
    write(tmp_path / "helper.py", "")
    source = """
        import helper, json, tempfile
        with tempfile.TemporaryDirectory() as folder:
            open(folder + "/part", "w").write("1"), open(folder + "/part").read()
    """
    recorded(tmp_path, source, env={"PYTHONDONTWRITEBYTECODE": ""})
    assert rows("show", "inputs", tmp_path / "run") == []
    assert outputs(tmp_path / "run") == {}


@pytest.mark.parametrize("call", ["['./static']", "['/bin/true'], env={}"])
def test_a_process_that_cannot_be_watched_is_named_and_nothing_is_proven(tmp_path, call):
    write(tmp_path / "static.c", "int main(void) { return 0; }")
    subprocess.run(["cc", "-static", "static.c", "-o", "static"], cwd=tmp_path, check=True)
    recorded(tmp_path, f"import subprocess\nsubprocess.run({call})\nprint(1)")
    assert re.search(r"(static|true).* could not be watched", proof(tmp_path, code=NOT_PROVEN))
    assert (
        "could not be watched"
        in stagescope("diff", "run", "run", "--same-outputs", cwd=tmp_path, code=1).stderr
    )


def test_a_file_goes_to_the_stage_that_wrote_it(tmp_path):
    write(tmp_path / "job.py", "import sys, time\ntime.sleep(0.03)\nopen(sys.argv[1] + '.txt', 'w').close()")
    script = '"$0" job.py one; sleep 0.05; : > between.txt; sleep 0.1; "$0" job.py two'
    stagescope("record", "--dir", "run", "--", "sh", "-c", script, sys.executable, cwd=tmp_path)
    assert {file: row["stage"] for file, row in outputs(tmp_path / "run").items()} == {
        "one.txt": "job.py one",
        "between.txt": "job.py one",
        "two.txt": "job.py two",
    }


def test_recordings_side_by_side_note_each_file_once_and_whole(tmp_path):
    write(
        tmp_path / "slow.py",
        """
        import sys
        with open("slow.txt", "w", buffering=1) as file:
            file.write("half\\n")
            print(flush=True)
            sys.stdin.readline()
            file.write("whole\\n")
        """,
    )
    command = [PROGRAM, "record", "--dir", "run", "--stage", "slow", "--", sys.executable, "slow.py"]
    write(
        tmp_path / "job.py",
        "open('quick.txt', 'w').close()",
    )
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as slow:
        slow.stdout.readline()
        subprocess.run(record_command(), cwd=tmp_path, check=True)
        slow.communicate(b"\n")
    files = [row for row in rows("show", "outputs", tmp_path / "run") if row["file"].endswith(".txt")]
    assert sorted((row["file"], row["stage"], row["bytes"]) for row in files) == [
        ("quick.txt", "s", 0),
        ("slow.txt", "slow", 11),
    ]


@pytest.mark.parametrize("mode", ["w", "a"])
def test_a_file_that_takes_the_standard_output_counts_once_from_where_it_stood(tmp_path, mode):
    write(tmp_path / "job.py", "print('x' * 200_000)")
    with open(tmp_path / "log.txt", mode) as log:
        print("earlier", file=log, flush=True)
        subprocess.run(record_command(), cwd=tmp_path, stdout=log, check=True)
    assert [row["sha256"] for row in outputs(tmp_path / "run").values()] == [sha256("x" * 200_000 + "\n")]


def test_a_terminal_is_left_alone_and_a_shared_pipe_keeps_its_order(tmp_path):
    write(
        tmp_path / "job.py",
        "import os\nos.write(1, b'%d' % os.isatty(1)), os.write(2, b'e'), os.write(1, b'o')",
    )
    ours, theirs = pty.openpty()
    subprocess.run(record_command(run="tty"), cwd=tmp_path, stdout=theirs, check=True)
    assert os.read(ours, 1) == b"1"
    assert (
        subprocess.check_output(record_command(run="both"), cwd=tmp_path, stderr=subprocess.STDOUT) == b"0eo"
    )
    assert "(standard output)" not in outputs(tmp_path / "tty")
    assert outputs(tmp_path / "both")["(standard output and error)"]["sha256"] == sha256("0eo")
    stagescope(*record_command()[1:], cwd=tmp_path)
    summary = stagescope("diff", "tty", "run", "--same-outputs", cwd=tmp_path, code=1).stdout
    assert "it went to a terminal" in summary


def test_a_program_still_finds_that_its_reader_has_gone(tmp_path):
    write(
        tmp_path / "job.py",
        "import os\ntry:\n    while True: os.write(1, b'y')\nexcept BrokenPipeError:\n    exit(7)",
    )
    with subprocess.Popen(record_command(), cwd=tmp_path, stdout=subprocess.PIPE) as recorder:
        recorder.stdout.read(1)
        recorder.stdout.close()
    assert recorder.returncode == 7


def test_a_process_that_is_left_behind_can_print_on(tmp_path):
    os.mkfifo(tmp_path / "go")
    write(tmp_path / "job.py", "import os\nos.system('(cat go; echo late) 2>&- &')")
    with subprocess.Popen(record_command(), cwd=tmp_path, stdout=subprocess.PIPE, text=True) as recorder:
        assert recorder.wait() == 0
        (tmp_path / "go").write_text("")
        assert recorder.stdout.read() == "late\n"


def test_diff_leads_with_the_outputs(tmp_path):
    for run, files in {
        "a": "same=1 other=1 old=1",
        "b": "same=1 other=2 fresh=1",
        "c": "same=1 other=2 fresh=1",
    }.items():
        write(tmp_path / "job.py", f"for item in {files.split()}: open(item[:-2], 'w').write(item[-1])")
        stagescope(*record_command(run=run)[1:], cwd=tmp_path)
    assert stagescope("diff", "b", "c", "--same-outputs", cwd=tmp_path).stdout.startswith(
        "Outputs: 3 identical.\n"
    )
    assert stagescope("diff", "a", "b", cwd=tmp_path).stdout.startswith(
        "Outputs: 1 changed (other); 1 new (fresh); 1 gone (old); 1 identical.\n"
    )
    compared = rows("diff", "a", "b", "--view", "outputs", "--same-outputs", cwd=tmp_path, code=3)
    assert {row["file"]: row["verdict"] for row in compared} == {
        "same": "same",
        "other": "changed",
        "fresh": "new",
        "old": "gone",
    }


def test_outputs_that_were_not_noted_are_never_called_identical(tmp_path):
    stagescope(
        "record",
        "--dir",
        "run",
        "--stage",
        "load",
        "--",
        sys.executable,
        "-c",
        "open('x', 'w')",
        cwd=tmp_path,
    )
    result = stagescope("diff", PLAIN_RUN, tmp_path / "run", "--same-outputs", code=1)
    assert result.stdout.startswith("Outputs: 1 unsure (x).\nNot proven")
    assert "Outputs" not in stagescope("diff", PLAIN_RUN, PLAIN_RUN).stdout
