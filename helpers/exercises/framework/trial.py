"""A trial is one case, what the student's function did with it, and whether that is right."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.exercises.framework.declaration import Case, Exercise
from helpers.exercises.framework.judging import ATOL, RTOL, Score, Wrong, as_array
from helpers.exercises.framework.observing import Answer, CallFailed, Outcome
from helpers.exercises.framework.plain_values import Opaque


@dataclass(frozen=True)
class Trial:
    """What a mistake's `recognise` function is shown."""

    exercise: Exercise
    case: Case
    hidden: bool
    outcome: Outcome
    wrong: Wrong | None = None
    remark: str | Score | None = None

    @property
    def args(self) -> tuple[Any, ...]:
        return self.case.args

    @property
    def result(self) -> Any:
        """What the function returned, as plain data."""
        return self.outcome.value

    @property
    def raised(self) -> str | None:
        """The name of the exception that the function raised."""
        return self.outcome.failure.type_name if self.outcome.failure else None

    @property
    def passed(self) -> bool:
        return not (self.wrong or self.outcome.failure or self.outcome.borrowed)

    @property
    def score(self) -> Score | None:
        said = self.wrong.seen if self.wrong else self.remark
        return said if isinstance(said, Score) else None

    def called(self, *names: str) -> bool:
        """Whether the call ran a NumPy or SciPy function, written in Python, of such a name."""
        wanted = {f"{library}.{name}" for library in ("numpy", "scipy") for name in names}
        return not wanted.isdisjoint(self.outcome.called)

    def right_for(self, *args: Any) -> bool:
        """Whether the result would have been right for these arguments instead."""
        return self.outcome.failure is None and is_right(
            self.exercise, self.result, Case("", *args)
        )


def is_right(exercise: Exercise, result: Any, case: Case) -> bool:
    try:
        exercise.require_right(result, case)
    except (Wrong, CallFailed):
        return False
    return True


def is_root_of(value: float, degree: float, trial: Trial) -> bool:
    """Whether the result is that root, or what comes of taking one that is not a real number."""
    if np.isfinite(root := np.float64(value) ** (1 / degree)):
        return bool(np.isclose(as_array(trial.result, ()), root, rtol=RTOL, atol=ATOL))
    # `math` raises an error, `**` on Python's numbers gives a complex one, and NumPy gives nan.
    is_complex = isinstance(trial.result, Opaque) and "complex" in trial.result.type_name
    return trial.raised == "ValueError" or is_complex or bool(np.isnan(as_array(trial.result, ())))


def run_trial(
    exercise: Exercise, answer: Answer, case: Case, hidden: bool, seconds: float
) -> Trial:
    outcome = answer.observe(case.args, seconds)
    if outcome.failure or outcome.borrowed:
        return Trial(exercise, case, hidden, outcome)
    try:
        remark = exercise.require_right(outcome.value, case)
    except Wrong as wrong:
        return Trial(exercise, case, hidden, outcome, wrong)
    except CallFailed as failed:
        return Trial(exercise, case, hidden, failed.outcome)
    return Trial(exercise, case, hidden, outcome, remark=remark)
