"""What students sent with `nbgrader submit`."""

import re
from contextlib import suppress
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.timestamps import read_timestamp
from classroom.intake.archive import CollectLimits, Refused, folder_files
from classroom.intake.uploads import Upload
from classroom.lms.people import Person

_NBGRADER_DEFAULT = "/usr/local/share/nbgrader/exchange"


def exchange_uploads(
    course: Course, assignment: str, skipped: dict[str, str], notes: list[str]
) -> list[Upload]:
    """Oldest first. Students write here, so one bad folder must not stop the others."""
    inbound = course.root / course.config.Exchange.get("root", _NBGRADER_DEFAULT)
    inbound = inbound / course.id / "inbound"
    if not inbound.is_dir():
        raise CourseError(
            f"nbgrader's exchange has no folder {inbound}. Give a zip or a folder, as in "
            f"`mlcourse collect {assignment} submissions.zip`, or set c.Exchange.root in "
            f"{CONFIG_FILE}."
        )
    limits, uploads, strangers = course.settings("Collect", CollectLimits), [], []
    pattern = re.compile(rf"([^+]+)\+{re.escape(assignment)}\+(.+?(?: \+\d+)?)(\+[\w=-]+)?")
    for folder in sorted(inbound.iterdir()):
        if not (found := pattern.fullmatch(folder.name)):
            continue
        left_out: dict[str, str] = {}
        try:
            if folder.is_symlink():
                raise Refused("it is a link")
            handed_in = read_timestamp(course, found[2])
            files = folder_files(folder, limits, course.ignored, left_out)
        except (Refused, OSError, ValueError) as error:
            skipped[folder.name] = str(error)
            continue
        skipped.update({f"{folder.name}/{name}": why for name, why in left_out.items()})
        by_name = {file.name: file for file in files}
        uploads.append(Upload(Person((found[1],)), folder.name, by_name, handed_in))
        if (owner := _owner(folder)) not in (None, found[1]):
            strangers.append(f"{found[1]} (from {owner})")
    if strangers and course.config.ExchangeCollect.get("check_owner", True):
        notes.append(
            f"Sent from another account than the student's: {', '.join(dict.fromkeys(strangers))}. "
            "c.ExchangeCollect.check_owner = False turns this check off."
        )
    return sorted(uploads, key=lambda upload: str(upload.handed_in))


def _owner(folder: Path) -> str | None:
    with suppress(KeyError, NotImplementedError):
        return folder.owner()
    return None
