"""Records the table calls, call stacks and memory of a Python pipeline, for Stagescope.

    with stagescope_recorder.stage("load"):
        ...

Every recorded process imports this package as it starts, so its modules import next to nothing.
"""

from stagescope_recorder._blocks import stage

__all__ = ["stage"]
