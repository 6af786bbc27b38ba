"""Edits to jobs that keep a note of what they have done, and load only what is new."""

import os

import pytest
from program import python, write
from proving import CAUGHT, NOT_PROVEN, PROVEN, check, proof
from recording import recorded

STATE_FORMATS = {
    "marshal": ("marshal.loads(old)", "marshal.dumps(state)"),
    "ini": (
        "dict((parser := configparser.ConfigParser(), parser.read('state'))[0]['job'])",
        "('[job]\\n' + ''.join(f'{key} = {value}\\n' for key, value in state.items())).encode()",
    ),
    "toml": (
        "tomllib.loads(old.decode())",
        "''.join(f'{key} = {value!r}\\n' for key, value in state.items()).encode()",
    ),
    "xml": (
        "{tag.tag: tag.text for tag in xml.etree.ElementTree.fromstring(old)}",
        "('<s>' + ''.join(f'<{key}>{value}</{key}>' for key, value in state.items()) + '</s>').encode()",
    ),
}


@pytest.mark.parametrize("was_there", [False, True])
@pytest.mark.parametrize(
    ("kind", "value"), [("marshal", 5), ("ini", 5), ("ini", "done"), ("toml", "done"), ("xml", "done")]
)
def test_a_value_that_is_no_longer_replaced_in_a_file_of_state(tmp_path, kind, value, was_there):
    load, dump = STATE_FORMATS[kind]
    update = f"state['last'] = {value!r}"
    source = (
        "import configparser, marshal, os, tomllib, xml.etree.ElementTree\nstate = dict(first=1)\n"
        f"if os.path.exists('state'):\n    old = open('state', 'rb').read()\n    state = {load}\n"
        f"{update}\nopen('state', 'wb').write({dump})\n"
    )
    if was_there:
        python("-c", source.replace(update, "state['last'] = 0"), cwd=tmp_path)
    recorded(tmp_path, source)
    proof(tmp_path, source.replace(update, f"state.setdefault('last', {value!r})"), code=CAUGHT)
    proof(tmp_path, "pass\n" + source, code=PROVEN if kind in ("ini", "toml") else NOT_PROVEN)


LOADS = {
    "rows that are missing": "run('insert into facts select id, cents / 100.0 from orders where id not in (select id from facts)')",
    "rows past the last": "run('insert into facts select id, cents / 100.0 from orders where id > (select coalesce(max(id), 0) from facts)')",
    "a table that is missing": "run('create table if not exists lines as select cents / 100.0 as euros from orders')",
    "rows past a mark in a table": (
        "run('insert into facts select id, cents / 100.0 from orders where id > (select last from mark)')\n"
        "run('update mark set last = (select max(id) from orders)')"
    ),
    "rows past a mark in a file": (
        "run(f'insert into facts select id, cents / 100.0 from orders where id > {open(\"mark\").read()}')\n"
        "open('mark', 'w').write('6')"
    ),
}


@pytest.mark.parametrize(
    ("module", "load"), [*(("sqlite3", load) for load in LOADS), ("duckdb", "rows past a mark in a table")]
)
def test_a_load_of_only_what_is_new(tmp_path, module, load):
    start = f"import {module}\ndb = {module}.connect('w.db'); run = db.execute\n"
    made = [
        "create table orders(id int primary key, cents int)",
        "insert into orders values " + ", ".join(f"({row}, {row * 137})" for row in range(1, 7)),
        "create table facts(id int primary key, euros real)",
        "insert into facts values (1, 1.37), (2, 2.74)",
        "create table mark as select 2 as last",
        "create table runs(number int)",
    ]
    python("-c", f"{start}for sql in {made}: run(sql)\ndb.commit()", cwd=tmp_path)
    write(tmp_path / "mark", "2")
    source = f"{start}{LOADS[load]}\nrun('insert into runs values (1)'); db.commit()\n"
    check(tmp_path, source, ("cents / 100.0", "round(cents / 100.0)"))


def test_a_mark_that_has_moved_on_is_not_hidden_by_a_time_in_the_report(tmp_path):
    write(tmp_path / "mark", "3")
    source = (
        "import datetime\nnew = range(int(open('mark').read()), 9)\n"
        "print(datetime.datetime.now(), sum(row / 2 for row in new[1:]))\nopen('mark', 'w').write('9')\n"
    )
    check(tmp_path, source, ("row / 2", "row // 2"))


@pytest.mark.parametrize(("kind", "done"), [("parquet", "True"), ("csv", "True"), ("csv", "1")])
def test_rows_that_are_flagged_as_done(tmp_path, kind, done):
    start, save = "import pandas as pd\n", f".to_{kind}('m.{kind}', index=False)\n"
    python("-c", f"{start}pd.DataFrame(dict(id=range(9), n=7, half=0.5, done=False)){save}", cwd=tmp_path)
    source = f"{start}m = pd.read_{kind}('m.{kind}')\nm['half'] = m['half'].where(m['done'].astype(bool), m['n'] / 2.4)\n"
    source += f"m.assign(done={done}, share=m['n'] / m['n'].sum()){save}"
    check(tmp_path, source, ("/ 2.4", "// 2.4"))


def test_a_later_execution_is_no_earlier_copy(tmp_path):
    (tmp_path / "m.bin").write_bytes(bytes([0, 200, 0]))
    source = "runs, *values = open('m.bin', 'rb').read()\n"
    source += "open('m.bin', 'wb').write(bytes([runs + 1] + [min(value, 100) for value in values]))\n"
    recorded(tmp_path, source)
    python("job.py", cwd=tmp_path)
    assert "cannot be varied" in proof(tmp_path, source.replace("100", "150"), code=NOT_PROVEN)


@pytest.mark.parametrize(
    "save", ["open('known', 'a').write(text(new))", "open('known', 'w').write(text(known + new))"]
)
def test_a_load_that_no_longer_knows_what_it_has_loaded(tmp_path, save):
    write(tmp_path / "known", "1\n2\n")
    source = (
        "text = lambda keys: ''.join(f'{key}\\n' for key in keys)\nknown = open('known').read().split()\n"
        f"new = [key for key in map(str, range(70, 73)) if key not in known]\n{save}\n"
    )
    recorded(tmp_path, source)
    if "'w'" in save:
        write(tmp_path / "known", "1\n2\n")
    proof(tmp_path, source.replace("not in known", "not in set(known)"))
    proof(tmp_path, source.replace("not in known", "not in set(map(int, known))"), code=CAUGHT)


def test_a_deleted_branch_may_run_on_varied_rows_alone(tmp_path):
    start = "import sqlite3\nrun = sqlite3.connect('w.db', isolation_level=None).execute\n"
    python("-c", start + "run('create table t(k primary key)')", cwd=tmp_path)
    start += "for key in range(9):\n"
    test = "    if not run('select 1 from t where k = ?', [key]).fetchone():\n"
    recorded(tmp_path, start + test + "        run('insert into t values (?)', [key])\n")
    proof(tmp_path, start + "    run('insert or ignore into t values (?)', [key])\n")


@pytest.mark.parametrize(
    ("module", "kind", "pending", "done"),
    [
        ("sqlite3", "text", "= 'to do'", "'done'"),
        ("sqlite3", "int", "= 0", "2"),
        ("sqlite3", "text", "is null", "current_date"),
        ("duckdb", "text", "= 'new'", "'done'"),
        ("duckdb", "date", "is null", "current_date"),
    ],
)
def test_a_queue_whose_rows_are_all_marked_as_done(tmp_path, module, kind, pending, done):
    start = f"import {module}\ndb = {module}.connect('w.db'); run = db.execute\n"
    orders = ", ".join(
        f"({row}, {-9 if row == 59 else 5}, {pending.split(' ', 1)[1]}, 0)" for row in range(80)
    )
    made = [
        f"create table orders(id int, n int, status {kind}, due int)",
        "insert into orders values " + orders,
    ]
    python("-c", f"{start}for sql in {made}: run(sql)\ndb.commit()", cwd=tmp_path)
    update = f"update orders set due = abs(n), status = {done} where status {pending}"
    check(tmp_path, f"{start}run({update!r}); db.commit()\n", ("abs(n)", "n"))


@pytest.mark.parametrize(("new", "done"), [("'new'", "'done'"), ("False", "True")])
def test_a_queue_whose_telling_rows_lie_far_down_in_parquet(tmp_path, new, done):
    start, save = "import pandas as pd\n", "m.to_parquet('m.parquet')\n"
    columns = f"id=range(21_000), n=[5] * 20_998 + [-99] * 2, due=0, status={new}"
    python("-c", f"{start}m = pd.DataFrame(dict({columns}))\n{save}", cwd=tmp_path)
    source = f"{start}m = pd.read_parquet('m.parquet')\n"
    source += f"m['due'] = m['due'].mask(m['status'] == {new}, m['n'].clip(-700).abs())\nm['status'] = {done}\n{save}"
    recorded(tmp_path, source)
    proof(tmp_path, source.replace("-700", "-70"), code=CAUGHT)


@pytest.mark.parametrize("origin", ["in.txt", "a copy", "yet another copy"])
def test_a_cache_whose_age_is_checked_beside_one_that_is_not(tmp_path, origin):
    write(tmp_path / "in.txt", "21\n")
    write(
        tmp_path / "ages.py",
        "from os.path import getmtime\ndef is_newer(a, b): return getmtime(a) >= getmtime(b)\n",
    )
    copy = "a copy" if origin == "in.txt" else origin
    is_fresh = f"ages.is_newer('twice', {origin!r})"
    source = (
        f"import ages, os, shutil\nif not os.path.exists({copy!r}): shutil.copyfile('in.txt', {copy!r})\n"
        f"if not (os.path.exists('twice') and {is_fresh}):\n"
        f"    open('twice', 'w').write(str(2 * int(open({copy!r}).read())))\n"
        f"print(open('twice').read(), len(open({copy!r}).readlines()))\n"
    )
    recorded(tmp_path, source)
    proof(tmp_path, source.replace(f"len(open({copy!r}).readlines())", f"open({copy!r}).read().count('\\n')"))
    proof(tmp_path, source.replace(is_fresh, "bool(ages)"), code=CAUGHT)


def test_a_cache_in_a_database_that_is_filled_again_once_it_is_old(tmp_path):
    source = (
        "import os, sqlite3, time\nis_new = os.path.exists('c.db') and time.time() - os.path.getmtime('c.db') < 3600\n"
        "run = sqlite3.connect('c.db', isolation_level=None).execute\nif not is_new:\n"
        "    run('create table if not exists t(x)'); run('delete from t'); run('insert into t values (5)')\n"
        "print(run('select sum(x) from t').fetchone())\n"
    )
    check(tmp_path, source, ("run('delete from t'); ", ""))


def test_a_cache_that_the_recording_renewed_is_used_the_next_time(tmp_path):
    write(tmp_path / "cache", "{}")
    source = (
        "import json, os, time\nif time.time() - os.path.getmtime('cache') < 3600: found = json.load(open('cache'))\n"
        "else: found = {2: 'a', 10: 'b'}; json.dump(found, open('cache', 'w'))\n"
        "print([found[key] for key in sorted(found, key=int)])\n"
    )
    os.utime(tmp_path / "cache", (10**9, 10**9))
    check(tmp_path, source, (", key=int", ""))


@pytest.mark.parametrize("then", ["", "raise SystemExit('late')\n"])
def test_a_guard_against_running_twice_must_still_hold(tmp_path, then):
    source = (
        "import os, sys\ndone = open('ledger').read().split() if os.path.exists('ledger') else []\n"
        "if '7' in done: sys.exit('booked already')\nopen('ledger', 'a').write('7\\n')\n"
    )
    source += f"if done: {then}" if then else ""
    check(tmp_path, source, ("in done:", "in set(map(int, done)):"))


@pytest.mark.parametrize(
    ("start", "source", "edit"),
    [
        (
            "open('log', 'w')",
            "with open('log', 'a') as log: log.write('n\\n' * (log.tell() == 0) + '1\\n')",
            ("log.tell() == 0", "1"),
        ),
        (
            "import os; os.mkdir('tmp')",
            "import shutil; shutil.rmtree('tmp', ignore_errors=True); print(1)",
            (", ignore_errors=True", ""),
        ),
        (
            "",
            "import os, time\nif not os.path.exists('first'): open('first', 'w').write(time.strftime('%Y-%m-%d'))",
            ("not os.path.exists('first')", "os"),
        ),
        (
            "",
            "import os\nos.write(os.open('log', os.O_WRONLY | os.O_CREAT | os.O_APPEND), b'1' * bool(1))\nopen('done', 'x')",
            ("bool(1)", "(1 + os.path.exists('done'))"),
        ),
    ],
    ids=["appended to", "removed", "stamped once", "written before a refusal"],
)
def test_what_differs_only_in_the_next_execution(tmp_path, start, source, edit):
    python("-c", start, cwd=tmp_path)
    check(tmp_path, source + "\n", edit)


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        (
            "import csv, os\nif not os.path.exists('s.csv') or 'a,1' not in open('s.csv').read():\n"
            "    csv.writer(open('s.csv', 'a'), quoting=0).writerow(['a', 1])\n",
            ("quoting=0", "quoting=1"),
        ),
        (
            "import json, os\nif os.path.exists('c.json'): found = json.load(open('c.json'))\n"
            "else: found = dict(z=1, a=2); json.dump(found, open('c.json', 'w'))\nprint(list(found))\n",
            ("'w'))", "'w'), sort_keys=True)"),
        ),
    ],
    ids=["quoting", "order of keys"],
)
def test_a_spelling_that_matters_when_the_job_reads_its_result_back(tmp_path, source, edit):
    check(tmp_path, source, edit)


def test_a_job_that_logs_its_refusal_may_move_its_lines_but_not_print_more(tmp_path):
    source = (
        "import logging, os\nlogging.basicConfig(filename='job.log', format='%(lineno)d %(message)s')\n"
        "def guard():\n    if os.path.exists('sent'): logging.error('sent already'); raise SystemExit(1)\n"
        "guard()\nprint('pay')\nopen('sent', 'w').write('1')\n"
    )
    check(tmp_path, source, ("guard()\nprint('pay')", "print('pay')\nguard()"))
