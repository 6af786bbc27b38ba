"""Recognises the instants and durations that one execution could have read from its clock."""

import calendar
import os
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

FRACTION = r"(?:(?:\.|,(?=\d{3}(?!\d))|_(?=\d{6})|(?=\d{3}))(\d{1,9}))?"
TIME = rf"(\d\d)[-:_.]?(\d\d)(?:[-:_.]?(\d\d){FRACTION})?"
ZONE = r"( ?[AP]M)?(Z| ?UTC| ?GMT| ?[-+]\d\d:?\d\d|\+00)?"
DATED = re.compile(rf"(20\d\d)[-/_.]?(\d\d)[-/_.]?(\d\d)(?:[ T_-]?{TIME}{ZONE})?")
# This serves for ctime and other forms too, whose dates must then be equal.
TIME_OF_DAY = re.compile(rf"(\d\d):(\d\d):(\d\d){FRACTION}{ZONE}")
EPOCH = re.compile(r"[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?")
DATE_FORMS = ["%Y-%m-%d", "%Y%m%d", "%Y/%m/%d", "%Y_%m_%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y"]
DATE_FORMS += ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]


def without_groups(pattern: str) -> str:
    return re.sub(r"\((?!\?)", "(?:", pattern)


ANY_INSTANT = without_groups(
    rf"(?<!\d)(?<!\d\.)(?:{DATED.pattern}|{TIME_OF_DAY.pattern}|{EPOCH.pattern})(?!\.?\d)"
    # Logging writes milliseconds after a comma, but so might a row of fields write its next one.
    r"(?!(?<=,\d{3})(?:\r?$|,(?![A-Z]{4})))"
)
INSTANT = re.compile(f"({ANY_INSTANT})")

UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "msec": 1e-3, "millisecond": 1e-3}
UNITS |= {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600}
UNIT = rf"({'|'.join(UNITS)})s?\b"
AMOUNT = r"\d+(?:\.\d+)?(?:e-\d\d)?"
STOPWATCH = re.compile(r"(\d+):(\d\d):(\d\d(?:\.\d+)?)")
MEASURE = re.compile(rf"(?:(\d+)m(?:in)? ?)?({AMOUNT})(?: ?{UNIT})?")
ANY_DURATION = without_groups(rf"(?<![\w.])(?:{STOPWATCH.pattern}|(?:\d+m(?:in)? ?)?{AMOUNT} ?{UNIT})")
# A word counts only right beside the number, as the same line may also hold a result.
WORD_BEFORE = re.compile(
    r"(?:\b(?:took|runtime|time taken|(?:done|finished|completed) in|seconds|secs)|elapsed|\bduration"
    r"|(?:^\W*|\b(?:elapsed|total|run|running|wall|cpu|execution|processing)[ _])time)"
    rf"(?:[ _]\(?{UNIT}\)?)?[\"':= ]*$",
    re.IGNORECASE,
)
STATISTIC = re.compile(r"\b(?:mean|average|avg|median|std|simulated|estimated?)\b", re.IGNORECASE)


class Span(NamedTuple):
    """When an execution ran, in seconds since 1970."""

    begin: float
    end: float

    def local_offsets(self) -> set[int]:
        return {time.localtime(moment).tm_gmtoff for moment in self}

    def zones(self, text: str) -> set[str]:
        """The zones in which the text is an instant within the span."""
        zones = set()
        for wall, resolution, stated, repeats_daily in readings(text):
            offsets = [("UTC", 0), *(("local", offset) for offset in self.local_offsets())]
            for zone, offset in [(stated, stated_offset(stated))] if stated else offsets:
                # An instant is cut off at its resolution, or rounded to it if that is a second or less.
                since = wall - offset - (self.begin - resolution)
                since = since % 86400 if repeats_daily else since
                if 0 <= since <= self.end - self.begin + resolution + min(resolution, 1) / 2:
                    zones.add(zone)
        return zones

    def without_instants(self, text: str) -> str:
        return INSTANT.sub(lambda found: "\0" if self.zones(found[0]) else found[0], text)

    def shows_in(self, text: str) -> bool:
        """Whether the text holds an instant within the span, or its date."""
        offsets = {0, *self.local_offsets()}
        days = [time.gmtime(moment + offset) for moment in self for offset in offsets]
        dates = {time.strftime(form, day) for form in DATE_FORMS for day in days}
        # Each search starts with fixed text, which is many times as fast as trying every number.
        if any(re.search(rf"{re.escape(date)}(?<![\d.].{{{len(date)}}})", text) for date in dates):
            return True
        moments = (self.begin - 1, self.end + 1)
        starts = {os.path.commonprefix([str(int(at + offset)) for at in moments]) for offset in offsets}
        found = {number for start in starts for number in re.findall(rf"{start}\d*(?:\.\d+)?", text)}
        for time_of_day in re.finditer(r":\d\d:\d\d(?<!-\d\d[ T].{8})(?: ?[AP]M)?", text):
            found.add(text[time_of_day.start() - 2 : time_of_day.end()])
        return any(map(self.zones, found))

    def fits(self, before: str, text: str, after: str) -> bool:
        """Whether the text, between its neighbours, is a duration that is no longer than the span."""
        duration = printed_duration(before, text, after)
        return duration is not None and duration <= self.end - self.begin


def stated_offset(zone: str) -> int:
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    return (-60 if "-" in zone else 60) * (int(digits[:2]) * 60 + int(digits[2:]))


def readings(text: str) -> Iterator[tuple[float, float, str | None, bool]]:
    """Each way to read an instant: its seconds as if in UTC, resolution, zone, and if it lacks a date."""
    if EPOCH.fullmatch(text):
        seconds = float(text) / 10 ** (len(text.partition(".")[0]) - 10)
        yield seconds, 1 if seconds.is_integer() else 0.01, None, False
    if dated := DATED.fullmatch(text):
        year, month, day = map(int, dated.groups()[:3])
        if not (1 <= month <= 12 and 1 <= day <= 31):
            return
        midnight, groups = calendar.timegm((year, month, day, 0, 0, 0)), dated.groups()[3:]
    elif undated := TIME_OF_DAY.fullmatch(text):
        midnight, groups = 0, undated.groups()
    else:
        return
    hour, minute, second, fraction, half_day, zone = groups
    hours = int(hour or 0) % 12 + 12 * ("P" in half_day) if half_day else int(hour or 0)
    seconds = hours * 3600 + int(minute or 0) * 60 + float(f"{second or 0}.{fraction or 0}")
    resolution = max(0.01, 10.0 ** -len((fraction or "").rstrip("0"))) if second else 60 if hour else 86400
    if hours < 24:
        yield midnight + seconds, resolution, zone, not dated


def form_of(instant: str) -> str:
    """Some writers drop the zeros that end a fraction, so its length is no part of the form."""
    return re.sub(r"\d", "0", re.sub(r"([.,])\d+(?![\d.])", r"\1", instant))


def same_instant(old: str, old_span: Span, new: str, new_span: Span) -> bool:
    return bool(old_span.zones(old) & new_span.zones(new)) and form_of(old) == form_of(new)


def printed_duration(before: str, text: str, after: str) -> float | None:
    """The fewest seconds that the text can stand for, if anything marks it as a duration."""
    if STATISTIC.search(before[-60:]) or before.endswith("-"):
        return None
    word = WORD_BEFORE.search(before[-60:])
    if stopwatch := STOPWATCH.fullmatch(text):
        hours, minutes, seconds = map(float, stopwatch.groups())
        return hours * 3600 + minutes * 60 + seconds - 0.5 if word or "." in text or not hours else None
    measure = MEASURE.fullmatch(text)
    counts_things = re.match(r" ?[%A-Za-z]", after)  # As in "took 3 rows".
    if not measure or not (measure[3] or (word and not counts_things) or after.startswith(" elapsed")):
        return None
    unit = UNITS.get(measure[3] or (word and word[1] or "s").lower(), 1)
    rounding = 0.5 * 10.0 ** -len(measure[2].partition(".")[2])
    if unit == 1 and measure[2].isdigit():
        rounding = 1  # A shell counts the times that its clock's second has changed.
    return int(measure[1] or 0) * 60 + (float(measure[2]) - rounding) * unit
