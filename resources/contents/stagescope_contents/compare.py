"""Answers whether the edited code wrote the same as the old."""

import os
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from .clock import Span
from .compare_tables import compare_tables
from .compare_text import compare_text, holds_duration
from .contents import Content
from .delimited import EMPTY_STRING
from .grids import ABSENT
from .judging import Finding, Rules
from .parts import Place, Step, Table, Text
from .sources import Source, file_source

WORST_FIRST = ("changed", "unstable", "unsure", "same")
SET_ASIDE = ("rounding", "instants", "durations", "line numbers", "order", "ignored")
MOST_PARTS_SHOWN = 3
MOST_GLOBS = 20


def same_bytes(first: Source, second: Source) -> bool:
    def has_journal(source: Source) -> bool:
        return any(os.path.exists(source.path + suffix) for suffix in ("-wal", "-journal", ".wal"))

    if first.path != second.path and (has_journal(first) or has_journal(second)):
        return False
    return all(one == other for one, other in zip_longest(first.blocks(), second.blocks()))


def follows_clock(content: Content, span: Span) -> bool:
    def texts(place: Place, part: Table | Text) -> Iterator[str]:
        yield "\n".join(step.name for step in place)
        if isinstance(part, Text):
            yield "\n".join(part.lines)
        elif part.rows == 1:  # The values of a tree: many columns, and each search has a cost.
            yield "\n".join(f"{column.key}\n{column.cells()[0]}" for column in part.columns)
        else:
            yield from ("\n".join([column.key, *column.cells()]) for column in part.columns)

    return any(
        (isinstance(part, Text) and holds_duration(part.lines)) or any(map(span.shows_in, texts(place, part)))
        for place, part in content.parts.items()
    )


def matched_parts(old: Content, old_span: Span, other: Content, span: Span) -> dict[Place, Table | Text]:
    """The other's parts, under the old one's names where those differ only by an instant."""

    def timeless(place: Place, span: Span) -> Place:
        return tuple(Step(step.kind, span.without_instants(step.name)) for step in place)

    old_places = {timeless(place, old_span): place for place in old.parts if place not in other.parts}
    return {
        place if place in old.parts else old_places.pop(timeless(place, span), place): part
        for place, part in other.parts.items()
    }


def compare_part(
    rules: Rules, spans: list[Span], parts: list[Table | Text | None], is_named: bool
) -> Finding:
    old, again, new = parts[:3]
    timed: list[Any] = list(zip(parts, spans, strict=True))
    # Random bytes pass for text whenever they happen to hold no zero.
    is_recast_noise = (
        not is_named
        and old is not again
        and old is not None
        and new is not None
        and type(old) is not type(new)
    )
    if type(old) is not type(again) or is_recast_noise:
        return Finding("unstable", "the structure differs")
    if type(old) is not type(new):
        named = "it is missing" if new is None else "it is new" if old is None else "the format differs"
        return Finding("changed", named if is_named else "the structure differs")
    if not isinstance(old, Text):
        return compare_tables(rules, *timed[:3])
    return compare_text(rules, *(one for one in timed if isinstance(one[0], Text)))


def findings(rules: Rules, spans: list[Span], contents: list[Content]) -> Iterator[Finding]:
    old = contents[0]
    versions = [matched_parts(old, spans[0], *version) for version in zip(contents, spans, strict=True)]
    for content, parts in zip(contents[:3], versions[:3], strict=True):
        reasons = {
            "instants": parts.keys() != content.parts.keys(),
            "order": content.given_order != old.given_order,
            "ignored": content.ignored != old.ignored,
        }
        yield Finding("same", set_aside=frozenset(reason for reason in reasons if reasons[reason]))
    for place in versions[0] | versions[1] | versions[2]:
        shown = [step for step in place if step.kind]
        finding = compare_part(rules, spans, [parts.get(place) for parts in versions], bool(shown))
        if shown and finding.result != "same":
            where = ", ".join(f"{step.kind} {step.name}" for step in shown)
            joint = ", " if finding.detail.startswith("column ") else ": "
            ignore = finding.ignore or ([] if finding.only_order else [shown[-1].name])
            finding = finding._replace(detail=where + joint + finding.detail, ignore=ignore)
        yield finding


def summary(found: list[Finding]) -> Finding:
    result = min((finding.result for finding in found), key=WORST_FIRST.index)
    if result == "same":
        return Finding(result, set_aside=frozenset().union(*(finding.set_aside for finding in found)))
    failed = [finding for finding in found if finding.result != "same"]
    worst = [finding for finding in failed if finding.result == result]
    details = list(dict.fromkeys(finding.detail for finding in worst))
    if len(details) > MOST_PARTS_SHOWN:
        details[MOST_PARTS_SHOWN:] = [f"and {len(details) - MOST_PARTS_SHOWN} more"]
    ignore = list(dict.fromkeys(glob for finding in failed for glob in finding.ignore))
    would_pass = (
        result != "changed" and all(finding.ignore for finding in failed) and len(ignore) <= MOST_GLOBS
    )
    return Finding(
        result,
        "; ".join(details),
        next((finding.example for finding in worst if finding.example), ""),
        ignore=ignore if would_pass else [],
        only_order=all(finding.only_order for finding in failed),
        needs_leaping=any(finding.needs_leaping for finding in worst),
    )


def printable(text: str) -> str:
    """With no control character, and nothing that UTF-8 cannot hold."""
    text = text.replace(EMPTY_STRING, '""').replace(ABSENT, "(absent)")
    return re.sub(r"[\0-\x1f\x7f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def compare(output: dict[str, Any], tolerance: float, any_order: bool) -> dict[str, Any]:
    rules = Rules(tolerance, any_order, output["ignored"])
    versions = [output["old"], output["old_again"] or output["old"], output["new"]]
    versions += [output["old_leaping"]] if "old_leaping" in output else []
    spans = [Span(version["begin"], version["end"]) for version in versions]
    old, *others = (file_source(output["name"], version) for version in versions)
    try:
        contents = [Content(old, output["is_stream"], rules)]
        for other in others:
            contents.append(
                contents[0] if same_bytes(old, other) else Content(other, output["is_stream"], rules)
            )
        all_equal = contents[0] is contents[1] is contents[2]
        finding = Finding("same") if all_equal else summary(list(findings(rules, spans, contents)))
        clock = follows_clock(contents[0], spans[0])
    except Exception as error:  # One output must not cost the others their answers.
        finding, clock = Finding("unsure", "it could not be compared", repr(error)), False
    return {
        "result": finding.result,
        "detail": printable(finding.detail),
        "example": printable(finding.example),
        "set_aside": [reason for reason in SET_ASIDE if reason in finding.set_aside],
        "ignore": [re.sub(r"[\ud800-\udfff]", "?", glob) for glob in finding.ignore],
        "only_order": finding.only_order,
        "needs_leaping": finding.needs_leaping,
        "follows_clock": clock,
    }
