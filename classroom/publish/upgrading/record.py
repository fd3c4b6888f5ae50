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
    """Each file's base is the nearest known version of it. The whole folder breaks a tie."""
    versions = list(dict.fromkeys(version for of_file in known.values() for version in of_file))
    distance, is_recognised = {}, False
    for path, of_file in known.items():
        present = lines_in(theirs[path]) if path in theirs else set()
        for version in versions:
            given = lines_in(of_file[version]) if version in of_file else set()
            distance[path, version] = len(present ^ given) if present else int(bool(given))
            is_recognised |= path.endswith(".ipynb") and len(present & given) > len(given) / 2
    if not is_recognised:
        raise CourseError(
            "This folder has none of mlcourse's notebooks, so there is nothing to upgrade. "
            "`mlcourse init DIR` makes a new one."
        )
    total = {version: sum(distance[path, version] for path in known) for version in versions}
    nearest = {path: min(versions, key=lambda v: (distance[path, v], total[v])) for path in known}
    files = {path: known[path][v] for path, v in sorted(nearest.items()) if v in known[path]}
    return Record(_UNRECORDED_VERSION, files, is_inferred=True)
