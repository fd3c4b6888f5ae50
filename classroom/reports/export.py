"""`mlcourse export`: decide which points may leave, and write them as a file of our own."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.gradebook.database import open_gradebook
from classroom.gradebook.marks import read_marks, save_late_penalties
from classroom.intake.placing import late_without_time, private_folder
from classroom.lms.people import Directory, Person
from classroom.lms.sheets import read_sheet
from classroom.publish.release import is_in_gradebook
from classroom.reports.export_grades import Grades, number
from classroom.reports.export_sheets import fill_sheet

Target = Literal["csv", "canvas", "moodle"]
Rows = list[list[str]]


@dataclass(frozen=True)
class Exported:
    path: Path
    written: int
    notes: list[str]


def export(
    course: Course,
    assignment: str | None,
    to: Target,
    *,
    sheet: Path | None = None,
    output: Path | None = None,
    partial: bool = False,
    columns: Sequence[str] = (),
    scale: bool = True,
) -> Exported:
    """One assignment, or with None every assignment that anyone has handed in."""
    if sheet and to == "csv":
        raise CourseError("--sheet is an LMS's own download: use --to canvas or --to moodle.")
    if not sheet and (columns or not scale):
        raise CourseError("--column and --no-scale say how to fill a sheet. Give it with --sheet.")
    if output and output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise CourseError(f"The export is CSV text, so name it {output.with_suffix('.csv')}.")
    notes: list[str] = []
    term = _read_grades(course, assignment, notes)
    for grades in term:
        if grades.unmarked and not partial:
            raise CourseError(
                f"{grades.assignment} has answers that await marking, from {len(grades.unmarked)} "
                "students, so nothing was written. Mark them in formgrader, or add --partial to "
                "export the points so far."
            )
    with course.locked(), open_gradebook(course) as book:
        directory = Directory(book)
        for grades in term:
            # Marking by hand changes a score, and so a penalty that is a share of it.
            save_late_penalties(course, book, grades.assignment)
            notes += grades.notes(late_without_time(course, book, grades.assignment))

    if sheet:
        table = read_sheet(sheet)
        content, written = fill_sheet(table, to, term, directory, columns, scale, notes)
    else:
        students = {s: directory.students.get(s, Person((s,))) for s in term[0].marks}
        content = _as_csv(_own_rows(to, term, students, assignment is None, notes), to)
        written = sum(len(grades.points) for grades in term)
    path = output or private_folder(course, "exports") / f"{assignment or 'term'}-{to}.csv"
    write_whole(path, content)
    return Exported(path, written, notes)


def _read_grades(course: Course, assignment: str | None, notes: list[str]) -> list[Grades]:
    if assignment:
        return [Grades(assignment, {m.student: m for m in read_marks(course, assignment)})]
    term, left_out = [], []
    for name in course.assignments():
        if course.submitters(name) or is_in_gradebook(course, name):
            grades = Grades(name, {mark.student: mark for mark in read_marks(course, name)})
            if any(mark.status != "missing" or mark.outdated for mark in grades.marks.values()):
                term.append(grades)
                continue
        left_out.append(name)
    if not term:
        raise CourseError("No assignment has any work yet. Collect and grade one first.")
    if left_out:
        notes.append(f"Left out, as nobody has handed them in: {', '.join(left_out)}.")
    return term


def _own_rows(
    to: Target, term: list[Grades], students: Mapping[str, Person], whole: bool, notes: list[str]
) -> Rows:
    names = [grades.assignment for grades in term]
    points = {s: [number(grades.points.get(s)) for grades in term] for s in students}
    if to == "canvas":
        if unknown := [s for s, person in students.items() if not person.canvas_id]:
            notes.append(
                f"{len(unknown)} students have no Canvas id here, so Canvas will look for them by "
                "SIS id and name. Giving its gradebook export as --sheet is safer."
            )
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *names]
        maxima = ["Points Possible", "", "", "", "", *(number(g.maximum) for g in term)]
        return [header, maxima] + [
            [_sortable(p), p.canvas_id, s, p.ids[-1], "", *points[s]] for s, p in students.items()
        ]
    people = {s: [s, p.last_name, p.first_name, p.email] for s, p in students.items()}
    if to == "moodle":
        notes.append(
            "This file is for Moodle's Grades > Import, and holds unscaled points. For an "
            "assignment's own Upload grading worksheet, give that worksheet as --sheet."
        )
        header = ["ID number", "Last name", "First name", "Email address", *names]
        return [header] + [people[s] + points[s] for s in students]
    header = ["student", "last_name", "first_name", "email"]
    if whole:
        header += [*names, "total", "max_total", "notes"]
        return [header] + [people[s] + points[s] + _term_cells(term, s) for s in students]
    header += ["status", "points", "max_points", "late_penalty", "unmarked"]
    return [header] + [people[s] + _assignment_cells(term[0], s) for s in students]


def _assignment_cells(grades: Grades, student: str) -> list[str]:
    mark, points = grades.marks[student], grades.points.get(student)
    penalty = None if points is None else mark.late_penalty
    figures = map(number, (points, grades.maximum, penalty))
    return [grades.status(student), *figures, " ".join(mark.unmarked)]


def _term_cells(term: list[Grades], student: str) -> list[str]:
    """The total adds the cells that are filled, and the note names every one that is not."""
    earned = [grades.points[student] for grades in term if student in grades.points]
    states = {grades.assignment: grades.status(student) for grades in term}
    note = "; ".join(f"{name} {state}" for name, state in states.items() if state != "graded")
    return [number(sum(earned) if earned else None), number(sum(g.maximum for g in term)), note]


def _sortable(person: Person) -> str:
    return ", ".join(filter(None, (person.last_name, person.first_name))) or person.ids[0]


def _as_csv(rows: Rows, to: Target) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    # Excel needs the byte-order mark to show accents, and only then is it worth having.
    for_excel = to == "csv" and not text.getvalue().isascii()
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8", errors="replace")


def _as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas. No points are negative, so none is touched."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula else cell
