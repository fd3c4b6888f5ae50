"""The dates of the term's calendar, and delays such as "+2 days"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from classroom.course.errors import CourseError
from classroom.course.wording import counted

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_IN_WEEK = re.compile(
    r"week ?(?P<week>[1-9]\d?)(?:,? (?P<day>[a-z]{3,9}))?(?:,? (?P<clock>\d\d?:\d\d))?"
)
_FIXED = re.compile(r"(?P<day>20\d\d-\d\d-\d\d)(?:[ t](?P<clock>\d\d?:\d\d.*))?")
_DELAY = re.compile(r"\+? ?(\d{1,3}) ?(h|hours?|d|days?|w|weeks?)")
_END_OF_DAY = time(23, 59, 59)


def utc_now() -> datetime:
    return _in_utc(datetime.now(UTC))


@dataclass(frozen=True)
class Delay:
    """Days keep the time on the clock when the clocks change. Hours are hours."""

    days: int = 0
    hours: int = 0

    @classmethod
    def read(cls, text: str) -> "Delay":
        found = _DELAY.fullmatch(" ".join(text.lower().split()))
        if not found or not int(found[1]):
            raise CourseError(f'{text!r} is no delay. Write "+2 days", "+48 hours" or "+1 week".')
        count, unit = int(found[1]), found[2][0]
        return cls(hours=count) if unit == "h" else cls(days=count * (7 if unit == "w" else 1))

    def __str__(self) -> str:
        return counted(self.days, "day") if self.days else counted(self.hours, "hour")

    def after(self, when: datetime, zone: tzinfo | None) -> datetime:
        """Both are UTC. A time that a clock change skips or repeats is read in the later way."""
        if not self.days:
            return when + timedelta(hours=self.hours)
        local = when.replace(tzinfo=UTC).astimezone(zone or UTC) + timedelta(days=self.days)
        return max(_in_utc(local.replace(fold=fold)) for fold in (0, 1))


@dataclass(frozen=True)
class Moment:
    """A time on the course's clock. A whole day stands as its last second."""

    local: datetime
    has_clock: bool

    @property
    def utc(self) -> datetime:
        return _in_utc(self.local)

    @property
    def has_come(self) -> bool:
        """Whether its day has begun."""
        return _in_utc(self.local.replace(hour=0, minute=0, second=0)) <= utc_now()

    def later(self, delay: Delay) -> "Moment":
        when = delay.after(self.utc, self.local.tzinfo).replace(tzinfo=UTC)
        return Moment(when.astimezone(self.local.tzinfo), self.has_clock or bool(delay.hours))


@dataclass(frozen=True)
class Weeks:
    """Week 1 is the seven days from `start`. A free week follows each week in `breaks`."""

    start: date
    zone: tzinfo
    breaks: Sequence[int] = ()

    def read(self, value: object) -> Moment:
        """A `ValueError` says what is wrong."""
        text = _tidied(value)
        if found := _IN_WEEK.fullmatch(text):
            day = self._day(int(found["week"]), found["day"])
        elif found := _FIXED.fullmatch(text):
            day = date.fromisoformat(found["day"])
        else:
            raise ValueError('write "week 3", "week 3 Friday 18:00" or "2027-02-19 18:00"')
        typed = re.sub(r"^(?=\d:)", "0", found["clock"] or "").upper()
        local = datetime.combine(day, time.fromisoformat(typed) if typed else _END_OF_DAY)
        if local.tzinfo:
            return Moment(local.astimezone(self.zone), True)
        first, second = (local.replace(tzinfo=self.zone, fold=fold) for fold in (0, 1))
        if typed and first.utcoffset() != second.utcoffset():
            raise ValueError(f"the clocks change then in {self.zone}; choose another time")
        return Moment(max(first, second, key=_in_utc), bool(typed))

    def number_of(self, moment: Moment) -> int:
        """As the file counts them, so a break belongs to the week before it."""
        number = (moment.local.date() - self.start) // timedelta(weeks=1) + 1
        for free in sorted(self.breaks):
            number -= number > free
        return number

    def _day(self, week: int, weekday: str | None) -> date:
        first = self.start + timedelta(weeks=week - 1 + sum(b < week for b in self.breaks))
        if weekday is None:
            return first
        for number, name in enumerate(_DAYS):
            if name.startswith(weekday):
                return first + timedelta(days=(number - first.weekday()) % 7)
        raise ValueError(f"{weekday!r} is no day of the week")


def names_a_week(text: str) -> bool:
    return text.strip().lower().startswith("week")


def as_typed(when: datetime, zone: tzinfo | None) -> str:
    """A UTC time as the file would have it. It has an offset only where it needs one."""
    local = when.replace(tzinfo=UTC).astimezone(zone or UTC)
    if zone and local.replace(fold=0).utcoffset() == local.replace(fold=1).utcoffset():
        if local.time() == _END_OF_DAY:
            return local.date().isoformat()
        local = local.replace(tzinfo=None)
    return local.isoformat(" ", "seconds" if local.second else "minutes")


def moved(value: object, by: timedelta, zone: tzinfo | None) -> str | None:
    """A fixed date, that much later at the same time on the clock. None for any other value."""
    found = _FIXED.fullmatch(_tidied(value))
    if not found:
        return None
    local = Weeks(date.min, zone or UTC).read(value)
    if not local.has_clock:
        return (local.local.date() + by).isoformat()
    has_offset = bool(re.search(r"[-+z]", found["clock"]))
    when = Delay(days=by.days).after(local.utc, zone)
    return as_typed(when, zone or (None if has_offset else UTC))


def _tidied(value: object) -> str:
    return " ".join(str(value).lower().split())


def _in_utc(local: datetime) -> datetime:
    return local.astimezone(UTC).replace(tzinfo=None)
