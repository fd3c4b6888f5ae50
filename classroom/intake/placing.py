"""Put an upload into `submitted/`, or beside it. No version of anyone's work is ever deleted."""

import shutil
import tempfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from classroom.course.errors import CourseError
from classroom.course.files import next_numbered, write_whole
from classroom.course.folder import Course
from classroom.course.submissions import TIMESTAMP_FILE, work_in
from classroom.course.term_dates import utc_now
from classroom.course.timestamps import time_in, timestamp_text
from classroom.gradebook.database import Book
from classroom.gradebook.decisions import decide
from classroom.gradebook.uploads import Version, save_versions, versions_of
from classroom.intake.archive import CollectLimits, folder_files
from classroom.intake.journal import Journal
from classroom.intake.uploads import Upload
from classroom.lms.people import Person

Outcome = Literal["new", "replaced", "dated", "unchanged", "older"]


def handed_in_time(course: Course, folder: Path) -> datetime | None:
    return time_in(course, work_in(course, folder).stamp)


def place(
    course: Course,
    book: Book,
    journal: Journal,
    folder: Path,
    upload: Upload,
    force: bool = False,
) -> Outcome:
    """`folder` is the student's in `submitted/`."""
    student, assignment = folder.parent.name, folder.name
    stored = versions_of(book, assignment, student)
    versions, on_disk = (
        list(stored),
        _version_of(_upload_in(course, folder)) if folder.is_dir() else None,
    )
    if on_disk:
        # Work that the instructor has mended in place still counts as the upload it came from.
        versions = versions or [on_disk]
        versions[-1] = replace(versions[-1], handed_in=on_disk.handed_in)
    same = [version for version in versions if version.digest == upload.digest]
    if upload.handed_in is None and same and same[-1].handed_in:  # It keeps the time it was given.
        upload = replace(upload, handed_in=datetime.fromisoformat(same[-1].handed_in))
    incoming = _version_of(upload)

    outcome = _decide(incoming, versions, on_disk, force)
    if outcome in ("new", "replaced", "dated") or (outcome == "older" and not same):
        journal.note(student, redated=outcome == "dated")
        book.commit()
    if outcome in ("new", "replaced"):
        _write(upload, folder, _next_earlier(course, folder) if on_disk else None)
        versions.append(incoming)
    elif outcome == "dated" and upload.handed_in:
        write_whole(folder / TIMESTAMP_FILE, timestamp_text(upload.handed_in))
        versions[-1] = incoming
    elif outcome == "older" and not same:
        _write(upload, _next_earlier(course, folder), None)
        versions.insert(0, incoming)
    elif on_disk and incoming.digest == on_disk.digest != versions[-1].digest:
        versions.append(incoming)  # An earlier run was cut off before it could record this.
    elif outcome == "unchanged":
        versions[-1] = _seen_again(versions[-1], incoming)
    if versions != stored:
        save_versions(book, assignment, student, versions)
        book.commit()
    return outcome


def choose_version(course: Course, book: Book, folder: Path, number: int | None) -> None:
    """Let the work in `folder` count or, with a number, that earlier upload in its place."""
    student, assignment = folder.parent.name, folder.name
    if number is not None:
        earlier = course.superseded / student / assignment / str(number)
        if not earlier.is_dir():
            raise CourseError(f"There is no folder {earlier}.")
        current, upload = _upload_in(course, folder), _upload_in(course, earlier)
        *others, last = versions_of(book, assignment, student) or [_version_of(current)]
        chosen = next((v for v in others if v.digest == upload.digest), _version_of(upload))
        if upload.digest != current.digest:
            _write(upload, folder, _next_earlier(course, folder))
            passed, chosen = replace(last, passed_over=True), replace(chosen, passed_over=False)
            save_versions(book, assignment, student, [*others, passed, chosen])
    decide(book, assignment, student, chosen=work_in(course, folder).digest)


def _version_of(upload: Upload) -> Version:
    return Version(
        upload.digest,
        upload.file_id,
        upload.handed_in.isoformat() if upload.handed_in else None,
        upload.modified,
        upload.marked_late,
        lms_has_time=bool(upload.person.participant or upload.stamp),
        collected=utc_now().isoformat(),
    )


def _seen_again(known: Version, incoming: Version) -> Version:
    """The work is now known to have been current as late as this download."""
    latest = max(known, incoming, key=lambda version: version.modified)
    return replace(
        known,
        modified=latest.modified,
        file_id=max(incoming.file_id or 0, known.file_id or 0) or None,
        # Canvas takes its mark back after an extension; the same files again cannot earn one.
        marked_late=known.marked_late and (latest.marked_late or not latest.file_id),
        lms_has_time=known.lms_has_time or incoming.lms_has_time,
    )


def _decide(
    incoming: Version, versions: list[Version], on_disk: Version | None, force: bool
) -> Outcome:
    if on_disk is None:
        return "new"
    current = versions[-1]
    if incoming.digest == on_disk.digest or (incoming.digest == current.digest and not force):
        # The same files again make nobody later than they were.
        known, given = on_disk.handed_in, incoming.handed_in
        return "dated" if given and given != known and (force or not known) else "unchanged"
    if not force and any(v.passed_over and v.digest == incoming.digest for v in versions):
        return "older"
    is_later = True if force else incoming.follows(current)
    if is_later is None:
        # A file's own time may be that of the download, which still puts two downloads in order.
        # Where they are equal to a zip's two seconds, work that was never seen before wins.
        seen = any(version.digest == incoming.digest for version in versions)
        is_later = incoming.modified > current.modified + (2 if seen else -2)
    return "replaced" if is_later else "older"


def _upload_in(course: Course, folder: Path) -> Upload:
    unlimited = CollectLimits(float("inf"), float("inf"), 10**9)
    files = {file.name: file for file in folder_files(folder, unlimited, course.ignored, {})}
    files.pop(TIMESTAMP_FILE, None)
    return Upload(Person(), str(folder), files, handed_in_time(course, folder))


def _next_earlier(course: Course, folder: Path) -> Path:
    return next_numbered(course.superseded / folder.parent.name / folder.name)


def _write(upload: Upload, folder: Path, move_old_to: Path | None) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".collect-", dir=folder.parent) as aside:
        built = Path(aside) / "upload"
        built.mkdir()
        for name, file in upload.files.items():
            (built / name).parent.mkdir(parents=True, exist_ok=True)
            with file.open() as source, (built / name).open("wb") as copy:
                shutil.copyfileobj(source, copy)
        if upload.handed_in:
            (built / TIMESTAMP_FILE).write_bytes(timestamp_text(upload.handed_in))
        if move_old_to:
            shutil.move(folder, move_old_to)
        built.rename(folder)
