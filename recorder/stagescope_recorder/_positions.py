"""Says which text each instruction of a source file was compiled from."""

from __future__ import annotations

import ast
import dis
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any

Span = tuple[int, int, int, int]  # the line and column of its start, and those of its end
Spans = dict[int, Span]  # by the offset of the instruction


def compiled(source: bytes | ast.Module) -> CodeType:
    return compile(source, "<edited>", "exec", dont_inherit=True)


def _span_of(node: Any) -> Span:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def spans_in(source: bytes) -> Iterator[tuple[CodeType, Spans]]:
    """For each code object of the file."""
    tree = ast.parse(source)
    nodes: list[Any] = [node for node in ast.walk(tree) if hasattr(node, "lineno")]
    # Before Python 3.12, what follows a comparison can be given its place. Its operands show that it ran.
    left_out = {_span_of(node) for node in nodes if isinstance(node, ast.Compare)}
    ends_of_cases = [node.body[-1] for node in ast.walk(tree) if isinstance(node, ast.match_case)]
    unsure_lines = {
        line
        for end in ends_of_cases
        if sys.version_info < (3, 12) and (hasattr(end, "body") or hasattr(end, "cases"))
        for line in range(end.lineno, _span_of(end)[2] + 1)
    }
    if sys.version_info >= (3, 11):
        bodies = {_span_of(node): _span_of(node.body) for node in nodes if isinstance(node, ast.Lambda)}
        found = _exact_spans(compiled(source), left_out, bodies)
    else:
        # Python 3.10 keeps only lines. So a twin is compiled, in which each node has a line of its own.
        of_line, of_twin_line = _spans_of_lines(nodes), {}
        for number, node in enumerate(nodes, 1):
            if _span_of(node) not in left_out:
                of_twin_line[number] = _span_of(node)
            node.lineno = node.end_lineno = number
        found = _spans_by_twin(compiled(source), compiled(tree), of_line, of_twin_line)
    return ((code, _without_exits(code, spans, unsure_lines)) for code, spans in found)


def _without_exits(code: CodeType, spans: Spans, lines: set[int]) -> Spans:
    """Before Python 3.12, the way out of a `case` can have the place of a nested statement that was skipped."""
    for step in dis.get_instructions(code) if lines else ():
        is_none = step.opname == "LOAD_CONST" and step.argval is None
        is_exit = is_none or "JUMP" in step.opname or step.opname in ("NOP", "RETURN_VALUE")
        if is_exit and step.offset in spans and spans[step.offset][0] in lines:
            del spans[step.offset]
    return spans


def _spans_of_lines(nodes: list[Any]) -> dict[int, Span]:
    """For each line on which a statement starts, from the first node that starts there to the last."""
    columns: dict[int, list[int]] = {}
    for node in nodes:
        columns.setdefault(node.lineno, []).append(node.col_offset)
    lines = {node.lineno for node in nodes if isinstance(node, (ast.stmt, ast.ExceptHandler))}
    return {line: (line, min(columns[line]), line, max(columns[line]) + 1) for line in lines}


def _exact_spans(
    code: CodeType, left_out: set[Span], bodies: dict[Span, Span], body: Span | None = None
) -> Iterator[tuple[CodeType, Spans]]:
    """`bodies` has the body of each lambda, as Python 3.12 gives no place to one that is only a constant."""
    spans = {}
    for index, (line, end_line, column, end_column) in enumerate(code.co_positions()):
        # What the compiler adds by itself has no place, or one with no width.
        if line and end_line and column is not None and end_column:
            spans[2 * index] = (line, column, end_line, end_column)
    if body and not spans:
        spans = dict.fromkeys(range(0, len(code.co_code), 2), body)
    yield code, {offset: span for offset, span in spans.items() if span not in left_out}
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            its_body = bodies.get(spans[step.offset]) if step.offset in spans else None
            yield from _exact_spans(step.argval, left_out, bodies, its_body)


def _spans_by_line(code: CodeType, of_line: dict[int, Span]) -> Spans:
    ranges = [(start, end, of_line[line]) for start, end, line in code.co_lines() if line in of_line]
    return {offset: span for start, end, span in ranges for offset in range(start, end, 2)}


def _steps(code: CodeType) -> list[dis.Instruction]:
    """Without the instructions that the compiler keeps or drops according to their lines."""
    steps = dis.get_instructions(code)
    return [
        step for step in steps if "JUMP" not in step.opname and step.opname not in ("NOP", "EXTENDED_ARG")
    ]


def _spans_by_twin(
    code: CodeType, twin: CodeType, of_line: dict[int, Span], of_twin_line: dict[int, Span]
) -> Iterator[tuple[CodeType, Spans]]:
    spans, twin_spans = _spans_by_line(code, of_line), _spans_by_line(twin, of_twin_line)
    steps, twin_steps = _steps(code), _steps(twin)
    if [step.opname for step in steps] == [step.opname for step in twin_steps]:
        for step, twin_step in zip(steps, twin_steps):
            if twin_step.offset in twin_spans:
                spans[step.offset] = twin_spans[twin_step.offset]
    yield code, spans
    inner = [step.argval for step in steps if isinstance(step.argval, CodeType)]
    twins = [step.argval for step in twin_steps if isinstance(step.argval, CodeType)]
    if [one.co_name for one in inner] != [one.co_name for one in twins]:
        twins, of_twin_line = inner, of_line
    for one, its_twin in zip(inner, twins):
        yield from _spans_by_twin(one, its_twin, of_line, of_twin_line)
