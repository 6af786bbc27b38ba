"""CSV helpers shared by all stages."""

from daffodil.daf import Daf

VOTES = ["yes", "no", "under"]


def read(name: str, keyfield: str = "") -> Daf:
    return Daf.from_csv(f"data/{name}", keyfield=keyfield)


def write(daf: Daf, name: str) -> None:
    daf.to_csv_file(f"data/{name}")


def with_int_votes(daf: Daf) -> Daf:
    return daf.apply_dtypes(dtypes={c: int if c in VOTES else str for c in daf.columns()})
