"""`upgrades/<number>/` notes an upgrade before it touches a file, so that it can be undone.

The course's record is written last. So an upgrade that was stopped is simply planned again, and
goes on in the same journal.
"""

import errno
import json
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.files import next_numbered, numbered_folders, write_whole
from classroom.course.folder import Course
from classroom.publish.upgrading.places import content_at

FORMAT_VERSION = 1
_FOLDER, _FILE = "upgrades", "journal.json"
# The folders of a journal. These two hold each changed file, and the record.
BEFORE, AFTER = "before", "after"
# These hold the other side of each conflict, in the upgrade and in its undoing.
OURS, EARLIER = "ours", "earlier"


@dataclass(frozen=True)
class Journal:
    folder: Path
    # The files that an undo would take back.
    paths: list[str] = field(default_factory=list)
    included: list[str] = field(default_factory=list)
    is_finished: bool = False
    is_undone: bool = False

    @classmethod
    def every(cls, course: Course) -> list["Journal"]:
        folders = numbered_folders(course.root / _FOLDER)
        return [cls._read(folder) for folder in folders if (folder / _FILE).is_file()]

    @classmethod
    def latest(cls, course: Course) -> "Journal | None":
        """Of those that are not undone."""
        return next((j for j in reversed(cls.every(course)) if not j.is_undone), None)

    @classmethod
    def next(cls, course: Course) -> "Journal":
        parent = course.root / _FOLDER
        parent.mkdir(mode=0o700, exist_ok=True)
        with suppress(OSError):  # It holds model answers, so it is as private as they are.
            shutil.copymode(course.source, parent)
        return cls(next_numbered(parent))

    @classmethod
    def _read(cls, folder: Path) -> "Journal":
        try:
            stored = json.loads((folder / _FILE).read_bytes())
            if stored.pop("format") != FORMAT_VERSION:
                raise ValueError
            return cls(folder, **stored)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise CourseError(
                f"{folder / _FILE} is damaged, or from a newer mlcourse. Move {folder} away to go "
                "on; that upgrade can then not be undone."
            ) from None

    def saved(self, **changes: object) -> "Journal":
        journal = replace(self, **changes)  # type: ignore[arg-type]
        stored = {"format": FORMAT_VERSION} | asdict(journal)
        del stored["folder"]
        write_whole(self.folder / _FILE, json.dumps(stored, indent=1).encode())
        return journal

    def copies(self, side: str) -> dict[str, bytes]:
        found = {path: content_at(self.folder / side / path) for path in self.paths}
        return {path: content for path, content in found.items() if content is not None}

    def put(self, place: Path, content: bytes | None) -> None:
        """The draft lies here, since one that a crash left in `source/` would be released."""
        if content is None:
            place.unlink(missing_ok=True)
            return
        draft = self.folder / ".draft"
        write_whole(draft, content)
        place.parent.mkdir(parents=True, exist_ok=True)
        if place.exists():
            shutil.copymode(place, draft)
        try:
            draft.replace(place)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            write_whole(place, content)
            draft.unlink()


def copies_to_compare(course: Course) -> list[Path]:
    """The other side of each conflict, until the instructor deletes it."""
    copies: list[Path] = []
    for journal in Journal.every(course):
        copies += [journal.folder / OURS / path for path in journal.paths]
        copies += sorted((journal.folder / EARLIER).rglob("*"))
    return [path for path in copies if path.is_file() and ".ipynb_checkpoints" not in path.parts]
