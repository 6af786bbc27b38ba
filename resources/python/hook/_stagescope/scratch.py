"""The folders through which a stage's processes tell `stagescope record` what they are doing.

FOLDER is absent on other hosts, which reach only STAGING (model/record/staging.h). Both are absent after the
recording has ended, so nothing here may fail.
"""

import os

FOLDER = os.environ.get("STAGESCOPE_RECORD_SCRATCH", "")
STAGING = os.environ.get("STAGESCOPE_RECORD_STAGING", "")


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
    """Says that figures are lost. Deleting a file says so even from another host, or on a full disk."""
    try:  # noqa: SIM105 - contextlib would slow every start
        os.remove(os.path.join(STAGING, "nothing-lost"))
    except OSError:
        pass
    append("errors", cause.replace("\n", " ") + "\n")
