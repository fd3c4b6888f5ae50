"""`mlcourse gradescope`: an autograder bundle that holds this very grader."""

import json
from dataclasses import asdict
from pathlib import Path

import classroom
import helpers
from classroom.course.assignment import assignment_of
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes
from classroom.gradebook.opening import open_gradebook
from classroom.grading.job import new_job
from classroom.publish.bundling import (
    NOTEBOOK_PACKAGES,
    files_under,
    pinned_requirements,
    zip_bytes,
)
from classroom.publish.release import current_templates

FORMAT_VERSION = 2
_GRADER_PACKAGES = (
    "cloudpickle", "filelock", "nh3", "psutil", "py-landlock", "pyseccomp", "python-dateutil",
    "sqlalchemy",
)  # fmt: skip


def write_bundle(course: Course, name: str, *, needs_sandbox: bool) -> Path:
    assignment = assignment_of(course, name)
    with course.locked(), open_gradebook(course) as book:
        templates, _ = current_templates(course, book, assignment)
        job = new_job(course, book, assignment, templates, needs_sandbox)
    settings = {
        "version": FORMAT_VERSION,
        "name": name,
        "handed_out": job.handed_out,
        "students_may_edit": job.students_may_edit,
        "ignored": job.ignored,
        "limits": asdict(job.limits),
        "needs_sandbox": needs_sandbox,
        "sections": job.sections,
        "waived": sorted(job.waived),
    }
    files = files_under(Path(__file__).with_name("gradescope_files"), "")
    files |= pinned_requirements(*NOTEBOOK_PACKAGES, *_GRADER_PACKAGES)
    files |= {"assignment.json": json.dumps(settings).encode()}
    # The templates stand for the source, so that the bundle holds no model answer.
    notebooks = {f"{file}.ipynb": notebook_bytes(template) for file, template in templates.items()}
    given = {f: c for f, c in assignment.support_files.items() if f not in job.students_may_edit}
    for file, content in {**given, **assignment.private_files, **notebooks}.items():
        files[f"assignment/{name}/{file}"] = content
    for package in (helpers, classroom):
        code = files_under(Path(package.__path__[0]), f"{package.__name__}/")
        files |= {file: text for file, text in code.items() if file.endswith(".py")}
    path = course.root / "gradescope" / f"{name}.zip"
    write_whole(path, zip_bytes({f: c for f, c in files.items() if "/shipped/" not in f}))
    return path
