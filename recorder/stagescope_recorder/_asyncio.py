"""The adapter for asyncio. Its tasks take turns on one thread, and wait with no frame on its stack."""

from __future__ import annotations

import sys

from stagescope_recorder import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextvars import ContextVar
    from types import CodeType, ModuleType
    from typing import Any

    Frames = tuple[tuple[CodeType, int], ...]

# The number of the innermost `stage` block of a task, which the tasks that it starts inherit.
block_of_task: ContextVar[int] | None = None

WAITS_FOR_TASKS = ("/asyncio/locks.py", "/asyncio/queues.py", "/asyncio/taskgroups.py")


def frames_of(awaited: Any) -> Frames:
    frames = []
    while type(awaited).__name__ in ("coroutine", "generator"):
        is_coroutine = type(awaited).__name__ == "coroutine"
        frame = awaited.cr_frame if is_coroutine else awaited.gi_frame
        if frame:
            frames.append((frame.f_code, frame.f_lineno or 0))
        awaited = awaited.cr_await if is_coroutine else awaited.gi_yieldfrom
    return tuple(frames)


def waits_for_tasks(task: Any, innermost: CodeType) -> bool:
    return (
        type(task._fut_waiter).__name__ in ("Task", "_GatheringFuture")
        or innermost.co_filename.endswith(WAITS_FOR_TASKS)
        or (innermost.co_filename.endswith("/asyncio/tasks.py") and innermost.co_name != "sleep")
    )


def block_of(task: Any) -> int:
    """Before Python 3.12, only the call that is to wake a task has its context."""
    for callback, context in (block_of_task and getattr(task._fut_waiter, "_callbacks", None)) or ():
        if getattr(callback, "__self__", None) is task:
            return int(context.get(block_of_task, 0))
    return 0


def list_tasks(loop: Any) -> list[tuple[int, int, bool, Frames]]:
    """For each place at which tasks wait: their block, their number, whether they wait for other tasks, and
    their frames, outermost first."""
    asyncio = sys.modules["asyncio"]
    counts: dict[tuple[int, bool, Frames], int] = {}
    try:
        run = asyncio.Handle._run.__code__  # the frame below which they work
        for task in asyncio.all_tasks(loop):
            if frames := frames_of(task.get_coro()):
                key = (block_of(task), waits_for_tasks(task, frames[-1][0]), frames)
                counts[key] = counts.get(key, 0) + 1
    except Exception:
        return []  # the program has tasks of a kind of its own
    return [
        (block, count, is_indirect, ((run, run.co_firstlineno), *frames))
        for (block, is_indirect, frames), count in counts.items()
    ]


def adapt(module: ModuleType) -> None:
    loop = module.BaseSelectorEventLoop
    _native.set_task_lister(list_tasks)
    loop._process_events = _native.with_hooks(loop._process_events, _native.after_loop_waited, None)


def is_in_task() -> bool:
    events = sys.modules.get("asyncio.events")
    return bool(events and events._get_running_loop())


def enter_block(destination: tuple[str, bytes, str]) -> tuple[int, int]:
    """Returns the number of the block, and that of the task's block around it."""
    global block_of_task
    if not block_of_task:
        block_of_task = variable = sys.modules["contextvars"].ContextVar("stagescope_recorder.block")
        handle = sys.modules["asyncio.events"].Handle
        handle._run = _native.with_hooks(
            handle._run, lambda turn: _native.give_turn(turn._context.get(variable, 0)), None
        )
    assert block_of_task
    around = block_of_task.get(0)
    number = _native.enter_block(destination, around)
    block_of_task.set(number)
    return number, around


def go_back_to(block: int) -> None:
    assert block_of_task
    block_of_task.set(block)
    _native.give_turn(block)
