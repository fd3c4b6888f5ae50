"""`mlcourse handout`: a zip with the lectures, chosen assignments and `helpers`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import helpers
from classroom.course.errors import CourseError
from classroom.course.files import digest_of, write_whole
from classroom.course.folder import Course
from classroom.course.notebooks import is_note, notebook_bytes, parse_notebook
from classroom.course.term_reading import read_term
from classroom.pages.rendering import render_page
from classroom.publish.bundling import (
    NOTEBOOK_PACKAGES,
    files_under,
    pinned_requirements,
    zip_bytes,
)
from classroom.publish.term_calendar import CALENDAR_PAGE, calendar_files, page_values
from helpers.exercises.first_check import MSE
from helpers.exercises.framework.lookup import built_in_assignments, declared_points

_IMPORT = re.compile(r"helpers\.(?:exercises|demos\.assignments)(?:\.| import )(\w+)")
_CHECK = re.compile(r"check\((\w+)")


def write_handout(
    course: Course, assignments: Mapping[str, Mapping[str, bytes]], so_far: bool = False
) -> Path:
    """`assignments` holds the students' version of each, file by file."""
    files = files_under(Path(__file__).with_name("handout_files"), "")
    files |= pinned_requirements("-e .", "jupyterlab", "jupyterlab-deck", *NOTEBOOK_PACKAGES)
    for name, content in files_under(course.lectures, "course/").items():
        files[name] = without_notes(name, content) if name.endswith(".ipynb") else content
    if term := read_term(course):
        for lecture in term.lectures_to_come() if so_far else ():
            files.pop(f"course/{lecture}.ipynb")
        files[CALENDAR_PAGE] = render_page("calendar.html", **page_values(course, term))
        files |= calendar_files(course, term)
    for name, released in assignments.items():
        files |= {f"release/{name}/{file}": content for file, content in released.items()}
    # An assignment's cases and mistakes would give it away before its time.
    later = set(built_in_assignments()) - assignments.keys() - set(_sets_drawn_on(files))
    withheld = tuple(
        start
        for name in later
        for start in (f"helpers/exercises/{name}/", f"helpers/demos/assignments/{name}.py")
    )
    package = files_under(Path(helpers.__file__).parent, "helpers/")
    files |= {name: content for name, content in package.items() if not name.startswith(withheld)}

    # The number orders handouts; the digest keeps them apart even if `handouts/` was emptied.
    folder = course.root / "handouts"
    numbers = [int(path.name.split("-")[1]) for path in folder.glob("mlcourse-[0-9][0-9]-*.zip")]
    version = f"mlcourse-{max(numbers, default=0) + 1:02d}-{digest_of(files)[:6]}"
    path = folder / f"{version}.zip"
    write_whole(path, zip_bytes({f"{version}/{name}": content for name, content in files.items()}))
    return path


def _sets_drawn_on(files: Mapping[str, bytes]) -> Iterator[str]:
    """The built-in assignments from which these files take an exercise or a demo."""
    texts = (content for name, content in files.items() if name.endswith((".ipynb", ".py")))
    code = b"".join(texts).decode(errors="replace")
    yield from _IMPORT.findall(code)
    checked = set(_CHECK.findall(code)) - {MSE.name}  # Lecture 0's check is in every handout.
    yield from (name for name in built_in_assignments() if checked & declared_points(name).keys())


def without_notes(name: str, content: bytes) -> bytes:
    try:
        notebook = parse_notebook(content)
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{name} is not a notebook: {error}.") from error
    return notebook_bytes(notebook | {"cells": [c for c in notebook["cells"] if not is_note(c)]})
