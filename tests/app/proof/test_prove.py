"""How `prove` runs the commands of a run again."""

import re
import shutil
import sys

import pytest
from program import PLAIN_RUN, rows, stagescope, write
from proving import DIFFERS, NOT_PROVEN, SALES, files_in, proof, right, wrong
from recording import all_text_of, recorded


def test_input_from_a_file_is_given_again_and_that_from_a_pipe_is_not(tmp_path):
    copying = "import sys\nopen('copy.txt', 'w').write(sys.stdin.read())"
    with write(tmp_path / "a/input.txt", "data").open() as data:
        recorded(tmp_path / "a", copying, "--repeat", 2, stdin=data)
    assert "Outputs: 1 identical." in stagescope("prove", "run", "--dir", "after", cwd=tmp_path / "a").stdout

    assert "through a pipe" in recorded(tmp_path / "b", copying, "--repeat", 2, input="data", code=1).stderr
    recorded(tmp_path / "c", copying, input="data")
    assert "through a pipe" in stagescope("prove", "run", "--dir", "after", cwd=tmp_path / "c", code=1).stderr
    assert (tmp_path / "c/copy.txt").read_text() == "data"


SIZED = "import os, sys\nopen(sys.argv[1], 'w').write(os.environ['COLUMNS'] + os.environ['TOKEN'][:1])\nprint('done')\n"


def record_sized(work, stage, size, *options):
    command = ["--", sys.executable, "job.py", f"{stage}.txt", "--x=hunter2"]
    variables = {"COLUMNS": size, "TOKEN": "sesame"}
    stagescope("record", "--dir", "before", "--stage", stage, *options, *command, cwd=work, env=variables)


@pytest.fixture
def work(tmp_path):
    """Has the run `before`, of two stages that depend on their variables."""
    write(tmp_path / "work/job.py", SIZED)
    record_sized(tmp_path / "work", "one", "10")
    record_sized(tmp_path / "work", "two", "20")
    return tmp_path / "work"


def prove(work, *options, **more):
    return stagescope(
        "prove", work / "before", "--dir", work / "after", *options, env={"TOKEN": "sesame"}, **more
    )


def test_stages_run_again_as_they_were_run_from_anywhere(work):
    result = prove(work, cwd="/")
    assert result.stdout.startswith("Outputs: 4 identical.\n") and result.stderr.count("done\n") == 2
    assert "already holds a run" in prove(work, code=1).stderr
    write(work / "job.py", SIZED.replace("['COLUMNS']", "['COLUMNS'].replace('2', '3')"))
    assert prove(work, "--replace", code=3).stdout.startswith("Outputs: 1 changed (two.txt); 3 identical.\n")
    assert [row["processes"] for row in rows("show", "stages", work / "after")] == [1, 1]


def test_a_stage_that_fails_proves_nothing(work):
    write(work / "job.py", "exit(3)")
    result = prove(work, code=1)
    assert "Not proven: the new source ended with exit code 3" in result.stderr and result.stdout == ""
    assert (
        "is the baseline itself"
        in stagescope("prove", "before", "--dir", "before/.", "--replace", cwd=work, code=1).stderr
    )
    assert "Recording" not in prove(work, "--replace", "--fail-over", "nothing=1", code=2).stderr


def test_a_copy_of_the_project_is_refused_and_a_moved_run_is_not(work, tmp_path):
    assert "copied or moved with its code" in prove(shutil.copytree(work, tmp_path / "copy"), code=1).stderr
    (tmp_path / "archive").mkdir()
    (work / "before").rename(tmp_path / "archive/before")
    assert prove(tmp_path / "archive").stdout.startswith("Outputs: 4 identical.")


def test_a_failure_that_the_shell_hides_proves_nothing(tmp_path):
    write(tmp_path / "job.py", "print(1)\n")
    stagescope("record", "--dir", "run", "--", "sh", "-c", '"$0" job.py | cat', sys.executable, cwd=tmp_path)
    assert "is incomplete" in proof(tmp_path, "print(1)\nimport nothing", code=NOT_PROVEN)


def test_a_stage_that_was_skipped_is_not_taken_from_an_earlier_proof(tmp_path):
    write(tmp_path / "job.py", "print(1)")
    command = ["sh", "-c", '"$0" job.py one; grep -q skip job.py || "$0" job.py two', sys.executable]
    stagescope("record", "--dir", "before", "--", *command, cwd=tmp_path, env={"TOKEN": "sesame"})
    prove(tmp_path)
    write(tmp_path / "job.py", "print(1)  # skip")
    assert "did not run this time" in prove(tmp_path, "--replace", code=1).stderr


def test_make_does_its_work_again_even_if_its_target_was_there_before(tmp_path):
    write(tmp_path / "job.py", SALES + "df.to_csv('out.csv')")
    write(tmp_path / "Makefile", f"out.csv: input\n\t@{sys.executable} job.py\n")
    write(tmp_path / "input", "")
    record = ["record", "--dir", "run", "--replace", "--stage", "s", "--repeat", 2, "--", "make"]
    assert stagescope(*record, cwd=tmp_path).stderr == ""
    assert len(rows("show", "repeats", tmp_path / "run")) == 2
    proof(tmp_path, wrong(SALES) + "df.to_csv('out.csv')", code=DIFFERS)

    write(tmp_path / "input", "newer")
    assert stagescope(*record, cwd=tmp_path).stderr == ""
    assert len(rows("show", "repeats", tmp_path / "run")) == 2
    proof(tmp_path, SALES + "df.to_csv('out.csv')", code=DIFFERS)


def test_a_stage_that_was_replaced_keeps_its_place(work):
    record_sized(work, "one", "1", "--replace")
    assert re.findall("Recording (.*)\\.", prove(work).stderr) == ["one", "two"]


def test_commands_stay_with_their_user_and_secrets_are_not_kept(work, tmp_path, private_home):
    assert not re.search("hunter2|sesame|COLUMNS|TOKEN", all_text_of(work / "before"))
    kept = private_home / "stagescope/commands"
    assert kept.stat().st_mode & 0o077 == 0
    stored = b"".join(file.read_bytes() for file in kept.iterdir())
    assert b"hunter2" in stored and b"sesame" not in stored

    (work / "one.txt").unlink()
    other = {"XDG_STATE_HOME": str(tmp_path / "other")}
    refusal = stagescope("prove", "before", "--dir", "after", cwd=work, env=other, code=1).stderr
    assert "command of stage 'one' is not known" in refusal and not (work / "one.txt").exists()
    assert "not known" in stagescope("prove", PLAIN_RUN, "--dir", "after", cwd=work, code=1).stderr


def test_a_later_stage_reads_what_an_earlier_one_made_in_the_rehearsal(tmp_path):
    write(tmp_path / "total.py", "import pandas as pd\nprint(pd.read_csv('out.csv').gross.sum())")
    source = SALES + "df.to_csv('out.csv')"
    recorded(tmp_path, source)
    stagescope("record", "--dir", "run", "--stage", "total", "--", sys.executable, "total.py", cwd=tmp_path)
    assert "2 changed (out.csv, what total printed)" in proof(tmp_path, wrong(source), code=DIFFERS)


def test_the_old_text_of_a_module_is_run_although_its_bytecode_is_cached(tmp_path):
    write(tmp_path / "rates.py", "RATE = 1.2")
    recorded(tmp_path, "import rates\nprint(rates.RATE)", env={"PYTHONDONTWRITEBYTECODE": ""})
    write(tmp_path / "rates.py", "RATE = 1.3")
    assert "Differs" in proof(tmp_path, code=DIFFERS)


def test_an_input_that_has_changed_since_is_named_and_nothing_is_proven(tmp_path):
    write(tmp_path / "in.txt", "1")
    write(tmp_path / "other.txt", "1")
    recorded(tmp_path, "print(open('in.txt').read(), open('other.txt').read())")
    write(tmp_path / "in.txt", "2")
    assert "These inputs have changed since: in.txt." in proof(tmp_path, code=NOT_PROVEN)


def test_the_files_that_differ_are_kept_only_on_request(tmp_path):
    source = SALES + "df.to_csv('out.csv'), df[['amount']].to_csv('same.csv')"
    work, temporary = tmp_path / "work", tmp_path / "temporary"
    temporary.mkdir()
    recorded(work, source)
    proof(work, wrong(source), "--keep-differing", "../kept", code=DIFFERS, env={"TMPDIR": str(temporary)})
    assert sorted(files_in(tmp_path / "kept")) == ["new", "new/out.csv", "old", "old/out.csv"]
    assert (tmp_path / "kept/old/out.csv").read_text() == (work / "out.csv").read_text()
    assert ",1.3\n" in (tmp_path / "kept/new/out.csv").read_text()
    assert list(temporary.iterdir()) == []
    assert "is not empty" in proof(work, right(source), "--keep-differing", "../kept", code=NOT_PROVEN)
