"""A slip costs once: an answer that fails only through another is judged with a right one."""

import pytest

from classroom.course.cell_code import analyse
from helpers.exercises.framework.lookup import exercises_of
from tests.exercises.harness import ASSIGNMENT_OF, cell_source, model_namespace

SUM = "def mse(y, p): return np.sum((y - p) ** 2)\n"
BLANK = "def {}(*args): raise NotImplementedError\n"


def verdict(assignment, source, name):
    namespace = model_namespace(assignment)
    exec(source, namespace)
    return eval(f"check({name})", namespace).verdict


CALLS = [
    pytest.param(exercise, other, id=f"{exercise.name}-{other.name}")
    for exercise, assignment in ASSIGNMENT_OF.items()
    for other in exercises_of(assignment)
    if other is not exercise and other.name in analyse(cell_source(assignment, exercise.name)).reads
]


@pytest.mark.parametrize(("exercise", "other"), CALLS)
def test_each_model_answer_survives_a_slip_in_what_it_calls(exercise, other):
    found = verdict(ASSIGNMENT_OF[exercise], f"def {other.name}(*args): return None", exercise.name)
    assert found.points == exercise.points
    assert f"`{exercise.name}` is right, once `{other.name}` is mended" in found.message


def test_the_slip_itself_still_costs():
    assert verdict("ps1", SUM, "mse").points == 0


def test_a_slip_is_followed_through_a_second_answer_and_only_its_source_is_named():
    r2 = "def r2(y, p): return 1 - rmse(y, p) ** 2 / np.var(y)"
    assert "is right, once `mse` is mended" in verdict("ps1", SUM + r2, "r2").message


def test_a_supplied_mse_takes_one_number_as_the_prediction():
    r2 = "def r2(y, p): return 1 - mse(y, p) / mse(y, y.mean())"
    assert verdict("ps1", "def mse(y, p): return abs(y - p).mean()\n" + r2, "r2").points == 2


def test_a_second_mistake_of_its_own_is_named():
    found = verdict("ps1", SUM + "def rmse(y, p): return mse(y, p)", "rmse")
    assert (found.points, found.mistake) == (0, "root-missing")
    assert found.message.startswith("Even once `mse` is mended, `rmse`")


@pytest.mark.parametrize(
    ("assignment", "source", "names"),
    [
        ("ps1", SUM + BLANK.format("rmse"), ["rmse"]),
        ("ps1", BLANK.format("mse"), ["mse", "rmse", "r2"]),
        ("ps1", "def mse(y, p): return rmse(y, p) ** 2", ["mse", "rmse"]),
        (
            "ps1",
            "square = lambda y, p: rmse(y, p) ** 2\nmse = lambda *a: square(*a)",
            ["mse", "rmse"],
        ),
        ("ps1", "def mae(y, p): return 0\ndef rmse(y, p): return mae(y, p)", ["rmse"]),
        *(
            ("ps6", f"{net}\ndef fit_lasso(X, y, lam): return fit_elastic_net(X, y, lam, 0)", names)
            for names in [["fit_lasso", "fit_elastic_net"]]
            for net in (
                BLANK.format("fit_elastic_net"),
                "def fit_elastic_net(*args): pass",
                "def fit_elastic_net(X, y, a, b): return fit_lasso(X, y, a)",
            )
        ),
    ],
)
def test_no_idea_of_ones_own_earns_nothing(assignment, source, names):
    assert [verdict(assignment, source, name).points for name in names] == [0] * len(names)


@pytest.mark.parametrize("exercise", ASSIGNMENT_OF, ids=lambda exercise: exercise.name)
def test_an_exercise_builds_only_on_earlier_ones_and_is_more_than_any_of_them(exercise):
    order = exercises_of(assignment := ASSIGNMENT_OF[exercise])
    for other in exercise.builds_on:
        assert order.index(other) < order.index(exercise)
        handed_on = f"def {exercise.name}(*a): return {other.name}(*a[: {len(other.parameters)}])"
        source = f"def {other.name}(*args): pass\n{handed_on}"
        assert verdict(assignment, source, exercise.name).points == 0
