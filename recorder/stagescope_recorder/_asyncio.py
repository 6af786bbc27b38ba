"""The adapter for asyncio. Its tasks take turns on one thread, and wait with no frame on its stack."""

from __future__ import annotations

import sys

from stagescope_recorder import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextvars import ContextVar
    from types import CodeType, FrameType, ModuleType
    from typing import Any

    Places = tuple[tuple[CodeType, int], ...]


class TaskBlock:
    """A `stage` block that a task opened. The tasks that it starts inherit it, and may outlive it."""

    def __init__(self, around: TaskBlock | None) -> None:
        self.around = around
        self.number = 0  # while it is not open


block_of_task: ContextVar[TaskBlock | None] | None = None

# For each kind of thing that can be awaited: its frame, and what it awaits in turn.
FIELDS = {
    "coroutine": ("cr_frame", "cr_await"),
    "generator": ("gi_frame", "gi_yieldfrom"),
    "async_generator": ("ag_frame", "ag_await"),
}
HOLDERS = ("async_generator_asend", "async_generator_athrow", "coroutine_wrapper", "anext_awaitable")
MOST_TASKS = 500  # Of more, an even sample is looked at.


def open_number(block: TaskBlock | None) -> int:
    while block and not block.number:
        block = block.around
    return block.number if block else 0


def frames_of(task: Any) -> list[FrameType]:
    import gc

    frames, awaited = [], task.get_coro()
    while (kind := type(awaited).__name__) in FIELDS or kind in HOLDERS:
        if kind in HOLDERS:
            awaited = gc.get_referents(awaited)[0]
        else:
            frame, awaited = (getattr(awaited, field) for field in FIELDS[kind])
            frames += [frame] if frame else []
    return frames


def has_own_code(frames: list[FrameType]) -> bool:
    return not all(_native.is_library_file(frame.f_code.co_filename) for frame in frames)


def waits_for_others(task: Any, innermost: FrameType) -> bool:
    """Whether the cause of its wait is at another of the user's lines."""
    file = innermost.f_code.co_filename
    if file.endswith(("/asyncio/locks.py", "/asyncio/queues.py")):
        return True
    awaited = [task._fut_waiter, *getattr(task._fut_waiter, "_children", ())]
    if file.endswith(("/asyncio/tasks.py", "/asyncio/taskgroups.py")):
        names = innermost.f_locals
        awaited += [names.get("fut"), *names.get("fs", ()), *getattr(names.get("self"), "_tasks", ())]
    return any(hasattr(one, "get_coro") and has_own_code(frames_of(one)) for one in awaited)


def block_of(task: Any) -> int:
    """Before Python 3.12, only the call that is to wake a task has its context."""
    for callback, context in (block_of_task and getattr(task._fut_waiter, "_callbacks", None)) or ():
        if getattr(callback, "__self__", None) is task:
            return open_number(context.get(block_of_task))
    return 0


def list_tasks(loop: Any) -> list[tuple[int, int, bool, Places]]:
    """For each place at which the user's tasks wait: their block, their number, whether they wait for other
    tasks, and their frames, outermost first."""
    asyncio = sys.modules["asyncio"]
    counts: dict[tuple[int, bool, Places], int] = {}
    try:
        run = asyncio.Handle._run.__code__  # the frame below which they work
        tasks = list(asyncio.all_tasks(loop))
        for task in tasks[:: len(tasks) // MOST_TASKS + 1]:
            if has_own_code(frames := frames_of(task)):
                places = (
                    (run, run.co_firstlineno),
                    *((frame.f_code, frame.f_lineno or 0) for frame in frames),
                )
                key = (block_of(task), waits_for_others(task, frames[-1]), places)
                counts[key] = counts.get(key, 0) + 1
    except Exception:
        return []  # the program has tasks of a kind of its own
    return [(block, count, is_indirect, places) for (block, is_indirect, places), count in counts.items()]


def adapt(module: ModuleType) -> None:
    loop = module.BaseSelectorEventLoop
    _native.set_task_lister(list_tasks)
    loop._process_events = _native.with_hooks(loop._process_events, _native.after_loop_waited, None)


def is_in_task() -> bool:
    events = sys.modules.get("asyncio.events")
    return bool(events and events._get_running_loop())


def adapt_threads(module: ModuleType) -> None:
    """A thread of a pool works for the task that gave it the work, as `to_thread` does."""
    variable, item = block_of_task, module._WorkItem

    def note_block(_result: None, work: object, *_: object) -> None:
        if variable and (block := variable.get(None)):
            vars(work)["_stagescope_block"] = block

    def begin(work: object, *_: object) -> None:
        _native.give_turn(open_number(vars(work).get("_stagescope_block")))

    if variable:
        item.__init__ = _native.with_hooks(item.__init__, None, note_block)
        item.run = _native.with_hooks(item.run, begin, lambda *_: _native.give_turn(0))


def take_turn_back(*_: object) -> None:
    if is_in_task():
        _native.give_turn(open_number(follow_turns().get(None)))


def follow_turns() -> ContextVar[TaskBlock | None]:
    global block_of_task
    if not block_of_task:
        block_of_task = variable = sys.modules["contextvars"].ContextVar("stagescope_recorder.block")
        handle = sys.modules["asyncio.events"].Handle
        handle._run = _native.with_hooks(
            handle._run, lambda turn: _native.give_turn(open_number(turn._context.get(variable))), None
        )
        # An eager task takes its first turn while it is being made.
        loop = sys.modules["asyncio.base_events"].BaseEventLoop
        loop.create_task = _native.with_hooks(loop.create_task, None, take_turn_back)
        if threads := sys.modules.get("concurrent.futures.thread"):
            adapt_threads(threads)
    assert block_of_task
    return block_of_task


def enter_block(destination: tuple[str, bytes, str]) -> TaskBlock:
    variable = follow_turns()
    block = TaskBlock(variable.get(None))
    block.number = _native.enter_block(destination, open_number(block.around))
    variable.set(block)
    return block


def step_out_of(block: TaskBlock) -> None:
    block.number = 0
    if follow_turns().get(None) is block:
        follow_turns().set(block.around)
        _native.give_turn(open_number(block.around))
