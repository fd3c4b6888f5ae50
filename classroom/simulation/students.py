"""A simulated class, for the demo, the tests and the benchmarks."""

import base64
import copy
import inspect
import io
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from classroom.course.cell_code import analyse
from classroom.course.notebooks import (
    Notebook,
    grade_id,
    is_answer,
    is_code,
    is_skipped,
    model_answer,
    new_cell,
    notebook_bytes,
    read_notebook,
)
from helpers.exercises.framework.declaration import Exercise
from helpers.exercises.framework.lookup import exercises_of

_FIRST_NAMES = ("Ada", "Bo", "Chloé", "Dmitri", "Eun-ji", "Femi", "Gül", "Hiro", "Inês", "Jonas")
_LAST_NAMES = ("Abara", "Berg", "Castaño", "Dvořák", "Eze", "Fischer", "Gupta", "Haddad", "Ito")
_AVAILABLE = {"np", "len", "range", "float", "int", "abs", "sum", "min", "max", "zip", "list"}


@dataclass(frozen=True)
class SimulatedStudent:
    id: str
    first_name: str
    last_name: str
    lms_id: int
    # The notebook file that they hand in, or None if they hand in nothing.
    work: bytes | None


class Paper:
    """One released assignment, and the right and wrong answers to fill it in with."""

    def __init__(self, root: Path, assignment: str) -> None:
        file = Path(assignment) / f"{assignment}.ipynb"
        self.blank = read_notebook(root / "release" / file)
        self.model = {
            str(grade_id(cell)): model_answer(cell)
            for cell in read_notebook(root / "source" / file)["cells"]
            if is_answer(cell)
        }
        self.mistakes = {e.name: dict(_mistaken_sources(e)) for e in exercises_of(assignment)}

    def filled_in(self, answers: Mapping[str, str]) -> Notebook:
        notebook = copy.deepcopy(self.blank)
        for cell in notebook["cells"]:
            cell["source"] = answers.get(str(grade_id(cell)), cell["source"])
        return notebook

    def attempt(
        self, rng: random.Random, skill: float, own: Mapping[str, str] | None = None
    ) -> Notebook:
        """With probability `skill`, an answer is their `own` or else the model's. Otherwise it is
        mistaken or blank."""
        answers = {}
        for name, model in {**self.model, **(own or {})}.items():
            wrong = list(self.mistakes.get(name, {}).values())
            if rng.random() < skill:
                answers[name] = model
            elif wrong and rng.random() < 0.8:
                # A real class shares a few favourite mistakes.
                answers[name] = rng.choices(wrong, [0.5**rank for rank in range(len(wrong))])[0]
        return self.filled_in(answers)

    def saved(self, notebook: Notebook) -> Notebook:
        """With simulated outputs under the cells that have some after Run All and Save."""
        for cell in filter(is_code, notebook["cells"]):
            draws = re.search(r"\b(show|draw_\w+)\(", cell["source"])
            if is_skipped(cell) or (is_answer(cell) and draws):
                data = {"image/png": _simulated_figure()} if draws else {"text/plain": "simulated"}
                cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
        return notebook


@cache
def _simulated_figure() -> str:
    from matplotlib.figure import Figure

    figure, png = Figure(), io.BytesIO()
    figure.add_subplot(title="A simulated student's figure").plot([1, 4, 9], "o-")
    figure.savefig(png, format="png")
    return base64.b64encode(png.getvalue()).decode()


def _mistaken_sources(exercise: Exercise) -> Iterator[tuple[str, str]]:
    """The catalogued mistakes that can stand in a notebook on their own, as cell sources."""
    for mistake in exercise.mistakes:
        source = inspect.getsource(mistake.wrong)
        if found := re.search(r"^def \w+\(.*?:\n(?=    \S)", source, re.DOTALL | re.MULTILINE):
            parameters = ", ".join(inspect.signature(mistake.wrong).parameters)
            answer = f"def {exercise.name}({parameters}):\n{source[found.end() :].rstrip()}"
            if analyse(answer).reads <= _AVAILABLE:
                yield mistake.id, answer


def simulated_class(
    root: Path,
    assignment: str,
    size: int,
    *,
    troubles: bool = False,
    cleared: bool = False,
    seed: int = 0,
    own: Sequence[Mapping[str, str]] = ({},),
) -> list[SimulatedStudent]:
    """The first student is right everywhere and the second blank; the rest make mistakes.

    With `troubles`, the last few hand in broken work, or none. With `cleared`, nobody has saved
    their outputs. `own` holds answers that the students give in place of the model's, in turn.
    """
    paper, rng = Paper(root, assignment), random.Random(seed)
    skills = [1.0, *(rng.uniform(0.45, 1.0) for _ in range(size))]
    students = []
    for number in range(size):
        answers = own[number % len(own)]
        notebook = paper.blank if number == 1 else paper.attempt(rng, skills[number], answers)
        notebook = notebook if cleared else paper.saved(notebook)
        from_end = size - 1 - number
        spoil = _TROUBLES[from_end] if troubles and from_end < len(_TROUBLES) else notebook_bytes
        first = _FIRST_NAMES[number % len(_FIRST_NAMES)]
        last = _LAST_NAMES[number % len(_LAST_NAMES)]
        work = spoil(copy.deepcopy(notebook))
        students.append(SimulatedStudent(f"s{number + 1:03d}", first, last, 7001 + number, work))
    return students


def hand_in(students: list[SimulatedStudent], submitted: Path, assignment: str) -> None:
    for student in students:
        if student.work is not None:
            folder = submitted / student.id / assignment
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{assignment}.ipynb").write_bytes(student.work)


def _without_metadata(notebook: Notebook) -> bytes:
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    return notebook_bytes(notebook | {"nbformat_minor": 2})


def _with_last_function(body: str) -> Callable[[Notebook], bytes]:
    def spoil(notebook: Notebook) -> bytes:
        cell = [c for c in notebook["cells"] if is_answer(c) and is_code(c)][-1]
        cell["source"] = f"def {grade_id(cell)}(*args):\n    {body}"
        return notebook_bytes(notebook)

    return spoil


def _with_stray_cells(notebook: Notebook) -> bytes:
    notebook["cells"].insert(2, new_cell("code", "install", "%pip install seaborn"))
    notebook["cells"].append(new_cell("code", "flood", "print('debugging ' * 5_000_000)"))
    return notebook_bytes(notebook)


_TROUBLES: tuple[Callable[[Notebook], bytes | None], ...] = (
    lambda notebook: None,
    lambda notebook: notebook_bytes(notebook)[:5000],
    _with_last_function("while True:\n        pass"),
    _with_last_function("import os\n    os._exit(1)"),
    _without_metadata,
    _with_stray_cells,
)
