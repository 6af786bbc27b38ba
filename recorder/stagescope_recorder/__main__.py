"""`python -m stagescope_recorder`, which records where Stagescope itself is not installed."""

import argparse
import os
import signal
import sys

from stagescope_recorder import _settings


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m stagescope_recorder",
        usage="%(prog)s [--dir DIR] [--stage STAGE] (SCRIPT | -m MODULE | -c CODE | -- COMMAND) [ARGUMENT...]",
        description="Records a Python program, or each Python that a command starts, for Stagescope.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--dir",
        default=os.environ.get("DAFFODIL_PROFILE_DIR") or "profile_run",
        help="the run's folder; made if missing",
    )
    parser.add_argument("--stage", help="the stage's name; otherwise each Python command is a stage")
    words = sys.argv[1:]
    own = 0
    while own < len(words) and words[own].partition("=")[0] in ("--dir", "--stage", "--help", "-h"):
        own += 2 if words[own] in ("--dir", "--stage") else 1
    options = parser.parse_args(words[:own])
    command = (
        words[own + 1 :] if words[own : own + 1] == ["--"] else words[own:] and [sys.executable, *words[own:]]
    )
    if not command:
        parser.error("name a script, a module or a command to record")
    try:
        os.makedirs(options.dir, exist_ok=True)
        variables = {
            "PYTHONPATH": _settings.python_path_with_hook(),
            "DAFFODIL_PROFILE": "0",  # Daffodil's own mode would print a report and write a second file
            _settings.FOLDER: os.path.abspath(options.dir),
            _settings.STAGE: "" if options.stage is None else "=" + _settings.stored(options.stage),
            _settings.COMMAND_PID: str(os.getpid()),
        }
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and the command would too
            signal.signal(number, signal.SIG_DFL)
        os.execvpe(command[0], command, {**os.environ, **variables})
    except OSError as error:
        sys.exit(f"stagescope_recorder: {error.filename or command[0]}: {error.strerror}.")


main()
