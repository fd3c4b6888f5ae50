"""`mlcourse init NEW --from OLD`: the instructor's material and policy, and nothing of the class.

Only what is listed here is taken. It is then searched for the students of the old roster.
"""

import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.files import is_stray, write_whole
from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.protection import VERSION_FILE, protect
from classroom.course.term_dates import Delay, moved
from classroom.course.term_file import TERM_FILE, Keys, edited, term_text, top_table
from classroom.course.term_reading import read_term, start_in
from classroom.course.zones import course_zone
from classroom.gradebook.assignments import handed_out
from classroom.gradebook.deadlines import due_in_gradebook, set_due
from classroom.gradebook.opening import database_file, has_gradebook, open_gradebook
from classroom.gradebook.rubrics import Item, rubrics, save_rubric
from classroom.gradebook.students import Student, students
from classroom.marking.questions import questions_of
from classroom.publish.bundling import files_under
from classroom.publish.naming_students import Names
from classroom.publish.new_course import fresh_files, require_empty
from classroom.publish.project_secret import with_fresh_secret
from classroom.publish.upgrading.places import content_at, place_of
from classroom.publish.upgrading.record import Record, read_record

_FILES = (CONFIG_FILE, TERM_FILE, ".gitignore", "README.md", "autograded/README.md")
_CACHES = (".ipynb_checkpoints", "__pycache__", ".git")
_EXCLUDED_STUDENTS = re.compile(r"^c\.CourseDirectory\.student_id_exclude *=.*\n?", re.MULTILINE)
_YEAR = timedelta(weeks=52)


@dataclass
class _Carried:
    # By path in a new folder.
    files: dict[str, bytes] = field(default_factory=dict)
    # By assignment, then by question.
    rubrics: dict[str, dict[str, list[Item]]] = field(default_factory=dict)
    # Those of a term whose file was never in force.
    due_dates: dict[str, datetime] = field(default_factory=dict)
    people: list[Student] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def init_from(folder: Path, old: Course, start: date | None, allowed: Collection[str]) -> list[str]:
    """Returns what the instructor should know. `allowed` files may seem to name a student."""
    require_empty(folder)
    if folder.resolve().is_relative_to(old.root.resolve()):
        raise CourseError(f"{folder} is inside the old course. Name a folder beside it.")
    record, shipped, carried = read_record(old.root), fresh_files(), _Carried()
    read_term(old)
    with old.locked():
        _take_material(old, carried)
        if has_gradebook(old):
            _take_from_gradebook(old, shipped, carried)
        else:
            released = files_under(old.release, "release/")
            carried.files |= dict(released.items() & shipped.items())
    if TERM_FILE not in carried.files:
        carried.files[TERM_FILE] = shipped[TERM_FILE]
        given = Record.of({TERM_FILE: shipped[TERM_FILE]}).files
        record = record and replace(record, files=dict(sorted((record.files | given).items())))
    _move_calendar(old, start, carried)
    _leave_students_out(old, shipped, allowed, carried)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".mlcourse-") as aside:
        _write(Path(aside).resolve(), record, carried)
        folder.mkdir(exist_ok=True)
        for path in Path(aside).iterdir():
            path.rename(folder / path.name)
    new = Course.at(folder)
    protect(new)
    return carried.notes + _left_behind(old, new)


def _take_material(old: Course, carried: _Carried) -> None:
    for top in ("course", "source"):
        for name, path in _files_in(place_of(old, top), top):
            carried.files[name] = with_fresh_secret(name, path.read_bytes())
    for name in _FILES:
        if (content := content_at(place_of(old, name))) is not None:
            carried.files[name] = content


def _files_in(folder: Path, name: str, above: tuple[Path, ...] = ()) -> Iterator[tuple[str, Path]]:
    """A link gives a copy, so that an edit next year cannot change last year's marks."""
    above = (*above, folder.resolve())
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.name in _CACHES or is_stray(path.name):
            continue
        if path.is_file():
            yield f"{name}/{path.name}", path
        elif not any(up.is_relative_to(path.resolve()) for up in above):
            yield from _files_in(path, f"{name}/{path.name}", above)


def _take_from_gradebook(old: Course, shipped: Mapping[str, bytes], carried: _Carried) -> None:
    is_in_force, zone = read_term(old) is not None, course_zone(old)
    with open_gradebook(old) as book:
        roster = students(book)
        carried.people = list(roster.values())
        for name in old.assignments():
            given = handed_out(book, name)
            # Anyone may have worked in release/, so a file comes along only as we wrote it.
            for file, content in files_under(old.release / name, f"release/{name}/").items():
                if given.has_file(content) or shipped.get(file) == content:
                    carried.files[file] = content
            for file in given.names:
                if not file.endswith(".ipynb") and not (old.release / name / file).exists():
                    carried.notes.append(
                        f"You kept {file} out of release/{name}. Delete it there again after "
                        f"`mlcourse release {name}`, or students get it."
                    )
            if stored := rubrics(book, name):
                # One that nobody changed goes on following its mark scheme.
                carried.rubrics[name] = {
                    question.id: stored[question.id]
                    for question in questions_of(assignment_of(old, name))
                    if stored.get(question.id, question.scheme) != question.scheme
                }
            if not is_in_force and (due := due_in_gradebook(book, name)):
                carried.due_dates[name] = Delay(days=_YEAR.days).after(due, zone)


def _move_calendar(old: Course, start: date | None, carried: _Carried) -> None:
    text = term_text(old) or carried.files[TERM_FILE].decode()
    top = top_table(text)
    changes: dict[Keys, str] = {}
    if before := start_in(top):
        start, zone = start or before + _YEAR, course_zone(old)
        for keys, value in _values_in(top.values):
            if later := moved(value, start - before, zone):
                changes[keys] = later
    if start:
        carried.files[TERM_FILE] = edited(text, changes | {("start",): start.isoformat()}).encode()
        carried.notes.append(f"The term starts on {start:%A} {start}. `mlcourse term` shows it.")
        if carried.due_dates:
            carried.notes.append(f"The plan in {TERM_FILE} replaces last year's due dates.")
            carried.due_dates = {}
    elif carried.due_dates:
        carried.notes.append("Each due date is 52 weeks later than it was.")


def _values_in(table: Mapping[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in table.items():
        keys = (*above, key)
        yield from _values_in(value, keys) if isinstance(value, dict) else [(keys, value)]


def _leave_students_out(
    old: Course, shipped: Mapping[str, bytes], allowed: Collection[str], carried: _Carried
) -> None:
    """A comment or a rubric item that names one is dropped. Anything else needs the instructor."""
    ids = old.excluded_students.union(*map(old.submitters, old.assignments()))
    usual = b"\n".join(shipped.values()).decode(errors="replace")
    names, doubts = Names([*carried.people, *map(Student, ids)], usual), []
    ours = {line.strip(b" ,") for content in shipped.values() for line in content.splitlines()}
    for path, content in carried.files.items():
        if path in allowed or content == shipped.get(path):
            continue
        if path in (CONFIG_FILE, TERM_FILE, ".gitignore"):
            text = content.decode(errors="surrogateescape")
            if (kept := _without_remarks(path, text, names)) != text:
                carried.files[path] = content = kept.encode(errors="surrogateescape")
                carried.notes.append(f"What {path} said of students is left out.")
        if student := names.student_in(path.replace("_", " ")):
            doubts.append(f"{path} is named after {student}")
        if b"\0" in content:
            carried.notes.append(f"{path} is not text, and was not searched for students.")
            continue
        for number, line in enumerate(content.splitlines(), start=1):
            is_own = line.strip(b" ,") not in ours
            if is_own and (student := names.student_in(line.decode(errors="replace"))):
                doubts.append(f"{path}, line {number}, names {student}")
                break
    if doubts:
        raise CourseError(
            f"Nothing was written, since a student would come along: {'; '.join(doubts[:20])}. "
            "Take that out of the old folder or, if it only looks like a student, add --allow FILE."
        )
    for name, by_question in carried.rubrics.items():
        for items in by_question.values():
            for item in [item for item in items if names.may_be_in(item.text)]:
                items.remove(item)
                carried.notes.append(f"Left out of {name}'s rubric, for a name in it: {item.text}")


def _without_remarks(path: str, text: str, names: Names) -> str:
    """Without the students that the settings exclude, and the comments that name any."""
    pattern = r"[^\r\n]+" if path == ".gitignore" else r"[ \t]*(?<!\S)#[^\r\n]*"
    text = _EXCLUDED_STUDENTS.sub("", text)
    return re.sub(pattern, lambda found: "" if names.may_be_in(found[0]) else found[0], text)


def _write(folder: Path, record: Record | None, carried: _Carried) -> None:
    write_whole(folder / CONFIG_FILE, carried.files.pop(CONFIG_FILE, b"c = get_config()\n"))
    new = Course.at(folder)
    places = {
        "root": new.root,
        **{f"{step}_directory": getattr(new, step) for step in ("source", "release", "submitted")},
        **{f"{step}_directory": getattr(new, step) for step in ("autograded", "feedback")},
        "db_url": database_file(new),
    }
    for setting, place in places.items():
        if place is None or not place.resolve().is_relative_to(folder):
            raise CourseError(
                f"c.CourseDirectory.{setting} in {CONFIG_FILE} names a fixed place, which both "
                "years would share. Nothing was written. Give it relative to that file first."
            )
    if new.excluded_students and "student_id_exclude" in new.config_file.read_text("latin-1"):
        raise CourseError(f"Nothing was written. Take student_id_exclude out of {CONFIG_FILE}.")
    for path, content in carried.files.items():
        write_whole(place_of(new, path), content)
    if record:
        write_whole(new.root / VERSION_FILE, record.as_bytes())
    read_term(new)
    if carried.due_dates or any(carried.rubrics.values()):
        with open_gradebook(new) as book:
            for name, when in carried.due_dates.items():
                set_due(new, book, name, when)
            for name, by_question in carried.rubrics.items():
                for question, items in by_question.items():
                    save_rubric(book, name, question, items)
            book.commit()


def _left_behind(old: Course, new: Course) -> list[str]:
    here = {path.name for path in new.root.iterdir()}
    left = sorted(p.name for p in old.root.glob("[!.]*") if p.name not in here)
    notes = [f"Left in the old folder: {', '.join(left)}."] if left else []
    exchanges = (course.root / course.config.Exchange.get("root", ".") for course in (old, new))
    if len({path.resolve() for path in exchanges}) == 1 and old.id == new.id:
        notes.append(
            "Both years share an exchange. Change c.CourseDirectory.course_id, or `collect` finds "
            "last year's work there."
        )
    return notes
