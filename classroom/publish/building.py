"""nbgrader's own steps for making the students' version, run aside and without a gradebook."""

import copy
import json
import logging
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import Notebook


@dataclass(frozen=True)
class Built:
    # What students get, by path.
    files: dict[str, bytes]
    templates: dict[str, Notebook]


class _Generator(GenerateAssignment):
    """nbgrader logs a notebook's error and raises a general one. This keeps the error itself."""

    trouble: str = ""

    def convert_single_notebook(self, notebook_filename: str) -> None:
        try:
            super().convert_single_notebook(notebook_filename)
        except Exception as error:
            cause: BaseException = error
            while cause.__context__:
                cause = cause.__context__
            self.trouble = f"{Path(notebook_filename).name}: {getattr(cause, 'message', cause)}"
            raise


def build(course: Course, name: str) -> Built:
    templates: dict[str, Notebook] = {}

    class KeepTemplate(NbGraderPreprocessor):
        def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
            templates[resources["nbgrader"]["notebook"]] = json.loads(json.dumps(notebook))
            return notebook, resources

    quiet = logging.Logger(__name__, logging.CRITICAL)
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as aside:
        config = copy.deepcopy(course.config)
        # nbgrader would read a "[" in the course folder's name as a pattern.
        source, release = Path(aside, "source"), Path(aside, "release")
        shutil.copytree(
            course.source / name, source / name, ignore=shutil.ignore_patterns(*course.ignored)
        )
        folders = {"source_directory": str(source), "release_directory": str(release)}
        config.CourseDirectory.update(folders, root=str(course.root), assignment_id=name)
        config.GenerateAssignment.exporter_class = NotebookExporter  # Ours would lead back here.
        converter = _Generator(CourseDirectory(config=config), config=config, log=quiet)
        converter.no_database = True
        converter.preprocessors = [
            KeepTemplate if step in (SaveCells, "nbgrader.preprocessors.SaveCells") else step
            for step in converter.preprocessors
        ]
        try:
            converter.start()
        except NbGraderException as error:
            cause = converter.trouble or error
            raise CourseError(
                f"{name} cannot be released. Mend {course.source / name}: {cause}"
            ) from error
        folder = release / name
        paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
        return Built({p.relative_to(folder).as_posix(): p.read_bytes() for p in paths}, templates)
