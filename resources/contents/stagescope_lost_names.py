"""Finds the code that still names what an edit deleted. Those are pieces too, as in stagescope_edits.py."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from stagescope_edits import DEFINITIONS, Instructions, Node, Piece, names_bound_in, span_of


def module_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]


class LostNames:
    """What the edits deleted that other code can reach by a dot or an import."""

    def __init__(self, files: list[dict[str, str]]) -> None:
        self.of_modules: dict[str, set[str]] = {}  # by the last part of a module's name
        self.methods: set[str] = set()
        for file in files:
            old, new = (ast.parse((file[side] or "").encode("latin-1")) for side in ("old", "new"))
            module = module_of(file["path"])
            self.of_modules.setdefault(module, set()).update(self._globals(old) - self._globals(new))
            self.methods |= self._lost_methods(old, new)
        self.all = self.methods.union(*self.of_modules.values())

    @staticmethod
    def _globals(tree: ast.Module) -> set[str]:
        others = ast.Module([node for node in tree.body if not isinstance(node, DEFINITIONS)], [])
        return names_bound_in(others) | {node.name for node in tree.body if isinstance(node, DEFINITIONS)}

    @staticmethod
    def _methods(tree: ast.Module) -> set[tuple[str, str]]:
        classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
        return {
            (owner.name, node.name)
            for owner in classes
            for node in owner.body
            if isinstance(node, DEFINITIONS)
        }

    def _lost_methods(self, old: ast.Module, new: ast.Module) -> set[str]:
        """One is not lost if it has moved to a base of its class, or if its class has been renamed."""
        before, after = self._methods(old), self._methods(new)
        classes = {node.name: node for node in ast.walk(new) if isinstance(node, ast.ClassDef)}
        lost = set()
        for owner, name in before - after:
            heirs = {heir for heir, gained in after - before if gained == name}
            if owner in classes:
                heirs &= {ast.unparse(base) for base in classes[owner].bases}
            if not heirs:
                lost.add(name)
        return lost

    def _of(self, module: str | None) -> set[str]:
        return self.of_modules.get((module or "").rpartition(".")[2], set())

    def _starred_in(self, tree: ast.Module) -> set[str]:
        stars = [
            node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
        ]
        return {name for node in stars for name in self._of(node.module)} - names_bound_in(tree)

    def pass_on(self, sources: dict[str, bytes]) -> None:
        """A module that took a name by `import *` has lost it too."""
        trees = {path: ast.parse(source) for path, source in sources.items() if b"import *" in source}
        gained = True
        while gained:
            gained = False
            for path, tree in trees.items():
                lost = self.of_modules.setdefault(module_of(path), set())
                starred = self._starred_in(tree)
                gained |= not starred <= lost
                lost |= starred

    def uses_in(self, tree: ast.Module) -> Iterator[Node]:
        nodes = list(ast.walk(tree))
        aliases = {node.asname: node.name for node in nodes if isinstance(node, ast.alias) and node.asname}
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
        starred = self._starred_in(tree)
        yield from (node for node in imports if any(one.name in self._of(node.module) for one in node.names))
        for node in nodes:
            if isinstance(node, ast.Name) and node.id in starred:
                yield node
            if isinstance(node, ast.Attribute):
                owner = getattr(node.value, "id", None) or getattr(node.value, "attr", "")
                if node.attr in self.methods or node.attr in self._of(aliases.get(owner, owner)):
                    yield node


def uses_of_lost_names(files: list[dict[str, str]], unedited: dict[str, bytes]) -> Iterator[Piece]:
    """Code in any file that still names a deleted function, class or constant has changed too."""
    lost = LostNames(files)
    sources = {file["path"]: file["new"].encode("latin-1") for file in files} | unedited
    lost.pass_on(sources)
    for path, source in sources.items():
        if not any(name.encode() in source for name in lost.all):
            continue
        instructions = Instructions(compile(source, "<user>", "exec", dont_inherit=True))
        for node in filter(instructions.has_any_of, lost.uses_in(ast.parse(source))):
            span = span_of(node)
            yield {"path": path, "line": span[0], "span": span, "is_expression": isinstance(node, ast.expr)}
