"""From version 1 of our records to version 2, in one transaction.

Version 1 kept one hash of the tests, the checks and the waivers, which cannot be recomputed. Such
a mark stands if its work is unchanged, the class shares that hash, and its graded notebook holds
today's test cells. Any other becomes outdated, and keeps its points until it is graded again.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from classroom.course.answers import pictures_version
from classroom.course.assignment import Assignment, assignment_of, tests_digest
from classroom.course.errors import CannotGrade, CourseError
from classroom.course.files import digest_of
from classroom.course.folder import Course
from classroom.course.notebooks import (
    Cell,
    grade_id,
    grading_of,
    is_code,
    is_locked,
    parse_notebook,
)
from classroom.course.submissions import Work, read_files
from classroom.gradebook import assignments, results
from classroom.gradebook.database import FORMAT_VERSION, STORE, Book


def migrate(course: Course, book: Book) -> None:
    versions = set(book.connection.scalars(sql.select(STORE.c.version).distinct()))
    if max(versions, default=0) > FORMAT_VERSION:
        raise CourseError("This gradebook was written by a newer mlcourse. Upgrade to open it.")
    if 1 not in versions:
        return
    # Writing first takes the database's lock, so a second command finds nothing left to do.
    if not book.connection.execute(STORE.update().filter_by(version=1).values(version=2)).rowcount:
        return
    for name in set(book.connection.scalars(sql.select(STORE.c.assignment))):
        if release := book.stored("release", name).get(""):
            assignments.remember_handed_out(book, name, release["templates"], {})
        if old := book.stored("result", name):
            _migrate_results(course, book, name, old)


def _migrate_results(course: Course, book: Book, name: str, old: dict[str, Any]) -> None:
    try:
        assignment = assignment_of(course, name)
    except CourseError:  # Then nothing shows which tests gave the marks.
        assignment = None
    tests = tests_digest(course, assignment) if assignment else ""
    hashes = {old[student]["grader"] for student in old.keys() & course.submitters(name)}
    results.set_latest_checks(book, name, hashes.pop() if len(hashes) == 1 else "unknown")
    for student, record in old.items():
        handed_in, graded = (
            _files(course, step / student / name) for step in (course.submitted, course.autograded)
        )
        # The digest is empty where the grader itself had failed.
        is_unchanged = record["submission"] in (digest_of(handed_in), "")
        work = Work.of(handed_in) if is_unchanged else Work(record["submission"])
        holds_tests = record["failed"] or (assignment and _holds_tests(course, assignment, graded))
        basis = results.Basis(
            tests if holds_tests else "", sorted(assignments.waivers(book, name)), record["grader"]
        )
        migrated = results.Record(work, basis, record["failed"], record["notes"], record["graded"])
        answers = record["answers"] and _with_pictures(record["answers"], graded)
        migrated = replace(migrated, answers=answers, flagged=record.get("flagged", {}))
        results.save_record(book, name, student, migrated)


def _files(course: Course, folder: Path) -> dict[str, bytes]:
    try:
        return read_files(folder, course.ignored, course.limits, [])
    except CannotGrade:
        return {}


def _cells(graded: dict[str, bytes], notebook: str) -> dict[str | None, Cell]:
    try:
        return {grade_id(c): c for c in parse_notebook(graded[f"{notebook}.ipynb"])["cells"]}
    except (KeyError, ValueError, TypeError):
        return {}


def _holds_tests(course: Course, assignment: Assignment, graded: dict[str, bytes]) -> bool:
    def test_of(cell: Cell) -> tuple[Any, Any]:
        return grading_of(cell).get("points"), is_code(cell) and is_locked(cell) and cell["source"]

    notebooks = {name: _cells(graded, name) for name in assignment.notebooks}
    editable = course.students_may_edit(assignment.name)
    return all(
        cell_id in notebooks[name] and test_of(notebooks[name][cell_id]) == test_of(cell)
        for (name, cell_id), cell in assignment.cells()
        if notebooks[name] and test_of(cell) != (None, False)
    ) and all(
        graded.get(file, content) == content or file in editable
        for file, content in assignment.support_files.items()
    )


def _with_pictures(answers: results.Answers, graded: dict[str, bytes]) -> results.Answers:
    """Version 1 knew an answer by its text alone."""
    return {
        notebook: {
            name: text + pictures_version([cells[name]] if name in cells else [], graded)
            for name, text in texts.items()
        }
        for notebook, texts in answers.items()
        for cells in [_cells(graded, notebook)]
    }
