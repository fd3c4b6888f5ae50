"""What a handout holds. test_installing.py installs one."""

import shutil
import sys
import zipfile

import pytest

from classroom.course.errors import CourseError
from classroom.course.notebooks import notebook_bytes
from classroom.publish.handout import write_handout
from classroom.publish.release import release
from tests.classroom.courses import edit_source, mlcourse, snapshot
from tests.classroom.publish.environments import call
from tests.classroom.secrets import leaks_in
from tests.exercises.harness import ASSIGNMENTS


def handout(course, *assignments):
    mlcourse(course, "handout", *assignments)
    return max((course.root / "handouts").iterdir())


def contents(path):
    with zipfile.ZipFile(path) as archive:
        assert {name.partition("/")[0] for name in archive.namelist()} == {path.stem}
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def test_it_holds_the_chosen_assignments_and_no_secret(course):
    (course.lectures / ".ipynb_checkpoints").mkdir()
    (course.lectures / ".ipynb_checkpoints" / "draft.ipynb").write_text("{}")
    files = contents(handout(course, "ps1", "ps2"))
    assert {name.partition("/")[0] for name in files} == {
        *("README.md", "start.py", "pyproject.toml", "requirements.txt", "constraints.txt"),
        *("course", "release", "helpers"),
    }
    assert (
        sum(name.startswith("course/") for name in files) == 12 and "course/primer.ipynb" in files
    )
    assert {"release/ps2/ps2.ipynb", "helpers/exercises/ps2/__init__.py"} < set(files)
    assert [name for name in files if "ps3" in name or "project" in name] == ["pyproject.toml"]
    notebooks = b"".join(content for name, content in files.items() if name.endswith(".ipynb"))
    assert leaks_in(notebooks.decode(), "ps1") == []
    assert b"nbgrader" not in files["requirements.txt"]


def test_each_handout_has_a_folder_of_its_own(course):
    first, same_again = (handout(course, "ps1") for _ in range(2))
    shutil.rmtree(course.root / "handouts")
    assert len({first.stem, same_again.stem, handout(course, "ps2").stem}) == 3


def test_what_was_tried_in_release_stays_behind(course, paper, repository):
    (course.release / "ps1" / "ps1.ipynb").write_bytes(notebook_bytes(paper.filled_in(paper.model)))
    shutil.copy(course.source / "ps1" / "ps1.ipynb", course.release / "ps1" / "solved.ipynb")
    before = snapshot(course.release)
    files = contents(handout(course, "ps1"))
    blank = (repository / "release" / "ps1" / "ps1.ipynb").read_bytes()
    assert {n: c for n, c in files.items() if "release/" in n} == {"release/ps1/ps1.ipynb": blank}
    assert snapshot(course.release) == before


def test_it_follows_the_source_once_that_is_verified(course):
    edit_source(course, "rule of thumb", "rough guide")
    assert b"rough guide" in contents(handout(course, "ps1"))["release/ps1/ps1.ipynb"]
    edit_source(course, "rough guide", "guess")
    edit_source(course, "np.mean(errors**2)", "np.sum(errors**2)")
    with pytest.raises(CourseError, match="earns 0 of 2 points"):
        handout(course, "ps1")


def test_a_file_taken_out_of_release_stays_out_and_a_changed_one_is_refused(course):
    for name in ("held_out.csv", "starter.py"):
        (course.source / "ps1" / name).write_text("# given")
    mlcourse(course, "grade", "ps1")
    assert not (course.release / "ps1" / "starter.py").exists()
    release(course, "ps1", thorough=False)
    (course.release / "ps1" / "held_out.csv").unlink()
    names = {name for name in contents(handout(course, "ps1")) if name.startswith("release/")}
    assert names == {"release/ps1/ps1.ipynb", "release/ps1/starter.py"}
    (course.release / "ps1" / "starter.py").write_text("# solved")
    with pytest.raises(CourseError, match=r"starter\.py is not as it is in source/"):
        handout(course, "ps1")


def test_it_carries_no_lecturers_note(course):
    files = contents(handout(course, "ps1"))
    lectures = [c for name, c in files.items() if name.startswith(("course/0", "course/1"))]
    assert len(lectures) == 11
    assert all(b"**Predict.**" in c and b"Lecturer's note.**" not in c for c in lectures)


@pytest.mark.parametrize("chosen", ["--lectures-only", *ASSIGNMENTS[1:]])
def test_it_works_whichever_assignments_it_holds(course, chosen, tmp_path):
    versions = {} if chosen.startswith("-") else {chosen: {}}
    shutil.unpack_archive(archive := write_handout(course, versions), tmp_path)
    code = (
        "import helpers.exercises, importlib, pkgutil\n"
        "for module in pkgutil.walk_packages(helpers.exercises.__path__, 'helpers.exercises.'):\n"
        "    importlib.import_module(module.name)\n"
        "def mse(y, p): return ((y - p) ** 2).mean()\n"
        "print(helpers.__file__, helpers.exercises.check(mse))"
    )
    said = call(tmp_path / archive.stem, sys.executable, "-c", code)
    assert archive.stem in said and said.endswith(" 2.0\n")
