"""`mlcourse init`: write a ready course folder."""

import shutil
import tempfile
from pathlib import Path

import classroom
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.protection import VERSION_FILE, protect
from classroom.publish.project_secret import give_fresh_secret
from classroom.publish.upgrading.record import Record

_CONTENTS = (
    "course",
    "source",
    "release",
    "autograded/README.md",
    "nbgrader_config.py",
    "term.toml",
)
_LEFT_OUT = shutil.ignore_patterns(".ipynb_checkpoints", "__pycache__")


def shipped_course() -> Path:
    """Where the course's own files are: inside an installed package, or at a checkout's top."""
    package = Path(classroom.__file__).parent
    return package / "shipped" if (package / "shipped").is_dir() else package.parent


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is not empty, and nothing was written. Name a new folder.")


def init_course(folder: Path) -> None:
    require_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as aside:
        for name in _CONTENTS:
            original, copy = shipped_course() / name, Path(aside) / name
            copy.parent.mkdir(exist_ok=True)
            if original.is_dir():
                shutil.copytree(original, copy, ignore=_LEFT_OUT, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(original, copy)
        give_fresh_secret(Path(aside))
        for path in Path(aside).iterdir():
            path.rename(folder / path.name)
    protect(Course.at(folder))
    write_whole(folder / VERSION_FILE, Record.of(files_given(folder)).as_bytes())


def fresh_files() -> dict[str, bytes]:
    """What a folder that was made now would be given."""
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as folder:
        init_course(Path(folder))
        return files_given(Path(folder))


def files_given(new_folder: Path) -> dict[str, bytes]:
    tops = [new_folder / name for name in (*_CONTENTS, ".gitignore")]
    paths = [path for top in tops for path in (top.rglob("*") if top.is_dir() else [top])]
    return {p.relative_to(new_folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}
