"""`mlcourse collect`: match uploads to students, and fill `submitted/`."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.times import ZONE_ADVICE, course_zone, read_time
from classroom.gradebook.database import Book, open_gradebook
from classroom.intake.archive import CollectLimits, File, files_of
from classroom.intake.exchange import exchange_uploads
from classroom.intake.placing import Outcome, handed_in_time, late_without_time, place
from classroom.intake.roster import enrol, is_from_lms, people_of, remember
from classroom.intake.uploads import Upload, folder_uploads, lms_uploads, tidy_names
from classroom.lms import moodle
from classroom.lms.class_list import Columns
from classroom.lms.people import Directory, Match, Person, folded, names_agree, why_unsafe
from classroom.lms.sheets import Sheet, read_sheet
from classroom.recovery.finding_notebooks import is_notebook_file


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
    force: bool = False,
) -> Collected:
    course.require_assignment(assignment)
    if path and path.resolve().is_relative_to(course.submitted.resolve()):
        raise CourseError(f"{path} is in submitted/ already. Run `mlcourse grade {assignment}`.")
    zone, table, result = course_zone(course, timezone), sheet and read_sheet(sheet), Collected()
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
        if table and not Directory(book).has_roster:
            added = enrol(course, book, table, rows).added
            result.notes.append(
                f"There was no roster: {table.path.name} gave {len(added)} students."
            )
        directory = Directory(book)
        uploads = _uploads(course, assignment, files, directory, result)
        if table and moodle.is_worksheet(table):
            _read_times(table, rows, uploads, zone, result.notes)
        matched = _match(course, book, directory, uploads, rows, result)
        book.commit()
        for student, theirs in sorted(matched.items()):
            result.outcomes[student] = _place_all(course, book, assignment, student, theirs, force)
            _remark(course.submitted / student / assignment, theirs[-1], result)
        _take_stock(course, book, assignment, result)
    return result


def _uploads(
    course: Course,
    assignment: str,
    files: Sequence[File] | None,
    directory: Directory,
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
        from_lms = lms_uploads([file for file in files if file not in by_id], expected, skipped)
        rest = [file for file in files if from_lms is None or file in by_id]
        uploads = (from_lms or []) + folder_uploads(rest, assignment, is_known, skipped)
    for upload in uploads:
        tidy_names(upload, [name for name in expected if name.endswith(".ipynb")], skipped)
        if not upload.files:
            skipped[upload.origin] = "it holds no work"
    return [upload for upload in uploads if upload.files]


def _read_times(
    sheet: Sheet, rows: list[Person], uploads: list[Upload], zone: tzinfo | None, notes: list[str]
) -> None:
    column = moodle.handed_in_column(sheet)
    if column is None:
        notes.append(f"{sheet.path.name} has no column that is known to hold hand-in times.")
        return
    if zone is None:
        notes.append(f"The worksheet's times have no zone, and were not used. {ZONE_ADVICE}")
        return
    by_number = {row.participant: row for row in rows}
    for upload in uploads:
        row = by_number.get(upload.person.participant)
        if row and (text := sheet.rows[row.line][column]) not in ("", "-"):
            try:
                upload.handed_in = read_time(text, zone, needs_clock=True)
            except CourseError as error:
                notes.append(str(sheet.error(row.line, f"{error} {row.label} is left undated.")))


def _match(
    course: Course,
    book: Book,
    directory: Directory,
    uploads: list[Upload],
    rows: list[Person],
    result: Collected,
) -> dict[str, list[Upload]]:
    on_sheet = {}
    for row, match in zip(rows, directory.match(rows), strict=True):
        on_sheet[row.canvas_id, row.participant] = row, match
        if match.student and not match.by_name:
            remember(book, row, match.student)
            if row.canvas_id:
                book.update("student", match.student, lms_user_id=row.canvas_id)

    people = list(dict.fromkeys(upload.person for upload in uploads))
    # A file or folder may bear a student's name in place of their id.
    readings = [
        Person(last_name=p.ids[0]) if p.ids and not directory.identified(p) else p for p in people
    ]
    matches = dict(zip(people, directory.match(readings), strict=True))
    folders = {folded(path.name): path.name for path in course.submitted.glob("[!.]*")}
    for person, match in matches.items():
        if rows and (person.canvas_id or person.participant):
            matches[person] = _through_sheet(person, on_sheet)
        elif not match.student and not directory.has_roster:
            matches[person] = _unlisted(book, person, folders)
        elif not match.student and not person.ids:
            matches[person] = replace(match, reason=f"{match.reason}; try --sheet")

    matched = defaultdict(list)
    for upload in uploads:
        if (match := matches[upload.person]).student:
            matched[match.student].append(upload)
        else:
            result.unmatched[upload.origin] = match.reason
    for student, theirs in list(matched.items()):
        in_order = all(u.file_id for u in theirs) or all(u.handed_in for u in theirs)
        if not in_order and len({upload.digest for upload in theirs}) > 1:
            for upload in matched.pop(student):
                result.unmatched[upload.origin] = f"{student} has several, in no known order"
    result.by_name = sorted(s for s in matched if matches[matched[s][-1].person].by_name)
    return matched


def _through_sheet(person: Person, on_sheet: dict[tuple[str, str], tuple[Person, Match]]) -> Match:
    if (found := on_sheet.get((person.canvas_id, person.participant))) is None:
        return Match(None, "its number is not on the sheet; is that this assignment's, and recent?")
    row, match = found
    if person.participant and not names_agree(row.name, person.name):
        return Match(None, f"on the sheet, this number is {row.name}")
    return match


def _unlisted(book: Book, person: Person, folders: dict[str, str]) -> Match:
    """With no roster, the id that the file carries becomes the student's."""
    student = person.ids[0] if person.ids else person.canvas_id
    if not student:
        return Match(None, "there is no roster, and Moodle's file names hold no id; give --sheet")
    if reason := why_unsafe(student):
        return Match(None, f"there is no roster, and its name is no id: {reason}")
    if (other := folders.setdefault(folded(student), student)) != student:
        return Match(None, f"{student} and {other} differ only in letter case")
    if book.row("student", id=student) is None:
        book.insert("student", {"id": student, "lms_user_id": person.canvas_id or None})
    return Match(student)


def _place_all(
    course: Course, book: Book, assignment: str, student: str, uploads: list[Upload], force: bool
) -> Outcome:
    *earlier, latest = sorted(uploads, key=lambda u: (u.file_id or 0, str(u.handed_in)))
    outcome = place(course, book, assignment, student, latest, force)
    for upload in reversed(earlier):
        place(course, book, assignment, student, upload, force=False)
    return outcome


def _remark(folder: Path, upload: Upload, result: Collected) -> None:
    student = folder.parent.name
    outcome, kept = result.outcomes[student], handed_in_time(folder)
    if outcome in ("new", "replaced") and not any(map(is_notebook_file, upload.files)):
        result.notes.append(
            f"{student} handed in no notebook, only {', '.join(upload.files)[:200]}."
        )
    if outcome == "unchanged" and upload.handed_in not in (None, kept):
        result.notes.append(
            f"{student}'s files are the same, so their time stays {kept} UTC. --force makes it "
            f"{upload.handed_in} UTC."
        )


def _take_stock(course: Course, book: Book, assignment: str, result: Collected) -> None:
    submitters = course.submitters(assignment)
    result.missing = sorted({row.id for row in book.rows("student")} - set(submitters))
    result.late_without_time = late_without_time(course, book, assignment)
    if getattr(book.row("assignment", name=assignment), "duedate", None):
        folders = {student: course.submitted / student / assignment for student in submitters}
        result.without_time = [s for s, folder in folders.items() if not handed_in_time(folder)]
