"""The recorder as pip installs it, with no Stagescope at work."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from manual import run_commands_of
from program import ROOT, python, rows, stagescope, write
from recording import DAF, processes_in

WORK = (
    DAF + "def work(n):\n    table = Daf(cols=['a'])\n    for i in range(n - 1):\n        table.append([i])\n"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(ROOT / "recorder", folder / "repository/recorder")
    committing = "git init -q && git add . && git -c user.name=a -c user.email=a@a.invalid commit -qm a"
    subprocess.run(committing, shell=True, cwd=folder / "repository", check=True)
    source = f"git+{folder.as_uri()}/repository#subdirectory=recorder"
    python(
        "-m",
        "pip",
        "wheel",
        "--no-build-isolation",
        "--no-deps",
        "-q",
        "-w",
        folder,
        source,
        env={"CC": "ccache gcc", "CXX": "ccache g++"},
    )
    [wheel] = folder.glob("*-cp310-abi3-*.whl")
    python("-m", "pip", "install", "-q", "--no-index", "--target", folder / "site", wheel)
    return folder / "site"


@pytest.fixture(autouse=True)
def installed(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.chdir(tmp_path)


def stages(*paths):
    return {
        row["stage"]: (row["calls"], row["processes"], row["status"])
        for row in rows("show", "stages", *paths)
    }


def test_the_extension_brings_its_own_cpp_library_and_exports_one_name(site):
    [library] = site.glob("stagescope_recorder/*.so")
    assert "libstdc++" not in subprocess.check_output(["ldd", library], text=True)
    assert (
        subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
        == "PyInit__native\n"
    )


def test_the_commands_of_the_guide_to_remote_workers_run(tmp_path):
    stagescope("sample", "sample")
    run_commands_of("docs/remote.md", tmp_path / "sample")
    assert list(stages("sample/fetched", "--recursive")) == ["ballots load", "clean"]


def test_it_records_a_script_a_module_and_a_command(tmp_path):
    write(
        tmp_path / "job.py",
        WORK + "import sys\nwork(int(sys.argv[-1]))\nprint(sys.argv[1:])\nsys.exit(sys.argv[-1] == '9')\n",
    )
    assert python("-m", "stagescope_recorder", "job.py", "--dir", "3") == "['--dir', '3']\n"
    python("-m", "stagescope_recorder", "--stage", "named", "-m", "job", "5")
    python("-m", "stagescope_recorder", "--", "sh", "-c", f"{sys.executable} job.py load 7")
    assert (
        subprocess.run([sys.executable, "-m", "stagescope_recorder", "--stage=bad", "job.py", "9"]).returncode
        == 1
    )
    assert stages("profile_run") == {
        "job.py": (3, 1, "complete"),
        "named": (5, 1, "complete"),
        "job.py load": (7, 1, "complete"),
        "bad": (9, 1, "failed"),
    }
    assert "Counted calls: 24." in python("-m", "daffodil.lib.daf_profile", "combine", "profile_run")


HANDLER = """
import os, shutil, signal, sys
from stagescope_recorder import stage

def handler(request):
    with stage("score", dir="scratch" + sys.argv[1]):
        work(10)
    shutil.copytree("scratch" + sys.argv[1], f"bucket/{sys.argv[1]}-{request}")

variables = dict(os.environ)
work(1000)
for request in range(3):
    handler(request)
    work(1000)
assert dict(os.environ) == variables and len(os.listdir("/proc/self/task")) == 1
os.kill(os.getpid(), signal.SIGKILL)  # a frozen sandbox is never given the chance to exit
"""


def test_a_handlers_figures_are_whole_when_its_block_ends(tmp_path):
    script = write(tmp_path / "handler.py", WORK + HANDLER)
    sandboxes = [subprocess.Popen([sys.executable, script, str(number)]) for number in range(3)]
    assert [sandbox.wait() for sandbox in sandboxes] == [-signal.SIGKILL] * 3
    # Sandboxes share their host's name and their pids, and may start in the same second.
    started = {sandbox.pid: None for sandbox in sandboxes}
    for file in (tmp_path / "bucket").rglob("*.*"):
        text = file.read_text()
        for pid in started:
            text = text.replace(f"| {pid} |", "| 8 |").replace(f'"pid":{pid},', '"pid":8,')
        file.write_text(text)
    assert {row["pid"] for row in rows("show", "processes", "bucket", "--recursive")} == {8}
    assert stages("bucket", "--recursive") == {"score": (90, 3, "complete")}


def test_the_tasks_of_a_dask_cluster_are_recorded_by_their_own_stages(tmp_path):
    source = """
from dask.distributed import Client, LocalCluster
from stagescope_recorder import stage
import time

def task(name, calls):
    with stage(name, dir="run"):
        time.sleep(0.02)
        work(calls)

if __name__ == "__main__":
    with LocalCluster(n_workers=2, threads_per_worker=2, dashboard_address=None, host="127.0.0.1") as cluster:
        with Client(cluster) as client:
            client.gather([client.submit(task, *job, pure=False) for job in [("small", 3), ("large", 50)] * 12])
"""
    python(write(tmp_path / "job.py", WORK + source))
    found = stages("run")
    assert {name: (calls, status) for name, (calls, _, status) in found.items()} == {
        "small": (36, "complete"),
        "large": (600, "complete"),
    }
    assert {row["site"] for row in rows("show", "sites", "run")} == {"job.py:3", "job.py:5"}
    ids = [process["id"] for process in processes_in(tmp_path / "run")]
    assert len(ids) == len(set(ids)) >= 2


def test_a_block_records_the_workers_that_it_spawns(tmp_path):
    source = "import concurrent.futures as futures, multiprocessing, stagescope_recorder\nif __name__ == '__main__':\n"
    source += "    with stagescope_recorder.stage('pool'):\n        with futures.ProcessPoolExecutor(1, multiprocessing.get_context('spawn')) as pool:\n"
    python(write(tmp_path / "job.py", WORK + source + "            pool.submit(work, 5).result()\n"))
    assert stages("profile_run") == {"pool": (5, 2, "complete")}


def test_a_folder_that_cannot_be_written_is_named_and_the_program_goes_on(tmp_path):
    source = (
        f"from stagescope_recorder import stage\nwith stage('s', dir='{os.devnull}/run'):\n    print(42)\n"
    )
    result = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "42\n")
    assert f"{os.devnull}/run: the profile could not be written: Not a directory" in result.stderr


def test_blocks_in_many_threads_leave_the_environment_as_the_program_made_it(tmp_path):
    source = """
import os, sys, threading
from stagescope_recorder import stage
sys.setswitchinterval(1e-5)
before = dict(os.environ)
def enter_often():
    for _ in range(40):
        with stage("task"):
            os.environ.copy()
        os.environ.copy()
threads = [threading.Thread(target=enter_often) for _ in range(4)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
with stage("last"):
    os.environ["PYTHONPATH"] += ":/more"
print({name: value.removeprefix(before.get(name, "")) for name, value in os.environ.items() if value != before.get(name, "")})
"""
    result = subprocess.run([sys.executable, "-c", source], text=True, capture_output=True)
    assert (result.stdout, result.stderr) == ("{'PYTHONPATH': ':/more'}\n", "")
