"""How `optimize` finds its settings and reads the user's files."""

import sys

import pytest
from daf_programs import REWRITTEN, program, tables
from program import stagescope, write
from rewriting import loaded, outcome, rewritten


def test_settings_in_the_working_folder_need_no_repository(tmp_path):
    write(tmp_path / "src/job.py", program(REWRITTEN["chained filters"][1]))
    write(tmp_path / "optimizations.yaml", "optimizations:\n  bundle_input_vars: true\n")
    assert "+++ b/src/job.py" in stagescope("optimize", "src", cwd=tmp_path).stdout


def test_keys_are_off_until_the_settings_turn_them_on(tmp_path):
    (tmp_path / ".git").mkdir()
    before = program(REWRITTEN["sums by several keys"][1])
    assert rewritten(tmp_path / "src", before)[0] == before
    settings = write(tmp_path / "optimizations.yaml", "optimizations:\n  bundle_entity_vars: true\n")
    assert rewritten(tmp_path / "src", before)[0] == before
    settings.write_text(settings.read_text() + "  bundle_entity_vars_strategy: aggressive\n")
    assert "daf_shortcuts.groupsum_daf" in rewritten(tmp_path / "src", before)[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("optimizations:\n  bundle_everything: true\n", "bundle_everything"),
        ("optimizations:\n  main_id_addition_approach: fast\n", "case_based_join"),
        ("optimizations:\n  bundle_input_vars: ]\n", ""),
    ],
)
def test_a_bad_setting_is_named_with_its_line(tmp_path, text, cause):
    write(tmp_path / "job.py", "x = 1\n")
    write(tmp_path / "optimizations.yaml", text)
    said = stagescope("optimize", tmp_path, code=1).stderr
    assert "optimizations.yaml:2" in said and cause in said


def test_a_second_settings_file_is_refused(tmp_path):
    write(tmp_path / "job.py", "x = 1\n")
    for folder in "ab":
        write(tmp_path / folder / "optimizations.yaml", "optimizations:\n")
    said = stagescope("optimize", tmp_path, code=1).stderr
    assert "a/optimizations.yaml" in said and "b/optimizations.yaml" in said


@pytest.mark.parametrize(
    ("start", "line_end", "indent"), [("", "\r\n", "    "), ("\ufeff", "\n", "\t"), ("# é →\n", "\n", "  ")]
)
def test_a_file_keeps_the_way_it_was_saved(tmp_path, start, line_end, indent):
    source = program(REWRITTEN["joins in statements"][1]).replace("    ", indent).rstrip("\n")
    file = tmp_path / "job.py"
    file.write_bytes((start + source).replace("\n", line_end).encode())
    file.chmod(0o755)
    stagescope("optimize", file, "--enable", "all", "--write")
    after = file.read_bytes().decode()
    assert after.startswith(start) and "daf_shortcuts.join" in after
    assert after.count("\n") == after.count(line_end)
    assert file.stat().st_mode & 0o777 == 0o755
    assert outcome(loaded(file.read_bytes())["job"], *tables(1)) == outcome(loaded(source)["job"], *tables(1))


def test_the_code_is_never_run_and_a_diff_changes_nothing(tmp_path):
    source = "open('ran', 'w')\n" + program(REWRITTEN["chained filters"][1])
    file = write(tmp_path / "job.py", source)
    write(tmp_path / "ast.py", "open('ran', 'w')\n")
    diff = stagescope("optimize", "job.py", "--enable", "all", cwd=tmp_path).stdout
    assert "+++ b/job.py" in diff
    assert file.read_text() == source and not (tmp_path / "ran").exists()


def test_a_file_that_does_not_parse_is_named(tmp_path):
    assert "job.py:2" in stagescope("optimize", write(tmp_path / "job.py", "x = 1\ndef (:\n"), code=1).stderr


def python_that_says_so(folder, name):
    """An installed Python that leaves a file behind when it is run."""
    program = write(folder / name, f'#!/bin/sh\ntouch "{folder}/used"\nexec "{sys.executable}" "$@"\n')
    program.chmod(0o755)
    return program


@pytest.mark.parametrize("installed_in", ["elsewhere", "project/tools"])
def test_code_is_parsed_by_its_environments_python_unless_the_project_brings_that(tmp_path, installed_in):
    write(tmp_path / "project/src/job.py", program(REWRITTEN["chained filters"][1]))
    write(tmp_path / "project/.venv/pyvenv.cfg", "version = 3.12.0\n")
    (tmp_path / "project/.venv/bin").mkdir()
    (tmp_path / "project/.venv/bin/python").symlink_to(
        python_that_says_so(tmp_path / installed_in, "python3.12")
    )
    assert (
        "+++ b/job.py" in stagescope("optimize", ".", "--enable", "all", cwd=tmp_path / "project/src").stdout
    )
    assert (tmp_path / installed_in / "used").exists() == (installed_in == "elsewhere")
