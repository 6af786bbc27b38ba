"""Put first on PYTHONPATH while a command is recorded. Every Python of a stage reads this, however old."""

import os
import sys

here = os.path.dirname(os.path.realpath(__file__))

is_repeat = bool(os.environ.get("STAGESCOPE_TIMING_FILE"))
is_recorded = bool(os.environ.get("STAGESCOPE_RECORD_DIR"))
is_watched = bool(os.environ.get("STAGESCOPE_WATCH_LOG"))

if sys.version_info[:2] >= (3, 7) and (is_repeat or is_recorded or is_watched):
    # The package that this hook belongs to is used, whatever other copy is installed.
    above_package = os.path.dirname(os.path.dirname(here))
    sys.path.insert(0, above_package)
    try:
        import stagescope_recorder._process
    finally:
        sys.path.remove(above_package)
    if is_watched:
        import stagescope_recorder._watching

        stagescope_recorder._watching.start()
    if is_repeat:
        import stagescope_recorder._timing

        stagescope_recorder._timing.time_from_start()
    elif is_recorded:
        stagescope_recorder._process.record_from_start()

# Step aside for the program's own sitecustomize. If it has none, `site` expects the ImportError.
sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
ourselves = sys.modules.pop("sitecustomize")
__import__("sitecustomize")
