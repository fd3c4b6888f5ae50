"""`read_table` beside `pandas.read_csv`, on simulated tables of 490,000 rows by 10 columns.

python -m benchmarks.tables
"""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.data import read_table

ROWS, RUNS = 490_000, 3


def main() -> None:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(500, 50, (ROWS, 10)).round(2)).add_prefix("x")
    mixed = numbers.assign(
        x0=np.arange(ROWS),
        x1=rng.choice(["Lyon", "Nice, port", "Pau"], ROWS),
        x2=numbers["x2"].where(rng.random(ROWS) > 0.1),
    )
    tables = {
        "numbers": (numbers, ",", "."),
        "with labels and gaps": (mixed, ",", "."),
        "with decimal commas too": (mixed, ";", ","),
    }
    print("| Table | `read_table`, s | pandas, s | Ratio |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.csv")
        for name, (table, separator, mark) in tables.items():
            table.to_csv(path, sep=separator, decimal=mark, index=False)
            readers = (
                partial(read_table, path, quiet=True),
                partial(pd.read_csv, path, sep=separator, decimal=mark),
            )
            ours, theirs = (min(timeit.repeat(read, number=1, repeat=RUNS)) for read in readers)
            print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
