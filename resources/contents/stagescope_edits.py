"""Lists the pieces of code that an edit changed, each of which must run for a proof. Runs in the user's Python.

Reads {"files": [{"path", "old", "new"}], "unedited": [paths]} and prints {"pieces": [...], "deleted": [...], "unreadable": [paths],
"risk_of_set_order"}, with bytes spelled as Latin-1. The deleted pieces are those that must run in the old source. A piece is the smallest unit that can be skipped by itself. It has these members:

    path, line      where it is, for the user
    span            its first line and column, and its last; it ran if an instruction from there did
    is_expression   fewer kinds of instruction count for an expression
    function        for the header of a `def`, the name and first line of the code that must be called instead

recorder/stagescope_recorder/_pieces.py reads them.
"""

from __future__ import annotations

import ast
import bisect
import dis
import json
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

Node = Any  # which fields one has depends on its class and on the version of Python
Piece = dict[str, Any]
Key = Callable[[Node], object]

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def is_docstring(node: Node) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant and isinstance(node.value.value, str)


def blocks_of(node: Node) -> dict[str, list[Node]]:
    return {name: getattr(node, name) for name in BLOCKS if isinstance(getattr(node, name, None), list)}


def without_not(test: Node) -> Node:
    return test.operand if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not) else test


def conditions_in(statement: Node) -> Iterator[Node]:
    for node in ast.walk(statement):
        if isinstance(node, (ast.If, ast.IfExp, ast.While, ast.Assert)):
            yield node.test
        yield from node.ifs if isinstance(node, ast.comprehension) else ()
        yield from node.values if isinstance(node, ast.BoolOp) else ()


def skippable_children(node: Node) -> list[tuple[object, Node]]:
    """The expressions that need not run when the node does, each with the role that it has there."""
    if isinstance(node, ast.IfExp):
        return [("then", node.body), ("else", node.orelse)]
    if isinstance(node, ast.BoolOp):
        return [(type(node.op), value) for value in node.values[1:]]
    if isinstance(node, ast.Compare):
        return [(type(sign), value) for sign, value in zip(node.ops[1:], node.comparators[1:], strict=True)]
    if isinstance(node, ast.Lambda):
        return [(ast.dump(node.args), node.body)]  # like a def, it must be called if its parameters change
    if isinstance(node, COMPREHENSIONS):
        elements = [(name, getattr(node, name, None)) for name in ("elt", "key", "value")]
        conditions = [("if", condition) for loop in node.generators for condition in loop.ifs]
        inner_loops = [("for", loop.iter) for loop in node.generators[1:]]
        return [(role, child) for role, child in (*elements, *conditions, *inner_loops) if child]
    if isinstance(node, ast.Assert) and node.msg:
        return [("message", node.msg)]
    if isinstance(node, ast.match_case) and node.guard:
        return [("guard", node.guard)]
    return []


def header_nodes(statement: Node) -> Iterator[Node]:
    """At any depth, but not in the statement's blocks."""
    waiting = [statement]
    while waiting:
        node = waiting.pop()
        yield node
        in_blocks = {child for block in blocks_of(node).values() for child in block}
        waiting += [child for child in ast.iter_child_nodes(node) if child not in in_blocks]


def skippable_parts(statement: Node) -> Iterator[tuple[object, Node]]:
    return (part for node in header_nodes(statement) for part in skippable_children(node))


def dictionary_entries(tree: ast.Module) -> dict[Node, Node]:
    """A comprehension's key and value are one piece: from Python 3.13, one instruction may load them both."""
    entries: dict[Node, Node] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.DictComp) and node.value:
            entry = ast.copy_location(ast.Tuple([node.key, node.value], ast.Load()), node.key)
            entry.end_lineno, entry.end_col_offset = node.value.end_lineno, node.value.end_col_offset
            entries[node.key] = entries[node.value] = entry
    return entries


def names_bound_in(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
    return names


def span_of(node: Node) -> list[int]:
    if isinstance(node, ast.match_case):
        return span_of(node.pattern)
    first = (getattr(node, "decorator_list", None) or [node])[0]
    return [first.lineno, first.col_offset, node.end_lineno, node.end_col_offset]


class Shapes:
    """Gives equal numbers to equal code, whatever its layout, so that comparing takes no time."""

    def __init__(self, *trees: ast.Module) -> None:
        self._numbers: dict[object, int] = {}
        self.of_header: dict[Node, int] = {}
        self.of_blocks: dict[Node, int] = {}
        self.of_whole: dict[Node, int] = {}
        for tree in trees:
            for node in reversed(list(ast.walk(tree))):  # children first
                self._add(node)

    def _add(self, node: Node) -> None:
        blocks = blocks_of(node)
        for block in blocks.values():
            block[:] = [statement for statement in block if not is_docstring(statement)]
        # A string's `kind` is only its prefix.
        fields = [value for name, value in ast.iter_fields(node) if name not in blocks and name != "kind"]
        self.of_header[node] = self._number((type(node), self._shape(fields)))
        self.of_blocks[node] = self._number((type(node), self._shape(list(blocks.values()))))
        self.of_whole[node] = self._number((self.of_header[node], self.of_blocks[node]))

    def _shape(self, value: object) -> object:
        if isinstance(value, list):
            return tuple(map(self._shape, value))
        return self.of_whole[value] if isinstance(value, ast.AST) else (type(value), value)

    def _number(self, shape: object) -> int:
        return self._numbers.setdefault(shape, len(self._numbers))


def longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs that are in order by their second members too."""
    ends: list[tuple[int, int]] = []  # for each length, the lowest pair that ends a run of that length
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in sorted(pairs):
        length = bisect.bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while run and (earlier := before[run[-1]]):
        run.append(earlier)
    return run[::-1]


def anchors(old: list[object], new: list[object]) -> list[tuple[int, int]]:
    """Places with equal keys: those at either end, or else those whose key is as frequent in both lists."""
    shorter = min(len(old), len(new))
    start = next((place for place in range(shorter) if old[place] != new[place]), shorter)
    end = next((back for back in range(shorter - start) if old[~back] != new[~back]), shorter - start)
    if start or end:
        at_end = [(len(old) - back, len(new) - back) for back in range(end, 0, -1)]
        return [(place, place) for place in range(start)] + at_end
    places: dict[object, tuple[list[int], list[int]]] = {}
    for side, keys in enumerate((old, new)):
        for place, key in enumerate(keys):
            places.setdefault(key, ([], []))[side].append(place)
    as_frequent = [sides for sides in places.values() if len(sides[0]) == len(sides[1])]
    return longest_rising([pair for sides in as_frequent for pair in zip(*sides, strict=True)])


def aligned(
    old: list[Node], new: list[Node], keys: list[Key]
) -> Iterator[tuple[list[Node], list[Node], bool]]:
    """Cuts two blocks into stretches, and says which are pairs. Each key pairs what those before it left."""
    if not (old and new and keys):
        if old or new:
            yield old, new, False
        return
    pairs = anchors(list(map(keys[0], old)), list(map(keys[0], new)))
    old_start = new_start = 0
    for old_place, new_place in pairs:
        yield from aligned(old[old_start:old_place], new[new_start:new_place], keys)
        yield [old[old_place]], [new[new_place]], True
        old_start, new_start = old_place + 1, new_place + 1
    yield from aligned(old[old_start:], new[new_start:], keys if pairs else keys[1:])


class Instructions:
    """Knows whether any instruction was compiled from a piece of text."""

    def __init__(self, code: CodeType) -> None:
        self._by_line: dict[int | None, list[tuple[Any, bool]]] = {}
        self._add(code)

    def _add(self, code: CodeType) -> None:
        if sys.version_info >= (3, 11):
            for step in dis.get_instructions(code):
                if step.positions and step.positions.end_col_offset:
                    entry = (step.positions, "JUMP" in step.opname or step.opname == "EXTENDED_ARG")
                    self._by_line.setdefault(step.positions.lineno, []).append(entry)
        else:
            self._by_line.update({line: [(None, False)] for _, _, line in code.co_lines()})
        for constant in code.co_consts:
            if isinstance(constant, CodeType) and constant.co_name != "__annotate__":
                self._add(constant)

    def has_any_of(self, node: Node) -> bool:
        line, column, end_line, end_column = span_of(node)
        return any(
            place is None
            or (
                (line, column) <= (place.lineno, place.col_offset)
                and (place.end_lineno, place.end_col_offset) <= (end_line, end_column)
                and not (is_jump and isinstance(node, ast.expr))
            )
            for number in range(line, end_line + 1)
            for place, is_jump in self._by_line.get(number, ())
        )


class Comparison:
    """Collects the pieces of a new file."""

    def __init__(self, old: ast.Module, new: ast.Module, code: CodeType) -> None:
        self.pieces: dict[tuple[Node, bool], Piece] = {}
        self.deleted: list[
            tuple[list[Node], int]
        ] = []  # each block that must have run, and the line where it was
        self._instructions = Instructions(code)
        # A lambda's body always has instructions, though Python 3.12 may not say where they are from.
        self._lambdas = {node.body: node for node in ast.walk(new) if isinstance(node, ast.Lambda)}
        self._entries = dictionary_entries(new)
        self._shapes = Shapes(old, new)
        self._keys: list[Key] = [
            self._shapes.of_whole.get,
            self._shapes.of_header.get,
            lambda node: (type(node), node.name) if isinstance(node, DEFINITIONS) else node,
            lambda node: self._shapes.of_blocks[node] if blocks_of(node) else node,
            lambda node: type(node) if blocks_of(node) and not isinstance(node, DEFINITIONS) else node,
        ]
        self._compare_blocks(old.body, new.body, None)
        # What still uses a name that is no longer defined has changed too.
        undefined = names_bound_in(old) - names_bound_in(new)
        for node in ast.walk(new):
            if isinstance(node, ast.Name) and node.id in undefined:
                self._require(node)

    def _require(self, node: Node, must_be_called: bool = False) -> bool:
        """False if there is nothing to run."""
        if not self._instructions.has_any_of(self._lambdas.get(node, node)):
            return False
        span = span_of(node)
        line = getattr(node, "lineno", span[0])
        piece = {"line": line, "span": span, "is_expression": isinstance(node, ast.expr)}
        if must_be_called:
            piece["function"] = [node.name, span[0]]
        self.pieces[node, must_be_called] = piece
        return True

    def _parts_of(self, statements: list[Node]) -> set[object]:
        shapes = self._shapes.of_whole
        return {(role, shapes[part]) for statement in statements for role, part in skippable_parts(statement)}

    def _require_header(self, statement: Node, old_parts: set[object]) -> bool:
        for role, part in skippable_parts(statement):
            if (role, self._shapes.of_whole[part]) not in old_parts:
                self._require(self._entries.get(part, part))
        return self._require(statement, isinstance(statement, FUNCTIONS))

    def _require_all(self, statement: Node, old_parts: set[object]) -> bool:
        for block in blocks_of(statement).values():
            for inner in block:
                self._require_all(inner, set())
        return self._require_header(statement, old_parts)

    def _compare(self, old: Node, new: Node) -> None:
        if self._shapes.of_header[old] != self._shapes.of_header[new]:
            self._require_header(new, self._parts_of([old]))
            self.deleted += [([arm], span_of(new)[0]) for arm in self._lost_arms([old], [new])]
        if self._shapes.of_blocks[old] != self._shapes.of_blocks[new]:
            for name, block in blocks_of(new).items():
                self._compare_blocks(getattr(old, name), block, new)

    def _compare_blocks(self, old: list[Node], new: list[Node], owner: Node) -> None:
        stretches = list(aligned(old, new, self._keys))
        unpaired = [node for removed, _, is_pair in stretches if not is_pair for node in removed]
        moved: dict[object, Node] = {
            (type(node), node.name): node for node in unpaired if isinstance(node, DEFINITIONS)
        }
        end = 0
        for removed, added, is_pair in stretches:
            end += len(added)
            if is_pair:
                self._compare(removed[0], added[0])
                continue
            old_parts, is_marked = self._parts_of(removed), False
            for statement in added:
                earlier = moved.pop((type(statement), getattr(statement, "name", None)), None)
                if earlier:  # definitions that changed places keep their bodies
                    self._compare(earlier, statement)
                is_marked |= self._require(statement) if earlier else self._require_all(statement, old_parts)
            if not is_marked and not all(isinstance(node, FUNCTIONS) for node in removed):
                self._require_place(new, end, owner)
            line = span_of(new[min(end, len(new) - 1)])[0] if new else getattr(owner, "lineno", 1)
            self.deleted += [(block, line) for block in self._lost_branches(removed, added)]
            self.deleted += [([arm], line) for arm in self._lost_arms(removed, added)]
            if removed and not new and owner:
                self.deleted.append((removed, line))

    def _lost_branches(self, removed: list[Node], added: list[Node]) -> Iterator[list[Node]]:
        """A branch whose very condition is in the new code, as in a comprehension, has only moved."""
        shapes = self._shapes.of_whole
        conditions = (condition for statement in added for condition in conditions_in(statement))
        kept = {shapes[without_not(condition)] for condition in conditions}
        kept |= {shapes[node] for statement in added for node in ast.walk(statement) if blocks_of(node)}
        for statement in removed:
            for node in () if isinstance(statement, DEFINITIONS) else ast.walk(statement):
                if shapes[without_not(node.test) if isinstance(node, ast.If) else node] not in kept:
                    yield from blocks_of(node).values()

    def _lost_arms(self, removed: list[Node], added: list[Node]) -> Iterator[Node]:
        """Of `a if test else b` and of `a or b`, those that are gone together with their test."""
        shapes = self._shapes.of_whole
        tests = {shapes[without_not(test)] for statement in added for test in conditions_in(statement)}
        kept = {shapes[node] for statement in added for node in ast.walk(statement)}
        for node in (node for statement in removed for node in header_nodes(statement)):
            if isinstance(node, (ast.IfExp, ast.BoolOp)):
                test = node.test if isinstance(node, ast.IfExp) else node.values[0]
                is_gone = isinstance(node, ast.BoolOp) or shapes[without_not(test)] not in tests
                yield from (arm for _, arm in skippable_children(node) if is_gone and shapes[arm] not in kept)

    def _require_place(self, block: list[Node], place: int, owner: Node) -> None:
        """Of deleted code. What follows it shows best that it was reached, and next what comes before."""
        for neighbours in (range(place, len(block)), range(place - 1, -1, -1)):
            if any(self._require(block[neighbour]) for neighbour in neighbours):
                return
        if owner:
            self._require(owner, isinstance(owner, FUNCTIONS))


def deleted_branches(deleted: list[tuple[list[Node], int]], old: bytes) -> Iterator[Piece]:
    """The first statement of each block. To delete a check that never held proves nothing."""
    instructions = Instructions(compile(old, "<old>", "exec", dont_inherit=True))
    for block, line in deleted:
        if first := next(filter(instructions.has_any_of, block), None):
            yield {"line": line, "span": span_of(first), "is_expression": isinstance(first, ast.expr)}


def pieces_of(old: bytes, new: bytes) -> tuple[list[Piece], list[Piece]]:
    """Those of the new file, and those that were deleted from the old."""
    code = compile(new, "<edited>", "exec", dont_inherit=True)
    comparison = Comparison(ast.parse(old), ast.parse(new), code)
    pieces = sorted(comparison.pieces.values(), key=lambda piece: piece["span"][:2])
    return pieces, list(deleted_branches(comparison.deleted, old)) if comparison.deleted else []


def read_all(paths: list[str]) -> dict[str, bytes]:
    sources = {}
    for path in paths:
        with suppress(OSError), open(path.encode("latin-1"), "rb") as stream:
            sources[path] = stream.read()
    return sources


def main() -> None:
    # These build on this module.
    from stagescope_lost_names import uses_of_lost_names
    from stagescope_set_orders import risk_of_order

    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)  # each elif is a level deeper
    answer: dict[str, Any] = {"pieces": [], "deleted": [], "unreadable": []}
    request = json.load(sys.stdin.buffer)
    for file in request["files"]:
        old, new = ((file[side] or "").encode("latin-1") for side in ("old", "new"))
        try:
            for kind, pieces in zip(("pieces", "deleted"), pieces_of(old, new), strict=True):
                answer[kind] += [{"path": file["path"], **piece} for piece in pieces]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            answer["unreadable"].append(file["path"])
    with suppress(SyntaxError):  # a file that has one was named as unreadable, or could not have run
        unedited = read_all(request["unedited"])
        answer["pieces"] += uses_of_lost_names(request["files"], unedited)
        answer["risk_of_set_order"] = risk_of_order(request["files"], unedited.values())
    json.dump(answer, sys.stdout)
