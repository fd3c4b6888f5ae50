"""The parts that a handout and a Gradescope bundle share."""

import io
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path

from classroom.course.files import is_stray
from classroom.publish.new_course import shipped_course

NOTEBOOK_PACKAGES = (
    "anywidget", "contourpy", "ipython", "matplotlib", "numpy", "openpyxl", "pandas", "pillow",
    "pooch", "requests", "scikit-learn", "scipy",
)  # fmt: skip


def files_under(folder: Path, prefix: str) -> dict[str, bytes]:
    """A folder's files by their name in a zip, without caches, checkpoints and hidden files."""
    return {
        f"{prefix}{relative.as_posix()}": path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        for relative in [path.relative_to(folder)]
        if not any(part.startswith(".") or part == "__pycache__" for part in relative.parts)
        and not any(map(is_stray, relative.parts))
    }


def pinned_requirements(*lines: str) -> dict[str, bytes]:
    """A requirements file for these lines, held to the versions that the course is tested with."""
    tested = (shipped_course() / "requirements.txt").read_text(encoding="utf-8").splitlines()
    return {
        "requirements.txt": "\n".join(["-c constraints.txt", *lines, ""]).encode(),
        "constraints.txt": "".join(f"{line}\n" for line in tested if "==" in line).encode(),
    }


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
