"""Programs that fork, pool and signal, each with the appends it truly makes and the way it ends."""

import signal
import sys
from typing import NamedTuple

from program import rows, stagescope, write

PRELUDE = """
import concurrent.futures, multiprocessing, os, signal, sys, threading, time
from daffodil.daf import Daf

def work(n=10):
    table = Daf(cols=["a"])
    for i in range(n):
        table.append([i])

def fork(child):
    pid = os.fork()
    if pid == 0:
        child()
        os._exit(0)
    assert os.waitpid(pid, 0)[1] == 0

if __name__ == "__main__":
"""


class Case(NamedTuple):
    body: str
    appends: int | None  # None where a signal lands at a random moment
    code: int = 0


CASES = {}
for method in ("fork", "forkserver", "spawn"):
    context = f"work(1000); context = multiprocessing.get_context({method!r})\n"
    CASES[f"{method} processes"] = Case(
        context
        + "all = [context.Process(target=work) for _ in range(4)]\n[p.start() for p in all]; [p.join() for p in all]",
        1040,
    )
    CASES[f"{method} pool"] = Case(
        context + "with context.Pool(2) as pool: pool.map(work, [10] * 4, 1)", 1040
    )
    CASES[f"{method} executor"] = Case(
        context
        + "with concurrent.futures.ProcessPoolExecutor(2, context) as pool: list(pool.map(work, [10] * 4))",
        1040,
    )
CASES |= {
    "os._exit": Case("work(); os._exit(7)", 10, 7),
    "SIGTERM": Case("work(); os.kill(os.getpid(), signal.SIGTERM); work()", 10, -signal.SIGTERM),
    "SIGTERM while busy": Case(
        "threading.Timer(0.03, os.kill, (os.getpid(), signal.SIGTERM)).start()\nwhile True: work()",
        None,
        -signal.SIGTERM,
    ),
    "a handler that exits while busy": Case(
        "signal.signal(signal.SIGALRM, lambda *_: (work(), os._exit(3))); signal.setitimer(0, 0.03)\nwhile True: work()",
        None,
        3,
    ),
    "a handler that passes SIGTERM on": Case(
        "signal.signal(15, lambda *_: (work(), signal.signal(15, signal.SIG_DFL), os.kill(os.getpid(), 15)))\n"
        "os.kill(os.getpid(), 15); time.sleep(60)",
        10,
        -signal.SIGTERM,
    ),
    "fork in a callback": Case("work(); Daf(cols=['a'], lol=[[1]]).select_where(lambda row: fork(work))", 20),
    "fork of a fork": Case("work(); fork(lambda: (work(), fork(work)))", 30),
    "fork beside a busy thread": Case(
        "import warnings; warnings.simplefilter('ignore')  # of forking with threads\n"
        "sys.setswitchinterval(1e-5); table = Daf(); busy = True\n"
        "def spin():\n    while busy: len(table)\n"
        "threading.Thread(target=spin).start(); [fork(work) for _ in range(5)]; busy = False",
        50,
    ),
    "workers that dump": Case(
        "from daffodil.lib import daf_profile\n"
        "work(1000); [fork(lambda: (work(), daf_profile.dump(daf_profile.default_file_name('run')))) for _ in range(4)]",
        1040,
    ),
}


def record(folder, body, *options, code=0, stage="s", **more):
    script = write(folder / "job.py", PRELUDE + "".join(f"    {line}\n" for line in body.splitlines()))
    command = ["record", "--dir", "run", "--stage", stage, *options, "--", sys.executable, script.name]
    return stagescope(*command, cwd=folder, code=code, **more)


def appends(folder):
    return sum(row["calls"] for row in rows("show", "methods", folder / "run") if row["method"] == "append")


def statuses(folder):
    return [row["status"] for row in rows("show", "stages", folder / "run")]


def check(case, folder):
    result = record(folder, case.body, code=case.code)
    counted, status = appends(folder), statuses(folder)
    assert result.stderr == "", result.stderr
    assert counted == case.appends if case.appends else counted > 0, counted
    assert status == ["failed" if case.code else "complete"], status
