"""`mlcourse collect`: match uploads to students, and fill `submitted/`."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.submissions import is_notebook_file
from classroom.course.timestamps import time_in
from classroom.course.zones import ZONE_ADVICE, course_zone
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import deadlines, lms_date, set_lms_date
from classroom.gradebook.groups import Group, groups_by_student
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.students import students
from classroom.gradebook.uploads import latest_uploads, return_addresses, save_return_address
from classroom.intake.archive import CollectLimits, File, files_of
from classroom.intake.exchange import exchange_uploads
from classroom.intake.journal import Journal
from classroom.intake.matching_uploads import match_uploads
from classroom.intake.other_assignments import refuse_other_assignment
from classroom.intake.placing import Outcome, handed_in_time, place
from classroom.intake.roster import enrol, is_from_lms, people_of
from classroom.intake.uploads import Upload, folder_uploads, lms_uploads, tidy_names
from classroom.lms import canvas, moodle
from classroom.lms.class_list import Columns
from classroom.lms.people import Directory, Person
from classroom.lms.sheets import Sheet, read_sheet


@dataclass
class Collected:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    # What was not collected, and why.
    unmatched: dict[str, str] = field(default_factory=dict)
    by_name: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    late_without_time: list[str] = field(default_factory=list)
    # Only if the assignment has a due date.
    without_time: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(
    course: Course,
    assignment: str,
    path: Path | None = None,
    *,
    sheet: Path | None = None,
    timezone: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Collected:
    course.require_assignment(assignment)
    if path and path.resolve().is_relative_to(course.submitted.resolve()):
        raise CourseError(f"{path} is in submitted/ already. Run `mlcourse grade {assignment}`.")
    zone, result = course_zone(course, timezone), Collected()
    table = read_sheet(sheet, encoding) if sheet else None
    if table and not is_from_lms(table):
        raise CourseError(
            f"{sheet} is neither Moodle's grading worksheet nor Canvas's gradebook export. Load a "
            "plain list with `mlcourse roster`."
        )
    rows = people_of(table, Columns()) if table else []
    limits = course.settings("Collect", CollectLimits)
    with ExitStack() as stack:
        files = None
        if path:
            files = stack.enter_context(files_of(path, limits, course.ignored, result.unmatched))
        stack.enter_context(course.locked())
        book = stack.enter_context(open_gradebook(course))
        deadlines(course, book, assignment)  # Dates that disagree stop it before it begins.
        known, journal = students(book), Journal(course, book, assignment)
        if table and not Directory(book).has_roster:
            added = enrol(course, book, table, rows).added
            result.notes.append(
                f"There was no roster: {table.path.name} gave {len(added)} students."
            )
        directory, groups = Directory(book), groups_by_student(course, book, assignment)
        uploads = _uploads(course, assignment, files, directory, groups, result)
        dates = _read_dates(table, rows, zone, result.notes) if table else {}
        participants = {
            match.student: row.participant
            for row, match in zip(rows, directory.match(rows), strict=True)
            if match.student and row.participant
        }
        on_sheet = (
            {cell for c in table.with_role("group") for cell in table.cells(c)} if table else ()
        )
        matched, result.by_name = match_uploads(
            course, book, directory, uploads, rows, groups, on_sheet, result.unmatched
        )
        for student in students(book).keys() - known.keys():
            journal.note(student, is_new=True)
        for student, theirs in matched.items():
            members = groups[student].members if student in groups else (student,)
            numbers = {member: participants[member] for member in members if member in participants}
            if not numbers and student not in groups and theirs[-1].person.participant:
                numbers = {student: theirs[-1].person.participant}
            for member, number in numbers.items():
                _note_address(book, journal, assignment, member, {"moodle": number})
            own = {member: dates[number] for member, number in numbers.items() if number in dates}
            _take_dates(book, journal, assignment, own, theirs)
        book.commit()
        for student, theirs in sorted(matched.items()):
            folder = course.submitted / student / assignment
            result.outcomes[student] = _place_all(course, book, journal, folder, theirs, force)
            latest = max(theirs, key=lambda upload: upload.file_id or 0)
            if result.outcomes[student] != "older":
                _note_address(book, journal, assignment, student, latest.address)
            _remark(course, folder, theirs[-1], result)
        book.commit()
        _take_stock(course, book, assignment, result)
    return result


def _uploads(
    course: Course,
    assignment: str,
    files: Sequence[File] | None,
    directory: Directory,
    groups: Mapping[str, Group],
    result: Collected,
) -> list[Upload]:
    def is_known(label: str) -> bool:
        return bool(directory.identified(Person((label,))))

    expected = sorted(path.name for path in (course.source / assignment).iterdir())
    skipped = result.unmatched
    if files is None:
        uploads = exchange_uploads(course, assignment, skipped, result.notes)
    else:
        # A file put beside a download under a student's id is theirs, however it goes on.
        by_id = {f for f in files if is_known(f.parts[0]) or is_known(Path(f.parts[0]).stem)}
        names = {group.name for group in groups.values()}
        read_name = partial(canvas.read_file_name, directory=directory, groups=names)
        from_lms = lms_uploads([f for f in files if f not in by_id], expected, read_name, skipped)
        rest = [file for file in files if from_lms is None or file in by_id]
        uploads = (from_lms or []) + folder_uploads(rest, assignment, is_known, skipped)
        refuse_other_assignment(course, assignment, uploads)
    for upload in uploads:
        upload.handed_in = upload.handed_in or time_in(course, upload.stamp)
        tidy_names(upload, [name for name in expected if name.endswith(".ipynb")], skipped)
        if not upload.files:
            skipped[upload.origin] = "it holds no work"
    return [upload for upload in uploads if upload.files]


def _read_dates(
    sheet: Sheet, rows: list[Person], zone: tzinfo | None, notes: list[str]
) -> dict[str, moodle.Dates]:
    """By participant. Only Moodle's worksheet has any."""
    if not moodle.is_worksheet(sheet):
        return {}
    if moodle.handed_in_column(sheet) is None:
        notes.append(f"{sheet.path.name} has no column that is known to hold hand-in times.")
    if zone is None:
        notes.append(f"The worksheet's times have no zone, and were not used. {ZONE_ADVICE}")
        return {}
    by_line = moodle.dates(sheet, zone)
    for row in rows:
        for doubt in by_line[row.line].doubts:
            notes.append(str(sheet.error(row.line, f"{doubt} {row.label} is left undated.")))
    return {row.participant: by_line[row.line] for row in rows}


def _take_dates(
    book: Book,
    journal: Journal,
    assignment: str,
    dates: Mapping[str, moodle.Dates],
    uploads: list[Upload],
) -> None:
    """`dates` are those of everyone who handed these uploads in."""
    if any(found.doubts for found in dates.values()):
        return  # With a due date unread, a time could bring a penalty that is not owed.
    for upload in (upload for upload in uploads if upload.person.participant):
        upload.handed_in = max(filter(None, (d.handed_in for d in dates.values())), default=None)
    for student, found in dates.items():
        if found.due != lms_date(book, assignment, student):
            journal.note(student)
            set_lms_date(book, assignment, student, found.due)


def _note_address(
    book: Book, journal: Journal, assignment: str, student: str, address: dict[str, str]
) -> None:
    known = return_addresses(book, assignment, student).get(student, {})
    if known | address != known:
        journal.note(student)
        save_return_address(book, assignment, student, known | address)


def _place_all(
    course: Course, book: Book, journal: Journal, folder: Path, uploads: list[Upload], force: bool
) -> Outcome:
    *earlier, latest = sorted(uploads, key=lambda u: (u.file_id or 0, str(u.handed_in)))
    outcome = place(course, book, journal, folder, latest, force)
    for upload in reversed(earlier):
        place(course, book, journal, folder, upload)
    return outcome


def _remark(course: Course, folder: Path, upload: Upload, result: Collected) -> None:
    student = folder.parent.name
    outcome = result.outcomes[student]
    has_work = any(is_notebook_file(name) or name.lower().endswith(".zip") for name in upload.files)
    if outcome in ("new", "replaced") and not has_work:
        result.notes.append(
            f"{student} handed in no notebook, only {', '.join(upload.files)[:200]}."
        )
    kept = handed_in_time(course, folder)
    if outcome == "unchanged" and upload.handed_in not in (None, kept):
        result.notes.append(
            f"{student}'s files are the same, so their time stays {kept} UTC. --force makes "
            f"it {upload.handed_in} UTC."
        )


def _take_stock(course: Course, book: Book, assignment: str, result: Collected) -> None:
    submitters, latest = course.submitters(assignment), latest_uploads(book, assignment)
    roster = {key for key, student in students(book).items() if not student.is_dropped}
    groups = groups_by_student(course, book, assignment)
    result.missing = [
        s for s in sorted(roster) if (groups[s].holder if s in groups else s) not in submitters
    ]
    undated = [
        s for s in submitters if not handed_in_time(course, course.submitted / s / assignment)
    ]
    result.late_without_time = [s for s in undated if s in latest and latest[s].marked_late]
    if deadlines(course, book, assignment).due:
        # Canvas says which work is late, and so vouches for the rest.
        result.without_time = [s for s in undated if s not in latest or not latest[s].file_id]
