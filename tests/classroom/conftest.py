import tarfile
from pathlib import Path

import pytest

from classroom.course.folder import Course
from classroom.publish.new_course import init_course
from classroom.publish.release import release
from classroom.simulation.students import Paper
from tests.classroom.courses import copy_course


@pytest.fixture(scope="session")
def released_course(tmp_path_factory):
    """A course with ps1 released and no students. Shared: copy it before you change it."""
    folder = tmp_path_factory.mktemp("released") / "course"
    init_course(folder)
    release(Course.at(folder), "ps1", thorough=False)
    return Course.at(folder)


@pytest.fixture
def course(released_course, tmp_path):
    """A test's own copy of `released_course`, in a folder with an awkward name."""
    return copy_course(released_course, tmp_path / "cours d'été")


@pytest.fixture(scope="session")
def paper(released_course):
    """ps1, with right and wrong answers to fill it in with."""
    return Paper(released_course.root, "ps1")


@pytest.fixture
def stored_term(tmp_path):
    """A term as commit e8f348a stored it. `released/make_term.py` says what it holds."""
    with tarfile.open(Path(__file__).parent / "released" / "term-e8f348a.tar.xz") as archive:
        archive.extractall(tmp_path / "term", filter="data")
    return Course.at(tmp_path / "term")
