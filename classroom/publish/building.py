"""nbgrader's own steps for making the students' version, run aside and without a gradebook."""

import copy
import itertools
import json
import logging
import os
import re
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor, SaveCells, instantiatetests
from traitlets.config import Config

from classroom.course.assignment import Assignment
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.markers import USUAL
from classroom.course.notebooks import (
    Notebook,
    parse_notebook,
    public_part,
    without_unshown_pictures,
)
from classroom.publish.kernels import private_sockets, start_kernel
from classroom.publish.worth import with_points

# A configuration may name a step by its class or by its path.
_STOCK = {
    step: kind.__name__
    for kind in (ClearSolutions, SaveCells)
    for step in (
        kind,
        f"nbgrader.preprocessors.{kind.__name__}",
        f"{kind.__module__}.{kind.__name__}",
    )
}


@dataclass(frozen=True)
class Built:
    # What students get, by path.
    files: dict[str, bytes]
    templates: dict[str, Notebook]
    # What it was made from, by path. As a submission, it must earn full marks.
    model: dict[str, bytes]


class _Generator(GenerateAssignment):
    """nbgrader logs a notebook's error and raises a general one. This keeps the error itself."""

    trouble: str = ""

    def _format_source(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
        """nbgrader would put the folder's own path into a pattern, and Windows' has backslashes."""
        if not escape:
            return super()._format_source(assignment_id, student_id)
        return re.escape(os.sep).join([re.escape(self._input_directory), student_id, assignment_id])

    def convert_single_notebook(self, notebook_filename: str) -> None:
        try:
            # For AUTOTEST lines nbgrader runs the model answers, in a kernel that has no settings.
            with (
                private_sockets() as config,
                patch.object(instantiatetests, "start_new_kernel", partial(start_kernel, config)),
            ):
                super().convert_single_notebook(notebook_filename)
        except Exception as error:
            cause: BaseException = error
            while cause.__context__:
                cause = cause.__context__
            self.trouble = f"{Path(notebook_filename).name}: {getattr(cause, 'message', cause)}"
            raise


class _ClearTraces(NbGraderPreprocessor):
    """nbgrader leaves what a solution has shown in widgets, and pictures that were pasted in."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        notebook.metadata.pop("widgets", None)
        notebook.cells = [nbformat.from_dict(without_unshown_pictures(c)) for c in notebook.cells]
        return notebook, resources


def build(course: Course, assignment: Assignment) -> Built:
    name = assignment.name
    templates: dict[str, Notebook] = {}

    class UsualMarkers(NbGraderPreprocessor):
        """For the cells of a header or a footer, which nbgrader has added."""

        def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
            cell.source = course.markers.usual(cell.source)
            return cell, resources

    class KeepTemplate(NbGraderPreprocessor):
        def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
            templates[resources["nbgrader"]["notebook"]] = json.loads(json.dumps(notebook))
            return notebook, resources

    quiet = logging.Logger(__name__, logging.CRITICAL)
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as aside:
        config = copy.deepcopy(course.config)
        for setting, words in USUAL.items():
            section, _, key = setting.partition(".")
            config[section][key] = words
        # nbgrader would read a "[" in the course folder's name as a pattern.
        source, release = Path(aside, "source"), Path(aside, "release")
        # nbgrader's AUTOTEST lines need the other files too.
        model = {**assignment.support_files, **with_points(assignment)}
        for file, content in model.items():
            write_whole(source / name / file, content)
        folders = {"source_directory": str(source), "release_directory": str(release)}
        config.CourseDirectory.update(folders, root=str(course.root), assignment_id=name)
        config.CourseDirectory.update(student_id_exclude="", groupshared=False)
        config.GenerateAssignment.exporter_class = NotebookExporter  # Ours would lead back here.
        converter = _Generator(CourseDirectory(config=config), config=config, log=quiet)
        converter.no_database = True
        ours = {
            "ClearSolutions": [UsualMarkers, ClearSolutions, _ClearTraces],
            "SaveCells": [KeepTemplate],
        }
        steps = (ours.get(_STOCK.get(step, ""), [step]) for step in converter.preprocessors)
        converter.preprocessors = [*itertools.chain(*steps), _ClearTraces]
        try:
            converter.start()
        except NbGraderException as error:
            cause = converter.trouble or error
            raise CourseError(
                f"{name} cannot be released. Mend {course.source / name}: {cause}"
            ) from error
        files = {path.name: path.read_bytes() for path in sorted((release / name).glob("*.ipynb"))}
    for notebook, template in templates.items():
        _require_nothing_else_removed(
            notebook, template, parse_notebook(files[f"{notebook}.ipynb"])
        )
    for file, content in assignment.support_files.items():
        files[file] = (
            _blanked(file, content, config) if course.markers.open_in(content) else content
        )
    return Built(files, templates, model)


def _require_nothing_else_removed(name: str, template: Notebook, released: Notebook) -> None:
    """Feedback shows the instructor's cells, less what it knows to be secret."""
    given = {line.strip() for cell in released["cells"] for line in cell["source"].splitlines()}
    for cell in template["cells"]:
        for line in public_part(cell["source"]).splitlines():
            if line.strip() and line.strip() not in given:
                raise CourseError(
                    f"Your configuration removes {line.strip()!r} from {name}.ipynb, but feedback "
                    "would show it. Put it between BEGIN HIDDEN TESTS and END HIDDEN TESTS."
                )


def _blanked(file: str, content: bytes, config: Config) -> bytes:
    """A file that students complete, with a stub in place of each solution."""
    cell = nbformat.v4.new_code_cell(public_part(content.decode(errors="surrogateescape")))
    cell.metadata.nbgrader = {"solution": "BEGIN SOLUTION" in cell.source}
    try:
        ClearSolutions(config=config).preprocess_cell(cell, {"language": "python"}, 0)
    except RuntimeError as error:
        raise CourseError(f"{file} cannot be released: {error}.") from error
    return cell.source.encode(errors="surrogateescape")
