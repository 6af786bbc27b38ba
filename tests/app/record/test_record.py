import json
import os
import signal
import subprocess
import sys

import pytest
from program import PROGRAM, python, rows, stagescope, write
from recorders import assert_clean, held, manifest, under_strace
from workers import CASES, appends, check, record, statuses


@pytest.mark.parametrize("name", CASES)
def test_each_call_is_counted_once(name, tmp_path):
    check(CASES[name], tmp_path)


@pytest.mark.parametrize("copy", ["copy.deepcopy(table)", "pickle.loads(pickle.dumps(table))"])
def test_a_table_that_a_worker_copies_is_counted(tmp_path, copy):
    record(tmp_path, f"import copy, pickle; table = Daf(cols=['a']); fork(lambda: {copy}.append([1]))")
    assert rows("show", "stages", tmp_path / "run")[0]["tables"] == 2


def test_inherited_tables_are_not_counted_again(tmp_path):
    record(tmp_path, "table = Daf(cols=['a']); [fork(lambda: table.append([1])) for _ in range(3)]")
    assert [(row["tables"], row["calls"]) for row in rows("show", "stages", tmp_path / "run")] == [(1, 4)]
    assert "Tables: 1. Counted calls: 4." in python(
        "-m", "daffodil.lib.daf_profile", "combine", tmp_path / "run"
    )


def test_exec_keeps_the_calls_before_it(tmp_path):
    record(
        tmp_path,
        "work()\nif len(sys.argv) == 1: os.execv(sys.executable, [sys.executable, 'job.py', 'again'])",
    )
    assert appends(tmp_path) == 20


WAIT_FOR_SNAPSHOT = "import glob\nwhile not any('append' in open(p).read() for p in glob.glob('run/*.md')): time.sleep(0.05)\n"


def test_a_killed_process_leaves_its_snapshot(tmp_path):
    record(tmp_path, "work()\n" + WAIT_FOR_SNAPSHOT + "os.kill(os.getpid(), 9)", code=-9)
    assert (appends(tmp_path), statuses(tmp_path)) == (10, ["failed, partial"])
    assert (
        "failed with signal 9"
        in stagescope("combine", tmp_path / "run", "--data", tmp_path / "all.md").stdout
    )
    assert rows("show", "stages", tmp_path / "all.md")[0]["status"] == "failed, partial"


@pytest.mark.parametrize(
    "stuck", ["sum(range(10**15))", "import hashlib; hashlib.pbkdf2_hmac('md5', b'', b'', 2**31 - 1)"]
)
def test_a_worker_stuck_in_c_can_still_be_terminated(stuck, tmp_path):
    body = f"def stuck(): work(); ready.set(); {stuck}\n"
    body += "context = multiprocessing.get_context('fork'); ready = context.Event()\n"
    body += "worker = context.Process(target=stuck); worker.start(); ready.wait(); time.sleep(0.3)\n"
    assert (
        record(tmp_path, body + "worker.terminate(); worker.join(); print(worker.exitcode)").stdout == "-15\n"
    )


def test_sigterm_in_the_middle_of_importing_daffodil(tmp_path):
    script = "import os, sys\n"
    script += "sys.setprofile(lambda f, event, _: (event, f.f_code.co_name) == ('return', 'wrap_methods') and os.kill(os.getpid(), 15))\n"
    command = [sys.executable, "-c", script + "import daffodil.daf"]
    stagescope("record", "--dir", tmp_path / "run", "--stage", "s", "--", *command, code=-signal.SIGTERM)
    assert statuses(tmp_path) == ["failed"]


def test_a_signal_to_the_recorder_reaches_the_program(tmp_path):
    script = (
        "from daffodil.daf import Daf; import time; Daf().append({'a': 1}); print(flush=True); time.sleep(99)"
    )
    command = [
        PROGRAM,
        "record",
        "--dir",
        tmp_path / "run",
        "--stage",
        "s",
        "--",
        sys.executable,
        "-c",
        script,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as recorder:
        recorder.stdout.readline()
        assert "already holds" in record(tmp_path, "pass", code=1).stderr
        assert statuses(tmp_path) == ["partial"]
        recorder.terminate()
    assert (recorder.returncode, appends(tmp_path), statuses(tmp_path)) == (-signal.SIGTERM, 1, ["failed"])


def test_the_program_behaves_as_without_us(tmp_path):
    write(tmp_path / "site/sitecustomize.py", "print('mine'); MARK = 1")
    body = """
import sitecustomize, asyncio
print(sitecustomize.MARK, sys.path, sys.argv, input(), threading.active_count(), signal.pthread_sigmask(0, []))
print([signal.getsignal(n) for n in (2, 13, 15)], signal.set_wakeup_fd(-1), signal.signal(15, print))
print(signal.getsignal(15))
async def wait():
    event = asyncio.Event(); asyncio.get_running_loop().add_signal_handler(15, event.set)
    os.kill(os.getpid(), 15); await event.wait()
asyncio.run(wait()); work(); print("to stderr", file=sys.stderr); sys.exit(5)"""
    env = {"PYTHONPATH": str(tmp_path / "site")}
    ours = record(tmp_path, body, code=5, env=env, input="typed\n")
    alone = subprocess.run(
        [sys.executable, "job.py"], cwd=tmp_path, env=env, input="typed\n", text=True, capture_output=True
    )
    assert (ours.stdout, ours.stderr, 5) == (alone.stdout, alone.stderr, alone.returncode)


@pytest.mark.parametrize(
    ("command", "code", "cause"),
    [
        (["true"], 0, "started no Python"),
        ([sys.executable, "-I", "-c", "import daffodil.daf"], 0, "ignores PYTHONPATH"),
        (["no-such-program"], 127, "No such file"),
    ],
)
def test_it_says_why_there_is_no_profile(command, code, cause, tmp_path):
    assert (
        cause
        in stagescope(
            "record", "--dir", "run", "--stage", "s", "--", *command, cwd=tmp_path, code=code
        ).stderr
    )


def test_a_stage_is_appended_to_or_replaced_only_on_request(tmp_path):
    record(tmp_path, "work(1)")
    record(tmp_path, "work(10)", stage="s_other")
    assert "--append" in record(tmp_path, "print('ran')", code=1).stderr
    record(tmp_path, "work(100); sys.exit(1)", "--append", code=1)
    assert (appends(tmp_path), sorted(statuses(tmp_path))) == (111, ["complete", "failed"])
    result = stagescope(
        "record", "--dir", tmp_path / "run", "--stage", "s", "--replace", "--", "false", code=1
    )
    assert "earlier recording is kept" in result.stderr and appends(tmp_path) == 111
    record(tmp_path, "work(1000)", "--replace")
    assert (appends(tmp_path), statuses(tmp_path)) == (1010, ["complete", "complete"])
    assert not list((tmp_path / "run").glob(".*"))


def test_any_stage_name_works(tmp_path):
    names = ["", "../up", "a|b", "two\nlines", "é 数", "x" * 300, "$(touch oops)", "[a,b]", " padded "]
    for name in names:
        record(tmp_path, "work()", stage=name)
        record(tmp_path, "work()", stage=name, code=1)
        assert rows("show", "stages", tmp_path / "run", "--stage", name)[0]["calls"] == 11
    assert f"Counted calls: {11 * len(names)}." in python(
        "-m", "daffodil.lib.daf_profile", "combine", tmp_path / "run"
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["job.py", "run"]


def test_the_manifest_holds_hashes_and_no_text(tmp_path):
    record(tmp_path, "work()  # password")
    text = (tmp_path / "run/stagescope.json").read_text()
    source = json.loads(text)["recordings"][0]["sources"]["job.py"]
    assert source["file"] == "../job.py" and len(source["lines"]) == 8 * len(
        (tmp_path / "job.py").read_text().splitlines()
    )
    assert "password" not in text and str(tmp_path) not in text

    for damage, cause in [(text[:50], "is not JSON"), ('{"version": 4}', "later Stagescope")]:
        (tmp_path / "run/stagescope.json").write_text(damage)
        assert cause in stagescope("combine", tmp_path / "run").stdout
        assert cause in record(tmp_path, "work()", stage="other", code=1).stderr
        assert (tmp_path / "run/stagescope.json").read_text() == damage


def test_wall_time_starts_with_the_process_and_not_with_the_import(tmp_path):
    program = "import time; time.sleep(1); import daffodil.daf"
    stagescope("record", "--dir", tmp_path, "--stage", "s", "--", sys.executable, "-c", program)
    assert rows("show", "stages", tmp_path)[0]["seconds"] >= 1


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_line_has_one_name_in_parent_and_worker(method, tmp_path):
    record(
        tmp_path,
        f"work()\nworker = multiprocessing.get_context({method!r}).Process(target=work)\nworker.start(); worker.join()",
    )
    appends = [row for row in rows("show", "sites", tmp_path / "run") if row["method"] == "append"]
    assert [row["calls"] for row in appends] == [20]


def test_each_recording_lists_exactly_its_own_files(tmp_path):
    run = tmp_path / "run"
    with held(tmp_path, 1, "--append"):
        first = sorted(file.name for file in run.glob("[!.]*_*"))
        assert manifest(run)["recordings"][0]["profiles"] is None
        record(tmp_path, "work(); fork(work); fork(lambda: None)", "--append", "--io")
    outer, inner = manifest(run)["recordings"]
    assert (outer["profiles"], outer["traces"], outer["lost_figures"]) == (first, [], False)
    assert len(inner["profiles"]) == 5 and inner["traces"]
    assert_clean(run)


def limit(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))\n"


@pytest.mark.parametrize(
    ("body", "options", "code", "cause"),
    [
        (limit(500) + "work()", [], 1, "File too large"),
        (limit(500) + "work(); sys.exit(5)", [], 5, "File too large"),
        (limit(0) + "work()", [], 1, "could not save its figures"),  # nor say why
        (
            limit(20_000) + "for _ in range(20_000): os.stat('job.py')",
            ["--io"],
            1,
            "trace could not be written",
        ),
    ],
)
def test_figures_that_could_not_be_saved_fail_the_recording(body, options, code, cause, tmp_path):
    assert cause in record(tmp_path, body, *options, code=code).stderr
    assert manifest(tmp_path / "run")["recordings"][0]["lost_figures"]
    assert_clean(tmp_path / "run")


def test_a_trace_fails_the_recording_when_there_is_no_room_even_to_say_why(tmp_path):
    body = limit(0) + "open('/etc/passwd').close()"
    command = ["record", "--io", "--dir", tmp_path, "--stage", "s", "--", sys.executable, "-c", body]
    assert "could not save its figures" in stagescope(*command, code=1).stderr


def test_a_manifest_that_could_not_be_saved_fails_the_recording(tmp_path):
    body = "import resource; resource.prlimit(os.getppid(), resource.RLIMIT_FSIZE, (0, 0))"
    assert "stagescope.json: cannot be written: File too large" in record(tmp_path, body, code=1).stderr
    assert statuses(tmp_path) == ["partial"]


@pytest.mark.parametrize(("number", "output"), [("1", ""), ("2", ""), ("3+", "ran\n")])
def test_a_lock_that_cannot_be_taken_is_an_error(number, output, tmp_path):
    fault = ["-e", f"inject=flock:error=ENOLCK:when={number}"]
    result = under_strace(tmp_path, fault, "record", "--dir", "run", "--stage", "s", "--", "echo", "ran")
    assert (result.returncode, result.stdout) == (1, output)
    assert "cannot be locked: No locks available" in result.stderr


CHILD = (
    "import subprocess\nif len(sys.argv) == 1: subprocess.run([sys.executable, 'job.py', 'child'])\nwork()"
)


@pytest.mark.parametrize("cache", ["job.py/unwritable", "deleted"])
def test_the_cache_plays_no_part(cache, tmp_path):
    body = "import shutil; shutil.rmtree('deleted', ignore_errors=True)\n" + CHILD
    assert record(tmp_path, body, env={"XDG_CACHE_HOME": str(tmp_path / cache)}).stderr == ""
    assert appends(tmp_path) == 20


@pytest.mark.parametrize("name", [os.fsdecode(b"caf\xe9"), "a:b c"], ids=["not UTF-8", "colon"])
def test_any_folder_name_works(name, tmp_path):
    folder = tmp_path / name
    folder.mkdir()
    env = {"TMPDIR": str(folder)}
    assert record(folder, "work(1)", env=env).stderr == ""
    write(folder / "job.py", "from daffodil.daf import Daf; Daf().append({'a': 1}); Daf().append({'a': 1})")
    command = ["record", "--dir", folder / "run", "--stage", "s", "--replace", "--io"]
    assert stagescope(*command, "--", sys.executable, "job.py", cwd=folder, env=env).stderr == ""
    assert (sorted(os.listdir(folder)), os.listdir(tmp_path)) == (["job.py", "run"], [name])
    assert manifest(folder / "run")["recordings"][0]["traces"]
    assert_clean(folder / "run")
    assert (appends(folder), statuses(folder)) == (2, ["complete"])


def test_a_recording_inside_another_keeps_to_itself(tmp_path):
    inner = [PROGRAM, "record", "--dir", "inner/run", "--stage", "s", "--", sys.executable, "job.py", "inner"]
    record(tmp_path, f"import subprocess\nwork(1) if sys.argv[1:] else (work(), subprocess.run({inner}))")
    assert (appends(tmp_path), appends(tmp_path / "inner")) == (10, 1)


def test_processes_that_outlive_the_command(tmp_path):
    late = "from daffodil.daf import Daf; Daf().append({'a': 1}); print('unharmed')"
    script = "from daffodil.daf import Daf; import os, subprocess, sys; Daf().append({'a': 1})\n"
    script += "open('begun', 'w').close(); input(); Daf().append({'a': 1})\n"
    write(tmp_path / "job.py", script + f"subprocess.run([sys.executable, '-c', {late!r}])")
    os.mkfifo(tmp_path / "begun")
    shell = f"exec 3<&0; {sys.executable} job.py <&3 & cat begun"
    command = [PROGRAM, "record", "--dir", "run", "--stage", "s", "--", "sh", "-c", shell]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as recorder:
        assert (recorder.wait(), statuses(tmp_path)) == (0, ["partial"])
        output, errors = recorder.communicate("\n")
    assert output == "unharmed\n" and "left processes running" in errors and errors.count("\n") == 1
    assert (appends(tmp_path), statuses(tmp_path)) == (2, ["complete"])
    record(tmp_path, "work()", stage="later")  # which deletes the library that they had to find
    assert_clean(tmp_path / "run")
