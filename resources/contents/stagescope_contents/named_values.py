"""The values that edited code names. A job that cleans a file looks for these, and has left none there."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

IN_QUERY = re.compile(r"""'([^']*)'|"([^"]*)"|[<=>(,\s](-?\d{1,9})\b""")
PLAIN_CELL = re.compile(r'[^,"\t\r\n]{0,59}')  # Others need quotes, which a job may not expect.
STATUS = re.compile(r"-?\d|[^\W\d][\w -]{0,15}")
MOST_VALUES = 50


def values_in(source: bytes) -> Iterator[tuple[int, Any]]:
    """With their lines. Of a text that looks like a query, these are the values inside it."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                yield node.lineno, -number
            case ast.Constant(str(text)) if re.search("[<=>(]", text) and IN_QUERY.search(text):
                for single, double, digits in IN_QUERY.findall(text):
                    yield node.lineno, int(digits) if digits else single or double
            case ast.Constant(value) if type(value) in (str, int, float):
                yield node.lineno, value


def named_values(edits: list[dict[str, str]], of_edited_lines: bool) -> list[Any]:
    """Those of the old source's edited lines, or else the rest. A file may have few rows, so those that the edit took
    out or put in come first."""
    ranked = []
    for edit in edits:
        with suppress(SyntaxError, ValueError):
            old, new = edit["old"].encode("latin-1"), edit["new"].encode("latin-1")
            for source, other in ((old, new), (new, old)):
                lines, other_lines = source.splitlines(), set(other.splitlines())
                other_values = {value for _, value in values_in(other)}
                for line, value in values_in(source):
                    is_edited = lines[line - 1] not in other_lines
                    if (is_edited and source is old) == of_edited_lines:
                        ranked.append((value in other_values, not is_edited, value))
    values = (value for *_, value in sorted(ranked, key=lambda entry: entry[:2]))
    fitting = (
        value
        for value in values
        if (PLAIN_CELL.fullmatch(value) if type(value) is str else abs(value) < 2**31)
    )
    return list(dict.fromkeys(fitting))[:MOST_VALUES]


def statuses_for(edits: list[dict[str, str]], place: int) -> list[Any]:
    """Of the named values that could be a row's status, that at this place and then the others of its type."""
    named = dict.fromkeys(named_values(edits, True) + named_values(edits, False))
    codes = [value for value in named if type(value) in (str, int) and STATUS.fullmatch(str(value))]
    statuses = [code for code in codes if sum(type(other) is type(code) for other in codes) > 1]
    first = statuses[place : place + 1]
    return first + [
        other for other in statuses if first and type(other) is type(first[0]) and other != first[0]
    ]
