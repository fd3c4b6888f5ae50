"""Finding a course from a file. A learner's kernel imports this, so it brings nothing else."""

from pathlib import Path

from classroom.course.configuration import CONFIG_FILE

HOME = "my-work"


def course_root_of(path: Path) -> Path | None:
    path = path.resolve()
    return next((f for f in (path, *path.parents) if (f / CONFIG_FILE).is_file()), None)
