"""The summary in a student's notebook says what the grader says."""

from collections import Counter

import pytest

from tests.classroom.grading.agreement import disagreements
from tests.classroom.grading.habits import HABITS, habits_of
from tests.exercises.harness import ASSIGNMENTS


def test_each_notebook_has_several_habits_and_each_habit_is_common():
    chosen = [habits_of(seed) for seed in range(1000)]
    counts = Counter(name for names in chosen for name in names)
    assert min(map(len, chosen)) >= 3 and min(counts[name] for name in HABITS) >= 100


@pytest.mark.slow
@pytest.mark.parametrize(("place", "assignment"), list(enumerate(ASSIGNMENTS)))
def test_on_simulated_notebooks(place, assignment, tmp_path):
    seeds = range(place, 14, len(ASSIGNMENTS))
    assert list(disagreements(tmp_path / "course", assignment, seeds)) == []
