"""The files that Canvas and Moodle would give an instructor, for a simulated class."""

import csv
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from classroom.simulation.students import SimulatedStudent

__all__ = [
    "write_canvas_sheet",
    "write_canvas_zip",
    "write_moodle_worksheet",
    "write_moodle_zip",
]

Students = Sequence[SimulatedStudent]


def write_canvas_sheet(
    path: Path,
    students: Students,
    points: Mapping[str, float],
    marks: Mapping[str, Sequence[str]] | None = None,
) -> Path:
    """A gradebook export, with a column for each assignment in `points`. `marks` is by student."""
    titles = [f"{name} ({501 + number})" for number, name in enumerate(points)]
    maxima = [f"{maximum:.2f}" for maximum in points.values()]
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles, "Current Score"],
        ["    Points Possible", "", "", "", "", *maxima, "(read only)"],
    ]
    for s in students:
        person = [f"{s.last_name}, {s.first_name}", str(s.lms_id), s.id, _email(s), "Simulated"]
        rows.append([*person, *(marks or {}).get(s.id, [""] * len(titles)), ""])
    return _write_csv(path, rows, "utf-8")


def write_canvas_zip(
    path: Path, students: Students, assignment: str, *, late: Collection[str] = (), attempt: int = 0
) -> Path:
    """What "Download Submissions" gives. `late` holds student ids; attempts count from 0."""

    def name(student: SimulatedStudent) -> str:
        who = re.sub(r"\W", "", student.last_name + student.first_name).lower()
        flag = "_LATE" if student.id in late else ""
        file_id = 900_000 + 100_000 * attempt + student.lms_id
        repeat = f"-{attempt}" if attempt else ""
        return f"{who}{flag}_{student.lms_id}_{file_id}_{assignment}{repeat}.ipynb"

    return _write_zip(path, ((name(s), s.work) for s in students))


def write_moodle_worksheet(
    path: Path,
    students: Students,
    assignment: str,
    *,
    maximum: float = 100,
    handed_in: Mapping[str, datetime] | None = None,
) -> Path:
    """One assignment's grading worksheet. `handed_in` has local times, by student id."""
    header = (
        "Identifier,Full name,ID number,Email address,Status,Grade,Maximum grade,"
        "Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments"
    )
    rows = [header.split(",")]
    for s in students:
        when = (handed_in or {}).get(s.id)
        shown = f"{when:%A}, {when.day} {when:%B %Y, %I:%M %p}" if when else "-"
        status = "No submission" if s.work is None else "Submitted for grading"
        person = [f"Participant {_participant(s, assignment)}", _full_name(s), s.id, _email(s)]
        rows.append([*person, status, "", f"{maximum:.2f}", "Yes", shown, "-", ""])
    return _write_csv(path, rows, "utf-8-sig")


def write_moodle_zip(
    path: Path, students: Students, assignment: str, *, folders: bool = True
) -> Path:
    """What "Download all submissions" gives, with or without a folder for each student."""
    ending = f"assignsubmission_file{'/' if folders else '_'}{assignment}.ipynb"
    files = ((f"{_full_name(s)}_{_participant(s, assignment)}_{ending}", s.work) for s in students)
    return _write_zip(path, files)


def _participant(student: SimulatedStudent, assignment: str) -> int:
    """Moodle numbers each student afresh for each assignment."""
    return zlib.crc32(assignment.encode()) % 9973 * 100_000 + student.lms_id


def _full_name(student: SimulatedStudent) -> str:
    return f"{student.first_name} {student.last_name}"


def _email(student: SimulatedStudent) -> str:
    return f"{student.id}@example.edu"


def _write_csv(path: Path, rows: list[list[str]], encoding: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


def _write_zip(path: Path, files: Iterable[tuple[str, bytes | None]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            if content is not None:
                archive.writestr(name, content)
    return path
