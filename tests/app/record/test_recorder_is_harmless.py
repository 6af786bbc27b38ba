"""A recorded program does what it does alone."""

import os
import signal
import subprocess
import sys

import pytest
from program import PROGRAM, rows, write
from recording import DAF, assert_unchanged, recorded, view

PROGRAMS = {
    "a traceback through a method": (DAF + "Daf(cols=['a'], lol=[[1]]).select_where(lambda row: 1 / 0)", 1),
    "a traceback through an import": ("import json.missing", 1),
    "a traceback from a hooked function": ("import os\nos.execv('/missing', ['x'])", 1),
    "a warning's line": (
        DAF
        + "import warnings\nwarnings.simplefilter('always')\nDaf(cols=['a'], lol=[[1]]).split_where(bool)",
        0,
    ),
    "the stack of a callback": (
        DAF
        + "import traceback\nDaf(cols=['a'], lol=[[1]]).select_where(lambda row: traceback.print_stack())",
        0,
    ),
    "pickles and copies of functions": (
        DAF
        + "import copy, os, pickle\nfor f in (os._exit, os.fork, Daf.append, Daf.select_where, Daf.buff_to_file):\n"
        "    print(pickle.loads(pickle.dumps(f)) == f, copy.deepcopy(f) == f, f.__name__, f.__module__)",
        0,
    ),
    "inspection": (
        DAF + "import inspect, os, weakref\nfor f in (Daf.append, Daf().append, Daf.from_lod, os.execv):\n"
        "    print(inspect.signature(f), inspect.isfunction(f), inspect.ismethod(f), inspect.isbuiltin(f), f.__doc__)\n"
        "table = Daf(cols=['a'])\nweakref.WeakMethod(table.append)()([1]), Daf.append.__call__(table, [2])\n"
        "print(table.lol, len(inspect.getsource(Daf.append)), os.execve in os.supports_fd)",
        0,
    ),
    "mocks": (
        DAF
        + "import time\nfrom unittest import mock\nwith mock.patch.object(Daf, 'append', autospec=True) as append:\n"
        "    Daf().append([1])\nprint(len(append.call_args.args), mock.create_autospec(Daf).col('a') is not None)\n"
        "with mock.patch('builtins.open') as opened, mock.patch('os.replace') as moved:\n    time.sleep(0.5)\n"
        "print(opened.mock_calls, moved.mock_calls)",
        0,
    ),
    "threads, hooks and descriptors": (
        DAF + "import gc, os, sys, threading, time\nDaf(), time.sleep(0.3)\n"
        "print(len(sys._current_frames()), threading.enumerate()[0].name, sys.getswitchinterval(), sys.getprofile(), gc.isenabled())\n"
        "print([type(finder) for finder in sys.meta_path], sorted(os.listdir('/proc/self/fd')))",
        0,
    ),
    "tables are freed at once": (
        DAF + "import sys\nclass Mine(Daf):\n    def __del__(self): print('freed', len(self))\n"
        "table = Mine(cols=['a']); table.append([1]); print(sys.getrefcount(table), sys.getrefcount(table.lol)); del table; print('after')",
        0,
    ),
    "a subclass that computes its rows": (
        DAF
        + "class Lazy(Daf):\n    lol = property(lambda self: print('loading') or [], lambda self, rows: None)\nLazy().columns()",
        0,
    ),
    "a fork has one thread": (
        "import os, time\ntime.sleep(0.05)\nos.register_at_fork(after_in_parent=lambda: print(len(os.listdir('/proc/self/task'))))\n"
        "os.fork() or os._exit(0)\nos.wait()",
        0,
    ),
    "closed descriptors": (
        DAF
        + "import os, signal, time\nsignal.signal(signal.SIGUSR1, lambda *_: None)\nos.closerange(3, 1000)\n"
        "files = [os.open(f'f{n}', os.O_RDWR | os.O_CREAT | os.O_TRUNC) for n in range(300)]\n"
        "os.kill(os.getpid(), signal.SIGUSR1); time.sleep(0.4)\nprint(sum(os.fstat(file).st_size for file in files))",
        0,
    ),
    "a daemon thread inside a call at exit": (
        DAF + "import threading, time\ntable = Daf(cols=['a'], lol=[[1]] * 50)\n"
        "def spin():\n    while True: table.select_where(lambda row: time.sleep(0))\n"
        "threading.Thread(target=spin, daemon=True).start(); time.sleep(0.1)",
        0,
    ),
    "Ctrl-C inside a call": (
        DAF
        + "import os\ntry: Daf(cols=['a'], lol=[[1]] * 9).select_where(lambda row: os.kill(os.getpid(), 2))\n"
        "except KeyboardInterrupt: print('caught')",
        0,
    ),
    "help": (
        DAF
        + "import os, pydoc\nfor thing in (Daf, Daf.append, os.fork):\n    print(pydoc.getdoc(thing), pydoc.render_doc(thing).count('\\n'))",
        0,
    ),
    "a child that a thread forks ends with that thread": (
        "import warnings; warnings.simplefilter('ignore')  # that of forking with threads has the pid\n"
        "import os, threading\ndef fork():\n    if child := os.fork():\n        print(os.waitpid(child, 0)[1])\n"
        "thread = threading.Thread(target=fork); thread.start(); thread.join()",
        0,
    ),
    "a wrong call of a hooked function": (
        "import os\nfor wrong in ((1, 2), ('x',), ()):\n    try: os._exit(*wrong)\n    except TypeError as error: print(error)",
        0,
    ),
    "an exit status given by keyword": ("import os\nos._exit(status=3)", 3),
    "the files that a tracer is told of": (
        "import os, sys\nseen = set()\nsys.settrace(lambda frame, *_: seen.add(frame.f_code.co_filename))\n"
        "import colorsys\nos.fork() or os._exit(0)\nos.wait(); sys.settrace(None)\n"
        "print(sorted(file for file in seen if file[0] != '<'))",
        0,
    ),
    "a module that is reloaded": (
        DAF + "import daffodil.daf, importlib\nprint(len(importlib.reload(daffodil.daf).Daf(lol=[[1]])))",
        0,
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_program_cannot_tell(name, tmp_path):
    source, code = PROGRAMS[name]
    assert_unchanged(tmp_path, source + "\n", code)
    assert view(tmp_path, "stages", "stage")["s"]["status"] == ("failed" if code else "complete")


@pytest.mark.parametrize("send", [os.killpg, os.kill])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_runs_its_handler_once(tmp_path, send, number):
    source = (
        f"import os, select, signal\nsignal.signal({number}, lambda *_: os.write(1, b'handled\\n'))\n"
        "os.write(1, b'\\n')\nwhile not select.select([0], [], [], 0.05)[0]: pass\n"
    )
    command = [
        PROGRAM,
        "record",
        "--dir",
        tmp_path / "run",
        "--",
        sys.executable,
        write(tmp_path / "job.py", source),
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True, text=True
    ) as recorder:
        recorder.stdout.readline()
        send(recorder.pid, number)
        assert recorder.stdout.readline() == "handled\n"
        with pytest.raises(subprocess.TimeoutExpired):
            recorder.wait(0.3)  # for a second delivery, if one is on its way
        assert recorder.communicate()[0] == ""
    assert recorder.returncode == 0


def test_snapshots_go_on_under_gevent_and_a_held_global_lock(tmp_path):
    source = (
        "from gevent import monkey; monkey.patch_all()\nimport os, sys\n"
        + DAF
        + "Daf().append({'a': 1})\nsys.setswitchinterval(1000)\n"
    )
    source += "os.system('(until grep -qs append run/*.md; do sleep 0.05; done; kill -9 $PPID) &')\nsum(range(10**15))\n"
    recorded(tmp_path, source, code=-9)
    assert [(row["calls"], row["status"]) for row in rows("show", "stages", tmp_path / "run")] == [
        (2, "failed, partial")
    ]


def test_sigterm_saves_everything_even_while_c_code_holds_the_global_lock(tmp_path):
    source = DAF + "import os\nDaf()\nos.system('(sleep 0.1; kill $PPID) &')\nsum(range(10**15))\n"
    recorded(tmp_path, source, code=-signal.SIGTERM)
    assert [(row["calls"], row["status"]) for row in rows("show", "stages", tmp_path / "run")] == [
        (1, "failed")
    ]


def test_an_interpreter_that_cannot_load_the_extension_runs_and_its_stage_says_why(tmp_path):
    source = "import glob, os, subprocess, sys\n"
    source += "[library] = glob.glob(os.environ['STAGESCOPE_RECORD_STAGING'] + '/recorder/*/*.so')\nos.remove(library)\n"
    source += "open(library, 'w').write('x' * 999)\nsubprocess.run([sys.executable, '-c', 'print(6 * 7)'])\n"
    result = recorded(tmp_path, source)
    assert (
        result.stdout == "42\n" and "Stage s lacks figures: the recorder could not be loaded" in result.stderr
    )
    assert view(tmp_path, "stages", "stage")["s"]["status"] == "partial"
    assert "invalid ELF header" in rows("show", "problems", tmp_path / "run")[0]["cause"]


def test_a_subinterpreter_runs_and_its_stage_says_that_it_lacks_that_work(tmp_path):
    source = "import _xxsubinterpreters as interpreters\ninterpreters.run_string(interpreters.create(), 'print(42)')\n"
    if sys.version_info >= (3, 13):
        source = source.replace("_xxsubinterpreters", "_interpreters")
    result = recorded(tmp_path, source)
    assert result.stdout == "42\n" and "subinterpreter" in result.stderr
    assert view(tmp_path, "stages", "stage")["s"]["status"] == "partial"


def test_sigterm_ends_a_program_that_is_stuck_in_a_fork(tmp_path):
    source = "import os, time\nos.register_at_fork(before=lambda: (os.kill(os.getpid(), 15), time.sleep(999)))\nos.fork()\n"
    recorded(tmp_path, source, code=-signal.SIGTERM)
