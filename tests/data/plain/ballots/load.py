"""Stage 1: read the cast vote records and attach the scanner and the batch."""

from ballots import files

KEEP = ["ballot_id", "precinct", "style", "method", "status", "yes", "no", "under"]


def run() -> None:
    cvr = files.read("cvr.csv", "ballot_id")
    cvr = cvr.select_cols(KEEP)
    scans = files.read("scans.csv", "ballot_id")
    batches = files.read("batches.csv", "ballot_id")
    cvr = cvr.join(scans, how="left")
    cvr = cvr.join(batches, how="left")
    files.write(cvr, "1_loaded.csv")
