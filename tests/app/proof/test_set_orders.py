"""Edits whose results follow the order of a set, which can be right by luck."""

import pytest
from proving import DIFFERS, proof
from recording import recorded

START = """REGIONS = ['north', 'south', 'north']
def distinct():
    return sorted(set(REGIONS))
"""
LAST_SEED = "sets in another order, 9 of 9"
EDITS = [
    ("names = list(dict.fromkeys(REGIONS))", "names = list({name for name in REGIONS})"),
    ("seen = set(REGIONS); names = sorted(seen)", "seen = set(REGIONS); names = [*seen]"),
    ("names = set(REGIONS); names = sorted(names)", "names = set(REGIONS)"),
    (
        "def regions(): return set(REGIONS)\nnames = REGIONS[:2]",
        "def regions(): return set(REGIONS)\nnames = regions()",
    ),
    (
        "def walk(some): return REGIONS[:2]\nnames = walk(set(REGIONS))",
        "def walk(some): return list(some)\nnames = walk(set(REGIONS))",
    ),
    ("names = distinct()", "names = dict.fromkeys(REGIONS).keys() - ['east']"),
]


@pytest.mark.parametrize(("right", "wrong"), EDITS)
def test_an_edit_that_walks_a_set_gets_more_seeds(tmp_path, right, wrong):
    end = "\nprint(sum(len(name) for name in names))\n"
    recorded(tmp_path, START + right + end)
    assert LAST_SEED in proof(tmp_path, START + wrong + end)


def test_an_order_that_is_right_for_one_seed_in_six_is_caught(tmp_path):
    # With three texts, luck would pass once in sixty million tries.
    source = START + "REGIONS += ['west']\nprint(*distinct())\n"
    recorded(tmp_path, source)
    proof(tmp_path, source.replace("sorted(", "list("), code=DIFFERS)


def test_a_set_that_is_only_searched_needs_no_more_rehearsals(tmp_path):
    source = START + "known = list(REGIONS)\nprint('east' in known)\n"
    recorded(tmp_path, source)
    assert "another order" not in proof(tmp_path, source.replace("list(", "set("))


def test_work_that_the_job_skips_gets_more_seeds_too(tmp_path):
    (tmp_path / "out.txt").write_text("north south west")
    source = (
        START
        + "import os\nif not os.path.exists('out.txt'):\n    open('out.txt', 'w').write(' '.join(distinct()))\nprint(1)\n"
    )
    recorded(tmp_path, source)
    said = proof(tmp_path, source.replace("sorted(set(REGIONS))", "sorted(list(set(REGIONS)))"))
    assert said.count(LAST_SEED) == 2
