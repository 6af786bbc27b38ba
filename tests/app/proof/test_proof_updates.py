"""Edits to jobs whose own recording has already cleaned, merged or deleted what they work on."""

import pytest
from program import python, write
from proving import CAUGHT, DIFFERS, NOT_PROVEN, check, proof
from recording import recorded


@pytest.mark.parametrize(
    ("ending", "kind"),
    [("csv", "csv"), ("parquet", "parquet"), ("feather", "feather"), ("xlsx", "excel"), ("pkl", "pickle")],
)
def test_a_merge_of_text_and_a_purge_by_date(tmp_path, ending, kind):
    save = f".reset_index(drop=True).to_{kind}('m.{ending}'{', index=False' * (kind in ('csv', 'excel'))})\n"
    start = "import pandas as pd\nframe = lambda *rows: pd.DataFrame(rows, columns=['id', 'day', 'name'])\n"
    python("-c", start + "frame((1, '2024-05-01', 'old'), (9, '2020-01-01', 'x'))" + save, cwd=tmp_path)
    source = start + (
        f"both = pd.concat([pd.read_{kind}('m.{ending}'), frame((1, '2024-05-01', 'new'))])\n"
        "both = both.drop_duplicates('id', keep='last')\n"
        f"pd.concat([both, frame((2, '2024-06-01', 'b'))]).drop_duplicates('id').query('day > \"2024\"'){save}"
    )
    check(tmp_path, source, ("'last'", "'first'"))


@pytest.mark.parametrize("module", ["json", "pickle"])
def test_a_merge_of_text_into_a_dictionary(tmp_path, module):
    mode = "b" * (module == "pickle")
    save = f"{module}.dump(state, open('s.{module}', 'w{mode}'))\n"
    python("-c", f"import {module}\nstate = dict(a='old')\n" + save, cwd=tmp_path)
    source = (
        f"import {module}\nstate = {module}.load(open('s.{module}', 'r{mode}'))\nstate['a'] = 'new'\n" + save
    )
    check(tmp_path, source, ("state['a'] = 'new'", "state.setdefault('a', 'new')"))


def test_the_steps_of_a_loader_that_have_nothing_left_to_do(tmp_path):
    start = "import sqlite3\nrun = sqlite3.connect('w.db', isolation_level=None).execute\n"
    python(
        "-c",
        start + "run('create table t(id primary key, day, name)')\n"
        "run(\"insert into t values (0, '2024-01-02', ' Ann'), (1, '2020-01-01', 'x')\")",
        cwd=tmp_path,
    )
    purge = "run(\"delete from t where day < '2024'\")\n"
    trim = "run('update t set name = trim(name)')\n"
    index = "run('create index if not exists by_day on t(day)')\n"
    source = (
        start
        + purge
        + trim
        + index
        + (
            "[last] = run('select coalesce(max(id), 0) from t').fetchone()\n"
            "for id, name in [(2, 'B'), (3, 'c'), (4, 'd')]:\n"
            "    if id > last: run(\"insert into t values (?, '2024-03-01', ?)\", (id, name))\n"
        )
    )
    check(tmp_path, source, (purge, ""), (trim, ""), (index, ""), ("(id, name))", "(id, name.lower()))"))


def test_a_file_that_cannot_be_varied_proves_nothing(tmp_path):
    (tmp_path / "s.bin").write_bytes(b"\0old")
    source = "import os\nhead = open('s.bin', 'rb').read(1) if os.path.exists('s.bin') else b''\n"
    recorded(tmp_path, source + "open('s.bin', 'wb').write(head + b'new')")
    assert "put back an earlier copy" in proof(tmp_path, code=NOT_PROVEN)


def test_parts_that_are_listed_as_done_and_then_read_are_made_again(tmp_path):
    source = (
        "import os\nRATE = 2\nfor name in {'1', '2'} - set(os.listdir('parts')):\n"
        "    print(int(name) * RATE, file=open('parts/' + name, 'w'))\n"
        "print(sum(int(open('parts/' + name).read()) for name in os.listdir('parts')))\n"
    )
    (tmp_path / "parts").mkdir()
    python("-c", source, cwd=tmp_path)
    check(tmp_path, source, ("= 2", "= 3"))


def test_a_result_may_be_left_alone_if_it_is_right_but_not_because_it_is_there(tmp_path):
    source = "import os\ntext = 'result'\nif True: open('out.txt', 'w').write(text)\n"
    recorded(tmp_path, source)
    proof(
        tmp_path,
        source.replace("True", "not os.path.exists('out.txt') or open('out.txt').read() != text"),
        "--accept-unrun",
        "job.py",
    )
    proof(tmp_path, source.replace("True", "not os.path.exists('out.txt')"), code=CAUGHT)


def test_a_backfill_is_tried_although_another_step_changes_the_database(tmp_path):
    start = "import sqlite3\nrun = sqlite3.connect('w.db', isolation_level=None).execute\n"
    python(
        "-c",
        start + "run('create table t as select 1 id, 10 net, null tax'); run('create table n(n)')",
        cwd=tmp_path,
    )
    source = start + "run('update t set tax = net * 0.2 where tax is null')\n"
    check(
        tmp_path, source + "run('delete from n'); run('insert into n select count(*) from t')", ("0.2", "0.3")
    )


def test_an_edit_that_fails_on_a_blanked_result_is_told_why(tmp_path):
    write(tmp_path / "out.json", "[0]")
    recorded(tmp_path, "import json\njson.dump([1], open('out.json', 'w'))")
    assert "fills with zeros" in proof(tmp_path, "import json\njson.load(open('out.json'))", code=NOT_PROVEN)


def test_a_table_without_rowids_is_varied_too(tmp_path):
    source = (
        "import sqlite3\nrun = sqlite3.connect('w.db', isolation_level=None).execute\n"
        "run('create table if not exists t(k primary key, v) without rowid')\n"
        "for key in 'abc': run('insert or replace into t values (?, 5)', [key])\n"
    )
    python("-c", source.replace("5", "1"), cwd=tmp_path)
    check(tmp_path, source, ("or replace", "or ignore"))


def test_a_job_that_never_ends_on_made_up_data_is_stopped(tmp_path):
    write(tmp_path / "s.json", '{"n": 4}')
    recorded(
        tmp_path,
        "import json, time\nn = json.load(open('s.json'))['n']\nwhile n == 5: time.sleep(1)\njson.dump({'n': n + 2}, open('s.json', 'w'))",
    )
    write(tmp_path / "s.json", '{"n": 4}')
    assert "with other text" in proof(tmp_path)


@pytest.mark.parametrize("module", ["sqlite3", "duckdb"])
def test_the_rows_with_a_status_that_the_recording_deleted(tmp_path, module):
    start = f"import {module}\ndb = {module}.connect('w.db')\n"
    rows = "(1, 'open', 5), (2, 'void', 6), (3, 'open', -999), (4, 'paid', 7)"
    made = f"db.execute('create table t(id int, status text, n int)'); db.execute({'insert into t values ' + rows!r})"
    python("-c", f"{start}{made}; db.commit()", cwd=tmp_path)
    source = start + (
        "db.execute(\"delete from t where status = 'void'\")\n"
        "db.execute('update t set n = 0 where n = -999')\n"
        "db.execute(\"insert into t values (9, 'new', 1)\"); db.commit()\n"
    )
    check(tmp_path, source, ("'void'", "'voided'"), ("-999", "-99"))


@pytest.mark.parametrize("kind", ["csv", "parquet", "json"])
def test_the_marks_that_the_recording_cleaned_out_of_a_table(tmp_path, kind):
    save = f".to_{kind}('m.{kind}', {'orient=' + repr('records') if kind == 'json' else 'index=False'})\n"
    start = "import pandas as pd\n"
    python("-c", f"{start}pd.DataFrame(dict(id=[1, 2, 3], town=['a', 'unknown', 'c'])){save}", cwd=tmp_path)
    source = f"{start}pd.read_{kind}('m.{kind}').replace('unknown', 'x').assign(seen=1){save}"
    check(tmp_path, source, ("'unknown'", "'Unknown'"))


def test_values_are_tried_in_a_job_that_refuses_others(tmp_path):
    start = "import sqlite3\nrun = sqlite3.connect('w.db', isolation_level=None).execute\n"
    made = "run('create table t(status, code)'); run(\"insert into t values ('void', 1), ('a', 50), ('b', 2), ('a', 3)\")"
    python("-c", start + made, cwd=tmp_path)
    source = start + (
        "run(\"delete from t where status = 'void'\")\nrun('delete from t where code in (40, 50)')\n"
        "for (status,) in run('select status from t').fetchall(): {'a': 1, 'b': 2}[status]\n"
        "run(\"insert into t values ('a', 1)\")\n"
    )
    check(tmp_path, source, ("'void'", "'voided'"), ("50)", "55)"))


@pytest.mark.parametrize("status", [0, 1])
def test_a_status_that_spares_a_row_from_an_update(tmp_path, status):
    order = slice(None, None, 1 if status else -1)
    lines = [[*["sku", "status"][order], "price"], *([*[sku, "open"][order], "1"] for sku in "ab")]
    write(tmp_path / "m.csv", "".join(",".join(line) + "\n" for line in lines))
    source = f"""import csv
rows = list(csv.reader(open('m.csv')))
for row in (row for row in rows[1:] if row[{1 - status}] in 'ab'):
    if row[{status}] != 'locked':
        row[2] = '7'
csv.writer(open('m.csv', 'w')).writerows(rows)
"""
    check(tmp_path, source, ("'locked'", "'lock'"))


def test_a_constant_of_another_line_is_tried_in_a_first_column(tmp_path):
    write(tmp_path / "m.csv", "status,price\n" + "open,1\n" * 8)
    source = """LOCKED = 'locked'
rows = [line.split(',') for line in open('m.csv').read().split()]
prices = [price if status in (LOCKED, rows[0][0]) else '7' for status, price in rows]
open('m.csv', 'w').writelines(f'{row[0]},{price}\\n' for row, price in zip(rows, prices))
"""
    check(tmp_path, source, ("(LOCKED, rows[0][0])", "(rows[0][0],)"))


@pytest.mark.parametrize(("ending", "last"), [("txt", ""), ("csv", "\n")])
def test_each_step_of_a_clean_up_in_place(tmp_path, ending, last):
    write(tmp_path / f"names.{ending}", "0name\nBob\n ann\nbob\ncy\ndee\n")
    source = f"""names = [name.strip().lower() for name in open('names.{ending}').read().splitlines()]
names = list(dict.fromkeys(names))
names = sorted(names)
open('names.{ending}', 'w').write('\\n'.join(names) + {last!r})
"""
    check(tmp_path, source, (".strip()", ""), (".lower()", ""), ("dict.fromkeys", ""), ("sorted", "list"))


@pytest.mark.parametrize(
    ("tables", "kept"),
    [
        ("t (n)", "min"),
        ("t (id INTEGER PRIMARY KEY, n)", "max"),
        ("t (n, id INTEGER PRIMARY KEY AUTOINCREMENT); CREATE TABLE other AS SELECT 1", "min"),
    ],
)
def test_the_removal_of_duplicates_from_a_database(tmp_path, tables, kept):
    start = "import sqlite3\ndb = sqlite3.connect('m.db', isolation_level=None)\n"
    python(
        "-c",
        start + f"db.executescript('CREATE TABLE {tables}; INSERT INTO t (n) VALUES (1), (1), (2)')",
        cwd=tmp_path,
    )
    source = (
        start + f"db.execute('DELETE FROM t WHERE rowid NOT IN (SELECT {kept}(rowid) FROM t GROUP BY n)')\n"
    )
    check(tmp_path, source, ("GROUP BY n", "GROUP BY rowid"))


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        (
            "import sqlite3\ndb = sqlite3.connect('m.db', isolation_level=None)\n"
            "db.execute('CREATE TABLE IF NOT EXISTS t (k PRIMARY KEY, v)')\n"
            "db.execute('INSERT OR REPLACE INTO t VALUES (1, 2)')\n",
            ("REPLACE", "IGNORE"),
        ),
        (
            "import json, os\nold = json.load(open('m.json')) if os.path.exists('m.json') else {}\n"
            "json.dump(old | dict(a=1, b=2), open('m.json', 'w'))\n",
            ("old | dict(a=1, b=2)", "dict(a=1, b=2) | old"),
        ),
    ],
    ids=["database", "json"],
)
def test_an_update_of_a_file_that_the_recording_made(tmp_path, source, edit):
    check(tmp_path, source, edit)


def test_the_cleaning_of_a_list_beside_a_counter(tmp_path):
    write(tmp_path / "m.json", '{"runs": 0, "names": ["Ann", "BOB"]}')
    source = "import json\nm = json.load(open('m.json'))\nm['runs'] += 1\n"
    source += "m['names'] = [name.lower() for name in m['names']]\njson.dump(m, open('m.json', 'w'))\n"
    check(tmp_path, source, (".lower()", ""))


def test_a_format_that_cannot_be_varied_proves_an_edit_only_when_it_is_put_back(tmp_path):
    start = bytes([0, 200, 0, 255])
    (tmp_path / "m.bin").write_bytes(start)
    source = "runs, *values = open('m.bin', 'rb').read()\n"
    source += "open('m.bin', 'wb').write(bytes([runs + 1] + [min(value, 100) for value in values]))\n"
    recorded(tmp_path, source)
    proof(tmp_path)
    assert "cannot be varied" in proof(tmp_path, source.replace("100", "150"), code=NOT_PROVEN)
    (tmp_path / "m.bin").write_bytes(start)
    proof(tmp_path, code=DIFFERS)
