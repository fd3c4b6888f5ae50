"""`read_table` beside `pandas.read_csv`, on simulated tables of 490,000 rows by 10 columns.

python -m benchmarks.tables
"""

import csv
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.data import read_table

ROWS, RUNS = 490_000, 5
# The peak of a new process, above what it held once the libraries were imported. Linux only.
MEMORY = """
import re
from pathlib import Path
from pandas import read_csv
from helpers.data import read_table
def kilobytes(field):
    return int(re.search(field + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
before = kilobytes("VmRSS")
{}({!r}, **{!r})
print((kilobytes("VmHWM") - before) // 1000)
"""


def tables() -> Iterator[tuple[str, str, dict[str, Any]]]:
    """A name, the file's text, and what pandas must be told about it."""
    rng = np.random.default_rng(0)
    exact = pd.DataFrame(rng.normal(500, 50, (ROWS, 10))).add_prefix("x")
    numbers = exact.round(2)
    mixed = numbers.assign(
        x0=np.arange(ROWS),
        x1=rng.choice(["Lyon", "Nice, port", "Pau"], ROWS),
        x2=numbers["x2"].where(rng.random(ROWS) > 0.1),
    )
    times = pd.date_range("2024", periods=ROWS, freq="min")
    codes = pd.Series(rng.integers(1000, 99_000, ROWS)).astype(str).str.zfill(5)
    german: dict[str, Any] = {"sep": ";", "decimal": ","}
    yield "numbers", numbers.to_csv(index=False), {}
    yield "numbers of 17 digits", exact.to_csv(index=False), {}
    yield "with labels and gaps", mixed.to_csv(index=False), {}
    untidy = "Flats\n\n" + mixed.to_csv(index=False, lineterminator="\r\n", **german) + ";;\n"
    yield "with a title and decimal commas too", untidy, {"skiprows": 2, **german}
    summed = mixed.to_csv(index=False) + "Total" + "," * 9 + "\n"
    yield "with a last row to skip", summed, {"nrows": ROWS}
    dated = mixed.assign(x3=times, x4=codes).to_csv(index=False)
    yield "with times and postal codes", dated, {"dtype": {"x4": "str"}}
    grouped = mixed.assign(x3=(exact["x3"] * 1000).map("{:,.2f}".format)).to_csv(index=False)
    yield "with a column such as 512,345.67", grouped, {"thousands": ","}
    addresses = rng.choice(["1 Rue Haute\nLyon", "2 Quai Sud\nNice"], ROWS)
    yield "with a line break in every row", mixed.assign(x1=addresses).to_csv(index=False), {}
    addresses = pd.Series(np.arange(ROWS)).astype(str) + addresses
    yield "the same, and no two cells equal", mixed.assign(x1=addresses).to_csv(index=False), {}
    yield "with every cell in quotes", mixed.to_csv(index=False, quoting=csv.QUOTE_ALL), {}
    sums = pd.DataFrame(rng.lognormal(11, 2, (ROWS, 10))).add_prefix("x")
    marked = sums.map("{:,.2f}".format).to_csv(index=False)
    yield "with every column such as 512,345.67", marked, {"thousands": ","}
    for form in ("${:,.2f}", "{:.2f} €", "{:.1f} kg"):
        priced = mixed.assign(x3=sums["x3"].map(form.format)).to_csv(index=False)
        yield f"with a column such as {form.format(5123.4)}", priced, {}
    for columns in (2_500, 20_000):
        wide = pd.DataFrame(numbers.to_numpy().reshape(-1, columns)).add_prefix("x")
        yield f"numbers in {columns:,} columns", wide.to_csv(index=False), {}


def megabytes(reader: str, path: Path, options: dict[str, Any]) -> str:
    code = MEMORY.format(reader, str(path), options)
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()[-1]


def main() -> None:
    print("| Table | File, MB | `read_table`, s | pandas, s | Ratio | Memory, MB | pandas, MB |")
    print("| --- |" + " ---: |" * 6)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.csv")
        for name, text, told in tables():
            size = path.write_bytes(text.encode()) / 1e6
            asked: dict[str, Any] = {"quiet": True, "skip_lines": [ROWS + 2] * ("nrows" in told)}
            readers = partial(read_table, path, **asked), partial(pd.read_csv, path, **told)
            # In turns, so that both meet the same load on the machine.
            runs = [
                [timeit.timeit(read, number=1, timer=time.process_time) for read in readers]
                for _ in range(RUNS)
            ]
            ours, theirs = np.min(runs, axis=0)
            seconds = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.1f}"
            memory = megabytes("read_table", path, asked), megabytes("read_csv", path, told)
            print(f"| {name} | {size:.0f} | {seconds} | {' | '.join(memory)} |", flush=True)


if __name__ == "__main__":
    main()
