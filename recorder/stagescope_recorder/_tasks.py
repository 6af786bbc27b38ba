"""Finds where the tasks of an event loop wait. They take turns on one thread, and wait with no frame on its stack."""

from __future__ import annotations

from stagescope_recorder import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import CodeType, FrameType
    from typing import Any

    Places = tuple[tuple[CodeType, int], ...]
    Listing = list[tuple[int, int, bool, Places]]

# For each kind of thing that can be awaited: its frame, and what it awaits in turn.
FIELDS = {
    "coroutine": ("cr_frame", "cr_await"),
    "generator": ("gi_frame", "gi_yieldfrom"),
    "async_generator": ("ag_frame", "ag_await"),
}
HOLDERS = ("async_generator_asend", "async_generator_athrow", "coroutine_wrapper", "anext_awaitable")
# Of a loop or a task that is laid out otherwise. Any other may be from one of the program's signal handlers.
LAYOUT_ERRORS = (AttributeError, LookupError, TypeError, NotImplementedError)
MOST_TASKS = 500  # Of more, an even sample is looked at.


def frames_of(awaited: Any) -> list[FrameType]:
    import gc

    frames = []
    while (kind := type(awaited).__name__) in FIELDS or kind in HOLDERS:
        if kind in HOLDERS:
            awaited = gc.get_referents(awaited)[0]
        else:
            frame, awaited = (getattr(awaited, field) for field in FIELDS[kind])
            frames += [frame] if frame else []
    return frames


def has_own_code(frames: list[FrameType]) -> bool:
    return not all(_native.is_library_file(frame.f_code.co_filename) for frame in frames)


def listing_of(
    tasks: Iterable[Any],
    coroutine_of: Callable[[Any], Any],
    describe: Callable[[Any, list[FrameType]], tuple[int, bool]],
    runner: CodeType | None,
) -> Listing:
    """For each place at which the user's tasks wait: their block, their number, whether they wait for other tasks,
    and their frames, outermost first. `describe` gives the first and the third. Tasks work below `runner`."""
    above = [(runner, runner.co_firstlineno)] if runner else []
    counts: dict[tuple[int, bool, Places], int] = {}
    listed = list(tasks)
    for task in listed[:: len(listed) // MOST_TASKS + 1]:
        if has_own_code(frames := frames_of(coroutine_of(task))):
            places = (*above, *((frame.f_code, frame.f_lineno or 0) for frame in frames))
            key = (*describe(task, frames), places)
            counts[key] = counts.get(key, 0) + 1
    return [(block, count, is_indirect, places) for (block, is_indirect, places), count in counts.items()]
