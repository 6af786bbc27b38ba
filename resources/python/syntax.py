"""Prints the syntax trees and comments of Python sources, as a line of JSON each. It runs none of them.

On standard input, each source follows a line that gives its size in bytes.

Nodes are listed parents first, each as [parent, field, kind, begin, end, line, end line, attributes], where
begin and end are byte offsets. Operators and contexts are attributes rather than nodes.
"""

from __future__ import annotations

import ast
import io
import itertools
import json
import sys
import tokenize
import warnings

SYMBOLS = (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)


def attribute(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(attribute, value))
    return type(value).__name__ if isinstance(value, SYMBOLS) else str(value)


def flatten(tree: ast.AST, starts: list[int]) -> list[list[object]]:
    nodes: list[list[object]] = []
    pending: list[tuple[int, str, ast.AST | None]] = [(-1, "", tree)]
    while pending:
        parent, field, node = pending.pop()
        attributes: dict[str, str] = {}
        children: list[tuple[int, str, ast.AST | None]] = []
        if isinstance(node, ast.Constant):
            attributes = {"type": type(node.value).__name__}
            if not isinstance(node.value, int) or abs(node.value) < 10**100:
                attributes["value"] = node.value if isinstance(node.value, str) else repr(node.value)
        elif node:
            for name, value in ast.iter_fields(node):
                items = value if isinstance(value, list) else [value]
                if any(isinstance(item, (str, int, *SYMBOLS)) for item in items):
                    attributes[name] = attribute(value)
                elif value is not None:
                    children += [(len(nodes), name, item) for item in items]
        line, end_line = getattr(node, "lineno", 0), getattr(node, "end_lineno", 0)
        begin = starts[line - 1] + getattr(node, "col_offset", 0) if line else 0
        end = starts[end_line - 1] + getattr(node, "end_col_offset", 0) if line else 0
        nodes.append([parent, field, type(node).__name__, begin, end, line, end_line, attributes])
        pending += reversed(children)
    return nodes


def describe(source: bytes) -> dict[str, object]:
    try:
        tree = ast.parse(source)
        with_plain_ends = b"\n".join(source.splitlines()) + b"\n"
        encoding = tokenize.detect_encoding(io.BytesIO(with_plain_ends).readline)[0]
        tokens = tokenize.tokenize(io.BytesIO(with_plain_ends).readline)
        comments = [[token.start[0], token.string] for token in tokens if token.type == tokenize.COMMENT]
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError) as error:
        return {
            "error": getattr(error, "msg", None) or repr(error),
            "line": getattr(error, "lineno", None) or 0,
            "version": ".".join(map(str, sys.version_info[:2])),
        }
    starts = [0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]
    starts[0] = 3 if encoding == "utf-8-sig" else 0
    is_utf8 = encoding.startswith("utf-8")
    decoded = "" if is_utf8 else source.decode(encoding)
    return {"nodes": flatten(tree, starts), "comments": comments, "utf8": is_utf8, "decoded": decoded}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for size in sys.stdin.buffer:
        print(json.dumps(describe(sys.stdin.buffer.read(int(size)))), flush=True)
