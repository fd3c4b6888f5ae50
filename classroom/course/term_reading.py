"""Reads `term.toml` into a `Term`, and names the line of the first mistake."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields
from datetime import date, timedelta, timezone
from fractions import Fraction
from typing import Any

from classroom.course.configuration import CONFIG_FILE, follows_late_plugin
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.term import QUIZ_ENDING, Kind, LateRules, Part, Pool, Term
from classroom.course.term_dates import Delay, Moment, Weeks
from classroom.course.term_file import TERM_FILE, Keys, Table, edited, term_text, top_table
from classroom.course.zones import stated_zone

FORMAT_VERSION = 1
# A deadline there has passed in every zone, so a term without a zone makes nobody late too soon.
ANYWHERE_ON_EARTH = timezone(timedelta(hours=-12), "AoE")
_TOP = ("version", "start", "timezone", "breaks", "lectures", *map(str, Kind))
_TOP += ("drop", "late", "grades", "sections")
_MOST_SLIP_DAYS = 60
_MOST_WAYS_TO_DROP = 1000


def read_term(course: Course) -> Term | None:
    """None if there is no file, or if it has no start date. It is checked either way."""
    text = term_text(course)
    return None if text is None else term_in(course, text)


def require_term(course: Course) -> Term:
    if term := read_term(course):
        return term
    raise CourseError(
        f"The term has no start date, so {TERM_FILE} is not in force. Give it one with "
        "`mlcourse term --start 2027-02-01`."
    )


def change_term(course: Course, changes: Mapping[Keys, Any]) -> None:
    """Nothing is written unless the result is free of mistakes."""
    text = edited(term_text(course) or "", changes)
    term_in(course, text)
    write_whole((course.root / TERM_FILE).resolve(), text.encode())


def term_in(course: Course, text: str) -> Term | None:
    top = top_table(text)
    if (version := top.values.get("version")) != FORMAT_VERSION:
        is_newer = isinstance(version, int) and version > FORMAT_VERSION
        advice = "a newer mlcourse wrote this; install it" if is_newer else "it needs version = 1"
        raise top.mistake("version", f"{advice}.")
    top.allow(_TOP)
    start = start_in(top)
    # Without a start any day serves, since the dates are only checked.
    weeks = Weeks(
        start or date(2001, 1, 1), stated_zone(course, top) or ANYWHERE_ON_EARTH, _breaks(top)
    )
    listed = top.table("lectures")
    lectures = {name: day for name in listed if (day := _moment(listed, name, weeks))}
    parts = _parts(top, weeks)
    dates = lectures | {name: part.when for name, part in parts.items()}
    sections = top.table("sections")
    term = Term(
        top,
        weeks,
        lectures,
        parts,
        _pools(top.table("drop"), parts),
        _late_rules(top.table("late")),
        _boundaries(top.table("grades")),
        {name: _section(sections.table(name), dates, weeks) for name in sections},
    )
    if start is None:
        return None
    _require_material(course, top)
    _require_one_late_policy(course, top.table("late"))
    return term


def start_in(top: Table) -> date | None:
    text = str(top.values.get("start", "")).strip()
    try:
        if text and not re.fullmatch(r"20\d\d-\d\d-\d\d", text):
            raise ValueError
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise top.mistake("start", f'{text!r} is no day. Write it as "2027-02-01".') from None


def _breaks(top: Table) -> list[int]:
    breaks = top.values.get("breaks", [])
    if not isinstance(breaks, list) or not all(type(n) is int and 0 < n < 100 for n in breaks):
        raise top.mistake("breaks", "breaks lists the weeks that a free week follows, as in [6].")
    return breaks


def _moment(table: Table, key: str, weeks: Weeks) -> Moment | None:
    if (value := table.values.get(key, "")) == "":
        return None
    try:
        return weeks.read(value)
    except ValueError as error:
        raise table.mistake(key, f"{str(value)!r} is no date: {error}.") from None


def _parts(top: Table, weeks: Weeks) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for kind in Kind:
        listed = top.table(kind)
        for name in listed:
            if name in parts or name in top.table("lectures") or name == "all":
                raise listed.mistake(name, f"the name {name} is taken. Choose another.")
            parts[name] = _part(listed.table(name), name, kind, weeks)
    total = sum(part.weight for part in parts.values())
    if total and total != 100:
        raise top.mistake(
            next(kind for kind in Kind if kind in top.values),
            f"the weights of assignments, quizzes and exams add up to {float(total):.10g}, not "
            '100. A weight may be a fraction, such as "50/6".',
        )
    return parts


def _part(table: Table, name: str, kind: Kind, weeks: Weeks) -> Part:
    is_assignment = kind == Kind.ASSIGNMENT
    table.allow(("weight", "out", "due", "slip_days") if is_assignment else ("weight", "on"))
    if (weight := table.number("weight", 100)) is None:
        raise table.mistake(None, f"{name} needs a weight, which may be 0.")
    when = _moment(table, "due" if is_assignment else "on", weeks)
    out = _moment(table, "out", weeks)
    if when and out and when.local.date() < out.local.date():
        raise table.mistake("due", f"{name} would be due before it is out, on {out.local:%F}.")
    return Part(name, kind, weight, when, out, table.count("slip_days", _MOST_SLIP_DAYS))


def _pools(drop: Table, parts: Mapping[str, Part]) -> tuple[Pool, ...]:
    weighted = [name for name, part in parts.items() if part.weight]
    alone, pools = dict.fromkeys(weighted), []
    for name in drop:
        table = drop.table(name)
        table.allow(("lowest", "of"))
        lowest, members = table.count("lowest", 100), table.values.get("of")
        if lowest is None or not isinstance(members, list):
            raise table.mistake(None, 'write it as { lowest = 1, of = ["ps1", "ps2"] }.')
        for member in members:
            if member not in weighted:
                raise table.unknown("of", str(member), weighted, "part with a weight")
            if alone.pop(member, "taken"):
                raise table.mistake("of", f"{member} is listed twice under [drop].")
        if lowest >= len(members):
            raise table.mistake("lowest", f"dropping {lowest} of {len(members)} leaves none.")
        is_even = len({parts[member].weight for member in members}) == 1
        if not is_even and math.comb(len(members), lowest) > _MOST_WAYS_TO_DROP:
            raise table.mistake("lowest", "to drop so many, give these parts equal weights.")
        pools.append(Pool(name, tuple(members), lowest))
    return (*pools, *(Pool(name, (name,)) for name in alone))


def _late_rules(table: Table) -> LateRules:
    table.allow([field.name for field in fields(LateRules)])
    return LateRules(
        table.number("percent_per_day", 100),
        table.number("grace_minutes", 10_000),
        table.number("cap_percent", 100),
        table.number("cutoff_days", 365),
        table.count("slip_days", _MOST_SLIP_DAYS) or 0,
    )


def _boundaries(table: Table) -> dict[str, Fraction]:
    found: dict[Fraction, str] = {}
    for name in table:
        if isinstance(table.values[name], dict):
            raise table.mistake(name, 'put a grade with a dot in quotation marks: "1.3" = 90.')
        least = table.number(name, 200) or Fraction()
        if (least * 100).denominator != 1:
            raise table.mistake(name, "a boundary has at most two decimals.")
        if found.setdefault(least, name) != name:
            raise table.mistake(name, f"{found[least]} and {name} have the same boundary.")
    if list(found) not in (sorted(found), sorted(found, reverse=True)):
        raise table.mistake(None, "the boundaries are out of order, so one may be mistyped.")
    if found and 0 not in found:
        raise table.mistake(None, "the lowest grade must begin at 0, as in F = 0.")
    return {found[least]: least for least in sorted(found, reverse=True)}


def _section(table: Table, usual: Mapping[str, Moment | None], weeks: Weeks) -> dict[str, Moment]:
    table.allow(["all", *usual], "lecture, assignment, quiz or exam of this file")
    dates = {}
    for name, when in usual.items():
        key = name if name in table else "all"
        if key not in table or (when is None and key == "all"):
            continue
        if when is None:
            raise table.mistake(key, f"{name} needs a date for the whole class first.")
        if key == "all" or str(table.values[key]).startswith("+"):
            try:
                dates[name] = when.later(Delay.read(str(table.values[key])))
            except CourseError as error:
                raise table.mistake(key, str(error)) from None
        else:
            dates[name] = _moment(table, key, weeks) or when
    return dates


def _require_material(course: Course, top: Table) -> None:
    names = course.assignments()
    lectures = sorted(path.stem for path in course.lectures.glob("*.ipynb"))
    top.table("lectures").allow(lectures, f"notebook in {course.lectures.name}/")
    top.table(Kind.ASSIGNMENT).allow(names, f"assignment in {course.source.name}/")
    top.table(Kind.QUIZ).allow([name + QUIZ_ENDING for name in names], "assignment's quiz")
    for name in top.table(Kind.EXAM).values.keys() & set(names):
        raise top.table(Kind.EXAM).mistake(name, f"{name} is an assignment. Choose another name.")


def _require_one_late_policy(course: Course, late: Table) -> None:
    """A 0 in the configuration is what every folder is given, and so states nothing."""
    for key in ("percent_per_day", "grace_minutes"):
        here, there = late.number(key, 10_000), course.config.LatePolicy.get(key)
        if here is not None and there and float(here) != there:
            raise late.mistake(
                key,
                f"{key} is {float(here):g} here, but c.LatePolicy.{key} is {there} in "
                f"{CONFIG_FILE}. Delete one of the two lines.",
            )
    takes_all = course.config.LateSubmissionPlugin.get("penalty_method") == "zero"
    if "percent_per_day" in late and (takes_all or follows_late_plugin(course.config)):
        setting = "LateSubmissionPlugin" if takes_all else "AssignLatePenalties"
        raise late.mistake(
            "percent_per_day",
            f"this line and c.{setting} in {CONFIG_FILE} both price late work. Delete one.",
        )
