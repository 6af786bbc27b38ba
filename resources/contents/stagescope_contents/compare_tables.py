"""Compares a table of the edited code with that of two executions of the old."""

import math
import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from copy import copy
from functools import lru_cache, partial
from itertools import islice

from .clock import INSTANT, Span, same_instant
from .judging import FREE_FRACTION, Finding, Rules, count_of, loosened, pair_up, show_pair
from .parts import Column, Table

Timed = tuple[Table, Span]
# Splits a list or a record that is spelled in one cell into its strings, its fractions and the rest.
NESTED = re.compile(rf"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|{FREE_FRACTION.pattern})""")
ROW_COUNT = "rows"
COLUMNS_SHOWN = 3


def differ_by_instants(old: str, new: str, spans: tuple[Span, Span]) -> bool:
    if not INSTANT.search(old):
        return False
    olds, news = INSTANT.split(old), INSTANT.split(new)
    return olds[::2] == news[::2] and all(
        first == second or same_instant(first, spans[0], second, spans[1])
        for first, second in zip(olds[1::2], news[1::2], strict=True)
    )


def excuses(rules: Rules, spans: tuple[Span, Span], old: str, new: str) -> set[str] | None:
    """What must be set aside for two unequal cells to be the same, or None if nothing would do."""
    if not old.startswith(("[", "(", "{")):
        if rules.rounds_alike(old, new):
            return {"rounding"}
        return {"instants"} if differ_by_instants(old, new, spans) else None
    olds, news = NESTED.split(old), NESTED.split(new)
    if len(olds) != len(news):
        return None
    found = set()
    for first, second in zip(olds, news, strict=True):
        if first == second:
            continue
        if rules.rounds_alike(first, second):
            found.add("rounding")
        elif differ_by_instants(first, second, spans):
            found.add("instants")
        else:
            return None
    return found


class Gap:
    """How two tables differ."""

    def __init__(self, rules: Rules, old: Timed, new: Timed, skipped: Collection[str] = ()) -> None:
        self.tables, self.spans = (old[0], new[0]), (old[1], new[1])
        self.excuses = lru_cache(4096)(partial(excuses, rules, self.spans))
        self.set_aside: set[str] = set()
        self.mates: list[int] | None = None  # For each old row, the new one. None if they keep their order.
        olds, news = ({column.key: column for column in table.columns} for table in self.tables)
        self.pairs = {key: (olds[key], news[key]) for key in olds if key in news and key not in skipped}
        self.unmatched = [column for key, column in (olds | news).items() if (key in olds) != (key in news)]
        self.shape = dict(self.differences_of_shape())
        self.columns = [] if ROW_COUNT in self.shape else self.differing_columns()

    def differences_of_shape(self) -> Iterator[tuple[str, str]]:
        """Each as what it is about, and what to say of it."""
        old, new = self.tables
        if (
            self.unmatched
            and len({table.columns[0].key == "#1" for table in self.tables if table.columns}) > 1
        ):
            yield "columns", "only one has a first row that reads as a header"
        elif self.unmatched:
            labels = ", ".join(column.label for column in self.unmatched[:COLUMNS_SHOWN] if column.label)
            yield "columns", f"only one has column {labels}" if labels else "the keys differ"
        elif [column.key for column in old.columns] != [column.key for column in new.columns]:
            yield "columns", "the order of columns differs"
        for key, (first, second) in self.pairs.items():
            if first.type != second.type:
                yield f"type of {key}", f"column {first.label}: the type differs"
        if old.rows != new.rows:
            yield ROW_COUNT, f"the number of rows is {new.rows:,}, and was {old.rows:,}"
        for phrase in old.facts | new.facts:
            if old.facts.get(phrase) != new.facts.get(phrase):
                yield phrase, phrase

    def mismatches(self, key: str) -> Iterator[tuple[int, str, str]]:
        if self.tables[0] is self.tables[1]:
            return
        olds, news = (column.cells() for column in self.pairs[key])
        if self.mates:
            news = [news[mate] for mate in self.mates]
        if olds == news:
            return
        for row, (old, new) in enumerate(zip(olds, news, strict=True)):
            if old != new:
                if found := self.excuses(old, new):
                    self.set_aside |= found
                else:
                    yield row, old, new

    def differing_columns(self) -> list[str]:
        return [key for key in self.pairs if any(self.mismatches(key))]

    def may_be_reordered(self) -> bool:
        """A quick test, to spare most changed tables the matching of their rows."""
        return any(
            {old for _, old, _ in islice(self.mismatches(key), 20)} <= set(self.pairs[key][1].cells())
            for key in self.columns
        )

    def exact_keys(self, side: int, rows: list[int]) -> Iterable[tuple[int, Hashable]]:
        keys = [0] * len(rows)
        for pair in self.pairs.values():
            cells = pair[side].cells()
            keys = [hash((key, cells[row])) for key, row in zip(keys, rows, strict=True)]
        return zip(rows, keys, strict=True)

    def loose_keys(self, side: int, rows: list[int]) -> Iterable[tuple[int, Hashable]]:
        keys, sizes = [0] * len(rows), [0.0] * len(rows)
        loosen = lru_cache(4096)(partial(loosened, span=self.spans[side]))
        for number, pair in enumerate(self.pairs.values()):
            cells = pair[side].cells()
            weight = math.log(number + 2)  # So that rows with swapped values sort apart.
            for index, row in enumerate(rows):
                text, size = loosen(cells[row])
                keys[index] = hash((keys[index], text))
                sizes[index] += size * weight
        return ((rows[index], keys[index]) for index in sorted(range(len(rows)), key=sizes.__getitem__))

    def reordered(self) -> "Gap":
        """The gap that is left when each row is set beside its likeliest mate."""
        if not self.columns or self.tables[0].rows < 2:
            return self
        count = self.tables[0].rows
        keyings = [self.exact_keys, self.loose_keys, lambda _, rows: ((row, 0) for row in rows)]
        mates = pair_up((count, count), keyings)
        gap = copy(self)
        gap.mates, gap.set_aside = [mates[row] for row in range(count)], {"order"}
        gap.columns = gap.differing_columns()
        return gap

    def describe(self, keys: list[str]) -> tuple[list[str], str]:
        """Phrases that hold no value, and an example that does."""
        phrases, example = [], ""
        labelled = self.pairs[keys[0]][0].label
        unlabelled_sizes: list[float] = []
        for key in keys[:COLUMNS_SHOWN] if labelled else keys:
            column = self.pairs[key][0]
            sizes = []
            for row, old, new in self.mismatches(key):
                where = f"row {row + 1}, {column.names[-1]}" if labelled else column.key or "the value"
                example = example or f"{where}: {show_pair(old, new)}"
                sizes.append(distance(old, new))
            if labelled:
                phrases.append(f"column {column.label}: {how_large(sizes, self.tables[0].rows, 'row')}")
            else:
                unlabelled_sizes += sizes
        if not labelled:
            phrases.append(how_large(unlabelled_sizes, len(self.tables[0].columns), "value"))
        elif len(keys) > COLUMNS_SHOWN:
            phrases.append(f"{len(keys) - COLUMNS_SHOWN} more of the columns")
        return phrases, example

    def finding(self, result: str, shape: Iterable[str], keys: list[str]) -> Finding:
        phrases, example = self.describe(keys) if keys else ([], "")
        if self.unmatched and not example:
            example = f"only one has {self.unmatched[0].key.partition(chr(0))[0]}"
        return Finding(result, "; ".join([*islice(shape, COLUMNS_SHOWN), *phrases]), example)


def distance(old: str, new: str) -> float:
    """NaN if they are not both numbers, or lists or records of the same shape."""
    if old.startswith(("[", "(", "{")):
        olds, news = NESTED.split(old), NESTED.split(new)
        pairs = zip(olds[1::2], news[1::2], strict=True) if olds[::2] == news[::2] else ()
        return max(filter(math.isfinite, (distance(*pair) for pair in pairs)), default=math.nan)
    try:
        return (
            abs(int(old) - int(new)) / 1 if old.isdigit() and new.isdigit() else abs(float(old) - float(new))
        )
    except (ValueError, OverflowError):
        return math.nan


def how_large(sizes: list[float], total: int, things: str) -> str:
    largest = max(filter(math.isfinite, sizes), default=0)
    return count_of(len(sizes), total, things) + (f", by up to {largest:.3g}" if largest else "")


def only(column: Column, timed: Timed) -> Timed:
    table, span = timed
    return table._replace(columns=[other for other in table.columns if other.key == column.key]), span


def self_variation(rules: Rules, old: Timed, again: Timed) -> tuple[Gap, list[str], bool]:
    """The gap between two executions of the old code, its random columns, and if the order varies."""
    gap = Gap(rules, old, again)
    if old[0].rows < 2 or not gap.columns or not (rules.any_order or gap.may_be_reordered()):
        return gap, gap.columns, False
    reordered = gap.reordered()
    if not reordered.columns:
        return reordered, [], True
    # A random column keeps the rows from matching, so try without those whose values differ in any order.
    alone = {key: gap.pairs[key][0] for key in gap.columns}
    random = [
        key
        for key, column in alone.items()
        if Gap(rules, only(column, old), only(column, again)).reordered().columns
    ]
    if random and random != gap.columns and not Gap(rules, old, again, random).reordered().columns:
        return gap, random, True
    return gap, gap.columns, False


def compare_tables(rules: Rules, old: Timed, again: Timed, new: Timed) -> Finding:
    noise, random, order_varies = self_variation(rules, old, again)
    gap = Gap(rules, old, new, random)
    if rules.any_order or order_varies:
        gap = gap.reordered()
    shape = [phrase for subject, phrase in gap.shape.items() if subject not in noise.shape]
    columns = [] if ROW_COUNT in noise.shape else gap.columns
    if shape or columns:
        finding = gap.finding("changed", shape, columns)
        if not (shape or gap.mates) and gap.may_be_reordered() and not gap.reordered().columns:
            return finding._replace(detail="only the order of rows", only_order=True)
        return finding
    if noise.shape or random:
        varying = [*noise.unmatched, *(noise.pairs[key][0] for key in random)]
        can_ignore = noise.shape.keys() <= {"columns"} and all(column.names for column in varying)
        ignore = [column.names[-1] for column in varying] if can_ignore else []
        return noise.finding("unstable", noise.shape.values(), random)._replace(ignore=ignore)
    if order_varies and not rules.any_order:
        return Finding("unstable", "only the order of rows", only_order=True)
    return Finding("same", set_aside=frozenset(gap.set_aside | noise.set_aside))
