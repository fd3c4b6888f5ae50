"""All the feedback as one zip, named so that the LMS gives each student their own."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from classroom.course.assignment import Assignment
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.keeping import keep
from classroom.gradebook.database import Book
from classroom.gradebook.marks import Mark
from classroom.gradebook.standing import Standing
from classroom.gradebook.uploads import return_addresses
from classroom.lms import Lms, canvas, moodle
from classroom.reports.feedback import page_path
from classroom.reports.feedback_notebook import feedback_notebook

_OURS = b"Feedback written by mlcourse"
_NO_ADDRESS = {
    "canvas": "no Canvas download names their file; collect it again",
    "moodle": "their number for this assignment is unknown; collect again with --sheet",
}


@dataclass(frozen=True)
class Returned:
    files: int
    # By reason.
    held_back: dict[str, list[str]]
    kept: list[Path]


def write_return_zip(
    course: Course, book: Book, assignment: Assignment, marks: Iterable[Mark], lms: Lms, path: Path
) -> Returned:
    """Each mark's page must be in feedback/ by the time that `marks` yields it."""
    addresses, held_back = return_addresses(book, assignment.name), defaultdict(list)
    chosen: set[str] = set()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = _OURS
        for mark in marks:
            # Canvas passes a group's one file on to every member. Moodle needs a folder for each.
            address = addresses.get(mark.holder if lms == "canvas" else mark.student, {}).get(lms)
            if mark.standing == Standing.MISSING:
                continue
            if mark.standing != Standing.FINAL:
                held_back[f"{mark.standing}, as {mark.ruling.reason}"].append(mark.student)
            elif not address:
                held_back[_NO_ADDRESS[lms]].append(mark.student)
            elif address not in chosen:
                chosen.add(address)
                archive.writestr(*_file_for(course, assignment, mark, lms, address))
    if not chosen:
        draft.unlink()
        causes = "; ".join(held_back) or "nobody has handed in"
        raise CourseError(f"No feedback can go to {lms.title()} yet: {causes}.")
    kept = keep(
        course, "exports", [path] if path.exists() and not _is_ours(path) else [], path.parent
    )
    draft.replace(path)
    return Returned(len(chosen), held_back, kept)


def _file_for(
    course: Course, assignment: Assignment, mark: Mark, lms: Lms, address: str
) -> tuple[str, bytes]:
    if lms == "moodle":
        name = moodle.return_name(mark.person.name, address, f"{assignment.name}-feedback.html")
        return name, page_path(course, assignment.name, mark.student).read_bytes()
    owner = mark.group.name if mark.group else mark.person.last_name + mark.person.first_name
    name = canvas.return_name(owner, address, f"{assignment.name}.ipynb")
    return name, feedback_notebook(course, assignment, mark)


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _OURS
    except zipfile.BadZipFile:
        return False
