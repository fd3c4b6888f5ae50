"""Hand-in times as nbgrader writes them, in timestamp.txt and in the exchange's folder names."""

import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.zones import course_zone, offsets_called, zones_called

_ABBREVIATION = re.compile(r"(?<=[\d ])(?![AP]M$)([A-Za-z]{3,5})$")


def read_timestamp(course: Course, text: str) -> datetime:
    """UTC without a zone, as nbgrader stores it. A `ValueError` says why there is none."""
    if text.endswith(" UTC") and text[:4].isdigit() and len(text) == 30:  # What we write.
        return datetime.fromisoformat(text[:-4])
    name = _ABBREVIATION.search(text)
    try:
        when = parser.parse(text[: name.start()] if name else text)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text!r} is not a time") from error
    if when.tzinfo:
        return when.astimezone(UTC).replace(tzinfo=None)
    if not name or name[1].upper() in ("UTC", "GMT"):
        return when
    offsets = offsets_called(name[1], when, _local_zones(course)) or offsets_called(
        name[1], when, zones_called(name[1], when.year)
    )
    if len(offsets) != 1:
        raise ValueError(
            f"{name[1]} does not name one zone; set c.Exchange.timezone in {CONFIG_FILE}"
        )
    return when - offsets.pop()


def time_in(course: Course, stamp: str) -> datetime | None:
    """The time of a `Work.stamp`, if it has one that can be read."""
    try:
        return read_timestamp(course, stamp) if stamp else None
    except ValueError:
        return None


def timestamp_text(when: datetime) -> bytes:
    return f"{when:%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def _local_zones(course: Course) -> list[tzinfo]:
    """They tell Los Angeles's PST from Manila's."""
    name = course.config.Exchange.get("timezone", "UTC")
    try:
        exchange: tzinfo | None = ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        exchange = tz.gettz(name)
    return [zone for zone in (exchange, course_zone(course)) if zone]
