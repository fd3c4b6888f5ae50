"""The table that `nbgrader export` writes, with its columns and our marks."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from classroom.course.folder import Course
from classroom.gradebook.assignments import is_registered
from classroom.gradebook.deadlines import deadlines
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.reading import copy_lateness
from classroom.gradebook.standing import Standing
from classroom.lms.grades import csv_text
from classroom.reports.export import slip_day_notes, write_grade_file

_HEADER = """assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score"""


def nbgrader_table(
    course: Course, path: Path, assignments: Sequence[str], students: Sequence[str], partial: bool
) -> list[str]:
    """An empty list stands for all. Returns notes on the scores that were left empty."""
    rows, empty = [_HEADER.split()], defaultdict(list)
    notes: list[str] = []
    with course.locked(), open_gradebook(course) as book:
        for name in course.assignments():
            if not is_registered(book, name) or (assignments and name not in assignments):
                continue
            due = deadlines(course, book, name).due
            marks = copy_lateness(course, book, name)
            notes += slip_day_notes(name, marks, partial)
            for mark in marks:
                if students and mark.student not in students:
                    continue
                person, points, penalty = (
                    mark.person,
                    mark.exported_points(partial),
                    mark.late_penalty,
                )
                scores = (
                    [None] * 3 if points is None else [round(points + penalty, 4), penalty, points]
                )
                who = person.id, person.last_name, person.first_name, person.email
                cells = [name, due, mark.timestamp, *who, *scores, mark.max_points]
                rows.append(["" if cell is None else str(cell) for cell in cells])
                if points is None and mark.standing != Standing.MISSING:
                    empty[f"{name}, no score ({mark.standing}), as {mark.ruling.reason}"].append(
                        person.id
                    )
        notes += [f"{what}: {', '.join(who)}." for what, who in empty.items()]
        write_grade_file(course, book, path, csv_text(rows).encode(errors="replace"), notes)
        book.commit()
    return notes
