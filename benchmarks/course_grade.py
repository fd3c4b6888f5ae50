"""Course grades for 250 simulated students against 2,500, in CPU time.

    python -m benchmarks.course_grade [ASSIGNMENT ...]

The term has these assignments (ps1 and ps2 by default), six quizzes and an exam. A third of the
work is late. The commands run in this process, so that start-up does not lower the ratio.
"""

import contextlib
import io
import random
import sqlite3
import sys
import tempfile
import time
from datetime import timedelta
from fractions import Fraction
from pathlib import Path

from benchmarks.gradebook import record_class
from classroom.cli import app
from classroom.course.folder import Course
from classroom.course.term import Kind
from classroom.course.term_dates import utc_now
from classroom.course.term_reading import change_term, require_term
from classroom.course.timestamps import timestamp_text
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.scores import Score, save_score
from classroom.gradebook.term_marks import course_grades
from classroom.publish.new_course import init_course

SIZES = 250, 2500
REPEATS = 2
COMMANDS = "marks --all", "export --course --to canvas", "feedback --all"


def simulated_term(folder: Path, names: list[str], size: int) -> Course:
    init_course(folder)
    course, rng = Course.at(folder), random.Random(size)
    changes: dict[tuple[str, ...], object] = {
        ("assignments", name): None for name in course.assignments() if name not in names
    }
    changes |= {("assignments", name, "weight"): f"52/{len(names)}" for name in names}
    changes["drop", "problem sets"] = {"lowest": min(1, len(names) - 1), "of": names}
    changes["exams", "exam", "weight"] = 30
    changes[("start",)] = f"{utc_now() - timedelta(weeks=20):%F}"
    change_term(course, changes)
    term, students = require_term(course), [f"s{n + 1:03d}" for n in range(size)]
    for name in names:
        record_class(course, name, size)
        for student in students:
            when = (term.due(name) or utc_now()) + timedelta(hours=rng.uniform(-240, 120))
            (course.submitted / student / name / "timestamp.txt").write_bytes(timestamp_text(when))
    with contextlib.closing(sqlite3.connect(folder / "gradebook.db")) as database, database:
        database.execute(
            "UPDATE grade SET manual_score = 1, needs_manual_grade = 0 WHERE needs_manual_grade"
        )
    with open_gradebook(course) as book:
        for part in (part for part in term.parts.values() if part.kind != Kind.ASSIGNMENT):
            for student in students:
                save_score(
                    book, part.name, student, Score(Fraction(rng.randint(0, 5)), Fraction(5))
                )
        book.commit()
        grades = course_grades(course, book, term)
    if sum(grade.is_final for grade in grades) != size or not any(g.slip_days for g in grades):
        raise RuntimeError("The simulated term is not final, or uses no slip day.")
    return course


def cpu_seconds(course: Course, command: str) -> float:
    with contextlib.chdir(course.root), contextlib.redirect_stdout(io.StringIO()):
        start = time.process_time()
        app(command.split(), standalone_mode=False)
        return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        names = sys.argv[1:] or ["ps1", "ps2"]
        courses = [simulated_term(Path(scratch, str(size)), names, size) for size in SIZES]
        for command in COMMANDS:
            runs = [[cpu_seconds(course, command) for course in courses] for _ in range(REPEATS)]
            few, many = map(min, zip(*runs, strict=True))
            print(f"`mlcourse {command}`: {few:.2f} s and {many:.2f} s, or {many / few:.1f} times.")


if __name__ == "__main__":
    main()
