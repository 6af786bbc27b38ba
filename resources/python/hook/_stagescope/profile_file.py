"""Writes one process's profile, atomically, in Daffodil's own format."""

from __future__ import annotations

import os
import re
import socket
import sys
import time

from daffodil.lib import daf_profile

from _stagescope import scratch

FOLDER = os.environ["STAGESCOPE_RECORD_DIR"]
STAGE = os.environ["STAGESCOPE_RECORD_STAGE"]
PARTIAL_MARK = "Partial, as a process left only a snapshot, for stage:"  # as in model/daffodil/caveats.cpp
UNKNOWN_ORIGIN = "(made before profiling)"
CELL_BORDER = re.compile(r"(?<!\\)\|")
SITE_MODULE = re.compile(r"\| +([^|]+?):\d+ \|")


def without_borrowed_tables(text: str) -> str:
    """A worker's tables of unknown origin came from its parent, which counts them. Calls on them stay."""
    lines = text.split("\n")
    header: list[str] = []
    for number, line in enumerate(lines):
        if line.startswith("## "):
            header = []
        elif line.startswith("|") and not header:
            header = [cell.strip() for cell in CELL_BORDER.split(line)]
        elif "rows_sum" in header and UNKNOWN_ORIGIN in line:
            cells = CELL_BORDER.split(line)
            if cells[header.index("how")].strip() == UNKNOWN_ORIGIN:
                for place, name in enumerate(header):
                    if name.startswith(("tables", "keyed", "rows_", "cols_")):
                        cells[place] = "0 ".rjust(len(cells[place]))
                lines[number] = "|".join(cells)
    return "\n".join(lines)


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
        self.forked = forked
        self.keep_if_idle = keep_if_idle
        self.path = unused_path()
        self.draft = os.path.join(
            FOLDER, f".{os.path.basename(scratch.FOLDER)}-{socket.gethostname()}-{os.getpid()}"
        )
        self.modules_reported: set[str] = set()

    def is_worker(self) -> bool:
        parent_process = getattr(sys.modules.get("multiprocessing"), "parent_process", None)
        return self.forked or bool(parent_process and parent_process())

    def save(self, final: bool) -> None:
        with open(daf_profile.dump(self.draft), encoding="utf-8") as file:
            text = file.read()
        modules = set(SITE_MODULE.findall(text.rpartition("\n## sites\n")[2]))
        if not modules and not self.keep_if_idle:
            os.remove(self.draft)
            return
        if self.is_worker():
            text = without_borrowed_tables(text)
        with open(self.draft, "w", encoding="utf-8") as file:
            file.write(text if final else f"{PARTIAL_MARK} {STAGE}\n\n{text}")
        os.replace(self.draft, self.path)
        self.report_sources(modules - self.modules_reported)

    def report_sources(self, modules: set[str]) -> None:
        script = getattr(sys.modules.get("__main__"), "__file__", None) or SCRIPT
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
