"""`mlcourse gradescope`: an autograder bundle that holds this very grader."""

import json
from dataclasses import asdict
from pathlib import Path

import classroom
import helpers
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.gradebook.database import open_gradebook
from classroom.grading.job import describe
from classroom.publish.bundling import (
    NOTEBOOK_PACKAGES,
    files_under,
    pinned_requirements,
    zip_bytes,
)
from classroom.publish.release import current_templates

FORMAT_VERSION = 1
_GRADER_PACKAGES = (
    "cloudpickle", "filelock", "nh3", "psutil", "py-landlock", "pyseccomp", "python-dateutil",
)  # fmt: skip


def write_bundle(course: Course, name: str, *, needs_sandbox: bool) -> Path:
    course.require_assignment(name)
    templates, _ = current_templates(course, name)
    with open_gradebook(course) as book:
        waived = frozenset(book.stored("waiver", name))
    assignment = describe(course, name, templates, needs_sandbox, waived)
    settings = {
        "version": FORMAT_VERSION,
        "name": name,
        "templates": templates,
        "students_may_edit": assignment.students_may_edit,
        "ignored": assignment.ignored,
        "limits": asdict(assignment.limits),
        "needs_sandbox": needs_sandbox,
        "waived": sorted(waived),
    }
    files = files_under(Path(__file__).with_name("gradescope_files"), "")
    files |= pinned_requirements(*NOTEBOOK_PACKAGES, *_GRADER_PACKAGES)
    files |= {"assignment.json": json.dumps(settings).encode()}
    files |= {f"support/{file}": content for file, content in assignment.support_files.items()}
    for package in (helpers, classroom):
        code = files_under(Path(package.__path__[0]), f"{package.__name__}/")
        files |= {file: text for file, text in code.items() if file.endswith(".py")}
    path = course.root / "gradescope" / f"{name}.zip"
    write_whole(path, zip_bytes({f: c for f, c in files.items() if "/shipped/" not in f}))
    return path
