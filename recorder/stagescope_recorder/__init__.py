"""Records the table calls, call stacks and memory of a Python pipeline, for Stagescope.

    with stagescope_recorder.stage("load"):
        ...

Every recorded process imports this package as it starts, so its modules import next to nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stagescope_recorder._blocks import stage

__all__ = ["stage"]


def __getattr__(name: str) -> object:
    """That `stage` is among this module's variables tells the adapters that the program uses it."""
    if name != "stage":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from stagescope_recorder._blocks import stage

    return globals().setdefault(name, stage)
