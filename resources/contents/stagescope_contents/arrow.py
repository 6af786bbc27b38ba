"""Parquet and Feather, whatever their compression, batches and writer."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .parts import Part, Table, exact_bytes, named_columns
from .sources import Source
from .spelling import spell

# The types that pandas would not choose by itself when it reads a column.
PANDAS_OWN_TYPE = re.compile(r"[A-Z].*|boolean|string|.*\[pyarrow\]")


def type_name(type_: Any) -> str:
    """Leaves out what only says how values are laid out."""
    return re.sub(r"\blarge_|_view\b|(?<=list<)\w+: |, indices=\w+", "", str(type_))


def simplified(array: Any) -> Any:
    """The same values in one of a few layouts."""
    type_ = array.type
    if isinstance(type_, pa.BaseExtensionType):
        return simplified(array.storage)
    if pa.types.is_dictionary(type_):
        return simplified(array.dictionary).take(array.indices)
    if pa.types.is_map(type_):
        return array.cast(pa.list_(pa.struct([type_.key_field, type_.item_field])))
    if type_name(type_) in ("string", "binary"):
        return array.cast(pa.large_string() if type_name(type_) == "string" else pa.large_binary())
    return array


def is_list(array: Any) -> bool:
    return hasattr(array.type, "value_field")


def streams(array: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Named runs of bytes that hold the array, and that join up alike wherever batches end."""
    array = simplified(array)
    yield name + " valid", fixed_width_bytes(array.is_valid())
    array = array.drop_null()
    if len(array) == 0:
        return
    if pa.types.is_struct(array.type):
        for index, child in enumerate(array.flatten()):
            yield from streams(child, f"{name}.{index}")
    elif is_list(array):
        yield name + " lengths", fixed_width_bytes(pc.list_value_length(array).cast(pa.int64()))
        yield from streams(array.flatten(), name + ".item")
    elif array.type in (pa.large_string(), pa.large_binary()):
        yield name + " lengths", fixed_width_bytes(pc.binary_length(array))
        _, offsets, data = array.buffers()
        starts = memoryview(offsets).cast("B")[: 8 * (array.offset + len(array) + 1)].cast("q")
        yield name, memoryview(data or b"")[starts[array.offset] : starts[-1]]
    else:
        yield name, fixed_width_bytes(array)


def fixed_width_bytes(array: Any) -> Any:
    if pa.types.is_boolean(array.type):
        array = array.cast(pa.uint8())
    elif array.type in (pa.float32(), pa.float64()):  # NaN has many patterns of bits.
        array = pc.if_else(pc.is_nan(array), pa.scalar(float("nan"), array.type), array)
    width = array.type.bit_width // 8
    return memoryview(array.buffers()[1] or b"")[array.offset * width : (array.offset + len(array)) * width]


def spell_array(array: Any) -> list[str]:
    array = simplified(array)
    if array.null_count == len(array):
        return ["None"] * len(array)
    if array.null_count:
        present = iter(spell_array(array.drop_null()))
        return [next(present) if valid else "None" for valid in array.is_valid().to_pylist()]
    if pa.types.is_struct(array.type):
        return [f"({', '.join(fields)})" for fields in zip(*map(spell_array, array.flatten()), strict=True)]
    if is_list(array):
        items = iter(spell_array(array.flatten()))
        return [f"[{', '.join(islice(items, size))}]" for size in pc.list_value_length(array).to_pylist()]
    if pa.types.is_temporal(array.type):  # Python's own types would drop nanoseconds.
        zone = "Z" if getattr(array.type, "tz", None) else ""
        naive = array.cast(pa.timestamp(array.type.unit)) if zone else array
        return [text + zone for text in naive.cast(pa.string()).to_pylist()]
    return list(map(str if pa.types.is_decimal(array.type) else spell, array.to_pylist()))


def spell_column(column: Any) -> list[str]:
    return [cell for chunk in column.chunks for cell in spell_array(chunk)]


class Description:
    """What a table holds beside its cells."""

    def __init__(self, schema: Any) -> None:
        metadata = dict(schema.metadata or {})
        pandas = json.loads(metadata.pop(b"pandas", "{}"))
        metadata.pop(b"ARROW:schema", None)
        own_types = {
            column.get("field_name"): column["numpy_type"]
            for column in pandas.get("columns", [])
            if PANDAS_OWN_TYPE.fullmatch(column["numpy_type"])
        }
        self.types = [
            (field.name, f"{type_name(field.type)} {own_types.get(field.name)} {field.metadata or None}")
            for field in schema
        ]
        self.categories: list[dict[str, None]] = [{} for _ in schema]
        counting = {"kind": "range", "name": None, "start": 0, "step": 1}
        index = [
            level
            for level in pandas.get("index_columns", [])
            if isinstance(level, str) or not counting.items() <= level.items()
        ]
        headings = [
            (level["name"], level["numpy_type"])
            for level in pandas.get("column_indexes", [])
            if level["name"] or level["numpy_type"] not in ("object", "str")
        ]
        self.facts = {
            "the index differs": ascii(index),
            "the metadata differ": ascii(
                (sorted(metadata.items()), headings, pandas.get("attributes") or {})
            ),
        }

    def note_categories(self, batch: Any) -> None:
        for known, array in zip(self.categories, batch.columns, strict=True):
            if pa.types.is_dictionary(array.type):
                known.update(dict.fromkeys(spell_array(array.dictionary)))

    def columns(self) -> list[tuple[str, str]]:
        pairs = zip(self.types, self.categories, strict=True)
        return [(name, f"{type_} {list(categories)}") for (name, type_), categories in pairs]


def arrow_part(schema: Any, batches: Callable[[], Iterable[Any]]) -> Part:
    description = Description(schema)

    def exact() -> Iterator[bytes]:
        digests: dict[str, Any] = defaultdict(hashlib.sha256)
        for batch in batches():
            description.note_categories(batch)
            for index, array in enumerate(batch.columns):
                for name, data in streams(array, str(index)):
                    if len(data):
                        digests[name].update(data)
        cells = sorted((name, digest.digest()) for name, digest in digests.items())
        yield exact_bytes((description.facts, description.columns(), cells))

    def load() -> Table:
        loaded = list(batches())
        for batch in loaded:
            description.note_categories(batch)
            for array in batch.columns:
                spell_array(array[:1])  # A type with no spelling must fail while bytes can stand in.
        table = pa.Table.from_batches(loaded, schema)
        columns = named_columns(
            (name, type_, partial(spell_column, column))
            for (name, type_), column in zip(description.columns(), table.columns, strict=True)
        )
        return Table(description.facts, columns, table.num_rows)

    return Part((), exact, load)


def read_parquet(source: Source) -> Iterator[Part]:
    import pyarrow.parquet as pq

    with source.as_file() as path, open(path, "rb") as stream:
        file = pq.ParquetFile(stream)
        groups = range(file.num_row_groups)
        yield arrow_part(
            file.schema_arrow,
            lambda: (batch for group in groups for batch in file.iter_batches(row_groups=[group])),
        )


def read_arrow(source: Source) -> Iterator[Part]:
    with source.as_file() as path, open(path, "rb") as stream:
        if source.head(6) == b"ARROW1":
            file = pa.ipc.open_file(stream)
            yield arrow_part(file.schema, lambda: map(file.get_batch, range(file.num_record_batches)))
        else:
            reader = pa.ipc.open_stream(stream)
            yield arrow_part(reader.schema, lambda: reader)
            if stream.read(1):
                raise ValueError("more follows the table")
