"""Rewrites a program, and runs it before and after."""

import contextlib
import io
import sys
import warnings

from daffodil.daf import Daf
from program import stagescope, write


def rewritten(folder, source, *options):
    """The source after --write, and what was said. A second pass must change nothing."""
    file = write(folder / "job.py", source)
    said = stagescope("optimize", folder, "--write", *options).stderr
    assert stagescope("optimize", folder, *options).stdout == ""
    return file.read_text(), said


def reasons(folder, source):
    """What is said of a program that must be left as it is."""
    after, said = rewritten(folder, source, "--enable", "all", "--reasons")
    assert after == source
    return said


def generated(folder, source):
    stagescope("optimize", write(folder / "job.py", source), "-o", folder / "once.py")
    if "SubstituteDisabled" not in source:  # which the result no longer has
        stagescope("optimize", folder / "once.py", "-o", folder / "twice.py")
        assert (folder / "twice.py").read_text() == (folder / "once.py").read_text()
    return (folder / "once.py").read_text()


def exactly(value):
    """Tells None from '' and 1 from 1.0 and True, and includes all that a table says of itself."""
    if isinstance(value, Daf):
        return (
            type(value).__name__,
            value.columns(),
            value.keyfield,
            value.name,
            value.dtypes,
            repr(value.lol),
        )
    if isinstance(value, list | tuple):
        return [exactly(item) for item in value]
    return repr(value)


def loaded(source):
    names = {"__name__": "job"}
    with warnings.catch_warnings(action="ignore"):
        exec(source, names)
    return names


def outcome(function, *arguments):
    """What it returned or raised, what it printed, and what became of its arguments."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        try:
            result = exactly(function(*arguments))
        except Exception as error:
            result = repr(error)
    return result, printed.getvalue(), exactly(arguments)


def daffodil_lines(function, *arguments):
    """How many of Daffodil's own lines run. A shortcut that is taken shows as fewer."""
    events = []

    def trace(frame, event, _):
        if "daffodil" not in frame.f_code.co_filename:
            return None
        events.append(event)
        return trace

    sys.settrace(trace)
    try:
        outcome(function, *arguments)
    finally:
        sys.settrace(None)
    return events.count("line")
