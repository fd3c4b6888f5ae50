"""All that a worker needs to know about the assignment that it grades."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.limits import Limits
from classroom.course.notebooks import Notebook


@dataclass(frozen=True)
class Assignment:
    """`templates` are the source notebooks with answers blanked and hidden tests still in."""

    name: str
    templates: Mapping[str, Notebook]
    source: Path
    support_files: Mapping[str, bytes]
    students_may_edit: tuple[str, ...]
    ignored: tuple[str, ...]
    limits: Limits
    sandbox: bool
    private: tuple[Path, ...]
    cache: Path
    waived: frozenset[str]


@dataclass
class Result:
    """One submission, graded or failed. `scores` and `answers` are by notebook, then cell id.

    A score of None awaits a person. `answers` holds digests, to notice an answer that changes.
    """

    student: str
    digest: str
    failed: bool = False
    notes: list[str] = field(default_factory=list)
    timestamp: datetime | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    scores: dict[str, dict[str, float | None]] = field(default_factory=dict)
    answers: dict[str, dict[str, str]] = field(default_factory=dict)


def source_files(course: Course, name: str) -> dict[str, bytes]:
    """Every file of an assignment's source folder. The instructor's own links are followed."""
    folder = course.source / name
    try:
        return {
            relative.as_posix(): path.read_bytes()
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            for relative in [path.relative_to(folder)]
            if not any(Path(part).match(skip) for part in relative.parts for skip in course.ignored)
        }
    except OSError as error:
        raise CourseError(f"The source of {name} cannot be read: {error}.") from error


def describe(
    course: Course,
    name: str,
    templates: Mapping[str, Notebook],
    sandbox: bool,
    waived: frozenset[str],
) -> Assignment:
    files = source_files(course, name)
    cache = course.work / "home"
    cache.mkdir(exist_ok=True)
    folders = (course.source, course.submitted, course.autograded, course.feedback)
    return Assignment(
        name,
        templates,
        course.source / name,
        {file: content for file, content in files.items() if not file.endswith(".ipynb")},
        tuple(course.config.Autograde.get("exclude_overwriting", {}).get(name, ())),
        tuple(course.ignored),
        course.settings("Grader", Limits),
        sandbox,
        (course.root, *folders),
        cache,
        waived,
    )
