"""The adapters that note a write to a server, which no rehearsal could take back, and stop it in one."""

from __future__ import annotations

import os
import sys

from stagescope_recorder import _native, _notes, _sql

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

IS_REHEARSAL = bool(os.environ.get("STAGESCOPE_REHEARSAL"))

# AWS's libraries fetch a token with a PUT to this path, even to read.
TOKEN_PATH = "/latest/api/token"


def note_write(call: str, port: str = "", may_go_on: bool = False) -> None:
    _notes.note("wrote-to-server", call, port)
    if IS_REHEARSAL and not may_go_on:
        raise PermissionError(f"Stagescope stopped {call}, because a rehearsal must not write to a server.")


def is_in_a_file(connection: object) -> bool:
    """For a connection of SQLAlchemy, of ADBC or of a plain driver."""
    if hasattr(connection, "dialect"):
        kind = str(getattr(connection.dialect, "name", ""))
    else:
        kind = " ".join(base.__module__ for base in type(connection).__mro__)
        if hasattr(connection, "adbc_get_info"):
            try:  # noqa: SIM105 - contextlib would slow every start
                kind = str(connection.adbc_get_info()["vendor_name"])
            except Exception:
                pass  # a driver need not say
    return "sqlite" in kind.lower() or "duckdb" in kind.lower()


def before_to_sql(database: object, *_: object) -> None:
    if not is_in_a_file(getattr(database, "con", None)):
        note_write("to_sql")


def before_statement(connection: object, _dialect: object, _context: object, sql: object, *_: object) -> None:
    verb = None if is_in_a_file(connection) else _sql.change_in(str(sql))
    if verb:
        note_write(f"an SQL {verb}")


def is_loopback(host: str) -> bool:
    is_numeric = host.replace(".", "").isdigit()
    return host in ("localhost", "::1", "0.0.0.0") or (is_numeric and host.startswith("127."))


def destination(connection: Any, url: str) -> tuple[str, object]:
    """The host and the port that a request is for, beyond any proxy."""
    if getattr(connection, "_tunnel_host", None):
        return connection._tunnel_host, connection._tunnel_port
    if url.startswith("http://"):
        try:
            parts = sys.modules["urllib.parse"].urlsplit(url)
            return parts.hostname or "", parts.port or 80
        except ValueError:
            pass  # the proxy will refuse it
    return connection.host, connection.port


def before_request(connection: object, method: object = "", url: object = "", *_: object) -> None:
    verb = str(method).upper()
    if verb in ("PUT", "PATCH", "DELETE") and url != TOKEN_PATH:
        host, port = destination(connection, str(url))
        note_write(f"an HTTP {verb}", str(port), may_go_on=is_loopback(host.lower().strip("[]")))


def hook(module: ModuleType, class_name: str, method: str, before: Callable[..., None]) -> None:
    owner: Any = vars(module).get(class_name)
    if _notes.LOG and hasattr(owner, method):
        setattr(owner, method, _native.with_hooks(getattr(owner, method), before, None))


def adapt_pandas(module: ModuleType) -> None:
    for name in ("SQLDatabase", "ADBCDatabase", "SQLiteDatabase"):  # the last takes any plain connection
        hook(module, name, "to_sql", before_to_sql)


def adapt_sqlalchemy(module: ModuleType) -> None:
    hook(module, "Connection", "_execute_context", before_statement)


def adapt_http(module: ModuleType) -> None:
    hook(module, "HTTPConnection", "putrequest", before_request)


def adapt_smtp(module: ModuleType) -> None:
    hook(module, "SMTP", "mail", lambda *_: note_write("an email"))
