"""Put first on PYTHONPATH by `stagescope record`. Every Python of a stage reads this, however old."""

import os
import sys

if sys.version_info[:2] >= (3, 8) and "STAGESCOPE_RECORD_DIR" in os.environ:
    import _stagescope.startup

    _stagescope.startup.install()

# Step aside for the program's own sitecustomize. If it has none, `site` expects the ImportError.
here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
ourselves = sys.modules.pop("sitecustomize")
__import__("sitecustomize")
