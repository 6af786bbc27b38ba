"""Edits recorded scripts, and runs `prove` on them."""

import os
import shutil
import stat

from program import stagescope, write
from recording import recorded

PROVEN, NOT_PROVEN, DIFFERS = 0, 1, 3

SALES = """\
import os
import pandas as pd
df = pd.DataFrame({"region": ["n", "s", "e", "w"] * 5, "amount": range(20)})
df["gross"] = df["amount"] * 1.2
"""


def right(source):
    return source.replace("* 1.2", "* (2.4 / 2)")


def wrong(source):
    return source.replace("* 1.2", "* 1.3")


def proof(folder, source=None, *options, code=PROVEN, **more):
    """Puts the source in the place of job.py, and proves it against folder/run. Returns all that was said."""
    if source is not None:
        write(folder / "job.py", source)
    shutil.rmtree(folder / "after", ignore_errors=True)
    result = stagescope("prove", "run", "--dir", "after", *options, cwd=folder, code=code, **more)
    return result.stdout + result.stderr


def files_in(top, but=("run", "after", "job.py", "__pycache__")):
    """Each entry below the folder, with all that can be told of it."""
    found = {}
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name not in but]
        for name in folders + [name for name in files if name not in but]:
            path = top / folder / name
            status = path.lstat()
            found[str(path.relative_to(top))] = (
                (status.st_mode, status.st_mtime_ns, status.st_ino, path.read_bytes())
                if stat.S_ISREG(status.st_mode)
                else (status.st_mode, os.readlink(path) if path.is_symlink() else None)
            )
    return found


CAUGHT = (NOT_PROVEN, DIFFERS)


def check(folder, source, *wrong_edits):
    """Records the source, proves it with a harmless edit, and proves none of the wrong ones."""
    recorded(folder, source)
    proof(folder, "pass\n" + source)
    for old, new in wrong_edits:
        assert old in source
        proof(folder, source.replace(old, new), code=CAUGHT)
