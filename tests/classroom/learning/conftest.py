import pytest

from tests.classroom.courses import copy_course, grade, submit
from tests.classroom.learning.work import answers


@pytest.fixture(scope="session")
def graded_course(released_course, paper, tmp_path_factory):
    """Three simulated students, of whom two share their mistakes. Copy it before you change it."""
    course = copy_course(released_course, tmp_path_factory.mktemp("graded") / "course")
    for student, given in [("ada", answers(paper)), ("bob", answers(paper)), ("cyd", paper.model)]:
        submit(course, student, paper.filled_in(given))
    grade(course, jobs=1)
    return course
