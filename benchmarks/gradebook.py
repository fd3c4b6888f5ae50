"""The gradebook at scale: recording results, and `status` beside `marks`.

    python -m benchmarks.gradebook

One simulated submission of each assignment is really graded. Its result is then recorded for every
student, so that no grading is in the times.
"""

import shutil
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.grading import timed
from classroom.course.assignment import assignment_of, tests_digest
from classroom.course.folder import Course
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.reading import read_marks
from classroom.gradebook.recording import Recorder
from classroom.gradebook.results import Basis
from classroom.grading.job import new_job
from classroom.grading.pool import grade_all
from classroom.publish.new_course import init_course
from classroom.publish.release import current_templates
from classroom.simulation.students import hand_in, simulated_class

CLASS_SIZE = 250
REPEATS = 7


def record_class(course: Course, name: str, size: int) -> float:
    """The seconds that recording alone takes."""
    hand_in(simulated_class(course.root, name, 1), course.submitted, name)
    first, students = course.submitted / "s001" / name, [f"s{n + 1:03d}" for n in range(size)]
    for student in students[1:]:
        shutil.copytree(first, course.submitted / student / name)
    assignment = assignment_of(course, name)
    with open_gradebook(course) as book:
        templates, _ = current_templates(course, book, assignment)
        job = new_job(course, book, assignment, templates, sandbox=True)
        with closing(grade_all(job, [first], jobs=1)) as results:
            _, result = next(results)
        recorder = Recorder(
            course, book, assignment, Basis(tests_digest(course, assignment), [], "")
        )
        start = time.perf_counter()
        for student in students:
            recorder.record(student, result)
        seconds = time.perf_counter() - start
    if not all(mark.is_current for mark in read_marks(course, name)):
        raise RuntimeError(f"The marks of {name} were not recorded as current.")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:

        def new_course(name: str) -> Course:
            init_course(Path(scratch, name))
            return Course.at(Path(scratch, name))

        few, many = (record_class(new_course(str(size)), "ps1", size) for size in (100, 1000))
        print(f"Recording 100: {few:.2f} s. 1,000: {many:.2f} s, or {many / few:.1f} times that.")

        course = new_course("term")
        for name in course.assignments():
            record_class(course, name, CLASS_SIZE)
        commands = ("status",), ("marks", "ps1"), ("marks", "ps1", "--json")
        runs = [[timed(course.root, "mlcourse", *c)[0] for c in commands] for _ in range(REPEATS)]
        for command, seconds in zip(commands, zip(*runs, strict=True), strict=True):
            print(f"`mlcourse {' '.join(command)}`: {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    main()
