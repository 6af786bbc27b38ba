"""What libraries do is not the user's code, and advice does not read it."""

import sys

import pytest
from program import rows, stagescope, write
from recording import all_text_of, recorded, view


@pytest.mark.parametrize(
    "saving",
    ["table.to_parquet('out.parquet')", "import pyarrow; pyarrow.Table.from_pandas(table, nthreads=2)"],
)
def test_advice_reads_the_users_modules_with_one_python(tmp_path, saving):
    for number in range(6):
        write(
            tmp_path / f"rules{number}.py",
            f"import rules{(number + 1) % 6}\ndef rule(row): return row['a']\n",
        )
    source = "import pandas as pd, rules0\ntable = pd.DataFrame({'a': range(30_000), 'b': 'x'})\n"
    recorded(tmp_path, source + f"table['c'] = table.apply(rules0.rule, axis=1)\n{saving}\n")
    sites = {row["site"].partition(":")[0] for row in rows("show", "sites", tmp_path / "run")}
    assert sites <= {"job.py", "rules0", "(outside your code)"}
    assert "site-packages" not in (tmp_path / "run/stagescope.json").read_text()
    assert "pyarrow" in all_text_of(tmp_path / "run")

    counting = write(
        tmp_path / "counting", f'#!/bin/sh\necho >>{tmp_path}/starts\nexec {sys.executable} "$@"\n'
    )
    counting.chmod(0o755)
    advice = stagescope("advise", "run", cwd=tmp_path, env={"STAGESCOPE_PYTHON": str(counting)}).stdout
    assert "apply-rows" in advice
    assert (tmp_path / "starts").read_text() == "\n"


def test_a_table_call_that_is_handed_to_a_thread_is_listed_at_the_line_that_did_so(tmp_path):
    (tmp_path / "in.csv").write_text("a\n1\n")
    source = "import pandas as pd\nfrom concurrent.futures import ThreadPoolExecutor\n"
    recorded(tmp_path, source + "list(ThreadPoolExecutor(2).map(pd.read_csv, ['in.csv'] * 3))\n")
    assert view(tmp_path, "sites", "site")["job.py:3"]["calls"] == 3
