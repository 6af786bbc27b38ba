"""Notes each edited piece of code as it first runs. Only an execution that is not timed imports this."""

from __future__ import annotations

import sys
from types import CodeType, FrameType
from typing import Any

from stagescope_recorder._notes import note
from stagescope_recorder._pieces import Pieces, Witnesses


class Watcher:
    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        # By the code's id. The code is kept, so that no other gets that id.
        self.known: dict[int, tuple[CodeType, Witnesses]] = {}

    def witnesses_for(self, frame: FrameType) -> Witnesses:
        if id(frame.f_code) in self.known:
            return self.known[id(frame.f_code)][1]
        witnesses = self.pieces.witnesses_for(frame)
        if witnesses:
            self.known[id(frame.f_code)] = (frame.f_code, witnesses)
        return witnesses

    def note_instruction(self, code: CodeType, offset: int) -> None:
        for number in self.known[id(code)][1].get(offset, set()) & self.pieces.pending:
            note("ran", str(number))
            self.pieces.pending.discard(number)


class Monitor(Watcher):
    """From Python 3.12. Each instruction is reported once, and then runs at full speed."""

    def start(self) -> None:
        self.monitoring: Any = vars(sys)["monitoring"]
        self.tool = 4  # debuggers, profilers and coverage.py have 0 to 2
        self.monitoring.use_tool_id(self.tool, "stagescope")
        events = self.monitoring.events
        self.monitoring.register_callback(self.tool, events.PY_START, self.on_start)
        self.monitoring.register_callback(self.tool, events.INSTRUCTION, self.on_instruction)
        self.monitoring.set_events(self.tool, events.PY_START)
        self.get_frame = sys._getframe

    def on_start(self, code: CodeType, _offset: int) -> object:
        try:
            if self.witnesses_for(self.get_frame(1)):
                self.monitoring.set_local_events(self.tool, code, self.monitoring.events.INSTRUCTION)
        except Exception:
            return None  # deep in a recursion, or while Python shuts down
        return self.monitoring.DISABLE

    def on_instruction(self, code: CodeType, offset: int) -> object:
        try:
            self.note_instruction(code, offset)
            if not self.pieces.pending:
                self.monitoring.set_events(self.tool, 0)
        except Exception:
            return None
        return self.monitoring.DISABLE


class Tracer(Watcher):
    """Before Python 3.12. Instructions are reported only on the lines that have pending pieces."""

    def start(self) -> None:
        import threading

        self.by_line: dict[int, dict[int | None, set[int]]] = {}  # the pieces on each line, by the code's id
        threading.settrace(self.on_call)
        sys.settrace(self.on_call)

    def pending_lines(self, frame: FrameType) -> dict[int | None, set[int]]:
        code = frame.f_code
        if id(code) not in self.by_line:
            witnesses = self.witnesses_for(frame)
            if not witnesses:
                return {}
            lines: dict[int | None, set[int]] = {}
            for start, end, line in code.co_lines():
                for offset in witnesses.keys() & range(start, end):
                    lines.setdefault(line, set()).update(witnesses[offset])
            self.by_line[id(code)] = lines
        return self.by_line[id(code)]

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        try:
            if not self.pieces.pending:
                sys.settrace(None)
            return self.on_step if self.pending_lines(frame) else None
        except Exception:
            return None  # deep in a recursion, or while Python shuts down

    def on_step(self, frame: FrameType, event: str, _argument: object) -> None:
        try:
            lines = self.by_line[id(frame.f_code)]
            if event == "opcode":
                self.note_instruction(frame.f_code, frame.f_lasti)
            frame.f_trace_opcodes = not self.pieces.pending.isdisjoint(lines.get(frame.f_lineno, ()))
            if not frame.f_trace_opcodes:
                lines.pop(frame.f_lineno, None)
            if not lines:
                frame.f_trace = None
            if not self.pieces.pending and sys.gettrace() == self.on_call:
                sys.settrace(None)
        except Exception:
            pass


def watch(listing: str) -> None:
    try:
        pieces = Pieces(listing)
        if pieces.pending:
            (Monitor if sys.version_info >= (3, 12) else Tracer)(pieces).start()
    except (OSError, ValueError):
        pass  # no piece is then said to have run
