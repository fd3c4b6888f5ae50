"""A case that counts passes does so in the grader's confined process too."""

import pytest

from classroom.publish.release import release
from classroom.simulation.students import Paper
from tests.classroom.courses import grade, marks_of, submit


@pytest.mark.slow
def test_svrg_with_a_full_gradient_in_each_update_earns_half(course):
    release(course, "ps2", thorough=False)
    paper = Paper(course.root, "ps2")
    wasteful = paper.model["svrg"].replace("+ full", "+ mse_gradient(snapshot, X, y)")
    for student, answers in {"right": {}, "wasteful": {"svrg": wasteful}}.items():
        submit(course, student, paper.filled_in(paper.model | answers), "ps2.ipynb", "ps2")
    grade(course, "ps2")
    marks = marks_of(course, "ps2")
    assert (marks["right"].points, marks["wasteful"].points) == (18, 16.5)
    assert "full-gradient-every-update" in [cell.mistake for cell in marks["wasteful"].cells]
