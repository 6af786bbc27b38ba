"""The tables and arrays of pandas, NumPy, Polars and Daffodil."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .grids import pack
from .parts import Table, named_columns
from .spelling import spell


def library_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0]


def spell_values(array: Any) -> list[str]:
    """The values of a NumPy array of one dimension."""
    if array.dtype.kind in "mM":  # tolist() would turn nanoseconds into plain integers.
        return list(map(str, array))
    if array.dtype.char in "gG":
        raise TypeError("wider than a float")
    return list(map(spell, array.tolist()))


def raw_values(array: Any) -> Callable[[], bytes] | None:
    """The bytes of a column of NumPy's numbers or times, with one pattern of bits for NaN."""
    if library_of(array.dtype) != "numpy" or array.dtype.char not in "?bBhHiIlLqQefdmM":
        return None

    def raw() -> bytes:
        import numpy

        values = numpy.asarray(array)
        return bytes(
            (
                numpy.where(values != values, numpy.nan, values) if values.dtype.kind == "f" else values
            ).tobytes()
        )

    return raw


def numpy_table(array: Any) -> Table:
    facts = {"the shape differs": f"{type(array).__name__} {array.shape[1:]} {array.ndim}"}
    if array.dtype.names:
        parts = {name: array[name] for name in array.dtype.names}
    elif array.ndim == 2 and array.shape[1] <= 1000:
        parts = {f"#{index + 1}": column for index, column in enumerate(array.T)}
    else:
        parts = {"#1": array}
    facts["the type differs"] = str(array.dtype)
    rows = len(array) if array.ndim else 1

    def cells(part: Any) -> list[str]:
        values = spell_values(part.ravel())
        width = len(values) // rows if rows else 1
        if width == 1:
            return values
        return [f"[{', '.join(values[row * width : (row + 1) * width])}]" for row in range(rows)]

    columns = named_columns(
        (name, "", partial(cells, part), raw_values(part)) for name, part in parts.items()
    )
    return Table(facts, columns, rows)


def pandas_cells(values: Any) -> list[str]:
    if library_of(values.dtype) == "numpy":
        return spell_values(values.to_numpy())
    return list(map(spell, values.tolist()))


def pandas_type(values: Any) -> str:
    dtype = values.dtype
    if dtype.name == "category":
        return f"category {dtype.ordered} {dtype.categories.dtype} {pandas_cells(dtype.categories)}"
    return str(dtype)


def pandas_table(value: Any) -> Table:
    is_series = value.ndim == 1
    frame = value.to_frame() if is_series else value
    index = frame.index
    # An index that only counts the rows would keep them from matching in another order.
    counts_rows = index.name is None and index.dtype == "int64" and index.tolist() == list(range(len(index)))
    levels = [] if counts_rows else [index.get_level_values(level) for level in range(index.nlevels)]
    columns = [(str(level.name or "index"), level.name, level) for level in levels]
    columns += [(str(name), name, column) for name, column in frame.items()]
    facts = {
        "the index differs": spell([len(levels), getattr(index, "freqstr", None)]),
        "the metadata differ": spell(
            [is_series, is_series and value.name, list(frame.columns.names), value.attrs]
        ),
    }
    described = (
        (label, f"{spell(name)} {pandas_type(values)}", partial(pandas_cells, values), raw_values(values))
        for label, name, values in columns
    )
    return Table(facts, named_columns(described), len(frame))


def polars_table(value: Any) -> Table:
    from .arrow import arrow_part

    is_series = type(value).__name__ == "Series"
    frame = value.to_frame() if is_series else value
    arrow = frame.to_arrow()
    table = arrow_part(arrow.schema, arrow.to_batches).load()
    assert isinstance(table, Table)
    return table._replace(facts={"the type differs": f"Polars {is_series}"})


def daffodil_table(value: Any) -> Table:
    names = {index: name for name, index in value.hd.items()}
    cells, rows = pack((list(map(spell, row)) for row in value.lol), len(names))
    columns = named_columns(
        (str(names.get(index, f"#{index + 1}")), spell(names.get(index)), column)
        for index, column in enumerate(cells)
    )
    # The rest are caches, and the state of a loop.
    settings = {name: setting for name, setting in vars(value).items() if not name.startswith("_")}
    del settings["hd"], settings["lol"]
    return Table({"the metadata differ": spell(settings)}, columns, rows)


def as_table(value: Any) -> Table | None:
    kind = (library_of(value), type(value).__name__)
    if kind in (("pandas", "DataFrame"), ("pandas", "Series")):
        return pandas_table(value)
    if kind in (("polars", "DataFrame"), ("polars", "Series")):
        return polars_table(value)
    if kind in (("numpy", "ndarray"), ("numpy", "recarray")):
        return numpy_table(value)
    return daffodil_table(value) if kind == ("daffodil", "Daf") else None


def spell_library_value(value: Any) -> str:
    library, name = library_of(value), type(value).__name__
    if table := as_table(value):
        is_vector = library == "numpy" and value.ndim == 1 and not value.dtype.names
        return f"[{', '.join(spell_values(value))}]{value.dtype}" if is_vector else spell(table)
    if library == "numpy" and name != "MaskedArray" and getattr(value, "shape", None) == ():
        return f"({spell_values(value.reshape(1))[0]}){value.dtype}"
    if (library, name) == ("pandas", "Interval"):
        return spell([name, value.left, value.right, value.closed])
    if isinstance(value, type):  # Daffodil's dtypes
        return repr(value)
    raise TypeError(f"no exact spelling for {name}")
