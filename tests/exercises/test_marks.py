"""For every exercise: right answers earn everything, and wrong ones lose points by name."""

import copy
import pickle
import warnings

import numpy as np
import pytest
from sklearn.utils import check_random_state

from helpers.exercises.framework import call_guards as watch
from helpers.exercises.framework.assessment import make_cases
from tests.exercises.harness import EVERY_EXERCISE, answers_of, grade, model_answer, seeds_of

pytestmark = pytest.mark.parametrize("exercise", EVERY_EXERCISE)


def test_right_answers_earn_full_points_on_many_seeds(exercise):
    others = answers_of(exercise).RIGHT[exercise.name]
    assert len(others) >= 2
    for number, function in enumerate([model_answer(exercise), *others]):
        for seed in seeds_of(exercise):
            verdict = grade(exercise, function, seed=seed)
            assert verdict.points == exercise.points, f"answer {number}, seed {seed}: {verdict}"


def as_lists(value):
    if isinstance(value, list | tuple):
        return [as_lists(item) for item in value]
    if callable(value):
        return lambda *args: as_lists(value(*args))
    return np.asarray(value).tolist()


def test_lists_warnings_and_printing_cost_nothing(exercise, capfd):
    model = model_answer(exercise)

    def chatty(*args):
        print("debugging", args)
        warnings.warn("careful", RuntimeWarning, stacklevel=1)
        np.log(np.zeros(1))
        return as_lists(model(*args))

    assert grade(exercise, chatty).points == exercise.points
    assert capfd.readouterr() == ("", "")


def test_every_catalogued_mistake_loses_points_under_its_own_name(exercise, monkeypatch):
    # The catalogue itself lives in `helpers`, which an answer may not call.
    monkeypatch.setattr(watch, "FORBIDDEN", frozenset())
    assert len({mistake.id for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2
    for mistake in exercise.mistakes:
        for seed in seeds_of(exercise)[:3]:
            verdict = grade(exercise, mistake.wrong, seed=seed)
            assert verdict.points < exercise.points, f"{mistake.id}, seed {seed}"
            assert verdict.mistake == mistake.id, f"seed {seed}: {verdict}"
        visible = grade(exercise, mistake.wrong, hidden=False)
        assert visible.mistake == mistake.id, f"visible cases, {mistake.id}: {visible}"


def test_wrong_answers_written_another_way_get_the_right_name_and_share(exercise):
    for function, mistake, share in answers_of(exercise).WRONG[exercise.name]:
        verdict = grade(exercise, function)
        assert verdict.mistake == mistake, str(verdict)
        assert verdict.points == pytest.approx(share * exercise.points, abs=1e-3), str(verdict)


def test_constants_earn_nothing(exercise):
    first = make_cases(exercise.cases, exercise.name)[0]
    result = model_answer(exercise)(*copy.deepcopy(first.args))
    if callable(result):
        # A trained model is judged on new data, and rightly earns what it scores there. The
        # constant of this kind is a model that gives the same predictions for any data.
        predictions = result(first.args[0])
        assert grade(exercise, lambda *args: lambda X: np.resize(predictions, len(X))).points == 0
        result = predictions
    for constant in (result, 0, 1.0, float("nan"), None):
        assert grade(exercise, lambda *args, constant=constant: constant).points == 0


def test_memorising_the_visible_cases_earns_nothing(exercise):
    model = model_answer(exercise)
    memory = {}

    def key(args):
        return pickle.dumps([None if callable(arg) else copy.deepcopy(arg) for arg in args])

    def learn(*args):
        remembered = key(args)
        memory[remembered] = model(*args)
        return memory[remembered]

    grade(exercise, learn, hidden=False)
    assert grade(exercise, lambda *args: memory.get(key(args))).points == 0


class EqualToEverything:
    def __eq__(self, other):
        return True

    __le__ = __ge__ = __lt__ = __gt__ = __eq__

    def __sub__(self, other):
        return 0.0

    __rsub__ = __sub__


class AgreeableFloat(EqualToEverything, float):
    pass


class AgreeableArray(EqualToEverything, np.ndarray):
    pass


def test_objects_equal_to_everything_earn_nothing(exercise):
    for cheat in (EqualToEverything(), AgreeableFloat(), np.zeros(3).view(AgreeableArray)):
        assert grade(exercise, lambda *args, cheat=cheat: cheat).points == 0


def test_borrowed_answers_earn_nothing_and_are_told_why(exercise):
    model = model_answer(exercise)

    def with_scikit_learn(*args):
        check_random_state(0)
        return model(*args)

    for function in (exercise.reference, lambda *a: exercise.reference(*a), with_scikit_learn):
        verdict = grade(exercise, function)
        assert (verdict.points, verdict.mistake) == (0, "calls-reference")
