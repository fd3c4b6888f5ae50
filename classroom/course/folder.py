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
from typing import TypeVar
from urllib.parse import quote

import filelock
from traitlets.config import Config

from classroom.course.configuration import (
    CONFIG_FILE,
    OF_THE_LAYOUT,
    read_config,
    refuse_unsupported,
    setting,
)
from classroom.course.errors import CourseError
from classroom.course.limits import Limits
from classroom.course.markers import Markers

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config
    config_file: Path

    @classmethod
    def at(cls, folder: Path) -> "Course":
        """The course that `folder` is or is inside, or else the one that the account names."""
        folder = folder.resolve()
        home = next((f for f in (folder, *folder.parents) if (f / CONFIG_FILE).is_file()), None)
        if home is None and (named := setting(read_config(None), "CourseDirectory.root", "")):
            home = (folder / named).resolve()
        if home is None or not home.is_dir():
            raise CourseError(
                f"{folder} is not a course folder: it has no {CONFIG_FILE}. Change to one, or make "
                "one with `mlcourse init DIR`."
            )
        refuse_unsupported(config := read_config(home), OF_THE_LAYOUT)
        return cls(home / setting(config, "CourseDirectory.root", "."), config, home / CONFIG_FILE)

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
        return tuple(setting(self.config, "Autograde.exclude_overwriting", {}).get(assignment, ()))

    @property
    def ignored(self) -> list[str]:
        """Patterns of file names that are no part of an assignment or a submission."""
        default = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
        return setting(self.config, "CourseDirectory.ignore", default)

    @cached_property
    def excluded_students(self) -> frozenset[str]:
        listed = setting(self.config, "CourseDirectory.student_id_exclude", "")
        return frozenset(student.strip() for student in listed.split(",")) - {""}

    @property
    def is_shared(self) -> bool:
        """Whether the instructor's group works in it too."""
        return bool(setting(self.config, "CourseDirectory.groupshared", False))

    @cached_property
    def markers(self) -> Markers:
        return Markers.of(self.config)

    def settings(self, section: str, kind: type[Settings]) -> Settings:
        """A dataclass filled in from `c.<section>.<field> = ...` lines of the configuration."""
        given = {
            name: setting(self.config, f"{section}.{name}", []) for name in self.config[section]
        }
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
                f"finished. If none is running on any machine, delete {lock.lock_file}."
            ) from None
        try:
            yield
        finally:
            lock.release()
