"""The adapter for Trio."""

from __future__ import annotations

import sys

from stagescope_recorder import _native, _turns
from stagescope_recorder._tasks import LAYOUT_ERRORS, listing_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType

    from stagescope_recorder._tasks import Listing


def waits_for_others(frame: FrameType) -> bool:
    """As it does at the end of a nursery, and on a lock or a channel."""
    code = frame.f_code
    return code.co_name == "_nested_child_finished" or code.co_filename.endswith(
        ("/trio/_sync.py", "/trio/_channel.py")
    )


def list_tasks(_manager: object) -> Listing:
    try:
        core = sys.modules["trio._core._run"]
        return listing_of(
            core.GLOBAL_RUN_CONTEXT.runner.tasks,
            lambda task: task.coro,
            lambda task, frames: (_turns.number_in(task.context), any(map(waits_for_others, frames))),
            core.unrolled_run.__code__,
        )
    except LAYOUT_ERRORS:
        return []  # another release is laid out otherwise


def adapt(module: ModuleType) -> None:
    manager = vars(module).get("EpollIOManager")
    if manager and hasattr(manager, "process_events"):
        hook = _native.hook_after_wait(list_tasks, False)
        manager.process_events = _native.with_hooks(manager.process_events, hook, None)


def adapt_threads(module: ModuleType) -> None:
    cache, worker = vars(module).get("ThreadCache"), vars(module).get("WorkerThread")
    if not cache or not worker or not hasattr(worker, "_handle_job"):
        return
    clients: dict[int, tuple[int | None, _turns.TaskBlock | None]] = {}  # by the id of a job's function

    def note_client(_cache: object, function: object = None, *_: object) -> None:
        clients[id(function)] = _native.own_line(), _turns.current_block()

    def begin_job(thread: object) -> None:
        _turns.work_for(*clients.pop(id(getattr(thread, "_job", [None])[0]), ()))

    cache.start_thread_soon = _native.with_hooks(cache.start_thread_soon, note_client, None)
    worker._handle_job = _native.with_hooks(worker._handle_job, begin_job, lambda *_: _turns.work_for())
