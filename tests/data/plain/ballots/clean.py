"""Stage 2: drop void ballots and flag a sample for audit."""

from daffodil.daf import Daf

from ballots import files


def drop_void(cvr: Daf) -> Daf:
    work = cvr.copy("deep")
    return work.select_where(lambda row: row["status"] == "ok")


def audit_sample(cvr: Daf) -> Daf:
    sample = Daf(cols=["ballot_id", "batch", "prior_batch"], keyfield="ballot_id")
    prior = ""
    for i in range(0, len(cvr), 40):
        ballot_id = cvr[i, "ballot_id"].to_value()
        batch = cvr[i, "batch"].to_value()
        before = sample.select_record(prior)
        sample.append({"ballot_id": ballot_id, "batch": batch, "prior_batch": before.get("batch", "")})
        prior = ballot_id
    return sample


def run() -> None:
    cvr = drop_void(files.read("1_loaded.csv"))
    files.write(audit_sample(cvr), "2_sample.csv")
    files.write(cvr, "2_clean.csv")
