"""The ways in which the rows of a file are varied, so that a job which updates it has its work to do again."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")

NUMBER = re.compile(r"(-?\d{1,15})(\.\d+)?")
DATE = re.compile(r"\d{4}-\d\d")
OPPOSITES: dict[Any, Any] = {"true": "false", "false": "true", "True": "False", "False": "True"}
YEARS_BACK = 28  # Weekdays and leap days then stay as they are.


def kind_of(cell: Any) -> str | None:
    """A cell may be given another value of its kind."""
    if type(cell) is str:
        return "digits" if NUMBER.fullmatch(cell) else "date" if DATE.match(cell) else "text"
    return "number" if type(cell) in (int, float) else None


class Variation(NamedTuple):
    rows: slice  # that are kept
    changes_text: bool = False  # and dates, or else numbers
    makes_gaps: bool = False  # instead, which a job may have filled in
    planted: dict[str | None, list[Any]] | None = None  # by kind, a value for each of the first rows
    first_cells: Sequence[str] = ()  # for the first rows, if their first column holds text
    copies: int = 1  # of each row
    changes_cells: bool = True
    changes_settings: bool = False  # in plain text, which is otherwise taken as a list of lines
    rewinds: bool = False  # what may say how far the job has got: a single row, or a value outside any list
    statuses: Sequence[Any] = ()  # A cell that holds one of these gets the first, if that is of its type.
    unmarks_since: str = ""  # Dates from this one on are taken out, as they may mark a row as done.
    emptied_table: str | None = None
    drops_it: bool = False

    @staticmethod
    def planting(values: list[Any]) -> "Variation":
        planted: dict[str | None, list[Any]] = {}
        for value in values + [str(value) for value in values if kind_of(value) == "number"]:
            planted.setdefault(kind_of(value), []).append(value)
        return Variation(slice(0, None, 1), planted=planted)

    @staticmethod
    def planting_first(values: list[Any]) -> "Variation":
        """Rows otherwise keep their first cells, which are likely to be keys."""
        return Variation(
            slice(0, None, 1), first_cells=[value for value in values if kind_of(value) == "text"]
        )

    def with_cut(self, cut: dict[str, Any] | None) -> "Variation":
        """A cut empties or drops one table of a database, or empties any other file."""
        if cut is None:
            return self
        return (
            self._replace(emptied_table=cut["table"], drops_it=cut["drops"])
            if cut["table"]
            else VARIATIONS["no rows"]
        )

    def kept(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.rows] if self.copies == 1 else [item for item in items for _ in range(self.copies)]

    def other(self, cell: Any, row: int = 0) -> Any:
        if self.statuses:
            is_status = type(cell) is type(self.statuses[0]) and cell in self.statuses
            return self.statuses[0] if is_status else cell
        if self.unmarks_since:
            is_date = isinstance(cell, datetime.date) or kind_of(cell) == "date"
            return None if is_date and str(cell) >= self.unmarks_since else cell
        if self.planted is not None:
            values = self.planted.get(kind_of(cell), [])
            if row < len(values):
                return type(cell)(values[row])
        if not self.changes_cells:
            return cell
        if isinstance(cell, bool) or (isinstance(cell, str) and cell in OPPOSITES):
            return cell if self.changes_text else OPPOSITES.get(cell, not cell)
        if isinstance(cell, int | float | Decimal):
            return cell if self.changes_text else self.other_number(cell)
        if isinstance(cell, str) and (number := NUMBER.fullmatch(cell)):
            return cell if self.changes_text else f"{self.other_number(int(number[1]))}{number[2] or ''}"
        if not self.changes_text and not self.rewinds:
            return cell
        if isinstance(cell, datetime.date):
            return cell.replace(year=cell.year - YEARS_BACK)
        if isinstance(cell, str) and DATE.match(cell):
            return f"{int(cell[:4]) - YEARS_BACK:04}{cell[4:]}"
        return f" {cell.swapcase()}x" if isinstance(cell, str) and cell and not self.rewinds else cell

    def other_number(self, number: Any) -> Any:
        """A 1 may mark a row as done."""
        return number - number if self.rewinds or number == 1 else number + 1

    def of_table(self, rows: int) -> "Variation":
        return VARIATIONS["as it is"] if self.rewinds and rows != 1 else self

    def steady_columns(self, row: int, columns: int) -> int:
        """A row must keep its key to meet the job's own. That is likely to be in its first columns."""
        if self.rewinds:
            return min(1, columns - 1)
        return (1, max(1, columns - 1), 0)[row % 3] if self.changes_text else 1

    def is_gap(self, row: int, place: int, columns: int) -> bool:
        """Each row has one, from the last column to the second in turn."""
        return place > 0 and row % (columns - 1) == columns - 1 - place

    def other_row(self, row: int, cells: Sequence[Any]) -> list[Any]:
        if self.makes_gaps:
            return [None if self.is_gap(row, place, len(cells)) else cell for place, cell in enumerate(cells)]
        steady = self.steady_columns(row, len(cells))
        if row < len(self.first_cells) and cells and kind_of(cells[0]) == "text":
            cells = [self.first_cells[row], *cells[1:]]
        return [*cells[:steady], *(self.other(cell, row) for cell in cells[steady:])]

    def of_rows(self, rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        return [self.of_table(len(rows)).other_row(row, cells) for row, cells in enumerate(self.kept(rows))]

    def of_record(self, row: int, record: Any) -> Any:
        if type(record) is dict:
            return dict(zip(record, self.other_row(row, list(record.values())), strict=True))
        if type(record) in (list, tuple):
            return type(record)(self.other_row(row, record))
        return (
            self.other(record, row)
            if self.planted or self.statuses or (self.changes_text and row % 2)
            else record
        )

    def of_entry(self, row: int, value: Any) -> Any:
        if type(value) is dict:
            return {key: self.other(item, row) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(self.other(item, row) for item in value)
        return self.other(value, row)

    def of_tree(self, value: Any) -> Any:
        if type(value) in (list, set):
            return type(value)(
                self.of_table(len(value)).of_record(*entry) for entry in enumerate(self.kept(list(value)))
            )
        if type(value) is not dict:
            return self.other(value)
        # Values of one type are entries. Others are the fields of a record, which the job needs.
        if len(value) > 1 and len(set(map(type, value.values()))) == 1:
            entries = enumerate(self.kept(list(value.items())))
            return {key: self.of_entry(row, item) for row, (key, item) in entries}
        return {key: self.of_tree(item) for key, item in value.items()}


VARIATIONS = {
    "as it is": Variation(slice(0, None, 1), changes_cells=False),
    "rewound": Variation(slice(0, None, 1), rewinds=True),
    "no rows": Variation(slice(0, 0, 1)),
    "even rows": Variation(slice(0, None, 2)),
    "odd rows": Variation(slice(1, None, 2)),
    "other text": Variation(slice(0, None, 1), changes_text=True),
    "other settings": Variation(slice(0, None, 1), changes_cells=False, changes_settings=True),
    "gaps": Variation(slice(0, None, 1), makes_gaps=True),
    "rows twice": Variation(slice(0, None, 1), copies=2, changes_cells=False),
    "rows backwards": Variation(slice(None, None, -1), changes_cells=False),
}
