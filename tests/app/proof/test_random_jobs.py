"""Seeded jobs of every mix: a wrong edit is never proven, a right one is, and no file changes.

JOBS sets their number.
"""

import os
import random

import pytest
from program import python, write
from proving import DIFFERS, files_in, proof, right, wrong
from recording import recorded

START = """\
import csv, datetime, gzip, json, os, pickle, sqlite3, sys, time, uuid, zipfile
began = time.time()
plain = [["region", "gross"]] + [["nsew"[i % 4], i * 2.5] for i in range(9)]
edited = [["region", "gross"]] + [["nsew"[i % 4], i * 1.2] for i in range(9)]
def text(rows):
    return "".join(",".join(map(str, row)) + "\\n" for row in rows)
def save(path, rows, mode):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if ".csv.gz" in path:
        with gzip.open(path, mode + "t") as file: file.write(text(rows))
    elif ".zip" in path:
        with zipfile.ZipFile(path, "w") as file: file.writestr("t.csv", text(rows))
    elif ".db" in path:
        with sqlite3.connect(path) as database:
            if mode == "w": database.execute("drop table if exists t")
            database.execute(f"create table if not exists t({','.join(rows[0])})")
            database.executemany(f"insert into t values({','.join('?' * len(rows[0]))})", rows[1:])
        database.close()
    elif ".jsonl" in path:
        with open(path, mode) as file: file.writelines(json.dumps(dict(zip(rows[0], r))) + "\\n" for r in rows[1:])
    else:
        with open(path, mode) as file: file.write(text(rows))
def stamped(rows):
    return [rows[0] + ["at"]] + [row + [datetime.datetime.now().isoformat()] for row in rows[1:]]
"""

FORMATS = [".csv", ".csv.gz", ".zip", ".db", ".jsonl", ".txt"]
PLACES = [".", "out/deep", ".hidden", "../beside", "linked"]
WAYS = [
    "save({path}, {rows}, 'w')",
    "save({path}, {rows}, 'a')",
    "os.path.exists({path}) or save({path}, {rows}, 'w')",
    "save({path} + '.part', {rows}, 'w'); os.replace({path} + '.part', {path})",
    "save({path}.replace('name', uuid.uuid4().hex), {rows}, 'w')",
    "save({path}.replace('name', str(time.time_ns())), {rows}, 'w')",
    "print(text({rows}), file=sys.stderr)",
]
ASIDES = ["", "print('done')", "print(f'took {time.time() - began:.4f} s')", "print(datetime.datetime.now())"]


def job(dice):
    steps = []
    for number, rows in enumerate(["edited"] + ["plain"] * dice.randrange(3)):
        path = repr(f"{dice.choice(PLACES)}/name-{number}{dice.choice(FORMATS)}")
        steps.append(dice.choice(WAYS).format(path=path, rows=dice.choice([rows, f"stamped({rows})"])))
    dice.shuffle(steps)
    return START + "\n".join([*steps, dice.choice(ASIDES)])


@pytest.mark.parametrize("seed", range(int(os.environ.get("JOBS", 12))))
def test_the_verdict_is_true_and_no_file_changes(tmp_path, seed):
    dice = random.Random(seed)
    work, source = tmp_path / "work", job(dice)
    write(work / "job.py", source)
    (tmp_path / "elsewhere").mkdir()
    (work / "linked").symlink_to("../elsewhere")
    if dice.random() < 0.5:
        python("job.py", cwd=work)
    recorded(work, source, "--repeat", dice.choice([0, 1]))
    files = files_in(tmp_path)
    proof(work, wrong(source), code=DIFFERS)
    proof(work, right(source))
    assert files_in(tmp_path) == files
