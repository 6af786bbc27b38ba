"""Starts each watcher whose notes have been asked for."""

from __future__ import annotations

import os
import sys

from stagescope_recorder import _notes, _variables, _warning_texts


def start() -> None:
    _notes.note("python", sys.executable or "")
    pieces = os.environ.get("STAGESCOPE_PIECES")
    if pieces and sys.version_info >= (3, 10):
        from stagescope_recorder import _tracing

        _tracing.watch(pieces)
    if os.environ.get("STAGESCOPE_NOTE_CHECKS"):
        from stagescope_recorder import _checks

        _checks.watch()
    if os.environ.get("STAGESCOPE_LEAPING_CLOCK"):
        from stagescope_recorder import _leaping_clock

        _leaping_clock.start()
    kept_values = os.environ.get("STAGESCOPE_KEPT_VALUES")
    if kept_values:
        from stagescope_recorder import _kept_values

        _kept_values.start(kept_values)
    _warning_texts.watch()
    _variables.watch()
