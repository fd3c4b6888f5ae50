"""What a handout holds. test_installing.py installs one."""

import shutil
import zipfile

import pytest

from classroom.course.errors import CourseError
from classroom.publish.handout import released, write_handout
from tests.classroom.secrets import leaks_in


def contents(path):
    with zipfile.ZipFile(path) as archive:
        assert {name.partition("/")[0] for name in archive.namelist()} == {path.stem}
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def test_it_holds_the_chosen_assignments_and_no_secret(course):
    (course.lectures / ".ipynb_checkpoints").mkdir()
    (course.lectures / ".ipynb_checkpoints" / "draft.ipynb").write_text("{}")
    files = contents(write_handout(course, released(course, ["ps1", "ps2"])))
    assert {name.partition("/")[0] for name in files} == {
        *("README.md", "start.py", "pyproject.toml", "requirements.txt", "constraints.txt"),
        *("course", "release", "helpers"),
    }
    assert sum(name.startswith("course/") for name in files) == 11
    assert {"release/ps2/ps2.ipynb", "helpers/exercises/ps2/__init__.py"} < set(files)
    assert [name for name in files if "ps3" in name or "project" in name] == ["pyproject.toml"]
    notebooks = b"".join(content for name, content in files.items() if name.endswith(".ipynb"))
    assert leaks_in(notebooks.decode(), "ps1") == []
    assert b"nbgrader" not in files["requirements.txt"]


def test_each_handout_has_a_folder_of_its_own(course):
    first, same_again = (write_handout(course, ["ps1"]) for _ in range(2))
    shutil.rmtree(course.root / "handouts")
    assert len({first.stem, same_again.stem, write_handout(course, ["ps2"]).stem}) == 3


def test_a_source_notebook_in_release_is_refused(course):
    shutil.copy(course.source / "ps2" / "ps2.ipynb", course.release / "ps2")
    with pytest.raises(CourseError, match="mlcourse release ps2"):
        released(course, None)
