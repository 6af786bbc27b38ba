"""The folder through which a stage's processes tell `stagescope record` what they are doing.

It is absent on other hosts and after the recording has ended, so nothing here may fail.
"""

import os

FOLDER = os.environ.get("STAGESCOPE_RECORD_SCRATCH", "")


def append(name: str, text: str, flags: int = 0) -> bool:
    try:
        descriptor = os.open(
            os.path.join(FOLDER, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND | flags, 0o600
        )
        try:
            os.write(descriptor, os.fsencode(text))
        finally:
            os.close(descriptor)
    except OSError:
        return False
    return True


def claim(name: str) -> bool:
    """True for the first process that asks."""
    return append(name, "", os.O_EXCL)


def report(cause: str) -> None:
    append("errors", cause.replace("\n", " ") + "\n")
