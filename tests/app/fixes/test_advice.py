import sys

import pytest
from program import PLAIN_RUN, TUNING, profiled, rows, stagescope, write

HABITS = {
    "ballots.tabulate:10": "group-once",
    "ballots.report:11": "key-lookup",
    "ballots.load:12": "join-chain",
    "ballots.clean:18": "append-then-lookup",
}


def ballots_advice(version, with_source, tmp_path):
    source = TUNING / version / "src" if with_source else tmp_path
    found = rows("advise", TUNING / version / "profile_run", "--source", source)
    found = [row for row in found if row["rule"] != "hot-line"]
    assert [row["seconds"] for row in found] == sorted((row["seconds"] for row in found), reverse=True)
    return {row["site"]: row for row in found}


@pytest.mark.parametrize("with_source", [True, False])
def test_the_habits_of_ballots_are_found_until_they_are_fixed(tmp_path, with_source):
    before, after = (ballots_advice(version, with_source, tmp_path) for version in ("before", "after"))
    assert {site: before[site]["rule"] for site in HABITS} == HABITS
    assert before["ballots.clean:18"]["cause"] == "ballots.clean:19"
    assert not {row["rule"] for row in after.values()} & set(HABITS.values())
    for finding in (before["ballots.load:9"], after["ballots.load:15"]):
        assert finding["rule"] == "unused-columns"
        assert "0.6.0" in finding["needs"] and "0.5.13" in finding["needs"]


SETUP = "from daffodil.daf import Daf\nt = Daf(cols=list('kgab'), lol=[[i, i % 9, i % 2, 1] for i in range(4000)], keyfield='k')\n"
CASES = {
    "group-once": "for g in range(9): t.select_where(lambda r: r['g'] == g)",
    "key-lookup": "for k in range(9): t.select_where(lambda r: r['k'] == k)",
    "equality-filter": "t.select_where(lambda r: r['g'] == 1 and r['a'] == 0)",
    "chained-filters": "u = t.select_where(lambda r: r['g'] > 1)\nu.select_where(lambda r: r['a'])",
    "append-then-lookup": "for k in range(200): t.select_record(k); t.append([-k - 1, 0, 0, 0])",
    "cell-access": "for i in range(200): t[i, 'a'].to_value()",
    "one-column": "[row['a'] for row in t.to_lod()]",
    "append-loop": "u = Daf(cols=['a'])\nfor i in range(200): u.append([i])",
    "join-chain": "u = t.join(Daf(cols=['k', 'x'], lol=[[1, 1]], keyfield='k'), how='left')\nu.join(Daf(cols=['k', 'y'], lol=[[1, 1]], keyfield='k'), how='left')",
    "deep-copy": "t.copy('deep').col('a')",
    "unused-columns": "t.to_csv_file('t.csv')\nDaf.from_csv('t.csv').select_cols(['a'])",
    "group-sums": "for key in 'ga': t.groupsum_daf(key, reduce_cols=['b'])",
    None: "for g in range(9): t.select_where(lambda r: r['g'] > g)\n[list(row.values()) for row in t.to_lod()]\nt.copy('deep').append([0, 0, 0, 0])",
}


@pytest.mark.parametrize("rule", CASES)
def test_each_habit_is_found_in_a_real_profile_and_nothing_else(tmp_path, monkeypatch, rule):
    monkeypatch.chdir(tmp_path)
    profiled(tmp_path / "run", "work", write(tmp_path / "job.py", SETUP + CASES[rule]))
    found = [row for row in rows("advise", "run", "--all") if row["rule"] != "hot-line"]
    assert [row["rule"] for row in found] == ([rule] if rule else [])
    assert all(
        row["site"].startswith("job.py:")
        and row["evidence"]
        and row["cheaper"]
        and row["equal_when"]
        and not row["needs"]
        for row in found
    )


def test_trivial_findings_are_left_out_and_savings_are_called_estimates():
    assert 0 < len(rows("advise", PLAIN_RUN)) < len(rows("advise", PLAIN_RUN, "--all"))
    text = stagescope("advise", PLAIN_RUN, "--filter", "group-once").stdout
    assert "Estimated saving" in text and "inferred from the counts" in text and "Untried." in text


def test_markdown_has_the_cheaper_code_as_code():
    text = stagescope("advise", PLAIN_RUN, "--format", "md").stdout
    found = [row for row in rows("advise", PLAIN_RUN) if row["cheaper"]]
    assert {"patch", "rewrite"} <= {row["fix"] for row in found}
    for row in found:
        assert (
            f"```diff\n{row['patch']}```" if row["patch"] else f"```python\n{row['cheaper']}\n```"
        ) in text


def test_advice_says_where_a_line_went_after_an_edit(tmp_path):
    source = SETUP + CASES["group-once"]
    write(tmp_path / "job.py", source)
    stagescope("record", "--dir", "run", "--stage", "s", "--", sys.executable, "job.py", cwd=tmp_path)
    (finding,) = rows("advise", tmp_path / "run", "--all", "--filter", "group-once")
    assert finding["note"] is None
    write(tmp_path / "job.py", "# new\n" + source)
    assert (
        f"now line {int(finding['site'].split(':')[1]) + 1}."
        in stagescope("advise", tmp_path / "run", "--all").stdout
    )


def calls(name, count, duration, pid=1, size=0):
    return [(pid, name, duration, size)] * count


TRACES = {
    "small-io": calls("write", 500, 1000, size=10),
    "reread-file": (calls("open", 1, 10) + calls("read", 1, 100_000, size=1 << 20)) * 5,
    "metadata-heavy": calls("stat", 500, 2000),
    "straggler": [
        *calls("read", 1, 900_000, 1, 1 << 20),
        *calls("read", 1, 100_000, 2, 1 << 20),
        *calls("read", 1, 100_000, 3, 1 << 20),
    ],
    None: calls("open", 1, 10) + calls("read", 500, 1000, size=1 << 20),
}


@pytest.mark.parametrize("rule", TRACES)
def test_each_habit_of_io_is_found_in_a_trace_and_nothing_else(tmp_path, rule):
    events = [
        f'{{"name":"{name}","cat":"POSIX","pid":{pid},"tid":{pid},"ts":{i * 10**6},"dur":{duration},"ph":"X","args":{{"fname":"data.bin","ret":{size}}}}}\n'
        for i, (pid, name, duration, size) in enumerate(TRACES[rule])
    ]
    found = rows("advise", write(tmp_path / "job.pfw", "".join(events)))
    assert [(row["rule"], row["site"]) for row in found] == (
        [(rule, "process 1" if rule == "straggler" else "data.bin")] if rule else []
    )
