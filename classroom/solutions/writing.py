"""`mlcourse solutions`: each of an assignment's notebooks, worked, as a notebook and a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import helpers
from classroom.course.assignment import Assignment
from classroom.course.errors import CourseError
from classroom.course.explanations import explanations_of
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.keeping import keep
from classroom.course.notebooks import notebook_bytes
from classroom.course.source_files import EXPLANATIONS
from classroom.gradebook.marks import Mark
from classroom.pages.rendering import render_page
from classroom.solutions.mistakes import mistake_lists
from classroom.solutions.notebook import worked_notebooks


@dataclass(frozen=True)
class Written:
    paths: list[Path]
    kept: list[Path]
    warnings: list[str]


def require_unpublished(course: Course, folder: Path) -> None:
    """Whatever lies in these goes out with the next handout, or to the web."""
    library = Path(helpers.__file__).parent
    for public in (course.lectures, course.source, course.release, course.root / "site", library):
        if folder.resolve().is_relative_to(public.resolve()):
            raise CourseError(f"What is in {public} can reach students. Name another folder.")


def write_solutions(
    course: Course, assignment: Assignment, marks: Sequence[Mark], folder: Path
) -> Written:
    explained, mistakes = explanations_of(assignment), mistake_lists(assignment, marks)
    reasons = {key: f"**Why.** {text}" for key, text in explained.texts.items() if text}
    remarks = {
        key: f"{reasons.get(key, '')}\n\n{mistakes.get(key, '')}".strip()
        for key in {*reasons, *mistakes}
    }
    files = {}
    for name, notebook in worked_notebooks(course, assignment, remarks).items():
        page = render_page(
            "solutions.html", name=name, cells=notebook["cells"], folders=[assignment.folder]
        )
        files[folder / f"{name}-solutions.ipynb"] = notebook_bytes(notebook)
        files[folder / f"{name}-solutions.html"] = page
    differing = [p for p, content in files.items() if p.exists() and p.read_bytes() != content]
    kept = keep(course, "solutions", differing, folder)
    for path, content in files.items():
        write_whole(path, content)

    warnings = [f"In {EXPLANATIONS}, {name!r} names no answer." for name in explained.unused]
    checked = assignment.checked_names.items()
    if lacking := [name for test, name in checked if assignment.answer_to(test) not in reasons]:
        warnings.append(f"{EXPLANATIONS} does not explain {', '.join(lacking)}.")
    return Written(list(files), kept, warnings)
