"""A course of tiny assignments, whose results go into the real gradebook without a grader."""

from datetime import UTC, date, datetime, timedelta

from classroom.course.assignment import assignment_of, tests_digest
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes, read_notebook
from classroom.course.submissions import work_in
from classroom.course.timestamps import timestamp_text
from classroom.gradebook.assignments import register
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.recording import Recorder
from classroom.gradebook.results import Basis, Result
from tests.classroom.authoring import cell, write_source
from tests.classroom.courses import mlcourse, submit

LABS = ("a", "b", "c", "d")
OUT_OF = 20
STUDENTS = ("ann", "ben", "cem", "dee")
# A Monday long ago. In Paris the clocks went forward on the Sunday of its second week.
START = date(2025, 3, 17)
POLICY = f"""version = 1
start = "{START}"  # A Monday.
timezone = "Europe/Paris"

[assignments]
a = {{ weight = 20, due = "week 2 Friday 18:00" }}  # Before the clocks change.
b = {{ weight = 20, due = "week 3" }}
c = {{ weight = 20, due = "week 4" }}

[quizzes]
a-quiz = {{ weight = 10, on = "week 3" }}

[exams]
exam = {{ weight = 30, on = "week 6 09:00" }}

[drop]
labs = {{ lowest = 1, of = [
  "a",
  "b",
  "c",
] }}

[late]
percent_per_day = 10
cap_percent = 30
cutoff_days = 5
slip_days = 2

[grades]
A = 90
B = 80
F = 0
"""
DUE = {
    "a": datetime(2025, 3, 28, 17),
    "b": datetime(2025, 3, 31, 21, 59, 59),
    "c": datetime(2025, 4, 7, 21, 59, 59),
}


def new_small_course(folder):
    folder.mkdir()
    (folder / "nbgrader_config.py").write_text("c = get_config()\n")
    course = Course.at(folder)
    course.source.mkdir()
    rows = [f"{s},{s.title()},Simulated,{s}@example.edu,{71 + n}" for n, s in enumerate(STUDENTS)]
    header = "id,first name,last name,email,lms_user_id"
    mlcourse(course, "roster", sheet(course, header, *rows))
    course = Course.at(folder)
    with open_gradebook(course) as book:
        for name in LABS:
            write_source(course, name, name, [cell("written", "why", "Because.", OUT_OF)])
            register(course, book, name, {name: source_of(course, name)}, "")
    return course


def source_of(course, name):
    return read_notebook(course.source / name / f"{name}.ipynb")


def write_policy(course, *replacements, text=POLICY):
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    (course.root / "term.toml").write_text(text, "utf-8")


def starting(weeks_ago):
    """The replacement that moves the start to that many weeks before today."""
    return str(START), str(datetime.now(UTC).date() - timedelta(weeks=weeks_ago))


def sheet(course, *lines, name="sheet.csv"):
    (course.root / name).write_text("\n".join(lines), "utf-8")
    return name


def hand_in(course, name, points, when=None):
    """`points` is by student, with None for an answer that awaits marking."""
    assignment, content = assignment_of(course, name), notebook_bytes(source_of(course, name))
    with open_gradebook(course) as book:
        recorder = Recorder(
            course, book, assignment, Basis(tests_digest(course, assignment), [], "")
        )
        for student, score in points.items():
            folder = submit(course, student, content, f"{name}.ipynb", name).parent
            if when:
                stamp(course, name, student, when)
            files, scores = {f"{name}.ipynb": content}, {name: {"why": score}}
            recorder.record(student, Result(work_in(course, folder), files=files, scores=scores))


def stamp(course, name, student, when):
    (course.submitted / student / name / "timestamp.txt").write_bytes(timestamp_text(when))
