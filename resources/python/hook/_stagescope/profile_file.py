"""Writes one process's profile, atomically, in Daffodil's own format."""

from __future__ import annotations

import os
import re
import socket
import sys
import time
from collections.abc import Callable

from daffodil.lib import daf_profile

from _stagescope import scratch

FOLDER = os.environ["STAGESCOPE_RECORD_DIR"]
OWN_FOLDER = os.path.join(scratch.STAGING, "profiles")  # names this recording's profiles, until it ends
STAGE = os.environ["STAGESCOPE_RECORD_STAGE"]
PARTIAL_MARK = "Partial, as a process left only a snapshot, for stage:"  # as in model/daffodil/caveats.cpp
UNKNOWN_ORIGIN = "(made before profiling)"
TABLE_COUNTS = ("tables", "keyed", "rows_", "cols_")
CELL_BORDER = re.compile(r"(?<!\\)\|")
SITE_MODULE = re.compile(r"\| +([^|]+?):\d+ \|")


def with_rows_edited(text: str, edit: Callable[[dict[str, str]], None]) -> str:
    lines = text.split("\n")
    header: list[str] = []
    for number, line in enumerate(lines):
        if not line.startswith("|"):
            header = []
            continue
        cells = CELL_BORDER.split(line)[1:-1]
        if not header:
            header = [cell.strip() for cell in cells]
        elif line.strip("|:- ") and len(cells) == len(header):
            row = dict(zip(header, map(str.strip, cells)))
            edit(row)
            padded = (f" {row[name]} ".rjust(len(cell)) for name, cell in zip(header, cells))
            lines[number] = f"|{'|'.join(padded)}|"
    return "\n".join(lines)


def main_script() -> str:
    """A spawned worker runs it as __mp_main__."""
    files = (getattr(sys.modules.get(name), "__file__", None) for name in ("__mp_main__", "__main__"))
    return next(filter(None, files), SCRIPT)


def unused_path() -> str:
    stage = re.sub(r"[^A-Za-z0-9_.-]", "_", STAGE)[:40] or "run"
    attempt = 1
    while True:
        suffix = f"-{attempt}" if attempt > 1 else ""
        path = os.path.join(
            FOLDER, f"daffodil_profile_{stage}{suffix}_{socket.gethostname()}_{os.getpid()}.md"
        )
        if not os.path.exists(path):
            return path
        # The pid has been used before, as after exec. Only the second they start in tells the two apart.
        if time.time() - os.path.getmtime(path) < 1:
            time.sleep(1.01 - time.time() % 1)
        attempt += 1


class ProfileFile:
    def __init__(self, forked: bool, keep_if_idle: bool) -> None:
        self.seconds_before_profiler = 0.0
        self.forked = forked
        self.keep_if_idle = keep_if_idle
        self.path = unused_path()
        self.draft_name = f".{os.path.basename(scratch.FOLDER)}-{socket.gethostname()}-{os.getpid()}"
        self.written = False
        self.modules_reported: set[str] = set()

    def is_worker(self) -> bool:
        parent_process = getattr(sys.modules.get("multiprocessing"), "parent_process", None)
        return self.forked or bool(parent_process and parent_process())

    def correct(self, row: dict[str, str]) -> None:
        if "pid" in row:
            row["seconds"] = f"{float(row['seconds']) + self.seconds_before_profiler:.3f}"
        # A worker's tables of unknown origin came from its parent, which counts them. Calls on them stay.
        if row.get("how") == UNKNOWN_ORIGIN and self.is_worker():
            row.update((name, "0") for name in list(row) if name.startswith(TABLE_COUNTS))
        for name in ("site", "created_at"):
            if row.get(name, "").startswith("__mp_main__:") and main_script():
                script = os.path.basename(main_script()).replace("|", "\\|")
                row[name] = row[name].replace("__mp_main__", script)

    def save(self, final: bool) -> None:
        if os.path.exists(OWN_FOLDER):
            self.write(os.path.join(OWN_FOLDER, self.draft_name), final)
        elif final and self.written and os.path.exists(self.path):
            # The recording has ended. Its list of files is closed, but one on the list may still be finished.
            self.write(os.path.join(FOLDER, self.draft_name), final)

    def write(self, draft: str, final: bool) -> None:
        with open(daf_profile.dump(draft), encoding="utf-8") as file:
            text = with_rows_edited(file.read(), self.correct)
        modules = set(SITE_MODULE.findall(text.rpartition("\n## sites\n")[2]))
        if not modules and not self.keep_if_idle:
            os.remove(draft)
            return
        with open(draft, "w", encoding="utf-8") as file:
            file.write(text if final else f"{PARTIAL_MARK} {STAGE}\n\n{text}")
        if not self.written and FOLDER != OWN_FOLDER:
            open(os.path.join(OWN_FOLDER, os.path.basename(self.path)), "w").close()
        os.replace(draft, self.path)
        self.written = True
        self.report_sources(modules - self.modules_reported)

    def report_sources(self, modules: set[str]) -> None:
        script = main_script()
        for module in modules:
            path = (
                script
                if module == os.path.basename(script)
                else getattr(sys.modules.get(module), "__file__", None)
            )
            if path:
                scratch.append("sources", f"{module}\0{os.path.join(STARTED_IN, path)}\0")
                self.modules_reported.add(module)


# Python drops __main__.__file__ before exit handlers run, and the program may change folder.
SCRIPT: str = getattr(sys.modules.get("__main__"), "__file__", None) or ""
STARTED_IN = os.getcwd()
