"""A handout's pinned libraries have wheels for every computer that the manual names."""

import shutil
import sys

import pytest

from classroom.publish.handout import write_handout
from tests.classroom.courses import copy_course
from tests.classroom.publish.environments import call

pytestmark = pytest.mark.slow
PLATFORMS = [
    f"{processor}-{system}"
    for processor in ("x86_64", "aarch64")
    for system in ("pc-windows-msvc", "apple-darwin", "manylinux_2_28")
]
COMPUTERS = [
    (platform, f"3.{minor}")
    for platform in PLATFORMS
    for minor in range(12 if platform == "aarch64-pc-windows-msvc" else 11, 15)
]


@pytest.fixture(scope="module")
def folder(released_course, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("wheels")
    archive = write_handout(copy_course(released_course, scratch / "course"), {})
    shutil.unpack_archive(archive, scratch)
    requirements = scratch / archive.stem / "requirements.txt"
    requirements.write_text(requirements.read_text().replace("-e .\n", ""))
    return requirements.parent


@pytest.mark.parametrize(("platform", "python"), COMPUTERS)
def test_nothing_needs_a_compiler(folder, platform, python):
    target = "--python-platform", platform, "--python-version", python, "--only-binary", ":all:"
    resolved = call(
        folder, sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", *target
    )
    assert "jupyterlab==" in resolved and "anywidget==" in resolved
