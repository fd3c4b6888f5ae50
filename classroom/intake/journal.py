"""What a run of `collect` changes is noted first, so that it can be undone, even half done."""

import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.files import next_numbered, write_whole
from classroom.course.folder import Course
from classroom.course.submissions import TIMESTAMP_FILE, earlier_versions, work_in
from classroom.gradebook import uploads
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import lms_date, set_lms_date
from classroom.gradebook.students import remove_if_never_graded
from classroom.gradebook.uploads import Before

UNDONE = "undone"


class Journal:
    def __init__(self, course: Course, book: Book, assignment: str) -> None:
        self._course, self._book, self._assignment = course, book, assignment
        self._run = uploads.last_collect(book, assignment)[0] + 1
        self._noted: dict[str, Before] = {}

    def note(self, student: str, *, redated: bool = False, is_new: bool = False) -> None:
        """Call it before the change. It is saved with the next commit."""
        course, book, name = self._course, self._book, self._assignment
        folder = course.submitted / student / name
        work = work_in(course, folder) if folder.is_dir() else None
        shelved, date = earlier_versions(course, name, student), lms_date(book, name, student)
        before = self._noted.get(student) or Before(
            uploads.versions_of(book, name, student),
            work.digest if work else None,
            last_shelved=int(shelved[-1].name) if shelved else 0,
            lms_date=date.isoformat() if date else None,
            on_roster=not is_new,
            address=uploads.return_addresses(book, name, student).get(student, {}),
        )
        self._noted[student] = replace(before, stamp=work.stamp) if redated and work else before
        uploads.save_before(book, name, self._run, student, self._noted[student])


def undo_collect(course: Course, book: Book, assignment: str) -> list[str]:
    """Returns the students whom it concerned. What that run brought in is kept in `superseded/`."""
    run, students = uploads.last_collect(book, assignment)
    if not students:
        raise CourseError(f"No `mlcourse collect {assignment}` is left to undo.")
    for student, before in students.items():
        _put_files_back(course, assignment, student, before)
        uploads.save_versions(book, assignment, student, before.versions)
        uploads.save_return_address(book, assignment, student, before.address)
        date = datetime.fromisoformat(before.lms_date) if before.lms_date else None
        set_lms_date(book, assignment, student, date)
        if not before.on_roster and not (course.submitted / student).exists():
            remove_if_never_graded(book, student)
        uploads.save_before(book, assignment, run, student, None)
    book.commit()
    return sorted(students)


def _put_files_back(course: Course, assignment: str, student: str, before: Before) -> None:
    """Each step can be taken again, should this be cut off."""
    folder = course.submitted / student / assignment

    def shelved_since() -> list[Path]:
        shelved = earlier_versions(course, assignment, student)
        return [path for path in shelved if int(path.name) > before.last_shelved]

    def set_aside(path: Path) -> None:
        shutil.move(path, next_numbered(course.superseded / student / assignment / UNDONE))

    old = next((p for p in shelved_since() if work_in(course, p).digest == before.work), None)
    if folder.is_dir() and (old or before.work is None):
        set_aside(folder)
    if old:
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(old, folder)
    for path in shelved_since():
        set_aside(path)
    if before.stamp:
        write_whole(folder / TIMESTAMP_FILE, before.stamp.encode())
    elif before.stamp is not None:
        (folder / TIMESTAMP_FILE).unlink(missing_ok=True)
    if folder.parent.is_dir() and not any(folder.parent.iterdir()):
        folder.parent.rmdir()
