"""The term as students see it: its calendar and rules on a page, and files for calendar programs.

All of it comes from the values of `term.toml`, and nothing from its comments or the gradebook.
"""

import re
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.late_policy import LatePolicy
from classroom.course.notebooks import read_notebook
from classroom.course.term import Kind, Term
from classroom.course.term_dates import Moment
from classroom.course.term_file import TERM_FILE
from classroom.course.term_reading import ANYWHERE_ON_EARTH
from classroom.course.wording import counted

CALENDAR_PAGE = "calendar.html"


@dataclass(frozen=True)
class Event:
    key: str
    title: str
    when: Moment
    is_deadline: bool = False

    @property
    def is_timed(self) -> bool:
        return self.is_deadline or self.when.has_clock

    @property
    def shown(self) -> str:
        local = self.when.local
        return f"{local:%a} {local.day} {local:%b %Y}" + f", {local:%H:%M %Z}" * self.is_timed


def events(course: Course, term: Term, section: str = "") -> list[Event]:
    """In order of time, for one section or for all who are in none."""
    own = term.sections.get(section, {})
    found = [
        Event(n, _lecture_title(course, n), own.get(n, day)) for n, day in term.lectures.items()
    ]
    for name, part in term.parts.items():
        is_due = part.kind == Kind.ASSIGNMENT
        if part.out:
            found.append(Event(f"{name} out", f"{name} is out", part.out))
        if part.when:
            found.append(Event(name, name + " is due" * is_due, own.get(name, part.when), is_due))
    return sorted(found, key=lambda e: (e.when.local.date(), e.is_timed, e.when.utc))


def weights_in_words(term: Term) -> list[str]:
    lines = []
    for pool in term.pools:
        weights = {name: term.parts[name].weight for name in pool.parts}
        line = f"{pool.name}: {_percent(sum(weights.values(), Fraction()))}"
        if len(weights) > 1:
            line += f" ({', '.join(f'{name} {_percent(w)}' for name, w in weights.items())})"
        lines.append(line + f", with the lowest {pool.lowest} dropped" * bool(pool.lowest))
    return lines


def rules_in_words(course: Course, term: Term) -> list[str]:
    late = LatePolicy(course).in_words()
    for part in term.parts.values():
        if part.slip_days is not None and part.slip_days < term.late.slip_days:
            most = f"at most {counted(part.slip_days, 'slip day')}"
            late.append(f"{part.name} takes {most if part.slip_days else 'no slip days'}.")
    lines = [" ".join(late)]
    if grades := [f"{name} from {_percent(least)}" for name, least in term.boundaries.items()]:
        lines.append(f"The grades are {', '.join(grades)}. Nothing is rounded up.")
    is_unstated = term.zone == ANYWHERE_ON_EARTH
    zone = "Anywhere on Earth (AoE), 12 hours behind UTC" if is_unstated else term.zone
    return [*lines, f"The time zone is {zone}."]


def page_values(course: Course, term: Term) -> dict[str, Any]:
    """For `calendar_parts.html`."""
    return {
        "term": term,
        "calendars": [(s, file, events(course, term, s)) for s, file in _file_names(term).items()],
        "weights": weights_in_words(term),
        "rules": rules_in_words(course, term),
    }


def calendar_files(course: Course, term: Term) -> dict[str, bytes]:
    """An event keeps its id when its date changes, so a second import can replace it."""
    import icalendar

    saved = datetime.fromtimestamp(int((course.root / TERM_FILE).stat().st_mtime), UTC)
    files = {}
    for section, file in _file_names(term).items():
        calendar = icalendar.Calendar()
        calendar.add("prodid", "-//mlcourse//Term calendar//EN")
        calendar.add("version", "2.0")
        for event in events(course, term, section):
            identity = f"{course.id}/{term.weeks.start.year}/{event.key}"
            entry = icalendar.Event()
            entry.add("uid", str(uuid.uuid5(uuid.NAMESPACE_URL, identity)))
            entry.add("summary", f"{course.id}: {event.title}")
            entry.add("dtstamp", saved)
            entry.add("sequence", int(saved.timestamp()) // 60)
            if event.is_timed:
                instant = event.when.utc.replace(tzinfo=UTC)
                entry.add("dtstart", instant)  # Without an end, it takes no time.
            else:
                entry.add("dtstart", event.when.local.date())
                entry.add("dtend", event.when.local.date() + timedelta(days=1))
            calendar.add_component(entry)
        files[file] = calendar.to_ical()
    return files


def _file_names(term: Term) -> dict[str, str]:
    names = {"": "calendar.ics"}
    for number, section in enumerate(term.sections, start=1):
        plain = "-".join(re.findall(r"[a-z0-9]+", section.lower()))
        names[section] = f"calendar-{number}-{plain}.ics"
    return names


def _lecture_title(course: Course, stem: str) -> str:
    path = course.lectures / f"{stem}.ipynb"
    try:
        cells = read_notebook(path)["cells"]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is not a notebook: {error}.") from error
    text = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    heading = re.search(r"^# (?:Lecture )?(.+)", text, re.MULTILINE)
    return f"Lecture {heading[1] if heading else stem}"


def _percent(value: Fraction) -> str:
    return f"{round(float(value), 2):g}%"
