"""Notes the text of each warning, which names a line and so changes with any edit."""

from __future__ import annotations

import sys
import warnings  # until it is imported, Python writes warnings from C, where they cannot be seen

from stagescope_recorder import _stand_ins
from stagescope_recorder._notes import note


def note_text(text: str, warning: warnings.WarningMessage) -> None:
    if warning.file in (None, sys.stderr, sys.__stderr__):
        file = warning.file or sys.stderr
        encoder = file if getattr(file, "encoding", None) else sys.__stderr__
        if encoder:
            note("warning", text.encode(encoder.encoding, encoder.errors or "backslashreplace"))


def watch() -> None:
    # It is called only for a warning that is about to be written, and gives the very text.
    _stand_ins.hook(warnings, "_formatwarnmsg", after=note_text)
