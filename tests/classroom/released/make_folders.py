"""Runs `mlcourse init` as the commits did that recorded no version, and keeps what it wrote.

    python -m tests.classroom.released.make_folders

The folders go to an archive for the tests, and their outlines into the package for `upgrade`.
"""

import gzip
import io
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from classroom.publish.new_course import files_given
from classroom.publish.upgrading.outlines import outline_of
from classroom.publish.upgrading.record import UNRECORDED

ARCHIVE = Path(__file__).resolve().with_name("new-folders.tar.xz")
COMMITS = ("e8f348a", "f21c983")


def outlines_in(parent):
    """By file first, so that gzip sees a file's versions together."""
    outlines = {}
    for commit in COMMITS:
        for path, content in sorted(files_given(parent / commit).items()):
            outlines.setdefault(path, {})[commit] = outline_of(path, content)
    return outlines


def init_as(commit, folder):
    with tempfile.TemporaryDirectory() as code:
        checkout = subprocess.check_output(["git", "archive", commit])
        with tarfile.open(fileobj=io.BytesIO(checkout)) as archive:
            archive.extractall(code, filter="data")
        subprocess.run([sys.executable, "-m", "classroom", "init", folder], cwd=code, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as parent, tarfile.open(ARCHIVE, "w:xz") as archive:
        for commit in COMMITS:
            init_as(commit, Path(parent, commit))
            archive.add(Path(parent, commit), commit)
        text = json.dumps(outlines_in(Path(parent)), separators=(",", ":"))
        UNRECORDED.write_bytes(gzip.compress(text.encode(), mtime=0))
