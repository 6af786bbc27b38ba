"""Compares the text of the edited code with that of two executions of the old."""

import glob
import os
import re
from collections.abc import Container, Hashable, Iterable, Iterator
from fnmatch import fnmatchcase

from .clock import AMOUNT, ANY_DURATION, ANY_INSTANT, UNIT, Span, printed_duration, same_instant
from .judging import FREE_FRACTION, Finding, Keying, Rules, count_of, loosened, pair_up, show_pair
from .parts import Text

Timed = tuple[Text, Span]
Pair = tuple[str | None, str | None]  # None for a line that one side lacks.
# Splitting a line by this gives its words at the even places and its figures at the odd ones.
FIGURE = re.compile(rf"(?=[-\d])({ANY_INSTANT}|{ANY_DURATION}|{FREE_FRACTION.pattern}|(?<![\w.])\d+(?!\w))")
DURATION_CUE = re.compile(rf"\d ?{UNIT}|:\d\d:|took|time|elapsed|duration|sec| in \d")
LONG_TEXT_LINES = 5000
LINES_MOVED = 1000  # By which the leaping take's source was moved down; see model/proof/old_source.cpp.


def figures(pieces: list[str]) -> Iterator[tuple[int, tuple[str, str, str]]]:
    """Each figure's place, and the figure between its neighbours."""
    for index in range(1, len(pieces), 2):
        yield index, (pieces[index - 1], pieces[index], pieces[index + 1])


def shape_of(pieces: list[str]) -> tuple[str, ...]:
    return tuple(words.strip(" ") for words in pieces[::2])  # A figure may be padded to a width.


def holds_duration(lines: list[str]) -> bool:
    cued = (FIGURE.split(line) for line in lines if DURATION_CUE.search(line.lower()))
    return any(printed_duration(*figure) is not None for pieces in cued for _, figure in figures(pieces))


def without_clock(line: str, span: Span) -> str:
    """The line with \\0 for its instants, and for the amounts of its durations."""
    pieces = FIGURE.split(line)
    for index, figure in list(figures(pieces)):
        if span.zones(figure[1]):
            pieces[index] = "\0"
        elif span.fits(*figure):
            pieces[index] = re.sub(rf"^.*{AMOUNT}", "\0", figure[1])
    return "".join(pieces)


def whole_number_steps(old: str | None, new: str | None) -> Iterator[tuple[Hashable, int]]:
    """For two lines of one shape: the place of each whole number, and by how much it grew."""
    olds, news = FIGURE.split(old or ""), FIGURE.split(new or "")
    for index in range(1, len(olds), 2) if shape_of(olds) == shape_of(news) else ():
        if all(pieces[index].isdecimal() and len(pieces[index]) < 7 for pieces in (olds, news)):
            yield (shape_of(olds), index), int(news[index]) - int(olds[index])


def line_numbers_in(old: Text, moved: Text) -> set[Hashable]:
    """The places of the figures that always moved with the source, as those in a log or a traceback do."""
    steps = {step for pair in zip(old.lines, moved.lines, strict=False) for step in whole_number_steps(*pair)}
    return {place for place, _ in steps} - {place for place, step in steps if step != LINES_MOVED}


class Gap:
    """How two texts differ."""

    def __init__(
        self, rules: Rules, old: Timed, new: Timed, in_order: bool, line_numbers: Container[Hashable] = ()
    ) -> None:
        self.rules, self.line_numbers = rules, line_numbers
        self.lines, self.spans = (old[0].lines, new[0].lines), (old[1], new[1])
        self.set_aside: set[str] = set() if in_order else {"order"}
        self.durations: dict[Hashable, tuple[str, str]] = {}  # By their place, with the lines there.
        self.differing: list[Pair] = []
        for first, second in self.pairs(in_order):
            if first != second and (first is None or second is None or not self.excuse(first, second)):
                self.differing.append((first, second))

    def pairs(self, in_order: bool) -> Iterator[Pair]:
        olds, news = self.lines
        if in_order and len(olds) == len(news):
            yield from zip(olds, news, strict=True)
            return
        mates = pair_up((len(olds), len(news)), self.keyings())
        left_over = (news[line] for line in sorted(set(range(len(news))) - set(mates.values())))
        for line, old in enumerate(olds):
            yield old, news[mates[line]] if line in mates else next(left_over, None)
        for new in left_over:
            yield None, new

    def keyings(self) -> list[Keying]:
        def exact(side: int, lines: list[int]) -> Iterable[tuple[int, Hashable]]:
            return ((line, self.lines[side][line]) for line in lines)

        def loose(side: int, lines: list[int]) -> Iterable[tuple[int, Hashable]]:
            span = self.spans[side]
            keys = {line: loosened(without_clock(self.lines[side][line], span), span) for line in lines}
            return ((line, keys[line][0]) for line in sorted(lines, key=lambda line: keys[line][1]))

        def by_shape(side: int, lines: list[int]) -> Iterable[tuple[int, Hashable]]:
            return ((line, shape_of(FIGURE.split(self.lines[side][line]))) for line in lines)

        return [exact, loose, by_shape]

    def excuse(self, old: str, new: str) -> bool:
        """Whether only rounding, instants, line numbers and possible durations tell the lines apart. Notes which."""
        olds, news = FIGURE.split(old), FIGURE.split(new)
        if shape_of(olds) != shape_of(news) or olds[-1] != news[-1]:
            return False
        found, durations = set(), {}
        for (index, first), (_, second) in zip(figures(olds), figures(news), strict=True):
            if first[1] == second[1]:
                if first[0] != second[0]:
                    return False
            elif first[0] == second[0] and same_instant(first[1], self.spans[0], second[1], self.spans[1]):
                found.add("instants")
            elif (shape_of(olds), index) in self.line_numbers:
                found.add("line numbers")
            elif self.rules.rounds_alike(first[1], second[1]):
                found.add("rounding")
            elif self.spans[0].fits(*first) and self.spans[1].fits(*second):
                durations[shape_of(olds), index] = (old, new)
            else:
                return False
        self.set_aside |= found
        self.durations.update(durations.items())
        return True

    def finding(self, result: str, differing: list[Pair]) -> Finding:
        old_count, new_count = (len(lines) - (lines[-1:] == [""]) for lines in self.lines)
        if old_count == new_count:
            detail = count_of(len(differing), old_count, "line")
        else:
            detail = f"the number of lines is {new_count:,}, and was {old_count:,}"
        old, new = ("(no line)" if line is None else line for line in differing[0])
        return Finding(result, detail, show_pair(old, new))

    def steady_part(self, line: str, side: int) -> str:
        pieces = FIGURE.split(line)
        shape = shape_of(pieces)
        line = "".join(
            "\0" if (shape, index) in self.line_numbers else piece for index, piece in enumerate(pieces)
        )
        return without_clock(line, self.spans[side])

    def globs(self, pairs: Iterable[Pair]) -> list[str]:
        """Globs that match these lines, or none if some line has nothing steady to be known by."""
        globs = []
        for old, new in pairs:
            if old is None or new is None:
                return []
            old, new = old.rstrip("\r"), new.rstrip("\r")
            pattern = common_glob(self.steady_part(old, 0), self.steady_part(new, 1))
            if not (re.search(r"\w", pattern) and fnmatchcase(old, pattern) and fnmatchcase(new, pattern)):
                return []
            globs.append(pattern)
        return globs


def common_glob(old: str, new: str) -> str:
    """Whole words become *, since two random ones may share a few characters by chance."""
    olds, news = (re.split(r"([ \t=,;()\[\]'\"/]+)", line) for line in (old, new))
    if len(olds) == len(news):
        words = [first if first == second else "\0" for first, second in zip(olds, news, strict=True)]
    else:
        words = [*os.path.commonprefix([olds, news]), "\0"]
    return re.sub("\0[\0 ]*\0|\0", "*", glob.escape("".join(words)))


def compare_text(rules: Rules, old: Timed, again: Timed, new: Timed, leaping: Timed | None = None) -> Finding:
    """`leaping` is what the old code wrote when its clock leapt ahead at each reading, and its lines were moved."""
    line_numbers = line_numbers_in(old[0], leaping[0]) if leaping else set()
    noise, order_varies = Gap(rules, old, again, True, line_numbers), False
    if noise.differing:
        reordered = Gap(rules, old, again, False, line_numbers)
        if len(reordered.differing) < len(noise.differing):
            noise, order_varies = reordered, True
    if leaping and not noise.differing:
        # A rate beside a duration may have been the same twice by chance.
        leap = Gap(rules, old, leaping, True, line_numbers)
        noise.differing = [pair for pair in leap.differing if pair[1] and holds_duration([pair[0] or ""])]
    gap = Gap(rules, old, new, True, line_numbers)
    if gap.differing and (rules.any_order or order_varies):
        gap = Gap(rules, old, new, False, line_numbers)

    varying = {line for line, _ in noise.differing}
    # Where no line is steady, as in random bytes, neither is their number.
    if len(old[0].lines) != len(again[0].lines) or (
        varying and varying >= set(old[0].lines) and not noise.globs(noise.differing)
    ):
        varying.add(None)
    if steady := [pair for pair in gap.differing if pair[0] not in varying]:
        finding = gap.finding("changed", steady)
        may_be_order = not (rules.any_order or order_varies) and len(old[0].lines) == len(new[0].lines)
        # Matching all the lines of a long text is slow, so first see whether one has merely moved.
        may_be_order &= len(old[0].lines) < LONG_TEXT_LINES or steady[0][0] in new[0].lines
        if may_be_order and not Gap(rules, old, new, in_order=False).differing:
            return finding._replace(detail="only the order of lines", only_order=True)
        return finding._replace(
            needs_leaping=all(
                any(step for _, step in whole_number_steps(*pair)) or holds_duration([pair[0] or ""])
                for pair in steady[:20]
            )
        )

    follow_clock = noise.durations | (
        Gap(rules, old, leaping, True, line_numbers).durations if leaping else {}
    )
    doubtful = [lines for place, lines in gap.durations.items() if place not in follow_clock]
    if noise.differing:
        ignore = noise.globs(noise.differing)
        finding = noise.finding("unstable", noise.differing)._replace(
            ignore=ignore and ignore + gap.globs(doubtful)
        )
        # A line that varies by itself may also hold a figure that only the edit changed.
        known = line_numbers | {
            place for pair in noise.differing for place, step in whole_number_steps(*pair) if step
        }
        for first, second in gap.differing[:20]:
            if any(step and place not in known for place, step in whole_number_steps(first, second)):
                return finding._replace(example=show_pair(first or "", second or ""), needs_leaping=True)
        return finding
    if order_varies and not rules.any_order:
        return Finding("unstable", "only the order of lines", only_order=True)
    if doubtful:
        detail = "a figure differs that may be a duration, but was not seen to vary by itself"
        return Finding(
            "unsure", detail, show_pair(*doubtful[0]), ignore=gap.globs(doubtful), needs_leaping=True
        )
    durations = {"durations"} if noise.durations or gap.durations else set()
    return Finding("same", set_aside=frozenset(gap.set_aside | noise.set_aside | durations))
