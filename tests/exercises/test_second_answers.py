"""A mistake is named in an answer of another style than the one that it was declared in.

`second_answers/<assignment>.py` holds a model-written answer to each exercise, and for each of the
exercise's mistakes the edit that makes it there.
"""

import pytest

from helpers.exercises.framework.assessment import assess, cases_of
from helpers.exercises.framework.lookup import exercises_of
from helpers.exercises.framework.observing import LocalAnswer
from tests.exercises.harness import grade, hidden_of, seeds_of
from tests.exercises.rewriting import ASSIGNMENTS, CannotBeMade, second_answers, written

pytestmark = pytest.mark.parametrize(
    ("assignment", "exercise"),
    [pytest.param(a, e, id=f"{a}-{e.name}") for a in ASSIGNMENTS for e in exercises_of(a)],
)


def test_the_second_answer_earns_full_points(assignment, exercise):
    function = written(assignment, exercise.name)
    assert grade(exercise, function, hidden=False).points == exercise.points
    for seed in seeds_of(exercise)[:2]:
        verdict = grade(exercise, function, seed=seed)
        assert verdict.points == exercise.points, f"seed {seed}: {verdict}"


def test_every_mistake_has_an_edit_or_a_reason(assignment, exercise):
    edits = second_answers(assignment)[exercise.name].mistakes
    assert set(edits) == {mistake.id for mistake in exercise.mistakes}
    reasons = [edit.reason for edit in edits.values() if isinstance(edit, CannotBeMade)]
    assert all(reasons)
    assert len(reasons) <= len(edits) / 3


@pytest.mark.parametrize(
    "hidden",
    [pytest.param(False, id="visible"), pytest.param(True, id="hidden", marks=pytest.mark.slow)],
)
def test_each_mistake_is_named_in_the_second_answer(assignment, exercise, hidden):
    misjudged = {}
    cases = cases_of(exercise, hidden_of(exercise) if hidden else None)
    for mistake, edit in second_answers(assignment)[exercise.name].mistakes.items():
        if not isinstance(edit, CannotBeMade):
            answer = LocalAnswer(written(assignment, exercise.name, edit))
            verdict = assess(exercise, answer, cases=cases)
            if verdict.mistake != mistake or verdict.points == exercise.points:
                misjudged[mistake] = f"{verdict.mistake}: {verdict.message}"
    assert not misjudged, "\n".join(f"{made} -> {said}" for made, said in misjudged.items())
