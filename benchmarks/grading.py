"""`mlcourse grade` beside stock `nbgrader autograde`, on the same simulated submissions.

    python -m benchmarks.grading [ASSIGNMENT ...] [--scaling] [--cleared]

Stock nbgrader, under a plain configuration, grades the first 10 submissions. Its time for 100 is
scaled from that, with its start-up counted once. The floor only forks a warm process, defines the
answers and calls each on its first visible case.
"""

import argparse
import copy
import os
import shutil
import signal
import sys
import tempfile
import time
import warnings
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.notebooks import Notebook, is_code, is_skipped, is_test, read_notebook
from classroom.gradebook.reading import read_marks
from classroom.publish.new_course import init_course
from classroom.publish.release import release
from classroom.simulation.students import hand_in, simulated_class
from helpers.exercises import Case
from helpers.exercises.framework.lookup import built_in_assignments, exercises_of

CLASS_SIZE = 100
STOCK_SAMPLE = 10
WORKERS = 2
# Only what nbgrader needs to accept these notebooks and finish their slowest cell.
PLAIN_CONFIGURATION = """c = get_config()
c.ClearMarkScheme.enforce_metadata = False
c.Execute.timeout = 120
"""


def timed(folder: Path, program: str, *args: str) -> tuple[float, float]:
    """Seconds from start to exit, and the peak megabytes of the command with its judges."""
    command = [str(Path(sys.executable).parent / program), *args]
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
        while True:
            try:
                code = process.wait(0.25)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, _resident_bytes(process))
        seconds = time.perf_counter() - start
        log.seek(0)
        if code != 0:
            raise RuntimeError(log.read().decode())
    return seconds, peak / 2**20


def _resident_bytes(process: psutil.Process) -> int:
    """Proportional set size of the whole tree, so that pages shared by forks count once."""
    try:
        family = [process, *process.children(recursive=True)]
        return sum(member.memory_full_info().pss for member in family)
    except psutil.Error:
        return 0


def new_course(folder: Path, assignment: str, size: int, cleared: bool = False) -> Course:
    init_course(folder)
    course = Course.at(folder)
    release(course, assignment, thorough=False)
    hand_in(
        simulated_class(folder, assignment, size, cleared=cleared), course.submitted, assignment
    )
    return course


def stock_seconds(course: Course, assignment: str) -> float:
    """Stock nbgrader's time for the whole class, and a check that its points equal ours."""
    folder = course.root.with_name("stock")
    shutil.copytree(course.source / assignment, folder / "source" / assignment)
    (folder / CONFIG_FILE).write_text(PLAIN_CONFIGURATION)
    for student in course.submitters(assignment)[:STOCK_SAMPLE]:
        shutil.copytree(course.submitted / student, folder / "submitted" / student)
    timed(folder, "nbgrader", "generate_assignment", assignment)
    sample = timed(folder, "nbgrader", "autograde", assignment)[0]
    start_up = timed(folder, "nbgrader", "autograde", assignment)[0]  # Now it skips them all.
    if _points(Course.at(folder), assignment) != _points(course, assignment):
        raise RuntimeError(f"The graders disagree on {assignment}.")
    return start_up + (sample - start_up) * CLASS_SIZE / STOCK_SAMPLE


def _points(course: Course, assignment: str) -> list[list[float | None]]:
    marks = read_marks(course, assignment)[:STOCK_SAMPLE]
    return [[cell.points for cell in mark.cells if cell.autograded] for mark in marks]


def floor_seconds(course: Course, assignment: str) -> float:
    exercises, rng = exercises_of(assignment), np.random.default_rng(0)
    calls = [(exercise.name, next(iter(exercise.cases(rng)))) for exercise in exercises]
    notebooks = [*map(read_notebook, course.submitted.glob(f"*/{assignment}/*.ipynb"))]
    start = time.perf_counter()
    with threadpool_limits(1):
        for number, notebook in enumerate(notebooks):
            if number >= WORKERS:
                os.wait()
            if os.fork() == 0:
                signal.alarm(int(course.limits.call_seconds))  # Some wrong answers never end.
                try:
                    _call_answers(notebook, calls)
                finally:
                    os._exit(0)
        for _ in range(WORKERS):
            os.wait()
    return time.perf_counter() - start


def _call_answers(notebook: Notebook, calls: list[tuple[str, Case]]) -> None:
    """Like the grader, it leaves out a cell whose figure was saved."""
    variables: dict[str, Any] = {"__name__": "__main__"}
    with redirect_stdout(None), warnings.catch_warnings(action="ignore"):
        for cell in filter(is_code, notebook["cells"]):
            if not (is_skipped(cell) or is_test(cell) or cell["outputs"]):
                with suppress(Exception):
                    exec(cell["source"], variables)
        for name, case in calls:
            with suppress(Exception):
                variables[name](*copy.deepcopy(case.args))


def compare(assignment: str, scratch: Path, cleared: bool) -> None:
    course = new_course(scratch / "ours", assignment, CLASS_SIZE, cleared)
    grade = ("mlcourse", "grade", assignment, "--jobs", str(WORKERS))
    ours, unchanged = timed(course.root, *grade)[0], timed(course.root, *grade)[0]
    stock, floor = stock_seconds(course, assignment), floor_seconds(course, assignment)
    print(
        f"| {assignment} | {stock:.0f} | {ours:.1f} | {stock / ours:.0f}× | {floor:.1f} "
        f"| {unchanged:.2f} ({unchanged / ours:.0%}) |",
        flush=True,
    )


def scaling(scratch: Path) -> None:
    print("\n| ps1 submissions | Seconds | Peak MB, all processes |\n| --- | --- | --- |")
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        course = new_course(scratch / str(size), "ps1", size)
        seconds, megabytes = timed(course.root, "mlcourse", "grade", "ps1", "--jobs", str(WORKERS))
        print(f"| {size:,} | {seconds:.1f} | {megabytes:.0f} |", flush=True)
    helps = sorted(timed(scratch, "mlcourse", "--help")[0] for _ in range(5))
    print(f"\n`mlcourse --help`: {helps[2]:.2f} s, median of 5.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=built_in_assignments())
    parser.add_argument("--scaling", action="store_true", help="100 against 1,000 submissions")
    parser.add_argument(
        "--cleared", action="store_true", help="no figure is saved, so all are drawn"
    )
    options = parser.parse_args()
    if options.scaling:
        with tempfile.TemporaryDirectory() as scratch:
            return scaling(Path(scratch))
    print("| Assignment | Stock, s (scaled) | Ours, s | Speed-up | Floor, s | Unchanged, s |")
    print("| --- " * 6 + "|", flush=True)
    for assignment in options.assignments:
        with tempfile.TemporaryDirectory() as scratch:
            compare(assignment, Path(scratch), options.cleared)
    return None


if __name__ == "__main__":
    main()
