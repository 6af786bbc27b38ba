"""Stage 3: add up the votes."""

from daffodil.daf import Daf

from ballots import files


def by_precinct(cvr: Daf) -> Daf:
    totals = Daf(cols=["precinct", *files.VOTES])
    for precinct in sorted(set(cvr.col("precinct"))):
        rows = cvr.select_where(lambda row: row["precinct"] == precinct)
        totals.append([precinct] + [sum(rows.col(c)) for c in files.VOTES])
    return totals


def winner(ballot: dict[str, int]) -> str:
    marks = Daf(cols=["option", "marked"], lol=[[c, ballot[c]] for c in files.VOTES])
    chosen = marks.select_where(lambda row: row["marked"] == 1)
    return str(chosen[0, "option"].to_value())


def run() -> None:
    cvr = files.with_int_votes(files.read("2_clean.csv"))
    files.write(by_precinct(cvr), "3_precinct.csv")
    for col in ("style", "method", "scanner"):
        sums = cvr.groupsum_daf(col, reduce_cols=files.VOTES)
        files.write(sums.select_cols([col, *files.VOTES]), f"3_{col}.csv")
    choices = Daf(cols=["ballot_id", "choice"])
    for ballot in cvr[:20_000]:
        choices.append([ballot["ballot_id"], winner(ballot)])
    files.write(choices, "3_choices.csv")
