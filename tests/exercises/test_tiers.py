"""Exercises that are marked in tiers."""

import numpy as np
import pytest

from helpers.exercises import Case, Exercise, Lesson, Wrong
from helpers.exercises.framework.assessment import assess
from helpers.exercises.framework.observing import LocalAnswer

FACTORS = np.array([0.5, 1.0])


def judge(result, target):
    if result < target:
        raise Wrong(f"It reaches {result:g} of {target}.", share=result / target)


@pytest.fixture
def exercise():
    cases = [Case("a low target", 4)]
    return Exercise("reach", 8, lambda target: target, lambda rng: cases, Lesson(0, ""), judge)


def test_the_message_reports_the_case_that_set_the_points(exercise):
    verdict = assess(exercise, LocalAnswer(lambda target: 3), lambda rng: [Case("a high one", 12)])
    assert verdict.points == 2
    assert "It reaches 3 of 12." in verdict.message


def test_a_lower_tier_is_not_blamed_on_a_generic_slip(exercise):
    verdict = assess(exercise, LocalAnswer(lambda target: FACTORS[0] * target))
    assert (verdict.points, verdict.mistake) == (4, None)
    assert "does not reach the top tier" in verdict.message
