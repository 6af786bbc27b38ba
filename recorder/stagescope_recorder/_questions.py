"""Works out facts of the data that a patch needs. Only a rehearsal of `tune` imports this."""

from __future__ import annotations

import sys
import warnings
from datetime import datetime
from itertools import product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ORDERS = ("%Y %m %d", "%m %d %Y", "%m %d %y", "%d %m %Y", "%d %m %y", "%d %b %Y", "%d %b %y", "%d %B %Y")
MONTHS = ("%Y %m", "%m %Y", "%b %Y", "%b %y", "%B %Y")
DAYS = [order.replace(" ", sign) for order, sign in product(ORDERS + MONTHS, ("-", "/", ".", " ", ""))]
DAYS += ["%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y", "%A, %B %d, %Y", "%a, %b %d, %Y"]
CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p", "%I:%M:%S%p")
MOMENTS = [day + sign + clock for day, sign, clock in product(DAYS, " T", CLOCKS)]


def reads_as(text: str, form: str, moment: Any) -> bool:
    try:
        return bool(datetime.strptime(text, form) == moment)
    except ValueError:
        return False


class DateFormat:
    """The first format that reads a sample of the texts as pandas does by itself."""

    def __init__(self) -> None:
        self.formats = [*DAYS, *CLOCKS, *MOMENTS]
        self.texts_left = 300

    def after(self, value: Any) -> str | None:
        """Takes a text or a column of them. Gives None if the answer stays as it was, and "" if there is none."""
        if self.texts_left <= 0 or not self.formats:
            return None
        pandas = sys.modules["pandas"]
        if isinstance(value, (dict, pandas.DataFrame)):  # its columns are the parts of dates
            return ""
        column = pandas.Series(value if hasattr(value, "__len__") and not isinstance(value, str) else [value])
        texts = column.dropna().iloc[:: max(1, len(column) // 100)].tolist()
        self.texts_left -= max(1, len(texts))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for text in texts:
                moment = pandas.to_datetime(text, errors="coerce") if isinstance(text, str) else None
                if moment is not pandas.NaT:
                    self.formats = [form for form in self.formats if moment and reads_as(text, form, moment)]
        return next(iter(self.formats), "") if texts else None


def is_value(argument: object) -> bool:
    """An object that is known by its identity may have changed since it was last given."""
    if isinstance(argument, (tuple, frozenset)):
        return all(map(is_value, argument))
    return argument is None or type(argument).__hash__ not in (None, object.__hash__)


class RepeatedArguments:
    """Says "yes" while most calls of a function have had arguments that an earlier one had."""

    MOST_DISTINCT = 200_000

    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.calls = 0
        self.can_be_cached = True
        self.answer = ""

    def after(self, arguments: tuple[object, ...]) -> str | None:
        self.can_be_cached = (
            self.can_be_cached and len(self.seen) < self.MOST_DISTINCT and is_value(arguments)
        )
        if self.can_be_cached:
            self.seen.add(hash(arguments))
            self.calls += 1
        earlier = self.answer
        self.answer = "yes" if self.can_be_cached and 2 * len(self.seen) <= self.calls else ""
        return None if self.answer == earlier else self.answer


TOPICS = {"date_format": DateFormat, "repeated_arguments": RepeatedArguments}
