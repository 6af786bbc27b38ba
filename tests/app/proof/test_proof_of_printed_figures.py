"""Figures and marks in a text that an edit moves or respells."""

import re
import shlex

import pytest
from proving import DIFFERS, NOT_PROVEN, check, proof
from recording import recorded


@pytest.mark.parametrize(
    "place", ["%(filename)s:%(lineno)d", "%(asctime)s %(module)s[%(lineno)3d]", "%(lineno)-4d"]
)
def test_the_numbers_of_lines_that_an_edit_moved_are_set_aside(tmp_path, place):
    source = (
        f"#!/usr/bin/python3\nimport logging\nlogging.basicConfig(format='{place} %(message)s')\n"
        "try: 1 / 0\nexcept Exception: logging.exception('job.py:%d', 5)\n"
    )
    recorded(tmp_path, source)
    assert "line numbers in" in proof(tmp_path, "pass\n" + source)
    proof(tmp_path, "pass\n" + source.replace(", 5)", ", 6)"), code=DIFFERS)


def test_the_pattern_that_is_offered_for_a_varying_line_survives_its_move(tmp_path):
    source = "import logging, os\nlogging.basicConfig(format='at:%(lineno)d %(message)s')\n"
    source += "logging.error('total %d in job %d', 150, os.getpid())\nprint('done')\n"
    recorded(tmp_path, source)
    offered = re.search("give (--ignore .*)", proof(tmp_path, "pass\n" + source, code=NOT_PROVEN))[1]
    proof(tmp_path, "pass\n" + source, *shlex.split(offered))
    assert "total 143" in proof(tmp_path, source.replace("150", "143"), code=NOT_PROVEN)


def test_zeros_at_the_end_of_a_number_count(tmp_path):
    check(tmp_path, "open('out.csv', 'w').write('account,n\\n%s,1\\n' % '4000.10')\n", ("4000.10", "4000.1"))


def test_a_byte_order_mark_is_no_part_of_the_first_column(tmp_path):
    source = "open('o.csv', 'w', encoding='utf-8-sig').write('id,qty\\n1,2\\n')\n"
    recorded(tmp_path, source)
    assert "o.csv (only one has a byte order mark)" in proof(
        tmp_path, source.replace("-sig", ""), code=DIFFERS
    )


@pytest.mark.parametrize("row", ["day,n", "later,none"])
def test_a_row_of_words_below_a_header_takes_no_column_away(tmp_path, row):
    source = "open('o.csv', 'w').write('day,n\\n1,2\\n')\n"
    recorded(tmp_path, source)
    said = proof(tmp_path, source.replace("1,2", "1,2\\n" + row), code=DIFFERS)
    assert "the number of rows" in said and "only one has column" not in said
