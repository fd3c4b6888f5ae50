"""What is known of each upload, and what each run of `collect` changed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from classroom.gradebook.database import Book


@dataclass(frozen=True)
class Version:
    """One upload. Times are UTC, as ISO text."""

    digest: str
    # Canvas numbers files in the order of their upload.
    file_id: int | None
    handed_in: str | None
    modified: float
    marked_late: bool
    # Moodle has a time for it, which it may not have been possible to read.
    lms_has_time: bool = False
    collected: str | None = None
    # The instructor chose an earlier upload in its place.
    passed_over: bool = False

    def follows(self, other: "Version") -> bool | None:
        """Whether the LMS or the exchange says that this came later. None if they do not say."""
        if self.file_id and other.file_id and self.file_id != other.file_id:
            return self.file_id > other.file_id
        if self.handed_in and other.handed_in and self.handed_in != other.handed_in:
            return self.handed_in > other.handed_in
        return None


@dataclass(frozen=True)
class Before:
    """One student's state before a run of `collect` changed it."""

    versions: list[Version] = field(default_factory=list)
    # The work in submitted/, and its timestamp.txt. None where there was none.
    work: str | None = None
    stamp: str | None = None
    last_shelved: int = 0
    lms_date: str | None = None
    on_roster: bool = True
    address: dict[str, str] = field(default_factory=dict)


def latest_uploads(book: Book, assignment: str) -> dict[str, Version]:
    stored = book.stored("uploads", assignment)
    return {student: Version(**versions[-1]) for student, versions in stored.items()}


def versions_of(book: Book, assignment: str, student: str) -> list[Version]:
    """The one in submitted/ comes last."""
    return [Version(**v) for v in book.stored("uploads", assignment, student).get(student, [])]


def save_versions(book: Book, assignment: str, student: str, versions: Sequence[Version]) -> None:
    book.store("uploads", assignment, student, [asdict(version) for version in versions] or None)


def last_collect(book: Book, assignment: str) -> tuple[int, dict[str, Before]]:
    """The number of the last run that changed anything and is not undone, and its students."""
    stored = {tuple(key.split("/", 1)): v for key, v in book.stored("collect", assignment).items()}
    last = max((int(run) for run, _ in stored), default=0)
    return last, {
        student: Before(**value | {"versions": [Version(**v) for v in value["versions"]]})
        for (run, student), value in stored.items()
        if int(run) == last
    }


def save_before(book: Book, assignment: str, run: int, student: str, before: Before | None) -> None:
    book.store("collect", assignment, f"{run}/{student}", before and asdict(before))


def return_addresses(
    book: Book, assignment: str, student: str | None = None
) -> dict[str, dict[str, str]]:
    """By student, then by LMS, the numbers by which it knows their work on this assignment."""
    return book.stored("address", assignment, student)


def save_return_address(book: Book, assignment: str, student: str, address: dict[str, str]) -> None:
    if address != return_addresses(book, assignment, student).get(student, {}):
        book.store("address", assignment, student, address or None)
