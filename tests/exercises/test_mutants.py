"""Every mutant of a model answer loses points, unless it is listed as equivalent."""

import pytest

from tests.exercises.harness import (
    ASSIGNMENT_OF,
    EVERY_EXERCISE,
    answers_of,
    cell_source,
    grade,
    model_namespace,
)
from tests.exercises.mutation import mutants


@pytest.mark.slow
@pytest.mark.parametrize("exercise", EVERY_EXERCISE)
def test_only_equivalent_mutants_survive(exercise):
    assignment = ASSIGNMENT_OF[exercise]
    tried, survivors = 0, set()
    for line, source in mutants(cell_source(assignment, exercise.name)):
        namespace = model_namespace(assignment)
        exec(source, namespace)
        tried += 1
        if grade(exercise, namespace[exercise.name], call_seconds=1).points == exercise.points:
            survivors.add(line)
    equivalent = answers_of(exercise).EQUIVALENT_MUTANTS.get(exercise.name, {})
    assert tried > len(survivors)
    assert survivors == set(equivalent)
    assert all(equivalent.values()), "each survivor needs its reason"
