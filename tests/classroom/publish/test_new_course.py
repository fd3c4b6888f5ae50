"""What a new folder has of its own, and the version's name."""

import re
import subprocess
import sys
import zipfile

from classroom import __version__
from classroom.course.folder import Course
from classroom.course.notebooks import read_notebook
from classroom.publish.handout import write_handout
from classroom.publish.new_course import init_course
from classroom.publish.project_secret import PROJECT, has_published_secret, secret_in
from tests.classroom.courses import mlcourse


def test_each_folder_has_a_fresh_secret_that_stands_only_in_the_source(tmp_path, repository):
    folders = [tmp_path / "a", tmp_path / "b"]
    for folder in folders:
        init_course(folder)
    found = [secret_in(read_notebook(folder / PROJECT)) for folder in [*folders, repository]]
    assert len(set(found)) == 3
    assert has_published_secret((repository / PROJECT).read_bytes())
    secret = re.fullmatch(r'secret="([0-9a-f]{32})"', found[0])[1].encode()
    files = (path for path in folders[0].rglob("*") if path.is_file())
    assert [path for path in files if secret in path.read_bytes()] == [folders[0] / PROJECT]


def test_the_command_names_its_version(tmp_path):
    init_course(tmp_path)
    assert mlcourse(Course.at(tmp_path), "--version") == f"mlcourse {__version__}\n"


def test_neither_a_handout_nor_a_new_folder_needs_the_merging_library(tmp_path):
    code = "import sys, pathlib, classroom.cli, classroom.publish.new_course as n\n"
    code += "n.init_course(pathlib.Path('new')); print('nbdime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split() == [b"False"]
    with zipfile.ZipFile(write_handout(Course.at(tmp_path / "new"), {})) as archive:
        naming = [name for name in archive.namelist() if b"nbdime" in archive.read(name)]
    # A constraint installs nothing.
    assert [name.split("/")[-1] for name in naming] == ["constraints.txt"]
