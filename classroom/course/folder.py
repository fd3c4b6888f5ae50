"""A course folder, as its `nbgrader_config.py` describes it.

Nothing here imports nbgrader, which takes seconds.
"""

import dataclasses
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import filelock
from traitlets.config import Config, PyFileConfigLoader

from classroom.course.errors import CourseError
from classroom.course.limits import Limits

CONFIG_FILE = "nbgrader_config.py"
Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config
    config_file: Path

    @classmethod
    def at(cls, folder: Path) -> "Course":
        """The course that `folder` is, or is inside."""
        folder = folder.resolve()
        root = next((f for f in (folder, *folder.parents) if (f / CONFIG_FILE).is_file()), None)
        if root is None:
            raise CourseError(
                f"{folder} is not a course folder: it has no {CONFIG_FILE}. Change to one, or make "
                "one with `mlcourse init DIR`."
            )
        try:
            config = PyFileConfigLoader(CONFIG_FILE, str(root)).load_config()
        except Exception as error:
            raise CourseError(f"{root / CONFIG_FILE} does not run: {error!r}") from error
        if "directory_structure" in config.CourseDirectory:
            raise CourseError(
                f"{CONFIG_FILE} sets CourseDirectory.directory_structure. mlcourse works only with "
                "nbgrader's usual layout, <step>/<student>/<assignment>."
            )
        return cls(root / config.CourseDirectory.get("root", "."), config, root / CONFIG_FILE)

    @classmethod
    def here(cls) -> "Course":
        return cls.at(Path.cwd())

    def _folder(self, step: str) -> Path:
        return self.root / self.config.CourseDirectory.get(f"{step}_directory", step)

    @property
    def source(self) -> Path:
        return self._folder("source")

    @property
    def release(self) -> Path:
        return self._folder("release")

    @property
    def submitted(self) -> Path:
        return self._folder("submitted")

    @property
    def autograded(self) -> Path:
        return self._folder("autograded")

    @property
    def feedback(self) -> Path:
        return self._folder("feedback")

    @property
    def lectures(self) -> Path:
        return self.root / "course"

    @property
    def superseded(self) -> Path:
        """Every upload that no longer counts, as `<student>/<assignment>/<number>/`."""
        return self.root / "superseded"

    @property
    def work(self) -> Path:
        """Locks, caches and half-built things."""
        folder = self.root / ".mlcourse"
        folder.mkdir(exist_ok=True)
        return folder

    @property
    def id(self) -> str:
        return self.config.CourseDirectory.get("course_id") or "default_course"

    @property
    def db_url(self) -> str:
        default = f"sqlite:///{quote(str(self.root / 'gradebook.db'))}"
        return self.config.CourseDirectory.get("db_url", default)

    @cached_property
    def limits(self) -> Limits:
        return self.settings("Grader", Limits)

    def students_may_edit(self, assignment: str) -> tuple[str, ...]:
        return tuple(self.config.Autograde.get("exclude_overwriting", {}).get(assignment, ()))

    @property
    def ignored(self) -> list[str]:
        """Patterns of file names that are no part of an assignment or a submission."""
        default = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
        return self.config.CourseDirectory.get("ignore", default)

    def settings(self, section: str, kind: type[Settings]) -> Settings:
        """A dataclass filled in from `c.<section>.<field> = ...` lines of the configuration."""
        given: dict[str, Any] = dict(self.config[section])
        known = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
        for name in sorted(given.keys() - known):
            raise CourseError(
                f"{CONFIG_FILE}: c.{section}.{name} is no setting. There are: {', '.join(known)}."
            )
        try:
            return kind(**given)
        except (TypeError, ValueError) as error:
            raise CourseError(f"{CONFIG_FILE}, c.{section}: {error}") from error

    def assignments(self) -> list[str]:
        """The folders of `source/` that hold a notebook, with ps2 before ps10 and project."""
        names = {path.parent.name for path in self.source.glob("[!.]*/*.ipynb")}
        return sorted(names, key=lambda name: (len(name), name))

    def require_assignment(self, name: str) -> None:
        if name not in self.assignments():
            known = ", ".join(self.assignments()) or "none"
            raise CourseError(
                f"There is no assignment {name!r} in {self.source}. There are: {known}."
            )

    def submitters(self, assignment: str) -> list[str]:
        """The students who have a folder in `submitted/` for this assignment."""
        names = os.listdir(self.submitted) if self.submitted.is_dir() else []  # noqa: PTH208
        folder = str(self.submitted)
        return sorted(
            name
            for name in names
            if name[0] != "." and os.path.isdir(f"{folder}/{name}/{assignment}")  # noqa: PTH112
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands from changing the course. A killed holder leaves no lock behind."""
        lock = filelock.FileLock(self.work / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            raise CourseError(
                "Another mlcourse command is changing this course. Run this one again when it has "
                "finished."
            ) from None
        try:
            yield
        finally:
            lock.release()
