"""Holds each rule to the fixture and the snapshot beside it. UPDATE_SNAPSHOTS=1 writes the snapshots afresh."""

import json
import os

import pytest
from habits import FIXTURES, RULES, cases_of
from program import stagescope
from recording import recorded


def advice_of(folder, rule):
    """The rule's findings, and the reasons for which it declined."""
    result = stagescope("advise", "run", "--all", "--reasons", "--format", "json", cwd=folder)
    findings = [row for row in json.loads(result.stdout) if row["rule"] == rule]
    reasons = [
        line.removeprefix("stagescope: ") for line in result.stderr.splitlines() if f": {rule}: " in line
    ]
    return sorted(findings, key=lambda row: row["site"]), reasons


def check_case(folder, rule, title, source):
    """Returns the lines of its snapshot."""
    printed = recorded(folder, source).stdout
    findings, reasons = advice_of(folder, rule)
    patched = [row for row in findings if row["fix"] == "patch"]
    lines = [f"## {title}", *(f"{row['site']}: fix: {row['fix']}" for row in findings), *reasons]
    if title.startswith("declined"):
        assert reasons and not patched, title
    else:
        assert findings, title
    if title.startswith("patched"):
        assert patched == findings and all(row["equal_when"] and row["trial"] for row in patched), title
        for row in patched:
            lines += [line for line in row["patch"].splitlines()[2:] if line.startswith(("+", "-"))]
        stagescope("advise", "run", "--apply", *(row["id"] for row in patched), cwd=folder)
        assert recorded(folder, (folder / "job.py").read_text(), "--replace").stdout == printed, title
        assert [row for row in advice_of(folder, rule)[0] if row["fix"] == "patch"] == [], (
            "it is patched again"
        )
    return lines


@pytest.mark.parametrize("rule", FIXTURES)
def test_a_rule_does_what_its_snapshot_shows(tmp_path, rule):
    cases = enumerate(cases_of(rule).items())
    seen = "\n".join(
        "\n".join(check_case(tmp_path / str(place), rule, *case)) + "\n" for place, case in cases
    )
    snapshot = FIXTURES[rule].with_suffix(".snap")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(seen)
    assert seen == snapshot.read_text()


def test_each_rule_for_code_has_a_fixture_and_each_patch_a_near_miss():
    files = [file for file in RULES.glob("*/*.cpp") if "extern const Rule" in file.read_text()]
    assert {file.stem.replace("_", "-") for file in files if file.parent.name != "io"} == set(FIXTURES)
    for rule in FIXTURES:
        kinds = {title.partition(":")[0] for title in cases_of(rule)}
        assert kinds <= {"found", "patched", "declined"} and (
            "patched" not in kinds or "declined" in kinds
        ), rule
