"""Which version made a course folder, and the outline of each file that it was given."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from classroom import __version__
from classroom.course.errors import CourseError
from classroom.course.protection import VERSION_FILE
from classroom.publish.upgrading.outlines import Outline, lines_in, outline_of

FORMAT_VERSION = 1
# The outlines of the folders that recorded nothing, by file and then by commit.
UNRECORDED = Path(__file__).with_name("unrecorded.json.gz")
_UNRECORDED_VERSION = "0.1.0"


@dataclass(frozen=True)
class Record:
    version: str
    files: dict[str, Outline]
    is_inferred: bool = False

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> "Record":
        """For files of the installed version."""
        return cls(__version__, {path: outline_of(path, files[path]) for path in sorted(files)})

    def as_bytes(self) -> bytes:
        """A line for each file, so that git shows which ones an upgrade changed."""
        rest = {"format": FORMAT_VERSION, "version": self.version, "is_inferred": self.is_inferred}
        files = [f"{json.dumps(path)}: {json.dumps(o)}" for path, o in self.files.items()]
        return (json.dumps(rest)[:-1] + ', "files": {\n' + ",\n".join(files) + "\n}}\n").encode()


def read_record(folder: Path) -> Record | None:
    path = folder / VERSION_FILE
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION or Version(stored["version"]) > Version(__version__):
            raise CourseError(
                f"This folder is at mlcourse {stored['version']}, and you have {__version__}. "
                "Nothing was changed. Install that version or a later one."
            )
        return Record(stored["version"], dict(stored["files"]), stored["is_inferred"])
    except (ValueError, KeyError, TypeError):
        raise CourseError(
            f"{path} is damaged, and nothing was changed. Put back a copy of it. If you have none, "
            "delete it, and the version is worked out from the files."
        ) from None


def unrecorded_outlines() -> dict[str, dict[str, Outline]]:
    return json.loads(gzip.decompress(UNRECORDED.read_bytes()))


def inferred_record(
    known: Mapping[str, Mapping[str, Outline]], theirs: Mapping[str, Outline]
) -> Record:
    """The version that accounts for most of the folder's lines, or the oldest of several.

    A line that is absent shows nothing, since the instructor may have deleted it.
    """
    versions = list(dict.fromkeys(version for of_file in known.values() for version in of_file))
    shared, is_recognised = dict.fromkeys(versions, 0), False
    for path, outline in theirs.items():
        for version, given in known[path].items():
            lines = lines_in(given)
            shared[version] += (count := len(lines & lines_in(outline)))
            is_recognised |= "cells" in given and count > len(lines) / 2
    if not is_recognised:
        raise CourseError(
            "This folder has none of mlcourse's notebooks, so there is nothing to upgrade. "
            "`mlcourse init DIR` makes a new one."
        )
    best = max(versions, key=shared.__getitem__)
    files = {path: of_file[best] for path, of_file in known.items() if best in of_file}
    # A file that was copied in from another version is no edit.
    files |= {path: outline for path, outline in theirs.items() if outline in known[path].values()}
    version = __version__ if best == __version__ else _UNRECORDED_VERSION
    return Record(version, dict(sorted(files.items())), is_inferred=True)
