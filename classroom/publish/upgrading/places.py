"""A file goes by its path in a new folder, such as `source/ps1/ps1.ipynb`, wherever it lies."""

from pathlib import Path

from classroom.course.folder import CONFIG_FILE, Course


def place_of(course: Course, path: str) -> Path:
    top, _, rest = path.partition("/")
    configured = {
        "source": course.source,
        "release": course.release,
        "autograded": course.autograded,
        CONFIG_FILE: course.config_file,
    }
    return configured.get(top, course.root / top) / rest


def content_at(place: Path) -> bytes | None:
    return place.read_bytes() if place.is_file() else None


def is_linked(course: Course, path: str) -> bool:
    """What a link leads to may belong to another course too."""
    top, _, rest = path.partition("/")
    place = place_of(course, path)
    return place.is_symlink() or place.resolve() != place_of(course, top).resolve() / rest


def assignment_in(path: str) -> str | None:
    top, *rest = path.split("/")
    return rest[0] if top in ("source", "release") and len(rest) > 1 else None
