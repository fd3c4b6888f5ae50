"""The hidden cases of ps1 to ps3 reach what the texts state, and spring no surprise."""

import numpy as np
import pytest

from helpers.exercises.framework.assessment import cases_of, make_cases
from helpers.exercises.framework.lookup import exercises_of
from tests.exercises.harness import ASSIGNMENT_OF, cell_source, hidden_of

EXERCISES = {e.name: e for name in ("ps1", "ps2", "ps3") for e in exercises_of(name)}


def oddities(exercise, case):
    """What can trip an answer whose formula is right."""
    if case.edge:
        yield case.description
    for name, value in zip(exercise.parameters, case.args, strict=False):
        if isinstance(value, np.ndarray | list) and len(value) < 2:
            yield f"{name} has length {len(value)}"
        if isinstance(value, np.ndarray | float | int) and np.size(value) and not np.any(value):
            yield f"{name} is 0"
        if isinstance(value, np.ndarray) and value.ndim == 2 and len(value) < value.shape[1]:
            yield f"{name} is wide"
    if "i" in (kinds := [a.dtype.kind for a in case.args if isinstance(a, np.ndarray)]):
        yield f"arrays of the kinds {kinds}"


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_what_is_odd_in_a_hidden_case_is_met_in_a_visible_one_and_costs_as_much(exercise):
    met = {(hidden, edge): set() for hidden in (False, True) for edge in (False, True)}
    for case, hidden in cases_of(exercise, hidden_of(exercise)):
        met[hidden, case.edge] |= set(oddities(exercise, case))
    assert not met[True, False] - met[False, False]
    assert not met[True, True] - met[False, False] - met[False, True]


def hidden_arguments(name):
    return [case.args for case in make_cases(hidden_of(EXERCISES[name]), f"hidden {name}")]


def largest_margin(w, X, y, lam):
    return np.abs(X @ w).max()


def is_at_every_limit(X, y, lam):
    return X.shape == (500, 30) and np.linalg.cond(X.T @ X) > 950


# What the text says, and what a case that reaches it looks like.
LIMITS = [
    ("r2", "may be negative", lambda y, p: np.mean((y - p) ** 2) > 5 * np.var(y)),
    ("fit_line", "near 10⁸", lambda x, y: x.min() >= 1e8 and np.ptp(x) <= 10),
    ("fit_least_squares", "about 10⁹", lambda X, y: 9e8 < np.linalg.cond(X) < 1.1e9),
    ("fit_least_squares", "repeated", lambda X, y: np.unique(X, axis=1).shape != X.shape),
    ("estimate_gravity", "three different times", lambda t, h: len(set(t)) == 3 < len(t)),
    ("estimate_gravity", "be in order", lambda t, h: (np.diff(t) < 0).any()),
    ("numerical_gradient", "even when it is large", lambda f, w, eps: eps > 1),
    ("momentum", r"0 \le \beta", lambda *args: args[3] == 0),
    ("momentum", r"\beta < 1", lambda *args: args[3] >= 0.99),
    ("minibatches", "exceeds `n`", lambda n, size, rng: size > n),
    ("sgd", "a row twice", lambda *args: any(len(set(b)) < len(b) for b in args[4])),
    ("svrg", "from 1 up", lambda *args: any(len(epoch) == 1 for epoch in args[4])),
    ("sigmoid", "as large as 10⁴", lambda z: min(z.max(), -z.min()) > 9000),
    ("logistic_loss", "as large as 10⁴", lambda m: min(m.max(), -m.min()) > 9000),
    ("logistic_objective", "as large as 10⁴", lambda *args: largest_margin(*args) > 8800),
    ("logistic_gradient", "as large as 10⁴", lambda *args: largest_margin(*args) > 8800),
    ("logistic_hessian", "as large as 10⁴", lambda *args: largest_margin(*args) > 8800),
    ("fit_logistic", "limits at once", is_at_every_limit),
    ("fit_logistic", "d < n", lambda X, y, lam: X.shape == (31, 30) and lam == 1e-3),
    ("fit_logistic", r"\lambda \le 1", lambda X, y, lam: lam == 1),
]


@pytest.mark.parametrize(("name", "words", "reaches"), LIMITS, ids=[row[0] for row in LIMITS])
def test_a_hidden_case_reaches_each_stated_limit(name, words, reaches):
    assert words in cell_source(ASSIGNMENT_OF[EXERCISES[name]], f"about_{name}")
    assert any(reaches(*args) for args in hidden_arguments(name))


@pytest.mark.parametrize("name", ["gradient_descent", "momentum", "newton", "sgd", "svrg"])
def test_each_solver_meets_a_hidden_path_that_rests_and_one_that_blows_up(name):
    paths = [EXERCISES[name].reference(*args) for args in hidden_arguments(name)]
    assert any(len(path) > 2 and np.allclose(path[-2], path[-1], 0, 1e-12) for path in paths)
    assert any(np.abs(path[-1]).max() > 1000 * np.abs(path[0]).max() for path in paths)
