"""`mlcourse handout`: a zip with the lectures, chosen assignments and `helpers`."""

import re
from collections.abc import Sequence
from pathlib import Path

import helpers
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.submissions import digest_of
from classroom.publish.bundling import (
    NOTEBOOK_PACKAGES,
    files_under,
    pinned_requirements,
    zip_bytes,
)
from helpers.exercises.framework.declaration import built_in_assignments

_SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def released(course: Course, chosen: Sequence[str] | None) -> list[str]:
    """The chosen assignments, or every released one, after a look for secrets in them."""
    available = [name for name in course.assignments() if (course.release / name).is_dir()]
    for name in available if chosen is None else chosen:
        course.require_assignment(name)
        notebooks = list((course.release / name).glob("*.ipynb"))
        if not notebooks or any(_SECRET.search(path.read_bytes()) for path in notebooks):
            raise CourseError(
                f"{course.release / name} is missing or has answers or hidden tests in it. Run "
                f"`mlcourse release {name}`."
            )
    return available if chosen is None else list(chosen)


def write_handout(course: Course, assignments: Sequence[str]) -> Path:
    files = files_under(Path(__file__).with_name("handout_files"), "")
    files |= pinned_requirements("-e .", "jupyterlab", "jupyterlab-deck", *NOTEBOOK_PACKAGES)
    files |= files_under(course.lectures, "course/")
    for name in assignments:
        files |= files_under(course.release / name, f"release/{name}/")
    # An assignment's cases and mistakes would give it away before its time.
    later = [name for name in built_in_assignments() if name not in assignments]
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
