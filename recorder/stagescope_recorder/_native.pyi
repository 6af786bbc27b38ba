from collections.abc import Callable
from types import CodeType
from typing import Any, Literal, TypedDict

def set_up(
    probe: CodeType,
    python: str,
    root: str,
    standard_library: str,
    staging: bytes,
    scratch: bytes,
    is_command: bool,
    is_worker: bool,
    /,
) -> None:
    """Raises ImportError if this interpreter's frames cannot be read."""

def begin_process(stage: str, folder: bytes, way_to_root: str, /) -> None: ...
def find_signs(garbage: list[Any], callbacks: list[Any], minor_version: int, /) -> None: ...
def enter_block(destination: tuple[str, bytes, str], around_task: int = ..., /) -> int:
    """A task gives the number of its own block around this one, or 0."""

def is_library_file(file: str, /) -> bool: ...
def own_line() -> int | None:
    """Stands for the user's innermost line on this thread, with its callers."""

def work_for_line(line: int | None, /) -> None: ...
def give_turn(block: int, /) -> None: ...
def hook_after_wait(list_tasks: Callable[[Any], list[Any]], is_native_loop: bool, /) -> Callable[..., None]:
    """For a method of a loop that is called when it has woken, and before any task moves on."""

def begin_native_loop(*ignored: object) -> None: ...
def watch_allocator() -> None: ...
def watch_numpy(interface: object, /) -> None: ...
def leave_block(number: int, has_failed: bool, /) -> None: ...
def announce_stage(stage: str | None, /) -> None:
    """To the workers that follow this process. With None they stay where they are."""

def stage_announced_by(pid: int, /) -> str | None: ...
def follow_stages_of(pid: int, /) -> None: ...
def end(exit_code: int, is_exec: bool, /) -> None: ...
def resume(*ignored: object) -> None: ...
def pause_helper(*ignored: object) -> None: ...
def resume_helper(*ignored: object) -> None: ...
def begin_forked_child() -> None: ...
def stop_sampling() -> None: ...
def watch_termination(*ignored: object) -> None: ...
def name_file(file: str, module: str, /) -> None: ...
def after_renaming(*result_and_arguments: object) -> None: ...
def set_true_file(given: str, file: str, /) -> None: ...
def add_daffodil(
    daf: type, keyed_list: type | None, version: str, profiler_file: str, keeps_idle_profile: bool, /
) -> int:
    """Returns the library's number."""

def add_pandas(frame: type, array: type, ways_to_files: dict[type, tuple[str, ...]], folder: str, /) -> int:
    """Takes the base class of its tables, NumPy's array, and where its readers keep their files. Returns the library's number."""

class Traits(TypedDict, total=False):
    """native/tables/table_method.h explains them. A place counts among the arguments."""

    gives: Literal["value", "helper", "iterator", "tables"]
    table_place: int
    way_to_table: tuple[str, ...]
    is_probed: bool
    serves_setattr: bool
    keeps_shape: bool
    notes_types: bool
    needs_table: bool
    needs_plain_table: bool
    counts_references: bool
    file_place: int
    file_keyword: str
    writes_file: bool

def wrap_table_method(
    library: int, function: Callable[..., Any], owner: object, attribute: str, name: str, traits: Traits, /
) -> Any: ...
def getrefcount(value: object, /) -> int:
    """As sys.getrefcount would give it if the method that asks had no wrapper."""

def with_hooks(
    function: Callable[..., Any], before: Callable[..., object] | None, after: Callable[..., object] | None, /
) -> Any:
    """Calls `before(*arguments)` and `after(result, *arguments)` around the function, and adds no frame."""
