"""Learns which file is which module, and sets each adapter to work once its library has been imported."""

from __future__ import annotations

import os
import sys

# All are imported now, as this copy of the package is deleted when the recording ends.
from stagescope_recorder import _asyncio, _daffodil, _native, _pandas, _pools, _servers, _trio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType


def name_cells(compiler: ModuleType) -> None:
    """IPython calls a cell's code after a hash of its text, which any edit changes."""

    def name_cell(
        file: str | None, _compiler: object, _code: object = "", number: int = 0, *_: object
    ) -> None:
        if file:
            _native.name_file(file, f"<cell {number}>")

    compiler.CachingCompiler.cache = _native.with_hooks(compiler.CachingCompiler.cache, None, name_cell)


# By the module's name, or by a dot and the last part of it.
ADAPTERS: dict[str, Callable[[ModuleType], None]] = {
    "daffodil.daf": _daffodil.adapt,
    ".daf_shortcuts": _daffodil.adapt_shortcuts,
    "pandas": _pandas.adapt,
    "pandas.core.resample": _pandas.wrap_classes,
    "asyncio.selector_events": _asyncio.adapt,
    "uvloop": _asyncio.adapt_uvloop,
    "trio._core._io_epoll": _trio.adapt,
    "trio._core._thread_cache": _trio.adapt_threads,
    "._multiarray_umath": lambda module: _native.watch_numpy(vars(module).get("_ARRAY_API")),
    "concurrent.futures.thread": _asyncio.adapt_threads,
    "multiprocessing.process": _pools.adapt,
    "pandas.io.sql": _servers.adapt_pandas,
    "sqlalchemy.engine.base": _servers.adapt_sqlalchemy,
    "http.client": _servers.adapt_http,
    "smtplib": _servers.adapt_smtp,
    "IPython.core.compilerop": name_cells,
}


def name_file(spec: ModuleSpec | None, *_: object) -> None:
    origin, name = getattr(spec, "origin", None), getattr(spec, "name", None)
    if isinstance(origin, str) and isinstance(name, str):
        _native.name_file(f"<frozen {name}>" if origin == "frozen" else origin, name)


def adapt(module: ModuleType | None, spec: ModuleSpec, *_: object) -> None:
    adapter = ADAPTERS.get(spec.name) or ADAPTERS.get("." + spec.name.rpartition(".")[2])
    if adapter and module is not None:
        adapter(module)


def watch() -> None:
    for name, module in list(sys.modules.items()):
        # Asking a lazy module for an attribute would load it.
        spec = (
            object.__getattribute__(module, "__dict__").get("__spec__")
            if isinstance(module, type(sys))
            else None
        )
        if spec and name != "__main__" and spec.name == name:
            name_file(spec)
            adapt(module, spec)
    script = getattr(sys, "argv", [""])[0]
    if script.endswith(".py"):  # It may end before any sample has met it.
        _native.name_file(os.path.abspath(script), os.path.basename(script))
    for name in ("importlib._bootstrap", "importlib._bootstrap_external"):
        _native.name_file(f"<frozen {name}>", name)
    # Every import ends in the first of these, and every reload in the second. A finder on sys.meta_path would
    # be seen by the program, and could be displaced.
    machinery = sys.modules["_frozen_importlib"]
    for name in ("_load_unlocked", "_exec"):
        setattr(machinery, name, _native.with_hooks(getattr(machinery, name), name_file, adapt))
