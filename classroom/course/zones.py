"""Time zones: the course's own, and what an abbreviation such as CET stands for."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from classroom.course.errors import CourseError
from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.term_file import TERM_FILE, Table, term_text, top_table

ZONE_ADVICE = (
    f"Give --timezone Europe/Paris, or set timezone in {TERM_FILE} (or c.Course.timezone in "
    f"{CONFIG_FILE})."
)


@dataclass(frozen=True)
class _CourseSettings:
    timezone: str = ""


def course_zone(course: Course, given: str | None = None) -> tzinfo | None:
    """The zone of `--timezone` or of the course. The machine's own is no guide, on a server."""
    return named_zone(given) if given else stated_zone(course, top_table(term_text(course) or ""))


def stated_zone(course: Course, term: Table) -> tzinfo | None:
    """The term's file or the configuration may name it, but they may not differ."""
    here = term.values.get("timezone")
    there = course.settings("Course", _CourseSettings).timezone
    if not here:
        return named_zone(str(there)) if there else None
    if there and there != here:
        raise term.mistake(
            "timezone",
            f"the zone is {here} here, but c.Course.timezone is {there} in {CONFIG_FILE}. Delete "
            "one of the two lines.",
        )
    try:
        return named_zone(str(here))
    except CourseError as error:
        raise term.mistake("timezone", str(error)) from None


def named_zone(name: str) -> tzinfo:
    # Names such as EST exist too, but ignore daylight saving, which nobody who types them means.
    if name.upper() == "UTC":
        return UTC
    try:
        if "/" in name:
            return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        pass
    raise CourseError(f"{name!r} is no time zone. Name one such as America/New_York, or UTC.")


def offsets_called(name: str, local: datetime, zones: Iterable[tzinfo]) -> set[timedelta]:
    """The offsets from UTC of those zones whose clocks bear this abbreviation at that time."""
    readings = (local.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
    return {
        reading.utcoffset() or timedelta()
        for reading in readings
        if str(reading.tzname()).upper() == name.upper()
    }


@cache
def zones_called(name: str, year: int) -> list[tzinfo]:
    """Every zone that bears this abbreviation in that year's winter or summer."""
    zones = (ZoneInfo(key) for key in available_timezones() if "/" in key)
    seasons = datetime(year, 1, 15), datetime(year, 7, 15)
    return [zone for zone in zones if any(offsets_called(name, day, [zone]) for day in seasons)]
