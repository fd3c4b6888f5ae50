"""The rules that every source notebook follows."""

import json
import re

import pytest

from helpers.exercises.framework.assessment import make_cases
from helpers.exercises.framework.kernel import GIVEN_MARK
from helpers.exercises.framework.lookup import exercises_of
from tests.exercises.harness import ASSIGNMENTS, EVERY_EXERCISE, ROOT, cells_of, hidden_of


def nbgrader(cell):
    return cell["metadata"].get("nbgrader", {})


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_each_exercise_has_its_text_answer_and_check(assignment):
    cells = cells_of(assignment)
    position = {cell["id"]: index for index, cell in enumerate(cells)}
    assert all(nbgrader(cell).get("grade_id", cell["id"]) == cell["id"] for cell in cells)
    for exercise in exercises_of(assignment):
        text, answer, test = cells[position[exercise.name] - 1 : position[exercise.name] + 2]
        assert re.search(rf"`{exercise.name}` \({exercise.points:g} points?\)", text["source"])
        assert "**Example.**" in text["source"]
        assert "<summary>Hint</summary>" in text["source"]
        assert nbgrader(answer)["solution"]
        assert f"def {exercise.name}({', '.join(exercise.parameters[:1])}" in answer["source"]
        assert test["id"] == f"check_{exercise.name}"
        assert nbgrader(test)["points"] == exercise.points
        assert test["source"].startswith("### BEGIN HIDDEN TESTS\n")
        visible = f"from helpers.exercises import check\n\ncheck({exercise.name})"
        assert test["source"].endswith(f"### END HIDDEN TESTS\n{visible}")


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_each_written_question_has_a_model_answer_and_a_rubric(assignment):
    cells = cells_of(assignment)
    marked_by_hand = [
        index
        for index, cell in enumerate(cells)
        if nbgrader(cell).get("grade") and nbgrader(cell).get("solution")
    ]
    assert len(marked_by_hand) in ((1, 2, 3) if assignment == "project" else (2, 3))
    for index in marked_by_hand:
        question, answer = cells[index - 1 : index + 1]
        assert nbgrader(question)["locked"]
        assert "=== BEGIN MARK SCHEME ===" in question["source"]
        assert "BEGIN SOLUTION" in answer["source"]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_grading_runs_only_set_up_answers_and_checks(assignment):
    code = [cell for cell in cells_of(assignment) if cell["cell_type"] == "code"]
    for cell in code:
        needed = (
            cell["id"] == "setup" or nbgrader(cell).get("grade") or nbgrader(cell).get("solution")
        )
        assert bool(needed) != ("skip-grading" in cell["metadata"].get("tags", [])), cell["id"]
        assert cell["outputs"] == []
        is_given = not needed and nbgrader(cell).get("locked", False)
        assert cell["source"].startswith(GIVEN_MARK) == is_given, cell["id"]
    assert code[-1]["source"].endswith(f'\nsummary("{assignment}")')


@pytest.mark.parametrize("exercise", EVERY_EXERCISE)
def test_hidden_cases_include_ordinary_ones(exercise):
    assert any(not case.edge for case in make_cases(hidden_of(exercise), "hidden"))


@pytest.mark.parametrize("exercise", EVERY_EXERCISE)
def test_messages_point_to_sections_that_exist(exercise):
    for lesson in {exercise.lesson, *(mistake.lesson for mistake in exercise.mistakes)}:
        (path,) = (ROOT / "course").glob(f"{lesson.lecture:02d}-*.ipynb")
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        lines = {line for cell in cells for line in "".join(cell["source"]).splitlines()}
        assert f"## {lesson.section}" in lines
