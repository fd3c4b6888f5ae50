"""The sheet into which the answers on the papers are typed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from classroom.course.errors import CourseError
from classroom.gradebook.database import Book
from classroom.gradebook.quizzes import (
    Paper,
    QuizMark,
    papers_of,
    quiz_marks,
    save_quiz_mark,
)
from classroom.gradebook.students import Student
from classroom.lms.grades import csv_text
from classroom.lms.people import Directory, Person, squashed
from classroom.lms.sheets import Sheet

_QUESTION = re.compile(r"(?:q|question)?0*(\d{1,3})")
_LETTER = re.compile(r"[(\[]?([A-Z])[)\].]?")
_NO_ANSWER = {"", "-", "–", "—", "−", "'-", "?"}
_ABSENT = "ABSENT"


@dataclass
class Marked:
    marks: dict[str, QuizMark] = field(default_factory=dict)
    # Students, by what the instructor should know of them.
    notes: dict[str, list[str]] = field(default_factory=dict)

    def note(self, what: str, student: str) -> None:
        self.notes.setdefault(what, []).append(student)


def blank_sheet(pages: Sequence[tuple[Student, Paper]]) -> bytes:
    count = max(len(paper.items) for _, paper in pages)
    header = ["student", "name", "version", *(f"Q{k}" for k in range(1, count + 1))]
    rows = [[s.id, s.name, paper.version, *[""] * count] for s, paper in pages]
    # Excel needs the byte-order mark to show accents.
    return csv_text([header, *rows]).encode("utf-8-sig", errors="replace")


def mark_sheet(book: Book, assignment: str, sheet: Sheet) -> Marked:
    """A doubt about any row refuses the whole sheet. A row without answers changes nothing."""
    typed = _Reader(book, assignment, sheet).read()
    before, marked = quiz_marks(book, assignment), Marked()
    for student, mark in typed.items():
        save_quiz_mark(book, assignment, student, mark)
        if student in before and before[student] != mark:
            marked.note("Changed" if mark else "Now absent, with no mark", student)
        if mark is None:
            continue
        marked.marks[student] = mark
        if "" in mark.answers:
            marked.note("Left a question unanswered", student)
        if mark.paper.student != student:
            whose = f"{student} (that of {mark.paper.student})"
            marked.note("Marked against another student's paper", whose)
    return marked


class _Reader:
    def __init__(self, book: Book, assignment: str, sheet: Sheet) -> None:
        self.sheet, self.assignment, self.directory = sheet, assignment, Directory(book)
        self.papers = papers_of(book, assignment)
        if not self.papers:
            raise CourseError(
                f"No quiz on {assignment} has been printed, so there is nothing to mark against. "
                f"`mlcourse quiz {assignment} --to paper` prints one."
            )
        roles = ("number", "login", "student", "email")
        self.ids = [column for role in roles for column in sheet.with_role(role)]
        if sheet.rows and not self.ids:
            raise self._bad_header("names the students. Title one 'student'")
        self.version = sheet.require("version")
        self.questions: dict[int, int] = {}
        for column, title in enumerate(sheet.titles):
            found = _QUESTION.fullmatch(squashed(title))
            if found and self.questions.setdefault(int(found[1]), column) != column:
                raise sheet.error(sheet.header_line, f"two columns are question {found[1]}.")
        if not self.questions:
            raise self._bad_header("is a question's. Title them Q1, Q2 and so on")

    def read(self) -> Mapping[str, QuizMark | None]:
        """None stands for an absent student."""
        marks: dict[str, QuizMark | None] = {}
        for line, row in self.sheet.rows.items():
            cells = {number: row[column].upper() for number, column in self.questions.items()}
            if not any(cells.values()):
                continue
            paper = self._paper(line, row[self.version])
            student = self._student(line, [row[column] for column in self.ids], paper)
            is_absent = set(cells.values()) - {""} == {_ABSENT}
            mark = None if is_absent else QuizMark(paper, self._answers(line, cells, paper))
            if marks.setdefault(student, mark) != mark:
                raise self.sheet.error(line, f"{student} has other answers above. Delete one row.")
        if not marks:
            raise CourseError(
                f"{self.sheet.path.name} holds no answers. Type each student's letters under Q1, "
                "Q2 and so on, and save it."
            )
        return marks

    def _bad_header(self, cause: str) -> CourseError:
        return self.sheet.error(self.sheet.header_line, f"none of {self.sheet.listed()} {cause}.")

    def _paper(self, line: int, typed: str) -> Paper:
        if (version := squashed(typed).upper()) not in self.papers:
            raise self.sheet.error(
                line,
                f"no paper of the quiz on {self.assignment} has the version {typed!r}. Copy it "
                "from the top of the student's page, or check that this is the right sheet.",
            )
        return self.papers[version]

    def _student(self, line: int, ids: list[str], paper: Paper) -> str:
        # A spreadsheet drops the zeros in front of an id.
        if ids[0].isdecimal() and paper.student.lstrip("0") == ids[0]:
            return paper.student
        found = self.directory.identified(Person(tuple(ids)))
        if len(found) != 1:
            raise self.sheet.error(
                line,
                f"{ids[0]!r} is not one student's id. This version was printed for "
                f"{paper.student}. `mlcourse roster` lists the students.",
            )
        return found.pop()

    def _answers(self, line: int, cells: Mapping[int, str], paper: Paper) -> tuple[str, ...]:
        items = dict(enumerate(paper.items, start=1))
        for number in sorted(items.keys() - cells.keys()):
            raise self.sheet.error(line, f"there is no column Q{number}, but the paper has one.")
        answers = []
        for number, cell in sorted(cells.items()):
            found = _LETTER.fullmatch(cell)
            letters = list(items[number].lettered) if number in items else []
            if cell not in _NO_ANSWER and not (found and found[1] in letters):
                has = f"the choices {', '.join(letters)}" if letters else "no such question"
                raise self.sheet.error(
                    line,
                    f"Q{number} holds {cell!r}, but this paper has {has}. Type one letter, or - "
                    "where the student gave none or several.",
                )
            if letters:
                answers.append(found[1] if found else "")
        return tuple(answers)
