"""`mlcourse export`: the points whose standing lets them leave, as files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.keeping import keep
from classroom.course.wording import counted
from classroom.gradebook import sent
from classroom.gradebook.assignments import is_registered
from classroom.gradebook.database import Book
from classroom.gradebook.marks import BEFORE_SLIP_DAYS, Mark
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.reading import copy_lateness, require_registered
from classroom.gradebook.standing import Standing
from classroom.lms import canvas, moodle
from classroom.lms.grades import GradeFile, Grades, Request
from classroom.lms.people import Directory
from classroom.lms.sheets import Sheet
from classroom.reports.spreadsheet import spreadsheet

Target = Literal["csv", "canvas", "moodle"]
Term = Mapping[str, Sequence[Mark]]


@dataclass(frozen=True)
class Exported:
    # Each file, with the number of grades in it.
    files: dict[Path, int]
    notes: list[str]


@dataclass(frozen=True)
class Options:
    to: Target
    sheet: Sheet | None = None
    output: Path | None = None
    partial: bool = False
    columns: Sequence[str] = ()
    scale: bool = True

    def __post_init__(self) -> None:
        if self.sheet and self.to == "csv":
            raise CourseError("--sheet is an LMS's own download: use --to canvas or --to moodle.")
        if not self.sheet and (self.columns or not self.scale):
            raise CourseError(
                "--column and --no-scale say how to fill a sheet. Give it with --sheet."
            )
        if self.output and self.output.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise CourseError(
                f"The export is CSV text, so name it {self.output.with_suffix('.csv')}."
            )

    def path(self, course: Course, subject: str) -> Path:
        return self.output or course.root / "exports" / f"{subject}-{self.to}.csv"

    def lms_files(self, book: Book, grades: list[Grades], notes: list[str]) -> list[GradeFile]:
        titles = _named_titles(self.columns, [column.assignment for column in grades])
        request = Request(grades, Directory(book), self.sheet, titles, self.scale, notes)
        return (canvas if self.to == "canvas" else moodle).grade_files(request)


def export(course: Course, assignment: str | None, options: Options) -> Exported:
    """One assignment, or with None every assignment that anyone has handed in."""
    partial = options.partial
    notes: list[str] = []
    with course.locked(), open_gradebook(course) as book:
        term = _read_term(course, book, assignment, notes)
        for name, marks in term.items():
            if not partial:
                _require_marked(name, marks)
            notes += _held_back(book, name, marks, partial)
        if options.to == "csv":
            files = [spreadsheet(term, partial, whole_term=assignment is None)]
        else:
            grades = [_grades(name, marks, partial) for name, marks in term.items()]
            files = options.lms_files(book, grades, notes)
        written = write_files(
            course, book, files, options.path(course, assignment or "term"), notes
        )
        for name, marks in term.items():
            latest = {mark.student: sent.contents("export", mark, partial) for mark in marks}
            sent.note_sent(book, "export", name, latest)
        book.commit()
    return Exported(written, notes)


def _read_term(course: Course, book: Book, assignment: str | None, notes: list[str]) -> Term:
    if assignment:
        course.require_assignment(assignment)
    term, left_out = {}, []
    for name in [assignment] if assignment else course.assignments():
        if assignment or course.submitters(name) or is_registered(book, name):
            require_registered(book, name)
            # Marking by hand changes a score, and so a penalty that is a share of it.
            marks = copy_lateness(course, book, name)
            if assignment or any(mark.standing != Standing.MISSING for mark in marks):
                term[name] = marks
                continue
        left_out.append(name)
    if not term:
        raise CourseError("No assignment has any work yet. Collect and grade one first.")
    if left_out:
        notes.append(f"Left out, as nobody has handed them in: {', '.join(left_out)}.")
    return term


def _require_marked(name: str, marks: Sequence[Mark]) -> None:
    waiting = defaultdict(list)
    for mark in marks:
        if mark.awaits:
            waiting[mark.awaits].append(mark.student)
    if waiting:
        what = "; ".join(
            f"{awaits} for {', '.join(who) if len(who) <= 5 else f'{len(who)} students'}"
            for awaits, who in waiting.items()
        )
        raise CourseError(
            f"{name} awaits {what}. Nothing was written. `mlcourse status` says what to do; or add "
            "--partial to export the points so far."
        )


def _held_back(book: Book, name: str, marks: Sequence[Mark], partial: bool) -> list[str]:
    groups, before = defaultdict(list), sent.sent(book, "export", name)
    for mark in sorted(marks, key=lambda mark: list(Standing).index(mark.standing)):
        if not sent.contents("export", mark, partial):
            groups[f"no grade ({mark.standing}), as {mark.ruling.reason}"].append(mark.student)
    for mark in marks:
        if before.get(mark.student) and not sent.contents("export", mark, partial):
            what = "exported earlier, and no file takes a grade back; clear it in the LMS"
            groups[what].append(f"{mark.student} ({before[mark.student]})")
    notes = [f"{name}, {what}: {', '.join(who)}." for what, who in groups.items()]
    if count := sum(mark.standing == Standing.UNMARKED for mark in marks):
        notes.append(f"{name}, partial points, which await a person: {counted(count, 'student')}.")
    return notes + slip_day_notes(name, marks, partial)


def slip_day_notes(name: str, marks: Sequence[Mark], partial: bool) -> list[str]:
    exported = (mark for mark in marks if mark.exported_points(partial) is not None)
    who = [mark.student for mark in exported if mark.late_note == BEFORE_SLIP_DAYS]
    return [f"{name}, with a late penalty {BEFORE_SLIP_DAYS}: {', '.join(who)}."] if who else []


def _grades(name: str, marks: Sequence[Mark], partial: bool) -> Grades:
    points = {m.student: n for m in marks if (n := m.exported_points(partial)) is not None}
    excused = [mark.student for mark in marks if mark.standing == Standing.EXCUSED]
    return Grades(name, marks[0].max_points if marks else 0.0, points, excused)


def _named_titles(named: Sequence[str], assignments: list[str]) -> dict[str, str]:
    titles = {}
    for text in named:
        assignment, _, title = text.partition("=")
        if assignment in assignments and title:
            titles[assignment] = title
        elif len(assignments) == 1:
            titles[assignments[0]] = text
        else:
            raise CourseError(f'Say whose column it is, as in --column "{assignments[0]}={text}".')
    return titles


def write_files(
    course: Course, book: Book, files: Sequence[GradeFile], path: Path, notes: list[str]
) -> dict[Path, int]:
    if len(files) > 1:
        notes.append(
            "Not everyone has every grade, and an empty cell would erase one. Import each file."
        )
    written = {}
    for file in files:
        ending = f"-{next(iter(file.students))}" if len(files) > 1 else ""
        target = path.with_stem(path.stem + ending)
        write_grade_file(course, book, target, file.content, notes)
        written[target] = sum(map(len, file.students.values()))
    return written


def write_grade_file(
    course: Course, book: Book, path: Path, content: bytes, notes: list[str]
) -> None:
    old = path.read_bytes() if path.is_file() else b""
    if old not in (b"", content) and not sent.is_our_file(book, old):
        (kept,) = keep(course, "exports", [path], path.parent)
        notes.append(f"What {path.name} held before is now in {kept}.")
    sent.note_our_file(book, content)
    write_whole(path, content)
