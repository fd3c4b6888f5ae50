import pytest

from tests.classroom.courses import copy_course
from tests.classroom.term.small_term import new_small_course, write_policy


@pytest.fixture(scope="package")
def small_course(tmp_path_factory):
    """Shared: copy it before you change it."""
    course = new_small_course(tmp_path_factory.mktemp("small") / "course")
    write_policy(course)
    return course


@pytest.fixture
def course(small_course, tmp_path):
    return copy_course(small_course, tmp_path / "cours d'été")
