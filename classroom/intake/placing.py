"""Put an upload into `submitted/`, or beside it. No version of anyone's work is ever deleted."""

import shutil
import tempfile
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.submissions import TIMESTAMP_FILE, timestamp_of
from classroom.course.times import timestamp_text
from classroom.gradebook.database import Book
from classroom.intake.archive import CollectLimits, folder_files
from classroom.intake.uploads import Upload
from classroom.lms.people import Person

EARLIER = "superseded"
Outcome = Literal["new", "replaced", "dated", "unchanged", "older"]


@dataclass(frozen=True)
class Version:
    """What is known of an upload. The gradebook keeps a student's list, with the current last."""

    digest: str
    file_id: int | None
    handed_in: str | None
    modified: float
    marked_late: bool

    @classmethod
    def of(cls, upload: Upload) -> "Version":
        handed_in = upload.handed_in.isoformat() if upload.handed_in else None
        return cls(upload.digest, upload.file_id, handed_in, upload.modified, upload.marked_late)

    def follows(self, other: "Version") -> bool | None:
        """Whether the LMS or the exchange says that this came later. None if they do not say."""
        if self.file_id and other.file_id and self.file_id != other.file_id:
            return self.file_id > other.file_id
        if self.handed_in and other.handed_in and self.handed_in != other.handed_in:
            return self.handed_in > other.handed_in
        return None


def private_folder(course: Course, name: str) -> Path:
    """A folder of the course that git ignores, whatever the course's own .gitignore says."""
    folder = course.root / name
    if not (folder / ".gitignore").exists():
        write_whole(folder / ".gitignore", b"*\n")
    return folder


def handed_in_time(folder: Path) -> datetime | None:
    path = folder / TIMESTAMP_FILE
    return timestamp_of({TIMESTAMP_FILE: path.read_bytes()}, []) if path.is_file() else None


def late_without_time(course: Course, book: Book, assignment: str) -> list[str]:
    """Students whom Canvas calls late, by a length that nobody has given."""
    return [
        student
        for student, versions in sorted(book.stored("uploads", assignment).items())
        if versions[-1]["marked_late"]
        and handed_in_time(course.submitted / student / assignment) is None
    ]


def place(
    course: Course, book: Book, assignment: str, student: str, upload: Upload, force: bool
) -> Outcome:
    folder, incoming = course.submitted / student / assignment, Version.of(upload)
    stored = book.stored("uploads", assignment, student).get(student, [])
    versions = [Version(**version) for version in stored]
    on_disk = _version_in(course, folder)
    if on_disk:
        # Work that the instructor has mended in place still counts as the upload it came from.
        versions = versions or [on_disk]
        versions[-1] = replace(versions[-1], handed_in=on_disk.handed_in)

    outcome = _decide(incoming, versions, on_disk, force)
    if outcome in ("new", "replaced"):
        _write(upload, folder, _next_earlier(course, assignment, student) if on_disk else None)
        versions.append(incoming)
    elif outcome == "dated" and upload.handed_in:
        write_whole(folder / TIMESTAMP_FILE, timestamp_text(upload.handed_in))
        versions[-1] = incoming
    elif outcome == "older" and all(incoming.digest != version.digest for version in versions):
        _write(upload, _next_earlier(course, assignment, student), None)
        versions.insert(0, incoming)
    elif on_disk and incoming.digest == on_disk.digest != versions[-1].digest:
        versions.append(incoming)  # An earlier run was cut off before it could record this.
    elif outcome == "unchanged":
        # The work is now known to have been current as late as this download.
        known = versions[-1]
        latest = max(known, incoming, key=lambda version: version.modified)
        file_id = max(incoming.file_id or 0, known.file_id or 0) or None
        # Canvas takes its mark back after an extension; the same files again cannot earn one.
        late = known.marked_late and (latest.marked_late or not latest.file_id)
        versions[-1] = replace(known, modified=latest.modified, file_id=file_id, marked_late=late)
    if (record := [asdict(version) for version in versions]) != stored:
        book.store("uploads", assignment, student, record)
        book.commit()
    return outcome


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
    is_later = True if force else incoming.follows(current)
    if is_later is None:
        # A file's own time may be that of the download, which still puts two downloads in order.
        # Where they are equal to a zip's two seconds, work that was never seen before wins.
        seen = any(version.digest == incoming.digest for version in versions)
        is_later = incoming.modified > current.modified + (2 if seen else -2)
    return "replaced" if is_later else "older"


def _version_in(course: Course, folder: Path) -> Version | None:
    if not folder.is_dir():
        return None
    unlimited = CollectLimits(float("inf"), float("inf"), 10**9)
    files = {file.name: file for file in folder_files(folder, unlimited, course.ignored, {})}
    files.pop(TIMESTAMP_FILE, None)
    return Version.of(Upload(Person(), str(folder), files, handed_in_time(folder)))


def _next_earlier(course: Course, assignment: str, student: str) -> Path:
    shelf = private_folder(course, EARLIER) / student / assignment
    shelf.mkdir(parents=True, exist_ok=True)
    numbers = [int(path.name) for path in shelf.iterdir() if path.name.isdecimal()]
    return shelf / str(max(numbers, default=0) + 1)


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
