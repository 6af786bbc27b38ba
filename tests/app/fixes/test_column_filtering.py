"""Reading only the columns that the user names, in a select_cols or in a contract."""

import re
from unittest import mock

import pytest
from daf_programs import program
from daffodil.daf import Daf
from program import python, stagescope, write
from rewriting import loaded, outcome, reasons, rewritten

READS = [
    "table = Daf.from_csv(t, keyfield='k').select_cols(['c', 'a'])\nreturn table\n",
    "table = Daf.from_csv(t)\ntable = table.select_cols(['k', 'b'])\nreturn table\n",
    "return Daf.from_csv(t, name='wide').col('a')\n",
]
FILES = [
    "k,a,b,c\n1,2,3,4\n5,,7,8\n",
    "k,a,b,c\n",
    "",
    "k,a,b\n1,2,3\n",
    "c,b,a,k\n1,2,3,4\n1,2,3,4\n",
    "k,a,a,c\n1,2,3,4\n",
    "k,a,,c,b\n1,2,3,4,5\n",
    "k,a,b,c\n1,2\n\n3,4,5,6,7\n",
    "k,a,b,c\n1,2,3,4\n\n5,6,7,8\n\n\n",
    "k,a,b,c\n1,2,3,4\n5\n",
    "k,a,c,b\n1,2,3\n",
    "k,a,b,c\n1,2,3,4,5\n",
    'k,a,b,c\n1,"two\r\nlines","a, b",4\n',
    "k, a, b, c\n1, 2, 3, 4\n",
    "# a note\nk,a,b,c\n1,2,3,4\n",
    "\ufeffk,a,b,c\r\n1,2,3,4\r\n",
]


@pytest.mark.parametrize("body", READS)
def test_reading_fewer_columns_gives_the_same_result(tmp_path, body):
    after, _ = rewritten(tmp_path, program(body), "--enable", "enable_input_columns_filtering")
    assert "read_cols" in after
    arguments = (str(tmp_path / "wide.csv"), None, None)
    for text in FILES:
        # A file is narrowed only if most of its columns are not wanted.
        wider = re.sub(r"(?m)^(.*,.*,.*?[^\r\n])(?=\r?$)", r"\1,x,y,z", text)
        (tmp_path / "wide.csv").write_bytes(wider.encode())
        assert outcome(loaded(after)["job"], *arguments) == outcome(
            loaded(program(body))["job"], *arguments
        ), text


@pytest.mark.parametrize(
    "body",
    [
        "table = Daf.from_csv(t)\nprint(table.col('a'))\nprint([row.get('b') for row in table])\n",
        "table = Daf.from_csv(t)\ntwo(table)\nreturn table.select_cols(SUMS)\n",
        "global table\ntable = Daf.from_csv(t)\nreturn table.select_cols(SUMS)\n",
        "table = Daf.from_csv(t)\nreturn table.select_cols(SUMS), lambda: table\n",
        "table = Daf.from_csv(t).select_cols(two())\n",
        "try:\n    d = Daf.from_csv(t)\n    d = d.select_cols(SUMS)\nexcept IndexError:\n    pass\nreturn d\n",
    ],
)
def test_a_table_that_other_code_can_reach_is_read_whole(tmp_path, body):
    assert "other code may use any column" in reasons(tmp_path, program(body))


def test_a_mock_of_what_from_csv_calls_is_still_called(tmp_path):
    after, _ = rewritten(tmp_path, program(READS[2]), "--enable", "all")
    file = write(tmp_path / "wide.csv", "a,b,c,d\n1,2,3,4\n")
    with mock.patch.object(Daf, "from_csv_buff", return_value=Daf(cols=["a"], lol=[["mocked"]])):
        assert loaded(after)["job"](str(file), None, None) == ["mocked"]


def test_a_reader_function_is_narrowed_only_for_the_caller_that_selects(tmp_path):
    write(tmp_path / "wide.csv", "a,b,c,d\n1,2,3,4\n")
    write(
        tmp_path / "files.py",
        "from daffodil.daf import Daf\n\ndef load(name):\n    return Daf.from_csv(name)\n",
    )
    job = write(
        tmp_path / "job.py",
        """
        from unittest import mock

        import files

        COLUMNS = ['a']

        def kinds():
            return files.load('wide.csv').select_cols(COLUMNS).lol

        print(kinds(), files.load('wide.csv').lol)
        COLUMNS.append('c')
        print(kinds())
        with mock.patch('files.load', lambda name, whole=files.load('wide.csv'): whole):
            print(kinds())
        """,
    )
    before = python(job, cwd=tmp_path)
    stagescope("optimize", tmp_path, "--enable", "all", "--write")
    assert (
        job.read_text().count("read_cols(COLUMNS, files.load, 'wide.csv')")
        == job.read_text().count("read_cols")
        == 1
    )
    assert python(job, cwd=tmp_path) == before


def test_a_contract_names_the_columns_of_a_table_that_escapes(tmp_path, monkeypatch):
    write(
        tmp_path / "optimizations.yaml",
        """
        optimizations:
          enable_input_columns_filtering: true
        inputs:
          - name: wide.csv
            contract:
              with_columns:
                - name: b
        """,
    )
    write(tmp_path / "wide.csv", "a,b,c,d\n1,2,3,4\n")
    monkeypatch.chdir(tmp_path)
    for path in ("'wide.csv'", "f'{t}/wide.csv'", "Path(t) / 'wide.csv'", "os.path.join(t, 'wide.csv')"):
        source = program(f"table = Daf.from_csv({path})\nreturn table, table.col('a')\n")
        after, _ = rewritten(tmp_path, "import os\nfrom pathlib import Path\n" + source)
        assert loaded(after)["job"](".", None, None)[0].columns() == ["a", "b"], path
    for path in ("t or 'wide.csv'", "f'{t}wide.csv'", "t + 'wide.csv'", "Path('wide.csv').with_name(t)"):
        source = "from pathlib import Path\n" + program(f"table = Daf.from_csv({path})\nreturn table\n")
        assert rewritten(tmp_path, source)[0] == source


@pytest.mark.parametrize("columns", ["config.COLS", "[*config.COLS]", "[*OWN]"])
@pytest.mark.parametrize("read", ["Daf.from_csv(path())", "load()"])
def test_columns_that_finding_the_path_may_change_are_not_read_early(tmp_path, columns, read):
    write(tmp_path / "config.py", "COLS = ['a']")
    source = "from daffodil.daf import Daf\nimport config\nOWN = ['a']\n"
    source += "def path():\n    config.COLS = ['b']\n    OWN.append('b')\n    return 'wide.csv'\n"
    source += f"def load():\n    return Daf.from_csv(path())\nprint({read}.select_cols({columns}))\n"
    assert "other code may use any column" in reasons(tmp_path, source)


def test_a_reader_with_a_line_for_each_argument_keeps_that_layout(tmp_path):
    source = "from daffodil.daf import Daf\ndef load(\n    path,\n):\n    return Daf.from_csv(\n        path,\n    )\n"
    after, _ = rewritten(tmp_path, source + "load('wide.csv').col('a')\n", "--enable", "all")
    assert "def load(\n    path,\n    *,\n    only_cols=None,\n):" in after
    assert "read_cols(\n        only_cols,\n        Daf.from_csv,\n        path,\n    )" in after


def test_a_mocked_open_is_used_as_daffodil_uses_it(tmp_path):
    before = program("return Daf.from_csv(t).select_cols(['a'])\n")
    after, _ = rewritten(tmp_path, before, "--enable", "all")
    file = str(write(tmp_path / "wide.csv", "a,b,c\n1,2,3\n"))
    jobs = [loaded(source)["job"] for source in (before, after)]
    with mock.patch("builtins.open", mock.mock_open(read_data="a,b,c\n7,8,9\n" * 3)):
        assert outcome(jobs[1], file, None, None) == outcome(jobs[0], file, None, None)
