"""Times as people type them and as Moodle prints them. Results are UTC, without a zone.

dateparser reads the date, in any language. It would guess where a person could mean two things,
so the clock and the zone are taken off first, and each doubt is refused here.
"""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from classroom.course.errors import CourseError
from classroom.course.zones import ZONE_ADVICE, named_zone, offsets_called, zones_called

_LONGEST = 200
_CLOCK = re.compile(
    r"""(?:(?<=\d)T|(?<![\d:./-]))
    (?:(?P<before>[上下]午|오[전후])\s*)?
    (?P<hour>\d\d?)
    (?:(?:[:h時]|\.(?=\d\d(?![\d./-])))\s?(?P<minute>\d\d)分?(?::(?P<second>\d\d)(?:\.\d+)?)?
      |h\b|(?=\s*[ap]\.?\s?m\b))
    (?:\s*(?P<half>[ap])\.?\s?m\b\.?|\s*(?:Uhr|h)\b)?
    (?:\s*(?P<zone>Z|(?-i:[A-Z][a-zA-Z][A-Z]{1,3})|utc|gmt)\b)?
    (?:\s*(?P<sign>[-+])\s?(?P<hours>\d\d?):?(?P<minutes>\d\d)?\s*$)?""",
    re.VERBOSE | re.IGNORECASE,
)
_HALVES = {"上午": "a", "下午": "p", "오전": "a", "오후": "p"}
_NAMED_ZONE = re.compile(r"\s([A-Za-z]+/[A-Za-z][\w/+-]*)\s*$")
# `show_time` ends with this, and its text may be pasted back.
_IN_UTC_TOO = re.compile(r"\([-\d: ]+UTC\)\.?$")


def read_time(text: str, zone: tzinfo | None, *, needs_clock: bool = False) -> datetime:
    """A date alone means the end of that day. A zone or offset in `text` outranks `zone`."""
    rest = _IN_UTC_TOO.sub("", " ".join(text[:_LONGEST].split()))
    if named := _NAMED_ZONE.search(rest):
        zone, rest = named_zone(named[1]), rest[: named.start()]
    try:
        found = _CLOCK.search(rest)
        if found:
            day = _date(f"{rest[: found.start()]} {rest[found.end() :]}")
            local = datetime.combine(day, _clock(found))
            zone = _zone_in(found, local, zone)
        elif needs_clock:
            raise ValueError("it has no time of day")
        else:
            zone = UTC if rest.endswith(" UTC") else zone
            local = datetime.combine(_date(rest.removesuffix(" UTC")), time(23, 59, 59))
    except ValueError as error:
        raise CourseError(
            f"{text[:_LONGEST]!r} cannot be read as a time: {error}. Write it as 2027-03-04 23:59."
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


def show_time(when: datetime, zone: tzinfo | None) -> str:
    local = when.replace(tzinfo=UTC).astimezone(zone or UTC)
    shown = f"{local:%A} {local.day} {local:%B %Y, %H:%M:%S %Z}"
    return f"{shown} ({when:%Y-%m-%d %H:%M:%S} UTC)" if local.utcoffset() else shown


def _clock(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if half := found["half"] or _HALVES.get(found["before"]):
        if not 1 <= hour <= 12:
            raise ValueError("am and pm go with hours from 1 to 12")
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0))


def _zone_in(found: re.Match[str], local: datetime, usual: tzinfo | None) -> tzinfo | None:
    name = (found["zone"] or "").upper()
    is_utc = name in ("Z", "UTC", "GMT")
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        offset = -offset if found["sign"] == "-" else offset
        could_be_range = re.search(r"(?<![T\d:])\d\d?:\d\d ?- ?\d\d?:\d\d", found[0]) and (
            -offset > timedelta(hours=local.hour, minutes=local.minute)
        )
        if could_be_range or not timedelta(hours=-12) <= offset <= timedelta(hours=14):
            raise ValueError("it ends in a range of times, not in an offset such as -0500")
        if name and not is_utc:
            raise ValueError("it has both a zone and an offset")
        return timezone(offset)
    if not name or is_utc:
        return UTC if name else usual
    offsets = offsets_called(name, local, [usual] if usual else [])
    zones = [] if offsets else zones_called(name, local.year)
    # Whoever types EST in July probably means New York's clock, which is then on EDT.
    if all(offsets_called(name, local, [zone]) for zone in zones):
        offsets |= offsets_called(name, local, zones)
    if len(offsets) != 1:
        raise ValueError(f"{name} does not name one zone on that day, as Europe/Paris would")
    return timezone(offsets.pop())


@lru_cache(maxsize=1024)
def _date(text: str) -> date:
    from dateparser.conf import settings
    from dateparser.date import DateDataParser
    from dateparser.languages.loader import default_loader

    numbers = re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    if len(years) != 1 or not 2 <= len(numbers) <= 3 or not 1970 < int(years[0]) < 2200:
        raise ValueError("it needs one day, one month and a year of four digits")
    if len(numbers) == 3 and numbers[0] != years[0]:
        first, second = (int(number) for number in numbers if number != years[0])
        if first != second and max(first, second) <= 12:
            raise ValueError("the day and the month could be either way round")
    options = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "YMD"}
    read = DateDataParser(settings=options).get_date_data(text)
    is_year_first = len(numbers) == 3 and numbers[0] == years[0]
    if read.date_obj is None or (is_year_first and read.date_obj.month != int(numbers[1])):
        raise ValueError("it is no day of the calendar, or holds a word that is no part of a date")
    english = default_loader.get_locale(read.locale).translate(text, settings=settings)
    if ":" in english or read.date_obj.tzinfo:
        raise ValueError("its time of day or its zone is unclear")
    weekday = read.date_obj.strftime("%A")
    if any(day != weekday and day.lower() in english for day in calendar.day_name):
        raise ValueError(f"that day is a {weekday}")
    return read.date_obj.date()
