"""nbgrader's own steps for making the students' version, run aside and without a gradebook."""

import copy
import json
import logging
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import Notebook
from classroom.gradebook.database import open_gradebook


@dataclass(frozen=True)
class Built:
    folder: Path
    templates: dict[str, Notebook]


class _Errors(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.causes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()).startswith("Traceback"):
            lines = text.splitlines()
            last_frame = max(i for i, line in enumerate(lines) if line.startswith("  File "))
            text = next(line for line in lines[last_frame:] if not line.startswith(" "))
        if not text.startswith(("There was an error processing", "Please see the")):
            self.causes.append(text)


@contextmanager
def build(course: Course, name: str) -> Iterator[Built]:
    templates: dict[str, Notebook] = {}

    class KeepTemplate(NbGraderPreprocessor):
        def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
            templates[resources["nbgrader"]["notebook"]] = json.loads(json.dumps(notebook))
            return notebook, resources

    log, errors = logging.Logger(__name__), _Errors()
    log.addHandler(errors)
    with tempfile.TemporaryDirectory(prefix="release-", dir=course.work) as aside:
        config = copy.deepcopy(course.config)
        config.CourseDirectory.update(
            root=str(course.root), assignment_id=name, release_directory=aside
        )
        converter = GenerateAssignment(CourseDirectory(config=config), config=config, log=log)
        converter.no_database = True
        converter.preprocessors = [
            KeepTemplate if step in (SaveCells, "nbgrader.preprocessors.SaveCells") else step
            for step in converter.preprocessors
        ]
        try:
            converter.start()
        except NbGraderException as error:
            cause = " ".join(errors.causes) or str(error)
            raise CourseError(
                f"{name} cannot be released. Mend {course.source / name}: {cause}"
            ) from error
        yield Built(Path(aside) / name, templates)


def register(course: Course, name: str, templates: Mapping[str, Notebook]) -> None:
    """Tell the gradebook of the assignment's notebooks and cells."""
    with open_gradebook(course), Gradebook(course.db_url, course.id) as gradebook:
        for notebook in list(gradebook.update_or_create_assignment(name).notebooks):
            if notebook.name not in templates:
                gradebook.remove_notebook(notebook.name, name)
    for notebook_name, template in templates.items():
        place = {"notebook": notebook_name, "assignment": name, "db_url": course.db_url}
        SaveCells().preprocess(nbformat.from_dict(template), {"nbgrader": place})
