"""Queries select the same events here as in the real dftracer-utils, except where the manual says otherwise."""

import gzip
import json

import pytest
from dftracer.utils import TraceViewer
from program import stagescope

TEXTS = [
    "read",
    "READ",
    "pread64",
    " read\n",
    "a\tb",
    "a\\tb",
    "a\nb",
    "a\rb",
    "a_b",
    "a.b",
    "50%",
    "7",
    "-2.5",
]
TEXTS += ["", "é", "É", "€uro", "😀", "it's", 'a"b']
NUMBERS = [0, 1, 7, -7, 7.5, -2.5, 149, 2**53 + 1, 2**63 - 1]
OTHERS = [True, False, None, [], [1, 2], [3, "Read", None], [{"k": 1}, {"k": 2}], [[1], [5]], {"k": 1}]
ARGS = [{"v": value} for value in TEXTS + NUMBERS + OTHERS]
ARGS += [{}, {"cpu.idle": 2, "io-time": 3}, {"cpu": {"idle": 4}}, {"ret": "5"}, {"ret": -1}, {"ret": 5}]

# Each selects some events but not all.
AGREED = r"""
v == 7
v != 7
v != "read"
v < true
v >= "a"
7 < v
v > pid
v in [7, "read", true]
v in [pid, 3 + 4]
v not in [7, "read"]
v not in [] or v == 1
v between 1 and 7
v between "a" and "r" and dur > 4
v not between -2.5 and 7
v not between 1 and "z"
dur between 3 and pid + 4
v like "read"
v LIKE "%read%"
v like "a_b"
v like "a.b"
v like "_"
v like ""
v like "a\_b"
v like "a!_b" escape "!"
v like "%\\%" escape "\\"
v not like "%ea%"
v ilike "rEa_"
v ilike "é"
v not ilike "R%"
v ~ "ea"
v ~ "^p?read\d*\z"
v ~ "a.b"
v ~ "^.$"
v ~ "(?i)\bREAD\b"
v ~* "é|read"
v !~ "ea"
v !~* "ea"
"EA" in v
"." in v
"é" in v
"ea" not in v
v is null
v is not null
v is missing
v is not missing
exists(v)
not exists(v)
v
not (dur < 5 or dur > 9)
v == "a\tb"
v == "a\\tb"
v in ["a\nb", 'a\rb']
v in ["it\'s", 'a\"b']
v in ["\u0037", "\u00e9", "\u20acuro", "\ud83d\ude00"]
v == 7 # or v == 1
`io-time` == 3
args.`io-time` == 3
`cpu.idle` > 0
args.cpu.idle > 0
v[0] == 1
v[-1].k == 2
v[pid] == 2
v[5] is missing and v[1] is not missing
args.v.1 == 2
any(v) == 2
any(v) ilike "read"
all(v) < 3
"rea" in any(v)
any(v, . in [2, 3])
any(v, .k > ^.pid)
all(v, .k >= pid)
v + 1 == 8
v - 1 == 9007199254740992
v + 1 is null
v * 2 > 14
1 + v * 2 == 15
(1 + v) * 2 == 16
10 - v - 1 == 2
-v == 7
v / 2 == 3.5
v // 2 in [-4, -2]
v % 3 == 2
v % -2 == -0.5
1 / v is null
v ?? 7 == 7
2 * v ?? 4 == 8
coalesce(v, `io-time`, 7) == 7
if(v > 1, 1, 2) == 1
abs(v) in [7, 2.5]
floor(v) in [7, -3]
ceil(v) in [8, -2]
round(v) in [8, -3]
round(v, -2) == 100
exp(v) between 1 and 3
log(v) < 1
pow(v, 2) == 49
min(v, 3) == 3
max(v) == 2
int(v) in [7, -2, 1]
float(v) in [-2.5, 0]
len(v) == 1
lower(v) in ["read", "é"]
upper(v) == "READ"
trim(v) in ["read", ""]
starts_with(v, "re")
ends_with(v, "b")
contains(v, "ea")
contains(v, 2)
substr(v, 1, 2) in ["ur", "re"]
substr(v, 3) == "d"
first(v) == 3
last(v) == 2
sum(v) in [0, 3]
type(v) in ["number", "null", "array"]
type(v) in ["string", "bool", "missing"]
type(v) == "object"
""".strip().splitlines()


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    """An event's `ts` is one more than its place in ARGS."""
    events = [
        {"name": "call", "cat": "app", "pid": 1, "tid": 1, "ts": ts, "dur": ts, "ph": "X", "args": args}
        for ts, args in enumerate(ARGS, 1)
    ]
    path = tmp_path_factory.mktemp("queries") / "values.pfw.gz"
    path.write_bytes(
        gzip.compress("".join(json.dumps(e, ensure_ascii=False) + "\n" for e in events).encode())
    )
    return path


def ours(trace, query):
    lines = stagescope("trace", "cat", trace, f"--query={query}").stdout.splitlines()
    return [json.loads(line)["ts"] for line in lines]


def theirs(trace, query):
    table = TraceViewer(str(trace)).filter(query).select("ts").collect().to_arrow()
    return sorted(table.to_pydict().get("ts", []))


@pytest.mark.parametrize("query", AGREED)
def test_both_select_the_same_events(trace, query):
    expected = theirs(trace, query)
    assert 0 < len(expected) < len(ARGS)
    assert ours(trace, query) == expected


@pytest.mark.parametrize(
    ("query", "only_ours", "only_theirs"),
    [
        ("not ret < 0 and len(args) == 0", [{}], []),
        ("not v == 7 and type(v) == 'null'", [{"v": None}], []),
        ("ret == 5", [{"ret": "5"}], []),
        ("cpu.idle == 4", [], [{"cpu": {"idle": 4}}]),
        ("v ~ 'read$'", [], [{"v": " read\n"}]),
    ],
)
def test_the_documented_differences(trace, query, only_ours, only_theirs):
    here, there = set(ours(trace, query)), set(theirs(trace, query))
    assert [ARGS[ts - 1] for ts in here - there] == only_ours
    assert [ARGS[ts - 1] for ts in there - here] == only_theirs
