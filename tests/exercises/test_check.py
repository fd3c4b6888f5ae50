"""`check` as a student meets it."""

import io
import logging
import os
import sys

import numpy as np
import pytest
import scipy.stats

from helpers.exercises import Case, check, hidden_cases, ready, summary, try_out
from helpers.exercises.first_check import MSE
from helpers.exercises.framework.assessment import assess
from helpers.exercises.framework.observing import LocalAnswer
from helpers.exercises.framework.verdict import Verdict


def run(source):
    """Run a cell, and return its last line's value."""
    *body, last = source.strip().split("\n")
    namespace = {
        "__name__": "__main__",
        "np": np,
        "check": check,
        "ready": ready,
        "summary": summary,
    }
    exec("\n".join(body), namespace)
    return eval(last, namespace)


def test_nbgrader_reads_a_plain_number(capsys):
    points = run("def mse(y, p): return np.mean((y - p) ** 2)\ncheck(mse)")
    assert isinstance(points, float) and repr(points) == "2.0"
    assert capsys.readouterr().out == "✓ `mse` passes every visible case.\n"


def test_a_failure_shows_the_input_both_results_and_the_mistake(capsys):
    run("def mse(y, p): return np.sum((y - p) ** 2)\ncheck(mse)")
    shown = " ".join(capsys.readouterr().out.split())
    assert "does not divide by their number" in shown and "See lecture 2" in shown
    assert (
        "y = [1., 2., 6.] y_pred = [2. , 2.5, 3. ] expected 3.41666667 your result 10.25" in shown
    )


def test_an_exception_is_shown_at_the_students_line():
    def mse(y, y_pred):
        errors = y - y_pred
        return np.dot(errors, errors[1:])

    verdict = check(mse).verdict
    label, line = verdict.example[-1]
    assert (verdict.mistake, line) == (None, "return np.dot(errors, errors[1:])")
    assert label.endswith("in mse") and "ValueError: shapes" in dict(verdict.example)["error"]


@pytest.mark.parametrize("error", [SystemExit, RecursionError, MemoryError])
def test_it_never_raises(error):
    def mse(y, y_pred):
        raise error

    assert check(mse) == 0


@pytest.mark.parametrize("thing", [3.5, None, len, "mse"])
def test_something_that_is_no_exercise_earns_nothing(thing):
    assert check(thing) == 0


def test_an_alias_is_checked_as_the_name_in_the_call():
    points = run("def mse(y, p): return np.mean((y - p) ** 2)\nmae = mse\ncheck(mae)")
    assert (points, points.verdict.exercise) == (0, "mae")


def test_nothing_reaches_standard_error(capfd):
    logger = logging.Logger("student")
    logger.addHandler(logging.StreamHandler(sys.stderr))

    def mse(y, y_pred):
        os.write(2, b"from a C library")
        print("from Python", file=sys.stderr)
        logger.error("from a logger")
        return np.mean((y - y_pred) ** 2)

    assert check(mse) == 2
    assert capfd.readouterr().err == ""


def test_a_hidden_case_is_described_but_never_shown():
    def mse(y, y_pred):
        if len(y) == 2:
            raise ValueError(y)
        return np.mean((y - y_pred) ** 2)

    secret = np.array([31415.0, 27182.0])
    hidden_cases("mse")(lambda rng: [Case("two examples", secret, secret + 1)])
    verdict = check(mse).verdict
    assert "a hidden case: two examples" in verdict.message
    assert "31415" not in str(verdict._repr_mimebundle_())
    assert check(mse) == 2  # They counted for one check only.


def test_an_endless_loop_or_generator_is_stopped():
    def spins(y, y_pred):
        while True:
            pass

    for function in (spins, lambda y, y_pred: iter(int, 1)):
        verdict = assess(MSE, LocalAnswer(function), call_seconds=0.1)
        assert (verdict.points, verdict.mistake) == (0, "over-limit")


def test_importing_a_forbidden_library_is_not_using_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "sklearn.isotonic", raising=False)

    def mse(y, y_pred):
        import sklearn.isotonic  # noqa: F401

        scipy.stats.gamma.fit([1.0, 2.0, 4.0], floc=0)  # It uses scipy.optimize inside.
        return np.mean((y - y_pred) ** 2)

    assert check(mse) == 2


def test_a_borrowed_function_is_noticed_through_a_wrapper():
    source = """
import functools, scipy.optimize, sklearn.metrics
mse = functools.partial(sklearn.metrics.mean_squared_error)
def mae(y, p): return scipy.optimize.brentq(lambda v: v - np.mean(abs(y - p)), -1, 1e3)
check(mse).verdict.mistake, check(mae).verdict.mistake
"""
    assert run(source) == ("calls-reference", "calls-reference")


def test_an_unfinished_helper_is_named():
    source = "def mse(y, p): raise NotImplementedError\ndef rmse(y, p): return mse(y, p) ** 0.5\n"
    assert "needs `mse`" in run(source + "check(rmse)").verdict.message


def test_a_function_that_calls_a_wrong_one_which_it_does_not_build_on_is_told_so():
    source = "def mse(y, p): return np.sum((y - p) ** 2)\n"
    verdict = run(source + "def mae(y, p): return mse(abs(y - p) ** 0.5, 0)\ncheck(mae)").verdict
    assert (verdict.points, verdict.mistake) == (0, "earlier-mistake")
    assert "calls `mse`, which fails its own check" in verdict.message


def test_what_an_answer_printed_is_shown_but_never_beside_hidden_cases():
    def mse(y, y_pred):
        print("y is", y, *["more"] * 10_000, sep="\n")
        return np.mean((y - y_pred) ** 2)

    printed = dict(check(mse).verdict.example)["it printed"]
    assert printed.startswith("y is\n[1. 2. 6.]") and len(printed) < 100
    hidden_cases("mse")(lambda rng: [Case("one example", np.ones(1), np.ones(1))])
    assert check(mse).verdict.example == ()


def test_it_prints_where_there_is_no_tick(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert run("def mse(y, p): return np.mean((y - p) ** 2)\ncheck(mse)") == 2


def confusion(y, p):
    return [np.sum((y == truth) & (p == said)) for said in (1, -1) for truth in (1, -1)]


def test_slips_that_any_function_can_have_are_named():
    def r2(y, p):
        return 1 - np.sum((y - p) ** 2) / (np.sum((y - y.mean()) ** 2) + 1e-8)

    def mae(y, p):  # noqa: RET503
        total = 0
        for error in y - p:
            total += abs(error)
            return total / len(y)

    def rmse(y, p):
        if y.min() < 0:
            print("negative!")
            return None
        return np.mean((y - p) ** 2) ** 0.5

    def best_threshold(y, scores, cost_fp, cost_fn):
        def cost(t):
            _, fp, fn, _ = confusion(y, scores > t)
            return cost_fp * fp + cost_fn * fn

        return min([-np.inf, *scores], key=cost)

    verdicts = [check(f).verdict for f in (r2, mae, rmse, best_threshold)]
    assert [v.mistake for v in verdicts] == [
        *("epsilon-in-denominator", "return-in-loop", "returns-none", "booleans-for-labels")
    ]
    assert "`None` for this one" in verdicts[2].message


def test_a_faulty_hidden_case_does_not_make_the_check_raise():
    points = run(
        "from helpers.exercises import Case, hidden_cases\n"
        "hidden_cases('mse')(lambda rng: [Case('no arguments')])\n"
        "def mse(y=0, p=1): return np.mean((y - p) ** 2)\ncheck(mse)"
    )
    assert points == 0 and "tell your instructor" in points.verdict.message


def test_a_students_text_stays_text_in_html():
    def mse(y, y_pred):
        raise ValueError("<script>alert(1)</script>")

    verdict = check(mse).verdict
    assert "<script>" not in verdict.to_html() and "&lt;script&gt;" in verdict.to_html()
    assert Verdict.from_record(verdict.to_record()) == verdict


def test_story_cells_and_the_summary_say_what_is_not_done(capsys):
    def plot():
        raise NotImplementedError

    source = (
        "def mse(y, p): return np.mean((y - p) ** 2)\ndef mae(y, p): raise NotImplementedError\n"
    )
    assert run(source + "ready(mse), ready(mse, mae), summary('ps1')") == (True, False, None)
    try_out(plot)
    shown = capsys.readouterr().out
    assert "waits for mae (not done yet)" in shown and "2 of 17 points" in shown
    assert "plot is not written yet" in shown


def test_a_notebooks_own_exercise_replaces_a_built_in_one_there_and_nowhere_else():
    own = (
        "from helpers.exercises import Case, Exercise, Lesson\n"
        "OWN = Exercise('mse', 5, lambda y: y, lambda rng: [Case('one', 1.0)], Lesson(2, ''))\n"
    )
    assert run(own + "def mse(y): return y\ncheck(mse)") == 5
    assert run("def mse(y, p): return np.mean((y - p) ** 2)\ncheck(mse)") == 2


def test_hidden_cases_stay_in_the_notebook_that_declares_them():
    run("from helpers.exercises import hidden_cases\nhidden_cases('mse')(lambda rng: [])")
    points = run("def mse(y, p): return np.mean((y - p) ** 2)\ncheck(mse)")
    assert not points.verdict.with_hidden


def test_a_name_that_is_not_defined_points_to_the_cells_above():
    answer = {}
    exec("def mse(y, p): return np.mean((y - p) ** 2)", answer)
    message = check(answer["mse"]).verdict.message
    assert message.endswith("run the cells above this one.")
