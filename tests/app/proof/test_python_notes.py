"""What the hook tells Stagescope from inside Python, and how it times the workers of a repeat."""

import os
import shutil
import subprocess
import sys

import pytest
from program import PROGRAM, ROOT, write

MIB = 1 << 20


@pytest.fixture(scope="module")
def hook(tmp_path_factory):
    package = tmp_path_factory.mktemp("recorder") / "stagescope_recorder"
    shutil.copytree(ROOT / "recorder/stagescope_recorder", package)
    shutil.copy(os.path.join(os.path.dirname(PROGRAM), "recorder/_native.abi3.so"), package)
    return package / "hook"


class Job:
    def __init__(self, hook, folder):
        self.hook, self.folder = hook, folder

    def alone(self, *arguments, **variables):
        command = [sys.executable, "job.py", *arguments]
        environment = {**os.environ, **variables}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, timeout=60)

    def run(self, source, *arguments, code=0, **variables):
        write(self.folder / "job.py", source)
        log = write(self.folder / "log", "")
        result = self.alone(*arguments, PYTHONPATH=str(self.hook), STAGESCOPE_WATCH_LOG=str(log), **variables)
        assert result.returncode == code, result.stderr.decode()
        *fields, rest = log.read_bytes().split(b"\0")
        assert rest == b"" and len(fields) % 5 == 0
        self.notes = [
            [os.fsdecode(field) for field in fields[at : at + 5]] for at in range(0, len(fields), 5)
        ]
        return result

    def record(self, source, **variables):
        (self.folder / "run").mkdir(exist_ok=True)
        return self.run(source, STAGESCOPE_RECORD_DIR=str(self.folder / "run"), **variables)

    def repeat(self, source, *arguments, **variables):
        """The stage, processor time and peak of each line, in the order in which they ended."""
        file = write(self.folder / "timings", "")
        self.printed = self.run(source, *arguments, STAGESCOPE_TIMING_FILE=str(file), **variables).stdout
        lines = [line.split(" ", 6) for line in file.read_text().splitlines()]
        return [(line[6], float(line[2]), int(line[4])) for line in lines]

    def subjects(self, kind):
        return [note[3] for note in self.notes if note[0] == kind]


@pytest.fixture
def job(hook, tmp_path):
    return Job(hook, tmp_path)


def test_each_python_says_that_it_started(job):
    result = job.run(
        "import os, subprocess, sys\nsubprocess.run([sys.executable, '-c', ''])\nprint(os.getpid())"
    )
    assert job.subjects("python") == [sys.executable] * 2
    assert job.notes[0] == ["python", result.stdout.decode().strip(), "", sys.executable, ""]


@pytest.mark.parametrize("how", [Job.run, Job.record, Job.repeat])
def test_variables_that_are_asked_for_are_noted_once_set_or_not(job, how):
    source = """
        import os
        os.environ["SET"], os.getenv("UNSET"), os.getenv("UNSET"), "TESTED" in os.environ
        os.environb.get(b"BYTES\\xff"), os.environ.setdefault("DEFAULT", "1"), os.getenv("STAGESCOPE_X")
        os.environ["ONLY_WRITTEN"] = "1"
        os.getenv("NUL\\0")
    """
    how(job, source, SET="1")
    assert job.subjects("asked") == ["SET", "UNSET", "TESTED", "BYTES\udcff", "DEFAULT"]
    assert job.subjects("asked-all") == []


@pytest.mark.parametrize(
    "copy",
    [
        "environ.copy()",
        "dict(environ)",
        "{**environ}",
        "[*environ.items()]",
        "repr(environ)",
        "deepcopy(environ)",
    ],
)
def test_a_copy_of_the_environment_asks_for_all_and_for_none_by_name(job, copy):
    job.run(f"from os import environ\nfrom copy import deepcopy\nfor _ in range(30): {copy}\nenviron['PATH']")
    assert (job.subjects("asked-all"), job.subjects("asked")) == ([""], ["PATH"])


def test_the_program_cannot_tell_that_it_is_watched(job):
    source = """
        import copy, os, pickle, shutil, sys
        from unittest import mock
        with mock.patch.dict(os.environ, {"A": "1"}, clear=True), mock.patch("os.write") as write:
            print(os.environ, os.getenv("B"), copy.deepcopy(os.environ), write.mock_calls)
            print(pickle.loads(pickle.dumps(os.environ.copy())), type(os.environ), type(os.environ.copy()))
        class Keeper:
            stat = os.stat
        print(Keeper().stat("job.py").st_size, pickle.loads(pickle.dumps(os.stat)) is os.stat, os.waitpid)
        print(os.stat in os.supports_dir_fd, shutil.rmtree.avoids_symlink_attacks, os.listdir("/proc/self/fd"))
        try:
            os.environ["MISSING"]
        finally:
            sys.version_info < (3, 11) or os.stat("missing")
    """
    timings = str(write(job.folder / "timings", ""))
    watched = job.run(source, code=1, STAGESCOPE_NOTE_CHECKS="1", STAGESCOPE_TIMING_FILE=timings)
    alone = job.alone()
    assert b"KeyError" in alone.stderr
    assert (watched.stdout, watched.stderr) == (alone.stdout, alone.stderr)


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_warnings_are_noted_as_they_are_written(job, encoding):
    source = """
        import sys, warnings
        same = sys.argv is 1
        warnings.warn("two\\nlines, caf\\xe9")
        print("kept", file=sys.stderr)
        with warnings.catch_warnings(record=True):
            warnings.warn("never written")
        warnings.formatwarning = lambda message, *_: f"<{message}>"
        warnings.warn("own format")
    """
    rest = job.run(source, PYTHONIOENCODING=encoding).stderr
    assert rest == job.alone(PYTHONIOENCODING=encoding).stderr
    assert len(job.subjects("warning")) == 3
    for text in job.subjects("warning"):
        rest = rest.replace(os.fsencode(text), b"")
    assert rest == b"kept\n"


def test_only_the_users_own_questions_about_existing_files_are_checks(job):
    source = """
        import os, pathlib, shutil
        for name in "abcdefg": open(name, "w").close()
        os.path.exists("a"), os.path.getmtime(b"b"), pathlib.Path("c").is_file(), os.stat(path="d")
        os.access("e", os.R_OK), os.stat("f", dir_fd=os.open(".", os.O_RDONLY)), os.path.exists("missing")
        shutil.copy("g", "h"), os.path.realpath("g"), pathlib.Path("g").resolve(), os.stat(1)
        os.makedirs(".", exist_ok=True), pathlib.Path(".").mkdir(exist_ok=True)
    """
    job.run(source, STAGESCOPE_NOTE_CHECKS="1")
    assert job.subjects("checked") == [str(job.folder / name) for name in "abcdef"]
    job.run(source)
    assert job.subjects("checked") == []


# Each client is given one end of a socket pair, so nothing is looked up or connected to.
CLIENTS = """
import http.client, smtplib, socket
def attempt(client, send):
    client.sock, server = socket.socketpair()
    server.sendall(b"250 ok\\r\\n")
    try:
        send()
    except PermissionError:
        pass
    client.sock.close()
    try:
        print("sent" if server.recv(99) else "stopped")
    except ConnectionResetError:
        print("stopped")
for host, method in [("a.invalid", "GET"), ("a.invalid", "POST"), ("a.invalid", "PUT"), ("127.0.0.1", "DELETE")]:
    client = http.client.HTTPConnection(host, 81)
    attempt(client, lambda: client.request(method, "/secret"))
client = smtplib.SMTP(local_hostname="test")
attempt(client, lambda: client.mail("me@a.invalid"))
"""


@pytest.mark.parametrize(("rehearsal", "outcome"), [("", b"sent"), ("1", b"stopped")])
def test_requests_and_mail_that_write_are_noted_and_stopped_in_a_rehearsal(job, rehearsal, outcome):
    printed = job.record(CLIENTS, STAGESCOPE_REHEARSAL=rehearsal).stdout.split()
    assert printed == [b"sent", b"sent", outcome, b"sent", outcome]
    writes = [note[3:] for note in job.notes if note[0] == "wrote-to-server"]
    assert writes == [["an HTTP PUT", "81"], ["an HTTP DELETE", "81"], ["an email", ""]]


def test_to_sql_is_a_write_to_a_server_unless_the_database_is_a_file(job):
    source = """
        import pandas, sqlite3
        from unittest import mock
        table, server = pandas.DataFrame({"a": [1]}), mock.MagicMock(spec=["cursor", "commit"])
        print(table.to_sql("t", sqlite3.connect(":memory:")))
        try:
            table.to_sql("t", server)
        except PermissionError:
            print(server.mock_calls)
    """
    assert job.record(source, STAGESCOPE_REHEARSAL="1").stdout == b"1\n[]\n"
    assert job.subjects("wrote-to-server") == ["to_sql"]


STATEMENTS = {
    "select replace(a, 'x; drop table t', '') from t for update": None,
    "/* update */ -- delete\n insert into t values (1)": "INSERT",
    "select 1; DELETE FROM t": "DELETE",
    "with gone as (delete from t returning *) select * from gone": "DELETE",
    'with a as (select "update", insert(b, 1, 1, c) from t) select * from a for update': None,
    "select * into kept from t": "SELECT INTO",
    "select * into #scratch from t": None,
    "create temp table if not exists s (a int); create index i on s (a); insert into s select * from t": None,
    "drop table s, t": "DROP",
    "create temporary table u (a int); drop table u; update u set a = 1": "UPDATE",
    "copy t from stdin": "COPY",
    "copy (select * from t) to stdout": None,
    "set search_path = a": None,
    "": None,
}


def test_statements_that_change_a_database_are_told_from_the_rest(job):
    source = f"from stagescope_recorder._sql import change_in\nprint([*map(change_in, {list(STATEMENTS)})])"
    assert job.run(source).stdout.decode().strip() == str(list(STATEMENTS.values()))


@pytest.mark.parametrize(("given", "outer", "child"), [("", "job.py", "python"), ("=all", "all", "all")])
def test_a_block_of_a_repeat_labels_files_and_leaves_the_timing_alone(job, given, outer, child):
    source = """
        import os, subprocess, sys
        from stagescope_recorder import stage
        show = lambda: os.system("echo $STAGESCOPE_RECORD_STAGE.")
        with stage("a"):
            with stage("b"):
                show(), subprocess.run([sys.executable], input=b"")
            show()
        show()
    """
    timings = job.repeat(source, STAGESCOPE_RECORD_STAGE=given)
    assert job.printed.decode().split() == ["=b.", "=a.", given + "."]
    assert [stage for stage, *_ in timings] == [child, "b", "a", outer]


WORKERS = """
import multiprocessing, os, subprocess, sys, time
from concurrent.futures import ProcessPoolExecutor
from stagescope_recorder import stage
server, fork = multiprocessing.get_context("forkserver"), multiprocessing.get_context("fork")

def work(*_):
    block, end = b"x" * (150 << 20), time.process_time() + 0.5
    while time.process_time() < end: pass
def ended(task=work, context=server):
    with ProcessPoolExecutor(1, mp_context=context) as pool: pool.submit(task).result()
def terminated(task=work):
    with server.Pool(1) as pool: pool.apply(task)
def nested():
    ended(ended, fork)
def in_a_child():
    subprocess.run([sys.executable, "job.py", "ended"])
def below_a_living_worker():
    global kept
    kept = ProcessPoolExecutor(1, mp_context=fork)
    kept.submit(ended, work, fork).result()
def never_joined():
    process = fork.Process(target=work)
    process.start()
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
def below_a_killed_worker():
    done = fork.Event()
    process = fork.Process(target=lambda: (ended(), done.set(), time.sleep(60)))
    process.start(), done.wait(), process.kill(), process.join()

if __name__ == "__main__":
    with stage("block"):
        globals()[sys.argv[1]]()
"""


@pytest.mark.parametrize(
    "kind",
    [
        "ended",
        "terminated",
        "nested",
        "in_a_child",
        "below_a_living_worker",
        "never_joined",
        "below_a_killed_worker",
    ],
)
def test_a_repeat_counts_every_worker_once(job, kind):
    *_, block, whole = job.repeat(WORKERS, kind)
    assert 150 * MIB < block[2] < 200 * MIB and 150 * MIB < whole[2] < 200 * MIB
    assert 0.48 < block[1] <= whole[1] + 0.03
