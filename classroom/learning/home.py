"""A learner's own folder, `my-work/`, at the top of a course folder."""

from dataclasses import dataclass
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir

from classroom import __version__
from classroom.course.configuration import CONFIG_FILE
from classroom.course.folder import Course
from classroom.learning.places import HOME, course_root_of
from classroom.publish.new_course import init_course, shipped_course


@dataclass(frozen=True)
class Home:
    """It is laid out as a handout is, so the notebooks' links to each other work."""

    course: Course

    @classmethod
    def for_notebook(cls, file: Path) -> "Home":
        """In the course that holds the file or the working folder, or else in the installed one."""
        root = course_root_of(file) or course_root_of(Path.cwd()) or _installed_course()
        return cls(Course.at(root))

    @classmethod
    def here(cls) -> "Home":
        return cls.for_notebook(Path.cwd())

    @property
    def folder(self) -> Path:
        return self.course.root / HOME

    @property
    def lectures(self) -> Path:
        return self.folder / "course"

    @property
    def assignments(self) -> Path:
        return self.folder / "release"

    @property
    def pages(self) -> Path:
        return self.folder / "pages"

    @property
    def records(self) -> Path:
        return self.folder / ".mlcourse"

    def make(self) -> None:
        """Closed to other accounts, since its pages hold model answers, and to git."""
        if not self.folder.is_dir():
            self.folder.mkdir(mode=0o700)
            (self.folder / ".gitignore").write_text("*\n", encoding="ascii")
        self.records.mkdir(exist_ok=True)


def _installed_course() -> Path:
    """A checkout is a course folder. An installed package is not ours to write in."""
    if (shipped_course() / "pyproject.toml").is_file():
        return shipped_course()
    folder = Path(jupyter_data_dir(), "mlcourse", __version__)
    if not (folder / CONFIG_FILE).is_file():
        init_course(folder)
    return folder
