"""Each assignment's model answers and hidden cases, read from its source notebook."""

import ast
import importlib
import json
from functools import cache
from pathlib import Path

import pytest

from helpers.exercises.framework.assessment import assess, cases_of
from helpers.exercises.framework.checking import take_hidden_cases
from helpers.exercises.framework.lookup import built_in_assignments, exercises_of
from helpers.exercises.framework.observing import LocalAnswer

ROOT = Path(__file__).resolve().parents[2]
ASSIGNMENTS = [name for name in built_in_assignments() if (ROOT / "source" / name).is_dir()]
ASSIGNMENT_OF = {exercise: name for name in ASSIGNMENTS for exercise in exercises_of(name)}
EVERY_EXERCISE = [pytest.param(e, id=f"{name}-{e.name}") for e, name in ASSIGNMENT_OF.items()]


@cache
def cells_of(assignment):
    path = ROOT / "source" / assignment / f"{assignment}.ipynb"
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [{**cell, "source": "".join(cell["source"])} for cell in cells]


def cell_source(assignment, cell_id):
    return next(cell["source"] for cell in cells_of(assignment) if cell["id"] == cell_id)


def model_namespace(assignment):
    """The set-up cell and the model answers, run as a notebook would run them."""
    namespace = {"__name__": "__main__"}
    for cell_id in ["setup", *(exercise.name for exercise in exercises_of(assignment))]:
        exec(cell_source(assignment, cell_id), namespace)
    return namespace


def model_answer(exercise):
    return model_namespace(ASSIGNMENT_OF[exercise])[exercise.name]


@cache
def hidden_of(exercise):
    tree = ast.parse(cell_source(ASSIGNMENT_OF[exercise], f"check_{exercise.name}"))
    tree.body.pop()
    variables = {}
    exec(compile(tree, "<hidden>", "exec"), variables)
    return take_hidden_cases(exercise.name, variables)


def grade(exercise, function, *, hidden=True, seed=0, **options):
    maker = hidden_of(exercise) if hidden else None
    cases = cases_of(exercise, maker, seed)
    return assess(exercise, LocalAnswer(function), maker, cases=cases, **options)


def answers_of(exercise):
    """The module of other answers: RIGHT, WRONG and EQUIVALENT_MUTANTS, and optionally SEEDS."""
    return importlib.import_module(f"tests.exercises.answers.{ASSIGNMENT_OF[exercise]}")


def seeds_of(exercise):
    return range(getattr(answers_of(exercise), "SEEDS", 10))
