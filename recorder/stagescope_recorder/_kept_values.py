"""Adds up the values that each patch promises to keep. Only an execution that is not timed imports this.

A trial wraps such a value as `__stagescope_keep__[number](columns, value)`, in the old source and in the new. Each process has a
file with a slot for each number, which model/tune/kept_values.cpp reads. The file is mapped, as a worker may end
without running any more code. A slot holds sums, so that the order of calls, threads and workers does not count.
"""

from __future__ import annotations

import builtins
import mmap
import os
import struct
from _thread import RLock
from functools import partial

from stagescope_recorder._value_summary import Summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SLOT = struct.Struct("=6Q2d")  # the calls, and what Summary.figures() gives
SLOTS = 4096


class Keeper:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.askers: dict[int, Any] = {}
        self.begin_process()
        os.register_at_fork(after_in_child=self.begin_process)

    def begin_process(self) -> None:
        self.lock = RLock()
        self.slots: mmap.mmap | None = None

    def __getitem__(self, number: int) -> Callable[..., object]:
        return partial(self.keep, number % SLOTS * SLOT.size)

    def ask(self, number: int, topic: str, value: object) -> object:
        """Notes the answer to a question of model/advice/questions.h, as the values so far give it."""
        from stagescope_recorder import _questions

        with self.lock:
            if number not in self.askers:
                self.askers[number] = _questions.TOPICS[topic]()
            try:
                answer = self.askers[number].after(value) if self.askers[number] else None
            except Exception:  # The program goes on, for the sake of the other questions.
                answer, self.askers[number] = "", None
            if answer is not None:
                with open(os.path.join(self.folder, f"answer-{number}"), "w", encoding="utf-8") as file:
                    file.write(answer)
        return value

    def new_slots(self) -> mmap.mmap:
        with open(os.path.join(self.folder, os.urandom(8).hex()), "w+b") as file:
            file.truncate(SLOTS * SLOT.size)
            return mmap.mmap(file.fileno(), 0)

    def keep(self, place: int, columns: list[str] | None, value: object) -> object:
        figures = (1, *Summary.of(value, columns).figures())
        with self.lock:
            if self.slots is None:
                self.slots = self.new_slots()
            sums = [old + new for old, new in zip(SLOT.unpack_from(self.slots, place), figures)]  # noqa: B905
            SLOT.pack_into(self.slots, place, *[whole % 2**64 for whole in sums[:6]], *sums[6:])
        return value


def start(folder: str) -> None:
    vars(builtins)["__stagescope_keep__"] = Keeper(folder)
