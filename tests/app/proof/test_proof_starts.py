"""What the recording left behind must not make a wrong edit look right, nor a right one wrong."""

import os
import re
import sqlite3
import sys

import pytest
from program import python, stagescope, write
from proving import DIFFERS, NOT_PROVEN, PROVEN, files_in, proof
from recording import all_text_of, recorded

ROWS = "import csv, glob, json, os, pathlib, sqlite3\nrows = [['a', 1], ['b', 2], ['c', 3]][0:]\n"


def same(source):
    return source.replace("[0:]", "[:]")


def short(source):
    return source.replace("[0:]", "[1:]")


def make_database(file, script):
    with sqlite3.connect(file) as database:
        database.executescript(script)
    database.close()


UPDATES = {
    "w.db": "c = sqlite3.connect('w.db')\nc.executemany('insert or replace into t values(?, ?)', rows)\nc.commit()",
    "w.duckdb": "import duckdb\nc = duckdb.connect('w.duckdb')\n"
    "c.execute('create table if not exists t(k text primary key, v int)')\n"
    "c.executemany('insert or replace into t values(?, ?)', rows)\nc.close()",
    "w.json": "s = json.load(open('w.json'))\ns.update(rows)\njson.dump(s, open('w.json', 'w'))",
    "w.csv": "s = dict(csv.reader(open('w.csv')))\ns.update(rows)\ncsv.writer(open('w.csv', 'w')).writerows(s.items())",
}


@pytest.mark.parametrize("file", UPDATES)
def test_rows_that_the_recording_merged_in_do_not_stand_in_for_an_edit_that_drops_them(tmp_path, file):
    make_database(tmp_path / "w.db", "create table t(k primary key, v); insert into t values('z', 9)")
    write(tmp_path / "w.json", '{"z": 9}')
    write(tmp_path / "w.csv", "k,v\nz,9\n")
    source = ROWS + UPDATES[file]
    if file == "w.duckdb":
        python(write(tmp_path / "job.py", source.replace("'a', 1", "'z', 9")), cwd=tmp_path)
    recorded(tmp_path, source)
    files = files_in(tmp_path)
    proof(tmp_path, same(source))
    wrong_edits = {short(source), source.replace("or replace", "or ignore")} - {source}
    for edited in wrong_edits:
        assert re.search(
            rf"(Differs|Not proven): {file} ", proof(tmp_path, edited, code=(NOT_PROVEN, DIFFERS))
        )
    assert files_in(tmp_path) == files


def test_a_table_that_is_made_from_another_in_its_database_is_proven(tmp_path):
    make_database(tmp_path / "w.db", "create table s(k, v); insert into s values(1, 1), (2, 5), (3, 7)")
    source = "import sqlite3\nsqlite3.connect('w.db').executescript('''drop table if exists r;\n"
    source += "create table r(a,\n b); insert into r select count(*), sum(v) from s''')"
    recorded(tmp_path, source)
    proof(tmp_path, source.replace("sum(v)", "sum(v + 0)").replace("\n b", "\n      b"))
    proof(tmp_path, source.replace("sum", "max"), code=DIFFERS)


def test_a_file_that_was_cleaned_in_place_proves_nothing_until_it_is_put_back(tmp_path):
    source = "lines = [line.strip() for line in open('names')]\n"
    source += "open('names', 'w').writelines(line + '\\n' for line in lines)"
    write(tmp_path / "names", "ann \n bob \n")
    recorded(tmp_path, source)
    assert "Not proven: names" in proof(tmp_path, source.replace("strip", "rstrip"), code=NOT_PROVEN)
    write(tmp_path / "names", "ann \n bob \n")
    proof(tmp_path, None, code=DIFFERS)
    proof(tmp_path, source.replace("strip()", "lstrip().rstrip()"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("make(); report()", "report(); make()"),
        ("'mid', 'w'", "'mid', 'a'"),
        ("*.tmp", "*.temp"),
    ],
)
def test_what_the_recording_overwrote_or_deleted_is_no_help_to_an_edit(tmp_path, old, new):
    source = ROWS + "def make(): open('mid', 'w').write(str(rows))\n"
    source += "def report(): open('out', 'w').write(open('mid').readline()[:30])\n"
    source += "for file in glob.glob('*/*.tmp'): os.remove(file)\nmake(); report()"
    for name in ("mid", "out", "work/stale.tmp"):
        write(tmp_path / name, "earlier")
    recorded(tmp_path, source)
    proof(tmp_path, same(source))
    proof(tmp_path, source.replace(old, new), code=DIFFERS)


@pytest.mark.parametrize(
    "ending",
    [
        "if os.path.getmtime('out/o.txt') < os.path.getmtime('job.py') - 9: open('out/o.txt', 'w').write(str(rows))",
        "import logging.handlers as h\nlog = h.RotatingFileHandler('out/o.txt', maxBytes=20, backupCount=2)\n"
        "import logging\nlogging.root.addHandler(log), logging.error('one'), logging.error(rows)",
        "os.rename('out', 'previous'), os.mkdir('out'), open('out/o.txt', 'w').write(str(rows))",
        "import shutil\nshutil.rmtree('out'), os.mkdir('out'), open('out/new', 'w').write(str(rows))",
        "for n in 'bcdefg': open(f'out/{n}.txt', 'w').write(n)\nprint(glob.glob('out/*.txt'), rows)",
    ],
)
def test_a_rehearsal_finds_things_as_the_recording_did(tmp_path, ending):
    for name in "oabxyz":
        os.utime(write(tmp_path / f"out/{name}.txt", "earlier\n"), (1e9, 1e9))
    (tmp_path / "out/empty").mkdir()
    assert "epeat" not in recorded(tmp_path, ROWS + ending, "--repeat", 1).stderr.replace("1 repeat", "")
    files = files_in(tmp_path)
    proof(tmp_path, same(ROWS) + ending)
    proof(tmp_path, short(ROWS) + ending, code=DIFFERS)
    assert files_in(tmp_path) == files


SAVE = "open('out/o.json', 'w').write(str(rows))"


@pytest.mark.parametrize(
    "ending",
    [
        f"try: open('out/o.json').read()\nexcept FileNotFoundError: {SAVE}",
        f"if not glob.glob('out/*.json'): {SAVE}",
        f"if not list(pathlib.Path('out').glob('*.json')): {SAVE}",
        f"if 'o.json' not in os.listdir('out'): {SAVE}",
        f"if not any(pathlib.Path('out').iterdir()): {SAVE}",
        "import joblib\nprint(joblib.Memory('out', verbose=0).cache(lambda: rows)())",
    ],
)
def test_each_way_to_skip_finished_work_is_seen(tmp_path, ending):
    source = ROWS + ending + "\nprint('done')"
    (tmp_path / "out").mkdir()
    python(write(tmp_path / "job.py", source), cwd=tmp_path)
    recorded(tmp_path, source)
    proof(tmp_path, same(source))
    assert "with the results that were there hidden" in proof(tmp_path, short(source), code=DIFFERS)


def test_an_edit_to_a_script_or_a_query_is_named(tmp_path):
    write(tmp_path / "job.py", "print(len(open('q.sql').read()))")
    write(tmp_path / "q.sql", "select 1")
    write(tmp_path / "run.sh", f"{sys.executable} job.py >> ledger")
    stagescope("record", "--dir", "run", "--", "sh", "run.sh", cwd=tmp_path)
    write(tmp_path / "q.sql", "select 2")
    write(tmp_path / "run.sh", f"{sys.executable} job.py > ledger")
    said = proof(tmp_path, code=NOT_PROVEN)
    assert "q.sql (it has changed since" in said and "run.sh (it has changed since" in said
    proof(tmp_path, None, "--ignore", "q.sql", "--ignore", "run.sh")


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("import time; open(time.strftime('r_%Y-%m-%d'), 'w').write('1')", "%Y-%m-%d", "%Y%m%d"),
        ("import hashlib; open(hashlib.md5(b'ann').hexdigest(), 'w').write('1')", "ann", "Ann"),
        ("open('ledger.csv', 'a').write('a,1\\nb,2\\n')", "2\\n", "2"),
        ("print(2 * 10, 'name\\r', 'ok')", "10", "99"),
        ("open('o', 'w').write('1'), os.chmod('o', 0o644)", "644", "600"),
        ("os.makedirs('out/rejects'), print(1)", "/rejects", ""),
    ],
)
def test_a_small_change_in_what_is_left_differs(tmp_path, source, old, new):
    write(tmp_path / "ledger.csv", "k,v\n")
    recorded(tmp_path, ROWS + source)
    proof(tmp_path, same(ROWS) + source)
    proof(tmp_path, ROWS + source.replace(old, new), code=DIFFERS)


@pytest.mark.parametrize(
    "deleted", ["import math\n", "def fix(v): return -v\n", "    if v is None:\n        continue\n"]
)
def test_deleting_what_only_other_data_needs_is_not_proven(tmp_path, deleted):
    source = "import math\ndef fix(v): return -v\nfor v in (1, 2):\n    if v is None:\n        continue\n"
    source += "    if v:\n        unused = v\n    print(fix(math.floor(v)) if v < 0 else v)\n"
    recorded(tmp_path, source)
    assert "did not run" in proof(tmp_path, source.replace(deleted, ""), code=NOT_PROVEN)
    proof(tmp_path, source.replace("    if v:\n        unused = v\n", ""))


def test_the_order_of_a_set_is_never_taken_for_a_change(tmp_path):
    recorded(tmp_path, "print({'north', 'south'})")
    for _ in range(12):
        proof(tmp_path, code=(PROVEN, NOT_PROVEN))


def test_a_first_row_of_words_is_not_stored_as_the_names_of_columns(tmp_path):
    source = "open('o.csv', 'w').write('ann,Zebulon\\nbob,k3y1\\ncat,k3y2\\n')"
    recorded(tmp_path, source)
    proof(tmp_path, source.replace("y1", "y9"), code=DIFFERS)
    assert "Zebulon" not in all_text_of(tmp_path / "after")


def test_a_cache_that_an_edit_empties_may_be_filled_again_with_the_same(tmp_path):
    source = ROWS + "import joblib\n@joblib.Memory('cache', verbose=0).cache\ndef count():\n"
    source += "    return len(rows[0:])\nprint(count())\n"
    recorded(tmp_path, source)
    proof(tmp_path, same(source))
    proof(tmp_path, short(source), code=DIFFERS)


@pytest.mark.parametrize("was_there", [False, True])
def test_a_result_that_is_used_again_although_its_input_is_newer(tmp_path, was_there):
    os.utime(write(tmp_path / "in.txt", "12"), (0, 10**9))
    is_fresh = " and os.path.getmtime('twice') > os.path.getmtime('in.txt')"
    source = f"import os\nif not (os.path.exists('twice'){is_fresh}):\n"
    source += "    open('twice', 'w').write(open('in.txt').read() * 2)\nprint(open('twice').read())\n"
    if was_there:
        write(tmp_path / "twice", "1212")
    recorded(tmp_path, source)
    proof(tmp_path, source.replace("* 2", "* (1 + 1)"))
    proof(tmp_path, source.replace(is_fresh, ""), code=(NOT_PROVEN, DIFFERS))
