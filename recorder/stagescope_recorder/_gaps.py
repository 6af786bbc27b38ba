"""Says why an interpreter was not recorded. This must run on Pythons that are too old for the rest."""

from __future__ import annotations

import os
import sys

from stagescope_recorder import _settings


def cause_of(error: Exception) -> str:
    if "subinterpreter" in str(error):
        return "code that runs in a subinterpreter cannot be recorded"
    python = f"{sys.implementation.name} {sys.version.split()[0]}"
    if sys.version_info[:2] < (3, 10) or sys.implementation.name != "cpython":
        return f"the recorder needs CPython 3.10 or later, and this is {python}"
    if "t" in getattr(sys, "abiflags", ""):
        return f"the recorder does not support free-threaded Pythons, such as this {python}"
    return f"the recorder could not be loaded into {python}: {str(error).rpartition(': ')[2]}"


def write_gap(stage: str, folder: str, error: Exception) -> None:
    import json

    name = f"gap_{os.urandom(12).hex()}.recording.json"
    gaps = [{"stage": stage, "cause": cause_of(error)}]
    draft = os.path.join(folder, f".{name}.draft")
    try:
        if _settings.STAGING:  # see saving.cpp
            open(os.path.join(_settings.STAGING, "profiles", name), "w").close()
        with open(draft, "w") as file:
            json.dump({"format": "stagescope recording", "version": 1, "gaps": gaps, "processes": []}, file)
        os.replace(draft, os.path.join(folder, name))
    except OSError:
        return  # the recording has ended
