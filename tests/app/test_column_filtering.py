"""Reading only the columns that are used, and the contracts that name the rest."""

import pytest
from daf_programs import READ, program
from program import stagescope, write
from rewriting import loaded, outcome, rewritten


@pytest.mark.parametrize(
    "text",
    [
        "k,a,b,c\n1,2,3,4\n5,,7,8\n",
        "k,a,b,c\n",
        "",
        "k,a,b\n1,2,3\n",
        "c,b,a,k\n1,2,3,4\n1,2,3,4\n",
        "k,a,a,c\n1,2,3,4\n",
        "k,a,b,c\n1,2\n\n3,4,5,6,7\n",
        "k,a,b,c\n1,2,3,4\n5\n",
        "k,a,c,b\n1,2,3\n",
        "k,a,b,c\n1,2,3,4,5\n",
        "\ufeffk,a,b,c\r\n1,2,3,4\r\n",
    ],
)
def test_reading_fewer_columns_gives_the_same_result(tmp_path, text):
    after, _ = rewritten(tmp_path, program(READ), "--enable", "enable_input_columns_filtering")
    assert "include_cols" in after
    (tmp_path / "wide.csv").write_bytes(text.encode())
    arguments = (str(tmp_path / "wide.csv"), None, None)
    assert outcome(loaded(after)["job"], *arguments) == outcome(loaded(program(READ))["job"], *arguments)


LOADER = """
from daffodil.daf import Daf

COLUMNS = ['a']

def load():
    table = Daf.from_csv('wide.csv')
    return table

def kinds():
    return load().select_cols(COLUMNS)
"""
OTHER_USERS = {
    "plain": {"main.py": "from loader import load\nprint(load())"},
    "beside an __init__": {"__init__.py": "", "main.py": "from loader import load\nprint(load())"},
    "with a namesake": {"old/loader.py": "", "main.py": "import loader\nprint(loader.load())"},
    "under another name": {"main.py": "import loader as l\nprint(l.load())"},
    "rebound": {"main.py": "from loader import load\nload = load()\nprint(load)"},
    "either way": {
        "main.py": "try:\n    from a.loader import load\nexcept ImportError:\n    from loader import load\nprint(load())"
    },
    "through a star": {
        "api.py": "from loader import *",
        "main.py": "from api import load as get\nprint(get())",
    },
    "by getattr": {"main.py": "import loader\nprint(getattr(loader, 'lo' + 'ad')())"},
    "by importlib": {"main.py": "import importlib\nprint(importlib.import_module('loader').load())"},
    "from a list of modules": {"main.py": "import loader\nfor m in [loader]:\n    print(m.load())"},
    "not in UTF-8": {"main.py": "# coding: latin-1\nfrom loader import load\nprint(load(), 'é')"},
    "as __main__": {"main.py": "from __main__ import load\nprint(load())"},
    "from a folder below": {"steps/one.py": "from loader import load\nprint(load())"},
    "patching the list": {"main.py": "from unittest import mock\nmock.patch('loader.COLUMNS', ['b'])"},
    "handing the module over": {
        "main.py": "import loader, argparse\nargparse.ArgumentParser().parse_args(namespace=loader)"
    },
    "replacing a function": {
        "loader.py": LOADER + "def show(t):\n    pass\nshow(load())",
        "main.py": "import loader\nloader.show = print",
    },
    "extending the list": {"main.py": "from loader import COLUMNS\nCOLUMNS += ['b']"},
    "replacing the list": {"main.py": "import loader\nloader.COLUMNS = ['b']"},
    "overriding the list": {"loader.py": LOADER + "from settings import *\n"},
}


@pytest.mark.parametrize("name", ["none", *OTHER_USERS])
def test_columns_stay_however_another_file_reaches_the_table(tmp_path, name):
    for file, text in {"loader.py": LOADER, **OTHER_USERS.get(name, {})}.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(text, encoding="latin-1")
    for target in (tmp_path, tmp_path / "loader.py"):
        assert ("include_cols=" in stagescope("optimize", target, "--enable", "all").stdout) == (
            name == "none"
        )


def test_a_read_through_a_function_is_narrowed_and_then_grouped(tmp_path):
    file = write(tmp_path / "wide.csv", "a,b,c\n1,2,3\n1,,4\n2,5,6\n")
    body = "t = load()\nreturn [t.select_where(lambda r: r['a'] == a).col('b') for a in '123']\n"
    before = program(body) + f"\n\ndef load():\n    return Daf.from_csv({str(file)!r})\n"
    after, _ = rewritten(tmp_path, before, "--enable", "all")
    assert "load(include_cols=['a', 'b'])" in after and "_index_by" in after
    assert loaded(after)["job"](None, None, None) == [["2", ""], ["5"], []]
    assert loaded(after)["load"](["b"]).columns() == ["b"]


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
    write(tmp_path / "wide.csv", "a,b,c\n1,2,3\n")
    monkeypatch.chdir(tmp_path)
    for path in ("'wide.csv'", "f'{t}/wide.csv'", "Path(t) / 'wide.csv'", "os.path.join(t, 'wide.csv')"):
        source = program(f"table = Daf.from_csv({path})\nreturn table, table.col('a')\n")
        after, _ = rewritten(tmp_path, "import os\nfrom pathlib import Path\n" + source)
        assert loaded(after)["job"](".", None, None)[0].columns() == ["a", "b"], path
    for path in ("t or 'wide.csv'", "f'{t}wide.csv'", "t + 'wide.csv'", "Path('wide.csv').with_name(t)"):
        source = "from pathlib import Path\n" + program(f"table = Daf.from_csv({path})\nreturn table\n")
        assert rewritten(tmp_path, source)[0] == source
