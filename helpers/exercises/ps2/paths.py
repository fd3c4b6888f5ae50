"""Mistakes in keeping the list of iterates, which all five solvers can make."""

from typing import Any

import numpy as np
from numpy import ndarray

from helpers.exercises import Exercise, Lesson, Trial, as_array
from helpers.exercises.framework.judging import ATOL, RTOL
from helpers.exercises.framework.plain_values import same_values

NUMPY = Lesson(0, "The NumPy you need")


def declare_path_mistakes(exercise: Exercise) -> None:
    """Declare them for a solver that has an argument `w0` and returns one iterate a row."""
    solve, place_of_w0 = exercise.reference, exercise.parameters.index("w0")

    def from_zero(*args: Any) -> ndarray:
        return solve(*args[:place_of_w0], 0 * args[place_of_w0], *args[place_of_w0 + 1 :])

    def lacks_the_start(trial: Trial) -> bool:
        path = solve(*trial.args)
        rows = as_array(trial.result, (None, path.shape[1]))
        # Left out, left out with one more step to fill the shape, or left as a row of zeros.
        return (
            _same(rows, path[1:])
            or _same(rows[:-1], path[1:])
            or (_same(rows[1:], path[1:]) and not rows[0].any())
        )

    def repeats_the_end(trial: Trial) -> bool:
        path = solve(*trial.args)
        ends = np.broadcast_to(path[-1], path.shape)
        return _same(trial.result, ends) or _same(trial.result, [path[0], *ends[1:]])

    def stops_early(trial: Trial) -> bool:
        path = solve(*trial.args)
        rows = as_array(trial.result, (None, path.shape[1]))
        return trial.case.edge and 0 < len(rows) < len(path) and _same(rows, path[: len(rows)])

    @exercise.mistake(
        "last-iterate-only", "returns only the final `w`. Return every iterate, one a row."
    )
    def _(*args: Any) -> ndarray:
        return solve(*args)[-1]

    @exercise.mistake(
        "last-iterate-missing",
        "is one row short: the final iterate is missing. With the start, k updates give k + 1 "
        "rows.",
    )
    def _(*args: Any) -> ndarray:
        return solve(*args)[:-1]

    @exercise.mistake(
        "iterates-in-columns", "puts each iterate in a column. Each should be a row of d weights."
    )
    def _(*args: Any) -> ndarray:
        return solve(*args).T

    exercise.mistake("w0-ignored", "starts from zeros. Start from `w0`.")(from_zero)

    @exercise.mistake(
        "history-overwritten",
        "returns the final iterate over and over. An update in place, such as `w -= ...`, changes "
        "the very array that you stored earlier. Make a new array in each step.",
        lesson=NUMPY,
        recognise=repeats_the_end,
    )
    def _(*args: Any) -> ndarray:
        path = solve(*args)
        return np.tile(path[-1], (len(path), 1))

    @exercise.mistake(
        "start-overwritten",
        "has the final iterate in row 0. You stored the starting array itself, and updates in "
        "place went on to change it. Store a copy.",
        lesson=NUMPY,
    )
    def _(*args: Any) -> ndarray:
        path = solve(*args)
        return np.vstack([path[-1], path[1:]])

    @exercise.mistake(
        "first-iterate-missing",
        "leaves out the starting point. Row 0 is `w0` itself, before any update.",
        recognise=lacks_the_start,
    )
    def _(*args: Any) -> ndarray:
        return solve(*args)[1:]

    @exercise.mistake(
        "integer-in-place",
        "updates an array of integers in place, and NumPy refuses to store fractions there. "
        "`w0.copy()` and `np.zeros_like(w0)` hold integers if `w0` does, so convert it to floats.",
        lesson=NUMPY,
        recognise=lambda trial: (
            trial.raised == "UFuncTypeError" and trial.args[place_of_w0].dtype.kind == "i"
        ),
    )
    def _(*args: Any) -> ndarray:
        path, w = solve(*args), args[place_of_w0].copy()
        w += path[-1]
        return path

    @exercise.mistake(
        "stops-early",
        "takes the right steps, but not all of them. Here a solver takes every step that it is "
        "asked for, even when the path has come to rest or is blowing up.",
        recognise=stops_early,
    )
    def _(*args: Any) -> ndarray:
        path = solve(*args)
        moved = np.diff(path, axis=0, prepend=np.inf)
        return path[np.logical_and.accumulate(np.abs(moved).max(axis=1) > 1e-12)]

    if exercise.parameters[-1] == "n_steps":

        @exercise.mistake(
            "one-step-too-many",
            "takes one step too many. There are `n_steps` updates; the extra row is `w0`.",
        )
        def _(*args: Any) -> ndarray:
            return solve(*args[:-1], args[-1] + 1)


def _same(actual: Any, expected: Any) -> bool:
    return same_values(actual, expected, RTOL, ATOL)
