"""The adapter for asyncio, with its own loop or with uvloop."""

from __future__ import annotations

import sys

from stagescope_recorder import _native, _turns
from stagescope_recorder._tasks import LAYOUT_ERRORS, frames_of, has_own_code, listing_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType
    from typing import Any

    from stagescope_recorder._tasks import Listing


def waits_for_others(task: Any, innermost: FrameType) -> bool:
    """Whether the cause of its wait is at another of the user's lines."""
    file = innermost.f_code.co_filename
    if file.endswith(("/asyncio/locks.py", "/asyncio/queues.py")):
        return True
    awaited = [task._fut_waiter, *getattr(task._fut_waiter, "_children", ())]
    if file.endswith(("/asyncio/tasks.py", "/asyncio/taskgroups.py")):
        names = innermost.f_locals
        awaited += [names.get("fut"), *names.get("fs", ()), *getattr(names.get("self"), "_tasks", ())]
    return any(hasattr(one, "get_coro") and has_own_code(frames_of(one.get_coro())) for one in awaited)


def block_of(task: Any) -> int:
    """Before Python 3.12, only the call that is to wake a task has its context."""
    for callback, context in (_turns.block_of_task and getattr(task._fut_waiter, "_callbacks", None)) or ():
        if getattr(callback, "__self__", None) is task:
            return _turns.number_in(context)
    return 0


def list_tasks(loop: Any) -> Listing:
    asyncio = sys.modules["asyncio"]
    try:
        return listing_of(
            asyncio.all_tasks(loop),
            lambda task: task.get_coro(),
            lambda task, frames: (block_of(task), waits_for_others(task, frames[-1])),
            asyncio.Handle._run.__code__ if isinstance(loop, asyncio.BaseEventLoop) else None,
        )
    except LAYOUT_ERRORS:
        return []  # the program has tasks of a kind of its own


def adapt(module: ModuleType) -> None:
    loop = module.BaseSelectorEventLoop
    hook = _native.hook_after_wait(list_tasks, False)
    loop._process_events = _native.with_hooks(loop._process_events, hook, None)


def adapt_uvloop(module: ModuleType) -> None:
    """The first thing that Python sees of its waking is a future that schedules its task."""
    if loop := vars(module).get("Loop"):
        loop.run_forever = _native.with_hooks(loop.run_forever, _native.begin_native_loop, None)
        loop.run_forever = _native.with_hooks(loop.run_forever, _turns.prepare_uvloop, None)
        loop.call_soon = _native.with_hooks(loop.call_soon, _native.hook_after_wait(list_tasks, True), None)


def adapt_threads(module: ModuleType) -> None:
    item = module._WorkItem

    def note_client(_result: None, work: object, *_: object) -> None:
        vars(work)["_stagescope_client"] = _native.own_line(), _turns.current_block()

    item.__init__ = _native.with_hooks(item.__init__, None, note_client)
    item.run = _native.with_hooks(
        item.run,
        lambda work, *_: _turns.work_for(*vars(work).get("_stagescope_client", ())),
        lambda *_: _turns.work_for(),
    )
