"""What varies by itself between executions: what is set aside, and what must not be."""

import json
import random
import time
import uuid
import zipfile
from datetime import datetime, timezone

import pandas as pd
import pytest
from test_contents import FORMATS, SPANS, Outputs, sales

MOMENTS = [begin + 1.234567 for begin, _ in SPANS]


@pytest.fixture
def outputs(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "XXX-2")
        time.tzset()
        yield Outputs(tmp_path)
    time.tzset()


def compare(outputs, *texts, name="out.log", **options):
    return outputs.compare(*(outputs.file(name, text.encode()) for text in texts), **options)


def local(form):
    return lambda moment: datetime.fromtimestamp(moment).strftime(form)


CLOCKS = [
    *map(local, ["%F %T.%f", "%F %T,123", "%Y%m%d_%H%M%S", "%Y%m%d%H%M%S", "%F_%H-%M-%S", "%F %R", "%T"]),
    *map(local, ["%d/%m/%Y %I:%M:%S %p", "%FT%T+02:00"]),
    lambda moment: datetime.fromtimestamp(moment, timezone.utc).isoformat(),
    lambda moment: time.strftime("%FT%TZ", time.gmtime(moment)),
    time.ctime,
    str,
    *(lambda moment, scale=scale: str(int(moment * scale)) for scale in (1, 1e3, 1e6, 1e9)),
]


@pytest.mark.parametrize("clock", CLOCKS)
def test_an_instant_is_set_aside_only_within_its_own_span(outputs, clock):
    old, again, new = (f"at {clock(moment)} total 5\n" for moment in MOMENTS)
    same = compare(outputs, old, again, new)
    assert (same["result"], same["set_aside"], same["follows_clock"]) == ("same", ["instants"], True)
    assert compare(outputs, old, again, new.replace("total 5", "total 6"))["result"] == "changed"
    assert compare(outputs, old, again, f"at {clock(MOMENTS[2] + 3600)} total 5\n")["result"] == "changed"


@pytest.mark.parametrize("row", ["%F %T,{}", "%F %T,{}00", "%F %T,{}00,x", "%Y%m%d_%H%M%S_{}"])
def test_a_field_after_an_instant_is_no_part_of_it(outputs, row):
    texts = [local(row.format(count))(moment) for count, moment in zip((1, 1, 2), MOMENTS, strict=True)]
    assert compare(outputs, *texts)["result"] == "changed"


def test_an_instant_must_keep_its_form_and_zone(outputs):
    old, again, new = map(local("%F %T"), MOMENTS)
    for other in (new.replace(" ", "T"), time.strftime("%F %T", time.gmtime(MOMENTS[2]))):
        assert compare(outputs, old, again, other)["result"] == "changed"


@pytest.mark.parametrize(
    "name", ["a.csv", "a.xlsx", "a.db", "duck.db", "a.parquet", "pandas.pkl", "records.pkl"]
)
def test_a_column_of_instants_is_set_aside_in_any_order(outputs, name):
    def file(moment, rate=1.2):
        frame = sales(rate).assign(loaded_at=datetime.fromtimestamp(moment))
        frame = frame.sample(frac=1, random_state=int(moment)).reset_index(drop=True)
        return outputs.file(name, lambda path: FORMATS[name][0](frame, path, False))

    old, again, new = map(file, MOMENTS)
    same = outputs.compare(old, again, new, any_order=True)
    assert (same["set_aside"], same["follows_clock"]) == (["instants", "order"], True)
    unstable = outputs.compare(old, again, new)
    assert (unstable["result"], unstable["only_order"]) == ("unstable", True)
    assert outputs.compare(old, again, file(MOMENTS[2], 1.3))["result"] == "changed"


def test_a_member_may_be_named_after_an_instant(outputs):
    def write(path, moment):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(local("sales_%Y%m%d_%H%M%S.txt")(moment), "x")

    files = [outputs.file("a.zip", lambda path, moment=moment: write(path, moment)) for moment in MOMENTS]
    assert outputs.compare(*files)["set_aside"] == ["instants"]


@pytest.mark.parametrize(
    "line", ["took {}", "done in {:.2f}s", "load: {:6.1f} ms", "Elapsed time: {}", "0:00:0{:.6f}"]
)
def test_a_duration_that_varies_is_set_aside(outputs, line):
    same = compare(outputs, *(line.format(seconds) for seconds in (1.52, 1.71, 0.25)))
    assert (same["result"], same["set_aside"], same["follows_clock"]) == ("same", ["durations"], True)


@pytest.mark.parametrize(
    "line", ["score {}", "took 1.0 s, score {}", "took {} rows", "mean wait {} s", "took 9{} s"]
)
def test_a_random_result_is_no_duration(outputs, line):
    texts = [line.format(value) for value in (0.52, 0.71, 0.25)]
    unstable = compare(outputs, *texts)
    assert unstable["result"] == "unstable"
    assert compare(outputs, *texts, ignored=unstable["ignore"])["set_aside"] == ["ignored"]


def test_a_duration_that_did_not_vary_is_doubted(outputs):
    texts = ["done in 1s\n", "done in 1s\n", "done in 0s\n"]
    unsure = compare(outputs, *texts, is_stream=True)
    assert (unsure["result"], unsure["ignore"]) == ("unsure", ["done in *s"])
    assert unsure["example"] == "done in 1s → done in 0s"
    assert compare(outputs, *texts, ignored=unsure["ignore"])["result"] == "same"


def test_a_steady_line_counts_beside_a_random_one(outputs):
    old, again, new = (f"[run] id={uuid.UUID(int=7**n)}\ntotal 5\n" for n in (40, 41, 42))
    assert compare(outputs, old, again, new)["ignore"] == ["[[]run] id=*"]
    for wrong in (new.replace("total 5", "total 6"), new + "more\n", new.replace("total 5\n", "")):
        assert compare(outputs, old, again, wrong)["result"] == "changed"


def test_the_order_of_lines(outputs):
    old, again, new = "a 1\nb 0.3\nc\n", "b 0.3\nc\na 1\n", "c\na 1\nb 0.30000000000000004\n"
    assert compare(outputs, old, again, new)["only_order"]
    assert compare(outputs, old, old, new)["detail"] == "only the order of lines"
    assert compare(outputs, old, again, new, any_order=True)["set_aside"] == ["rounding", "order"]
    assert compare(outputs, old, again, new.replace("1", "2"))["result"] == "changed"


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_random_column_hides_no_other(outputs, shuffled):
    def table(seed, rate=1.2):
        frame = sales(rate).assign(token=[random.Random(seed * 999 + row).random() for row in range(200)])
        return (frame.sample(frac=1, random_state=seed) if shuffled else frame).to_csv(index=False)

    options = {"name": "a.csv", "any_order": shuffled}
    unstable = compare(outputs, table(1), table(2), table(3), **options)
    assert (unstable["result"], unstable["ignore"]) == ("unstable", ["token"])
    assert compare(outputs, table(1), table(2), table(3), ignored=["token"], **options)["result"] == "same"
    assert compare(outputs, table(1), table(2), table(3, 1.3), **options)["detail"].startswith("column gross")


def test_any_order_keeps_the_cells_of_a_row_together(outputs):
    old, new = "k,v\na,1.5\nb,2.5\n", "k,v\na,2.5\nb,1.5\n"
    assert compare(outputs, old, old, new, name="a.csv", any_order=True)["result"] == "changed"


def test_json_keys_are_ignored_at_any_depth(outputs):
    texts = [json.dumps({"meta": {"id": n}, "rows": [{"x": [{"id": n}]}], "total": 5}) for n in range(3)]
    assert compare(outputs, *texts, name="a.json")["result"] == "unstable"
    assert compare(outputs, *texts, name="a.json", ignored=["id"])["set_aside"] == ["ignored"]


def test_a_wider_tolerance_is_for_fractions_only(outputs):
    assert compare(outputs, "x 100.0", "x 100.0", "x 101.0", tolerance=0.1)["set_aside"] == ["rounding"]
    assert compare(outputs, "x 100", "x 100", "x 101", tolerance=0.1)["result"] == "changed"


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.log", "secret {}"), ("a.json", '{{"secret": {{"secret": {}}}}}'), ("a.csv", "secret,secret\nx,{}")],
)
def test_a_detail_holds_no_value(outputs, name, text):
    old, new = (text.format(json.dumps(word)) for word in ("one", "two"))
    changed = compare(outputs, old, old, new, name=name)
    assert changed["result"] == "changed" and "two" in changed["example"]
    assert not any(word in changed["detail"] for word in ("secret", "one", "two"))


def test_follows_the_clock_by_the_date_alone(outputs):
    today, other_day = (pd.Timestamp(MOMENTS[0] - days * 86400, unit="s").strftime("%F") for days in (0, 9))
    assert compare(outputs, today, today, today)["follows_clock"]
    assert not compare(outputs, other_day, other_day, other_day)["follows_clock"]


@pytest.mark.parametrize("texts", [("a", "b", "\0c"), ("\0a", "\0b", "c"), ("a", "\0b", "c")])
def test_random_bytes_are_unstable_whether_or_not_they_pass_for_text(outputs, texts):
    assert compare(outputs, *texts, name="token")["result"] == "unstable"
