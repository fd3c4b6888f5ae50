"""Writes `term-e8f348a.tar.xz`: a simulated term, stored by the code of that commit.

    git archive e8f348a | tar -x -C OLD
    PYTHONPATH=OLD python tests/classroom/released/make_term.py

It uses that commit's own module names, so it does not run against today's package.
"""

import contextlib
import json
import shlex
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path

from classroom.intake.simulated_lms import write_canvas_sheet, write_canvas_zip
from classroom.notebooks import notebook_bytes
from nbgrader.api import Gradebook

from classroom.simulation import Paper, SimulatedStudent

ARCHIVE = Path(__file__).resolve().with_name("term-e8f348a.tar.xz")
KEPT = """nbgrader_config.py .gitignore gradebook.db source/ps1 release/ps1 submitted autograded
    superseded marks.json"""
WRITTEN = ("which_score", "repeated_column", "better_camera")


def mlcourse(command):
    return subprocess.check_output([sys.executable, "-m", "classroom", *shlex.split(command)])


def play():
    mlcourse("init .")
    with Path("nbgrader_config.py").open("a") as config:
        config.write('c.Course.timezone = "Europe/Paris"\nc.LatePolicy.percent_per_day = 10\n')
    paper = Paper(Path(), "ps1")
    right = paper.filled_in(paper.model)
    pictured = paper.filled_in(paper.model | {"which_score": "See ![plot](attachment:a.png)"})
    answer = next(cell for cell in pictured["cells"] if cell["id"] == "which_score")
    answer["attachments"] = {"a.png": {"image/png": "AAAA"}}
    wrong = paper.model | {name: paper.mistakes[name]["sum-for-mean"] for name in ["mae"]}
    wrong["r2"] = "def r2(y, y_pred):\n    return 0.5"
    works = {
        "marked": notebook_bytes(pictured),
        "unmarked": notebook_bytes(right),
        "wrong": notebook_bytes(paper.filled_in(wrong)),
        "late": notebook_bytes(right),
        "extended": notebook_bytes(right),
        "again": notebook_bytes(right),
        "failed": b"{",
        "missing": None,
    }
    students = [
        SimulatedStudent(name, "Simulated", name.title(), 71 + number, work)
        for number, (name, work) in enumerate(works.items())
    ]
    mlcourse(f"roster {write_canvas_sheet(Path('sheet.csv'), students, {'ps1': 24})}")
    mlcourse("release ps1")
    mlcourse("due ps1 '2027-03-04 18:00'")
    mlcourse("extend ps1 extended '2027-03-08 18:00'")
    mlcourse(f"collect ps1 {write_canvas_zip(Path('a.zip'), students, 'ps1')}")
    for student in ("late", "extended"):
        mlcourse(f"received ps1 {student} '2027-03-06 12:00'")
    mlcourse("waive ps1 r2")
    with Gradebook("sqlite:///gradebook.db") as gradebook:
        for student in ("marked", "wrong", "late", "extended", "again"):
            for cell in WRITTEN:
                grade = gradebook.find_grade(cell, "ps1", "ps1", student)
                grade.manual_score, grade.needs_manual_grade = 1, False
        gradebook.find_comment("which_score", "ps1", "ps1", "marked").manual_comment = "Well put."
        gradebook.db.commit()
    second = notebook_bytes(paper.filled_in(paper.model | {"which_score": "The MAE after all."}))
    again = [replace(students[5], work=second)]
    mlcourse(f"collect ps1 {write_canvas_zip(Path('b.zip'), again, 'ps1', attempt=1)}")
    mlcourse("grade ps1")
    Path("marks.json").write_text(json.dumps(json.loads(mlcourse("marks ps1 --json"))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        play()
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            for name in KEPT.split():
                archive.add(name)
