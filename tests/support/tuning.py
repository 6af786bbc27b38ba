"""Runs `tune` on small scripts, with diffs that are made for them."""

import difflib
import json
import subprocess
import sys

from program import stagescope, write


def patch_file(folder, name, source, *edits, file="job.py"):
    """Writes the diff of some replacements, and returns the options that give it."""
    edited = source
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in edited
        edited = edited.replace(old, new)
    lines = [text.splitlines(keepends=True) for text in (source, edited)]
    (folder / name).write_text("".join(difflib.unified_diff(*lines, f"a/{file}", f"b/{file}")))
    return ["--patch", name]


def tuned(folder, source, *options, code=0):
    """Tunes the source as job.py. Returns the JSON, with the outcome of each candidate by its name too."""
    if source is not None:
        write(folder / "job.py", source)
    command = [] if "run" in options else ["--", sys.executable, "job.py"]
    said = stagescope(
        "tune", "--format", "json", *options, *command, cwd=folder, code=code, stdin=subprocess.DEVNULL
    )
    result = json.loads(said.stdout)
    result["outcomes"] = {one["name"]: one["outcome"] for one in result["candidates"] if one["form"] == 1}
    result["details"] = {one["name"]: one["detail"] for one in result["candidates"] if one["form"] == 1}
    return result


def apply_patches_untried(folder, run="run"):
    findings = json.loads(stagescope("advise", run, "--all", "--format", "json", cwd=folder).stdout)
    return stagescope("advise", run, "--apply", *(row["id"] for row in findings if row["patch"]), cwd=folder)
