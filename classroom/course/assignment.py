"""An assignment is a folder: its notebooks, its other files, and the exercises that it checks."""

import ast
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from classroom.course.cell_code import analyse, functions_defined
from classroom.course.errors import CourseError
from classroom.course.files import digest_of
from classroom.course.folder import Course
from classroom.course.markers import Markers
from classroom.course.notebooks import (
    Cell,
    Notebook,
    grade_id,
    grading_of,
    is_answer,
    is_code,
    is_skipped,
    is_test,
    public_part,
)
from classroom.course.source_files import read_source

if TYPE_CHECKING:  # It brings NumPy, which reading marks can do without.
    from helpers.exercises.framework.declaration import CaseMaker, Exercise

# A notebook's name, and a cell's nbgrader id.
CellKey = tuple[str, str]
_HEADING = re.compile(r"^#{2,6} +(.+?)(?: *\([\d.]+ points?\))? *$", re.MULTILINE)


@dataclass(frozen=True)
class Check:
    """What a test cell that ends in `check(name)` tests."""

    exercise: "Exercise"
    hidden: "CaseMaker | None"
    forbidden: frozenset[str]


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    notebooks: Mapping[str, Notebook]
    support_files: Mapping[str, bytes]
    # For the tests alone.
    private_files: Mapping[str, bytes]
    # A sentence on each file that is no part of the assignment.
    left_out: Sequence[str]
    # Changes with any byte of the assignment.
    digest: str

    def cells(self) -> Iterator[tuple[CellKey, Cell]]:
        for name, notebook in self.notebooks.items():
            yield from (((name, str(grade_id(cell))), cell) for cell in notebook["cells"])

    @cached_property
    def checked_names(self) -> dict[CellKey, str]:
        """The name that each test cell gives to `check`. This alone identifies an exercise."""
        code = [c["source"].encode() for _, c in self.cells() if is_code(c)]
        code += [content for file, content in self.support_files.items() if file.endswith(".py")]
        if not any(b"helpers" in text for text in code):  # Then `check` is the instructor's own.
            return {}
        names = {key: analyse(c["source"]).checked_name for key, c in self.cells() if is_test(c)}
        return {key: name for key, name in names.items() if name}

    def name_of(self, key: CellKey) -> str:
        """What people call a graded cell: its exercise, or else its id."""
        return self.checked_names.get(key, key[1])

    @cached_property
    def answer_names(self) -> dict[str, list[str]]:
        """By notebook, the ids of its answer cells."""
        return {
            name: sorted(str(grade_id(cell)) for cell in notebook["cells"] if is_answer(cell))
            for name, notebook in self.notebooks.items()
        }

    def question_of(self, key: CellKey) -> Cell | None:
        """The text that asks for this answer: the last one above it that is no answer itself."""
        question = None
        for place, cell in self.cells():
            is_text = cell["cell_type"] == "markdown" and not is_answer(cell)
            question = cell if is_text and place[0] == key[0] else question
            if place == key:
                return question
        return None

    def answer_to(self, key: CellKey) -> CellKey | None:
        """What a graded cell judges: itself, its function's cell, or the last answer above it."""
        cells = [(place, cell) for place, cell in self.cells() if place[0] == key[0]]
        name, above = self.checked_names.get(key), None
        for place, cell in cells:
            if name and is_answer(cell) and name in functions_defined(cell["source"]):
                return place
        for place, cell in cells:
            above = place if is_answer(cell) else above
            if place == key:
                return above if is_answer(cell) or is_test(cell) else None
        return None

    def title_of(self, key: CellKey) -> str:
        """An exercise's name, or a question's heading without its points."""
        question = None if key in self.checked_names else self.question_of(key)
        headings = _HEADING.findall(public_part(question["source"])) if question else []
        return headings[-1] if headings else self.name_of(key)

    def graded_cell(self, typed: str) -> str:
        """The id of the cell with points that has this name or id."""
        graded = [key for key, cell in self.cells() if "points" in grading_of(cell)]
        for key in sorted(graded, key=lambda key: self.name_of(key) != typed):
            if typed in (self.name_of(key), key[1]):
                return key[1]
        known = ", ".join(map(self.name_of, graded))
        raise CourseError(f"{self.name} has no exercise {typed!r}. It has: {known}.")

    @contextmanager
    def checks(self) -> Iterator[dict[CellKey, Check]]:
        """Runs the instructor's modules and hidden blocks, which stay importable only inside."""
        from helpers.exercises.framework.checking import take_hidden_cases
        from helpers.exercises.framework.lookup import Exercises

        with _importable(self.folder):
            known, found = Exercises(self._own_imports(), self.name), {}
            for key, cell in self.cells():
                if is_test(cell) and (exercise := known.find(self.checked_names.get(key, ""))):
                    with chdir(self.folder):  # As in the instructor's kernel.
                        code = f"import numpy as np\n{_before_check(cell)}"
                        variables = self._run(code, key[1])
                    hidden = take_hidden_cases(exercise.name, variables)
                    found[key] = Check(exercise, hidden, known.own_modules)
            yield found

    def _own_imports(self) -> dict[str, Any]:
        """The modules beside the notebooks that they import, by name."""
        if not self.checked_names:
            return {}
        beside = {Path(name).parts[0].removesuffix(".py") for name in self.support_files}
        code = [cell for _, cell in self.cells() if is_code(cell) and not is_skipped(cell)]
        modules = {module for cell in code for module in analyse(cell["source"]).modules}
        own = sorted(module for module in modules if module.partition(".")[0] in beside)
        for module in own:
            self._run(f"import {module}", f"`import {module}`")
        return {module: sys.modules[module] for module in own}

    def _run(self, code: str, what: str) -> dict[str, Any]:
        # Pickling a function that has no module's name searches every module for it.
        variables: dict[str, Any] = {"__name__": "<hidden cases>"}
        try:
            exec(compile(code, "<test cell>", "exec"), variables)
        except Exception as error:
            raise CourseError(f"In {self.folder}, {what} fails: {error!r}.") from error
        return variables


def load_assignment(
    folder: Path,
    ignored: Sequence[str] = (),
    markers: Markers | None = None,
    editable: Sequence[str] = (),
) -> Assignment:
    """Built in or the instructor's own. Students complete the `editable` files."""
    found = read_source(folder, ignored, markers or Markers(), editable)
    left_out = [f"{file} is left out: {why}." for file, why in found.left_out.items()]
    files = found.notebooks, found.support, found.private, left_out
    return Assignment(folder.name, folder, *files, digest_of(found.contents))


def assignment_of(course: Course, name: str) -> Assignment:
    course.require_assignment(name)
    editable = course.students_may_edit(name)
    return load_assignment(course.source / name, course.ignored, course.markers, editable)


def tests_digest(course: Course, assignment: Assignment) -> str:
    """Changes with all that a mark depends on: code, points, files and limits, but not prose."""
    cells = [
        [key, grading_of(cell).get("points"), is_code(cell) and [cell["source"], is_skipped(cell)]]
        for key, cell in assignment.cells()
        if is_code(cell) or "points" in grading_of(cell)
    ]
    limits = {name: float(value) for name, value in asdict(course.limits).items()}
    settings = json.dumps([cells, limits, course.students_may_edit(assignment.name)])
    files = {**assignment.support_files, **assignment.private_files}
    return digest_of({**files, "/settings": settings.encode()})


def _before_check(cell: Cell) -> str:
    return ast.unparse(ast.Module(ast.parse(cell["source"]).body[:-1], []))


@contextmanager
def _importable(folder: Path) -> Iterator[None]:
    """Two assignments may each have a module of the same name."""
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    loaded = set(sys.modules)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = writes_bytecode
        for name in set(sys.modules) - loaded:
            if str(vars(sys.modules[name]).get("__file__")).startswith(str(folder)):
                del sys.modules[name]
