"""Proven, differs and not proven, on ordinary jobs."""

import re
import sys

import pytest
from program import ROOT, rows, stagescope, write
from proving import DIFFERS, NOT_PROVEN, SALES, files_in, proof, right, wrong
from recording import all_text_of, recorded

ENDINGS = {
    "appended": "df.to_csv('history.csv', mode='a', header=False); print('done')",
    "cached": "os.path.exists('c.pkl') or df.to_pickle('c.pkl')\npd.read_pickle('c.pkl').to_csv('out.csv')",
    "gzipped": "df.to_csv('out.csv.gz')",
    "zipped": "df.to_csv('out.zip')",
    "hidden": "os.makedirs('.out', exist_ok=True), df.to_csv('.out/out.csv')",
    "stamped": "df.assign(at=pd.Timestamp.now()).to_csv('out.csv'), open('_SUCCESS', 'w').close()",
    "logged": "import logging; logging.basicConfig(filename='log', format='%(asctime)s %(message)s')\n"
    "logging.error(df.gross.sum())",
    "numbered": "os.makedirs('runs', exist_ok=True), df.to_csv(f'runs/{len(os.listdir(\"runs\"))}.csv')",
    "partitioned": "import shutil; shutil.rmtree('lake', True); df.to_parquet('lake', partition_cols=['region'])",
    "named by the clock": "import time; df.to_csv(f'../r-{time.time_ns()}.csv')",
    "named at random": "import tempfile; df.to_csv(tempfile.mkdtemp(dir='..') + '/t.csv')",
    "by a draft": "import tempfile; d = tempfile.mkstemp(dir='..')[1]; df.to_csv(d); os.replace(d, '../t.csv')",
    "printed with its time": "import time; t = time.time(); print(df.gross.sum()); print('took', time.time() - t)",
    "on standard error": "import sys, warnings; warnings.warn('old'); print(df.gross.sum(), file=sys.stderr)",
    "in a database": "import sqlalchemy as s; df.to_sql('t', s.create_engine('sqlite:///../w.db'), if_exists='replace')",
    "in a workbook": "df.to_excel('out.xlsx')",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_right_edit_is_proven_and_a_wrong_one_differs(tmp_path, ending):
    work, source = tmp_path / "work", SALES + ENDINGS[ending]
    recorded(work, source)
    files = files_in(tmp_path)
    assert "Proven: each output is the same, and each edit ran." in proof(work, right(source))
    assert "Differs: " in proof(work, wrong(source), code=DIFFERS)
    assert files_in(tmp_path) == files


def test_a_difference_says_where_and_how_large_and_the_run_holds_no_value(tmp_path):
    source = (
        SALES + "df.assign(who='Zebulon', gross=df.gross + 770000).to_excel('out.xlsx', sheet_name='Sales')"
    )
    recorded(tmp_path, source)
    proof(tmp_path, wrong(source).replace("Zebulon", "Zachary"), code=DIFFERS)
    [row] = rows("diff", "run", "after", "--view", "outputs", cwd=tmp_path)
    assert row["verdict"] == "changed"
    assert re.search(r"Sales.*gross.*19 .*1\.9", row["detail"]) and "who" in row["detail"]
    assert not re.search("Zebulon|Zachary|7700[0-2]\\d\\.", all_text_of(tmp_path / "after"))


def test_every_place_gives_the_same_verdict(tmp_path):
    source = SALES + "df.assign(at=pd.Timestamp.now()).to_csv('out.csv')"
    recorded(tmp_path, source)
    for edited, code in [(right(source), 0), (wrong(source), 3), (source + "\nif not len(df): df = 0", 1)]:
        sentence = re.search("(?m)^(Proven|Differs|Not proven): .*", proof(tmp_path, edited, code=code))[0]
        assert (
            sentence in stagescope("diff", "run", "after", "--same-outputs", cwd=tmp_path, code=code).stdout
        )
        stagescope("report", "after", "--baseline", "run", "-o", "r.md", cwd=tmp_path)
        assert sentence in (tmp_path / "r.md").read_text().replace("\\", "")


@pytest.mark.parametrize("ending", ["", "open('_SUCCESS', 'w').close()"])
def test_with_no_result_there_is_nothing_to_compare(tmp_path, ending):
    recorded(tmp_path, SALES + ending)
    assert "nothing to compare" in proof(tmp_path, right(SALES) + ending, code=NOT_PROVEN)


def test_fractions_agree_within_the_tolerance_and_the_verdict_says_so(tmp_path):
    source = SALES + "df.to_csv('out.csv')"
    recorded(tmp_path, source)
    assert "agree to a relative 1e-12" in proof(tmp_path, source.replace("1.2", "(1.2 + 1e-14)"))
    proof(tmp_path, None, "--tolerance", 0, code=DIFFERS)
    proof(tmp_path, source.replace("1.2", "(1.2 + 1e-8)"), code=DIFFERS)
    assert "agree to a relative 1e-06" in proof(tmp_path, None, "--tolerance", "1e-6")
    assert "--tolerance takes" in proof(tmp_path, None, "--tolerance", "5%", code=2)


def test_the_order_of_rows_counts_unless_the_user_says_otherwise(tmp_path):
    source = SALES + "df.to_csv('out.csv')"
    recorded(tmp_path, source)
    said = proof(tmp_path, source.replace("df.to", "df[::-1].to"), code=DIFFERS)
    assert "only the order of rows" in said and "give --any-order" in said
    proof(tmp_path, None, "--any-order")


def test_what_varies_by_itself_is_not_proven_until_it_is_ignored_by_name(tmp_path):
    source = (
        SALES + "df.assign(id=os.urandom(8).hex()).to_csv('out.csv'), open('t', 'wb').write(os.urandom(9))"
    )
    recorded(tmp_path, source)
    said = proof(tmp_path, right(source), code=NOT_PROVEN)
    assert "--ignore out.csv:id" in said and "--ignore t" in said
    ignoring = ["--ignore", "*.csv:id", "--ignore", "t"]
    proof(tmp_path, None, *ignoring[:2], code=NOT_PROVEN)
    assert "1 ignored (t)" in proof(tmp_path, None, *ignoring)
    proof(tmp_path, wrong(source), *ignoring, code=DIFFERS)


def test_a_printed_figure_is_set_aside_only_if_it_follows_the_clock(tmp_path):
    source = "import time\nt = time.time()\ntime.sleep(1.1)\nprint(f'done in {time.time() - t:.0f}s')\n"
    source += "print(f'a trip took {0.01 * 1.2:.3f} s')"
    recorded(tmp_path, source)
    assert "Set aside: printed durations" in proof(tmp_path, source.replace("1.1", "0"))
    assert "a trip took 0.012 s → a trip took 0.013 s" in proof(tmp_path, wrong(source), code=NOT_PROVEN)


def test_an_edit_that_did_not_run_is_not_proven_until_it_is_accepted(tmp_path):
    source = "def rate(n):\n    if n > 100:\n        return n * 1.2\n    return n\nprint(rate(7))\n"
    recorded(tmp_path, source)
    assert "the edited code at job.py:3 did not run" in proof(tmp_path, wrong(source), code=NOT_PROVEN)
    proof(tmp_path, None, "--accept-unrun", "job.py:4", code=NOT_PROVEN)
    assert "but the accepted job.py:3" in proof(tmp_path, None, "--accept-unrun", "job.py:3")


@pytest.mark.parametrize(
    ("result", "ending"),
    [
        ("out.csv", "os.path.exists('out.csv') or df.to_csv('out.csv')"),
        ("out/a.csv", "if not os.path.isdir('out'): os.mkdir('out'), df.to_csv('out/a.csv')"),
        ("c.csv", "os.path.exists('c.csv') or df.to_csv('c.csv'); print(open('c.csv').read())"),
    ],
)
def test_a_result_that_was_there_already_is_made_afresh_and_compared(tmp_path, result, ending):
    write(tmp_path / result, "earlier")
    source = SALES + ending + "\nprint('done')"
    recorded(tmp_path, source)
    proof(tmp_path, right(source))
    assert result in proof(tmp_path, wrong(source), code=DIFFERS)
    assert (tmp_path / result).read_text() == "earlier"


def test_replacing_is_told_from_appending_although_the_recording_made_the_file(tmp_path):
    source = SALES + "df.to_csv('ledger.csv', mode='a')"
    recorded(tmp_path, source)
    assert "over the results of the recording" in proof(tmp_path, source.replace("'a'", "'w'"), code=DIFFERS)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("open('2021-03-05', 'w').write('1')", "1 new (2021-03-05); 1 gone (2021-03-04)"),
        ("open('2021-03-04', 'w').write('1'); import os; os.remove('input')", "input (it is now deleted)"),
        ("open('2021-03-04', 'w').write('1'); print('more')", "what s printed"),
        ("import random; open('2021-03-04', 'w').write(str(random.random()))", "1 changed"),
    ],
)
def test_any_other_effect_differs(tmp_path, edit, words):
    write(tmp_path / "input", "data")
    recorded(tmp_path, "open('2021-03-04', 'w').write('1')")
    assert words in proof(tmp_path, edit, code=DIFFERS)


def test_two_stored_runs_are_compared_by_digests_of_content(tmp_path):
    source = SALES + "df.to_excel('a.xlsx'), df.to_csv('a.csv.gz')"
    for run, text in [("a", source), ("b", right(source)), ("c", wrong(source))]:
        write(tmp_path / "job.py", text)
        stagescope("record", "--dir", run, "--", sys.executable, "job.py", cwd=tmp_path)
    assert "in these two recordings" in stagescope("diff", "a", "b", "--same-outputs", cwd=tmp_path).stdout
    assert "2 changed" in stagescope("diff", "a", "c", "--same-outputs", cwd=tmp_path, code=DIFFERS).stdout
    stagescope("diff", "a", "c", "--same-outputs", "--ignore", "a.*", cwd=tmp_path, code=NOT_PROVEN)


def test_a_stored_proof_keeps_its_verdict_and_inputs():
    stored = ROOT / "tests/stored/proof"
    said = stagescope("diff", "before", "after", "--same-outputs", cwd=stored, code=DIFFERS).stdout
    assert re.search(r"Differs: out.json \(.*by up to 0.1\)", said)
    assert rows("show", "inputs", stored / "after") == [{"stage": "s", "file": "in.txt", "bytes": 2}]


def test_a_printed_rate_that_is_the_same_twice_is_not_called_a_difference(tmp_path):
    source = "import time\nstart = time.time()\ntime.sleep(1.2)\ntook = time.time() - start + 0.3\n"
    source += "print(f'done in {took:.2f}s ({int(4.4 / took)} rows/s)')\n"
    recorded(tmp_path, source)
    assert "--ignore" in proof(tmp_path, source.replace("1.2", "0"), code=NOT_PROVEN)


def test_whole_seconds_that_a_shell_counted_are_no_difference(tmp_path):
    """A shell's count can be up to a second more than the time that has passed."""
    recorded(tmp_path, "import time\ntime.sleep(0.1)\nprint('took 1 s')\n")
    assert "may be a duration" in proof(tmp_path, "print('took 0 s')\n", code=NOT_PROVEN)


def test_sheets_in_another_order_are_not_called_missing(tmp_path):
    source = (
        SALES
        + "with pd.ExcelWriter('r.xlsx') as book:\n    for name in 'ab': df.to_excel(book, sheet_name=name)\n"
    )
    recorded(tmp_path, source)
    said = proof(tmp_path, source.replace("'ab'", "'ba'"), code=DIFFERS)
    assert "the order of the sheets" in said and "missing" not in said
