"""Quicker forms of some Daffodil calls, added by `stagescope optimize`. Keep this file with your code.

Each function gives what the call that it stands for gives. It takes its shortcut only after checking that the
table and the arguments are ordinary, and otherwise makes that very call. It needs only the standard library.
"""

from __future__ import annotations

import csv
import io
import os
import signal
import sys
import types
import weakref
from array import array
from collections import Counter, OrderedDict, defaultdict
from functools import reduce
from itertools import chain, compress, repeat
from operator import add, eq, itemgetter
from typing import Any, Callable, TypeVar

Table = TypeVar("Table")
Test = Callable[[Any], Any]

# Below these, the checks cost more than they save.
_FEWEST_ROWS = 64
_FEWEST_ROWS_SCANNED = 4000
_SCALARS = {str, int, float, bool, bytes, type(None)}
_CONTAINERS = {list, tuple, set, frozenset, range, dict, Counter, OrderedDict, defaultdict}
_PLAIN_FACTORIES = set(map(id, [None, int, float, list, set, dict]))  # of a defaultdict


def where(table: Table, *tests: Test) -> Table:
    """`table.select_where(test)` for each test in turn, for tests that only read cells of their row."""
    daf: Any = table
    is_usual = _is_ordinary(daf, "select_where") and _is_square(daf, daf.lol) and _has_valid_key(daf)
    # The table between two tests gives a blank column a name.
    if not is_usual or (len(tests) > 1 and "" in daf.hd):
        for test in tests:
            daf = daf.select_where(test)
        return daf  # type: ignore[no-any-return]
    rows = daf.lol
    for test in tests:
        rows = _passing(daf, rows, test)
    return _like(table, rows)


def where_equal(table: Table, test: Test) -> Table:
    """`table.select_where(test)` for a test that starts with `row[column] == value` and has no effects."""
    daf: Any = table
    if not _is_ordinary(daf, "select_where"):
        return daf.select_where(test)  # type: ignore[no-any-return]
    if _is_square(daf, daf.lol) and _is_plain(_captured(test), len(daf.lol) // 3 + 15):
        place, value = _equality_in(daf, test)
        if place is not None and _are_scalars(map(itemgetter(place), daf.lol)):
            equal = map(eq, map(itemgetter(place), daf.lol), repeat(value))
            return _like(table, _passing(daf, list(compress(daf.lol, equal)), test))
    return where(table, test)


def join(left: Table, right: Any, *arguments: Any, **options: Any) -> Table:
    """`left.join(right, how="left")`, by one lookup for each row."""
    daf: Any = left
    joined = (
        _left_join(daf, right) if (arguments, options) in [(("left",), {}), ((), {"how": "left"})] else None
    )
    return daf.join(right, *arguments, **options) if joined is None else joined  # type: ignore[no-any-return]


def groupsum_daf(table: Table, column: Any, *, reduce_cols: Any) -> Table:
    """`table.groupsum_daf(column, reduce_cols=...)`, without copying each row into its group."""
    daf: Any = table
    if _is_ordinary(daf, "groupsum_daf") and _are_names(reduce_cols) and _are_names([column]):
        daf = _one_row_a_group(daf, column, reduce_cols)
    return daf.groupsum_daf(column, reduce_cols=reduce_cols)  # type: ignore[no-any-return]


def read_cols(columns: Any, reader: Callable[..., Table], /, *arguments: Any, **options: Any) -> Table:
    """`reader(...)`, leaving out the columns that are not listed, but for the keyfield.

    The reader is `Daf.from_csv`, or a function that passes its `only_cols` on to this one.
    """
    if _are_names(columns):
        code = reader.__code__ if type(reader) is types.FunctionType else None
        if code and "only_cols" in code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]:
            return reader(*arguments, **options, only_cols=columns)
        is_daffodils = getattr(reader, "__self__", 0) is _daf_class() and all(
            map(_is_daffodils, [reader, _daf_class().from_csv_buff])
        )
        if is_daffodils and len(arguments) == 1 and options.keys() <= {"keyfield", "sep", "name"}:
            table = _read_narrow(columns, *arguments, **options)
            if table is not None:
                return table  # type: ignore[no-any-return]
    return reader(*arguments, **options)


class Index:
    """Remembers where rows are during one loop, which may add rows to its tables but must not change any.

    `inputs` gives the values that the loop uses. An index is built only once it has paid for itself, and only
    if those are plain data and no other code can run meanwhile. It keeps no table alive.
    """

    def __init__(self, inputs: Callable[[], object]) -> None:
        self._inputs = inputs
        self._daf_class = _daf_class()
        self._rows_scanned = 0
        self._next_check = _FEWEST_ROWS_SCANNED
        self._trusted: bool | None = None
        self._known: dict[tuple[int, int | None], tuple[Any, object]] = {}

    def where_equal(self, table: Table, test: Test) -> Table:
        """As the function of that name."""
        daf: Any = table
        if not _is_ordinary(daf, "select_where"):
            return daf.select_where(test)  # type: ignore[no-any-return]
        # To run the test once more would use up an iterator that the loop has made.
        if self._pays(len(daf.lol)) and not any(
            hasattr(type(value), "__next__") for value in _captured(test)
        ):
            place, value = _equality_in(daf, test)
            rows = None if place is None else self._about(daf, place, _Buckets).find(daf, place, value)
            if rows is not None:
                return _like(table, _passing(daf, rows, test))
        return where_equal(table, test)

    def keyed(self, table: Table) -> Table:
        """The table, with the index of its keyfield extended after an `append` rather than built again."""
        daf: Any = table
        if type(daf) is not self._daf_class or getattr(daf, "_kd", True):
            return table
        is_stale = _is_ordinary(daf, "append") and type(daf.keyfield) is str
        if is_stale and daf.keyfield in daf.hd and self._pays(len(daf.lol) // 4):
            self._about(daf, None, _Keys).restore(daf)
        return table

    def _pays(self, rows: int) -> bool:
        self._rows_scanned += rows
        if self._trusted is None and self._rows_scanned >= max(self._next_check, 4 * rows):
            self._next_check = 2 * self._rows_scanned
            try:
                self._trusted = _is_undisturbed() and _is_plain(self._inputs(), 2 * self._rows_scanned)
            except (NameError, AttributeError):  # an input has no value yet
                return False
        return bool(self._trusted)

    def _about(self, daf: Any, place: int | None, make: Callable[[], Any]) -> Any:
        known, key = self._known, (id(daf), place)
        if key not in known:
            known[key] = make(), weakref.ref(daf, lambda _: known.pop(key))
        return known[key][0]


class _Buckets:
    """A hash table of row numbers. It takes 8 to 12 bytes a row, where a dict of lists would take 200."""

    def __init__(self) -> None:
        self.latest = array("i")  # the last row of each bucket, or -1
        self.earlier = array("i")  # for each row, the one before it in its bucket
        self.usable = True

    def find(self, daf: Any, place: int, value: Any) -> list[Any] | None:
        if self.usable and len(daf.lol) != len(self.earlier):
            self.add_new_rows(daf, place)
        if not self.usable:
            return None
        rows, number = [], self.latest[hash(value) % len(self.latest)]
        while number >= 0:
            rows.append(daf.lol[number])
            number = self.earlier[number]
        return rows[::-1]

    def add_new_rows(self, daf: Any, place: int) -> None:
        if not len(self.earlier) < len(daf.lol) <= 2 * len(self.latest):
            self.latest, self.earlier = array("i", [-1]) * (len(daf.lol) | 1), array("i")
        rows = daf.lol[len(self.earlier) :]
        self.usable = _is_square(daf, rows) and _are_scalars(map(itemgetter(place), rows))
        for number, row in enumerate(rows if self.usable else [], len(self.earlier)):
            bucket = hash(row[place]) % len(self.latest)
            self.earlier.append(self.latest[bucket])
            self.latest[bucket] = number


class _Keys:
    """Daffodil's index of a keyfield, which it throws away at each `append`."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {}
        self.rows_seen = 0
        self.usable = True

    def restore(self, daf: Any) -> None:
        if not self.usable:
            return
        rows, key = daf.lol[self.rows_seen :], itemgetter(daf.hd[daf.keyfield])
        self.usable = _is_square(daf, rows) and _are_scalars(map(key, rows))
        if self.usable:
            self.numbers.update(zip(map(key, rows), range(self.rows_seen, len(daf.lol))))
            self.rows_seen = len(daf.lol)
            daf._kd = self.numbers


class _Probe:
    """Stands in for a row, and then for its cell, to see what a test compares. It is equal to nothing."""

    def __init__(self) -> None:
        self.seen: list[Any] = []

    def __getitem__(self, column: Any) -> _Probe:
        self.seen.append(column)
        return self

    def get(self, column: Any) -> _Probe:
        return self[column]

    def __eq__(self, value: object) -> bool:
        self.seen.append(value)
        return False


def _equality_in(daf: Any, test: Test) -> tuple[int | None, Any]:
    """The place of the column and the value, if the test fails as soon as that one comparison does."""
    probe = _Probe()
    try:
        fails = test(probe) is False
    except Exception:
        return None, None
    if fails and len(probe.seen) == 2 and _are_scalars(probe.seen):
        return daf.hd.get(probe.seen[0]), probe.seen[1]
    return None, None


def _passing(daf: Any, rows: list[Any], test: Test) -> list[Any]:
    """Shows the test each row through one view, where Daffodil makes a view for each."""
    view, kept = next(daf._klist_rows()), []
    for view._values in rows:
        if test(view):
            kept.append(view._values)
    return kept


def _like(table: Table, rows: list[Any]) -> Table:
    daf: Any = table
    return type(daf)(cols=list(daf.hd), lol=rows, keyfield=daf.keyfield, dtypes=daf.dtypes)  # type: ignore[no-any-return]


def _left_join(left: Any, right: Any) -> Any:
    if not (
        _is_ordinary(left, "join") and _is_ordinary(right, "select_record", 1) and _is_square(left, left.lol)
    ):
        return None
    if (
        type(left.keyfield) is not str
        or left.keyfield not in left.hd
        or not _clones_plainly(left)
        or (left.name or "daf1") == (right.name or "daf2")
    ):
        return None
    key = itemgetter(left.hd[left.keyfield])
    if not set(map(type, map(key, left.lol))) <= {str, int}:
        return None
    left.keys()  # builds its index, as the join does
    # Daffodil joins the first row, and so decides the columns and builds the right table's index.
    joined = left.clone_empty(lol=left.lol[:1], name=left.name).join(right, how="left")
    added = list(joined.hd)[len(left.hd) :]
    if list(joined.hd) != [*left.hd, *added] or not all(name in right.hd for name in added):
        return None
    places, number_of, blanks = [right.hd[name] for name in added], right._kd.get, [""] * len(added)
    try:
        for row in left.lol[1:]:
            number = number_of(key(row))
            joined.lol.append(row + (blanks if number is None else [right.lol[number][at] for at in places]))
    except IndexError:
        return None
    return joined


def _one_row_a_group(daf: Any, column: str, summed: list[str]) -> Any:
    """A table with the same sums; the table itself if that would not be certain, or hardly smaller."""
    if column in summed or not {column, *summed} <= daf.hd.keys() or not _is_square(daf, daf.lol):
        return daf
    if not _clones_plainly(daf):
        return daf
    key, places = itemgetter(daf.hd[column]), [daf.hd[name] for name in summed]
    kinds = {kind for at in places for kind in set(map(type, map(itemgetter(at), daf.lol)))}
    if not kinds <= {int, float, bool} or not _are_scalars(map(key, daf.lol)):
        return daf
    groups = defaultdict(list)
    for row in daf.lol:
        groups[key(row)].append(row)
    if len(groups) > len(daf.lol) // 4:
        return daf
    totals = [list(rows[0]) for rows in groups.values()]
    for total, rows in zip(totals, groups.values()):
        for at in places:
            total[at] = reduce(add, map(itemgetter(at), rows), 0)  # sum() rounds floats in another way
    return daf.clone_empty(lol=totals)


def _read_narrow(columns: list[str], source: Any, keyfield: Any = "", sep: Any = ",", name: Any = "") -> Any:
    is_path = type(source) is str or (
        isinstance(source, os.PathLike) and type(source).__module__.startswith("pathlib")
    )
    if not is_path or str(source).startswith(("http", "s3://")) or not os.path.isfile(source):
        return None
    if type(open) is not types.BuiltinFunctionType:  # a mock
        return None
    try:
        wanted = {*columns, keyfield} - {""}
        with open(source, encoding="utf-8") as file:
            lines = csv.reader(file, delimiter=sep)
            header = next(lines)
            if "" in columns + header or len(set(header)) < len(header) or not wanted < set(header):
                return None
            # Too little would be saved; but a tiny file is quicker to finish than to open again.
            if 2 * len(wanted) > len(header) and os.path.getsize(source) > 8000:
                return None
            places = [at for at, column in enumerate(header) if column in wanted]
            rows = [line and [line[at] for at in places] for line in lines]
    except Exception:  # reading it whole gives Daffodil's own error
        return None
    while rows and not rows[-1]:
        rows.pop()
    return _daf_class()(lol=rows, cols=[header[at] for at in places], keyfield=keyfield, name=name)


def _daf_class() -> Any:
    return getattr(sys.modules.get("daffodil.daf"), "Daf", None)


def _is_daffodils(method: Any) -> bool:
    return str(getattr(method, "__globals__", {}).get("__name__")).startswith("daffodil.")


def _is_ordinary(daf: Any, method: str, fewest_rows: int = 0) -> bool:
    """Whether it is a Daf and no subclass, of a release whose layout is known, with that method unreplaced."""
    if (
        type(daf) is not _daf_class()
        or type(daf.lol) is not list
        or len(daf.lol) < (fewest_rows or _FEWEST_ROWS)
    ):
        return False
    return bool(daf.hd) and hasattr(daf, "_klist_rows") and _is_daffodils(getattr(daf, method))


def _clones_plainly(daf: Any) -> bool:
    """`clone_empty` copies `attrs` deeply, which may fail or run the program's code."""
    return not getattr(daf, "attrs", None) and "" not in daf.hd


def _has_valid_key(daf: Any) -> bool:
    return not daf.keyfield or (type(daf.keyfield) is str and daf.keyfield in daf.hd)


def _is_square(daf: Any, rows: list[Any]) -> bool:
    return set(map(type, rows)) <= {list} and set(map(len, rows)) <= {len(daf.hd)}


def _are_names(names: Any) -> bool:
    return type(names) in (list, tuple) and set(map(type, names)) == {str}


def _are_scalars(values: Any) -> bool:
    others = set(map(type, values)) - _SCALARS
    return not others or all(repr(kind) in _LIBRARY_SCALARS for kind in others)


_LIBRARY_SCALARS = {f"<class '{name}'>" for name in ("datetime.date", "datetime.datetime", "decimal.Decimal")}


def _captured(test: Any) -> list[Any]:
    """The values that a lambda takes from outside itself."""
    values = [test.__globals__[name] for name in test.__code__.co_names if name in test.__globals__]
    try:
        return [*values, *(test.__defaults__ or ()), *(cell.cell_contents for cell in test.__closure__ or ())]
    except ValueError:  # one has no value
        return [test]


def _is_plain(values: Any, budget: int) -> bool | None:
    """Whether they are all data, whose use runs none of the program's code. None if that takes too long to see."""
    pending = [values]
    while pending:
        value = pending.pop()
        kind = type(value)
        if kind is _daf_class():
            budget -= len(value.lol) * (len(value.hd) + 2)
            if budget >= 0 and not (
                set(map(type, value.lol)) <= {list} and _are_scalars(chain.from_iterable(value.lol))
            ):
                return False
        elif kind.__module__ == "daffodil.keyedlist":
            pending.append(value.values())
        elif kind not in _CONTAINERS or id(getattr(value, "default_factory", None)) not in _PLAIN_FACTORIES:
            if value is not _daf_class() and not _are_scalars([value]):
                return False
        elif kind is not range:
            budget -= len(value) + 10
            for items in [value, value.values()] if isinstance(value, dict) else [value]:
                if budget >= 0 and not _are_scalars(items):
                    pending += [item for item in items if type(item) not in _SCALARS]
        if budget < 0:
            return None
    return True


def _is_undisturbed() -> bool:
    """Whether no thread, signal handler or replaced `print` can run the program's code in the middle of a loop."""
    handlers = map(signal.getsignal, signal.valid_signals())
    return (
        len(sys._current_frames()) == 1
        and not any(callable(handler) and handler is not signal.default_int_handler for handler in handlers)
        and type(sys.stdout) in (io.TextIOWrapper, io.StringIO)
        and type(print) is types.BuiltinFunctionType
    )
