"""`record --io`, on the real DFTracer and the real uv."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from program import rows, stagescope, write
from tracing import PRELOAD
from uv import find_uv_bin
from workers import record

NAMED = {"STAGESCOPE_DFTRACER": str(PRELOAD)}  # for commands with no Python

PRELUDE = """
import concurrent.futures, multiprocessing, os, signal, subprocess, sys, threading

def read(name="data.bin"):
    descriptor = os.open(name, os.O_RDONLY)
    os.read(descriptor, 1000)
    os.close(descriptor)

def read_and_exit():
    read()
    os._exit(0)

def read_and_stick(ready):
    read()
    ready.release()
    sum(range(10**15))

if __name__ == "__main__":
"""


def by(key, *arguments):
    return {row[key]: row for row in rows(*arguments)}


def trace(folder, *command, **options):
    """Records a command beside a data.bin of 1,000 bytes."""
    (folder / "data.bin").write_bytes(b"x" * 1000)
    return stagescope("record", "--io", "--dir", "run", "--stage", "s", "--", *command, cwd=folder, **options)


def trace_python(folder, body, **options):
    write(folder / "job.py", PRELUDE + "".join(f"    {line}\n" for line in body.splitlines()))
    return trace(folder, sys.executable, "job.py", **options)


def bytes_read(folder):
    """However its processes ended, none of the traces may look cut."""
    assert "cut short" not in stagescope("show", "problems", folder / "run").stdout
    return by("file", "show", "io-files", folder / "run")["data.bin"]["bytes_read"]


def new_environment(folder):
    """Returns its site-packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return next(folder.glob("lib/*/site-packages"))


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_record_traces_pool_workers_and_not_itself(method, tmp_path):
    body = "import pathlib; file = pathlib.Path('data.bin'); file.write_bytes(b'x' * 1000); time.sleep(0.4); work()\n"
    body += f"with multiprocessing.get_context({method!r}).Pool(2) as pool: pool.map(pathlib.Path.read_bytes, [file] * 4, 1)"
    assert record(tmp_path, body, "--io", stage="étape 1").stderr == ""
    files = by("file", "show", "io-files", tmp_path / "run", "--stage", "étape 1")
    assert (files["data.bin"]["bytes_read"], files["data.bin"]["bytes_written"]) == (4000, 1000)
    assert not [name for name in files if "stagescope-record-" in name]
    (stage,) = rows("show", "stages", tmp_path / "run")
    assert stage["calls"] == 11 and stage["io_seconds"] > 0

    record(tmp_path, "work()", "--replace", stage="étape 1")
    assert not list((tmp_path / "run").glob("*.pfw*"))


def test_record_says_when_dftracer_is_missing(tmp_path):
    command = ["record", "--io", "--dir", tmp_path / "run", "--stage", "s", "--", "/bin/true"]
    assert "pip install dftracer" in stagescope(*command, env={"PATH": str(tmp_path)}, code=1).stderr
    assert not (tmp_path / "run").exists()


# Each is a program that never imports Daffodil, how often it reads data.bin, and its exit status.
ENDINGS = {}
for method in ("fork", "forkserver", "spawn"):
    context = f"read(); context = multiprocessing.get_context({method!r})\n"
    ENDINGS |= {
        f"{method} pool": (
            context + "with context.Pool(2) as pool: pool.map(read, ['data.bin'] * 4, 1)",
            5,
            0,
        ),
        f"{method} executor": (
            context + "with concurrent.futures.ProcessPoolExecutor(2, context) as pool:\n"
            "    list(pool.map(read, ['data.bin'] * 4))",
            5,
            0,
        ),
        f"{method} worker that calls os._exit": (
            context + "worker = context.Process(target=read_and_exit); worker.start(); worker.join()",
            2,
            0,
        ),
        f"{method} worker terminated inside C code": (
            context
            + "ready = context.Semaphore(0)\nworker = context.Process(target=read_and_stick, args=[ready])\n"
            "worker.start(); ready.acquire(); worker.terminate(); worker.join(); assert worker.exitcode == -15",
            2,
            0,
        ),
    }
ENDINGS |= {
    "SIGTERM": ("read(); os.kill(os.getpid(), 15)", 1, -signal.SIGTERM),
    "SIGKILL": ("read(); os.kill(os.getpid(), 9)", 1, -signal.SIGKILL),
    "exec of another program": ("read(); os.execlp('true', 'true')", 1, 0),
    "exec of itself": (
        "read()\nif len(sys.argv) < 3: os.execv(sys.executable, [sys.executable, *sys.argv, 'again'])",
        3,
        0,
    ),
    "exec that fails": ("read()\ntry: os.execv('missing', ['missing'])\nexcept OSError: read()", 2, 0),
    "subprocess that cannot start": (
        "read()\ntry: subprocess.run('./missing')\nexcept OSError: read()",
        2,
        0,
    ),
    "subprocess that is first to name the file": ("subprocess.run(['true', 'data.bin']); read()", 1, 0),
    "child that makes one call": (
        "file = os.open('data.bin', os.O_RDONLY)\nif os.fork() == 0: os.read(file, 1000); os._exit(0)\nos.wait()",
        1,
        0,
    ),
    "every descriptor closed": ("read(); os.closerange(3, 1024); read()", 2, 0),
    "Python that ignores the hook": (
        "subprocess.run([sys.executable, '-E', '-c', 'import job; job.read(); job.os.kill(job.os.getpid(), 15)'])",
        1,
        0,
    ),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_each_read_is_kept_once_however_its_process_ends(name, tmp_path):
    body, reads, code = ENDINGS[name]
    assert trace_python(tmp_path, body, code=code).stderr == ""
    assert bytes_read(tmp_path) == 1000 * reads


def test_a_worker_that_is_terminated_before_the_hook_starts(tmp_path):
    # Python runs .pth files before sitecustomize.
    write(
        new_environment(tmp_path / "env") / "end.pth",
        "import os; open('data.bin').read(); os.kill(os.getpid(), 15)",
    )
    trace_python(tmp_path, "assert subprocess.run(['env/bin/python', '-c', '']).returncode == -15")
    assert bytes_read(tmp_path) == 1000


def test_a_profiled_process_keeps_both_kinds_of_figure_across_exec(tmp_path):
    (tmp_path / "data.bin").write_bytes(b"x" * 1000)
    assert record(tmp_path, "work(); open('data.bin').read(); os.execlp('true', 'true')", "--io").stderr == ""
    assert (rows("show", "stages", tmp_path / "run")[0]["calls"], bytes_read(tmp_path)) == (11, 1000)


@pytest.mark.parametrize("successor", ["true", "sh -c :"])
def test_a_shell_keeps_its_calls_before_exec(successor, tmp_path):
    trace(tmp_path, "sh", "-c", f"read line < data.bin; exec {successor}", env=NAMED)
    assert by("file", "show", "io-files", tmp_path / "run")["data.bin"]["calls"] > 0


def test_a_command_with_no_calls_leaves_no_trace(tmp_path):
    trace(tmp_path, "true", env=NAMED)
    assert not list((tmp_path / "run").glob("*.pfw*"))


def test_the_trace_never_lands_in_a_file_of_the_program(tmp_path):
    trace(tmp_path, "sh", "-c", "exec 3> low; echo mine >&3", env=NAMED)
    assert (tmp_path / "low").read_text() == "mine\n"
    shutil.rmtree(tmp_path / "run")
    body = (
        "file = os.open('all', os.O_WRONLY | os.O_CREAT); [os.dup2(file, n) for n in range(3, 400)]; read()"
    )
    trace_python(tmp_path, body)
    assert ((tmp_path / "all").read_text(), bytes_read(tmp_path)) == ("", 1000)


def test_forks_beside_threads_that_do_io_do_not_hang(tmp_path):
    body = """
def spin():
    while busy: read("job.py")
busy = True; [threading.Thread(target=spin).start() for _ in range(8)]
for _ in range(100):
    if os.fork() == 0: read_and_exit()
    os.wait()
busy = False"""
    trace_python(tmp_path, body)
    assert bytes_read(tmp_path) == 100_000


def test_a_signal_handler_may_do_io_in_the_middle_of_other_io(tmp_path):
    body = """
signal.set_wakeup_fd(os.open("signals", os.O_WRONLY | os.O_CREAT | os.O_NONBLOCK))
signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
while os.path.getsize("signals") < 200: read()
signal.setitimer(signal.ITIMER_REAL, 0); print(signal.pthread_sigmask(signal.SIG_BLOCK, []))"""
    assert trace_python(tmp_path, body).stdout == "set()\n"
    assert by("file", "show", "io-files", tmp_path / "run")["signals"]["calls"] >= 200


def test_libraries_whose_paths_have_spaces(tmp_path):
    (tmp_path / "my site").symlink_to(PRELOAD.parent)
    env = {
        "STAGESCOPE_DFTRACER": str(tmp_path / "my site" / PRELOAD.name),
    }
    assert "ld.so" not in trace_python(tmp_path, "read(); os.kill(os.getpid(), 9)", env=env, code=-9).stderr
    assert bytes_read(tmp_path) == 1000


JOB = "open('data.bin').read(); print('ran', file=open('runs', 'a'))\n"


@pytest.fixture
def project(tmp_path):
    """The variables for a uv project that alone has DFTracer, in an environment that only uv knows of."""
    write(
        tmp_path / "project/pyproject.toml",
        "[project]\nname = 'job'\nversion = '1'\nrequires-python = '>=3.8'\n",
    )
    (new_environment(tmp_path / "project/hidden") / "dftracer").symlink_to(PRELOAD.parents[1])
    write(tmp_path / "job.py", f"#!/usr/bin/env -S uv run --project project --script\n{JOB}").chmod(0o755)
    write(tmp_path / "tools/direct", f"#!{tmp_path}/project/hidden/bin/python\n{JOB}").chmod(0o755)
    for program in (find_uv_bin(), shutil.which("env")):
        (tmp_path / "tools" / Path(program).name).symlink_to(program)
    return {
        "PATH": str(tmp_path / "tools"),
        "UV_PROJECT_ENVIRONMENT": "hidden",
        "UV_OFFLINE": "1",
        "VIRTUAL_ENV": "",
    }


@pytest.mark.parametrize(
    "command",
    [
        "uv run --project project python job.py",
        "uv run --project=project -q job.py python",
        "uv --project project run -m job",
        "env X=1 uv run --project project -- python job.py",
        "env PATH=project/hidden/bin python job.py",
        "./job.py",
        "direct",
        ["/bin/sh", "-c", "uv run --project 'project' python job.py > out 2>&1"],
        ["/bin/sh", "-c", "cd project && uv run python -c \"import os; os.chdir('..'); import job\""],
        ["/bin/sh", "-c", ". project/hidden/bin/activate; python job.py"],
        ["/bin/sh", "-c", 'PATH="project/hidden/bin:$PATH" python job.py'],
    ],
    ids=str,
)
def test_the_dftracer_of_the_commands_own_python_is_found(command, project, tmp_path):
    trace(tmp_path, *(command.split() if isinstance(command, str) else command), env=project)
    assert ((tmp_path / "runs").read_text(), bytes_read(tmp_path)) == ("ran\n", 1000)


@pytest.mark.parametrize(
    "command",
    [
        ["uv", "run", "--no-project", "job.py", "python"],
        ["uv", "run", "--no-project", "--not-known", "job.py", "python"],
        ["/bin/sh", "-c", "false && uv run --project project python job.py"],
        ["/bin/sh", "-c", "echo $(tool) uv run --project project python"],
        ["/bin/echo", "uv", "run", "--project", "project", "python"],
    ],
    ids=str,
)
def test_the_search_runs_nothing_of_the_users(command, project, tmp_path):
    write(tmp_path / "tools/tool", "#!/bin/sh\n: > runs\n").chmod(0o755)
    assert "pip install dftracer" in trace(tmp_path, *command, env=project, code=1).stderr
    assert not (tmp_path / "runs").exists() and not (tmp_path / "project/uv.lock").exists()


def test_a_launcher_that_fails_is_quoted(project, tmp_path):
    write(tmp_path / "project/pyproject.toml", "[project")
    assert (
        "TOML" in trace(tmp_path, "uv", "run", "--project", "project", "job.py", env=project, code=1).stderr
    )


def test_dftracer_2_0_is_refused_by_name(tmp_path):
    # What is read of the real 2.0.3: its version, and the name of the library that it needs.
    write(tmp_path / "site/dftracer/__init__.py", "")
    write(tmp_path / "site/dftracer/_version.py", "__version__ = version = '2.0.3'")
    library = write(
        tmp_path / "site/dftracer/lib/libdftracer_preload.so", "\0libdftracer_core-89dfe98d.so.4.1.0\0"
    )
    for env in ({"PYTHONPATH": str(tmp_path / "site")}, {"STAGESCOPE_DFTRACER": str(library)}):
        assert "is DFTracer 2.0.3" in trace_python(tmp_path, "pass", env=env, code=1).stderr
    assert not (tmp_path / "run").exists()


def test_children_are_traced_when_the_cache_is_deleted_meanwhile(tmp_path):
    script = 'rm -rf "$XDG_CACHE_HOME"; cat data.bin'
    assert "ld.so" not in trace(tmp_path, "sh", "-c", script, env=NAMED).stderr
    assert bytes_read(tmp_path) == 1000
    assert {file.name.split(".", 1)[1] for file in (tmp_path / "run").iterdir()} == {"json", "pfw.gz"}


def test_a_process_that_outlives_the_recording_runs_as_it_would_have(tmp_path):
    for pipe in ("go", "said"):
        os.mkfifo(tmp_path / pipe)
    script = "(read line < go; cat data.bin > said 2>&1) < /dev/null > /dev/null 2>&1 &"
    assert (
        "left processes running" in trace(tmp_path, "sh", "-c", "cat data.bin; " + script, env=NAMED).stderr
    )
    (tmp_path / "go").write_text("now\n")
    assert (tmp_path / "said").read_text() == "x" * 1000


def test_a_temporary_file_keeps_its_mode(tmp_path):
    body = """
flags, here = os.O_TMPFILE | os.O_RDWR, os.open(".", os.O_RDONLY)
for descriptor in os.open(".", flags, 0o640), os.open(".", flags, 0o600, dir_fd=here):
    print(oct(os.fstat(descriptor).st_mode & 0o777))
"""
    assert trace_python(tmp_path, body).stdout.split() == ["0o640", "0o600"]


def test_a_file_opened_with_openat_is_traced(tmp_path):
    trace(tmp_path, "cp", "--reflink=never", "data.bin", "copy.bin", env=NAMED)
    assert by("file", "show", "io-files", tmp_path / "run")["copy.bin"]["bytes_written"] == 1000


@pytest.mark.parametrize("unpacking", [["gunzip"], ["gunzip", "--keep"]])
def test_replacing_a_stage_takes_its_unpacked_traces_too(tmp_path, unpacking):
    trace(tmp_path, "cat", "data.bin", env=NAMED)
    subprocess.run([*unpacking, *(tmp_path / "run").glob("*.gz")], check=True)
    stagescope(
        "record",
        "--io",
        "--replace",
        "--dir",
        "run",
        "--stage",
        "s",
        "--",
        "cat",
        "data.bin",
        cwd=tmp_path,
        env=NAMED,
    )
    assert bytes_read(tmp_path) == 1000
