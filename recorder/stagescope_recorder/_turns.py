"""Keeps each task of an event loop in its own `stage` block, although the tasks take turns on one thread."""

from __future__ import annotations

import sys

from stagescope_recorder import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from contextvars import Context, ContextVar
    from typing import Any


class TaskBlock:
    """A `stage` block that a task opened. The tasks that it starts inherit it, and may outlive it."""

    def __init__(self, around: TaskBlock | None) -> None:
        self.around = around
        self.number = 0  # while it is not open


block_of_task: ContextVar[TaskBlock | None] | None = None  # until turns are followed
_modules_searched = 0
_files_searched: set[str] = set()
_followed: set[Callable[[], None]] = set()


def open_number(block: TaskBlock | None) -> int:
    while block and not block.number:
        block = block.around
    return block.number if block else 0


def number_in(context: Context) -> int:
    return open_number(context.get(block_of_task)) if block_of_task else 0


def current_block() -> TaskBlock | None:
    return block_of_task.get(None) if block_of_task else None


def _follow_asyncio() -> None:
    def take_turn_back(*_: object) -> None:
        if is_in_task():
            _native.give_turn(open_number(current_block()))

    handle = sys.modules["asyncio.events"].Handle
    handle._run = _native.with_hooks(
        handle._run, lambda turn: _native.give_turn(number_in(turn._context)), None
    )
    # An eager task takes its first turn while it is being made.
    loop = sys.modules["asyncio.base_events"].BaseEventLoop
    loop.create_task = _native.with_hooks(loop.create_task, None, take_turn_back)


def _follow_uvloop() -> None:
    """Python cannot see a callback begin, so one of ours is put in line just ahead of each."""
    import gc

    loop_class = sys.modules["uvloop"].Loop
    call_soon = loop_class.call_soon
    unfilled: dict[int, list[Context]] = {}  # by loop

    def give_turn(contexts: list[Context]) -> None:
        _native.give_turn(number_in(contexts[0]) if contexts else 0)

    def before(loop: Any, *_: object) -> None:
        if not loop.is_closed():
            call_soon(loop, give_turn, unfilled.setdefault(id(loop), []))

    def after(handle: object, loop: object, *_: object) -> None:
        kind = sys.modules["contextvars"].Context
        unfilled.pop(id(loop), []).extend(part for part in gc.get_referents(handle) if type(part) is kind)

    loop_class.call_soon = _native.with_hooks(call_soon, before, after)


class _TrioInstrument:
    def before_task_step(self, task: Any) -> None:
        _native.give_turn(number_in(task.context))


_trio_instrument = _TrioInstrument()


def _follow_trio() -> None:
    sys.modules["trio"].lowlevel.add_instrument(_trio_instrument)  # once for each run; again does nothing


def _follower() -> Callable[[], None] | None:
    """For the loop that runs on this thread."""
    events, trio = sys.modules.get("asyncio.events"), sys.modules.get("trio._core._run")
    if loop := events and events._get_running_loop():
        return (
            _follow_uvloop
            if isinstance(loop, getattr(sys.modules.get("uvloop"), "Loop", ()))
            else _follow_asyncio
        )
    return _follow_trio if hasattr(getattr(trio, "GLOBAL_RUN_CONTEXT", None), "task") else None


def is_in_task() -> bool:
    return _follower() is not None


def _follow(follower: Callable[[], None] | None) -> ContextVar[TaskBlock | None]:
    global block_of_task
    block_of_task = block_of_task or sys.modules["contextvars"].ContextVar("stagescope_recorder.block")
    if follower and (follower not in _followed or follower is _follow_trio):
        _followed.add(follower)
        follower()
    return block_of_task


def _is_imported_by_program() -> bool:
    package = sys.modules["stagescope_recorder"]
    for name, module in list(sys.modules.items()):
        # Asking a lazy module for an attribute would load it.
        names = object.__getattribute__(module, "__dict__") if isinstance(module, type(sys)) else {}
        file = names.get("__file__")
        is_library = isinstance(file, str) and _native.is_library_file(file)
        if is_library or name.startswith(("stagescope_recorder", "sitecustomize")):
            continue
        if any(value is package or value is package.stage for value in list(names.values())):
            return True
        if isinstance(file, str) and file not in _files_searched and _names_package(file):
            return True  # a function may import it
    return False


def _names_package(file: str) -> bool:
    _files_searched.add(file)
    try:
        with open(file, "rb") as source:
            return file.endswith(".py") and b"stagescope_recorder" in source.read()
    except OSError:
        return False


def prepare_uvloop(*_: object) -> None:
    """Once a block opens it is too late for the callbacks that are in line already."""
    global _modules_searched
    if _modules_searched != len(sys.modules) and _is_imported_by_program():
        _follow(_follow_uvloop)
    _modules_searched = len(sys.modules)


def work_for(line: int | None = None, block: TaskBlock | None = None) -> None:
    """A thread of a pool works for the line and the task that gave it the work."""
    _native.work_for_line(line)
    if block_of_task:
        _native.give_turn(open_number(block))


def enter_block(destination: tuple[str, bytes, str]) -> TaskBlock:
    variable = _follow(_follower())
    block = TaskBlock(current_block())
    block.number = _native.enter_block(destination, open_number(block.around))
    variable.set(block)
    return block


def step_out_of(block: TaskBlock) -> None:
    block.number = 0
    if block_of_task and current_block() is block:
        block_of_task.set(block.around)
        _native.give_turn(open_number(block.around))
