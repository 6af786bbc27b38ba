"""Runs the real DFTracer."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

PRELOAD = Path(
    next(iter(importlib.util.find_spec("dftracer").submodule_search_locations)),
    "lib64/libdftracer_preload.so",
)

# Writes 3 blocks of 100,000 bytes and reads them back in 6.
PROGRAM = """
import os
file = os.open("blocks.bin", os.O_RDWR | os.O_CREAT)
for _ in range(3):
    os.write(file, b"x" * 100_000)
os.lseek(file, 0, 0)
for _ in range(6):
    os.read(file, 50_000)
os.close(file)
"""


def traced(folder, prefix, command=(sys.executable, "-c", PROGRAM), **settings):
    folder.mkdir(exist_ok=True)
    settings = {
        "ENABLE": "1",
        "INIT": "PRELOAD",
        "DATA_DIR": "all",
        "INC_METADATA": "1",
        "ENABLE_AGGREGATION": "0",
        **settings,
    }
    env = {f"DFTRACER_{name}": value for name, value in settings.items()}
    env.update(DFTRACER_LOG_FILE=str(folder / prefix), LD_PRELOAD=str(PRELOAD))
    subprocess.run(command, cwd=folder, env={**os.environ, **env}, check=True)
    return next(folder.glob(f"{prefix}*.pfw*"))
