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
    if sys.version_info >= (3, 11):
        return _exact_spans(compiled(source), left_out)
    # Python 3.10 keeps only lines. So a twin is compiled, in which each node has a line of its own.
    of_line, of_twin_line = _spans_of_lines(nodes), {}
    for number, node in enumerate(nodes, 1):
        if _span_of(node) not in left_out:
            of_twin_line[number] = _span_of(node)
        node.lineno = node.end_lineno = number
    return _spans_by_twin(compiled(source), compiled(tree), of_line, of_twin_line)


def _spans_of_lines(nodes: list[Any]) -> dict[int, Span]:
    """For each line on which a statement starts, from the first node that starts there to the last."""
    columns: dict[int, list[int]] = {}
    for node in nodes:
        columns.setdefault(node.lineno, []).append(node.col_offset)
    lines = {node.lineno for node in nodes if isinstance(node, (ast.stmt, ast.ExceptHandler))}
    return {line: (line, min(columns[line]), line, max(columns[line]) + 1) for line in lines}


def _exact_spans(code: CodeType, left_out: set[Span]) -> Iterator[tuple[CodeType, Spans]]:
    spans = {}
    for index, (line, end_line, column, end_column) in enumerate(code.co_positions()):
        # What the compiler adds by itself has no place, or one with no width.
        if line and end_line and column is not None and end_column:
            spans[2 * index] = (line, column, end_line, end_column)
    yield code, {offset: span for offset, span in spans.items() if span not in left_out}
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _exact_spans(constant, left_out)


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
