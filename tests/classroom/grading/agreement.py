"""Runs simulated notebooks in a real kernel and through `mlcourse grade`, and compares the points.

    python -m tests.classroom.grading.agreement --notebooks 1000

The course is graded without its hidden cases, so the two must agree exactly.
"""

import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer

from classroom.course.folder import Course
from classroom.course.notebooks import is_test, notebook_bytes, public_part, read_notebook
from classroom.publish.new_course import init_course
from classroom.publish.release import release
from classroom.simulation.students import Paper
from tests.classroom.courses import marks_of, mlcourse, submit
from tests.classroom.grading.habits import habits_of, written_with_habits
from tests.exercises.harness import ASSIGNMENTS
from tests.exercises.kernels import student_kernel


def summary_points(notebook, assignment):
    with student_kernel(notebook, assignment) as kernel:
        shown = kernel.run_all()[notebook["cells"][-1]["id"]]
    rows = re.findall(r"^. (\w+) +([\d.]+) / ", shown.text, re.MULTILINE)
    return {name: float(points) for name, points in rows} or {"no summary": shown}


def disagreements(folder, assignment, seeds):
    init_course(folder)
    source = read_notebook(path := folder / "source" / assignment / f"{assignment}.ipynb")
    for cell in filter(is_test, source["cells"]):
        cell["source"] = public_part(cell["source"]).strip()
    path.write_bytes(notebook_bytes(source))
    release(course := Course.at(folder), assignment, thorough=False)
    paper = Paper(folder, assignment)
    notebooks = {seed: written_with_habits(paper, seed) for seed in seeds}
    for seed, notebook in notebooks.items():
        submit(course, f"s{seed}", notebook, f"{assignment}.ipynb", assignment)
    mlcourse(course, "grade", assignment)
    marks = marks_of(course, assignment)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        summaries = pool.map(summary_points, notebooks.values(), [assignment] * len(notebooks))
        for seed, seen in zip(notebooks, summaries, strict=True):
            given = {c.name: c.points for c in marks[f"s{seed}"].cells if c.autograded}
            apart = {
                n: (seen.get(n), given.get(n)) for n in seen | given if seen.get(n) != given.get(n)
            }
            if apart:
                yield f"{assignment}, seed {seed}, {habits_of(seed)}: (notebook, grader) {apart}"


def main(notebooks: int = 70, first_seed: int = 0, only: str = ""):
    """The seeds are dealt out to the assignments in turn."""
    names, found = only.split(",") if only else ASSIGNMENTS, 0
    for place, name in enumerate(names):
        seeds = range(first_seed + place, first_seed + notebooks, len(names))
        with tempfile.TemporaryDirectory() as scratch:
            for words in disagreements(Path(scratch, "course"), name, seeds):
                found += 1
                print(words, flush=True)
        print(f"{name}: {len(seeds)} notebooks compared.", flush=True)
    raise typer.Exit(bool(found))


if __name__ == "__main__":
    typer.run(main)
