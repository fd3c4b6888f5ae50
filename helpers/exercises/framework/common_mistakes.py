"""Mistakes that can happen in any function."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from helpers.exercises.framework import code_slips
from helpers.exercises.framework.judging import WrongShape
from helpers.exercises.framework.plain_values import numbers_in, same_values
from helpers.exercises.framework.trial import Trial, is_right

Named = tuple[str, str]
Repair = Callable[[Trial], Any]


def generic_mistake(trials: Sequence[Trial], shown: Trial) -> Named | None:
    """The id and message of the generic mistake that the trials prove."""
    if slip := _slip_in_the_code(shown):
        return slip
    if shown.result is None and not shown.outcome.failure:
        if any(trial.result is not None for trial in trials):
            return "returns-none", (
                "returns a result for some inputs, and `None` for this one. One path through it "
                "ends early, or reaches no `return` with a value."
            )
        if shown.outcome.printed:
            return "prints-instead", "prints something but returns nothing. End it with `return`."
        return "returns-none", "returns `None`. Every path through it must reach a `return`."
    # On an edge case alone there are too few failures to tell a repair from a coincidence.
    if not shown.case.edge and not any(trial.outcome.failure for trial in trials):
        for named, repair in _repairs(trials, shown):
            if all(is_right(t.exercise, repair(t), t.case) for t in (shown, *trials)):
                return named
    if shown.outcome.globals_read:
        names = ", ".join(f"`{name}`" for name in shown.outcome.globals_read)
        return "reads-global", (
            f"reads {names} from the notebook, so it cannot work on other data. "
            "Use only its arguments."
        )
    if shown.outcome.failure:
        return None
    if isinstance(shown.wrong, WrongShape):
        return "wrong-shape", "returns a result of the wrong shape or kind."
    actual, expected = numbers_in(shown.result), _expected(shown)
    if not np.isfinite(actual).all() and np.isfinite(expected).all():
        return "not-finite", (
            "returns `nan` or `inf` where the answer is an ordinary number. Look for 0/0, the "
            "logarithm or root of a negative number, or an overflow."
        )
    if code_slips.EPSILON in shown.outcome.slips and any(trial.passed for trial in trials):
        return "epsilon-in-denominator", (
            "adds a tiny number to a denominator. When the values themselves are small, that "
            "changes the result. Divide by the formula's own denominator."
        )
    if not shown.case.edge and _rounds(trials):
        return "rounded", "rounds its result. Return every digit, and round only for printing."
    if _truncates(trials, shown):
        return "integer-truncation", (
            "loses the fractions: it returns whole numbers where the answer is not whole. An "
            "integer array stays integer when you store into it, and `//` rounds down."
        )
    return None


def _slip_in_the_code(shown: Trial) -> Named | None:
    if code_slips.RETURN_IN_LOOP in shown.outcome.slips:
        return "return-in-loop", (
            "has a `return` inside a loop, which therefore ends in its first round. Indent the "
            "`return` less."
        )
    for other in shown.exercise.foundations:
        if code_slips.COMPARISON_TO + other.name in shown.outcome.slips:
            return "booleans-for-labels", (
                f"passes a comparison to `{other.name}`. That gives True and False, and False "
                "counts as 0. For labels of +1 and -1, use `np.where(comparison, 1, -1)`."
            )
    return None


def _repairs(trials: Sequence[Trial], shown: Trial) -> Iterator[tuple[Named, Repair]]:
    """Changes to a result. The one that puts every trial right names the mistake."""
    message = "has the wrong sign: it returns the negative of the right result."
    yield ("sign-flipped", message), lambda trial: _scaled(trial.result, -1.0)

    reordered = ("wrong-order", "returns the right values in the wrong order.")
    yield reordered, lambda trial: _reversed(trial.result)
    if isinstance(shown.result, list | tuple) and 2 < len(shown.result) <= 4:
        for order in itertools.permutations(range(len(shown.result))):
            yield reordered, partial(_permuted, order)

    for axis, words in enumerate(["n, the number of rows", "d, the number of features"]):
        for power, direction in [(-1, "large"), (1, "small")]:
            message = f"is too {direction} by a factor of {words}."
            yield ("constant-factor", message), partial(_scaled_by_length, axis, power)

    actual, expected = numbers_in(shown.result), _expected(shown)
    ratios = [2.0, 0.5]
    if len(trials) >= 3 and actual.shape == expected.shape and actual @ expected:
        ratios.append(float(actual @ expected / (expected @ expected)))
    for ratio in ratios:
        message = f"returns {ratio:.6g} times the right result. Check the constants in the formula."
        yield ("constant-factor", message), partial(_divided, ratio)


def _expected(trial: Trial) -> np.ndarray:
    return numbers_in(trial.case.result_of(trial.exercise.reference))


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, list | tuple):
        return [_scaled(item, factor) for item in value]
    return value * factor if isinstance(value, np.ndarray | int | float) else value


def _divided(ratio: float, trial: Trial) -> Any:
    return _scaled(trial.result, 1 / ratio)


def _scaled_by_length(axis: int, power: int, trial: Trial) -> Any:
    arrays = [arg for arg in trial.args if isinstance(arg, np.ndarray) and arg.size]
    shape = max((array.shape for array in arrays), key=len, default=())
    return _scaled(trial.result, float(shape[axis]) ** power if axis < len(shape) else 1.0)


def _reversed(value: Any) -> Any:
    return value[::-1] if isinstance(value, list | tuple | np.ndarray) else value


def _permuted(order: tuple[int, ...], trial: Trial) -> Any:
    value = trial.result
    fits = isinstance(value, list | tuple) and len(value) == len(order)
    return [value[position] for position in order] if fits else value


def _rounds(trials: Sequence[Trial]) -> bool:
    pairs = [(numbers_in(trial.result), _expected(trial)) for trial in trials]
    differs = any(actual.any() and not same_values(actual, expected) for actual, expected in pairs)
    return differs and any(
        all(same_values(actual, expected.round(places), atol=1e-12) for actual, expected in pairs)
        for places in range(1, 7)
    )


def _truncates(trials: Sequence[Trial], shown: Trial) -> bool:
    actual, expected = numbers_in(shown.result), _expected(shown)
    if actual.shape != expected.shape or _is_whole(expected) or not _is_whole(actual):
        return False
    if shown.case.edge:  # Right on every array of floats, and whole on an array of integers.
        return any(isinstance(a, np.ndarray) and a.dtype.kind == "i" for a in shown.args)
    pairs = [(numbers_in(trial.result), _expected(trial)) for trial in trials]
    # A constant 0 is the truncation of every small result, and proves nothing.
    return any(a.any() for a, _ in pairs) and all(
        a.shape == e.shape and _is_whole(a) and (np.abs(a - e) < 1).all() for a, e in pairs
    )


def _is_whole(values: np.ndarray) -> bool:
    return bool((values == np.round(values)).all())
