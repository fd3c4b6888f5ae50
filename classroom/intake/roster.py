"""`mlcourse roster`: add and update students, all of a file or none of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.gradebook.database import Book
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.students import Participant, Student, save_participant, save_student
from classroom.lms import canvas, moodle
from classroom.lms import class_list as lists
from classroom.lms.class_list import Columns
from classroom.lms.people import Directory, Match, Person, folded, why_unsafe
from classroom.lms.sheets import Sheet, read_sheet, split_name


@dataclass
class Loaded:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # On the roster but not in the file. They stay.
    absent: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def load_roster(
    course: Course, path: Path, columns: Columns | None = None, encoding: str | None = None
) -> Loaded:
    sheet = read_sheet(path, encoding)
    people = people_of(sheet, columns or Columns())
    with course.locked(), open_gradebook(course) as book:
        loaded = enrol(course, book, sheet, people)
        book.commit()
    return loaded


def is_from_lms(sheet: Sheet) -> bool:
    return canvas.is_gradebook(sheet) or moodle.is_worksheet(sheet)


def people_of(sheet: Sheet, columns: Columns) -> list[Person]:
    if not sheet.rows:
        raise sheet.error(sheet.header_line, "there are no students below this header.")
    if not is_from_lms(sheet):
        return lists.people(sheet, columns)
    people = canvas.people(sheet) if canvas.is_gradebook(sheet) else moodle.people(sheet)
    if columns.email:
        email = sheet.require(columns.email)
        people = [replace(p, email=sheet.rows[p.line][email]) for p in people]
    if columns.name:
        name = sheet.require(columns.name)
        halves = [split_name(sheet.rows[p.line][name]) for p in people]
        people = [
            replace(p, first_name=first, last_name=last)
            for p, (first, last) in zip(people, halves, strict=True)
        ]
    if columns.id:
        column = sheet.require(columns.id)
        people = [replace(p, ids=(sheet.rows[p.line][column], *p.ids)) for p in people]
    return people


def enrol(course: Course, book: Book, sheet: Sheet, people: Sequence[Person]) -> Loaded:
    """Write the students, without committing."""
    directory, loaded = Directory(book), Loaded()
    people = _without_repeats(sheet, people, loaded.notes)
    is_list = not is_from_lms(sheet)
    folders = [path.name for path in course.submitted.glob("[!.]*")]
    spellings = {_loosely(key): key for key in [*folders, *directory.students]}
    own_ids = {_own_id(person) for person in people}
    chosen: dict[str, Person] = {}
    for person, match in zip(people, directory.match(people), strict=True):
        own = _own_id(person)
        key = own if is_list and own in directory.students else match.student or own
        if key not in directory.students:
            _check_new(sheet, person, match, directory)
        # In a list, 7 beside 007 may be two people; in place of it, it is a spreadsheet's doing.
        like = spellings.get(_loosely(own), own)
        if like != own and (key not in directory.students or (is_list and person.ids)):
            if folded(like) == folded(own):
                raise sheet.error(person.line, f"{own!r} and {like!r} differ only in letter case.")
            if like not in own_ids and key not in directory.students:
                raise sheet.error(
                    person.line,
                    f"{own!r} is the roster's {like!r} but for leading zeros. Format the column "
                    "as text, and put the zeros back.",
                )
        if key in chosen:
            raise sheet.error(person.line, f"this row and line {chosen[key].line} are both {key}.")
        chosen[key] = person
        if is_list and person.ids and key != own:
            loaded.notes.append(f"{own} is on the roster as {key} already, and keeps that id.")
        elif match.by_name:
            loaded.notes.append(f"{person.name} was taken to be {key}, by name alone.")
    _check_unique(sheet, chosen, directory)
    if not canvas.is_gradebook(sheet):
        _check_linked(sheet, chosen, directory)
    for key, person in chosen.items():
        _write(book, key, person, directory.students.get(key), loaded)
    dropped = {key for key, student in directory.roster.items() if student.is_dropped}
    loaded.absent = sorted(directory.students.keys() - chosen.keys() - dropped)
    for key in sorted(dropped & chosen.keys()):
        loaded.notes.append(
            f"{key} was dropped, and stays so. `mlcourse drop {key} --undo` ends that."
        )
    for key in loaded.added:
        for other in sorted(directory.namesakes(chosen[key]) - chosen.keys()):
            loaded.notes.append(f"{key} is new, but has the name of {other}: they are kept apart.")
    return loaded


def remember(book: Book, person: Person, student: str) -> None:
    if person.participant:
        save_participant(book, person.participant, Participant(student, person.name))


def _own_id(person: Person) -> str:
    return person.ids[0] if person.ids else person.email.lower() or person.canvas_id


def _loosely(key: str) -> str:
    return folded(key).lstrip("0") if key.isdigit() else folded(key)


def _without_repeats(sheet: Sheet, people: Sequence[Person], notes: list[str]) -> list[Person]:
    first: dict[str, Person] = {}
    for person in people:
        own = _own_id(person)
        earlier = first.setdefault(folded(own) or f" {person.line}", person)
        if earlier is person:
            continue
        if _own_id(earlier) != own:
            cause = f"{own!r} and {_own_id(earlier)!r} on line {earlier.line} differ only in case"
            raise sheet.error(
                person.line, f"{cause}, so they would share a folder on many systems."
            )
        if replace(earlier, line=person.line) != person:
            raise sheet.error(person.line, f"the id {own!r} is on line {earlier.line} too.")
        notes.append(f"Line {person.line} repeats line {earlier.line} ({own}), and was skipped.")
    return list(first.values())


def _check_new(sheet: Sheet, person: Person, match: Match, directory: Directory) -> None:
    own = _own_id(person)
    if directory.identified(person):
        raise sheet.error(person.line, f"{match.reason}. Mend the row.")
    if not own:
        raise sheet.error(
            person.line,
            f"{person.label} has no id, login or email. Use a list that shows one, or name its "
            "column with --id-column.",
        )
    if re.fullmatch(r"\d+[.,]0+|\d([.,]\d+)?[eE]\+\d+", own):
        raise sheet.error(
            person.line, f"a spreadsheet turned an id into {own!r}. Format the column as text."
        )
    if reason := why_unsafe(own):
        raise sheet.error(
            person.line,
            f"{own[:120]!r} cannot name a folder: {reason}. Mend or delete the row, or take the "
            "ids from another column with --id-column.",
        )


def _check_unique(sheet: Sheet, chosen: dict[str, Person], directory: Directory) -> None:
    for detail, word in (("email", "email"), ("canvas_id", "Canvas id")):
        owners = {
            folded(getattr(student, detail)): key
            for key, student in directory.students.items()
            if key not in chosen or not getattr(chosen[key], detail)
        }
        for key, person in chosen.items():
            value = getattr(person, detail)
            if value and (owner := owners.setdefault(folded(value), key)) != key:
                where = f" on line {chosen[owner].line}" if owner in chosen else ""
                raise sheet.error(person.line, f"{owner}{where} has the {word} {value} too.")


def _check_linked(sheet: Sheet, chosen: dict[str, Person], directory: Directory) -> None:
    """Work collected before any roster stands under Canvas's numbers, which a list may not have."""
    unlinked = [
        key
        for key, student in directory.roster.items()
        if student.canvas_id and not (student.is_listed or student.is_dropped or key in chosen)
    ]
    if unlinked and not chosen.keys() <= directory.students.keys():
        raise CourseError(
            f"{len(unlinked)} students, such as {unlinked[0]}, came with a Canvas download and are "
            f"known by their Canvas id alone. {sheet.path.name} does not have those ids, so it "
            "would add each of them a second time. Nothing was loaded. Load Canvas's gradebook "
            "export first, or give the list a column lms_user_id."
        )


def _write(book: Book, key: str, person: Person, before: Person | None, loaded: Loaded) -> None:
    old = before or Person((key,))
    # Where a full name divides is a guess, which must not undo what a list said.
    named = person if person.name and person.name != old.name else old
    new = Person(
        tuple(dict.fromkeys(filter(None, (*old.ids, *person.ids)))),
        named.first_name,
        named.last_name,
        person.email or old.email,
        person.canvas_id or old.canvas_id,
    )
    details = new.first_name, new.last_name, new.email, new.canvas_id
    save_student(book, Student(key, *details, aliases=new.ids[1:]))
    (loaded.added if before is None else loaded.unchanged if new == old else loaded.updated).append(
        key
    )
    remember(book, person, key)
