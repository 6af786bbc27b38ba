"""The variables through which a recording reaches the processes that it starts, and the names of stages."""

from __future__ import annotations

import os
import sys

FOLDER = "STAGESCOPE_RECORD_DIR"
STAGE = "STAGESCOPE_RECORD_STAGE"  # "=" and the name; empty if each command is a stage of its own
COMMAND_PID = "STAGESCOPE_RECORD_COMMAND"
PARENT_STAGE = "STAGESCOPE_PARENT_STAGE"
STAGE_OUTSIDE = "STAGESCOPE_STAGE_OUTSIDE"  # in a block of a repeat, "=" and what STAGE was outside it
PARENT_SCRIPT = "STAGESCOPE_PARENT_SCRIPT"

# Only `stagescope record` sets these. The first is absent on other hosts, and both once the recording has ended.
SCRATCH = os.environ.get("STAGESCOPE_RECORD_SCRATCH", "")
STAGING = os.environ.get("STAGESCOPE_RECORD_STAGING", "")
TIMING = os.environ.get("STAGESCOPE_TIMING_FILE", "")  # instead of the others, in a repeat

HOOK_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "hook")
WORKER_MODULES = ("joblib.externals.loky.", "loky.", "ipykernel")


def stored(stage: str) -> str:
    """On one line, and without the space that a profile's table would drop."""
    valid = stage.encode(errors="replace").decode()
    return "".join(
        " " if c != "\t" and (c < " " or "\x7f" <= c <= "\x9f" or c in "\u2028\u2029") else c for c in valid
    ).strip()


def program() -> str:
    """The script's path, the module's name or the code that this Python was given."""
    given = getattr(sys, "argv", [""])
    original = getattr(sys, "orig_argv", None)
    if given[0] not in ("-m", "-c") or not original:
        return str(given[0])
    word: str = original[-len(given)]
    return word.partition(given[0][1])[2] if word.startswith("-") else word


def is_worker() -> bool:
    """Whether another Python started this one to do some of its work."""
    kind = getattr(sys, "argv", [""])[0]
    if kind == "-m":
        return program().startswith(WORKER_MODULES)
    return kind == "-c" and bool(os.environ.get(PARENT_STAGE))


def only_serves_workers() -> bool:
    """Such a process does none of the program's work, and lives as long as its parent."""
    return getattr(sys, "argv", [""])[0] == "-c" and any(
        f".{name} import main" in program() for name in ("resource_tracker", "forkserver")
    )


def first_plain_argument(arguments: list[str]) -> str:
    """A short word such as "load". What follows an option may be its value, and so a secret."""
    for word in arguments:
        if word.startswith("-") and "=" in word:
            continue
        letters = word.replace("_", "").replace("-", "")
        is_word = letters.rstrip("0123456789").isalpha() and sum(map(str.isdigit, word)) <= 2
        is_plain = is_word and word[0] != "-" and len(word) <= 24 and (word.islower() or word.istitle())
        return word if is_plain else ""
    return ""


def stage_variable() -> str:
    """In a repeat a block only labels files. What it starts is in its time already, and keeps its own stage."""
    outside = os.environ.get(STAGE_OUTSIDE) if TIMING else None
    return outside[1:] if outside else os.environ.get(STAGE, "")


def stage_of_workers() -> str | None:
    """That which a worker would be told if it started now."""
    told = stage_variable() or os.environ.get(PARENT_STAGE)
    return told[1:] if told else None


def given_stage() -> str | None:
    """The stage that this process was told it belongs to, if any."""
    return stage_of_workers() if stage_variable() or is_worker() else None


def stage_of_process() -> str:
    given = given_stage()
    if given is not None:
        return given
    if os.environ.get("DAFFODIL_PROFILE_STAGE"):
        return stored(os.environ["DAFFODIL_PROFILE_STAGE"])
    arguments = getattr(sys, "argv", [""])
    if arguments[0] in ("", "-", "-c"):
        return "python"
    return stored(f"{os.path.basename(program().rstrip('/'))} {first_plain_argument(arguments[1:])}")


def python_path_without_hook() -> str:
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return os.pathsep.join(entry for entry in entries if entry != HOOK_FOLDER)


def python_path_with_hook() -> str:
    others = python_path_without_hook()
    return HOOK_FOLDER + os.pathsep + others if others else HOOK_FOLDER


def claim(name: str) -> bool:
    """True for the first process of `stagescope record` that asks."""
    try:
        os.close(
            os.open(os.path.join(SCRATCH or os.devnull, name), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        )
    except OSError:
        return False
    return True
