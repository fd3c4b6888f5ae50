"""Accommodations and sections. They name students, so they are kept here and not in `term.toml`."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime

from classroom.course.folder import Course
from classroom.course.term import Term
from classroom.course.term_dates import Delay
from classroom.course.term_reading import read_term
from classroom.gradebook.database import Book


def accommodations(book: Book) -> dict[str, Delay]:
    """By student, how much later every assignment is due."""
    return {student: Delay(**value) for student, value in book.stored("accommodation", "").items()}


def set_accommodation(book: Book, student: str, delay: Delay | None) -> None:
    book.store("accommodation", "", student, delay and asdict(delay))


def sections(book: Book) -> dict[str, str]:
    """By student, their section as the list had it."""
    return book.stored("sections", "").get("", {})


def save_sections(book: Book, by_student: Mapping[str, str]) -> None:
    book.store("sections", "", "", dict(by_student) or None)


def section_dates(term: Term, book: Book, name: str) -> dict[str, datetime]:
    """By student, the date of this part in their section, or the latest if they are in several."""
    dated = {section: days[name].utc for section, days in term.sections.items() if name in days}
    return {
        student: dated[section]
        for section in sorted(dated, key=dated.__getitem__)
        for student in _members(term, book, section)
    }


def require_members(course: Course, book: Book) -> None:
    if term := read_term(course):
        for section in term.sections:
            _members(term, book, section)


def _members(term: Term, book: Book, section: str) -> list[str]:
    """A section of the file that matches nobody would make its students late without a word."""
    # Canvas writes "A and B", or "A, B, and C", for a student who is in several.
    name, listed = re.escape(" ".join(section.split())), sections(book)
    pattern = re.compile(rf"(^|, | and ){name}($|, | and )", re.IGNORECASE)
    members = [student for student, own in listed.items() if pattern.search(own)]
    if not members and book.row("student"):
        known = ", ".join(sorted(set(listed.values()))) or "none"
        raise term.file.table("sections").mistake(
            section,
            f"no student is in the section {section!r}. Load the class's sections with "
            f"`mlcourse sections FILE`, or mend the name. The class has: {known}.",
        )
    return members
