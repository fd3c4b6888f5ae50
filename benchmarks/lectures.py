"""Each lecture's time from top to bottom in a fresh kernel, and that kernel's peak memory.

    python -m benchmarks.lectures [NUMBER ...]

The times include starting the kernel and its imports. Set MLCOURSE_DATA for the published data.
"""

import ast
import sys
import time
from pathlib import Path
from typing import Annotated

import nbformat
import typer
from nbclient import NotebookClient

COURSE = Path(__file__).resolve().parents[1] / "course"
MOST_SECONDS, MOST_MEGABYTES = 20, 1000

_REPORT_USAGE = """import resource
usage = resource.getrusage(resource.RUSAGE_SELF)
usage.ru_utime + usage.ru_stime, usage.ru_maxrss"""


def measure(path: Path) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of the kernel's CPU, and its peak megabytes."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(_REPORT_USAGE))
    start = time.perf_counter()
    NotebookClient(notebook, resources={"metadata": {"path": str(COURSE)}}).execute()
    seconds = time.perf_counter() - start
    cpu, peak = ast.literal_eval(notebook.cells[-1].outputs[0].data["text/plain"])
    return seconds, cpu, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main(numbers: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Print the table. Exit with 1 if a lecture takes more than 20 s or 1 GB."""
    paths = [path for n in numbers or ["[0-9]"] for path in sorted(COURSE.glob(f"{n}*.ipynb"))]
    if not paths:
        raise typer.BadParameter("no such lecture; give two digits, such as 02")
    missed = False
    print("| lecture | time, s | kernel CPU, s | peak memory, MB |")
    print("| --- | ---: | ---: | ---: |")
    for path in paths:
        seconds, cpu, megabytes = measure(path)
        over = seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES
        missed |= over
        name = f"`{path.stem}`{' (over the limit)' if over else ''}"
        print(f"| {name} | {seconds:.1f} | {cpu:.1f} | {megabytes:.0f} |", flush=True)
    raise typer.Exit(int(missed))


if __name__ == "__main__":
    typer.run(main)
