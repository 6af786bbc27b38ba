"""Each rewrite of a Daf program, run before and after on the real Daffodil."""

import ast
import builtins
import sys

import pytest
from daf_programs import READ, REWRITTEN, program, tables
from program import SAMPLE, python, stagescope, write
from rewriting import loaded, outcome, rewritten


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
