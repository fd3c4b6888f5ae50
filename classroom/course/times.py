"""Times as people type them and as Moodle prints them. Results are UTC, without a zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import get_day_names, get_month_names

from classroom.course.errors import CourseError
from classroom.course.folder import CONFIG_FILE, Course

ZONE_ADVICE = f"Give --timezone Europe/Paris, or set c.Course.timezone in {CONFIG_FILE}."

_LANGUAGES = "en ca cs da de el es fi fr it nb nl pl pt ro ru sv tr uk"
_FILLERS = {"at", "of", "on", "st", "nd", "rd", "th", "de", "d", "um", "kl", "klo", "à", "feira"}
_CLOCK = re.compile(
    r"""(?:(?<=\d)T|(?<![\d:./-]))
    (?P<hour>\d\d?)(?=:|\s*[ap]\.?m\b)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)?
    (?:\s*(?P<half>[ap])\.?m\b\.?)?
    \s*(?P<utc>Z\b|UTC|GMT)?
    (?:\s*(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\s*$)?""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMED_ZONE = re.compile(r"\s([A-Za-z]+/[A-Za-z][\w/+-]*|UTC)\s*$")


@dataclass(frozen=True)
class _CourseSettings:
    timezone: str = ""


def course_zone(course: Course, given: str | None = None) -> tzinfo | None:
    """The zone of `--timezone` or of the course. The machine's own is no guide, on a server."""
    name = given or course.settings("Course", _CourseSettings).timezone
    return _named_zone(str(name)) if name else None


def _named_zone(name: str) -> tzinfo:
    # Names such as EST exist too, but ignore daylight saving, which nobody who types them means.
    if name.upper() == "UTC":
        return UTC
    try:
        if "/" in name:
            return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        pass
    raise CourseError(f"{name!r} is no time zone. Name one such as America/New_York, or UTC.")


def read_time(text: str, zone: tzinfo | None, *, needs_clock: bool = False) -> datetime:
    """A date alone means the end of that day. A zone or offset in `text` outranks `zone`."""
    rest = text.strip()
    if named := _NAMED_ZONE.search(rest):
        zone, rest = _named_zone(named[1]), rest[: named.start()]
    try:
        clock = time(23, 59, 59)
        if found := _CLOCK.search(rest):
            clock, zone = _clock(found), _offset(found) or zone
            rest = f"{rest[: found.start()]} {rest[found.end() :]}"
        elif needs_clock:
            raise ValueError("it has no time of day")
        local = datetime.combine(_date(rest), clock)
    except ValueError as error:
        raise CourseError(
            f"{text!r} cannot be read as a time: {error}. Write it as 2027-03-04 23:59."
        ) from error
    if zone is None:
        raise CourseError(f"{text!r} has no time zone. {ZONE_ADVICE}")
    before, after = (local.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if before.utcoffset() != after.utcoffset():
        what = "happens twice" if before.timestamp() < after.timestamp() else "does not exist"
        raise CourseError(
            f"{text!r} {what} in {zone}, where the clocks change then. Add the offset that you "
            f"mean: {before:%z} or {after:%z}."
        )
    return before.astimezone(UTC).replace(tzinfo=None)


def _clock(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("am and pm go with hours from 1 to 12")
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0))


def _offset(found: re.Match[str]) -> tzinfo | None:
    if not found["sign"]:
        return UTC if found["utc"] else None
    offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    return timezone(-offset if found["sign"] == "-" else offset)


def _date(text: str) -> date:
    months, weekdays = _calendar_words()
    words = re.findall(r"[^\W\d]+", text.casefold())
    for word in words:
        if word not in months and word not in weekdays and word not in _FILLERS:
            raise ValueError(f"{word!r} is no month, weekday or full zone name (Europe/Paris)")
    numbers = re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    named = [months[word] for word in words if word in months]
    parts = named + [int(number) for number in numbers if len(number) != 4]
    if len(years) != 1 or len(parts) != 2 or len(named) > 1 or not 1970 < int(years[0]) < 2200:
        raise ValueError("it needs one day, one month and a year of four digits")
    month, day = parts
    if not named and numbers[0] != years[0]:
        if month != day and max(month, day) <= 12:
            raise ValueError("the day and the month could be either way round")
        month, day = sorted(parts)
    result = date(int(years[0]), min(month, 99), min(day, 99))
    if any(weekdays.get(word, result.weekday()) != result.weekday() for word in words):
        raise ValueError(f"that day is a {result:%A}")
    return result


@cache
def _calendar_words() -> tuple[dict[str, int], dict[str, int]]:
    months, weekdays = {"sept": 9}, {}
    for language in _LANGUAGES.split():
        for width in ("wide", "abbreviated") if language == "en" else ("wide",):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months[re.findall(r"\w+", name.casefold())[-1]] = number  # "de març"
                for number, name in get_day_names(width, context, language).items():
                    weekdays[re.findall(r"\w+", name.casefold())[0]] = number  # "terça-feira"
    return months, weekdays


def show_time(when: datetime, zone: tzinfo | None) -> str:
    local = when.replace(tzinfo=UTC).astimezone(zone or UTC)
    shown = f"{local:%A} {local.day} {local:%B %Y, %H:%M:%S %Z}"
    return f"{shown} ({when:%Y-%m-%d %H:%M:%S} UTC)" if local.utcoffset() else shown


def timestamp_text(when: datetime) -> bytes:
    """What nbgrader writes into timestamp.txt."""
    return f"{when:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
