"""Stage 4: write the Markdown report."""

from pathlib import Path

from daffodil.daf import Daf

from ballots import files


def mail_by_district(cvr: Daf, precincts: Daf) -> dict[str, int]:
    counts: dict[str, int] = {}
    for ballot in cvr:
        if ballot["method"] == "mail":
            match = precincts.select_where(lambda row: row["precinct"] == ballot["precinct"])
            district = match[0, "district"].to_value()
            counts[district] = counts.get(district, 0) + 1
    return counts


def run() -> None:
    cvr = files.read("2_clean.csv")
    precincts = files.read("precincts.csv")
    text = files.read("3_precinct.csv").to_md()
    text += f"\nMail ballots: {sorted(mail_by_district(cvr, precincts).items())}\n"
    text += f"Batches: {len({row['batch'] for row in cvr.to_lod()})}\n"
    Path("data/4_report.md").write_text(text)
