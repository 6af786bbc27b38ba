"""Each rewrite of a Daf program, run before and after on the real Daffodil."""

import ast
import builtins
import random
import sys
import textwrap

import pytest
from daffodil.daf import Daf
from program import SAMPLE, python, stagescope, write
from rewriting import loaded, outcome, rewritten

NAN = float("nan")
KEYS = [["a", "b", "c"], [1, 2, 3], [1, 1.0, True, "1"], ["", None, "a"], [NAN, 2.5], [[1], [2]]]
FIGURES = [[0, 1, 7], ["", 2, 3], [0.1, 0.2, 1e16], [None, 1], ["x", "4"], [True, 2]]


def tables(seed):
    """Three tables with a key k: empty, or with missing, repeated, mixed and unhashable keys."""
    pick = random.Random(seed).choice
    keys, figures = (pick(KEYS[:2]), FIGURES[0]) if seed % 2 else (pick(KEYS), pick(FIGURES))

    def table(*columns):
        rows = [
            [pick(keys), *(pick(keys if c in "gh" else figures) for c in columns)]
            for _ in range(pick([0, 1, 3, 9]))
        ]
        return Daf(cols=["k", *columns], lol=rows, keyfield=pick(["k"] * 7 + [""]))

    return table("g", "h", "v"), table(pick("xxxv")), table(*pick(["y", "yz", ""]))


def program(body):
    return "from daffodil.daf import Daf\n\nSUMS = ['v']\n\n\ndef job(t, one, two):\n" + textwrap.indent(
        textwrap.dedent(body).lstrip("\n"), "    "
    )


REWRITTEN = {
    "scan for each value": (
        "_index_by",
        "return [t.select_where(lambda r: r['g'] == g) for g in t.col('h') + ['absent']]\n",
    ),
    "scan for each key": (
        "_index_by",
        """
        found = []
        for row in t:
            match = one.select_where(lambda r: r['k'] == row['k'])  # kept
            found.append(match)
        return found
        """,
    ),
    "scan of a missing column": (
        "_index_by",
        "return [t.select_where(lambda r: r['nope'] == g) for g in one.col('k')]\n",
    ),
    "scan with a further test": (
        "_index_by",
        "return [t.select_where(lambda r: r['g'] == g and r['v'] > 0) for g in one.col('k')]\n",
    ),
    "scan of a column with no name": (
        "_index_by",
        "u = Daf()\nu.append({'': 1, 'k': 2})\nreturn [u.select_where(lambda r: r[''] == g) for g in (1, 2)]\n",
    ),
    "scan with a bound default": (
        "_index_by",
        "return [t.select_where(lambda r, g=g: r.get('g') == g) for g in one.col('k')]\n",
    ),
    "scan for a computed value": (
        "_index_by",
        "return [t.select_where(lambda r: r['g'] == f'{g}'.lower()) for g in one.col('k')]\n",
    ),
    "scans that fill lists and totals": (
        "_index_by",
        """
        if len(one):
            chosen = t
        else:
            chosen = t[:1]
        lists = {'a': [], 'b': []}
        sizes = {'a': 0, 'b': 0}
        for g in 'aba':
            rows = chosen.select_where(lambda r: r['g'] == g)
            lists[g].append(rows.col('v'))
            sizes[g] += rows.num_rows()
        return lists, sizes
        """,
    ),
    "joins by an index that is out of date": (
        "_left_join_all",
        """
        if one.keyfield and one.lol:
            one.keys()
            one.lol[0][0] = 'c'
        return t.join(one, how='left').join(two, how='left')
        """,
    ),
    "sums by a key that may not be hashable": (
        "_presummed",
        """
        sums = [t.groupsum_daf('v', reduce_cols=['h'])]
        if list not in set(map(type, t.col('g'))):
            sums.append(t.groupsum_daf('g', reduce_cols=['h']))
        return sums
        """,
    ),
    "a negation in other quotes": (
        "split_where",
        "a = t.select_where(lambda r: r['g'] == 'a')\nb = t.select_where(lambda r: r[\"g\"]!=\"a\")\nreturn a, b\n",
    ),
    "lookups and appends in turn": (
        "_append_keyed",
        """
        out = Daf(cols=['k', 'before'], keyfield='k')
        for row in t:
            before = out.select_record(row['g'])
            out.append({'k': row['k'], 'before': before.get('k')})  # kept
        for row in out.iter_klist():
            row['k'] = str(row['k']) + '!'
        return out, out.select_record('a!')
        """,
    ),
    "appends of keys not yet seen": (
        "_append_keyed",
        """
        seen = Daf(cols=['g', 'k'], keyfield='g')
        for row in t:
            if row['h'] not in seen:
                seen.append(row)
        return seen
        """,
    ),
    "joins in one expression": ("_left_join_all", "return t.join(one, how='left').join(two, how='left')\n"),
    "joins in statements": (
        "_left_join_all",
        """
        t = t.join(one, how='left')  # kept
        t = t.join(two, how='left')
        return t
        """,
    ),
    "chained filters": (
        "r['v'] and",
        "return t.select_where(lambda r: r['v']).select_where(lambda x: x['g'] == 'a' or x['h'])\n",
    ),
    "filters in statements": (
        " and ",
        """
        some = t.select_where(lambda r: r['v'] != 0)
        fewer = some.select_where(lambda r: r['g'] != r['h'])  # kept
        return fewer
        """,
    ),
    "filters over a list of columns": (
        "r['g'] and r['h']",
        """
        for column in ['g', 'h']:
            t = t.select_where(lambda r: r[column])
        return t
        """,
    ),
    "a test and its negation": (
        "split_where",
        """
        same = t.select_where(lambda r: r['g'] == r['h'])
        other = t.select_where(lambda x: x['g'] != x['h'])  # kept
        return same, other
        """,
    ),
    "sums by one key": (
        "_presummed",
        """
        first = t.groupsum_daf('g', reduce_cols=['v'])
        second = t.groupsum_daf('g', reduce_cols=SUMS)
        return first, second
        """,
    ),
    "sums by several keys": (
        "_presummed",
        "return [t.groupsum_daf(key, reduce_cols=SUMS) for key in ('g', 'h', 'k')]\n",
    ),
}


@pytest.mark.parametrize("name", REWRITTEN)
def test_a_rewrite_gives_the_same_tables(tmp_path, name):
    sign, body = REWRITTEN[name]
    before = program(body)
    after, _ = rewritten(tmp_path, before, "--enable", "all")
    assert sign in after and sign not in before
    assert after.count("# kept") == before.count("# kept")
    jobs = [loaded(source)["job"] for source in (before, after)]
    for seed in range(300):
        assert outcome(jobs[1], *tables(seed)) == outcome(jobs[0], *tables(seed)), (seed, tables(seed), after)


NEAR_MISSES = {
    "the table grows between scans": "for g in 'ab':\n    one.append(t.select_where(lambda r: r['g'] == g).lol[0])\n",
    "a row is changed between scans": "for g in one.col('k'):\n    t.select_where(lambda r: r['g'] == g).lol[0][1] = 'b'\n",
    "an unknown call between scans": "for g in one.col('k'):\n    two(t.select_where(lambda r: r['g'] == g))\n",
    "the scan is not for equality": "return [t.select_where(lambda r: r['v'] >= v) for v in one.col('k')]\n",
    "the scan is one of two tests": "return [t.select_where(lambda r: r['g'] == g or r['v']) for g in one.col('k')]\n",
    "the scans are made later": "return (t.select_where(lambda r: r['g'] == g) for g in one.col('k'))\n",
    "a generator updates the table": "def keys():\n    t.update_record_irow(0, {'g': 'z'})\n    yield 'z'\nlazy = keys()\nfor g in lazy:\n    print(t.select_where(lambda r: r['g'] == g))\n",
    "map runs a function that appends": "def add(g):\n    t.append(one)\nlazy = map(add, 'ab')\nfor g in lazy:\n    print(t.select_where(lambda r: r['g'] == g))\n",
    "map runs a bound method": "lazy = map(t.append, one)\nfor g in lazy:\n    print(t.select_where(lambda r: r['g'] == g))\n",
    "a generator calls what it was given": "def keys(hook):\n    hook()\n    yield 'z'\nlazy = keys(two)\nfor g in lazy:\n    print(t.select_where(lambda r: r['g'] == g))\n",
    "a generator shuffles the rows": "import random\nlazy = (random.shuffle(t.lol) for _ in 'ab')\nfor g in lazy:\n    print(t.select_where(lambda r: r['g'] == g))\n",
    "a function has a helper's name": "def _presummed(t):\n    t.append(one)\nfor g in 'ab':\n    print(_presummed(t), t.select_where(lambda r: r['g'] == g))\n",
    "a missing key appends": "import collections\nids = collections.defaultdict(lambda: t.append(one))\nfor g in 'ab':\n    print(ids[g], t.select_where(lambda r: r['g'] == g))\n",
    "a property appends": "class A:\n    @property\n    def size(self):\n        t.append(one)\nfor g in 'ab':\n    print(two.size, t.select_where(lambda r: r['g'] == g))\n",
    "an item is the table's rows": "held = {'all': t.lol}\nfor g in 'ab':\n    held['all'] += t.select_where(lambda r: r['g'] == g).lol\n",
    "an item becomes the table's rows": "held = {}\nheld['all'] = t.lol\nfor g in 'ab':\n    held['all'].extend(t.select_where(lambda r: r['g'] == g).lol)\n",
    "the table becomes an item's rows": "held = {'all': []}\nt.lol = held['all']\nfor g in 'ab':\n    held['all'].append(t.select_where(lambda r: r['g'] == g))\n",
    "the table may not be set": "if two:\n    maybe = t\nfor g in one.col('k'):\n    print(maybe.select_where(lambda r: r['g'] == g))\n",
    "a test uses up an iterator": "w = iter('ab')\na = t.select_where(lambda r: r['g'] in w)\nb = t.select_where(lambda r: r['g'] not in w)\nreturn a, b\n",
    "tests add keys to a dict": "import collections\nseen = collections.defaultdict(int)\nreturn t.select_where(lambda r: not seen[r['g']]).select_where(lambda r: seen[r['h']]), seen\n",
    "the row and a variable swap names": "a = t.select_where(lambda one: one['g'] == two)\nb = t.select_where(lambda two: two['g'] != two)\nreturn a, b\n",
    "the items of a list have comments": "for c in [\n    'g',  # one\n    'h',  # two\n]:\n    t = t.select_where(lambda r: r[c])\nreturn t\n",
    "a lookup that some turns skip": "s = Daf(cols=['k'], keyfield='k')\nfor row in t:\n    if two and row['k'] in s:\n        continue\n    s.append(row)\nreturn s\n",
    "keys change between appends": "s = Daf(cols=['k'], keyfield='k')\nfor row in t:\n    s.select_record(1)\n    s.append(row)\n    s.lol[0][0] = 1\nreturn s\n",
    "a return skips the end of the appends": "s = Daf(cols=['k'], keyfield='k')\nfor row in t:\n    if row['k'] in s:\n        return s\n    s.append(row)\n",
    "an inner join": "return t.join(one, how='left').join(two, how='inner')\n",
    "the table between joins is used": "a = t.join(one, how='left')\nb = a.join(two, how='left')\nreturn a, b\n",
    "a filter prints": "return t.select_where(lambda r: print(r)).select_where(lambda r: r['v'])\n",
    "the table between filters is used": "a = t.select_where(lambda r: r['v'])\nb = a.select_where(lambda r: r['g'])\nreturn a, b\n",
    "both tests are false of nan": "a = t.select_where(lambda r: r['v'] < 1)\nb = t.select_where(lambda r: r['v'] >= 1)\nreturn a, b\n",
    "the table changes between sums": "a = t.groupsum_daf('g', reduce_cols=SUMS)\nt.append(one)\nreturn a, t.groupsum_daf('h', reduce_cols=SUMS)\n",
    "all columns are returned": "return Daf.from_csv('wide.csv')\n",
    "a row is used whole": "return [list(row.values()) for row in Daf.from_csv('wide.csv')]\n",
    "an unrolling would enable nothing": "total = 0\nfor n in (1, 2):\n    total += n\nreturn total\n",
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_left_alone(tmp_path, name):
    before = program(NEAR_MISSES[name])
    assert rewritten(tmp_path, before, "--enable", "all")[0] == before


@pytest.mark.parametrize(
    "name",
    ["scan for each key", "joins in statements", "sums by one key", "lookups and appends in turn", "read"],
)
def test_a_helper_is_not_added_where_a_builtin_that_it_needs_is_taken(tmp_path, name):
    source = program(READ if name == "read" else REWRITTEN[name][1])
    helper = ast.parse(rewritten(tmp_path, source, "--enable", "all")[0]).body[1]
    needed = {node.id for node in ast.walk(helper) if isinstance(node, ast.Name)} & set(vars(builtins))
    assert needed
    for builtin in needed:
        file = write(tmp_path / "job.py", f"{source}\n{builtin} = 1\n")
        assert stagescope("optimize", file, "--enable", "all").stdout == "", builtin


def test_an_unrolling_edits_nothing_around_its_loop(tmp_path):
    after = "columns = ['k']\nlimit = 10 if True else 1000\nif False:  # to debug\n    print(t)\nreturn t, limit\n"
    source = program(
        "columns = ['g', 'h']\nfor c in columns:\n    t = t.select_where(lambda r: r[c])\n" + after
    )
    expected = program("t = t.select_where(lambda r: r['g'] and r['h'])\n" + after)
    assert rewritten(tmp_path, source, "--enable", "all")[0] == expected


def test_a_rewritten_scan_passes_the_gates_that_the_manual_suggests(tmp_path):
    source = program(REWRITTEN["scan for each value"][1])
    source += "job(Daf(cols=['g', 'h'], lol=[[i, i] for i in range(200)]), None, None)\n"
    write(tmp_path / "job.py", source)
    for run in ("before", "after"):
        stagescope("record", "--dir", run, "--stage", "s", "--", sys.executable, "job.py", cwd=tmp_path)
        assert "_index_by" in rewritten(tmp_path, source, "--enable", "all")[0]
    stagescope("diff", "before", "after", "--fail-over", "calls=10", "--fail-over", "tables=10", cwd=tmp_path)


def test_a_reason_names_the_line_as_the_user_has_it(tmp_path):
    source = program(
        "a = t.join(one, how='left').join(two, how='left')\nb = Daf.from_csv('x.csv')\nreturn a, b\n"
    )
    source += "\n\ndef later(t, one, two):\n    for g in one.col('k'):\n        two(t.select_where(lambda r: r['g'] == g))\n"
    after, said = rewritten(tmp_path, source, "--enable", "all")
    assert "_left_join_all" in after
    assert "job.py:8: left as it is: at job.py:9," in said
    assert "job.py:14: left as it is: at job.py:14," in said


def test_calls_are_followed_into_other_files_and_the_reason_is_given(tmp_path):
    source = "import helpers\n" + program(
        "for g in one.col('k'):\n    helpers.note(t.select_where(lambda r: r['g'] == g))\n"
    )
    write(tmp_path / "helpers.py", "def note(rows):\n    rows.lol[0][1] = 'b'\n")
    after, said = rewritten(tmp_path, source, "--enable", "all")
    assert after == source
    assert "job.py:9: left as it is" in said
    write(tmp_path / "helpers.py", "def note(rows):\n    print(len(rows))\n")
    assert "_index_by" in rewritten(tmp_path, source, "--enable", "all")[0]


READ = """
table = Daf.from_csv(t, keyfield='k')
return [(row.get('c', 'short'), row['a']) for row in table.select_where(lambda r: r['a'] != '')]
"""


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


def test_settings_in_the_working_folder_need_no_repository(tmp_path):
    write(tmp_path / "src/job.py", program(REWRITTEN["chained filters"][1]))
    write(tmp_path / "optimizations.yaml", "optimizations:\n  bundle_input_vars: true\n")
    assert "+++ b/src/job.py" in stagescope("optimize", "src", cwd=tmp_path).stdout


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


def test_keys_are_off_until_the_settings_turn_them_on(tmp_path):
    (tmp_path / ".git").mkdir()
    before = program(REWRITTEN["sums by several keys"][1])
    assert rewritten(tmp_path / "src", before)[0] == before
    settings = write(tmp_path / "optimizations.yaml", "optimizations:\n  bundle_entity_vars: true\n")
    assert rewritten(tmp_path / "src", before)[0] == before
    settings.write_text(settings.read_text() + "  bundle_entity_vars_strategy: aggressive\n")
    assert "_presummed" in rewritten(tmp_path / "src", before)[0]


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
    assert after.startswith(start) and "_left_join_all" in after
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


def test_the_sample_is_rewritten_where_it_costs_time_and_writes_the_same_files(tmp_path):
    outputs = []
    for name in ("before", "after"):
        folder = tmp_path / name
        stagescope("sample", folder)
        idle = write(folder / "ballots/idle.py", program(REWRITTEN["chained filters"][1]))
        if name == "after":
            diff = stagescope(
                "optimize", "ballots", "--enable", "all", "--profile", SAMPLE, cwd=folder
            ).stdout
            assert all(sign in diff for sign in ("_index_by", "_left_join_all", "_presummed", "include_cols"))
            assert idle.name not in diff
            stagescope("optimize", "ballots", "--enable", "all", "--write", cwd=folder)
        python("make_data.py", 2000, cwd=folder)
        for stage in ("load", "clean", "tabulate", "report"):
            python("-m", "ballots", stage, cwd=folder)
        outputs.append({file.name: file.read_bytes() for file in (folder / "data").iterdir()})
    assert outputs[0] == outputs[1]
