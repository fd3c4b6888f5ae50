"""Rules for every answer: leave the arguments alone, and draw only from the given generator."""

from collections.abc import Sequence

import numpy as np

from helpers.exercises.framework.declaration import Lesson
from helpers.exercises.framework.diagnosis import Finding
from helpers.exercises.framework.judging import Wrong
from helpers.exercises.framework.observing import Answer, CallFailed, ReturnedFunction
from helpers.exercises.framework.plain_values import same_values
from helpers.exercises.framework.trial import Trial

NUMPY = Lesson(0, "The NumPy you need")


def changed_argument(trials: Sequence[Trial]) -> Finding | None:
    for trial in trials:
        for position, name in enumerate(trial.exercise.parameters):
            if position in trial.outcome.changed_arguments:
                message = (
                    f"changes its argument `{name}`, so the caller's data is not what it was. "
                    "Operators such as `-=` and assignments to a slice work in place: copy first."
                )
                return Finding(trial, "changes-argument", message, NUMPY)
    return None


def foreign_randomness(trials: Sequence[Trial], answer: Answer, seconds: float) -> Finding | None:
    """The same generator must give the same result, and another generator another."""
    random = [
        trial
        for trial in trials
        if trial.passed
        and not trial.case.edge
        and any(isinstance(arg, np.random.Generator) for arg in trial.args)
    ]
    if not random:
        return None
    for trial in random:
        if not same_values(answer.observe(trial.args, seconds).value, trial.result):
            message = (
                "gives different results for two generators in the same state, so its randomness "
                "comes from somewhere else. Draw only from `rng`."
            )
            return Finding(trial, "own-generator", message, NUMPY)
    for seed, trial in enumerate(2 * random):
        reseeded = tuple(
            np.random.default_rng([seed, 1]) if isinstance(arg, np.random.Generator) else arg
            for arg in trial.args
        )
        if not same_values(answer.observe(reseeded, seconds).value, trial.result):
            return None
    message = "gives the same result whichever generator it is passed. Draw the order from `rng`."
    return Finding(random[0], "own-generator", message, NUMPY)


def unfair_draws(trials: Sequence[Trial], answer: Answer, seconds: float) -> Finding | None:
    exercise = trials[0].exercise
    if exercise.judge_draws is None:
        return None
    try:
        exercise.judge_draws(ReturnedFunction(answer, seconds))
    except Wrong as wrong:
        message = f"does not draw fairly. {wrong}"
        return Finding(trials[0], "unfair-draws", message, exercise.lesson)
    except CallFailed:
        return Finding(trials[0], None, "fails with some generators.", exercise.lesson)
    return None
