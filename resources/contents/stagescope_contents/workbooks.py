"""Excel workbooks: the cells of each sheet, and all the rest but the dates."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from typing import Any
from xml.etree import ElementTree

from .grids import SAMPLE_ROWS, grid_table
from .parts import Part, Place, Step, Table, exact_bytes, sha256
from .sources import Source
from .spelling import spell

DATES = re.compile(rb"(<dcterms:(?:created|modified)\b[^>]*>)[^<]*")
SHARED_STRINGS = "xl/sharedStrings.xml"
MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def without_dates(member: Source) -> Iterator[bytes]:
    if member.name == "docProps/core.xml":
        return iter([DATES.sub(rb"\1", member.read())])
    return member.blocks()


def is_plain(cell: ElementTree.Element) -> bool:
    """Whether the cell or shared string holds a value and no more: no formula, error or rich text."""
    plain_tags = (MAIN + "v", MAIN + "is", MAIN + "t")
    return cell.get("t") != "e" and all(inner.tag in plain_tags for inner in islice(cell.iter(), 1, None))


def without_values(member: Source) -> Iterator[bytes]:
    """All of a sheet, or of the shared strings, that the values of the cells do not show."""
    with member.open() as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == MAIN + "c" and is_plain(element):
                if element.get("s", "0") != "0":
                    yield exact_bytes((element.get("r"), element.get("s")))
            elif element.tag == MAIN + "si" and is_plain(element):
                yield b""
            elif element.tag in (MAIN + "c", MAIN + "si", MAIN + "worksheet"):
                for dimension in element.findall(MAIN + "dimension"):
                    element.remove(dimension)
                for cells in element.findall(MAIN + "sheetData"):
                    cells.clear()
                yield ElementTree.tostring(element)
            elif element.tag == MAIN + "row":
                if element.attrib.keys() - {"r", "spans"}:
                    yield exact_bytes(element.attrib)
                element.clear()


def spell_cell(value: Any) -> str:
    if type(value) is int and float(value) == value:
        return repr(float(value))  # Excel has one type of number.
    # The text of an array formula counts with the formatting.
    return "formula" if type(value).__name__.endswith("Formula") else spell(value)


def sheet_table(sheet: Any) -> Table:
    sheet.reset_dimensions()  # The size that the file states may be wrong.
    rows = sheet.iter_rows(values_only=True)
    start = list(islice(rows, SAMPLE_ROWS))
    sample = [["" if value is None else str(value) for value in row] for row in start]
    return grid_table((list(map(spell_cell, row)) for row in chain(start, rows)), sample)


def read_workbook(path: str, archive: zipfile.ZipFile) -> Iterator[Part]:
    members = {name: Source(name, partial(archive.open, name)) for name in sorted(archive.namelist())}

    def exact() -> Iterator[bytes]:
        return (exact_bytes((name, sha256(without_dates(member)))) for name, member in members.items())

    def load() -> Iterator[tuple[Place, Table]]:
        if not find_spec("openpyxl"):
            yield (), Table({"the workbook differs": sha256(exact())})
            return

        import openpyxl

        with open(path, "rb") as stream:
            sheets = openpyxl.load_workbook(stream, read_only=True).worksheets
            places = {sheet._worksheet_path: (Step("sheet", sheet.title),) for sheet in sheets}
            for sheet in sheets:
                yield places[sheet._worksheet_path], sheet_table(sheet)
        order = sha256(exact_bytes(sheet.title) for sheet in sheets)
        yield (Step("", "sheets"),), Table({"the names or the order of the sheets differ": order})
        for name, member in members.items():
            holds_values = name in places or name == SHARED_STRINGS
            rest = sha256(without_values(member) if holds_values else without_dates(member))
            # A sheet's file is named after its place among the others.
            place = (*places[name], Step("", "layout")) if name in places else (Step("", name),)
            yield place, Table({"the formulas or formatting differ": rest})

    yield Part((), exact, lambda: list(load()))
