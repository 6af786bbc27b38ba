"""Pickled tables and plain containers, and NumPy's files. None of the user's code is run."""

import pickle
import re
from collections.abc import Iterator
from typing import Any

from .frames import as_table
from .parts import Part, Step, Tree, exact_bytes
from .sources import Source
from .spelling import spell

# By name, because these libraries also have functions and classes that write files or run code.
ALLOWED = re.compile(
    r"(pandas|numpy|polars|pyarrow|daffodil)(\.(?!__)\w+)*:("
    r"DataFrame|Series|Daf|Categorical|Period|Interval|Timestamp|Timedelta|NA|ndarray|recarray|record|dtype"
    r"|scalar|\w*(Index|Dtype|Array|BlockManager)|\w*_unpickle\w*|_reconstruct|_frombuffer|_restore_array"
    r"|py_buffer|type_for_alias|chunked_array|timestamp)"
    r"|pandas\._libs\.tslibs\.offsets:[A-Z]\w+"
    r"|(builtins|__builtin__):(set|frozenset|list|dict|tuple|str|int|float|bool|bytes|bytearray|complex"
    r"|slice|range|long|unicode|xrange)"
    r"|collections:(OrderedDict|defaultdict|Counter|deque)|datetime:(date|time|datetime|timedelta|timezone)"
    r"|decimal:Decimal|fractions:Fraction|uuid:UUID|pathlib(\._local)?:(Pure)?PosixPath|_codecs:encode"
    r"|zoneinfo:ZoneInfo|pytz:(_p|_UTC|FixedOffset)|dateutil\.tz\.tz:tz(utc|offset)"
)


def zone_loader(owner: Any, name: str) -> Any:
    """Stands in for getattr, which a pickled time zone calls."""
    if (owner.__name__, name) != ("ZoneInfo", "_unpickle"):
        raise pickle.UnpicklingError(f"{name} is not allowed")
    return owner._unpickle


class RestrictedUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name == "getattr":
            return zone_loader
        if not ALLOWED.fullmatch(f"{module}:{name}"):
            raise pickle.UnpicklingError(f"{module}.{name} is not allowed")
        return super().find_class(module, name)


def with_tables(value: Any) -> Any:
    """The value, with a Table for each table or array that its dicts and lists hold."""
    if isinstance(value, dict):
        value.update({key: with_tables(item) for key, item in value.items()})
        return value
    if type(value) in (list, tuple):
        return type(value)(map(with_tables, value))
    return value if type(value).__module__ == "builtins" else as_table(value) or value


def value_part(number: int, value: Any) -> Part:
    tree = Tree(with_tables(value), keys_are_ordered=True)
    exact = exact_bytes(spell(tree.value))  # Now, so that a value with no spelling means no reader.
    return Part((Step("", str(number)),), lambda: [exact], lambda: tree)


def read_pickle(source: Source) -> Iterator[Part]:
    with source.as_file() as path, open(path, "rb") as stream:
        number = 0
        while stream.peek(1):  # A file may hold one pickle after another.
            yield value_part(number := number + 1, RestrictedUnpickler(stream).load())


def read_npy(source: Source) -> Iterator[Part]:
    import numpy

    with source.as_file() as path, open(path, "rb") as stream:
        number = 0
        while stream.peek(1):
            yield value_part(number := number + 1, numpy.load(stream, allow_pickle=False))
