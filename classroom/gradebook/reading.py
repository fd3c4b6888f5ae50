"""Each student's mark for an assignment, with its standing, from the gradebook and the disk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from classroom.course.answers import marked_version
from classroom.course.assignment import Assignment, assignment_of, tests_digest
from classroom.course.errors import CourseError
from classroom.course.files import digest_of
from classroom.course.folder import Course
from classroom.course.notebooks import grade_id, parse_notebook, verdict_record
from classroom.course.submissions import graded_notebooks, work_in
from classroom.course.timestamps import time_in
from classroom.gradebook import results
from classroom.gradebook.assignments import is_registered, notebook_names, submission_rows, waivers
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import copy_dates
from classroom.gradebook.decisions import Decisions, decisions
from classroom.gradebook.groups import groups_by_student
from classroom.gradebook.hand_marks import stored_marks
from classroom.gradebook.lateness import Lateness, totals
from classroom.gradebook.marks import Mark
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.points import Points, graded_cells, read_points
from classroom.gradebook.rubrics import question_id, rubrics
from classroom.gradebook.standing import Evidence, Standing, standing_of
from classroom.gradebook.students import Student, students

_UNDECIDED = Decisions()
_STUDENTS_AT_A_TIME = 200


def read_marks(course: Course, assignment: str) -> list[Mark]:
    """With what each check said. It is an error if the assignment was never released or graded."""
    course.require_assignment(assignment)
    with open_gradebook(course) as book:
        require_registered(book, assignment)
        return marks_in(course, book, assignment, verdicts=True)


def require_registered(book: Book, assignment: str) -> None:
    if not is_registered(book, assignment):
        raise CourseError(
            f"The gradebook does not have {assignment} yet. Run `mlcourse grade {assignment}`."
        )


def marks_in(course: Course, book: Book, assignment: str, *, verdicts: bool = False) -> list[Mark]:
    """One for everyone who is on the roster or has handed in, in order of id."""
    reader = MarkReader(course, book, assignment_of(course, assignment), verdicts)
    return list(reader.marks(reader.people))


def copy_lateness(course: Course, book: Book, assignment: str) -> list[Mark]:
    """Write times, extensions and penalties where formgrader looks for them, and commit."""
    marks = marks_in(course, book, assignment)
    by_student = {mark.holder: mark for mark in marks if mark.status == "graded"}
    notebooks, submitters = notebook_names(book, assignment), {}
    copy_dates(course, book, assignment)
    for row in submission_rows(book, assignment):
        if mark := by_student.get(row.student_id):
            submitters[row.id] = mark
            if mark.is_current and row.timestamp != mark.timestamp:
                book.update("submitted_assignment", row.id, timestamp=mark.timestamp)
    for row in book.rows("submitted_notebook", notebook_id=list(notebooks)):
        if mark := submitters.get(row.assignment_id):
            penalty = mark.penalties.get(notebooks[row.notebook_id]) or None
            if penalty != row.late_submission_penalty:
                book.update("submitted_notebook", row.id, late_submission_penalty=penalty)
    book.commit()
    return marks


def copy_all_lateness(course: Course, book: Book) -> None:
    """After a change that may move every assignment's deadlines."""
    for name in course.assignments():
        if is_registered(book, name):
            copy_lateness(course, book, name)


class MarkReader:
    """It reads a few marks at a time, so that its memory does not grow with the class."""

    def __init__(self, course: Course, book: Book, assignment: Assignment, verdicts: bool) -> None:
        self._course, self._name, self._with_verdicts = course, assignment.name, verdicts
        name, self._book, self._cells = assignment.name, book, graded_cells(book, assignment)
        self._maximum = sum(cell.max_points for cell in self._cells.values())
        roster, self._submitters = students(book), set(course.submitters(name))
        everyone = (roster.get(s) or Student(s) for s in sorted(roster.keys() | self._submitters))
        self.people = [
            p for p in everyone if not (p.is_dropped or p.id in course.excluded_students)
        ]
        self._decisions = decisions(book, name)
        self._lateness = Lateness(course, book, name)
        self._groups, self._answer_names = (
            groups_by_student(course, book, name),
            assignment.answer_names,
        )
        self._rubrics = rubrics(book, name) if verdicts else {}
        self._today = results.Basis(
            tests_digest(course, assignment),
            sorted(waivers(book, name)),
            results.latest_checks(book, name),
        )

    def marks(self, people: Sequence[Student]) -> Iterator[Mark]:
        for start in range(0, len(people), _STUDENTS_AT_A_TIME):
            some = people[start : start + _STUDENTS_AT_A_TIME]
            self._load([self._holder(person) for person in some])
            yield from map(self._mark, some)

    def _load(self, holders: list[str]) -> None:
        book, name = self._book, self._name
        with book.snapshot():
            self._points = read_points(book, name, self._cells, holders)
            self._records = results.records(book, name, holders)
            self._hand_marks = stored_marks(book, name, holders) if self._with_verdicts else {}

    def _holder(self, person: Student) -> str:
        return group.holder if (group := self._groups.get(person.id)) else person.id

    def _mark(self, person: Student) -> Mark:
        course, lateness, group = self._course, self._lateness, self._groups.get(person.id)
        student = self._holder(person)
        decided = self._decisions.get(student, _UNDECIDED)
        if group:  # An excuse is a member's own.
            decided = replace(decided, excused=self._decisions.get(person.id, _UNDECIDED).excused)
        record, points = self._records.get(student), self._points.get(student)
        work, graded, better = None, {}, None
        if student in self._submitters:
            work = work_in(course, course.submitted.joinpath(student, self._name))
            graded = graded_notebooks(course, self._name, student)
        cells = points.cells if points else []
        if work and record:
            better = lateness.better_earlier(student, record, work, decided, cells)
        # Stock nbgrader leaves empty rows behind for work that it fails to grade.
        has_points = bool(points and (graded or any(c.points is not None for c in cells)))
        ruling = standing_of(
            Evidence(
                decided,
                work,
                digest_of(graded),
                record,
                has_points,
                self._today,
                [cell.name for cell in cells if cell.awaits_person],
                work is not None and lateness.lacks_time(student, work),
                better,
                bool(group and group.is_divided),
            )
        )
        mark = Mark(person, ruling, "missing", self._maximum, group)
        if work is None or ruling.standing == Standing.MISSING:
            return mark
        mark.notes = list(record.notes) if record else []
        if record and record.failed:
            mark.status = "failed"
        elif points and has_points:
            self._fill(mark, points)
            if self._with_verdicts:
                self._add_details(mark, graded, record)
            # An outdated mark is shown as it was, and the new work's lateness is no part of it.
            dated = record.work if record and record.work.digest != work.digest else work
            mark.timestamp = time_in(course, dated.stamp)
            mark.seconds_late = lateness.seconds(student, dated, decided)
            if mark.seconds_late:
                scores = totals(cells, [cell.points for cell in cells])
                mark.penalties = lateness.penalties(student, scores, mark.seconds_late)
                mark.late_note = lateness.note(student, scores, mark.seconds_late)
        return mark

    def _fill(self, mark: Mark, points: Points) -> None:
        mark.status, mark.cells, mark.flagged = "graded", points.cells, points.flagged
        waiting = {(c.notebook, n) for c in mark.cells if c.awaits_person for n in (c.cell, c.name)}
        for key, text in points.comments.items():
            (mark.earlier_comments if key in waiting else mark.comments)[key] = text

    def _add_details(
        self, mark: Mark, graded: dict[str, bytes], record: results.Record | None
    ) -> None:
        """The rubric items that were applied, and what each check said."""
        stored = self._hand_marks.get(mark.holder, {})
        answers = (record.answers if record else None) or {}
        for cell in (cell for cell in mark.cells if cell.by_hand):
            question, versions = (
                question_id((cell.notebook, cell.cell)),
                answers.get(cell.notebook, {}),
            )
            version = marked_version(versions, cell.name, self._answer_names.get(cell.notebook, []))
            if given := stored.get(question, {}).get(version):
                cell.items = [i for i in self._rubrics.get(question, []) if i.id in given.items]
        for file, content in graded.items():
            try:
                verdicts = {
                    grade_id(c): verdict_record(c) for c in parse_notebook(content)["cells"]
                }
            except (ValueError, KeyError):  # The points stand without the notebook.
                continue
            for cell in mark.cells:
                if f"{cell.notebook}.ipynb" == file:
                    cell.verdict = verdicts.get(cell.cell)
