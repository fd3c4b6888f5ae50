import pytest

from tests.classroom.courses import copy_course, grade, mlcourse
from tests.classroom.marking.classes import canvas_class, collect_from_canvas


@pytest.fixture(scope="package")
def graded_class(released_course, paper, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("marking") / "course")
    students = canvas_class(paper)
    collect_from_canvas(course, students)
    grade(course)
    assert "mlcourse mark ps1" in mlcourse(course, "status")
    return course


@pytest.fixture
def course(graded_class, tmp_path):
    return copy_course(graded_class, tmp_path / "course")
