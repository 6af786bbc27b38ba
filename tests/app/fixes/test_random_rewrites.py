"""Generated Daf programs give the same results after `optimize`. PROGRAMS sets how many are tried."""

import os

import pytest
from random_programs import PRELUDE, random_function
from rewriting import daffodil_lines, loaded, outcome, rewritten

pytestmark = pytest.mark.usefixtures("eager_shortcuts")

BATCH = 200


@pytest.mark.parametrize("first", range(0, int(os.environ.get("PROGRAMS", "600")), BATCH))
def test_generated_programs_behave_the_same(tmp_path, capsys, first):
    seeds = range(first, first + BATCH)
    source = PRELUDE + "".join(map(random_function, seeds))
    result, _ = rewritten(tmp_path, source, "--enable", "all")
    before, after = loaded(source), loaded(result)
    edited = indexed = quicker = 0
    for seed in seeds:
        old, new = before[f"f{seed}"], after[f"f{seed}"]
        for given in (False, True):
            assert outcome(new, given) == outcome(old, given), random_function(seed)
        names = new.__code__.co_names
        edited += "daf_shortcuts" in names
        indexed += "Index" in names
        quicker += daffodil_lines(new, True) < daffodil_lines(old, True)
    with capsys.disabled():
        print(
            f"Of {BATCH} programs, {edited} were rewritten, {indexed} had an index and {quicker} did less work."
        )
    assert edited > BATCH * 0.8 and indexed > BATCH * 0.15 and quicker > BATCH * 0.4
