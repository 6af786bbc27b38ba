"""Tells whether an edit may let the order of a set show. A wrong yes only costs some more rehearsals."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable

from stagescope_edits import FUNCTIONS, Node

SET_OPERATORS = (ast.Sub, ast.BitAnd, ast.BitOr, ast.BitXor)
BLIND_FUNCTIONS = {"len", "sorted", "bool", "isin", "isinstance", "issubset", "issuperset", "isdisjoint"}
BLIND_METHODS = {"add", "update", "discard", "remove", "clear", "issubset", "issuperset", "isdisjoint"}


def last_name_of(node: Node) -> str:
    """`seen` for `seen`, `self.seen` and `seen()`."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "id", "") or getattr(node, "attr", "")


def makes_set(node: Node) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, SET_OPERATORS):
        return bool({last_name_of(node.left), last_name_of(node.right)} & {"keys", "items"})
    return isinstance(node, (ast.Set, ast.SetComp))


class Sets:
    """What one source does with its sets, which it follows by their names alone."""

    def __init__(self, sources: Iterable[bytes]) -> None:
        nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
        self._parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self.sorts = sum(isinstance(node, ast.Call) and "sort" in last_name_of(node) for node in nodes)
        self.escapes: Counter[tuple[type, str, str]] = Counter()  # the uses that can see an order

        reads: dict[str, list[Node]] = {}
        for node in nodes:
            if isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load):
                reads.setdefault(last_name_of(node), []).append(node)
        waiting = [*filter(makes_set, nodes), *reads.pop("set", ()), *reads.pop("frozenset", ())]
        while waiting:
            value = self._whole_value(waiting.pop())
            user = self._parents[value]
            targets = user.targets if isinstance(user, ast.Assign) else [getattr(user, "target", None)]
            if getattr(user, "value", None) is value and all(map(last_name_of, targets)):
                waiting += [read for target in targets for read in reads.pop(last_name_of(target), ())]
            elif not self._is_blind(user, value):
                self.escapes[type(user), last_name_of(user), ast.dump(value)] += 1
                if isinstance(user, ast.Return):
                    waiting += reads.pop(self._function_around(user), ())

    def _function_around(self, node: Node) -> str:
        return str(node.name) if isinstance(node, FUNCTIONS) else self._function_around(self._parents[node])

    def _whole_value(self, node: Node) -> Node:
        """`set(a) - b` for the name `set`."""
        parent = self._parents[node]
        is_called = isinstance(parent, ast.Call) and parent.func is node
        return self._whole_value(parent) if is_called or isinstance(parent, ast.BinOp) else node

    @staticmethod
    def _is_blind(user: Node, value: Node) -> bool:
        if isinstance(user, ast.Call):
            return last_name_of(user) in BLIND_FUNCTIONS and not user.keywords
        if isinstance(user, ast.Attribute):
            return user.attr in BLIND_METHODS
        is_tested = getattr(user, "test", None) is value
        return is_tested or isinstance(user, (ast.Compare, ast.UnaryOp))


def risk_of_order(files: list[dict[str, str]], unedited: Iterable[bytes]) -> str:
    """It is "direct" if the edit itself shows an order, and "remote" if a set may reach it from other code."""
    others = list(unedited)
    old, new = (
        Sets([*((file[side] or "").encode("latin-1") for file in files), *others]) for side in ("old", "new")
    )
    if not new.escapes:
        return "none"
    return "direct" if new.escapes - old.escapes or new.sorts < old.sorts else "remote"
