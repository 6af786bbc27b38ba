"""Writes the pipeline's made-up input to data/. Usage: make_data.py [BALLOTS]"""

import csv
import random
import sys
from collections.abc import Iterable
from pathlib import Path


def write(name: str, header: list[str], rows: Iterable[list[object]]) -> None:
    with Path("data", name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def ballot(number: int, dice: random.Random) -> list[object]:
    return [
        f"B{number:07}",
        f"P{dice.randrange(40):03}",
        f"S{dice.randrange(12)}",
        dice.choice(["mail", "early", "day"]),
        "void" if dice.random() < 0.02 else "ok",
        *dice.choice([(1, 0, 0), (0, 1, 0), (0, 0, 1)]),
        *(dice.randrange(10**6) for _ in range(16)),
    ]


def main(ballots: int) -> None:
    Path("data").mkdir(exist_ok=True)
    dice = random.Random(7)
    columns = ["ballot_id", "precinct", "style", "method", "status", "yes", "no", "under"]
    write("cvr.csv", columns + [f"meta{i}" for i in range(16)], (ballot(i, dice) for i in range(ballots)))
    write(
        "scans.csv", ["ballot_id", "scanner"], ([f"B{i:07}", f"T{dice.randrange(9)}"] for i in range(ballots))
    )
    write("batches.csv", ["ballot_id", "batch"], ([f"B{i:07}", f"K{i // 500}"] for i in range(ballots)))
    write("precincts.csv", ["precinct", "district"], ([f"P{i:03}", f"D{i % 5}"] for i in range(40)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 120_000)
